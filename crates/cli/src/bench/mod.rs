//! `bitlife bench`: an engine's speed, and how it scales across cores.
//!
//! The flags become a [`Plan`], each size in it is measured as a series of thread counts, and the
//! resulting [`Report`] is written as a table, JSON, CSV or a plot.

mod args;
mod csv;
mod defaults;
mod export;
#[cfg(feature = "gpu")]
mod gpu;
mod machine;
#[cfg(feature = "mpi")]
mod mpi;
mod plan;
mod plot;
mod report;
mod roof;
mod saved;
mod scaling;
mod series;
mod table;
mod timing;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub(crate) use self::args::Args;
use self::export::Exports;
use self::plan::Plan;
use self::report::Report;
use crate::{interrupt, terminal};

/// Measures what the arguments ask for, and reports it.
pub(crate) fn run(args: Args) -> Result<()> {
    if args.mpi {
        #[cfg(feature = "mpi")]
        return mpi::run(&args);
        #[cfg(not(feature = "mpi"))]
        return Err(crate::cluster::missing());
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
    let plan = Plan::new(&args)?;
    interrupt::watch()?;
    interrupt::give_up_on_second()?;

    let mut report = Report::new(&plan);
    let outcome = measure(&plan, &mut report);
    conclude(report, outcome, &exports)
}

/// Warns and writes, however the measuring ended.
fn conclude(mut report: Report, outcome: Result<()>, exports: &Exports) -> Result<()> {
    report.warnings.extend(report.doubts());
    report.warnings.iter().for_each(terminal::warn);
    match outcome {
        Ok(()) => exports.write(&[report]),
        Err(error) => {
            // Show the sizes that were finished, but replace no file with a part of the results.
            if !report.results.is_empty() {
                exports.print_table(&[report])?;
            }
            Err(error)
        }
    }
}

/// Adds one series after another to the report.
fn measure(plan: &Plan, report: &mut Report) -> Result<()> {
    let progress = ProgressBar::new(plan.samples())
        .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len}  {wide_msg}")?)
        .with_finish(ProgressFinish::AndClear);
    progress.set_message("memory bandwidth");
    let bandwidths = series::bandwidths(plan)?;
    for &size in &plan.sizes {
        report.results.extend(series::measure(plan, size, &bandwidths, &progress)?);
    }
    Ok(())
}
