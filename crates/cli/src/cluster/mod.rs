//! `--mpi`: one board on many ranks, or the way to get a build that can do that.

#[cfg(feature = "mpi")]
pub(crate) mod job;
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
        libopenmpi-dev openmpi-bin libclang-dev), then `cargo install --path crates/cli --features mpi`";
    crate::exit::Usage(text.into()).into()
}
