//! A run's generations as one `.npy` array, written as the run goes on.

use std::io::{self, BufWriter, IntoInnerError, Write};

use bitlife_core::{Rect, unpack_cells};

use super::scan::for_each_row;
use super::source::Source;
use crate::error::Result;
use crate::formats::npy;

/// A row is unpacked this many words at a time.
const PIECE_WORDS: usize = 64;

/// Streams an array of `uint8` with the axes time, y and x.
///
/// ```
/// use bitlife_core::{Grid, Rect, Rule, Universe};
/// use bitlife_io::HistoryWriter;
///
/// let mut blinker = Universe::new(Grid::INFINITE, Rule::LIFE)?;
/// blinker.fill_rect(Rect::new(-1, 0, 3, 1))?;
/// let mut history = HistoryWriter::new(Vec::new(), Rect::new(-1, 0, 3, 1), 2)?;
/// for _ in 0..2 {
///     history.add(&blinker)?;
///     blinker.step(1)?;
/// }
/// assert!(history.finish()?.ends_with(&[1, 1, 1, 0, 1, 0]));
/// # Ok::<(), bitlife_io::Error>(())
/// ```
#[derive(Debug)]
pub struct HistoryWriter<W: Write> {
    out: BufWriter<W>,
    region: Rect,
    expected: u64,
    written: u64,
}

impl<W: Write> HistoryWriter<W> {
    /// Begins an array for this many `frames` of a region.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn new(out: W, region: Rect, frames: u64) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        out.write_all(&npy::header(&[frames, region.height, region.width]))?;
        Ok(Self { out, region, expected: frames, written: 0 })
    }

    /// Adds a frame. Whatever lies off the grid is dead.
    ///
    /// # Errors
    /// If the source or the output fails.
    pub fn add(&mut self, source: &dyn Source) -> Result<()> {
        let mut bytes = [0; 64 * PIECE_WORDS];
        for_each_row(source, self.region, |row| {
            let mut left = self.region.width;
            row.chunks(PIECE_WORDS).try_for_each(|words| {
                let cells = &mut bytes[..left.min(64 * PIECE_WORDS as u64) as usize];
                left -= cells.len() as u64;
                unpack_cells(words, cells);
                Ok(self.out.write_all(cells)?)
            })
        })?;
        self.written += 1;
        Ok(())
    }

    /// If another number of frames was added than expected, the bytes that must replace the file's
    /// first ones.
    pub fn corrected_header(&self) -> Option<Vec<u8>> {
        let shape = [self.written, self.region.height, self.region.width];
        (self.written != self.expected).then(|| npy::header(&shape))
    }

    /// Flushes the last frames, and hands back the output.
    ///
    /// # Errors
    /// If the output fails.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.flush()?;
        self.out.into_inner().map_err(IntoInnerError::into_error)
    }
}
