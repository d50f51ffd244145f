//! Cloning and comparing universes, and converting one to a board.

use super::convert::AddressReservation;
use super::{State, Universe};
use crate::{Board, Error, Rect};

impl Universe {
    /// A clone, unless the system has no memory for it.
    ///
    /// # Errors
    /// [`Error::Allocation`].
    pub fn try_clone(&self) -> Result<Self, Error> {
        let state = match &self.state {
            State::Dense(board) => State::Dense(Box::new(board.try_clone()?)),
            State::Sparse(plane) => State::Sparse(Box::new(plane.try_clone()?)),
            State::Tree(tree) => State::Tree(Box::new(tree.try_clone()?)),
        };
        Ok(Self { state, reservation: AddressReservation::default(), ..*self })
    }

    /// Makes a copy that fits in `bytes` together with this universe. For that, a tree may drop its
    /// memos, and a table may become a board.
    #[doc(hidden)]
    pub fn copy_within(&mut self, bytes: u64) -> Result<Self, Error> {
        if let State::Tree(tree) = &mut self.state
            && tree.memory_used() > bytes / 2
        {
            tree.drop_caches();
        }
        if self.is_table() && self.memory_used() > bytes / 2 {
            self.make_dense()?;
        }
        self.check_room_for_copy(bytes)?;
        let mut copy = self.try_clone()?;
        let limit = bytes.min(self.options().memory_limit());
        if limit < u64::MAX {
            copy.set_max_memory((bytes - self.memory_used()).min(limit))?;
        }
        Ok(copy)
    }

    pub(crate) fn check_room_for_copy(&self, limit: u64) -> Result<(), Error> {
        Error::check_memory(self.memory_used().saturating_mul(2), limit)
    }

    /// Whether each live cell, moved by (`dx`, `dy`), is alive in `other` too.
    pub(crate) fn is_found_in(&self, other: &Self, (dx, dy): (i64, i64)) -> bool {
        let mut found = Vec::new();
        let compared = self.try_for_each_span(Rect::ALL, |span| {
            found.resize(span.words.len(), 0);
            other.read_words(span.x + dx, span.y + dy, &mut found);
            let all_found = span.words.iter().zip(&found).all(|(word, found)| word & !found == 0);
            if all_found { Ok(()) } else { Err(()) }
        });
        compared.is_ok()
    }
}

/// Panics if there is no memory for the clone. [`Universe::try_clone`] returns an error instead.
impl Clone for Universe {
    fn clone(&self) -> Self {
        self.try_clone().expect("there is memory for a copy of the universe")
    }
}

/// Universes are equal when their grids, rules and cells are, whatever their generation numbers and
/// engines. Two trees are compared without being expanded.
impl PartialEq for Universe {
    fn eq(&self, other: &Self) -> bool {
        (self.grid(), self.rule()) == (other.grid(), other.rule())
            && match (&self.state, &other.state) {
                (State::Dense(own), State::Dense(others)) => own == others,
                (State::Tree(own), State::Tree(others)) => own.same_cells(others),
                _ => {
                    self.exact_population() == other.exact_population()
                        && self.is_found_in(other, (0, 0))
                }
            }
    }
}

impl Eq for Universe {}

/// The same cells, rule, generation and options. Nothing is copied if the dense engine is in use.
/// Otherwise it fails as [`Board::with_options`] does; convert a reference to keep the universe.
impl TryFrom<Universe> for Board {
    type Error = Error;

    fn try_from(universe: Universe) -> Result<Self, Error> {
        match universe.state {
            State::Dense(board) => Ok(*board),
            _ => Self::try_from(&universe),
        }
    }
}

/// A copy of the cells, with the same rule, generation and options. It fails as
/// [`Board::with_options`] does.
impl TryFrom<&Universe> for Board {
    type Error = Error;

    fn try_from(universe: &Universe) -> Result<Self, Error> {
        if let State::Dense(board) = &universe.state {
            return board.try_clone();
        }
        let empty = Self::with_options(universe.grid(), universe.rule(), universe.options())?;
        let mut dense = Universe::from(empty);
        dense.set_generation(universe.generation());
        universe.try_for_each_span(Rect::ALL, |span| dense.insert(span))?;
        dense.try_into()
    }
}
