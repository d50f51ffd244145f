//! Moving the cells from one engine to another.
//!
//! For a moment both engines hold the cells, within one memory limit. A change must still be
//! possible when an engine has run out of memory. So on a finite grid, the sparse engine leaves
//! room for the whole board, unless it is a table and cannot grow. A table, or a plane that becomes
//! a tree, first drops its second buffers, and a tree its hash tables.

use super::{State, Universe};
use crate::engine::sparse::Plane;
use crate::{Blend, Board, Engine, Error, Grid, Options, Rect, Tree};

/// An allocation that is never touched, and so takes only address space. Under a limit such as
/// `ulimit -v`, it keeps the tiles from using the space that a later board will need.
#[derive(Debug, Default)]
pub(super) struct AddressReservation(Vec<u8>);

impl AddressReservation {
    pub(super) fn new(bytes: u64, options: &Options) -> Self {
        let mut reservation = Self::default();
        if options.get_max_memory().is_some() {
            // If this fails, the board may still be allocated when it is needed.
            let _ = reservation.0.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
        }
        reservation
    }
}

impl Universe {
    /// Whether HashLife is among the engines to choose from.
    pub(super) fn may_use_tree(&self) -> bool {
        self.options().engine == Engine::Auto && self.grid() == Grid::INFINITE
    }

    /// Changes [the memory limit](Options::max_memory), for instance to make room for something
    /// else.
    ///
    /// # Errors
    /// [`Error::Memory`] if the cells already take more, and the limit stays as it is.
    pub fn set_max_memory(&mut self, bytes: u64) -> Result<(), Error> {
        let options = self.options().clone().max_memory(bytes);
        if let State::Tree(tree) = &mut self.state
            && tree.memory_used() > bytes
        {
            tree.drop_caches();
        }
        // A board takes half the memory of a table.
        let is_table = self.is_table();
        if is_table
            && options.allow(self.memory_used()).is_err()
            && Board::memory_needed(self.grid(), self.options()).is_some_and(|board| board <= bytes)
        {
            self.make_dense()?;
        }
        options.allow(self.memory_used())?;
        let may_be_board =
            self.engine() == Engine::Sparse && !is_table && options.engine == Engine::Auto;
        let room = Board::memory_needed(self.grid(), &options)
            .filter(|board| may_be_board && board.saturating_add(self.memory_used()) <= bytes);
        match &mut self.state {
            State::Dense(board) => board.set_options(options),
            State::Sparse(plane) => plane.options = options,
            State::Tree(tree) => tree.set_options(options),
        }
        self.keep_room_for_board(room.unwrap_or(0));
        Ok(())
    }

    /// Changes to another engine, if `error` is a lack of memory and the cells fit that engine.
    /// Returns whether it did.
    pub(super) fn switch_after_oom(&mut self, error: &Error) -> bool {
        if !matches!(error, Error::Memory { .. } | Error::Allocation { .. }) {
            return false;
        }
        self.choice.note_lack_of_memory(self.engine());
        if !self.may_use_tree() {
            return self.try_dense();
        }
        match &mut self.state {
            State::Sparse(plane) => {
                plane.free_old_buffers();
                let is_made = self.make_tree().is_ok();
                self.choice.too_many_tiles = self.as_tree().map(|tree| tree.tiles() as f64 / 2.0);
                is_made
            }
            _ => self.make_sparse().is_ok(),
        }
    }

    /// Changes to the dense engine, if memory was kept for it and the system provides it.
    pub(super) fn try_dense(&mut self) -> bool {
        self.has_room_for_board() && self.make_dense().is_ok()
    }

    pub(super) fn has_room_for_board(&self) -> bool {
        self.room_for_board > 0 || self.is_table()
    }

    pub(super) fn is_table(&self) -> bool {
        matches!(&self.state, State::Sparse(plane) if plane.is_table())
    }

    /// Frees the half of a table's memory that a board needs.
    pub(super) fn make_room_in_table(&mut self) {
        if let State::Sparse(plane) = &mut self.state
            && plane.is_table()
        {
            plane.free_old_buffers();
        }
    }

    /// Changes to the dense engine, or fails and changes no cell.
    pub(super) fn make_dense(&mut self) -> Result<(), Error> {
        self.reservation = AddressReservation::default();
        self.make_room_in_table();
        let board = Board::try_from(&*self)?;
        self.replace_engine(State::Dense(Box::new(board)), 0);
        Ok(())
    }

    /// Changes from the dense engine to a table of tiles, or fails and changes nothing.
    pub(super) fn make_table(&mut self) -> Result<(), Error> {
        let State::Dense(board) = &self.state else { return Ok(()) };
        let plane = Plane::table(
            (board.grid(), board.rule(), board.options()),
            board.memory_used(),
            &|y, words| board.read_words(0, y, words),
        )?;
        self.replace_engine(State::Sparse(Box::new(plane)), 0);
        Ok(())
    }

    /// Changes to the sparse engine, or fails and changes no cell.
    pub(super) fn make_sparse(&mut self) -> Result<(), Error> {
        let mut plane = Plane::new(self.grid(), self.rule(), self.options())?;
        if let State::Tree(tree) = &mut self.state {
            tree.abandon_jump();
            tree.drop_caches();
            plane.check_room(tree.tiles(), tree.memory_used())?;
            plane.free_old_buffers();
        }
        plane.set_reserve(self.memory_used());
        self.try_for_each_span(Rect::ALL, |span| plane.insert(span))?;
        let board = if self.engine() == Engine::Dense { self.memory_used() } else { 0 };
        self.replace_engine(State::Sparse(Box::new(plane)), board);
        Ok(())
    }

    /// Changes to HashLife, or fails and changes nothing.
    pub(super) fn make_tree(&mut self) -> Result<(), Error> {
        let mut tree = Tree::new(self.rule(), self.options(), self.memory_used())?;
        self.try_for_each_span(Rect::ALL, |span| tree.draw(span, Blend::Add))?;
        tree.set_reserve(0);
        self.replace_engine(State::Tree(Box::new(tree)), 0);
        Ok(())
    }

    /// Replaces the engine, and keeps the generation number. A sparse engine leaves
    /// `room_for_board` bytes of the limit unused, so that it can change back to a board.
    pub(super) fn replace_engine(&mut self, state: State, room_for_board: u64) {
        let generation = self.generation();
        self.touched_edge = self.touched_edge();
        (self.state, self.filling) = (state, false);
        self.keep_room_for_board(room_for_board);
        self.renumber(generation);
        self.slices = 0;
    }

    pub(super) fn keep_room_for_board(&mut self, bytes: u64) {
        (self.room_for_board, self.reservation) = (bytes, AddressReservation::default());
        if let State::Sparse(plane) = &mut self.state {
            plane.set_reserve(bytes);
            self.reservation = AddressReservation::new(bytes, &plane.options);
        }
    }
}
