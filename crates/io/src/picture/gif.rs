//! GIF animations.

use std::fmt;
use std::io::{self, BufWriter, IntoInnerError, Write};
use std::ops::Range;
use std::time::Duration;

use gif::{DisposalMethod, Encoder, EncodingError, Extension, Repeat};
use weezl::{BitOrder, LzwStatus};

use super::caption::Caption;
use super::frame::{Frame, PixelLimit};
use crate::comment::Comment;
use crate::error::{Error, Result};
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
    shown: Option<Picture>,
}

struct Picture {
    generation: u64,
    /// Each block's index in the palette.
    indices: Vec<u8>,
    caption: Option<Caption>,
}

/// Columns and rows of pixels.
type Part = [Range<usize>; 2];

impl<W: Write> GifWriter<W> {
    /// Begins an animation. The `delay` between pictures is rounded to hundredths of a second, and
    /// to no less than two of them, because browsers slow down anything faster.
    ///
    /// # Errors
    /// If the frame has more than 65,535 pixels to a side or 2²⁶ in all, or `out` fails.
    pub fn new(out: W, frame: Frame, delay: Duration) -> Result<Self> {
        frame.check(&LIMIT)?;
        let height = frame
            .gif_height()
            .try_into()
            .or(Err(Error::limit("the GIF is too high for a caption")))?;
        let width = frame.width() as u16;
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
        let (generation, frame, before) = (source.generation(), self.frame, self.shown.as_ref());
        if before.is_some_and(|before| before.generation == generation) {
            return Ok(());
        }
        let (palette, mut indices) = (frame.palette(), frame.levels::<u8>(source)?);
        match before {
            Some(before) => (indices.iter_mut().zip(&before.indices))
                .for_each(|(block, &before)| *block = palette.index(*block, before)),
            None => indices.iter_mut().for_each(|block| *block = palette.index(*block, 0)),
        }
        let width = frame.width() as usize;
        let caption = frame.style.has_caption.then(|| Caption::new(generation, width));
        let picture = Picture { generation, indices, caption };
        let [columns, rows] = match before {
            // An unchanged picture is stored as one pixel, so that its delay still counts.
            Some(before) => changed(frame, before, &picture).unwrap_or([0..1, 0..1]),
            None => [0..width, 0..frame.gif_height()],
        };
        let part = gif::Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            delay: self.centiseconds,
            transparent: palette.transparent(),
            dispose: DisposalMethod::Keep,
            buffer: compress(frame, (before, &picture), [columns, rows])?.into(),
            ..gif::Frame::default()
        };
        self.encoder.write_lzw_pre_encoded_frame(&part).map_err(io_error)?;
        self.shown = Some(picture);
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
        let pixels = u64::from(self.width()) * u64::from(self.height());
        let compressed = match u64::from(self.palette().bits()) {
            ..=3 => pixels / 6,
            bits => (pixels / 6).max(blocks * bits * 3 / 16),
        };
        2 * (blocks + compressed)
    }

    fn gif_height(self) -> usize {
        let caption =
            if self.style.has_caption { Caption::height(self.width() as usize) } else { 0 };
        self.height() as usize + caption
    }
}

/// Compresses a part of a picture as GIF stores it: the bits per colour, and then LZW codes. The
/// `gif` crate's own encoder needs all the pixels at once, and aborts if it runs out of memory.
fn compress(
    frame: Frame,
    (before, picture): (Option<&Picture>, &Picture),
    [columns, rows]: Part,
) -> io::Result<Vec<u8>> {
    let (palette, bits) = (frame.palette(), frame.palette().bits().max(2));
    let (mut encoder, mut codes) = (weezl::encode::Encoder::new(BitOrder::Lsb, bits), vec![bits]);
    let (mut pixels, mut buffer) = (Vec::new(), [0; 4096]);
    let mut encode = |encoder: &mut weezl::encode::Encoder, pixels: &[u8]| {
        let done = encoder.encode_bytes(pixels, &mut buffer);
        codes.try_reserve(done.consumed_out)?;
        codes.extend_from_slice(&buffer[..done.consumed_out]);
        io::Result::Ok((done.consumed_in, done.status.map_err(io::Error::other)?))
    };
    for y in rows {
        if let Some((caption, y)) =
            picture.caption.as_ref().zip(y.checked_sub(frame.height() as usize))
        {
            caption.paint(y, palette, &mut pixels);
        } else if palette.starts_new_row(y) {
            let first = y / frame.block_pixels() * frame.columns();
            let blocks = picture.indices[first..][..frame.columns()].iter().copied();
            match before.zip(palette.transparent()) {
                None => palette.paint(y, blocks, &mut pixels),
                Some((before, clear)) => {
                    let changes = blocks
                        .zip(&before.indices[first..])
                        .map(|(new, &old)| if new == old { clear } else { new });
                    palette.paint(y, changes, &mut pixels);
                }
            }
        }
        let mut rest = &pixels[columns.clone()];
        while !rest.is_empty() {
            rest = &rest[encode(&mut encoder, rest)?.0..];
        }
    }
    encoder.finish();
    while !matches!(encode(&mut encoder, &[])?.1, LzwStatus::Done) {}
    Ok(codes)
}

/// A part that holds every pixel in which two pictures differ. It starts at the top of a block.
fn changed(frame: Frame, before: &Picture, after: &Picture) -> Option<Part> {
    let [old, new] = [before, after].map(|picture| picture.indices.chunks_exact(frame.columns()));
    let rows = old.zip(new).enumerate().filter(|(_, (old, new))| old != new);
    let blocks = rows.filter_map(|(y, (old, new))| {
        let differs = || old.iter().zip(new).map(|(old, new)| old != new);
        let blocks = [differs().position(|d| d)?..differs().rposition(|d| d)? + 1, y..y + 1];
        Some(blocks.map(|it| it.start * frame.block_pixels()..it.end * frame.block_pixels()))
    });
    let captions = [before, after].into_iter().filter_map(|picture| picture.caption.as_ref());
    let texts = captions.map(|it| [it.columns(), frame.height() as usize..frame.gif_height()]);
    let union =
        |a: Part, b: Part| [0, 1].map(|i| a[i].start.min(b[i].start)..a[i].end.max(b[i].end));
    blocks.chain(texts.filter(|[columns, _]| !columns.is_empty())).reduce(union)
}

fn io_error(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
