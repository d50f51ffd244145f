//! Cuts a cluster's run into chunks of about equal time.

use std::time::Duration;

use bitlife_core::Backend;

/// Chunks are long: each makes all ranks wait for the slowest, and a dense board's speed is steady.
const TARGET: Duration = Duration::from_millis(400);

/// The longest that a chunk should keep Ctrl-C waiting; it waits half on average.
const PATIENCE: Duration = Duration::from_millis(1400);

/// The engines are at their best in multiples of this many generations.
const EFFICIENT: u64 = 32;

/// Chooses how many generations to step next, from how long the last chunk took.
///
/// Chunks shrink at once but at most double, so a sudden slowdown costs one late chunk.
#[derive(Debug, Clone)]
pub(super) struct Pace {
    size: u64,
    /// How long a chunk may take where a shorter one would be inefficient.
    patience: Duration,
}

impl Pace {
    /// For ranks that each have so many bytes of cells.
    pub(super) fn new(bytes: u64, backend: Backend) -> Self {
        // A huge board takes a second for a single trip through memory, and would crawl if each trip
        // made only one generation. It may wait about as long as saving it takes at the least.
        let patience = PATIENCE.max(Duration::from_secs_f64(bytes as f64 / 2.5e9));
        let cells_per_second = if backend == Backend::Portable { 2e10 } else { 7e10 };
        let first_guess = patience.as_secs_f64() * cells_per_second / (8.0 * bytes as f64);
        Self { size: round_down((first_guess as u64).min(EFFICIENT)), patience }
    }

    pub(super) fn next(&self, at_most: u64) -> u64 {
        self.size.min(at_most)
    }

    pub(super) fn record(&mut self, generations: u64, took: Duration) {
        let fit = |time: Duration| {
            let fit = u128::from(generations).saturating_mul(time.as_nanos());
            u64::try_from(fit / took.as_nanos().max(1)).unwrap_or(u64::MAX)
        };
        let wanted = fit(TARGET).max(fit(self.patience).min(EFFICIENT));
        self.size = round_down(wanted.min(self.size.max(generations.saturating_mul(2))));
    }
}

/// A multiple of [`EFFICIENT`], or a power of two below it.
fn round_down(generations: u64) -> u64 {
    match generations {
        EFFICIENT.. => generations - generations % EFFICIENT,
        _ => 1 << generations.max(1).ilog2(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pace() -> Pace {
        Pace::new(1 << 20, Backend::Avx2)
    }

    fn settle(pace: &mut Pace, nanos_per_generation: u64) -> u64 {
        for _ in 0..40 {
            let chunk = pace.next(u64::MAX);
            pace.record(chunk, Duration::from_nanos(chunk * nanos_per_generation));
        }
        pace.next(u64::MAX)
    }

    #[test]
    fn chunks_settle_on_the_target_then_on_efficiency_then_on_patience() {
        let sizes =
            [400_000, 20_000_000, 200_000_000, 5_000_000_000].map(|n| settle(&mut pace(), n));
        assert_eq!(sizes, [992, 32, 4, 1]);
    }

    #[test]
    fn a_huge_board_gets_many_generations_from_each_trip_through_memory() {
        let mut pace = Pace::new(11 << 30, Backend::Avx512);
        for _ in 0..8 {
            let chunk = pace.next(u64::MAX);
            pace.record(chunk, Duration::from_millis(750 + 150 * chunk));
        }
        assert_eq!(pace.next(u64::MAX), 16);
    }

    #[test]
    fn one_slow_chunk_shrinks_the_next_and_one_fast_chunk_only_doubles_it() {
        let mut pace = pace();
        let large = settle(&mut pace, 400);
        pace.record(large, Duration::from_secs(20_000));
        assert_eq!(pace.next(u64::MAX), 32);
        pace.record(32, Duration::ZERO);
        assert_eq!(pace.next(u64::MAX), 64);
    }

    #[test]
    fn work_that_takes_no_time_reaches_the_last_generation_in_a_few_chunks() {
        let (mut pace, mut left) = (pace(), u64::MAX);
        for _ in 0..66 {
            let chunk = pace.next(left);
            pace.record(chunk, Duration::from_nanos(50));
            left -= chunk;
        }
        assert_eq!(left, 0);
    }
}
