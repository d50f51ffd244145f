//! Options and value types that several subcommands share.

mod digest;
mod engine;
pub(crate) mod file_names;
mod output;
mod paste;
mod pattern;
mod start;
mod stdout;
mod values;

pub(crate) use digest::DigestArgs;
#[cfg(any(feature = "mpi", feature = "gpu"))]
pub(crate) use engine::require_dense;
pub(crate) use engine::{BackendChoice, EngineArgs, resources};
pub(crate) use output::{OutputArgs, output_to};
pub(crate) use pattern::PatternArgs;
pub(crate) use start::{BoardArgs, PasteArgs, StartArgs, TopologyChoice};
pub(crate) use stdout::Stdout;
pub(crate) use values::{
    Size, ThreadRange, bytes, count, every, positive, seconds, seeds, threads,
};
