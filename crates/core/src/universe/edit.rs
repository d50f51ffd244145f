//! Changing a universe: its rule, single cells, spans and rectangles.

use super::auto::Choice;
use super::pace::Pace;
use super::{State, Universe};
use crate::cells::bits;
use crate::cells::patch::Patch;
use crate::engine::sparse::{self, Plane, TILE_BYTES};
use crate::{Blend, Board, Engine, Error, Grid, Rect, Rule, Soup, Span};

/// A rectangle of more tiles than this, which is 8,192² cells, counts as huge. If possible, it is
/// edited in a tree, a node at a time, rather than a word at a time.
const HUGE_TILES: u64 = 1 << 16;

pub(super) fn is_huge(rect: Rect) -> bool {
    sparse::tiles_of(rect) > HUGE_TILES
}

impl Universe {
    /// Changes the rule. The cells and the generation stay as they are, and a board is not copied.
    ///
    /// # Errors
    /// [`Error::LiteralB0NeedsDense`], [`Error::Memory`] or [`Error::Allocation`], and nothing
    /// changes.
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
        (self.choice, self.pace) = (Choice::default(), Pace::default());
        self.note_edit();
        Ok(())
    }

    /// Makes the cell alive or dead.
    ///
    /// # Errors
    /// [`Error::Outside`] for a live cell off the grid, [`Error::Memory`] or [`Error::Allocation`],
    /// and no cell changes.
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
    /// [`Error::Outside`] for a live cell off the grid, [`Error::Memory`] or [`Error::Allocation`],
    /// and no cell changes.
    pub fn insert(&mut self, span: Span<'_>) -> Result<(), Error> {
        let Some(ends) = self.check_on_grid(span)? else { return Ok(()) };
        self.edit(|state| match state {
            State::Sparse(plane) => plane.insert(span),
            State::Tree(tree) => tree.insert(span),
            State::Dense(board) => {
                board.set_span(span, ends, true);
                Ok(())
            }
        })
    }

    /// Makes the whole edit, or fails and changes no cell.
    pub(super) fn patch(&mut self, patch: Patch<'_>) -> Result<(), Error> {
        self.go_dense_if_filled_by(&patch);
        self.edit(|state| match state {
            State::Dense(board) => board.patch(&patch),
            State::Sparse(plane) => plane.patch(&patch),
            State::Tree(tree) => tree.patch(&patch),
        })
    }

    /// Fails if a live cell of the span is off the grid. Otherwise returns the columns of its first
    /// and last live cell, if it has any.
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
    /// along the rectangle's sides, and no cell changes.
    pub fn clear_rect(&mut self, rect: Rect) -> Result<(), Error> {
        let Some(part) = rect.intersection(self.grid().extent()) else { return Ok(()) };
        self.patch(Patch::clearing(&[part]))
    }

    /// Makes the cells in a rectangle alive, as far as it is on the grid.
    ///
    /// # Errors
    /// [`Error::Memory`] or [`Error::Allocation`], and no cell changes.
    pub fn fill_rect(&mut self, rect: Rect) -> Result<(), Error> {
        let Some(part) = rect.intersection(self.grid().extent()) else { return Ok(()) };
        if is_huge(part) && !self.try_tree() {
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
                plane.patch(&Patch::new(&[part], Blend::Add, &|_, visit| {
                    (part.y..part.bottom())
                        .try_for_each(|y| visit(Span { x: part.x, y, words: &words }))
                }))
            }
            State::Tree(tree) => tree.set_rect(part, true),
        })
    }

    /// Kills the cells outside a rectangle.
    ///
    /// # Errors
    /// As for [`clear_rect`](Self::clear_rect).
    pub fn crop(&mut self, rect: Rect) -> Result<(), Error> {
        let outside: Vec<_> = self.grid().extent().without(rect).collect();
        self.patch(Patch::clearing(&outside))
    }

    /// Replaces the cells in a rectangle with the soup's, which starts at the rectangle's top left
    /// cell. What is off the grid is left out. A rectangle with a side above [`Grid::MAX_SIDE`] is
    /// cut to the grid first.
    ///
    /// # Errors
    /// [`Error::Grid`] if it still has such a side. [`Error::Memory`] or
    /// [`Error::Allocation`], and no cell changes.
    pub fn sow(&mut self, rect: Rect, soup: Soup) -> Result<(), Error> {
        let Some(part) = rect.intersection(self.grid().extent()) else { return Ok(()) };
        let rect = if rect.width.max(rect.height) > Grid::MAX_SIDE { part } else { rect };
        if self.grid().bounds() == Some(rect) {
            return self.fill(soup);
        }
        Grid::bounded(rect.width, rect.height)?;
        self.options().allow(part.width.div_ceil(8) * part.height)?;
        self.replace_with_soup(rect, part, soup)
    }

    /// Replaces the rectangle `part` with the matching cells of a soup that covers `area`.
    fn replace_with_soup(&mut self, area: Rect, part: Rect, soup: Soup) -> Result<(), Error> {
        self.patch(Patch::new(&[part], Blend::Replace, &|_, visit| {
            soup.try_for_each_span(area, part, visit)
        }))
    }

    /// Replaces every cell with the soup's, which starts at the grid's top left cell.
    ///
    /// # Errors
    /// [`Error::NeedsFiniteGrid`], or [`Error::Memory`] or [`Error::Allocation`] if the soup cannot
    /// fit, and no cell changes.
    pub fn fill(&mut self, soup: Soup) -> Result<(), Error> {
        let bounds = self.grid().bounds().ok_or(Error::NeedsFiniteGrid { what: "a soup" })?;
        self.choice = Choice::default();
        self.note_edit();
        self.make_room_in_table();
        if let State::Sparse(plane) = &self.state {
            let Plane { grid, rule, ref options, .. } = **plane;
            let board = Board::memory_needed(grid, options).unwrap_or(u64::MAX);
            let tiles = sparse::tiles_of(bounds) as f64;
            let cells = (bounds.width * bounds.height) as f64 / tiles;
            let occupied = tiles * (1.0 - (1.0 - soup.density()).powf(cells));
            let tiles = (occupied as u64).saturating_mul(TILE_BYTES);
            // A soup of low density may fit as tiles even if the board does not.
            if options.engine == Engine::Sparse || options.allow(board).is_err() && tiles < board {
                options.allow(tiles)?;
                return self.replace_with_soup(bounds, bounds, soup);
            }
            self.replace_engine(
                State::Dense(Box::new(Board::with_options(grid, rule, options)?)),
                0,
            );
        }
        if let State::Dense(board) = &mut self.state {
            board.fill(soup);
        }
        Ok(())
    }
}
