//! `--mpi`: joining an MPI job, or explaining how to get a build that supports it.

use crate::messages::exit::UsageError;

/// Runs `job` on this rank. Every failure is passed to rank 0, and only rank 0 reports it and sets
/// the exit code. If another rank also exited with an error, `mpirun` might kill rank 0 before it
/// had printed the message.
#[cfg(feature = "mpi")]
pub(crate) fn join(
    job: impl FnOnce(&bitlife_mpi::World) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let world = bitlife_mpi::World::join()?;
    let result = job(&world);
    if world.is_leader() { result } else { Ok(()) }
}

/// Rejects the options that `--mpi` does not support.
#[cfg(feature = "mpi")]
pub(crate) fn check(
    start: &bitlife_run::Start,
    resources: &bitlife_run::Resources,
) -> Result<(), UsageError> {
    crate::args::require_dense("--mpi", resources)?;
    let has_pastes = start.inputs().count() > start.input().iter().len();
    let message = "--mpi cannot --paste; save the board with -g 0 -o FILE, and run that";
    crate::messages::exit::require(!has_pastes, message)
}

/// Returns a command line error on rank 0 only, so that it is not printed once for each rank.
pub(crate) fn report_once(error: anyhow::Error) -> anyhow::Result<()> {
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
    UsageError(text.into()).into()
}

/// Warns if a launcher such as `mpirun` has started several processes without `--mpi`. Only the
/// first process prints the warning.
pub(crate) fn warn_if_launched_without_flag() {
    let number = |name| std::env::var(name).ok()?.parse::<u64>().ok();
    let launchers = [("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"), ("PMI_RANK", "PMI_SIZE")];
    let found = launchers.into_iter().find_map(|(rank, ranks)| number(rank).zip(number(ranks)));
    if let Some((0, ranks @ 2..)) = found {
        crate::messages::terminal::warn(format_args!(
            "each of the {ranks} ranks runs a whole board by itself; add --mpi to share one"
        ));
    }
}
