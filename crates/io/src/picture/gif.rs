//! GIF animations.

use std::fmt;
use std::io::{self, BufWriter, IntoInnerError, Write};
use std::iter::repeat_n;
use std::ops::Range;
use std::time::Duration;

use gif::{DisposalMethod, Encoder, EncodingError, Extension, Repeat};
use weezl::{BitOrder, LzwStatus};

use super::frame::{Frame, PixelLimit};
use super::palette::Palette;
use super::shades::Shades;
use crate::comment::Comment;
use crate::error::Result;
use crate::write::source::Source;

const LIMIT: PixelLimit = PixelLimit { kind: "a GIF", side: u16::MAX as u64, pixels: 1 << 26 };

/// Writes a looping GIF as a run goes on. It holds only the latest picture, and stores only the
/// part of each that changed.
///
/// ```
/// use std::time::Duration;
///
/// use bitlife_core::{Grid, Rule, Soup, Universe};
/// use bitlife_io::picture::{Framing, GifWriter};
///
/// let mut universe = Universe::new(Grid::torus(32, 32)?, Rule::LIFE)?;
/// universe.fill(Soup::new(1))?;
/// let frame = Framing::new().scale("2".parse()?).frame(&universe)?;
/// let mut gif = GifWriter::new(Vec::new(), frame, Duration::from_millis(80))?;
/// for _ in 0..10 {
///     gif.add(&universe)?;
///     universe.step(1)?;
/// }
/// assert!(gif.finish()?.starts_with(b"GIF89a"));
/// # Ok::<(), bitlife_io::Error>(())
/// ```
pub struct GifWriter<W: Write> {
    encoder: Encoder<BufWriter<W>>,
    frame: Frame,
    centiseconds: u16,
    /// The latest picture, and its generation.
    shown: Option<(u64, Shades)>,
}

impl<W: Write> GifWriter<W> {
    /// Begins an animation. The `delay` between pictures is rounded to hundredths of a second, and
    /// to no less than two of them, because browsers slow down anything faster.
    ///
    /// # Errors
    /// If the frame has more than 65,535 pixels to a side or 2²⁶ in all, or `out` fails.
    pub fn new(out: W, frame: Frame, delay: Duration) -> Result<Self> {
        frame.check(&LIMIT)?;
        let (width, height) = (frame.width() as u16, frame.height() as u16);
        let mut encoder =
            Encoder::new(BufWriter::new(out), width, height, &frame.palette().colors())
                .map_err(io_error)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io_error)?;
        let centiseconds = ((delay.as_millis() + 5) / 10).clamp(2, u16::MAX.into()) as u16;
        Ok(Self { encoder, frame, centiseconds, shown: None })
    }

    /// Puts comments in the file.
    ///
    /// # Errors
    /// If the output fails.
    pub fn comment(&mut self, comments: &[Comment]) -> Result<()> {
        let mut texts = comments.iter().map(Comment::text).filter(|text| !text.is_empty());
        Ok(texts
            .try_for_each(|text| {
                self.encoder.write_raw_extension(Extension::Comment.into(), &[text.as_bytes()])
            })
            .map_err(io_error)?)
    }

    /// Adds a picture of `source`, unless the latest is of the same generation.
    ///
    /// # Errors
    /// If the source or the output fails, or the system has no memory for the picture.
    pub fn add(&mut self, source: &dyn Source) -> Result<()> {
        let generation = source.generation();
        if self.shown.as_ref().is_some_and(|shown| shown.0 == generation) {
            return Ok(());
        }
        let shades = self.frame.render(source)?;
        let (columns, rows) = match &self.shown {
            // An unchanged picture is stored as one block, so that its delay still counts.
            Some((_, before)) => changed(before, &shades).unwrap_or((0..1, 0..1)),
            None => (0..self.frame.columns(), 0..self.frame.rows()),
        };

        let side = self.frame.block_pixels();
        let (width, compressed) = (columns.len() * side, compress(&shades, &columns, &rows)?);
        let picture = gif::Frame {
            left: (columns.start * side) as u16,
            top: (rows.start * side) as u16,
            width: width as u16,
            height: (rows.len() * side) as u16,
            delay: self.centiseconds,
            dispose: DisposalMethod::Keep,
            buffer: compressed.into(),
            ..gif::Frame::default()
        };
        self.encoder.write_lzw_pre_encoded_frame(&picture).map_err(io_error)?;
        self.shown = Some((generation, shades));
        Ok(())
    }

    /// Ends the file, flushes it, and hands back the output.
    ///
    /// # Errors
    /// If the output fails.
    pub fn finish(self) -> Result<W> {
        let buffered = self.encoder.into_inner().map_err(io_error)?;
        let mut out = buffered.into_inner().map_err(IntoInnerError::into_error)?;
        out.flush()?;
        Ok(out)
    }
}

