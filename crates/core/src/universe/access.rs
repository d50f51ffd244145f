//! A universe's cells, rows and measures.

use super::{Review, State, Universe};
use crate::sparse::{Plane, TILE_BYTES};
use crate::{Board, Digest, Engine, Error, Rect, Soup, Span, Tree, bits};

/// The board's position of a cell on its grid.
fn on_board(board: &Board, x: i64, y: i64) -> (usize, usize) {
    ((x + board.width() as i64 / 2) as usize, (y + board.height() as i64 / 2) as usize)
}

impl Universe {
    /// Whether the cell is alive. Cells off the grid are dead.
    pub fn get(&self, x: i64, y: i64) -> bool {
        self.grid().contains(x, y)
            && match &self.state {
                State::Dense(board) => {
                    let (x, y) = on_board(board, x, y);
                    board.get(x, y)
                }
                State::Sparse(plane) => plane.get(x, y),
                State::Tree(tree) => tree.get(x, y),
            }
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
                let (x, y) = on_board(board, x, y);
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
        let (Some((first, last)), y) = (span.extent(), span.y) else { return Ok(()) };
        if let Some(x) = [first, last].into_iter().find(|&x| !self.grid().contains(x, y)) {
            return Err(Error::Outside { x, y });
        }
        self.edit(|state| match state {
            State::Sparse(plane) => plane.insert(span),
            State::Tree(tree) => tree.insert(span),
            State::Dense(board) => {
                let (x, y) = on_board(board, first, y);
                // The words from the first live cell to the last, or from just before it.
                let (from, to) = (first - span.x, last - span.x);
                if to - from < 64 {
                    bits::ones(bits::extract(span.words, from))
                        .for_each(|i| board.set(x + i, y, true));
                } else if let Some(x) = x.checked_sub(from as usize % 64) {
                    board.insert(x, y, &span.words[from as usize / 64..=to as usize / 64]);
                } else {
                    let words = (from..=to).step_by(64).map(|at| bits::extract(span.words, at));
                    board.insert(x, y, &words.collect::<Vec<_>>());
                }
                Ok(())
            }
        })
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
            let tiles = super::auto::tiles_of(bounds) as f64;
            let cells = (bounds.width * bounds.height) as f64 / tiles;
            let occupied = tiles * (1.0 - (1.0 - soup.density()).powf(cells));
            let tiles = (occupied as u64).saturating_mul(TILE_BYTES);
            // A thin soup may fit as tiles where its board does not.
            if options.engine == Engine::Sparse || options.allow(board).is_err() && tiles < board {
                options.allow(tiles)?;
                self.take_over(State::Sparse(Box::new(Plane::new(grid, rule, options)?)));
                return self.sow(bounds, soup);
            }
            self.take_over(State::Dense(Box::new(Board::with_options(grid, rule, options)?)));
        }
        if let State::Dense(board) = &mut self.state {
            board.fill(soup);
        }
        Ok(())
    }

    fn sow(&mut self, bounds: Rect, soup: Soup) -> Result<(), Error> {
        let mut words = vec![0; bounds.width.div_ceil(64) as usize];
        (0..bounds.height).try_for_each(|row| {
            soup.row(row, &mut words);
            bits::truncate(&mut words, bounds.width as usize);
            self.insert(Span { x: bounds.x, y: bounds.y + row as i64, words: &words })
        })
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
                let ((column, row), skipped) = (on_board(board, part.x, y), part.x - x);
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
    /// from the top left, without overlap, and skipping empty rows. [`Rect::ALL`] visits everything.
    /// A tree needs memory for the widest 32 rows, and may have
    /// [too many cells to list](crate::Tree::check_listable).
    ///
    /// # Errors
    /// The first that `visit` returns.
    pub fn try_for_each_span<E>(
        &self,
        within: Rect,
        mut visit: impl FnMut(Span<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(part) = within.intersection(self.grid().extent()) else { return Ok(()) };
        match &self.state {
            State::Sparse(plane) => return plane.try_for_each_span(part, &mut visit),
            State::Tree(tree) => return tree.try_for_each_span(part, &mut visit),
            State::Dense(_) => {}
        }
        let mut words = vec![0; part.width.div_ceil(64) as usize];
        (part.y..part.bottom()).try_for_each(|y| {
            self.read_words(part.x, y, &mut words);
            bits::truncate(&mut words, part.width as usize);
            if words.iter().any(|&word| word != 0) {
                visit(Span { x: part.x, y, words: &words })
            } else {
                Ok(())
            }
        })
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

    /// The number of live cells, however many.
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
