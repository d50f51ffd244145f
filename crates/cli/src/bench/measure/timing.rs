//! Chooses the length of a sample, and summarises the samples' speeds.

use std::num::NonZeroU64;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

/// The dense engine is fastest in multiples of this many generations.
const STRIDE: u64 = 16;

/// Ends the calibration of a pattern that has settled, which would never fill the sample time.
pub(crate) const MAX_GENERATIONS: u64 = 1 << 40;

/// How long one timed sample runs.
#[derive(Debug, Clone, Copy)]
pub(crate) enum SampleLength {
    /// About this long, and at least one stride.
    Time(Duration),
    Generations(NonZeroU64),
}

impl SampleLength {
    /// The generations in a sample. `step` advances a board and says how long that took.
    pub(crate) fn calibrate(self, mut step: impl FnMut(u64) -> Result<Duration>) -> Result<u64> {
        let target = match self {
            Self::Generations(generations) => return Ok(generations.get()),
            Self::Time(target) => target,
        };
        let long_enough = (target / 16).clamp(Duration::from_micros(100), Duration::from_secs(1));
        let mut strides = 1;
        loop {
            let mut took = step(strides * STRIDE)?;
            if (long_enough..target).contains(&took) {
                // Time it again: one pause during a short trial would make every sample too short.
                took = took.min(step(strides * STRIDE)?);
            }
            if took >= long_enough || strides >= 1 << 32 {
                let strides = strides as f64 * target.div_duration_f64(took);
                return Ok((strides.round() as u64).clamp(1, 1 << 48) * STRIDE);
            }
            strides *= 2;
        }
    }

    /// Like [`calibrate`](Self::calibrate), for engines whose generations differ in cost. `run(n)`
    /// times `n` generations of a new board. Returns the first power of two that takes at least
    /// half of the sample time.
    pub(crate) fn calibrate_from_start(
        self,
        mut run: impl FnMut(u64) -> Result<Duration>,
    ) -> Result<u64> {
        let mut generations = STRIDE;
        match self {
            Self::Generations(given) => generations = given.get(),
            Self::Time(target) => {
                while generations < MAX_GENERATIONS && run(generations)? < target / 2 {
                    generations *= 2;
                }
            }
        }
        Ok(generations)
    }
}

/// The speeds of several samples, in cells per second.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Throughput {
    #[serde(rename = "cells_per_second")]
    pub(crate) median: f64,
    #[serde(rename = "min_cells_per_second")]
    pub(crate) min: f64,
    #[serde(rename = "max_cells_per_second")]
    pub(crate) max: f64,
    /// The interquartile range as a share of the median; a single sample has none.
    pub(crate) spread: Option<f64>,
    /// In the order in which they were taken.
    pub(crate) samples: Vec<f64>,
}

impl Throughput {
    /// Summarises one or more samples, each of which made `cell_updates` updates.
    pub(crate) fn new(cell_updates: f64, times: &[Duration]) -> Self {
        // A coarse clock may not tick at all during a tiny sample.
        let speed = |time: &Duration| cell_updates / time.as_secs_f64().max(1e-9);
        let samples: Vec<f64> = times.iter().map(speed).collect();
        let mut sorted = samples.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        let [min, lower, median, upper, max] =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&sorted, share));
        Self {
            median,
            min,
            max,
            spread: (samples.len() > 1).then_some((upper - lower) / median),
            samples,
        }
    }
}

/// The median of one or more values.
pub(super) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut sorted: Vec<_> = values.collect();
    sorted.sort_unstable_by(f64::total_cmp);
    quantile(&sorted, 0.5)
}

/// Interpolates linearly between the two nearest values.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn calibrate(target: Duration, per_generation: Duration) -> u64 {
        let step = |generations| Ok(per_generation.mul_f64(generations as f64));
        SampleLength::Time(target).calibrate(step).unwrap()
    }

    #[test]
    fn a_sample_fills_its_time_in_whole_strides() {
        assert_eq!(calibrate(Duration::from_millis(320), Duration::from_micros(10)), 32_000);
        assert_eq!(calibrate(Duration::from_millis(100), Duration::from_millis(1)), 96);
    }

    #[test]
    fn a_sample_is_at_least_one_stride() {
        assert_eq!(calibrate(Duration::from_millis(100), Duration::from_secs(5)), STRIDE);
        assert_eq!(calibrate(Duration::ZERO, Duration::from_nanos(1)), STRIDE);
    }

    #[test]
    fn a_pause_during_a_trial_does_not_shorten_the_samples() {
        let mut pause = Duration::from_millis(50);
        let step = |n| Ok(Duration::from_micros(10 * n) + std::mem::take(&mut pause));
        assert_eq!(SampleLength::Time(Duration::from_millis(320)).calibrate(step).unwrap(), 32_000);
    }

    #[test]
    fn a_given_number_of_generations_needs_no_trial() {
        let length = SampleLength::Generations(NonZeroU64::new(7).unwrap());
        assert_eq!(length.calibrate(|_| panic!("stepped")).unwrap(), 7);
    }

    #[test]
    fn a_run_from_the_start_doubles_until_it_is_long_enough_or_never_will_be() {
        let length = SampleLength::Time(Duration::from_secs(2));
        assert_eq!(
            length.calibrate_from_start(|n| Ok(Duration::from_micros(n * n))).unwrap(),
            1024
        );
        assert_eq!(length.calibrate_from_start(|_| Ok(Duration::ZERO)).unwrap(), MAX_GENERATIONS);
    }

    #[test]
    fn an_outlier_moves_neither_the_median_nor_the_spread() {
        let speed = Throughput::new(600.0, &[5, 600, 4, 6, 3].map(Duration::from_secs));
        assert_eq!([speed.min, speed.median, speed.max], [1.0, 120.0, 200.0]);
        assert_eq!(speed.spread, Some((150.0 - 100.0) / 120.0));
    }

    #[test]
    fn the_median_of_an_even_number_lies_between_the_middle_two() {
        assert_eq!(Throughput::new(12.0, &[1, 2, 3, 4].map(Duration::from_secs)).median, 5.0);
    }

    #[test]
    fn a_sample_too_short_for_the_clock_has_a_finite_speed() {
        let speed = Throughput::new(1.0, &[Duration::ZERO]);
        assert!(speed.median.is_finite());
        assert_eq!(speed.spread, None);
    }
}
