//! What can go wrong, and where in the file.

use std::{fmt, io};

use bitlife_core::{Grid, Topology};

use crate::format::Format;

/// The result of reading or writing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure to read or write, with its place in the text if it has one.
///
/// It displays as `line 2, column 5: cause`, with any control characters from the file escaped.
#[derive(Debug)]
pub struct Error(Box<(ErrorKind, MaybeLocation)>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum MaybeLocation {
    /// A function further up the call stack may still add the location.
    NotSetYet,
    /// The cause is not in the text, so no location may be added.
    NotInText,
    At(Location),
}

/// A place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The line, from 1.
    pub line: u64,
    /// The byte within the line, from 1.
    pub column: u64,
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system failed to read or write.
    #[error(transparent)]
    Io(io::Error),
    /// The engine refused a rule, a grid or the memory.
    #[error(transparent)]
    Core(bitlife_core::Error),
    /// The content breaks its format's rules.
    #[error("{0}")]
    Malformed(String),
    /// The content ends too early.
    #[error("the file is truncated: {0}")]
    Truncated(String),
    /// The input or output passes one of the documented limits.
    #[error("{0}")]
    Limit(String),
    /// The content, or a name, is none of the known formats.
    #[error("{0}")]
    UnknownFormat(String),
    /// The text can be read in several ways, or in one way that is too uncertain to assume. Choose
    /// a format with [`Reader::format`](crate::Reader::format).
    #[error("{cause}")]
    #[non_exhaustive]
    Ambiguous {
        /// What is uncertain.
        cause: String,
        /// The formats in which the text can be read.
        formats: Vec<Format>,
    },
    /// A board is flattened into one row, and the caller gave no [size](crate::Reader::size) that
    /// fits it.
    #[error(
        "one row of {cells} cells under numbered names is a flattened board, which needs a size of as many cells"
    )]
    #[non_exhaustive]
    Flattened {
        /// The cells in the row.
        cells: u64,
    },
    /// It is not clear which of a picture's two characters is alive: see
    /// [`Reader::alive`](crate::Reader::alive).
    #[error("if this is a picture, it does not tell whether {:?} or {:?} is alive", .characters[0], .characters[1])]
    #[non_exhaustive]
    WhichIsAlive {
        /// The two characters.
        characters: [char; 2],
    },
    /// A live cell lies off the grid.
    #[error("the pattern does not fit: the live cell at ({x}, {y}) is outside the grid {grid}")]
    #[non_exhaustive]
    Outside {
        /// The cell's column.
        x: i64,
        /// The cell's row.
        y: i64,
        /// The grid.
        grid: Grid,
    },
    /// A finite topology was asked for, but neither the file nor the caller gave a size.
    #[error("the topology \"{0}\" needs a size, and the pattern has none")]
    NeedsSize(Topology),
    /// A snapshot fails a checksum or contradicts itself.
    #[error("the snapshot is damaged: {0}")]
    DamagedSnapshot(String),
    /// A snapshot was written by a later version of the format.
    #[error("the snapshot has format version {version}, and needs a newer bitlife")]
    #[non_exhaustive]
    NewerSnapshot {
        /// The version in the file.
        version: u32,
    },
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.0
    }

    /// Where in the text the cause lies, if it lies in one place.
    pub fn location(&self) -> Option<Location> {
        if let MaybeLocation::At(location) = self.0.1 { Some(location) } else { None }
    }

    /// Sets the location, unless the error has one already or was not caused by the text.
    pub(crate) fn at(mut self, location: Location) -> Self {
        if self.0.1 == MaybeLocation::NotSetYet {
            self.0.1 = MaybeLocation::At(location);
        }
        self
    }

    /// Marks the error as not caused by the text, so that it never gets a location.
    pub(crate) fn without_location(mut self) -> Self {
        self.0.1 = MaybeLocation::NotInText;
        self
    }

    pub(crate) fn malformed(cause: impl Into<String>) -> Self {
        ErrorKind::Malformed(cause.into()).into()
    }

    pub(crate) fn truncated(cause: impl Into<String>) -> Self {
        ErrorKind::Truncated(cause.into()).into()
    }

    pub(crate) fn limit(cause: impl Into<String>) -> Self {
        ErrorKind::Limit(cause.into()).into()
    }

    pub(crate) fn ambiguous(cause: impl Into<String>, formats: Vec<Format>) -> Self {
        ErrorKind::Ambiguous { cause: cause.into(), formats }.into()
    }

    pub(crate) fn unknown_format(cause: impl Into<String>) -> Self {
        ErrorKind::UnknownFormat(cause.into()).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Location { line, column }) = self.location() {
            write!(f, "line {line}, column {column}: ")?;
        }
        self.kind().to_string().chars().try_for_each(|c| match c.is_control() {
            true => write!(f, "{}", c.escape_default()),
            false => write!(f, "{c}"),
        })
    }
}

impl std::error::Error for Error {}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        let place = if matches!(kind, ErrorKind::Io(_)) {
            MaybeLocation::NotInText
        } else {
            MaybeLocation::NotSetYet
        };
        Self(Box::new((kind, place)))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        ErrorKind::Io(error).into()
    }
}

impl From<bitlife_core::Error> for Error {
    fn from(error: bitlife_core::Error) -> Self {
        ErrorKind::Core(error).into()
    }
}

/// The start of some text from a file, in quotes, for a message.
pub(crate) fn excerpt(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 40;
    let text = text.as_ref();
    let start = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
    format!("\"{start}{}\"", if text.len() > SHOWN { "…" } else { "" })
}
