//! The atomics that the tree's threads share, and how one waits for another. Under `cfg(loom)` they
//! are those of the model checker.

#[cfg(loom)]
use loom as runtime;
#[cfg(not(loom))]
use std as runtime;

pub(super) use runtime::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

/// How often to spin before yielding, in case the awaited thread needs this core.
const SPINS: u32 = if cfg!(loom) { 1 } else { 256 };

/// Paces a loop that waits for another thread.
#[derive(Default)]
pub(crate) struct Backoff {
    spins: u32,
}

impl Backoff {
    pub(crate) fn wait(&mut self) {
        if self.spins < SPINS {
            self.spins += 1;
            runtime::hint::spin_loop();
        } else {
            runtime::thread::yield_now();
        }
    }
}
