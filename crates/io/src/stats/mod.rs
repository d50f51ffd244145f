//! The population and other measures over a run, as a CSV file and as a plot.
//!
//! ```
//! use bitlife_core::{Grid, Rule, Universe};
//! use bitlife_io::stats::StatsWriter;
//!
//! let mut pair = Universe::new(Grid::INFINITE, Rule::LIFE)?;
//! pair.set(0, 0, true)?;
//! pair.set(1, 0, true)?;
//! let mut stats = StatsWriter::new(Vec::new())?;
//! for _ in 0..2 {
//!     stats.record(pair.generation(), pair.population())?;
//!     pair.step(1)?;
//! }
//! assert_eq!(stats.finish()?, b"generation,population\n0,2\n1,0\n");
//! # Ok::<(), bitlife_io::Error>(())
//! ```

mod csv;
mod measure;
pub(crate) mod number;
#[cfg(feature = "plots")]
mod plot;

pub use csv::StatsWriter;
pub use measure::{Column, Measure, Measured, Value};
#[cfg(feature = "plots")]
pub use plot::{Axes, EnsemblePlot, PopulationPlot, RunSamples};
