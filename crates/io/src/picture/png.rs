//! PNG stills.

use std::io::{self, BufWriter, Write};

use flate2::{Compression, write::ZlibEncoder};
use png::{BitDepth, ColorType, Encoder, EncodingError, chunk::IDAT};

use super::density;
use super::frame::Frame;
use super::palette::Palette;
use crate::comment::Comment;
use crate::error::Result;
use crate::write::source::Source;

const CHUNK_BYTES: usize = 1 << 16;
/// A soup is noise: neither filters nor a long search for matches gain much.
const NO_FILTER: u8 = 0;
const EFFORT: Compression = Compression::new(2);

/// What goes into a PNG besides the cells. [`write_png`] also takes a plain [`Frame`].
#[derive(Clone, Copy, Debug)]
pub struct Png<'a> {
    /// The region and the scale.
    pub frame: Frame,
    /// They become the file's description.
    pub comments: &'a [Comment],
}

impl From<Frame> for Png<'_> {
    fn from(frame: Frame) -> Self {
        Self { frame, comments: &[] }
    }
}

/// Writes a picture of `source` as a PNG, row by row, in one pass over its cells.
///
/// The file's comment gives the rule, the generation, the region and the scale.
///
/// # Errors
/// If the source or `out` fails.
pub fn write_png<'a>(
    source: &dyn Source,
    png: impl Into<Png<'a>>,
    mut out: impl Write,
) -> Result<()> {
    encode(source, png.into(), &mut out)
}

fn encode(
    source: &dyn Source,
    Png { frame, comments }: Png<'_>,
    out: &mut dyn Write,
) -> Result<()> {
    let mut encoder = Encoder::new(BufWriter::new(out), frame.width(), frame.height());
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(frame.palette().colors());
    encoder.set_depth(match frame.palette() {
        Palette::Cells => BitDepth::One,
        Palette::Density => BitDepth::Eight,
    });
    encoder.add_text_chunk("Comment".into(), describe(source, frame)).map_err(io_error)?;

    if !comments.is_empty() {
        let lines: Vec<_> = comments.iter().flat_map(Comment::lines).collect();
        encoder.add_itxt_chunk("Description".into(), lines.join("\n")).map_err(io_error)?;
    }

    let mut writer = encoder.write_header().map_err(io_error)?;
    // The encoder's own stream of rows drops some errors, and the kinds of the others.
    let mut rows = ZlibEncoder::new(Vec::new(), EFFORT);
    let mut bits = vec![0; frame.width().div_ceil(8) as usize];
    density::for_each_row(source, frame, &mut |shades| {
        let row = match frame.palette() {
            Palette::Cells => pack(shades, frame.block_pixels(), &mut bits),
            Palette::Density => shades,
        };
        for _ in 0..frame.block_pixels() {
            rows.write_all(&[NO_FILTER])?;
            rows.write_all(row)?;
            if rows.get_ref().len() >= CHUNK_BYTES {
                writer.write_chunk(IDAT, &std::mem::take(rows.get_mut())).map_err(io_error)?;
            }
        }
        Ok(())
    })?;
    writer.write_chunk(IDAT, &rows.finish()?).map_err(io_error)?;
    Ok(writer.finish().map_err(io_error)?)
}

/// Packs a row of cells, each `side` pixels wide, at a bit to a pixel.
fn pack<'a>(shades: &[u8], side: usize, bits: &'a mut [u8]) -> &'a [u8] {
    bits.fill(0);
    for (cell, &shade) in shades.iter().enumerate() {
        for pixel in cell * side..(cell + 1) * side {
            bits[pixel / 8] |= Palette::Cells.index(shade) << (7 - pixel % 8);
        }
    }
    bits
}

fn describe(source: &dyn Source, frame: Frame) -> String {
    let region = frame.region();
    format!(
        "rule {}{}, generation {}, region {},{},{},{}, scale {}",
        source.rule(),
        source.grid(),
        source.generation(),
        region.x,
        region.y,
        region.width,
        region.height,
        frame.scale(),
    )
}

/// Keeps the kind of an I/O error, which the encoder's own conversion loses.
fn io_error(error: EncodingError) -> io::Error {
    match error {
        EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}
