//! `--mpi`: taking part in a job, or the way to get a build that can.

use crate::exit::Usage;

/// Runs `job` on this rank. Every failure reaches rank 0, which alone reports it and sets the exit
/// code: if another rank failed too, `mpirun` might kill rank 0 before it had spoken.
#[cfg(feature = "mpi")]
pub(crate) fn join(
    job: impl FnOnce(&bitlife_mpi::World) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let world = bitlife_mpi::World::join()?;
    let result = job(&world);
    if world.is_leader() { result } else { Ok(()) }
}

/// Refuses the options that ranks cannot follow.
#[cfg(feature = "mpi")]
pub(crate) fn check(
    start: &bitlife_run::Start,
    resources: &bitlife_run::Resources,
) -> Result<(), Usage> {
    crate::args::require_dense("--mpi", resources)?;
    if start.inputs().count() > start.input().iter().len() {
        return Err(Usage(
            "--mpi cannot --paste; save the board with -g 0 -o FILE, and run that".into(),
        ));
    }
    Ok(())
}

/// Reports a fault of the command line once, rather than once for each rank.
pub(crate) fn once(error: anyhow::Error) -> anyhow::Result<()> {
    #[cfg(feature = "mpi")]
    if std::env::args_os().any(|argument| argument == "--mpi") {
        return join(|_| Err(error));
    }
    Err(error)
}

#[cfg(not(feature = "mpi"))]
pub(crate) fn missing() -> anyhow::Error {
    let text = "this build has no MPI; install an MPI library and libclang (on Debian, \
        libopenmpi-dev openmpi-bin libclang-dev), then \
        `cargo install --locked --path crates/cli --features mpi`";
    Usage(text.into()).into()
}

/// Warns, from the first of them, when a launcher has started several processes without `--mpi`.
pub(crate) fn warn_of_copies() {
    let number = |name| std::env::var(name).ok()?.parse::<u64>().ok();
    let launchers = [("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"), ("PMI_RANK", "PMI_SIZE")];
    let found = launchers.into_iter().find_map(|(rank, ranks)| number(rank).zip(number(ranks)));
    if let Some((0, ranks @ 2..)) = found {
        crate::terminal::warn(format_args!(
            "each of the {ranks} ranks runs a whole board by itself; add --mpi to share one"
        ));
    }
}
