//! `bitlife run --seeds`: a line for each run, as it ends.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use bitlife_io::with_commas;
use bitlife_run::{Ensemble, Member, Outcome, Simulation};

use super::job::Job;
use super::summary::{Summary, SummaryFormat};
use crate::interrupt;
use crate::messages::advice::Advise;
use crate::messages::exit::Interrupted;
use crate::messages::progress_bar::{self, ProgressBar};
use crate::messages::terminal;

/// The time before the progress bar is first drawn, and between its updates.
const REFRESH: Duration = Duration::from_millis(250);

pub(super) fn run(job: &Job, ensemble: &Ensemble) -> anyhow::Result<()> {
    interrupt::watch()?;
    interrupt::abort_on_second()?;
    let describe = |Member { start, simulation, .. }: &Member<'_>, outcome: &Outcome| {
        let wants_digest = job.summary.is_some() && job.digest.wants(simulation.board());
        let digest = wants_digest.then(|| simulation.digest().ok()).flatten().flatten();
        Summary::new(simulation, digest, start, &job.plan, outcome)
    };
    let (mut printed, mut is_first) = (Ok(()), true);
    let has_files = job.plan.stats.is_some() || job.plan.plot.is_some();
    if has_files && ensemble.rule().is_emulated_b0() {
        terminal::warn(super::B0_WARNING);
    }
    let is_pointless = Cell::new(false);
    let mut report = |summary: Summary| {
        if let (Some(format), Ok(())) = (job.summary, &printed) {
            let heading = matches!(format, SummaryFormat::Text) && std::mem::take(&mut is_first);
            let lines =
                heading.then(|| summary.table_heading()).into_iter().chain([summary.line(format)]);
            printed = job.print(lines.collect::<Vec<_>>().join("\n"));
            is_pointless.set(printed.is_err() && !has_files);
        }
        Ok(())
    };

    let (bar, due) =
        (job.progress.then(ProgressBar::new).flatten(), Cell::new(Instant::now() + REFRESH));
    let watch = |ended: u64| {
        if let Some(bar) = bar.as_ref().filter(|_| Instant::now() >= due.get()) {
            due.set(Instant::now() + REFRESH);
            let filled = progress_bar::bar(ended as f64 / ensemble.runs() as f64, 20);
            bar.draw(&format!(
                "{filled} {} of {} runs",
                with_commas(ended),
                with_commas(ensemble.runs())
            ));
        }
        match interrupt::requested() || is_pointless.get() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    };
    let ran =
        ensemble.carry_out(&job.plan, &job.resources.options(), &describe, &mut report, &watch);
    drop(bar);
    ran.advise(&job.resources).and(printed)?;
    if interrupt::requested() {
        interrupt::acknowledge();
        terminal::note("interrupted");
        return Err(Interrupted.into());
    }
    Ok(())
}
