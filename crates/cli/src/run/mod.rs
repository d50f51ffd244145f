//! `bitlife run`: options become a plan, a loop steps the board, and the results are saved.

mod args;
mod plan;
mod progress;
mod recorder;
pub(crate) mod simulation;
mod stepper;
mod summary;
mod trend;

use std::time::Duration;

use bitlife_core::Topology;
use bitlife_io::Format;

pub(crate) use self::args::Args;
use self::plan::Goal;
pub(crate) use self::plan::Plan;
use self::progress::Progress;
use self::recorder::Recorder;
use self::simulation::{Local, Simulation};
use self::stepper::{EDGE_WARNING, Stepper, Stop};
use self::summary::Summary;
use crate::exit::{self, Interrupted};
use crate::facts::Facts;
use crate::output::Output;
use crate::resources::Share;
use crate::start::Loaded;
use crate::{cluster, human, interrupt, terminal};

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    if args.mpi {
        return cluster::run(&args);
    }
    let plan = Plan::new(&args, Share::WHOLE)?;
    plan.check_destinations()?;
    cluster::warn_of_copies();
    let Loaded { universe, format, comments } = plan.start.load(&plan.resources)?;
    let mut local = Local::new(universe, &plan.resources);
    if plan.until_cycle {
        local.look_for_cycle()?;
    }
    interrupt::watch()?;
    carry_out(&plan, Loaded { universe: &mut local, format, comments })
}

/// Does all that the plan asks with a board that has been loaded.
pub(crate) fn carry_out(plan: &Plan, loaded: Loaded<&mut dyn Simulation>) -> anyhow::Result<()> {
    let Loaded { universe: simulation, format, comments } = loaded;
    let (first, grid) = (simulation.board().generation(), simulation.board().grid());
    let last = plan.goal.last(first)?;
    plan.check_input(format)?;
    let output = plan.output.clone().map(|output| output.or_like(format));
    output.iter().try_for_each(|output| output.check_board(simulation.board()))?;
    if let Some(path) = plan.replaced_checkpoint() {
        terminal::warn(format_args!(
            "the first checkpoint will replace {}; to resume from it instead, give it as the input",
            path.display()
        ));
    }
    let recorder = Recorder::new(plan, simulation, last - first);
    if simulation.interrupted() {
        let rehearsed = plan.animation().is_some() && grid.bounds().is_none();
        let advice = if rehearsed { "; --region saves the search for the GIF's frame" } else { "" };
        terminal::note(format_args!("interrupted before the first generation{advice}"));
        return Err(Interrupted.into());
    }

    let is_pattern = format.is_some_and(|it| !it.is_board() && it != Format::Snapshot);
    let watching_edge = is_pattern && grid.topology() == Topology::Bounded && last > first;
    if watching_edge {
        simulation.watch_edge();
    }
    let mut stepper = Stepper {
        plan,
        simulation,
        comments: &comments,
        recorder: recorder?,
        progress: Progress::new(first, (plan.goal != Goal::Open).then_some(last), grid),
        watching_edge,
        stepping: Duration::ZERO,
        checkpointed: None,
    };
    if !plan.progress {
        stepper.progress.hide();
    }
    let stop = stepper.run_to(last);
    conclude(stepper, stop, first, output.filter(|_| plan.animation().is_none()))
}

/// Saves all that can be saved, however the run ended, and then reports.
fn conclude(
    mut stepper: Stepper<'_>,
    stop: Stop,
    first: u64,
    output: Option<Output>,
) -> anyhow::Result<()> {
    let mut results = vec![interrupt::yield_to_second()];
    let generation = stepper.simulation.board().generation();
    if matches!(stop, Stop::Interrupted) {
        let saving = output.is_some() || stepper.plan.checkpoint.is_some();
        let advice = if saving { "; saving (Ctrl-C again gives that up)" } else { "" };
        terminal::note(format!("interrupted at generation {}{advice}", human::count(generation)));
    }
    results.push(stepper.checkpoint());
    if matches!(&stop, Stop::Failed(error) if exit::is_closed_pipe(error)) {
        // The exit is quiet, so no file may pass for the result of the whole run.
        return worst(results);
    }

    let Stepper { plan, simulation, comments, mut recorder, watching_edge, stepping, .. } = stepper;
    results.push(recorder.record(simulation.board()));
    results.extend(recorder.finish());
    if let Some(output) = output {
        let warnings = output.write(simulation.board(), comments);
        results.push(warnings.map(|warnings| warnings.iter().for_each(terminal::warn)));
    }
    if watching_edge && simulation.touched_edge() {
        terminal::warn(EDGE_WARNING);
    }

    let pipe_closed = results.iter().any(|it| it.as_ref().is_err_and(exit::is_closed_pipe));
    if let Some(style) = plan.summary.filter(|_| !pipe_closed) {
        let facts = Facts::of(simulation.board(), simulation.digest());
        let mut summary =
            Summary::new(facts, simulation.machinery(), generation - first, stepping, &stop);
        if plan.until_cycle {
            summary = summary.with_search(if let Stop::Cycle(it) = stop { Some(it) } else { None });
        }
        let print = if plan.writes_to_stdout() { terminal::print_aside } else { terminal::print };
        results.push(print(summary.text(style)));
    }

    let interrupted = matches!(stop, Stop::Interrupted);
    if let Stop::Failed(error) = stop {
        results.insert(0, Err(error));
    }
    worst(results)?;
    if interrupted { Err(Interrupted.into()) } else { Ok(()) }
}

/// Returns the last real failure, after printing any before it.
fn worst(results: Vec<anyhow::Result<()>>) -> anyhow::Result<()> {
    let mut errors: Vec<_> = results.into_iter().filter_map(Result::err).collect();
    errors.retain(|error| !exit::is_closed_pipe(error));
    let last = errors.pop();
    errors.iter().for_each(terminal::error);
    last.map_or(Ok(()), Err)
}
