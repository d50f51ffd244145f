//! What every subcommand does to take part in an MPI job.

use anyhow::{anyhow, bail};
use bitlife_core::{Engine, Grid, Rule, Soup};
use bitlife_mpi::{Band, Cluster, Error, Part, World};
use bitlife_par::Threads;

use super::pace::Pace;
use crate::exit::Usage;
use crate::resources::{Resources, Share};

/// Runs `job` on this rank. Every failure reaches rank 0, which alone reports it and sets the exit
/// code: if another rank failed too, `mpirun` might kill rank 0 before it had spoken.
pub(crate) fn join(job: impl FnOnce(&World) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let world = World::join()?;
    let result = job(&world);
    if world.is_leader() { result } else { Ok(()) }
}

/// Reports a fault of the command line once, rather than once for each rank.
pub(crate) fn once(error: anyhow::Error) -> anyhow::Result<()> {
    if std::env::args_os().any(|argument| argument == "--mpi") {
        return join(|_| Err(error));
    }
    Err(error)
}

pub(crate) fn share(world: &World) -> Share {
    Share { cores: world.ranks_on_cores(), memory: world.ranks_on_host() }
}

/// Starts this rank's threads. Once only.
pub(crate) fn part(world: &World, resources: &Resources) -> anyhow::Result<Part> {
    if !resources.serial_options().allows(Engine::Dense) {
        bail!(Usage(format!(
            "--mpi runs only the dense engine; drop --engine {}",
            resources.engine
        )));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(resources.threads.get());
    let options = match resources.threads.get() {
        1 => pool.use_current_thread().build_global().map(|()| resources.serial_options()),
        _ => pool.build_global().map(|()| resources.serial_options().executor(Threads::current())),
    };
    Ok(world.part().options(options?).max_memory(resources.max_memory))
}

/// This rank's rows of a soup that covers the grid. No rank fills until all have their memory.
pub(crate) fn soup(
    world: &World,
    part: &Part,
    resources: &Resources,
    (grid, rule, soup): (Grid, Rule, Soup),
) -> anyhow::Result<Band> {
    let mut band = world.agree(Band::new(grid, rule, part).map_err(|e| explain(e, resources)))?;
    band.fill(soup);
    Ok(band)
}

pub(crate) fn pace(cluster: &Cluster<'_>) -> Pace {
    let band = cluster.band();
    let bytes = band.area().width.div_ceil(8) * band.area().height;
    Pace::new(bytes, band.backend())
}

/// Adds what to do about it.
pub(crate) fn explain(error: Error, resources: &Resources) -> anyhow::Error {
    match error {
        Error::Core(error) => resources.explain(error),
        Error::Memory { needed, .. } => resources.shortage(needed),
        Error::Topology(_) => {
            anyhow!("{error}; choose one with --size and --topology, or drop --mpi")
        }
        Error::TooManyRanks { .. } => anyhow!("{error}; start fewer ranks"),
        error => error.into(),
    }
}
