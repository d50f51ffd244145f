//! Which rows a rank holds, and what it may use for them.

use std::ops::Range;

use bitlife_core::Options;

/// One rank's place in a job.
#[derive(Debug, Clone)]
pub struct Part {
    pub(crate) rank: usize,
    pub(crate) ranks: usize,
    pub(crate) options: Options,
    pub(crate) max_memory: u64,
}

impl Part {
    /// Rank `rank` of `ranks`, on one thread and with no memory limit.
    ///
    /// # Panics
    ///
    /// If `rank` is not below `ranks`.
    pub fn new(rank: usize, ranks: usize) -> Self {
        assert!(rank < ranks, "rank {rank} is not one of {ranks}");
        Self { rank, ranks, options: Options::new(), max_memory: u64::MAX }
    }

    /// Sets the back end, and the executor whose threads do all of the band's work.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Limits the band and its halos together.
    #[must_use]
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { max_memory: bytes, ..self }
    }
}

/// The rows of `rank`, from the top. The first ranks take the rows that are left over.
pub(crate) fn rows(rank: usize, ranks: usize, height: u64) -> Range<u64> {
    let (each, extra) = (height / ranks as u64, height % ranks as u64);
    let start = |rank: u64| rank * each + rank.min(extra);
    start(rank as u64)..start(rank as u64 + 1)
}

/// How many generations pass between trades, which is also how many rows are traded.
///
/// A deeper halo means fewer messages, but each border costs three times its depth in extra rows.
/// It cannot exceed 64, the margin of a scratch strip.
pub(crate) fn halo_depth(ranks: usize, height: u64) -> usize {
    match height / ranks as u64 {
        16_384.. => 64,
        2048.. => 32,
        thinnest => (thinnest as usize / 8).clamp(1, 16),
    }
}
