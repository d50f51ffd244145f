//! Reading a universe: its cells and rows, population, bounding box and digest.

use super::{State, Universe};
use crate::cells::bits;
use crate::cells::span::SpanVisitor;
use crate::{Digest, Error, Rect, Span, Tree};

impl Universe {
    /// Whether the cell is alive. Cells off the grid are dead.
    pub fn get(&self, x: i64, y: i64) -> bool {
        self.grid().contains(x, y)
            && match &self.state {
                State::Dense(board) => {
                    let (x, y) = board.position(x, y);
                    board.get(x, y)
                }
                State::Sparse(plane) => plane.get(x, y),
                State::Tree(tree) => tree.get(x, y),
            }
    }

    /// Copies the cells of row `y` from column `x` on: bit `i` of `words[k]` is the cell at
    /// `x + 64 * k + i`. Cells off the grid are dead.
    pub fn read_words(&self, x: i64, y: i64, words: &mut [u64]) {
        words.fill(0);
        let window = Rect::new(x, y, 64 * words.len() as u64, 1);
        let Some(part) = window.intersection(self.grid().extent()) else { return };
        match &self.state {
            State::Sparse(plane) => plane.read_words(x, part, words),
            State::Tree(tree) => tree.read_words(x, part, words),
            State::Dense(board) => {
                let ((column, row), skipped) = (board.position(part.x, y), part.x - x);
                let words = &mut words[skipped as usize / 64..];
                board.read_words(column, row, words);
                if skipped % 64 != 0 {
                    (0..words.len()).rev().for_each(|k| {
                        words[k] = bits::extract(words, 64 * k as i64 - skipped % 64)
                    });
                }
            }
        }
    }

    /// Visits spans that together hold the live cells within a rectangle, and no others: row by row
    /// from the top left, without overlap, and skipping empty rows. [`Rect::ALL`] visits
    /// everything. A tree may have [too many cells to list](crate::Tree::check_listable).
    ///
    /// # Errors
    /// The first that `visit` returns.
    pub fn try_for_each_span<E>(
        &self,
        within: Rect,
        mut visit: impl FnMut(Span<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut result = Ok(());
        _ = self.visit_spans(within, &mut |span| visit(span).map_err(|error| result = Err(error)));
        result
    }

    /// The body of [`try_for_each_span`](Self::try_for_each_span). It is not generic, so that the
    /// engines' walks are compiled only once.
    fn visit_spans(&self, within: Rect, visit: SpanVisitor<'_, ()>) -> Result<(), ()> {
        let Some(part) = within.intersection(self.grid().extent()) else { return Ok(()) };
        match &self.state {
            State::Sparse(plane) => return plane.try_for_each_span(part, visit),
            State::Tree(tree) => return tree.try_for_each_span(part, visit),
            State::Dense(_) => {}
        }
        // Reading a whole row is much faster, so split it only if there is no memory for it.
        let length = part.width.min(self.scratch_memory().min(1 << 40) / 16 * 64);
        let mut words = vec![0; length.div_ceil(64) as usize];
        for y in part.y..part.bottom() {
            for x in (part.x..part.right()).step_by(length as usize) {
                let length = length.min(part.right().abs_diff(x)) as usize;
                let words = &mut words[..length.div_ceil(64)];
                self.read_words(x, y, words);
                bits::truncate(words, length);
                if words.iter().any(|&word| word != 0) {
                    visit(Span { x, y, words })?;
                }
            }
        }
        Ok(())
    }

    /// The live cells, row by row from the top left. A tree may have
    /// [too many to list](crate::Tree::check_listable).
    pub fn live_cells(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        let Rect { x: left, y: top, .. } = self.grid().extent();
        let cells: Box<dyn Iterator<Item = _> + Send> = match &self.state {
            State::Dense(board) => {
                Box::new(board.live_cells().map(move |(x, y)| (left + x as i64, top + y as i64)))
            }
            State::Sparse(plane) => Box::new(plane.live_cells()),
            State::Tree(tree) => Box::new(tree.live_cells()),
        };
        cells
    }

    /// The number of live cells, or [`u64::MAX`] if there are more.
    pub fn population(&self) -> u64 {
        self.exact_population().try_into().unwrap_or(u64::MAX)
    }

    /// The exact number of live cells.
    pub fn exact_population(&self) -> u128 {
        match &self.state {
            State::Dense(board) => board.population().into(),
            State::Sparse(plane) => plane.population().into(),
            State::Tree(tree) => tree.population(),
        }
    }

    /// The smallest rectangle that holds the live cells, if there are any.
    pub fn bounding_box(&self) -> Option<Rect> {
        let extent = self.grid().extent();
        match &self.state {
            State::Dense(board) => {
                board.bounding_box().map(|b| Rect { x: b.x + extent.x, y: b.y + extent.y, ..b })
            }
            State::Sparse(plane) => plane.bounding_box(),
            State::Tree(tree) => tree.bounding_box(),
        }
    }

    /// The [`digest`](Self::digest), unless that would take too long.
    ///
    /// # Errors
    /// [`Error::TooManyCells`] for a tree that is not [listable](crate::Tree::check_listable).
    pub fn try_digest(&self) -> Result<Digest, Error> {
        self.as_tree().map_or(Ok(()), Tree::check_listable).map(|()| self.digest())
    }

    /// A fingerprint of the live cells. It looks at every one, so on a pattern that only HashLife
    /// can hold it may never end: see [`try_digest`](Self::try_digest).
    pub fn digest(&self) -> Digest {
        match &self.state {
            State::Dense(board) => board.digest(),
            State::Sparse(plane) => plane.digest(),
            State::Tree(tree) => tree.digest(),
        }
    }
}
