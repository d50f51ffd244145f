//! Pattern files, snapshots and pictures for bitlife.
//!
//! ```
//! use bitlife_core::Options;
//! use bitlife_io::{Format, Reader, Writer};
//!
//! let glider = "#N Glider\nx = 3, y = 3\nbo$2bo$3o!";
//! let (mut universe, info) = Reader::new().load(glider.as_bytes(), &Options::new())?;
//! universe.step(4)?;
//!
//! let mut text = Vec::new();
//! Writer::new(Format::Rle).comments(&info.comments).write(&universe, &mut text)?;
//! assert_eq!(
//!     String::from_utf8_lossy(&text),
//!     "#CXRLE Pos=1,1 Gen=4\n#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
//! );
//! # Ok::<(), bitlife_io::Error>(())
//! ```
//!
//! A [`Reader`] detects the [`Format`] from the content and streams the cells into a universe, or
//! into any other [`Sink`]. A [`Writer`] streams them out of any [`Source`]. Neither makes a second
//! copy of the board in memory. A [`SafeFile`] replaces its target only once it is complete.
//!
//! Two features are on by default: `pictures` for the module `picture`, and `plots` for the
//! plots in [`stats`].

#![forbid(unsafe_code)]

mod b0;
mod classics;
mod comment;
mod element;
mod error;
mod format;
mod formats;
mod header;
mod limits;
mod parse;
#[cfg(feature = "pictures")]
pub mod picture;
mod read;
mod safe_file;
pub mod stats;
mod write;

pub use b0::B0;
pub use classics::{Behaviour, Classic};
pub use comment::Comment;
pub use element::Element;
pub use error::{Error, ErrorKind, Location, Result};
pub use format::{Format, extension, is_gzip_path};
#[doc(hidden)]
pub use formats::snapshot::SnapshotRows;
pub use header::Header;
pub use read::reader::{Info, Reader};
pub use read::sink::Sink;
pub use read::warning::Warning;
pub use safe_file::SafeFile;
#[doc(hidden)]
pub use stats::number::with_commas;
pub use write::cropped::Cropped;
pub use write::history::HistoryWriter;
pub use write::source::Source;
pub use write::writer::{Loss, Writer};
