//! Reading and writing a board's cells and rows, and its population, bounding box and digest.

use std::convert::Infallible;
use std::ops::Range;

use bitvec::field::BitField;
use bitvec::order::Lsb0;
use bitvec::slice::BitSlice;
use bitvec::store::BitStore;

use super::Board;
use super::storage::transpose::Window;
use crate::cells::bits;
use crate::cells::digest::SpanDigest;
use crate::{Digest, Rect, Soup, Span};

impl Board {
    /// Whether the cell is alive.
    ///
    /// # Panics
    /// If the cell is outside the board.
    #[inline]
    #[track_caller]
    pub fn get(&self, x: usize, y: usize) -> bool {
        self.check(x, y);
        self.cells.get(x + self.inset.x, y + self.inset.y)
    }

    /// Makes the cell alive or dead.
    ///
    /// # Panics
    /// If the cell is outside the board.
    #[inline]
    #[track_caller]
    pub fn set(&mut self, x: usize, y: usize, alive: bool) {
        self.check(x, y);
        self.cells.set(x + self.inset.x, y + self.inset.y, alive);
    }

    /// Copies row `y` into a `bitvec` slice.
    ///
    /// # Panics
    /// If the row is outside the board, or the slice is not as long as the board is wide.
    #[track_caller]
    pub fn read_row<T: BitStore>(&self, y: usize, row: &mut BitSlice<T, Lsb0>) {
        assert_eq!(row.len(), self.width(), "the slice must be as long as the board is wide");
        for (chunk, word) in row.chunks_mut(64).zip(self.row_words(y)) {
            chunk.store_le(word);
        }
    }

    /// Replaces row `y` with a `bitvec` slice.
    ///
    /// # Panics
    /// If the row is outside the board, or the slice is not as long as the board is wide.
    #[track_caller]
    pub fn write_row<T: BitStore>(&mut self, y: usize, row: &BitSlice<T, Lsb0>) {
        assert_eq!(row.len(), self.width(), "the slice must be as long as the board is wide");
        self.write_words(y, &row.chunks(64).map(BitField::load_le).collect::<Vec<u64>>());
    }

    /// Copies the cells of row `y` from column `x` on: bit `i` of `words[k]` is the cell at
    /// `x + 64 * k + i`. Bits past the row's end become zero.
    ///
    /// # Panics
    /// If (`x`, `y`) is outside the board.
    #[track_caller]
    pub fn read_words(&self, x: usize, y: usize, words: &mut [u64]) {
        self.check(x, y);
        let length = (self.width() - x).min(words.len().saturating_mul(64));
        self.cells.read(y + self.inset.y, Window { start: x + self.inset.x, length }, words);
    }

    /// Replaces row `y`: bit `i` of `words[k]` is the cell at `64 * k + i`. Bits past the row's end
    /// are ignored, and cells past the words' end become dead.
    ///
    /// # Panics
    /// If the row is outside the board.
    #[track_caller]
    pub fn write_words(&mut self, y: usize, words: &[u64]) {
        self.check(0, y);
        let mut row = self.cells.row_mut(y + self.inset.y);
        row.clear();
        row.insert(self.inset.x, words);
        for ghost in self.inset.x + self.width()..self.cells.layout.width {
            self.cells.set(ghost, y + self.inset.y, false);
        }
    }

    /// Replaces every cell with the soup's.
    pub fn fill(&mut self, soup: Soup) {
        self.fill_with(|y, words| soup.row(y as u64, words));
    }

    /// Replaces every row, in any order and on the executor's threads. `row` gets a row's number
    /// and its words, zeroed, to fill as for [`write_words`](Self::write_words).
    pub fn fill_with(&mut self, row: impl Fn(usize, &mut [u64]) + Sync) {
        let (window, rows) = self.own_cells();
        self.cells.rewrite(&self.options.pool, window, &|y, words| {
            if rows.contains(&y) {
                row(y - rows.start, words);
            }
        });
    }

