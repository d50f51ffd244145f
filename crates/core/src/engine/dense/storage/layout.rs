//! Where each cell lives.
//!
//! A row is cut into *strips* of `columns` cells, and each strip goes down one bit position of
//! `columns` consecutive vectors. A cell's left and right neighbours are then the same bit of the
//! vectors before and after, so only the two ends of a row need a shift.
//!
//! ```text
//!                 strip 0   1   2   3       (a row of 14 cells, in vectors of 4 bits)
//!     vector 0          0   3   6  10
//!     vector 1          1   4   7  11
//!     vector 2          2   5   8  12
//!     vector 3         (3) (6)  9  13
//! ```
//!
//! To fit any width, the first strips are *short*: they end in a copy of the next strip's first
//! cell. The copy has the same neighbours as the original, so it stays equal to it.
//!
//! A narrow row would be mostly ends. Narrow boards are therefore *stacked*: a row takes only one
//! 64-bit lane, and each lane holds its own share of the rows. The rows that fill up the last lanes
//! are *padding*. Between steps they are zero, as are the bits that belong to no strip.

use std::ops::Range;

use crate::cells::bits;
use crate::simd::MAX_LANES;

/// A mask with a word for each lane.
pub(crate) type Mask = [u64; MAX_LANES];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arrangement {
    /// A row runs across all the lanes.
    Across,
    /// Each lane has its own rows.
    Stacked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) lanes: usize,
    pub(crate) arrangement: Arrangement,
    /// The vectors in a stored row.
    pub(crate) columns: usize,
    /// The stored rows.
    pub(crate) rows: usize,
    pub(crate) strips: usize,
    pub(crate) short_strips: usize,
}

impl Layout {
    /// The faster arrangement for a board of this size.
    pub(crate) fn best(width: usize, height: usize, lanes: usize) -> Self {
        // From this many vectors, the ends cost less than reading rows from single lanes does.
        const ENOUGH_COLUMNS: usize = 24;
        let stacked = Self::new(width, height, lanes, Arrangement::Stacked);
        if width < 64 * lanes {
            return stacked;
        }
        let across = Self::new(width, height, lanes, Arrangement::Across);
        // The ends of a row cost about as much as 2 vectors, and a band's halos as 16 rows.
        let work = |layout: Self| (layout.columns as u64 + 2) * (layout.rows as u64 + 16);
        if across.columns >= ENOUGH_COLUMNS || work(across) <= work(stacked) {
            across
        } else {
            stacked
        }
    }

    /// `Across` needs at least a vector's worth of width.
    pub(crate) fn new(width: usize, height: usize, lanes: usize, arrangement: Arrangement) -> Self {
        let (strips, rows) = match arrangement {
            Arrangement::Across => (64 * lanes, height),
            Arrangement::Stacked => (width.min(64), height.div_ceil(lanes)),
        };
        let columns = width.div_ceil(strips);
        let short_strips = columns * strips - width;
        Self { width, height, lanes, arrangement, columns, rows, strips, short_strips }
    }

    /// The words in a stored row.
    pub(crate) fn stride(&self) -> usize {
        self.columns * self.lanes
    }

    /// The most rows of the board that share a stored row.
    pub(crate) fn stacked_rows(&self) -> usize {
        if self.arrangement == Arrangement::Stacked { self.lanes } else { 1 }
    }

    /// The stored row and the first lane of row `y`.
    #[inline]
    pub(crate) fn place_of_row(&self, y: usize) -> (usize, usize) {
        if y < self.rows { (y, 0) } else { (y % self.rows, y / self.rows) }
    }

    /// The rows in a stored row, each with its first lane.
    pub(crate) fn rows_in(&self, stored: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        (stored..self.height).step_by(self.rows).zip(0..)
    }

    /// The row that a lane holds at a stored row, even one beyond the storage.
    pub(crate) fn row_at(&self, stored: isize, lane: usize) -> isize {
        match self.arrangement {
            Arrangement::Across => stored,
            Arrangement::Stacked => stored + (lane * self.rows) as isize,
        }
    }

    /// The stored rows before this one hold no padding.
    pub(crate) fn full_rows(&self) -> usize {
        self.height.saturating_sub(self.row_at(0, self.lanes - 1) as usize)
    }

    /// The first cell of a strip.
    #[inline]
    pub(crate) fn start_of(&self, strip: usize) -> usize {
        strip * self.columns - strip.min(self.short_strips)
    }

    /// The strip and the vector of column `x`; not those of its copy.
    #[inline]
    pub(crate) fn place_of_column(&self, x: usize) -> (usize, usize) {
        let (position, length) = if x < self.start_of(self.short_strips) {
            (x, self.columns - 1)
        } else {
            (x + self.short_strips, self.columns)
        };
        (position / length, position % length)
    }

    /// The strip and the vector of column `x`, and of its copy if it has one.
    #[inline]
    pub(crate) fn places_of_column(
        &self,
        x: usize,
    ) -> impl Iterator<Item = (usize, usize)> + use<> {
        let place @ (strip, column) = self.place_of_column(x);
        let copied = column == 0 && (1..=self.short_strips).contains(&strip);
        [place].into_iter().chain(copied.then(|| (strip - 1, self.columns - 1)))
    }

    /// The strips whose cell in this vector is in one of these columns.
    pub(crate) fn strips_with(&self, columns: &Range<usize>, vector: usize) -> Range<usize> {
        let strips_before = |x: usize| match x.checked_sub(vector + 1) {
            None => 0,
            Some(last_start) => self.place_of_column(last_start).0 + 1,
        };
        strips_before(columns.start)..strips_before(columns.end)
    }

    /// The bits of the strips `start..end`, in every row of a vector.
    pub(crate) fn strip_mask(&self, start: usize, end: usize) -> Mask {
        std::array::from_fn(|lane| {
            let first = if self.arrangement == Arrangement::Across { 64 * lane } else { 0 };
            bits::within(first as i64, start as i64, end as i64)
        })
    }

    /// The lanes of a stored row whose row passes the test.
    pub(crate) fn lane_mask(&self, stored: isize, test: impl Fn(isize) -> bool) -> Mask {
        std::array::from_fn(|lane| if test(self.row_at(stored, lane)) { !0 } else { 0 })
    }
}
