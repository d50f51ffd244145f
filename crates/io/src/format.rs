//! The formats, with their names and extensions.

use std::ffi::OsStr;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::error::{Error, excerpt};

/// A file format. All but [`Apgcode`](Self::Apgcode) can be both read and written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Golly's extended run-length encoding.
    Rle,
    /// Rows of `.` and `O`, usually named `.cells`; on input, a picture in any two characters.
    Plaintext,
    /// Life 1.05: blocks of `.` and `*`.
    Life105,
    /// Life 1.06: a list of coordinates.
    Life106,
    /// Golly's quadtree.
    Macrocell,
    /// A matrix in brackets: JSON, and on input also what Python and NumPy print.
    Json,
    /// A matrix of one row a line: with commas, and on input any usual separator or none.
    Csv,
    /// A portable bitmap: P4, and on input also P1.
    Pbm,
    /// A portable greymap in black and white, where white is alive: P5, and on input also P2.
    Pgm,
    /// The columns `x,y` of the live cells, and on input any table or list of pairs. On a finite
    /// board they count from its top left corner.
    Coordinates,
    /// bitlife's own checksummed `.blife`, which holds everything.
    Snapshot,
    /// NumPy's array of two dimensions: of `uint8`, and on input of any Booleans or numbers.
    Npy,
    /// A text picture below a line with its size, and perhaps one with its generation. Programming
    /// exercises often use this.
    Board,
    /// Catagolue's code for an object, such as `xq4_153`. It is only read.
    Apgcode,
}

impl Format {
    /// Every format that can be written.
    pub const ALL: &[Self] = &[
        Self::Rle,
        Self::Plaintext,
        Self::Life105,
        Self::Life106,
        Self::Macrocell,
        Self::Json,
        Self::Csv,
        Self::Pbm,
        Self::Snapshot,
        Self::Npy,
        Self::Board,
        Self::Pgm,
        Self::Coordinates,
    ];

    /// The short name by which the format is displayed and parsed.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Rle => "rle",
            Self::Plaintext => "cells",
            Self::Life105 => "life105",
            Self::Life106 => "life106",
            Self::Macrocell => "mc",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Pbm => "pbm",
            Self::Pgm => "pgm",
            Self::Coordinates => "coordinates",
            Self::Snapshot => "snapshot",
            Self::Npy => "npy",
            Self::Board => "board",
            Self::Apgcode => "apgcode",
        }
    }

    /// The format that a file's extension asks for, in any case and before any `.gz`.
    ///
    /// This is for output: the format of an input is told from its content.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match extension(path.as_ref())?.as_str() {
            "lif" | "life" => Some(Self::Life106),
            "blife" => Some(Self::Snapshot),
            other => other.parse().ok().filter(|format| Self::ALL.contains(format)),
        }
    }

    /// Whether the format is written as binary data rather than text.
    pub const fn is_binary(self) -> bool {
        matches!(self, Self::Pbm | Self::Pgm | Self::Snapshot | Self::Npy)
    }

    /// Whether a file is a board of its own size with dead edges, rather than a pattern.
    pub const fn is_board(self) -> bool {
        matches!(self, Self::Json | Self::Csv | Self::Pbm | Self::Pgm | Self::Npy | Self::Board)
    }

    /// Whether a file is a pattern that was made for the open plane, and so may outgrow a board.
    pub const fn is_pattern(self) -> bool {
        !self.is_board() && !matches!(self, Self::Snapshot)
    }

    /// Whether this is one of Golly's formats, in which B0 is emulated by default.
    pub(crate) const fn follows_golly(self) -> bool {
        matches!(self, Self::Rle | Self::Life105 | Self::Life106 | Self::Macrocell)
    }
}

/// A file's extension in lower case. A final `.gz` is skipped, so `a.RLE.gz` gives `rle`.
pub fn extension(path: &Path) -> Option<String> {
    let name = if is_gzip_path(path) { Path::new(path.file_stem()?) } else { path };
    Some(name.extension()?.to_str()?.to_ascii_lowercase())
}

/// Whether a file's name ends in `.gz`, in any case.
pub fn is_gzip_path(path: impl AsRef<Path>) -> bool {
    path.as_ref().extension().is_some_and(|e: &OsStr| e.eq_ignore_ascii_case("gz"))
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL
            .iter()
            .copied()
            .chain([Self::Apgcode])
            .find(|f| f.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let names: Vec<_> = Self::ALL.iter().map(|format| format.name()).collect();
                Error::unknown_format(format!(
                    "{} is not one of {}",
                    excerpt(name),
                    names.join(", ")
                ))
            })
    }
}
