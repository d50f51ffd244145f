//! Independent pieces of work on all threads, while the calling thread watches for an interruption.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use bitlife_core::Options;

use crate::error::{Error, Result};

/// How often the caller is asked whether it is interrupted.
const POLL: Duration = Duration::from_millis(50);

/// Does the work on the threads of `options` until the first error. The calling thread only polls
/// `interrupted`.
pub(crate) fn run_in_parallel<I: ExactSizeIterator + Send>(
    items: I,
    work: impl Fn(I::Item, &dyn Fn() -> bool) -> Result<()> + Sync,
    options: &Options,
    interrupted: &dyn Fn() -> bool,
) -> Result<()> {
    let (stopped, failure) = (AtomicBool::new(false), OnceLock::new());
    let fail = |error| {
        let _ = failure.set(error);
        stopped.store(true, Relaxed);
    };
    let work = |item| {
        if !stopped.load(Relaxed) {
            work(item, &|| stopped.load(Relaxed)).unwrap_or_else(fail);
        }
    };
    thread::scope(|scope| {
        let (working, finished) = mpsc::channel::<()>();
        thread::Builder::new().spawn_scoped(scope, || {
            let _working = working;
            options.in_parallel(items, work);
        })?;
        while finished.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout) {
            if interrupted() {
                fail(Error::Interrupted);
            }
        }
        std::io::Result::Ok(())
    })?;
    failure.into_inner().map_or(Ok(()), Err)
}
