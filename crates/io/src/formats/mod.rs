//! One module for each format, with its parser and its encoder. [`read`] and [`write()`] choose
//! among them.

pub(crate) mod apgcode;
mod coordinates;
mod life105;
mod life106;
mod macrocell;
mod matrix;
mod netpbm;
pub(crate) mod npy;
mod packed;
mod plaintext;
pub(crate) mod rle;
pub(crate) mod snapshot;

use bitlife_core::Rect;

use crate::b0::B0;
use crate::comment::Comment;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::parse::parser::Parser;
use crate::write::output::Output;
use crate::write::source::Source;

/// Calls a format's parser, and returns the format that it found. That can differ: a picture or a
/// table with a size line above it is a [`Format::Board`].
pub(crate) fn read(format: Format, parser: &mut Parser<'_>) -> Result<Format> {
    if format.follows_golly() {
        parser.canvas.declared.b0 = B0::Emulated;
    }
    let same = |()| format;
    let parsed = match format {
        Format::Rle => rle::read(parser).map(same),
        Format::Plaintext | Format::Board => plaintext::read(parser),
        Format::Life105 => life105::read(parser).map(same),
        Format::Life106 => life106::read(parser).map(same),
        Format::Coordinates => coordinates::read(parser).map(same),
        Format::Json => matrix::read_brackets(parser).map(same),
        Format::Csv => matrix::table::read(parser),
        Format::Apgcode => apgcode::read(parser).map(same),
        // These are binary, or give their errors a location themselves.
        Format::Macrocell => return macrocell::read(parser).map(same),
        Format::Pbm | Format::Pgm => return netpbm::read(parser),
        Format::Snapshot => return snapshot::read(parser).map(same),
        Format::Npy => return npy::read(parser).map(same),
    };
    parsed.map_err(|error| error.at(parser.input.location()))
}

/// Calls a format's encoder. `area` is the rectangle to write, for the formats that list dead cells
/// too.
pub(crate) fn write(
    format: Format,
    source: &dyn Source,
    area: Rect,
    comments: &[Comment],
    out: &mut Output<'_>,
) -> Result<()> {
    match format {
        Format::Rle => rle::write(source, comments, out),
        Format::Plaintext => plaintext::write(source, area, comments, out),
        Format::Life105 => life105::write(source, comments, out),
        Format::Life106 => life106::write(source, out),
        Format::Macrocell => macrocell::write(source, comments, out),
        Format::Json => matrix::write_json(source, area, out),
        Format::Csv => matrix::write_csv(source, area, out),
        Format::Pbm => netpbm::write_pbm(source, area, comments, out),
        Format::Pgm => netpbm::write_pgm(source, area, comments, out),
        Format::Coordinates => coordinates::write(source, out),
        Format::Snapshot => snapshot::write(source, comments, out),
        Format::Npy => npy::write(source, area, out),
        Format::Board => plaintext::write_board(source, area, out),
        Format::Apgcode => Err(Error::unknown_format("an apgcode is only read, never written")),
    }
}
