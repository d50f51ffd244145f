//! Cuts a cluster's run into chunks of about equal time.

use std::time::Duration;

use bitlife_core::Backend;

/// The time that a chunk should take. It is long because all ranks wait for the slowest after each
/// chunk, and because the speed of a dense board is steady.
const TARGET: Duration = Duration::from_millis(400);

/// The longest time for which a chunk should delay Ctrl-C. The average delay is half of it.
const MAX_DELAY: Duration = Duration::from_millis(1400);

/// The dense engine is fastest in multiples of this many generations.
const EFFICIENT_MULTIPLE: u64 = 32;

/// Chooses how many generations to step next, from how long the last chunk took.
///
/// A chunk can shrink by any factor but can only double, so a sudden slowdown makes just one chunk
/// too long.
#[derive(Debug, Clone)]
pub(super) struct ChunkSizer {
    size: u64,
    /// How long a chunk may take where a shorter one would be inefficient.
    max_delay: Duration,
}

impl ChunkSizer {
    /// For ranks that each hold `bytes` of cells.
    pub(super) fn new(bytes: u64, backend: Backend) -> Self {
        // On a huge board one pass through memory takes a second, so chunks of a single generation
        // would be very slow. Allow a delay as long as the least time in which the board could be
        // saved.
        let max_delay = MAX_DELAY.max(Duration::from_secs_f64(bytes as f64 / 2.5e9));
        let cells_per_second = if backend == Backend::Portable { 2e10 } else { 7e10 };
        let first_guess = max_delay.as_secs_f64() * cells_per_second / (8.0 * bytes as f64);
        Self { size: round_down((first_guess as u64).min(EFFICIENT_MULTIPLE)), max_delay }
    }

    pub(super) fn next(&self, at_most: u64) -> u64 {
        self.size.min(at_most)
    }

    pub(super) fn record(&mut self, generations: u64, took: Duration) {
        let fit = |time: Duration| {
            let fit = u128::from(generations).saturating_mul(time.as_nanos());
            u64::try_from(fit / took.as_nanos().max(1)).unwrap_or(u64::MAX)
        };
        let wanted = fit(TARGET).max(fit(self.max_delay).min(EFFICIENT_MULTIPLE));
        self.size = round_down(wanted.min(self.size.max(generations.saturating_mul(2))));
    }
}

/// A multiple of [`EFFICIENT_MULTIPLE`], or a power of two below it.
fn round_down(generations: u64) -> u64 {
    match generations {
        EFFICIENT_MULTIPLE.. => generations - generations % EFFICIENT_MULTIPLE,
        _ => 1 << generations.max(1).ilog2(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizer() -> ChunkSizer {
        ChunkSizer::new(1 << 20, Backend::Avx2)
    }

    fn settle(sizer: &mut ChunkSizer, nanos_per_generation: u64) -> u64 {
        for _ in 0..40 {
            let chunk = sizer.next(u64::MAX);
            sizer.record(chunk, Duration::from_nanos(chunk * nanos_per_generation));
        }
        sizer.next(u64::MAX)
    }

    #[test]
    fn chunks_settle_on_the_target_then_on_efficiency_then_on_the_longest_delay() {
        let sizes =
            [400_000, 20_000_000, 200_000_000, 5_000_000_000].map(|n| settle(&mut sizer(), n));
        assert_eq!(sizes, [992, 32, 4, 1]);
    }

    #[test]
    fn a_huge_board_gets_many_generations_from_each_trip_through_memory() {
        let mut sizer = ChunkSizer::new(11 << 30, Backend::Avx512);
        for _ in 0..8 {
            let chunk = sizer.next(u64::MAX);
            sizer.record(chunk, Duration::from_millis(750 + 150 * chunk));
        }
        assert_eq!(sizer.next(u64::MAX), 16);
    }

    #[test]
    fn one_slow_chunk_shrinks_the_next_and_one_fast_chunk_only_doubles_it() {
        let mut sizer = sizer();
        let large = settle(&mut sizer, 400);
        sizer.record(large, Duration::from_secs(20_000));
        assert_eq!(sizer.next(u64::MAX), 32);
        sizer.record(32, Duration::ZERO);
        assert_eq!(sizer.next(u64::MAX), 64);
    }

    #[test]
    fn work_that_takes_no_time_reaches_the_last_generation_in_a_few_chunks() {
        let (mut sizer, mut left) = (sizer(), u64::MAX);
        for _ in 0..66 {
            let chunk = sizer.next(left);
            sizer.record(chunk, Duration::from_nanos(50));
            left -= chunk;
        }
        assert_eq!(left, 0);
    }
}
