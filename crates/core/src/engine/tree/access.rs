//! Changing words that other threads may change too.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use super::sync::AtomicU32;

/// Whether other threads are at work too. A lone thread is spared the locked instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    Alone,
    Shared,
}

impl Access {
    /// Stores `new` if the word, which was just seen to hold `old`, still does.
    #[inline(always)]
    pub(super) fn replace(self, word: &AtomicU32, old: u32, new: u32) -> bool {
        if self == Self::Shared {
            return word.compare_exchange(old, new, AcqRel, Relaxed).is_ok();
        }
        word.store(new, Relaxed);
        true
    }

    #[inline(always)]
    pub(super) fn swap(self, word: &AtomicU32, new: u32) -> u32 {
        if self == Self::Shared {
            return word.swap(new, AcqRel);
        }
        let old = word.load(Relaxed);
        word.store(new, Relaxed);
        old
    }

    /// Subtracts one, and says whether that left 0.
    #[inline(always)]
    pub(super) fn count_down(self, word: &AtomicU32) -> bool {
        if self == Self::Shared {
            return word.fetch_sub(1, AcqRel) == 1;
        }
        self.swap(word, word.load(Relaxed) - 1) == 1
    }
}
