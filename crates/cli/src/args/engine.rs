//! The options that choose how a board is computed. None of them changes a cell.

use std::num::NonZeroUsize;

use anyhow::bail;
use bitlife_core::{Backend, Engine, Options};
use bitlife_run::{Resources, Share};
use clap::ValueEnum;

use super::values;
use crate::hardware::Pin;

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Engine")]
pub(crate) struct EngineArgs {
    /// Threads to use [default: every hardware thread]
    #[arg(short, long, value_name = "N", value_parser = values::threads)]
    threads: Option<NonZeroUsize>,

    /// Pin each thread to one core; every core gets one thread before any gets a second (Linux)
    #[arg(long, value_enum, value_name = "HOW", default_value_t)]
    pub(crate) pin: Pin,

    /// Compute every cell (dense), only where something changes (sparse), each distinct square once
    /// (hashlife; the infinite plane only), or switch as needed
    #[arg(long, value_enum, value_name = "E", default_value_t)]
    engine: EngineChoice,

    /// The instruction set to use
    #[arg(long, value_enum, value_name = "B", default_value_t)]
    backend: BackendChoice,

    /// Refuse to start, or stop cleanly, rather than use more memory than this, such as 512M or 8G
    /// [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    max_memory: Option<u64>,
}

impl EngineArgs {
    /// The defaults with a memory limit, for a subcommand that loads a board but never steps it.
    pub(crate) fn with_max_memory(max_memory: Option<u64>) -> Self {
        Self { max_memory, ..Self::default() }
    }

    pub(crate) fn resources(&self) -> anyhow::Result<Resources> {
        self.resources_for(Share::WHOLE)
    }

    /// The resources of a process that may use only `share` of its host.
    pub(crate) fn resources_for(&self, share: Share) -> anyhow::Result<Resources> {
        let engine = match self.engine {
            EngineChoice::Auto => Engine::Auto,
            EngineChoice::Dense => Engine::Dense,
            EngineChoice::Sparse => Engine::Sparse,
            EngineChoice::Hashlife => Engine::HashLife,
        };
        let resources =
            resources(engine, self.backend.resolve()?, self.threads, self.max_memory, share);
        let cpu_order = self.pin.apply()?;
        Ok(resources.prepare_threads(move |thread| cpu_order.pin_thread(thread)))
    }
}

/// Rejects every engine but the dense one. `option` is `--mpi` or `--gpu`.
#[cfg(any(feature = "mpi", feature = "gpu"))]
pub(crate) fn require_dense(
    option: &str,
    resources: &Resources,
) -> Result<(), crate::messages::exit::UsageError> {
    let engine = resources.options().get_engine();
    crate::messages::exit::require(
        matches!(engine, Engine::Auto | Engine::Dense),
        &format!("{option} runs only the dense engine; drop --engine {engine}"),
    )
}

pub(crate) fn resources(
    engine: Engine,
    backend: Backend,
    threads: Option<NonZeroUsize>,
    max_memory: Option<u64>,
    share: Share,
) -> Resources {
    let options = Options::new().engine(engine).backend(backend);
    Resources::new(max_memory.into_iter().fold(options, Options::max_memory), threads, share)
}

#[derive(Debug, Clone, Copy, Default, ValueEnum)]
enum EngineChoice {
    #[default]
    Auto,
    Dense,
    Sparse,
    Hashlife,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum BackendChoice {
    #[default]
    Auto,
    Portable,
    Avx2,
    Avx512,
    Neon,
}

impl BackendChoice {
    /// The back end, if this CPU has it.
    pub(crate) fn resolve(self) -> anyhow::Result<Backend> {
        let backend = match self {
            Self::Auto => Backend::best(),
            Self::Portable => Backend::Portable,
            Self::Avx2 => Backend::Avx2,
            Self::Avx512 => Backend::Avx512,
            Self::Neon => Backend::Neon,
        };
        if !backend.is_available() {
            let others: Vec<_> = Backend::available().map(|other| other.to_string()).collect();
            bail!("this CPU lacks the {backend} back end; choose from auto, {}", others.join(", "));
        }
        Ok(backend)
    }
}
