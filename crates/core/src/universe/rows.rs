//! A rectangle of cells as an array: packed rows, or a byte for each cell.

use super::Universe;
use crate::cells::bits;
use crate::cells::bytes::{pack_cells, unpack_cells};
use crate::cells::patch::Patch;
use crate::cells::span::SpanVisitor;
use crate::{Blend, Error, Rect, Span};

impl Universe {
    /// Copies a rectangle as packed rows, each of `rect.width.div_ceil(64)` words that are as for
    /// [`read_words`](Self::read_words). The bits past a row's end become zero.
    ///
    /// # Panics
    /// If there are not exactly that many words.
    #[track_caller]
    pub fn read_rect(&self, rect: Rect, words: &mut [u64]) {
        let Some(stride) = stride(rect, 64, words.len()) else { return };
        for (row, words) in (0..).zip(words.chunks_mut(stride)) {
            self.read_words(rect.x, rect.y.saturating_add(row), words);
            bits::truncate(words, rect.width as usize);
        }
    }

    /// Copies a rectangle row by row, with 1 for a live cell and 0 for a dead one.
    ///
    /// # Panics
    /// If there is not exactly one byte for each cell.
    #[track_caller]
    pub fn read_bytes(&self, rect: Rect, cells: &mut [u8]) {
        let Some(stride) = stride(rect, 1, cells.len()) else { return };
        let mut words = vec![0; stride.div_ceil(64)];
        for (row, cells) in (0..).zip(cells.chunks_mut(stride)) {
            self.read_words(rect.x, rect.y.saturating_add(row), &mut words);
            unpack_cells(&words, cells);
        }
    }

    /// Replaces a rectangle with packed rows, as [`read_rect`](Self::read_rect) gives them. The
    /// bits past a row's end are ignored.
    ///
    /// # Errors
    /// [`Error::Outside`] for a live cell off the grid, [`Error::Memory`] or [`Error::Allocation`],
    /// and no cell changes.
    ///
    /// # Panics
    /// If there are not exactly that many words.
    #[track_caller]
    pub fn write_rect(&mut self, rect: Rect, words: &[u64]) -> Result<(), Error> {
        let Some(stride) = stride(rect, 64, words.len()) else { return Ok(()) };
        self.write_rows(rect, |row, packed| {
            packed.copy_from_slice(&words[row * stride..][..stride]);
            bits::truncate(packed, rect.width as usize);
        })
    }

    /// Replaces a rectangle row by row. Any byte but 0 is a live cell.
    ///
    /// # Errors
    /// As for [`write_rect`](Self::write_rect).
    ///
    /// # Panics
    /// If there is not exactly one byte for each cell.
    #[track_caller]
    pub fn write_bytes(&mut self, rect: Rect, cells: &[u8]) -> Result<(), Error> {
        let Some(stride) = stride(rect, 1, cells.len()) else { return Ok(()) };
        self.write_rows(rect, |row, packed| {
            _ = pack_cells(&cells[row * stride..][..stride], packed)
        })
    }

    fn write_rows(&mut self, rect: Rect, pack: impl Fn(usize, &mut [u64])) -> Result<(), Error> {
        let each_row = |visit: SpanVisitor<'_, Error>| {
            let mut words = vec![0; rect.width.div_ceil(64) as usize];
            (0..rect.height as usize).try_for_each(|row| {
                pack(row, &mut words);
                visit(Span { x: rect.x, y: rect.y.saturating_add(row as i64), words: &words })
            })
        };
        let part = rect.intersection(self.grid().extent());
        if part != Some(rect) {
            each_row(&mut |span| self.check_on_grid(span).map(drop))?;
        }
        self.patch(Patch::new(part.as_slice(), Blend::Replace, &|_, visit| each_row(visit)))
    }
}

/// Checks that an array of `elements` fits the rectangle, and returns the elements in each of its
/// rows, or `None` if it is empty.
#[track_caller]
fn stride(rect: Rect, cells_in_each: u64, elements: usize) -> Option<usize> {
    let Rect { width, height, .. } = rect;
    let (stride, rows) = (width.div_ceil(cells_in_each), u128::from(height));
    let wanted = u128::from(stride) * rows;
    assert!(
        wanted == elements as u128,
        "{width}x{height} cells need {wanted} elements, not {elements}"
    );
    (elements > 0).then_some(stride as usize)
}
