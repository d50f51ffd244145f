//! How recently a memo entry was used, which decides whether a garbage collection keeps it.

/// The *epoch* in which an entry was last used, and in the lowest bit whether it was made in an
/// earlier one. Most entries are used only just after they are made, so such reuse is a good sign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Recency(pub(crate) u8);

/// A new epoch begins each time one part in this many of the memory budget has been filled.
pub(crate) const EPOCHS: u64 = 16;

/// An entry that was used again is kept as if it were this many epochs younger.
const REUSE_BONUS: u8 = 48;

/// The highest epoch, and the epoch that a collection goes back to if it is past it.
const MAX_EPOCH: u8 = 127;
const RESTART_EPOCH: u8 = 96;

impl Recency {
    /// The ranks lie below this.
    pub(crate) const RANKS: usize = (MAX_EPOCH + REUSE_BONUS) as usize + 1;

    #[inline(always)]
    pub(crate) fn made(epoch: u8) -> Self {
        Self(epoch << 1)
    }

    #[inline(always)]
    pub(crate) fn reused(epoch: u8) -> Self {
        Self(epoch << 1 | 1)
    }

    #[inline(always)]
    pub(crate) fn epoch(self) -> u8 {
        self.0 >> 1
    }

    /// A collection keeps the entries of the highest ranks.
    #[inline(always)]
    pub(crate) fn rank(self) -> u8 {
        self.epoch() + (self.0 & 1) * REUSE_BONUS
    }

    /// The same recency after `epochs` has been subtracted from all epochs.
    #[inline(always)]
    pub(crate) fn lowered(self, epochs: u8) -> Self {
        Self(self.epoch().saturating_sub(epochs) << 1 | self.0 & 1)
    }
}

pub(crate) fn next_epoch(epoch: u8) -> u8 {
    MAX_EPOCH.min(epoch + 1)
}

/// What a collection subtracts from all epochs, so that they keep fitting in seven bits.
pub(crate) fn excess(epoch: u8) -> u8 {
    epoch.saturating_sub(RESTART_EPOCH)
}
