//! The mean and the spread of many runs.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::axis::Axes;
use super::chart::{Chart, Series};
use crate::stats::measure::{Column, Measure, Measured};
use crate::stats::number::with_commas;

/// Once a run has twice this many samples, only this many more are kept each time that their number
/// doubles.
const SAMPLES_PER_DOUBLING: u64 = 1024;

/// The samples of one run of an ensemble. It thins them by their count alone, so runs that are sampled
/// alike keep the same generations.
#[derive(Clone, Debug, Default)]
pub struct RunSamples {
    kept: Vec<(u64, Measured)>,
    latest: Option<(u64, Measured)>,
    earlier_samples: u64,
}

impl RunSamples {
    /// Adds a sample of a later generation.
    pub fn record(&mut self, generation: u64, measured: Measured) {
        let Some(earlier) = self.latest.replace((generation, measured)) else { return };
        let stride = 1 << (self.earlier_samples / SAMPLES_PER_DOUBLING).max(1).ilog2();
        self.kept.extend(self.earlier_samples.is_multiple_of(stride).then_some(earlier));
        self.earlier_samples += 1;
    }
}

/// The number of some values, their sum, and the sum of their squares.
#[derive(Clone, Copy, Debug, Default)]
struct Moments([f64; 3]);

impl Moments {
    fn of(value: Option<f64>) -> Self {
        value.map_or_else(Self::default, |value| Self([1.0, value, value * value]))
    }

    fn plus(self, other: Self) -> Self {
        Self([0, 1, 2].map(|power| self.0[power] + other.0[power]))
    }

    /// The mean and the standard deviation, unless there are no values.
    fn mean_and_spread(self) -> Option<(f64, f64)> {
        let [count, sum, squares] = self.0;
        let variance = (squares - sum * sum / count) / (count - 1.0).max(1.0);
        (count > 0.0).then(|| (sum / count, variance.max(0.0).sqrt()))
    }
}

/// One column over all runs.
#[derive(Clone, Debug, Default)]
struct Totals {
    /// By generation: the samples of the runs that go on, and the last ones of those that end there.
    running: BTreeMap<u64, Moments>,
    ended: BTreeMap<u64, Moments>,
}

impl Totals {
    fn points(&self) -> Vec<(u64, f64, f64)> {
        let (mut ended, mut held) = (self.ended.iter().peekable(), Moments::default());
        let last = self.ended.keys().next_back().map(|&last| (last, Moments::default()));
        let generations = self.running.iter().map(|(&at, &moments)| (at, moments)).chain(last);
        let point = |(generation, running): (u64, Moments)| {
            while let Some((_, &moments)) = ended.next_if(|&(&end, _)| end <= generation) {
                held = held.plus(moments);
            }
            running.plus(held).mean_and_spread().map(|(mean, spread)| (generation, mean, spread))
        };
        generations.filter_map(point).collect()
    }
}

/// Draws the mean of each measure over many runs, in a band of one standard deviation. A run that has
/// ended counts with its last sample from then on.
#[derive(Clone, Debug)]
pub struct EnsemblePlot {
    title: String,
    axes: Axes,
    columns: Vec<(Column, Totals)>,
    runs: u64,
}

impl EnsemblePlot {
    /// A plot of no runs yet. The title may be any text.
    pub fn new(title: &str, measures: &[Measure], axes: Axes) -> Self {
        let columns = Column::of(measures).into_iter().map(|it| (it, Totals::default())).collect();
        Self { title: title.into(), axes, columns, runs: 0 }
    }

    /// Adds a run. Until it ends, it must have been sampled at the same generations as the others.
    pub fn add(&mut self, run: &RunSamples) {
        for (column, Totals { running, ended }) in &mut self.columns {
            for (totals, samples) in [(running, &run.kept[..]), (ended, run.latest.as_slice())] {
                for (generation, measured) in samples {
                    let total = totals.entry(*generation).or_default();
                    *total = total.plus(Moments::of(column.value(measured).to_f64()));
                }
            }
        }
        self.runs += 1;
    }

    /// Draws the runs so far.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_svg(&self, out: impl Write) -> io::Result<()> {
        let series = (self.columns.iter())
            .map(|(column, totals)| Series { column: *column, points: totals.points() });
        let subtitle = match self.runs {
            1 => "1 run".into(),
            runs => format!("mean of {} runs, ± one standard deviation", with_commas(runs)),
        };
        Chart::new(&self.title, subtitle, self.axes, series).write_svg(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_has_ended_counts_with_its_last_sample() {
        let mut plot = EnsemblePlot::new("", &[], Axes::Linear);
        for run in [&[(0, 10_u64), (2, 20), (3, 30)][..], &[(0, 14), (2, 20), (4, 50), (6, 10)]] {
            let mut samples = RunSamples::default();
            run.iter().for_each(|&(generation, cells)| samples.record(generation, cells.into()));
            plot.add(&samples);
        }
        let [small, large] = [8.0, 200.0].map(f64::sqrt);
        let expected = [(0, 12.0, small), (2, 20.0, 0.0), (4, 40.0, large), (6, 20.0, large)];
        assert_eq!(plot.columns[0].1.points(), expected);
    }

    #[test]
    fn a_long_run_keeps_few_samples_and_a_shorter_one_the_first_of_those() {
        let [short, long] = [5000, 300_000].map(|length| {
            let mut samples = RunSamples::default();
            (0..length).for_each(|generation| samples.record(generation, 1_u64.into()));
            samples.kept
        });
        assert!(long.starts_with(&short) && short.len() > 2048 && long.len() < 10_000);
    }
}
