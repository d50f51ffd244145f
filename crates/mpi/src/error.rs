//! The crate's error type.

use bitlife_core::Grid;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a board could not be shared, read or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The grid's edges join in a way that bands of rows cannot follow.
    #[error("ranks can share only a plain torus or a board with dead edges, not {}", name(.0))]
    Topology(Grid),

    /// Some rank would have no rows.
    #[error("there are more ranks ({ranks}) than rows ({rows})")]
    #[non_exhaustive]
    TooManyRanks {
        /// The number of ranks.
        ranks: usize,
        /// The height of the board.
        rows: u64,
    },

    /// A band and its halos would exceed the rank's memory limit.
    #[error("this rank's band needs {needed} bytes of memory, and its limit is {limit}")]
    #[non_exhaustive]
    Memory {
        /// The bytes that they need.
        needed: u64,
        /// The limit, in bytes.
        limit: u64,
    },

    /// Another rank failed.
    #[error("rank {rank}: {message}")]
    #[non_exhaustive]
    Rank {
        /// The lowest rank that failed.
        rank: usize,
        /// Its error, as text.
        message: String,
    },

    /// The ranks were given bands of different boards.
    #[error("the ranks have different boards; does the input differ between hosts?")]
    Mismatch,

    /// A rank could not open a file that rank 0 had made.
    #[error("{0}; every rank must see the same file system")]
    NotShared(std::io::Error),

    /// MPI could not be started.
    #[error("cannot start MPI: {0}")]
    Start(&'static str),

    /// An error of the engine.
    #[error(transparent)]
    Core(#[from] bitlife_core::Error),

    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] bitlife_io::Error),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error.into())
    }
}

fn name(grid: &Grid) -> String {
    match *grid {
        Grid::INFINITE => "the infinite plane".into(),
        _ => format!("the {} grid {grid}", grid.topology()),
    }
}
