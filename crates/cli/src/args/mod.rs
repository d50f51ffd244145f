//! Options and value types that several subcommands share.

mod engine;
mod output;
mod paste;
mod start;
mod values;

pub(crate) use engine::{BackendChoice, EngineArgs, resources};
pub(crate) use output::OutputArgs;
pub(crate) use start::{BoardArgs, PasteArgs, StartArgs, TopologyChoice};
pub(crate) use values::{Size, ThreadRange, bytes, count, positive, seconds, threads};
