//! The trait [`Simulation`], and its implementations for this process, a GPU and a cluster.

#[cfg(feature = "mpi")]
pub mod cluster;
#[cfg(feature = "gpu")]
pub mod gpu;
pub(crate) mod local;

use std::ops::ControlFlow;
use std::path::Path;

use bitlife_census::{Fate, Until};
use bitlife_core::{Backend, Changes, Digest, Engine, Universe};
use bitlife_io::{Comment, Format, SafeFile, Source, Writer, is_gzip_path};

use crate::error::Result;

/// Is called with the generation and the engine many times a second. `Break` stops the step.
pub type Watcher<'a> = &'a mut dyn FnMut(u64, Engine) -> ControlFlow<()>;

/// The engine and the hardware that step a board.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct EngineInfo {
    /// The engine in use at the moment.
    pub engine: Engine,
    /// The instruction set.
    pub backend: Backend,
    /// The threads that the last generation used, over all ranks.
    pub threads: usize,
    /// The number of processes, in an MPI job.
    pub ranks: Option<usize>,
    /// The GPU, if one steps the board. The other fields then describe the host.
    pub gpu: Option<GpuInfo>,
}

/// The GPU that steps a board.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuInfo {
    /// Its name.
    pub name: String,
    /// The graphics API in use, such as `vulkan`.
    pub api: &'static str,
    /// The kernel's tuning parameters, as text for display.
    pub tuning: String,
}

impl EngineInfo {
    /// Describes a board on the CPU in a single process.
    pub fn new(engine: Engine, backend: Backend, threads: usize) -> Self {
        Self { engine, backend, threads, ranks: None, gpu: None }
    }
}

/// A board that a [`Plan`](crate::Plan) can run: a universe in this process
/// ([`Local`](crate::Local)), or a board on a GPU or a cluster.
pub trait Simulation {
    /// The cells, at a complete generation.
    fn board(&self) -> &dyn Source;

    /// Steps `generations`, or fewer if it finds the fate, is interrupted or `watcher` breaks.
    ///
    /// # Errors
    /// If stepping fails. The board is then at its last complete generation.
    fn advance(&mut self, generations: u64, watcher: Watcher<'_>) -> Result<Option<Fate>>;

    /// Whether it has been asked to stop.
    fn interrupted(&self) -> bool;

    /// Lowers the board's memory limit by `bytes`, which the run needs for pictures and comments.
    /// The default does nothing, for a board that has its own memory.
    ///
    /// # Errors
    /// If the board would exceed the lower limit.
    fn reserve_memory(&mut self, bytes: u64) -> Result<()> {
        let _ = bytes;
        Ok(())
    }

    /// Makes [`advance`](Self::advance) search as a [`FateFinder`](bitlife_census::FateFinder) does.
    ///
    /// # Errors
    /// If there is not enough memory for the search, or this kind of board does not support it.
    fn stop_at_fate(&mut self, until: Until, limit: Option<u64>) -> Result<()>;

    /// Makes each [`advance`](Self::advance) count the [`changes`](Self::changes) of its last generation.
    /// The default does nothing.
    fn start_counting_changes(&mut self) {}

    /// The births and deaths in the step into this generation, if they were counted.
    fn changes(&self) -> Option<Changes> {
        None
    }

    /// The digest, unless the cells are too many to list.
    ///
    /// # Errors
    /// If they cannot be read.
    fn digest(&self) -> Result<Option<Digest>>;

    /// The engine and the hardware in use.
    fn engine_info(&self) -> EngineInfo;

    /// Replaces `path` with a complete snapshot.
    ///
    /// # Errors
    /// If the snapshot cannot be written. The file is then unchanged.
    fn save_snapshot(&self, path: &Path, comments: &[Comment]) -> Result<()> {
        stream_snapshot(self.board(), path, comments)
    }
}

/// Writes a snapshot from this process alone.
fn stream_snapshot(board: &dyn Source, path: &Path, comments: &[Comment]) -> Result<()> {
    let mut file = SafeFile::create_or_keep(path)?;
    Writer::new(Format::Snapshot)
        .gzip(is_gzip_path(path))
        .comments(comments)
        .write(board, &mut file)?;
    Ok(file.commit()?)
}

/// The population of any board. Only a universe can have more than [`u64::MAX`] live cells.
pub(crate) fn exact_population(board: &dyn Source) -> u128 {
    board.as_universe().map_or_else(|| board.population().into(), Universe::exact_population)
}
