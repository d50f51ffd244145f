//! Read-modify-write operations on words that other threads may change too.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use super::sync::AtomicU32;

/// Whether other threads use the tables too. A single thread can skip the slow atomic instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Alone,
    Shared,
}

impl Access {
    /// Compare-and-swap: stores `new` if the word still holds `old`, which the caller has just read
    /// from it. Returns whether it did.
    #[inline(always)]
    pub(crate) fn replace(self, word: &AtomicU32, old: u32, new: u32) -> bool {
        if self == Self::Shared {
            return word.compare_exchange(old, new, AcqRel, Relaxed).is_ok();
        }
        word.store(new, Relaxed);
        true
    }

    #[inline(always)]
    pub(crate) fn swap(self, word: &AtomicU32, new: u32) -> u32 {
        if self == Self::Shared {
            return word.swap(new, AcqRel);
        }
        let old = word.load(Relaxed);
        word.store(new, Relaxed);
        old
    }

    /// Subtracts one, and returns whether the result is 0.
    #[inline(always)]
    pub(crate) fn count_down(self, word: &AtomicU32) -> bool {
        if self == Self::Shared {
            return word.fetch_sub(1, AcqRel) == 1;
        }
        self.swap(word, word.load(Relaxed) - 1) == 1
    }
}
