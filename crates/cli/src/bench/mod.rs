//! `bitlife bench`: an engine's speed, and how it scales across cores.
//!
//! The options become a [`Config`]. The module `measure` times each size on a series of thread
//! counts, the results form a [`Report`], and `export` writes that as a table, JSON, CSV or a plot.

mod args;
mod config;
mod defaults;
mod export;
#[cfg(feature = "gpu")]
mod gpu;
mod measure;
#[cfg(feature = "mpi")]
mod mpi;
mod report;

use anyhow::Result;

pub(crate) use self::args::Args;
use self::config::Config;
use self::export::Exports;
use self::measure::series::{self, SampleProgress};
use self::report::{Report, saved};
use crate::interrupt;
use crate::messages::terminal;

/// Measures what the arguments ask for, and reports it.
pub(crate) fn run(args: Args) -> Result<()> {
    if args.mpi {
        #[cfg(feature = "mpi")]
        return mpi::run(&args);
        #[cfg(not(feature = "mpi"))]
        return Err(crate::mpi::missing());
    }
    let exports = Exports::new(&args)?;
    if !args.compare.is_empty() {
        let reports = args.compare.iter().map(|path| saved::load(path));
        return exports.write(&reports.collect::<Result<Vec<_>>>()?);
    }
    if args.gpu.gpu {
        #[cfg(feature = "gpu")]
        return gpu::run(&args, &exports);
        #[cfg(not(feature = "gpu"))]
        return Err(crate::gpu::missing());
    }
    let config = Config::new(&args)?;
    interrupt::watch()?;
    interrupt::abort_on_second()?;

    let mut report = Report::new(&config);
    let outcome = measure(&config, &mut report);
    conclude(report, outcome, &exports)
}

/// Prints the warnings, and writes the results. After an error it only prints the sizes that were
/// finished, so that partial results replace no file.
fn conclude(mut report: Report, outcome: Result<()>, exports: &Exports) -> Result<()> {
    report.warnings.extend(report.find_warnings());
    report.warnings.iter().for_each(terminal::warn);
    match outcome {
        Ok(()) => exports.write(&[report]),
        Err(error) => {
            if !report.results.is_empty() {
                exports.print_table(&[report])?;
            }
            Err(error)
        }
    }
}

/// Measures each size, and adds its results to the report.
fn measure(config: &Config, report: &mut Report) -> Result<()> {
    let mut progress = SampleProgress::new(config);
    progress.show("memory bandwidth");
    let bandwidths = series::bandwidths(config)?;
    for &size in &config.sizes {
        report.results.extend(series::measure(config, size, &bandwidths, &mut progress)?);
    }
    Ok(())
}
