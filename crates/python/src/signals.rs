//! Releases the interpreter's lock during long work, and still responds to Ctrl-C.

use std::cell::{Cell, OnceCell};
use std::io::{self, Read};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// Each check waits for the lock, which a busy Python thread keeps for 5 ms.
const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// Does `work` without the interpreter's lock. `work` gets a function that runs Python's signal
/// handlers and returns whether one has raised an exception. That exception is then the result.
pub(crate) fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&dyn Fn() -> bool) -> T + Send,
) -> PyResult<T> {
    py.detach(|| {
        let (last_check, raised) = (Cell::new(None), OnceCell::new());
        let result = work(&|| {
            let now = Instant::now();
            let last = last_check.get().unwrap_or(now);
            let is_due = raised.get().is_none() && now - last >= SIGNAL_CHECK_INTERVAL;
            last_check.set(Some(if is_due { now } else { last }));
            if is_due && let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
                raised.get_or_init(|| error);
            }
            raised.get().is_some()
        });
        raised.into_inner().map_or(Ok(result), Err)
    })
}

/// An input that fails once it is interrupted.
pub(crate) struct Interruptible<'a, R>(pub(crate) R, pub(crate) &'a dyn Fn() -> bool);

impl<R: Read> Read for Interruptible<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1() { Err(io::Error::other("interrupted")) } else { self.0.read(buffer) }
    }
}
