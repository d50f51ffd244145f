//! Changing a universe: its rule, single cells, spans and rectangles.

use super::auto::Review;
use super::trial::Trial;
use super::{State, Universe};
use crate::sparse::{self, Plane, TILE_BYTES};
use crate::{Board, Engine, Error, Grid, Rect, Rule, Soup, Span, bits};

/// A rectangle of more tiles than this, which is 8,192² cells, is *vast*: where there is a choice,
/// it is edited a node at a time rather than a word at a time.
const VAST_TILES: u64 = 1 << 16;

pub(super) fn is_vast(rect: Rect) -> bool {
    sparse::tiles_of(rect) > VAST_TILES
}

impl Universe {
    /// Changes the rule. The cells and the generation stay as they are, and a board is not copied.
    ///
    /// # Errors
    /// [`Error::LiteralB0NeedsDense`], [`Error::Memory`] or [`Error::Allocation`], and nothing changes.
    pub fn set_rule(&mut self, rule: Rule) -> Result<(), Error> {
        let rule = rule.on(self.grid());
        if rule == self.rule() {
            return Ok(());
        }
        let may_be_dense = self.options().allows(Engine::Dense) && self.grid().bounds().is_some();
        if rule.is_literal_b0() && may_be_dense && self.engine() != Engine::Dense {
            self.make_dense()?;
        }
        match &mut self.state {
            State::Dense(board) => board.set_rule(rule)?,
            State::Sparse(plane) => plane.set_rule(rule)?,
            State::Tree(tree) => tree.set_rule(rule)?,
        }
        (self.review, self.trial) = (Review::new(self.grid()), Trial::default());
        Ok(())
    }

    /// Makes the cell alive or dead.
    ///
    /// # Errors
    /// [`Error::Outside`] for a live cell off the grid, [`Error::Memory`] or [`Error::Allocation`].
    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<(), Error> {
        if !self.grid().contains(x, y) {
            return if alive { Err(Error::Outside { x, y }) } else { Ok(()) };
        }
        self.edit(|state| match state {
            State::Dense(board) => {
                let (x, y) = board.position(x, y);
                board.set(x, y, alive);
                Ok(())
            }
            State::Sparse(plane) => plane.set(x, y, alive),
            State::Tree(tree) => tree.set(x, y, alive),
        })
    }

    /// Makes the span's live cells alive, and leaves the others as they are.
    ///
    /// # Errors
    /// [`Error::Outside`] for a live cell off the grid, in which case nothing changes.
    /// [`Error::Memory`] or [`Error::Allocation`], in which case some of the cells may be set.
    pub fn insert(&mut self, span: Span<'_>) -> Result<(), Error> {
        self.set_span(span, true)
    }

    /// Sets the cells that are live in the span.
    pub(super) fn set_span(&mut self, span: Span<'_>, alive: bool) -> Result<(), Error> {
        let Some((first, last)) = self.check_on_grid(span)? else { return Ok(()) };
        self.edit(|state| match state {
            State::Sparse(plane) => plane.set_span(span, alive),
            State::Tree(tree) => tree.set_span(span, alive),
            State::Dense(board) => {
                let (x, y) = board.position(first, span.y);
                // The words from the first live cell to the last, or from just before it.
                let (from, to) = (first - span.x, last - span.x);
                if to - from < 64 {
                    bits::ones(bits::extract(span.words, from))
                        .for_each(|i| board.set(x + i, y, alive));
                } else if let Some(x) = x.checked_sub((from % 64) as usize) {
                    board.set_words(
                        x,
                        y,
                        &span.words[(from / 64) as usize..=(to / 64) as usize],
                        alive,
                    );
                } else {
                    let words = (from..=to).step_by(64).map(|at| bits::extract(span.words, at));
                    board.set_words(x, y, &words.collect::<Vec<_>>(), alive);
                }
                Ok(())
            }
        })
    }

    /// The columns of the span's first and last live cell, unless one is off the grid.
    pub(super) fn check_on_grid(&self, span: Span<'_>) -> Result<Option<(i64, i64)>, Error> {
        let (Some((first, last)), y) = (span.extent(), span.y) else { return Ok(None) };
        match [first, last].into_iter().find(|&x| !self.grid().contains(x, y)) {
            Some(x) => Err(Error::Outside { x, y }),
            None => Ok(Some((first, last))),
        }
    }

