//! Options and value types that several subcommands share.

mod engine;
mod output;
mod paste;
mod start;
mod values;

#[cfg(any(feature = "mpi", feature = "gpu"))]
pub(crate) use self::engine::require_dense;
pub(crate) use self::engine::{BackendChoice, EngineArgs, resources};
pub(crate) use output::OutputArgs;
pub(crate) use start::{BoardArgs, PasteArgs, StartArgs, TopologyChoice};
pub(crate) use values::{Size, ThreadRange, bytes, count, positive, seconds, threads};
