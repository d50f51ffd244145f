//! The plot of one run, and of an ensemble. Each collects its samples, and draws them as a `chart`.

mod axis;
mod chart;
mod curve;
mod ensemble;

use std::io::{self, Write};

pub use self::axis::Axes;
use self::chart::{Chart, Series};
use self::curve::Curve;
pub use self::ensemble::{EnsemblePlot, RunSamples};
use super::measure::{Column, Measure, Measured};
use super::number::with_commas;

/// Collects the population and other measures over a run, and draws their curves.
///
/// However long the run, it keeps only a few thousand samples of each: the lowest and the highest of
/// each interval.
#[derive(Clone, Debug)]
pub struct PopulationPlot {
    title: String,
    axes: Axes,
    curves: Vec<(Column, Curve)>,
    /// The first, the highest and the latest population.
    populations: Option<[u128; 3]>,
    /// The latest generation, and the most generations between two samples.
    latest: Option<u64>,
    longest_gap: u64,
}

impl PopulationPlot {
    /// An empty plot of the population. The title may be any text; a long one is cut short.
    pub fn new(title: &str) -> Self {
        Self::with_measures(title, &[], Axes::Linear)
    }

    /// An empty plot with a further panel for each kind of measure.
    pub fn with_measures(title: &str, measures: &[Measure], axes: Axes) -> Self {
        let curves = Column::of(measures).into_iter().map(|it| (it, Curve::default())).collect();
        Self { title: title.into(), axes, curves, populations: None, latest: None, longest_gap: 0 }
    }

    /// Adds a sample, unless the latest is of the same generation.
    pub fn record(&mut self, generation: u64, measured: impl Into<Measured>) {
        let measured @ Measured { population, .. } = measured.into();
        match self.latest.replace(generation) {
            Some(latest) if latest == generation => return,
            Some(latest) => self.longest_gap = self.longest_gap.max(generation.abs_diff(latest)),
            None => {}
        }
        let [first, peak, _] = self.populations.unwrap_or([population; 3]);
        self.populations = Some([first, peak.max(population), population]);
        for (column, curve) in &mut self.curves {
            if let Some(value) = column.value(&measured).to_f64() {
                curve.push(curve::Sample { generation, value });
            }
        }
    }

    /// Draws the curves so far.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_svg(&self, out: impl Write) -> io::Result<()> {
        let series = self.curves.iter().map(|(column, curve)| Series {
            column: *column,
            points: curve.points().iter().map(|it| (it.generation, it.value, 0.0)).collect(),
        });
        let subtitle = self.populations.map_or("no samples".into(), |populations| {
            let [first, peak, last] = populations.map(with_commas);
            let highest = if self.longest_gap > 1 { "highest sample" } else { "peak" };
            format!("first {first} · {highest} {peak} · last {last}")
        });
        Chart::new(&self.title, subtitle, self.axes, series).write_svg(out)
    }
}
