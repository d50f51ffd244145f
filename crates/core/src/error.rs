//! The crate's error type.

use std::fmt;

use bytesize::ByteSize;

use crate::{Backend, Grid, Rect};

/// An error from this crate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a rule of two states on 3 × 3 cells.
    #[non_exhaustive]
    Rule {
        /// The rule as it was given.
        text: String,
        /// What is wrong with it.
        reason: &'static str,
        /// The offending count, letter or length, if there is one.
        found: Option<String>,
    },
    /// The text or the size does not describe a grid.
    #[non_exhaustive]
    Grid {
        /// The suffix as it was given, or the size and the topology.
        text: String,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// A soup's density is not a probability.
    Density(f64),
    /// The work needs more than [`Options::max_memory`](crate::Options::max_memory) allows.
    #[non_exhaustive]
    Memory {
        /// The bytes needed, at the least.
        needed: u64,
        /// The bytes allowed.
        limit: u64,
    },
    /// The system refused an allocation.
    #[non_exhaustive]
    Allocation {
        /// The bytes asked for.
        needed: u64,
    },
    /// A live cell lies off the grid.
    #[non_exhaustive]
    Outside {
        /// The cell's column.
        x: i64,
        /// The cell's row.
        y: i64,
    },
    /// A part of a rectangle lies off the grid.
    #[non_exhaustive]
    RegionOutside {
        /// The rectangle.
        region: Rect,
        /// The grid's cells.
        board: Rect,
    },
    /// A pattern has reached [`COORDINATE_LIMIT`](crate::COORDINATE_LIMIT).
    CoordinateLimit,
    /// The generation number would pass [`u64::MAX`].
    GenerationLimit,
    /// The text names no [`Backend`].
    UnknownBackend(String),
    /// The text names no [`Orientation`](crate::Orientation).
    UnknownOrientation(String),
    /// The CPU lacks the instructions of this back end.
    UnsupportedBackend(Backend),
    /// The grid has an infinite side.
    #[non_exhaustive]
    NeedsFiniteGrid {
        /// What needs a finite grid, such as "a soup".
        what: &'static str,
    },
    /// Two universes that are compared or combined have different grids.
    #[non_exhaustive]
    GridsDiffer {
        /// The grid of the first, and of the second.
        grids: Box<[Grid; 2]>,
    },
    /// A literal B0 rule fills empty space, which only the dense engine stores.
    LiteralB0NeedsDense,
    /// HashLife was asked for on a grid with a finite side.
    NeedsInfinitePlane,
    /// A [`Node`](crate::Node) is not made of earlier nodes of the level below it.
    #[non_exhaustive]
    BadNode {
        /// The node's number, from 1.
        number: usize,
    },
    /// A [`Tree`](crate::Tree) has more live cells than can be listed.
    #[non_exhaustive]
    TooManyCells {
        /// The live cells.
        population: u128,
        /// The most [tiles](crate::Tree::tiles) that can be listed.
        limit: u64,
    },
    /// The rows of a matrix differ in length.
    #[non_exhaustive]
    RaggedMatrix {
        /// The index of the first row of another length.
        row: usize,
        /// That row's length.
        found: usize,
        /// The first row's length.
        expected: usize,
    },
    /// A matrix holds something other than 0 and 1.
    #[non_exhaustive]
    NotACell {
        /// The index of the value's row.
        row: usize,
        /// The index of the value in that row.
        column: usize,
    },
}

impl Error {
    /// Fails with [`Error::Memory`] if `needed` is above `limit`.
    pub(crate) fn check_memory(needed: u64, limit: u64) -> Result<(), Self> {
        if needed <= limit { Ok(()) } else { Err(Self::Memory { needed, limit }) }
    }
}

/// Written by hand, so that building this crate needs no procedural macro.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule { text, reason, found } => {
                write!(f, "cannot use the rule {text:?}: {reason}")?;
                found.iter().try_for_each(|found| write!(f, ", not {found}"))
            }
            Self::Grid { text, reason } => write!(f, "cannot use the grid {text:?}: {reason}"),
            Self::Density(value) => write!(f, "the density must be between 0 and 1, not {value}"),
            Self::Memory { needed, limit } => {
                let (needed, limit) = (ByteSize(*needed), ByteSize(*limit));
                write!(f, "this needs {needed} of memory, and the limit is {limit}")
            }
            Self::Allocation { needed } => {
                write!(f, "the system could not provide {} of memory", ByteSize(*needed))
            }
            Self::Outside { x, y } => write!(f, "the cell ({x}, {y}) is outside the grid"),
            Self::RegionOutside { region: Rect { x, y, width, height }, board } => {
                write!(f, "the region of {width} x {height} cells at ({x}, {y}) leaves the board")?;
                let (right, bottom) = (board.right() - 1, board.bottom() - 1);
                write!(f, ", which reaches from ({}, {}) to ({right}, {bottom})", board.x, board.y)
            }
            Self::CoordinateLimit => f.write_str(
                "the pattern has reached the limit of the coordinates, 2^62 cells from the origin",
            ),
            Self::GenerationLimit => {
                f.write_str("the generation number would pass its limit, 2^64 - 1")
            }
            Self::UnknownBackend(name) => write!(
                f,
                "unknown back end {name:?}: the back ends are portable, avx2, avx512, neon and simd128"
            ),
            Self::UnknownOrientation(name) => write!(
                f,
                "unknown orientation {name:?}: the orientations are identity, rot90, rot180, \
                 rot270, flip-x, flip-y, transpose and anti-transpose"
            ),
            Self::UnsupportedBackend(name) => write!(f, "this CPU cannot run the {name} back end"),
            Self::NeedsFiniteGrid { what } => {
                write!(f, "{what} needs a grid of finite width and height")
            }
            Self::GridsDiffer { grids } => {
                let [left, right] = grids.map(|grid| match grid {
                    Grid::INFINITE => "the infinite plane".into(),
                    grid => grid.to_string().replacen(':', "", 1),
                });
                write!(f, "the universes have different grids, {left} and {right}")
            }
            Self::LiteralB0NeedsDense => f.write_str(
                "a literal B0 rule fills empty space, so it needs a finite grid and the dense engine",
            ),
            Self::NeedsInfinitePlane => {
                f.write_str("the hashlife engine runs only on the infinite plane")
            }
            Self::BadNode { number } => {
                write!(f, "node {number} is not made of earlier nodes of the level below it")
            }
            Self::TooManyCells { population, limit } => write!(
                f,
                "{population} live cells are too many to list: \
                 the limit is {limit} tiles of 64 x 16 cells"
            ),
            Self::RaggedMatrix { row, found, expected } => write!(
                f,
                "the matrix is ragged: matrix[{row}] has {found} cells, and matrix[0] has {expected}"
            ),
            Self::NotACell { row, column } => write!(f, "matrix[{row}][{column}] is neither 0 nor 1"),
        }
    }
}

impl std::error::Error for Error {}