    /// Kills the cells in a rectangle. [`Rect::ALL`] empties the universe.
    ///
    /// # Errors
    /// [`Error::Memory`] or [`Error::Allocation`], only if a tree has no room for the new squares
    /// along the rectangle's sides.
    pub fn clear_rect(&mut self, rect: Rect) -> Result<(), Error> {
        let Some(part) = rect.intersection(self.grid().extent()) else { return Ok(()) };
        self.edit(|state| {
            match state {
                State::Dense(board) => board.set_rect(part, false),
                State::Sparse(plane) => plane.clear(part),
                State::Tree(tree) => tree.set_rect(part, false)?,
            }
            Ok(())
        })
    }

    /// Makes the cells in a rectangle alive, as far as it is on the grid.
    ///
    /// # Errors
    /// [`Error::Memory`] or [`Error::Allocation`], in which case some of the cells may be set.
    pub fn fill_rect(&mut self, rect: Rect) -> Result<(), Error> {
        let Some(part) = rect.intersection(self.grid().extent()) else { return Ok(()) };
        if is_vast(part) && !self.try_tree() {
            self.try_dense();
        }
        self.edit(|state| match state {
            State::Dense(board) => {
                board.set_rect(part, true);
                Ok(())
            }
            State::Sparse(plane) => {
                plane.check_room(sparse::tiles_of(part).into(), 0)?;
                let mut words = vec![!0; part.width.div_ceil(64) as usize];
                bits::truncate(&mut words, part.width as usize);
                let row = |y| plane.set_span(Span { x: part.x, y, words: &words }, true);
                (part.y..part.bottom()).try_for_each(row)
            }
            State::Tree(tree) => tree.set_rect(part, true),
        })
    }

    /// Kills the cells outside a rectangle.
    ///
    /// # Errors
    /// As for [`clear_rect`](Self::clear_rect).
    pub fn crop(&mut self, rect: Rect) -> Result<(), Error> {
        self.grid().extent().without(rect).try_for_each(|outside| self.clear_rect(outside))
    }

    /// Replaces the cells in a rectangle with the soup's, which starts at the rectangle's top left
    /// cell. What is off the grid is left out. A rectangle with a side above [`Grid::MAX_SIDE`] is cut
    /// to the grid first.
    ///
    /// # Errors
    /// [`Error::Grid`] if it still has such a side. [`Error::Memory`] or
    /// [`Error::Allocation`], in which case some of the cells may be replaced.
    pub fn sow(&mut self, rect: Rect, soup: Soup) -> Result<(), Error> {
        let Some(part) = rect.intersection(self.grid().extent()) else { return Ok(()) };
        let rect = if rect.width.max(rect.height) > Grid::MAX_SIDE { part } else { rect };
        if self.grid().bounds() == Some(rect) {
            return self.fill(soup);
        }
        Grid::bounded(rect.width, rect.height)?;
        self.options().allow(part.width.div_ceil(8) * part.height)?;
        self.clear_rect(part)?;
        soup.try_for_each_span(rect, part, |span| self.insert(span))
    }

    /// Replaces every cell with the soup's, which starts at the grid's top left cell.
    ///
    /// # Errors
    /// [`Error::NeedsFiniteGrid`], or at once [`Error::Memory`] or [`Error::Allocation`] if the soup
    /// cannot fit.
    pub fn fill(&mut self, soup: Soup) -> Result<(), Error> {
        let bounds = self.grid().bounds().ok_or(Error::NeedsFiniteGrid { what: "a soup" })?;
        self.review = Review::new(self.grid());
        if let State::Sparse(plane) = &self.state {
            let Plane { grid, rule, ref options, .. } = **plane;
            let board = Board::memory_needed(grid, options).unwrap_or(u64::MAX);
            let tiles = sparse::tiles_of(bounds) as f64;
            let cells = (bounds.width * bounds.height) as f64 / tiles;
            let occupied = tiles * (1.0 - (1.0 - soup.density()).powf(cells));
            let tiles = (occupied as u64).saturating_mul(TILE_BYTES);
            // A thin soup may fit as tiles where its board does not.
            if options.engine == Engine::Sparse || options.allow(board).is_err() && tiles < board {
                options.allow(tiles)?;
                self.take_over(State::Sparse(Box::new(Plane::new(grid, rule, options)?)), 0);
                return soup.try_for_each_span(bounds, bounds, |span| self.insert(span));
            }
            self.take_over(State::Dense(Box::new(Board::with_options(grid, rule, options)?)), 0);
        }
        if let State::Dense(board) = &mut self.state {
            board.fill(soup);
        }
        Ok(())
    }
}
