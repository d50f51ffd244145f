//! `--mpi`: one board on many ranks, or the way to get a build that can do that.

#[cfg(feature = "mpi")]
mod edge;
#[cfg(feature = "mpi")]
pub(crate) mod job;
#[cfg(feature = "mpi")]
mod pace;
#[cfg(feature = "mpi")]
mod run;

#[cfg(feature = "mpi")]
pub(crate) use self::{job::once, run::run};

#[cfg(not(feature = "mpi"))]
pub(crate) fn run(_: &crate::run::Args) -> anyhow::Result<()> {
    Err(missing())
}

#[cfg(not(feature = "mpi"))]
pub(crate) fn once(error: anyhow::Error) -> anyhow::Result<()> {
    Err(error)
}

#[cfg(not(feature = "mpi"))]
pub(crate) fn missing() -> anyhow::Error {
    let text = "this build has no MPI; install an MPI library and libclang (on Debian, \
        libopenmpi-dev openmpi-bin libclang-dev), then \
        `cargo install --locked --path crates/cli --features mpi`";
    crate::exit::Usage(text.into()).into()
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
