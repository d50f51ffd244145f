//! `bitlife run`: checks the options, runs the plan with a progress bar, and prints a summary.

mod args;
mod ensemble;
mod job;
pub(crate) mod progress;
mod summary;

use bitlife_io::with_commas;
use bitlife_run::{
    Caveat, Ensemble, Error, Event, Local, Origin, Outcome, OutputKind, Share, Simulation, Stop,
};

pub(crate) use self::args::Args;
use self::job::Job;
use self::progress::Progress;
use self::summary::{Notes, Summary};
use crate::messages::advice::{self, Advise};
use crate::messages::exit::{self, Interrupted};
use crate::messages::{loading, terminal};
use crate::{interrupt, mpi};

const B0_WARNING: &str = "under this B0 rule the populations count the cells that differ from the \
    background; on a finite board, --literal-b0 counts the live ones";

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    if args.mpi {
        return run_on_ranks(&args);
    }
    let job = Job::new(&args, Share::WHOLE)?;
    job.check_destinations()?;
    mpi::warn_if_launched_without_flag();
    if let Some(ensemble) =
        Ensemble::new(job.start.clone(), args.seeds.clone()).filter(|it| it.runs() > 0)
    {
        return ensemble::run(&job, &ensemble);
    }
    if args.gpu.gpu {
        return run_on_gpu(&args, job);
    }
    let (mut universe, origin) = loading::load(&job.start, &job.resources)?;
    interrupt::watch()?;
    universe.on_its_threads(|it| run_job(job, &mut Local::new(it, &interrupt::requested), &origin))
}

#[cfg(feature = "gpu")]
fn run_on_gpu(args: &Args, job: Job) -> anyhow::Result<()> {
    crate::args::require_dense("--gpu", &job.resources)?;
    let gpu = args.gpu.open()?;
    loading::announce_stdin(&job.start);
    let loaded =
        bitlife_run::gpu::OnGpu::load(&gpu, &job.start, &job.resources, interrupt::requested);
    let (mut board, origin) = loaded.advise(&job.resources)?;
    loading::print_warnings(&origin);
    interrupt::watch()?;
    run_job(job, &mut board, &origin)
}

#[cfg(not(feature = "gpu"))]
fn run_on_gpu(_: &Args, _: Job) -> anyhow::Result<()> {
    Err(crate::gpu::missing())
}

#[cfg(feature = "mpi")]
fn run_on_ranks(args: &Args) -> anyhow::Result<()> {
    use bitlife_run::cluster::{OnCluster, load, share};
    mpi::join(|world| {
        let prepare = || {
            let job = Job::new(args, share(world))?;
            mpi::check(&job.start, &job.resources)?;
            if world.is_leader() {
                job.check_destinations()?;
            }
            anyhow::Ok(job)
        };
        let job = world.agree(prepare())?;
        let (band, origin) =
            world.agree(load(world, &job.start, &job.resources).advise(&job.resources))?;
        world.agree(interrupt::watch())?;
        let Some(mut on_cluster) = OnCluster::form(world, band, &origin, interrupt::requested)?
        else {
            return Ok(());
        };
        job.plan
            .checkpoint
            .iter()
            .try_for_each(|checkpoint| on_cluster.check_snapshot_path(&checkpoint.path))?;
        loading::print_warnings(&origin);
        run_job(job, &mut on_cluster, &origin)
    })
}

#[cfg(not(feature = "mpi"))]
fn run_on_ranks(_: &Args) -> anyhow::Result<()> {
    Err(mpi::missing())
}

fn run_job(mut job: Job, simulation: &mut dyn Simulation, origin: &Origin) -> anyhow::Result<()> {
    job.adapt_to(origin)?;
    interrupt::abort_on_second()?;
    let (plan, grid) = (&job.plan, simulation.board().grid());
    let (mut progress, mut notes) = (None, Notes::default());
    let outcome = plan.carry_out(simulation, origin, &mut |event| match event {
        Event::Began { first, last, .. } => {
            job.warn_of_replacing();
            progress = job.progress.then(|| Progress::new(first, last, grid));
        }
        Event::Reached { generation, engine, .. } => {
            if let Some(progress) = &mut progress {
                progress.update(generation, engine);
            }
        }
        Event::TouchedEdge => terminal::warn(Caveat::TouchedEdge),
        Event::Ended { generation, stop, .. } => {
            progress = None;
            if matches!(stop, Stop::Interrupted) {
                interrupt::acknowledge();
                let saving = !plan.outputs.is_empty() || plan.checkpoint.is_some();
                let advice = if saving { "; saving (Ctrl-C again aborts it)" } else { "" };
                terminal::note(format!(
                    "interrupted at generation {}{advice}",
                    with_commas(generation)
                ));
            }
        }
        Event::History(shape) => notes.history = Some(shape.region),
        Event::Wrote { caveats, .. } => caveats.iter().for_each(|caveat| match *caveat {
            Caveat::ShipsLeftOut(ships) => {
                notes.ships_left_out = notes.ships_left_out.max(Some(ships))
            }
            _ => terminal::warn(caveat),
        }),
        Event::CountsStoredCells => terminal::warn(B0_WARNING),
        _ => {}
    });
    if let Err(error @ Error::Interrupted) = &outcome {
        let animated = plan.outputs.iter().any(|output| output.kind() == OutputKind::Gif);
        let needs_frame_search = (animated || plan.history.is_some()) && grid.bounds().is_none();
        let advice =
            if needs_frame_search { "; --region skips the search for the frame" } else { "" };
        interrupt::acknowledge();
        terminal::note(format_args!("{error}{advice}"));
        return Err(Interrupted.into());
    }
    report_outcome(&job, simulation, outcome.advise(&job.resources)?, notes)
}

/// Prints the summary and every error but the last. The last is returned, to set the exit code.
fn report_outcome(
    job: &Job,
    simulation: &dyn Simulation,
    outcome: Outcome,
    notes: Notes,
) -> anyhow::Result<()> {
    let failure = if let Stop::Failed(error) = &outcome.stop { Some(error) } else { None };
    let pipe_closed = failure.into_iter().chain(&outcome.failures).any(Error::is_closed_pipe);
    let printed = job.summary.filter(|_| !pipe_closed).map(|format| {
        let digest =
            if job.digest.wants(simulation.board()) { simulation.digest() } else { Ok(None) };
        let known = digest.as_ref().ok().copied().flatten();
        let summary = Summary::new(simulation, known, &job.start, &job.plan, &outcome);
        job.print(summary.with_notes(notes).text(format))?;
        // If the run has already failed, do not also report that the digest could not be read.
        if failure.is_some() { Ok(()) } else { digest.map(drop).advise(&job.resources) }
    });

    let Outcome { stop, mut failures, .. } = outcome;
    let interrupted = matches!(stop, Stop::Interrupted);
    if let Stop::Failed(error) = stop {
        failures.insert(0, error);
    }
    let errors = failures.into_iter().map(|error| advice::explain(error, &job.resources));
    let mut errors: Vec<_> = errors.chain(printed.and_then(Result::err)).collect();
    errors.retain(|error| !exit::is_closed_pipe(error));
    let last = errors.pop().or(interrupted.then(|| Interrupted.into()));
    errors.iter().for_each(terminal::error);
    last.map_or(Ok(()), Err)
}
