//! How much an entry of a memo is worth keeping.

/// When an entry was last used, counted in *epochs*, and whether that was in a later epoch than the
/// one that made it. Most entries serve their neighbours at once and never again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Stamp(pub(super) u8);

/// So many epochs fill the memory.
pub(super) const EPOCHS: u64 = 16;

/// An entry that was used again is kept as if it were this many epochs younger.
const CREDIT: u8 = 48;

/// Where the epochs stop, and where they start again after a collection.
const LAST: u8 = 127;
const RESTART: u8 = 96;

impl Stamp {
    /// The ranks lie below this.
    pub(super) const RANKS: usize = (LAST + CREDIT) as usize + 1;

    #[inline(always)]
    pub(super) fn made(epoch: u8) -> Self {
        Self(epoch << 1)
    }

    #[inline(always)]
    pub(super) fn reused(epoch: u8) -> Self {
        Self(epoch << 1 | 1)
    }

    #[inline(always)]
    pub(super) fn epoch(self) -> u8 {
        self.0 >> 1
    }

    /// A collection keeps the entries of the highest ranks.
    #[inline(always)]
    pub(super) fn rank(self) -> u8 {
        self.epoch() + (self.0 & 1) * CREDIT
    }

    /// The same stamp when the epochs are counted from so much later.
    #[inline(always)]
    pub(super) fn lowered(self, epochs: u8) -> Self {
        Self(self.epoch().saturating_sub(epochs) << 1 | self.0 & 1)
    }
}

pub(super) fn next_epoch(epoch: u8) -> u8 {
    LAST.min(epoch + 1)
}

/// By how much a collection lowers the epochs, so that they do not run out.
pub(super) fn excess(epoch: u8) -> u8 {
    epoch.saturating_sub(RESTART)
}
