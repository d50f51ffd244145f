//! What a run needs of a board, wherever that is held.

use std::ops::ControlFlow;
use std::path::Path;

use bitlife_core::{Backend, Cycle, Digest, Engine};
use bitlife_io::{Comment, Format, SafeFile, Source, Writer, is_gzip_path};

use crate::error::Result;

/// Hears the generation and the engine many times a second, and may stop the step.
pub type Watch<'a> = &'a mut dyn FnMut(u64, Engine) -> ControlFlow<()>;

/// What does the work.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Machinery {
    /// The engine in use at the moment.
    pub engine: Engine,
    /// The instruction set.
    pub backend: Backend,
    /// The threads that the last generation used, over all ranks.
    pub threads: usize,
    /// The processes of an MPI job.
    pub ranks: Option<usize>,
    /// The GPU, if it is one that steps the board. The rest then tells of the host.
    pub adapter: Option<Adapter>,
}

/// A GPU at work.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapter {
    /// Its name.
    pub name: String,
    /// How it is reached, such as `vulkan`.
    pub api: &'static str,
    /// The shape of its kernel, for people.
    pub tuning: String,
}

impl Machinery {
    /// That of one process.
    pub fn new(engine: Engine, backend: Backend, threads: usize) -> Self {
        Self { engine, backend, threads, ranks: None, adapter: None }
    }
}

/// A board that a [`Plan`](crate::Plan) can run: a universe in this process, which is
/// [`Local`](crate::Local), or one that lives elsewhere and can fail.
pub trait Simulation {
    /// The cells, at a complete generation.
    fn board(&self) -> &dyn Source;

    /// Steps `generations`, or fewer if it finds a cycle, is interrupted or `watch` breaks.
    ///
    /// # Errors
    /// If it cannot go on. The board then stands at its last complete generation.
    fn advance(&mut self, generations: u64, watch: Watch<'_>) -> Result<Option<Cycle>>;

    /// Whether it has been asked to stop.
    fn interrupted(&self) -> bool;

    /// Leaves so many bytes of its memory limit to the rest of the run, if they share one.
    ///
    /// # Errors
    /// If the board needs them.
    fn reserve(&mut self, bytes: u64) -> Result<()> {
        let _ = bytes;
        Ok(())
    }

    /// Has [`advance`](Self::advance) look for a cycle from now on.
    ///
    /// # Errors
    /// If it has no room for that, or no way to do it.
    fn look_for_cycle(&mut self) -> Result<()>;

    /// Asks for [`touched_edge`](Self::touched_edge) to be kept up, if that costs anything.
    fn watch_edge(&mut self) {}

    /// Whether a live cell is known to have been on a dead edge. This must be cheap.
    fn touched_edge(&self) -> bool;

    /// The digest, unless the cells are too many to list.
    ///
    /// # Errors
    /// If they cannot be read.
    fn digest(&self) -> Result<Option<Digest>>;

    /// What does the work.
    fn machinery(&self) -> Machinery;

    /// Replaces `path` with a complete snapshot.
    ///
    /// # Errors
    /// If that cannot be written. The file is then as it was.
    fn save_snapshot(&self, path: &Path, comments: &[Comment]) -> Result<()> {
        stream_snapshot(self.board(), path, comments)
    }
}

pub(crate) fn stream_snapshot(board: &dyn Source, path: &Path, comments: &[Comment]) -> Result<()> {
    let mut file = SafeFile::create_or_keep(path)?;
    Writer::new(Format::Snapshot)
        .gzip(is_gzip_path(path))
        .comments(comments)
        .write(board, &mut file)?;
    Ok(file.commit()?)
}
