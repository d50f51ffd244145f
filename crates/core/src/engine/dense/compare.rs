//! Counting the cells that change in a step, and comparing or combining two boards word by word.

use super::Board;
use super::storage::tally::{CompareRows, OwnBits};
use crate::Changes;
use crate::cells::changes::SetOperation;

impl Board {
    /// Advances by one generation, and counts the cells that are born and that die in it. It needs no
    /// copy of the board.
    ///
    /// # Panics
    /// If the generation number would pass [`u64::MAX`].
    pub fn step_counted(&mut self) -> Changes {
        self.advance(1, Some(&self.own_bits()))
    }

    fn own_bits(&self) -> OwnBits {
        let (window, rows) = self.own_cells();
        OwnBits::new(&self.cells, window.start..window.start + window.length, rows)
    }

    /// Whether a board of the same grid stores each cell in the same place.
    pub(crate) fn has_layout_of(&self, other: &Self) -> bool {
        self.cells.layout == other.cells.layout
    }

    /// The boards must have the same [layout](Self::has_layout_of).
    pub(crate) fn changes_to(&self, later: &Self) -> Changes {
        let (pool, own) = (&self.options.pool, &self.own_bits());
        let (threads, rows) = self.cells.parallel_chunks(pool);
        let words = rows * self.cells.layout.stride();
        let chunks = self.cells.words.chunks(words).zip(later.cells.words.chunks(words));
        let compare =
            |((old, new), first_row)| self.cells.cpu.call(CompareRows { own, first_row, old, new });
        pool.reduce(threads, chunks.zip((0..).step_by(rows)), compare, |a, b| a + b)
            .unwrap_or_default()
    }

    /// The boards must have the same [layout](Self::has_layout_of).
    pub(crate) fn combine(&mut self, operation: SetOperation, right: &Self) {
        let (threads, rows) = self.cells.parallel_chunks(&self.options.pool);
        let words = rows * self.cells.layout.stride();
        let chunks = self.cells.words.chunks_mut(words).zip(right.cells.words.chunks(words));
        self.options.pool.for_each(threads, chunks, |(left, right)| {
            left.iter_mut().zip(right).for_each(|(a, &b)| *a = operation.apply(*a, b));
        });
    }
}
