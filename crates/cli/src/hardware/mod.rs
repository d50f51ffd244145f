//! The processors that this process may use, and which of them its threads get.

mod layout;
mod pin;

use std::num::NonZeroUsize;
use std::sync::LazyLock;

#[cfg(test)]
pub(crate) use layout::tests;
pub(crate) use layout::{Cache, Layout};
pub(crate) use pin::{Pin, Seats};

/// The hardware threads within the process's affinity mask and quota, as it was started.
pub(crate) fn threads() -> NonZeroUsize {
    static THREADS: LazyLock<NonZeroUsize> =
        LazyLock::new(|| std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
    *THREADS
}
