//! Which rows a rank holds, and its options.

use std::ops::Range;

use bitlife_core::Options;

/// A rank's number, the number of ranks, and the options for the rank's band.
#[derive(Debug, Clone)]
pub struct RankConfig {
    pub(crate) rank: usize,
    pub(crate) ranks: usize,
    pub(crate) options: Options,
}

impl RankConfig {
    /// Rank `rank` of `ranks`, on one thread and with no memory limit.
    ///
    /// # Panics
    ///
    /// If `rank` is not below `ranks`.
    pub fn new(rank: usize, ranks: usize) -> Self {
        assert!(rank < ranks, "rank {rank} is not one of {ranks}");
        Self { rank, ranks, options: Options::new() }
    }

    /// Sets the back end, the executor that does all of the band's work, and the memory limit for
    /// the band and its halos together.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }
}

/// The rows of `rank`, from the top. The first ranks take the rows that are left over.
pub(crate) fn rows(rank: usize, ranks: usize, height: u64) -> Range<u64> {
    let (each, extra) = (height / ranks as u64, height % ranks as u64);
    let start = |rank: u64| rank * each + rank.min(extra);
    start(rank as u64)..start(rank as u64 + 1)
}

/// The number of rows that neighbours exchange, which is also the number of generations between two
/// exchanges.
///
/// A deeper halo means fewer messages, but each border costs three times its depth in extra rows.
/// The depth cannot exceed 64, which is the margin of a strip of the `BorderBoard`.
pub(crate) fn halo_depth(ranks: usize, height: u64) -> usize {
    match height / ranks as u64 {
        16_384.. => 64,
        2048.. => 32,
        rows => (rows as usize / 8).clamp(1, 16),
    }
}
