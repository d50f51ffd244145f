//! What can go wrong.

use bitlife_core::Grid;
use bytesize::ByteSize;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a board cannot be made or run on a GPU.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No adapter is hardware, or none has the name that was asked for.
    #[error("{}; {}", wanted.as_ref().map_or("no GPU was found".into(), |name| format!("no adapter has {name:?} in its name")), listed(found))]
    #[non_exhaustive]
    NoAdapter {
        /// The part of a name that was asked for.
        wanted: Option<String>,
        /// The number and the name of each one that there is.
        found: Vec<String>,
    },
    /// The grid is not finite, or has twisted or shifted edges.
    #[error("a GPU runs only tori and boards with dead edges, not {}", named(*.0))]
    Topology(Grid),
    /// A few rows are more than one of the card's buffers can hold.
    #[error("the board is {width} cells wide, and this GPU's buffers allow {most}")]
    #[non_exhaustive]
    TooWide {
        /// The board's.
        width: u64,
        /// The greatest that is possible.
        most: u64,
    },
    /// The board does not fit.
    #[error("the board needs {} of the GPU's memory, {}", ByteSize(*needed), limit.map_or("which is more than is free".into(), |limit| format!("and the limit is {}", ByteSize(limit))))]
    #[non_exhaustive]
    Memory {
        /// In bytes, at the least.
        needed: u64,
        /// The caller's limit, if it was that and not the card that refused.
        limit: Option<u64>,
    },
    /// The device was reset or removed, or its driver failed. The cells on it are gone.
    #[error("the GPU has stopped working: {0}")]
    Lost(String),
    /// The generation number would overflow.
    #[error(transparent)]
    Core(#[from] bitlife_core::Error),
    /// The cells could not be read.
    #[error(transparent)]
    Io(#[from] bitlife_io::Error),
}

fn listed(adapters: &[String]) -> String {
    if adapters.is_empty() {
        "there is no adapter at all".into()
    } else {
        format!("the adapters are: {}", adapters.join("; "))
    }
}

fn named(grid: Grid) -> String {
    match grid {
        Grid::INFINITE => "the infinite plane".into(),
        _ if grid.bounds().is_none() => format!("the unbounded grid {grid}"),
        _ if grid.topology() == bitlife_core::Topology::Torus => {
            format!("the shifted torus {grid}")
        }
        _ => format!("the {} grid {grid}", grid.topology()),
    }
}

/// For a [`Sink`](bitlife_io::Sink) or a [`Source`](bitlife_io::Source).
impl From<Error> for bitlife_io::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Io(error) => error,
            error => std::io::Error::other(error).into(),
        }
    }
}
