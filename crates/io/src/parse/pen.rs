//! Packs cells that come one by one, or in runs, into the words that a canvas takes.

use super::canvas::Canvas;
use crate::error::Result;

/// A longer row is handed over in pieces of about this many words.
const PIECE_WORDS: usize = 1 << 14;

/// Shorter runs are packed with their neighbours, and longer ones are not stored at all.
const LONG_RUN: u64 = 1024;

/// Moves along a row from left to right.
#[derive(Default)]
pub(crate) struct Pen {
    /// Where `words` start.
    x: i128,
    y: i128,
    words: Vec<u64>,
    tip: Tip,
}

/// The word being filled. It is apart from the pen so that a hot loop can keep it in registers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tip {
    bits: u64,
    used: u32,
}

impl Tip {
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

impl Pen {
    /// The column of the next cell.
    pub(crate) fn x(&self) -> i128 {
        self.x + 64 * self.words.len() as i128 + i128::from(self.tip.used)
    }

    pub(crate) fn y(&self) -> i128 {
        self.y
    }

    #[inline]
    pub(crate) fn cell(&mut self, alive: bool, canvas: &mut Canvas<'_>) -> Result<()> {
        self.tip.push(alive.into(), 1, &mut self.words);
        self.relieve(canvas)
    }

    /// Lets `draw` add a bounded number of cells without any check between them.
    #[inline]
    pub(crate) fn draw<T>(
        &mut self,
        canvas: &mut Canvas<'_>,
        draw: impl FnOnce(&mut Tip, &mut Vec<u64>) -> T,
    ) -> Result<T> {
        let mut tip = self.tip;
        let result = draw(&mut tip, &mut self.words);
        self.tip = tip;
        self.relieve(canvas).map(|()| result)
    }

    pub(crate) fn run(&mut self, alive: bool, count: u64, canvas: &mut Canvas<'_>) -> Result<()> {
        if count >= LONG_RUN {
            let columns = self.x()..self.x() + i128::from(count);
            self.lift(columns.end, self.y, canvas)?;
            return if alive { canvas.put_run(columns, self.y) } else { Ok(()) };
        }
        for done in (0..count).step_by(63) {
            let count = (count - done).min(63) as u32;
            self.tip.push((u64::from(alive) << count) - u64::from(alive), count, &mut self.words);
        }
        self.relieve(canvas)
    }

    /// Goes to (x, y), in any direction.
    pub(crate) fn move_to(&mut self, x: i128, y: i128, canvas: &mut Canvas<'_>) -> Result<()> {
        match u64::try_from(x - self.x()) {
            Ok(gap) if y == self.y => self.run(false, gap, canvas),
            _ => self.lift(x, y, canvas),
        }
    }

    /// Goes to column 0 of the next row.
    pub(crate) fn next_row(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        self.lift(0, self.y + 1, canvas)
    }

    /// Hands over all that has been drawn.
    pub(crate) fn flush(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        self.lift(self.x(), self.y, canvas)
    }

    #[inline]
    fn relieve(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        if self.words.len() >= PIECE_WORDS { self.flush(canvas) } else { Ok(()) }
    }

    fn lift(&mut self, x: i128, y: i128, canvas: &mut Canvas<'_>) -> Result<()> {
        self.words.push(std::mem::take(&mut self.tip).bits);
        canvas.put(self.x, self.y, &self.words)?;
        self.words.clear();
        (self.x, self.y) = (x, y);
        Ok(())
    }
}
