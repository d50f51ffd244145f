//! Which generations of a run are sampled.

use std::num::NonZeroU64;
use std::str::FromStr;

use bitlife_io::stats::Axes;

use crate::error::Error;

/// The most samples that a plot and a GIF take by default, after the first.
const PLOT_SAMPLES: u64 = 4000;
const GIF_PICTURES: u64 = 300;

/// Below this ratio, a geometric series would have too many terms to plot.
const LEAST_RATIO: f64 = 1.001;

/// The spacing of a run's samples. Its first and last generation are always sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Every {
    /// Data gets every generation, a plot up to 4,000, and a GIF up to 300.
    #[default]
    Auto,
    /// This many generations, counted from the first.
    Linear(NonZeroU64),
    /// The generations that are nearest to the powers of a ratio.
    Geometric(Ratio),
}

/// A factor of at least 1.001. As text it ends in `x`, such as `1.1x`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio(f64);

impl FromStr for Ratio {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let ratio = text.trim().strip_suffix(['x', 'X', '×']).and_then(|it| it.trim().parse().ok());
        ratio
            .filter(|it| (LEAST_RATIO..f64::INFINITY).contains(it))
            .map(Self)
            .ok_or(Error::NotARatio)
    }
}

impl Every {
    pub(super) fn axes(self) -> Axes {
        if let Self::Geometric(_) = self { Axes::Logarithmic } else { Axes::Linear }
    }
}

/// The sampled generations of one run, apart from its last.
#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    first: u64,
    spacing: Spacing,
}

#[derive(Clone, Copy, Debug)]
enum Spacing {
    Linear(u64),
    Geometric(f64),
    /// For a plot of a run whose length is not known: the stride that would suit it if it ended now.
    Widening,
}

impl Schedule {
    /// For statistics and histories.
    pub(super) fn of_data(every: Every, first: u64) -> Self {
        let spacing = match every {
            Every::Auto => Spacing::Linear(1),
            Every::Linear(stride) => Spacing::Linear(stride.get()),
            Every::Geometric(Ratio(ratio)) => Spacing::Geometric(ratio),
        };
        Self { first, spacing }
    }

    pub(super) fn of_plot(every: Every, first: u64, last: Option<u64>) -> Self {
        let spacing = match (every, last) {
            (Every::Auto, Some(last)) => {
                Spacing::Linear(default_stride(last - first, PLOT_SAMPLES))
            }
            (Every::Auto, None) => Spacing::Widening,
            _ => return Self::of_data(every, first),
        };
        Self { first, spacing }
    }

    /// The default for a GIF.
    pub(super) fn of_gif(first: u64, last: u64) -> Self {
        Self { first, spacing: Spacing::Linear(default_stride(last - first, GIF_PICTURES)) }
    }

    /// The next sampled generation, or `u64::MAX` if that is beyond it.
    pub(super) fn after(self, generation: u64) -> u64 {
        let elapsed = generation - self.first;
        let next_multiple = |stride: u64| generation.saturating_add(stride - elapsed % stride);
        match self.spacing {
            Spacing::Linear(stride) => next_multiple(stride),
            Spacing::Widening => next_multiple(default_stride(elapsed, PLOT_SAMPLES)),
            Spacing::Geometric(ratio) => {
                let below = (generation.max(1) as f64).log(ratio) as i32 - 1;
                let mut terms = (below.max(0)..).map(|power| ratio.powi(power).round() as u64);
                terms.find(|&term| term > generation || term == u64::MAX).unwrap_or(u64::MAX)
            }
        }
    }

    /// The number of samples in a run that ends at `last`.
    pub(super) fn samples(self, last: u64) -> u64 {
        match self.spacing {
            Spacing::Linear(stride) => (last - self.first).div_ceil(stride).saturating_add(1),
            _ => {
                let next = |&now: &u64| (now < last).then(|| self.after(now));
                std::iter::successors(Some(self.first), next).count() as u64
            }
        }
    }
}

/// The least stride that cuts `length` into at most `parts`, and is no multiple of 2 or 3. With such a
/// multiple, blinkers or pulsars would seem to stand still.
fn default_stride(length: u64, parts: u64) -> u64 {
    let least = length.div_ceil(parts);
    least + [1, 0, 3, 2, 1, 0][(least % 6) as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn generations(schedule: Schedule, last: u64) -> Vec<u64> {
        let next = |&now: &u64| (now < last).then(|| schedule.after(now).min(last));
        let all: Vec<_> = std::iter::successors(Some(schedule.first), next).collect();
        assert_eq!(schedule.samples(last), all.len() as u64);
        all
    }

    fn geometric(ratio: &str, first: u64) -> Schedule {
        Schedule::of_data(Every::Geometric(ratio.parse().unwrap()), first)
    }

    #[test]
    fn a_geometric_series_has_the_powers_and_both_ends() {
        assert_eq!(generations(geometric("2x", 0), 20), [0, 1, 2, 4, 8, 16, 20]);
        assert_eq!(generations(geometric("10X", 150), 10_000), [150, 1000, 10_000]);
        assert_eq!(generations(geometric("1.5x", 0), 20), [0, 1, 2, 3, 5, 8, 11, 17, 20]);
        let all = generations(geometric("2x", 0), u64::MAX);
        assert!(all[1..65].iter().copied().eq((0..64).map(|power| 1 << power)) && all.len() == 66);
        assert!(generations(geometric("1.001x", 0), u64::MAX).is_sorted_by(|a, b| a < b));
        for text in ["1x", "0.5x", "x", "2", "nanx", "infx", "-2x"] {
            assert!(text.parse::<Ratio>().is_err(), "{text}");
        }
    }

    #[test]
    fn plots_and_gifs_take_what_they_can_show_however_long_the_run() {
        for length in [0, 1, 300, 301, 5206, 1_000_000_000, u64::MAX - 7] {
            let counts = [
                Schedule::of_gif(7, 7 + length),
                Schedule::of_plot(Every::Auto, 7, Some(7 + length)),
            ]
            .map(|schedule| generations(schedule, 7 + length).len() as u64 - 1);
            assert!((length.min(60)..=300).contains(&counts[0]), "{length}");
            assert!((length.min(800)..=4000).contains(&counts[1]), "{length}");
        }
        assert!((0..9000).map(|it| default_stride(it, 300)).all(|it| it % 2 != 0 && it % 3 != 0));
        let widening = generations(Schedule::of_plot(Every::Auto, 0, None), 1_000_000);
        assert!(widening[4000] == 4000 && widening.len() < 30_000);
    }
}
