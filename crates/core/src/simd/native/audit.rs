//! Fails any test that runs a routine on a thread without [`prepare_thread`](super::prepare_thread).
//! A missing barrier would show
//! only rarely on Arm, and never elsewhere or under emulation.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// The routines that all threads have made.
static MADE: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// How many there were at this thread's last barrier.
    static VISIBLE: Cell<u64> = const { Cell::new(0) };
    static USES: Cell<u64> = const { Cell::new(0) };
}

/// The times that this thread has made or called a routine.
pub(crate) fn uses() -> u64 {
    USES.get()
}

pub(super) fn next_number() -> u64 {
    USES.set(USES.get() + 1);
    MADE.fetch_add(1, Relaxed)
}

pub(super) fn note_barrier() {
    VISIBLE.set(MADE.load(Relaxed));
}

pub(super) fn note_call(number: u64) {
    assert!(number < VISIBLE.get(), "this thread has had no barrier since the routine was made");
    USES.set(USES.get() + 1);
}
