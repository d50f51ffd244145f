//! Cuts a long run into chunks of about equal time.

use std::time::Duration;

/// The engines are at their best in multiples of this many generations.
const EFFICIENT: u64 = 32;

/// Chooses how many generations to step next, from how long the last chunk took.
///
/// Chunks shrink at once but at most double, so a sudden slowdown costs one late chunk.
#[derive(Debug, Clone)]
pub(crate) struct Pace {
    size: u64,
    target: Duration,
    patience: Duration,
}

impl Pace {
    /// Aims at chunks that take `target`, starting from one generation.
    pub(crate) fn new(target: Duration) -> Self {
        Self { size: 1, target, patience: target }
    }

    /// Lets a chunk take up to `patience` where a shorter one would be inefficient.
    pub(crate) fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Starts from `generations`, if that is less than an efficient chunk.
    pub(crate) fn starting_within(self, generations: u64) -> Self {
        Self { size: round_down(generations.min(EFFICIENT)), ..self }
    }

    /// Changes the target, from the next `record` on.
    pub(crate) fn aim_at(&mut self, target: Duration) {
        self.target = target;
    }

    pub(crate) fn next(&self, at_most: u64) -> u64 {
        self.size.min(at_most)
    }

    pub(crate) fn record(&mut self, generations: u64, took: Duration) {
        let fit = |time: Duration| {
            let fit = u128::from(generations).saturating_mul(time.as_nanos());
            u64::try_from(fit / took.as_nanos().max(1)).unwrap_or(u64::MAX)
        };
        let wanted = fit(self.target).max(fit(self.patience).min(EFFICIENT));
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
        Pace::new(Duration::from_millis(1)).with_patience(Duration::from_secs(1))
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
        let sizes = [1000, 1_000_000, 200_000_000, 5_000_000_000].map(|n| settle(&mut pace(), n));
        assert_eq!(sizes, [992, 32, 4, 1]);
    }

    #[test]
    fn one_slow_chunk_shrinks_the_next_and_one_fast_chunk_only_doubles_it() {
        let mut pace = pace();
        let large = settle(&mut pace, 1);
        pace.record(large, Duration::from_secs(100));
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
