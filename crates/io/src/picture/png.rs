//! PNG stills.
//!
//! The file is a signature and then chunks: the size, the palette, the comments, and the rows of
//! pixels as one zlib stream. Rows are compressed as they are counted, so none has to be kept.

use std::io::{self, BufWriter, Write};

use flate2::{Compression, write::ZlibEncoder};

use super::density;
use super::frame::Frame;
use crate::comment::Comment;
use crate::error::Result;
use crate::write::source::Source;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The colour type in which a pixel is an index into the palette.
const INDEXED: u8 = 3;
const CHUNK_BYTES: usize = 1 << 16;
/// A soup is close to random, so neither filters nor a high compression level gain much.
const NO_FILTER: u8 = 0;
const COMPRESSION: Compression = Compression::new(2);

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
    Png { mut frame, comments }: Png<'_>,
    out: &mut dyn Write,
) -> Result<()> {
    let out = &mut BufWriter::new(out);
    (frame.style.has_caption, frame.style.trail) = (false, 0);
    let palette = frame.palette();
    let bits_per_pixel = palette.bits().next_power_of_two();
    let [width, height] = [frame.width(), frame.height()].map(u32::to_be_bytes);
    out.write_all(SIGNATURE)?;
    // The zeros choose deflate, the standard filters, and no interlacing.
    write_chunk(
        out,
        b"IHDR",
        &[&width[..], &height, &[bits_per_pixel, INDEXED, 0, 0, 0]].concat(),
    )?;
    write_chunk(out, b"PLTE", &palette.colors())?;
    write_chunk(out, b"tEXt", format!("Comment\0{}", describe(source, frame)).as_bytes())?;
    if !comments.is_empty() {
        let lines: Vec<_> = comments.iter().flat_map(Comment::lines).collect();
        // The zeros end the keyword, and say that the text is not compressed and names no language.
        let text = format!("Description\0\0\0\0\0{}", lines.join("\n"));
        write_chunk(out, b"iTXt", text.as_bytes())?;
    }

    let mut rows = ZlibEncoder::new(Vec::new(), COMPRESSION);
    let mut pixels = Vec::new();
    density::for_each_row(source, frame, &mut |shades| {
        for y in 0..frame.block_pixels() {
            if palette.starts_new_row(y) {
                palette.paint(y, shades.iter().map(|&shade| palette.index(shade, 0)), &mut pixels);
                pack(&mut pixels, bits_per_pixel.into());
            }
            rows.write_all(&[NO_FILTER])?;
            rows.write_all(&pixels)?;
            if rows.get_ref().len() >= CHUNK_BYTES {
                write_chunk(out, b"IDAT", &std::mem::take(rows.get_mut()))?;
            }
        }
        Ok(())
    })?;
    write_chunk(out, b"IDAT", &rows.finish()?)?;
    write_chunk(out, b"IEND", &[])?;
    Ok(out.flush()?)
}

/// A chunk is the length of its data, its name, the data, and a checksum of the name and the data.
fn write_chunk(out: &mut dyn Write, name: &[u8; 4], data: &[u8]) -> io::Result<()> {
    let length = u32::try_from(data.len()).map_err(io::Error::other)?;
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(name);
    checksum.update(data);
    [&length.to_be_bytes()[..], name, data, &checksum.finalize().to_be_bytes()]
        .iter()
        .try_for_each(|part| out.write_all(part))
}

/// Packs a row of pixels into `bits` each, with the first in a byte's highest bits.
fn pack(pixels: &mut Vec<u8>, bits: usize) {
    let per_byte = 8 / bits;
    if per_byte > 1 {
        pixels.resize(pixels.len().next_multiple_of(per_byte), 0);
        for byte in 0..pixels.len() / per_byte {
            let group = &pixels[byte * per_byte..][..per_byte];
            pixels[byte] = group.iter().fold(0, |packed, pixel| packed << bits | pixel);
        }
        pixels.truncate(pixels.len() / per_byte);
    }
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