impl<W: Write> fmt::Debug for GifWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GifWriter").field("frame", &self.frame).finish_non_exhaustive()
    }
}

impl Frame {
    /// An estimate of the most memory that a [`GifWriter`] takes for this frame: two pictures, and
    /// the compressed data of one.
    #[doc(hidden)]
    pub fn gif_memory(self) -> u64 {
        let blocks = self.columns() as u64 * self.rows() as u64;
        // A random picture compresses to at most 12 bits per shade, or a little over one bit per
        // cell. Enlarged cells take more, so their pixels are counted.
        let compressed = match self.palette() {
            Palette::Density => blocks * 3 / 2,
            Palette::Cells => u64::from(self.width()) * u64::from(self.height()) / 6,
        };
        2 * (blocks + compressed)
    }
}

/// Compresses a rectangle of blocks as GIF stores it: the bits per colour, and then LZW codes. The
/// `gif` crate's own encoder needs all the pixels at once, and aborts if it runs out of memory.
fn compress(shades: &Shades, columns: &Range<usize>, rows: &Range<usize>) -> io::Result<Vec<u8>> {
    let (side, palette) = (shades.frame().block_pixels(), shades.frame().palette());
    let bits = if palette == Palette::Cells { 2 } else { 8 };
    let (mut encoder, mut codes) = (weezl::encode::Encoder::new(BitOrder::Lsb, bits), vec![bits]);
    let (mut pixels, mut buffer) = (Vec::new(), [0; 4096]);
    let mut encode = |encoder: &mut weezl::encode::Encoder, pixels: &[u8]| {
        let done = encoder.encode_bytes(pixels, &mut buffer);
        codes.try_reserve(done.consumed_out)?;
        codes.extend_from_slice(&buffer[..done.consumed_out]);
        io::Result::Ok((done.consumed_in, done.status.map_err(io::Error::other)?))
    };
    for row in shades.rows().take(rows.end).skip(rows.start) {
        pixels.clear();
        pixels.extend(
            row[columns.clone()].iter().flat_map(|&shade| repeat_n(palette.index(shade), side)),
        );
        for mut rest in repeat_n(&pixels[..], side) {
            while !rest.is_empty() {
                rest = &rest[encode(&mut encoder, rest)?.0..];
            }
        }
    }
    encoder.finish();
    while !matches!(encode(&mut encoder, &[])?.1, LzwStatus::Done) {}
    Ok(codes)
}

/// The smallest ranges of columns and rows that hold every block in which two pictures differ.
fn changed(before: &Shades, after: &Shades) -> Option<(Range<usize>, Range<usize>)> {
    let rows = before.rows().zip(after.rows()).enumerate();
    rows.filter(|(_, (before, after))| before != after)
        .filter_map(|(y, (before, after))| {
            let differs = || before.iter().zip(after).map(|(before, after)| before != after);
            Some((differs().position(|d| d)?..differs().rposition(|d| d)? + 1, y..y + 1))
        })
        .reduce(|(columns, rows), (more, row)| {
            (columns.start.min(more.start)..columns.end.max(more.end), rows.start..row.end)
        })
}

fn io_error(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
