//! What a reader has to tell the user about a file that it could read.

use std::fmt;

/// Something that was left out of a file, or that could have been read in another way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Warning {
    /// Live cells off the grid were dropped, as [`Reader::clip`](crate::Reader::clip) asked.
    #[non_exhaustive]
    Clipped {
        /// How many, up to `u64::MAX`.
        cells: u64,
    },
    /// A line above a matrix was taken for a title or for the names of columns.
    #[non_exhaustive]
    TitleRow {
        /// The line, from 1.
        line: u64,
    },
    /// A matrix's first column was taken for the names of rows.
    IndexColumn,
    /// Text around a matrix in brackets was more than a label.
    #[non_exhaustive]
    IgnoredText {
        /// The line, from 1.
        line: u64,
    },
    /// RLE has no final `!` and fewer rows than its header says, so it may have been cut short.
    #[non_exhaustive]
    MissingRows {
        /// The rows in the file.
        found: u64,
        /// The rows in the header.
        declared: u64,
    },
    /// More patterns, images or arrays follow the one that was read.
    MorePatterns,
    /// Blank rows cut a table into equal blocks, which were read as one board.
    #[non_exhaustive]
    EqualBlocks {
        /// How many.
        blocks: u64,
        /// The rows of each.
        rows: u64,
    },
    /// Pairs of numbers without a header were taken for the x and y of live cells.
    Coordinates,
    /// A picture's spaces were taken for dead cells, though they could all stand between cells.
    SpacesAsCells,
    /// A `#r` line below RLE's header has another rule. The header's was taken, where Golly takes that one.
    #[non_exhaustive]
    SecondRule {
        /// The line, from 1.
        line: u64,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clipped { cells: 1 } => write!(f, "dropped 1 live cell outside the grid"),
            Self::Clipped { cells: u64::MAX } => {
                write!(f, "dropped 2^64 - 1 or more live cells outside the grid")
            }
            Self::Clipped { cells } => write!(f, "dropped {cells} live cells outside the grid"),
            Self::TitleRow { line } => write!(f, "skipped line {line} as a title or header row"),
            Self::MorePatterns => write!(f, "read only the first of several patterns"),
            Self::EqualBlocks { blocks, rows } => write!(
                f,
                "read {blocks} blocks of {rows} rows as one board, though they may be several boards"
            ),
            Self::Coordinates => write!(
                f,
                "read the pairs as the coordinates x, y of live cells; a header such as row,col gives the order"
            ),
            Self::SpacesAsCells => write!(
                f,
                "read every space as a dead cell; if spaces only separate cells, write dead ones as \".\""
            ),
            Self::SecondRule { line } => {
                write!(f, "took the header's rule; Golly would take the other one, on line {line}")
            }
            Self::IndexColumn => write!(f, "skipped the first column as an index"),
            Self::IgnoredText { line } => {
                write!(f, "ignored the text beside the matrix on line {line}")
            }
            Self::MissingRows { found, declared } => write!(
                f,
                "the file may be truncated: it has no final \"!\", and {found} of {declared} rows"
            ),
        }
    }
}
