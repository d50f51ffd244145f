//! Packs cells that come one by one, or in runs, into the words that a canvas takes.

use super::canvas::Canvas;
use crate::error::Result;

/// A longer row is handed over in pieces of about this many words.
const PIECE_WORDS: usize = 1 << 14;

/// Runs of at least this length go to the canvas as ranges. Shorter ones are packed into words.
const LONG_RUN: u64 = 1024;

/// Collects the cells of a row from left to right.
#[derive(Default)]
pub(crate) struct RowPacker {
    /// The coordinates of the first cell in `words`.
    x: i128,
    y: i128,
    words: Vec<u64>,
    partial: PartialWord,
}

/// The word being filled. It is a separate type so that a hot loop can keep it in registers.
#[derive(Clone, Copy, Default)]
pub(crate) struct PartialWord {
    bits: u64,
    used: u32,
}

impl PartialWord {
    /// Adds `count` cells, fewer than 64, which are the only bits set in `cells`.
    #[inline(always)]
    pub(crate) fn push(&mut self, cells: u64, count: u32, words: &mut Vec<u64>) {
        self.bits |= cells << self.used;
        self.used += count;
        if self.used >= 64 {
            words.push(self.bits);
            self.used -= 64;
            self.bits = cells >> (count - self.used);
        }
    }
}

impl RowPacker {
    /// The column of the next cell.
    pub(crate) fn x(&self) -> i128 {
        self.x + 64 * self.words.len() as i128 + i128::from(self.partial.used)
    }

    pub(crate) fn y(&self) -> i128 {
        self.y
    }

    #[inline]
    pub(crate) fn cell(&mut self, alive: bool, canvas: &mut Canvas<'_>) -> Result<()> {
        self.partial.push(alive.into(), 1, &mut self.words);
        self.flush_if_full(canvas)
    }

    /// Lets `pack` add cells directly. The buffer's size is checked only afterwards, so their
    /// number must be bounded.
    #[inline]
    pub(crate) fn pack_with<T>(
        &mut self,
        canvas: &mut Canvas<'_>,
        pack: impl FnOnce(&mut PartialWord, &mut Vec<u64>) -> T,
    ) -> Result<T> {
        let mut partial = self.partial;
        let result = pack(&mut partial, &mut self.words);
        self.partial = partial;
        self.flush_if_full(canvas).map(|()| result)
    }

    /// Adds `count` cells in the same state.
    pub(crate) fn run(&mut self, alive: bool, count: u64, canvas: &mut Canvas<'_>) -> Result<()> {
        if count >= LONG_RUN {
            let columns = self.x()..self.x() + i128::from(count);
            self.flush_and_move_to(columns.end, self.y, canvas)?;
            return if alive { canvas.put_run(columns, self.y) } else { Ok(()) };
        }
        for done in (0..count).step_by(63) {
            let count = (count - done).min(63) as u32;
            let cells = (u64::from(alive) << count) - u64::from(alive);
            self.partial.push(cells, count, &mut self.words);
        }
        self.flush_if_full(canvas)
    }

    /// Goes to (x, y), in any direction.
    pub(crate) fn move_to(&mut self, x: i128, y: i128, canvas: &mut Canvas<'_>) -> Result<()> {
        match u64::try_from(x - self.x()) {
            Ok(gap) if y == self.y => self.run(false, gap, canvas),
            _ => self.flush_and_move_to(x, y, canvas),
        }
    }

    /// Goes to column 0 of the next row.
    pub(crate) fn next_row(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        self.flush_and_move_to(0, self.y + 1, canvas)
    }

    /// Hands all the collected cells to the canvas.
    pub(crate) fn flush(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        self.flush_and_move_to(self.x(), self.y, canvas)
    }

    #[inline]
    fn flush_if_full(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        if self.words.len() >= PIECE_WORDS { self.flush(canvas) } else { Ok(()) }
    }

    fn flush_and_move_to(&mut self, x: i128, y: i128, canvas: &mut Canvas<'_>) -> Result<()> {
        self.words.push(std::mem::take(&mut self.partial).bits);
        canvas.put(self.x, self.y, &self.words)?;
        self.words.clear();
        (self.x, self.y) = (x, y);
        Ok(())
    }
}