    /// Like [`fill_with`](Self::fill_with), but on this thread, and `row` may fail.
    ///
    /// # Errors
    /// The first that `row` returns. Only some rows have then been replaced.
    pub fn try_fill_with<E>(
        &mut self,
        mut row: impl FnMut(usize, &mut [u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (window, rows) = self.own_cells();
        self.cells.try_rewrite(window, |y, words| {
            if rows.contains(&y) { row(y - rows.start, words) } else { Ok(()) }
        })
    }

    /// Visits every row with its number, in the order that is fastest. The words are as from
    /// [`read_words`](Self::read_words).
    ///
    /// # Errors
    /// The first that `visit` returns.
    pub fn try_for_each_row<E>(
        &self,
        mut visit: impl FnMut(usize, &[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (window, rows) = self.own_cells();
        self.cells.read_rows(0..self.cells.layout.rows, window, |y, words| {
            if rows.contains(&y) { visit(y - rows.start, words) } else { Ok(()) }
        })
    }

    /// The columns and the rows of the board among the stored ones, which may have a border.
    pub(super) fn own_cells(&self) -> (Window, Range<usize>) {
        (
            Window { start: self.inset.x, length: self.width() },
            self.inset.y..self.inset.y + self.height(),
        )
    }

    /// The number of live cells.
    pub fn population(&self) -> u64 {
        self.cells.population(&self.options.pool)
    }

    /// The smallest rectangle that holds the live cells, if there are any.
    pub fn bounding_box(&self) -> Option<Rect> {
        let stored = self.cells.bounding_box(&self.options.pool)?;
        Some(Rect {
            x: stored.x - self.inset.x as i64,
            y: stored.y - self.inset.y as i64,
            ..stored
        })
    }

    /// A fingerprint of the live cells: the same as that of a [`Universe`](crate::Universe) made
    /// from this board.
    pub fn digest(&self) -> Digest {
        let (pool, extent, inset) = (&self.options.pool, self.grid.extent(), self.inset);
        let ((threads, rows), end) = (self.cells.parallel_chunks(pool), self.cells.layout.rows);
        let (window, _) = self.own_cells();
        let part = |first: usize| {
            let mut digest = Digest::default();
            let Ok(()) = self.cells.read_rows(first..end.min(first + rows), window, |y, words| {
                let span = Span { x: extent.x, y: extent.y + y as i64 - inset.y as i64, words };
                digest = digest + self.cells.cpu.call(SpanDigest(span));
                Ok::<_, Infallible>(())
            });
            digest
        };
        pool.reduce(threads, (0..end).step_by(rows), part, |a, b| a + b).unwrap_or_default()
    }

    /// The live cells, row by row from the top left.
    pub fn live_cells(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.height()).flat_map(|y| {
            let words = self.row_words(y).into_iter().enumerate();
            words.flat_map(move |(k, word)| bits::ones(word).map(move |i| (64 * k + i, y)))
        })
    }

    /// The position of a cell of the grid that is given in a [`Universe`](crate::Universe)'s coordinates.
    pub(crate) fn position(&self, x: i64, y: i64) -> (usize, usize) {
        let extent = self.grid.extent();
        ((x - extent.x) as usize, (y - extent.y) as usize)
    }

    /// Sets the cells that are live in `words`, from (`x`, `y`) on. All of them lie on the board.
    pub(crate) fn set_words(&mut self, x: usize, y: usize, words: &[u64], alive: bool) {
        self.cells.row_mut(y + self.inset.y).set(x + self.inset.x, words, alive);
    }

    /// Sets every cell in a part of the grid, in a [`Universe`](crate::Universe)'s coordinates.
    pub(crate) fn set_rect(&mut self, part: Rect, alive: bool) {
        let (x, y) = self.position(part.x, part.y);
        let (x, y) = (x + self.inset.x, y + self.inset.y);
        self.cells.set_rect(x..x + part.width as usize, y..y + part.height as usize, alive);
    }

    /// Whether a board of the same size has the same live cells.
    pub(super) fn same_cells(&self, other: &Self) -> bool {
        if self.has_layout_of(other) {
            return *self.cells.words == *other.cells.words;
        }
        (0..self.height()).all(|y| self.row_words(y) == other.row_words(y))
    }

    #[track_caller]
    fn row_words(&self, y: usize) -> Vec<u64> {
        let mut words = vec![0; self.width().div_ceil(64)];
        self.read_words(0, y, &mut words);
        words
    }

    #[inline]
    #[track_caller]
    fn check(&self, x: usize, y: usize) {
        let (width, height) = (self.width(), self.height());
        assert!(x < width && y < height, "({x}, {y}) is outside the {width}x{height} board");
    }
}
