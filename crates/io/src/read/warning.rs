//! What a reader has to tell the user about a file that it could read.

use std::fmt;

/// Something that was left out of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Warning {
    /// Live cells off the grid were dropped, as [`Reader::clip`](crate::Reader::clip) asked.
    #[non_exhaustive]
    Clipped {
        /// How many, up to `u64::MAX`.
        cells: u64,
    },
    /// A line above the cells was taken for a title or for the names of columns.
    #[non_exhaustive]
    TitleRow {
        /// The line, from 1.
        line: u64,
    },
    /// A matrix's first column was taken for the names of rows.
    IndexColumn,
    /// Text after the brackets was left out, or members of a JSON object.
    #[non_exhaustive]
    IgnoredText {
        /// The line, from 1.
        line: u64,
    },
    /// More patterns, images or arrays follow the one that was read.
    MorePatterns,
    /// Pairs of numbers without a header were taken for the x and y of live cells.
    Coordinates,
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
            Self::Coordinates => write!(
                f,
                "read the pairs as the coordinates x, y of live cells; a header such as row,col gives the order"
            ),
            Self::IndexColumn => write!(f, "skipped the first column as an index"),
            Self::IgnoredText { line } => {
                write!(f, "ignored the text beside the cells on line {line}")
            }
        }
    }
}
