//! What can go wrong.

use bytesize::ByteSize;

use crate::{Backend, Rect};

/// Everything that this crate can refuse to do.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a rule of two states on 3 × 3 cells.
    #[error("cannot use the rule {text:?}: {reason}{}", found.as_ref().map(|found| format!(", not {found}")).unwrap_or_default())]
    #[non_exhaustive]
    Rule {
        /// The rule as it was given.
        text: String,
        /// What is wrong with it.
        reason: &'static str,
        /// The count, letter or length that it has in place of what the reason asks for.
        found: Option<String>,
    },
    /// The text or the size does not describe a grid.
    #[error("cannot use the grid {text:?}: {reason}")]
    #[non_exhaustive]
    Grid {
        /// The suffix as it was given, or the size and the topology.
        text: String,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// A soup's density is not a probability.
    #[error("the density must be between 0 and 1, not {0}")]
    Density(f64),
    /// The work needs more than [`Options::max_memory`](crate::Options::max_memory) allows.
    #[error("this needs {} of memory, and the limit is {}", ByteSize(*.needed), ByteSize(*.limit))]
    #[non_exhaustive]
    Memory {
        /// The bytes needed, at the least.
        needed: u64,
        /// The bytes allowed.
        limit: u64,
    },
    /// The system refused an allocation.
    #[error("the system could not provide {} of memory", ByteSize(*.needed))]
    #[non_exhaustive]
    Allocation {
        /// The bytes asked for.
        needed: u64,
    },
    /// A live cell lies off the grid.
    #[error("the cell ({x}, {y}) is outside the grid")]
    #[non_exhaustive]
    Outside {
        /// The cell's column.
        x: i64,
        /// The cell's row.
        y: i64,
    },
    /// A part of a rectangle lies off the grid.
    #[error(
        "the region of {} x {} cells at ({}, {}) leaves the board, which reaches from ({}, {}) to ({}, {})",
        region.width, region.height, region.x, region.y, board.x, board.y, board.right() - 1, board.bottom() - 1
    )]
    #[non_exhaustive]
    RegionOutside {
        /// The rectangle.
        region: Rect,
        /// The grid's cells.
        board: Rect,
    },
    /// A pattern has reached [`COORDINATE_LIMIT`](crate::COORDINATE_LIMIT).
    #[error("the pattern has reached the limit of the coordinates, 2^62 cells from the origin")]
    CoordinateLimit,
    /// The generation number would pass [`u64::MAX`].
    #[error("the generation number would pass its limit, 2^64 - 1")]
    GenerationLimit,
    /// The text names no [`Backend`].
    #[error("unknown back end {0:?}: the back ends are portable, avx2, avx512 and neon")]
    UnknownBackend(String),
    /// The text names no [`Orientation`](crate::Orientation).
    #[error(
        "unknown orientation {0:?}: the orientations are identity, rot90, rot180, rot270, flip-x, \
         flip-y, transpose and anti-transpose"
    )]
    UnknownOrientation(String),
    /// The CPU lacks the instructions of this back end.
    #[error("this CPU cannot run the {0} back end")]
    UnsupportedBackend(Backend),
    /// The grid has an infinite side.
    #[error("{what} needs a grid of finite width and height")]
    #[non_exhaustive]
    NeedsFiniteGrid {
        /// What cannot do with an infinite side.
        what: &'static str,
    },
    /// A literal B0 rule fills empty space, which only the dense engine stores.
    #[error("a literal B0 rule fills empty space, so it needs a finite grid and the dense engine")]
    LiteralB0NeedsDense,
    /// HashLife was asked for on a grid with a finite side.
    #[error("the hashlife engine runs only on the infinite plane")]
    NeedsInfinitePlane,
    /// A [`Node`](crate::Node) is not made of earlier nodes of the level below it.
    #[error("node {number} is not made of earlier nodes of the level below it")]
    #[non_exhaustive]
    BadNode {
        /// The node's number, from 1.
        number: usize,
    },
    /// A [`Tree`](crate::Tree) has more live cells than can be listed.
    #[error(
        "{population} live cells are too many to list: the limit is {limit} tiles of 64 x 16 cells"
    )]
    #[non_exhaustive]
    TooManyCells {
        /// The live cells.
        population: u128,
        /// The most [tiles](crate::Tree::tiles) that can be listed.
        limit: u64,
    },
    /// The rows of a matrix differ in length.
    #[error("the matrix is ragged: matrix[{row}] has {found} cells, and matrix[0] has {expected}")]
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
    #[error("matrix[{row}][{column}] is neither 0 nor 1")]
    #[non_exhaustive]
    NotACell {
        /// The index of the value's row.
        row: usize,
        /// The index of the value in that row.
        column: usize,
    },
}
