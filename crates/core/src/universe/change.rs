//! Moving the cells from one engine to another.
//!
//! Both hold them for a moment, within one memory limit. So that a change is still possible when an
//! engine has run out of memory, the sparse engine leaves room for the whole board on a finite grid.
//! On the plane, it makes the change without its second buffers, and the tree without its tables.

use super::{State, Universe};
use crate::sparse::Plane;
use crate::{Board, Engine, Error, Grid, Rect, Tree};

/// Memory that the system has promised and nothing uses. Where it limits the address space, the
/// tiles could otherwise take what the board needs, and still be within their own limit.
#[derive(Debug, Default)]
pub(super) struct Promise(Vec<u8>);

impl Promise {
    pub(super) fn keep(&mut self, plane: &Plane) {
        if plane.options.memory_limit() != u64::MAX {
            // Without the promise, the board may still be had when it is needed.
            let _ = self.0.try_reserve_exact(plane.reserved.try_into().unwrap_or(usize::MAX));
        }
    }
}

impl Clone for Promise {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Universe {
    /// Whether HashLife is among the engines to choose from.
    pub(super) fn may_use_tree(&self) -> bool {
        self.options().engine == Engine::Auto && self.grid() == Grid::INFINITE
    }

    /// A copy that fits in `bytes` together with this universe, whose tree may have to forget.
    pub(crate) fn copy_within(&mut self, bytes: u64) -> Result<Self, Error> {
        if let State::Tree(tree) = &mut self.state
            && tree.memory_used() > bytes / 2
        {
            tree.strip();
        }
        self.check_room_for_copy(bytes)?;
        let mut copy = self.clone();
        if let State::Tree(tree) = &mut copy.state {
            tree.set_reserve(self.memory_used());
        }
        Ok(copy)
    }

    pub(crate) fn check_room_for_copy(&self, limit: u64) -> Result<(), Error> {
        let needed = self.memory_used().saturating_mul(2);
        if needed > limit { Err(Error::Memory { needed, limit }) } else { Ok(()) }
    }

    /// Changes to another engine, if the error is a lack of memory and the cells fit that one.
    pub(super) fn escape(&mut self, error: &Error) -> bool {
        if !matches!(error, Error::Memory { .. } | Error::Allocation { .. }) {
            return false;
        }
        if !self.may_use_tree() {
            return self.try_dense();
        }
        self.trial.close();
        match &mut self.state {
            State::Sparse(plane) => {
                plane.fold();
                self.make_tree().is_ok()
            }
            _ => self.make_sparse().is_ok(),
        }
    }

    /// Changes to the dense engine, if memory was kept for it and the system provides it.
    pub(super) fn try_dense(&mut self) -> bool {
        let board = match &self.state {
            State::Sparse(plane) if plane.reserved > 0 => {
                self.promise = Promise::default();
                Board::with_options(plane.grid, plane.rule, &plane.options)
            }
            _ => return false,
        };
        let Ok(mut dense) = board.map(Self::from) else { return false };
        let copied = self.try_for_each_span(Rect::ALL, |span| dense.insert(span)).is_ok();
        if copied {
            self.take_over(dense.state);
            self.review.postpone();
        }
        copied
    }

    /// Changes to the sparse engine, or fails and changes no cell.
    pub(super) fn make_sparse(&mut self) -> Result<(), Error> {
        let mut plane = Plane::new(self.grid(), self.rule(), self.options())?;
        if let State::Tree(tree) = &mut self.state {
            tree.strip();
            plane.check_room(tree.tiles(), tree.memory_used())?;
            plane.fold();
        }
        plane.reserved = self.memory_used();
        self.try_for_each_span(Rect::ALL, |span| plane.insert(span))?;
        if self.engine() == Engine::HashLife {
            plane.reserved = 0;
        }
        self.take_over(State::Sparse(Box::new(plane)));
        Ok(())
    }

    /// Changes to HashLife, or fails and changes nothing.
    pub(super) fn make_tree(&mut self) -> Result<(), Error> {
        let mut tree = Tree::new(self.rule(), self.options(), self.memory_used())?;
        self.try_for_each_span(Rect::ALL, |span| tree.insert(span))?;
        tree.set_reserve(0);
        self.take_over(State::Tree(Box::new(tree)));
        Ok(())
    }

    pub(super) fn take_over(&mut self, state: State) {
        let generation = self.generation();
        self.touched_edge = self.touched_edge();
        (self.state, self.promise) = (state, Promise::default());
        if let State::Sparse(plane) = &self.state {
            self.promise.keep(plane);
        }
        self.filling = false;
        self.set_generation(generation);
    }
}
