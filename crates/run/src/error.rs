//! The crate's error type.

use std::path::PathBuf;
use std::{fmt, io};

use bitlife_census::Until;
use bitlife_core::Rect;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run, or a part of one, failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An error of the engine.
    #[error(transparent)]
    Core(#[from] bitlife_core::Error),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] bitlife_io::Error),
    /// Objects could not be found or counted.
    #[error(transparent)]
    Census(bitlife_census::Error),
    /// A file is not the JSON of a search.
    #[error("it is not the JSON of a search: {0}")]
    NotAReport(String),
    /// The ranks of a job could not share the board.
    #[cfg(feature = "mpi")]
    #[error(transparent)]
    Cluster(bitlife_mpi::Error),
    /// A GPU could not hold or run the board.
    #[cfg(feature = "gpu")]
    #[error(transparent)]
    Gpu(bitlife_gpu::Error),
    /// The board is already past the [`Goal`](crate::Goal).
    #[error("the board is at generation {generation}, already past generation {goal}")]
    #[non_exhaustive]
    PastGoal {
        /// The board's generation.
        generation: u64,
        /// The generation that the goal asks for.
        goal: u64,
    },
    /// The run's last generation would be beyond [`u64::MAX`].
    #[error("the board is at generation {generation}, and the last possible is {}", u64::MAX)]
    #[non_exhaustive]
    GenerationOverflow {
        /// The board's generation.
        generation: u64,
    },
    /// The board does not fit its memory limit together with the pictures and the comments.
    #[error(
        "the board, its pictures and its comments need {needed} bytes of memory, which is over the limit"
    )]
    #[non_exhaustive]
    Memory {
        /// The bytes that they need together.
        needed: u64,
    },
    /// An array holds something other than 0 and 1.
    #[error("element {index} is neither 0 nor 1")]
    #[non_exhaustive]
    NotACell {
        /// Its index among all the elements, in memory order.
        index: usize,
    },
    /// A file's name has this extension, which belongs to a format that bitlife does not write.
    #[error(
        "bitlife does not write .{0}; use .png for a picture, .rle, .csv or .npy for the cells, and a final .gz to compress"
    )]
    UnsupportedExtension(String),
    /// A text is no [`Ratio`](crate::Ratio).
    #[error("expected a ratio of at least 1.001 with an x, such as 2x or 1.1x")]
    NotARatio,
    /// A history would have more than 2⁴⁰ cells.
    #[error(
        "{frames} frames of at least {} x {} cells are over the limit of 2^40 cells; take fewer samples, or a smaller region",
        region.width, region.height
    )]
    #[non_exhaustive]
    LongHistory {
        /// The number of samples.
        frames: u64,
        /// The cells that each must cover, at least.
        region: Rect,
    },
    /// The work was interrupted before it had any result, and has written no file.
    #[error("interrupted before the first generation")]
    Interrupted,
    /// The ranks of a job were asked for something that only one process can do.
    #[error("ranks that share a board cannot {0}")]
    NotOnRanks(&'static str),
    /// A board on a GPU was asked for something that only the CPU can do.
    #[error("a board on a GPU cannot {0}")]
    NotOnGpu(&'static str),
    /// A [`Player`](crate::Player) has no copy from which to reach an earlier generation.
    #[error("no earlier generation is kept")]
    NoHistory,
    /// A [`Controller`](crate::Controller) would have to copy the board before an edit.
    #[error("there is no memory to undo an edit this large")]
    NoRoomToUndo,
    /// Another error, which is the source of this one, and the task during which it happened.
    #[error("{task}")]
    #[non_exhaustive]
    During {
        /// What was being done.
        task: Task,
        /// What went wrong.
        #[source]
        cause: Box<Self>,
    },
}

/// What was being done when an [`Error`] happened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Reading the input of this name.
    Reading(String),
    /// Pasting the input of this name.
    Pasting(String),
    /// Writing this file, or standard output if it is `None`.
    Writing(Option<PathBuf>),
    /// Saving this checkpoint.
    Checkpointing(PathBuf),
    /// Stepping. The value is the last complete generation.
    Stepping(u64),
    /// Running the soup of this seed, in an ensemble.
    Seed(u64),
    /// Allocating the copy of the board that the search for its fate needs.
    Searching(Until),
}

impl Error {
    /// Wraps the error in [`Error::During`].
    #[must_use]
    pub fn during(self, task: Task) -> Self {
        Self::During { task, cause: Box::new(self) }
    }

    /// The innermost error, without any [`Error::During`] around it.
    pub fn root(&self) -> &Self {
        if let Self::During { cause, .. } = self { cause.root() } else { self }
    }

    /// The bytes that a board needs, if the cause is that they are over its limit.
    pub(crate) fn memory_needed(&self) -> Option<u64> {
        let cause = match self.root() {
            Self::Core(cause) => cause,
            Self::Io(error) => {
                let bitlife_io::ErrorKind::Core(cause) = error.kind() else { return None };
                cause
            }
            _ => return None,
        };
        if let bitlife_core::Error::Memory { needed, .. } = *cause { Some(needed) } else { None }
    }

    /// Whether the cause is a broken pipe, which means that the reader of the output has closed it.
    pub fn is_closed_pipe(&self) -> bool {
        let Self::Io(error) = self.root() else { return false };
        matches!(error.kind(), bitlife_io::ErrorKind::Io(cause) if cause.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error.into())
    }
}

/// An error of the engine is [`Error::Core`], whichever crate has met it.
impl From<bitlife_census::Error> for Error {
    fn from(error: bitlife_census::Error) -> Self {
        if let bitlife_census::Error::Core(error) = error {
            Self::Core(error)
        } else {
            Self::Census(error)
        }
    }
}

/// A file error is [`Error::Io`] wherever the board is held.
#[cfg(feature = "mpi")]
impl From<bitlife_mpi::Error> for Error {
    fn from(error: bitlife_mpi::Error) -> Self {
        if let bitlife_mpi::Error::Io(error) = error {
            Self::Io(error)
        } else {
            Self::Cluster(error)
        }
    }
}

/// A file error is [`Error::Io`] wherever the board is held.
#[cfg(feature = "gpu")]
impl From<bitlife_gpu::Error> for Error {
    fn from(error: bitlife_gpu::Error) -> Self {
        if let bitlife_gpu::Error::Io(error) = error { Self::Io(error) } else { Self::Gpu(error) }
    }
}

/// Wraps an error in [`Error::During`].
pub(crate) trait During<T> {
    fn during(self, task: impl FnOnce() -> Task) -> Result<T>;
}

impl<T, E: Into<Error>> During<T> for Result<T, E> {
    fn during(self, task: impl FnOnce() -> Task) -> Result<T> {
        self.map_err(|cause| cause.into().during(task()))
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reading(name) => f.write_str(name),
            Self::Pasting(name) => write!(f, "cannot paste {name}"),
            Self::Writing(Some(path)) => write!(f, "cannot write {}", path.display()),
            Self::Writing(None) => f.write_str("cannot write to standard output"),
            Self::Checkpointing(path) => {
                write!(f, "cannot write the checkpoint {}, which is left as it was", path.display())
            }
            Self::Stepping(generation) => write!(f, "stopped at generation {generation}"),
            Self::Seed(seed) => write!(f, "seed {seed}"),
            Self::Searching(_) => f.write_str("the search keeps a second copy of the board"),
        }
    }
}
