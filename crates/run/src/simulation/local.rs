//! A board in this process.

use std::borrow::BorrowMut;
use std::fmt;
use std::ops::ControlFlow;

use bitlife_census::{Census, Fate, FateFinder, Until};
use bitlife_core::{Changes, Digest, Universe};
use bitlife_io::Source;

use super::{EngineInfo, Simulation, Watcher};
use crate::error::{Error, Result, Task};

/// A universe, or a mutable reference to one, as a [`Simulation`].
pub struct Local<'a, U = Universe> {
    universe: U,
    /// The memory limit before any of it was reserved.
    limit: Option<u64>,
    finder: Option<FateFinder>,
    interrupted: &'a dyn Fn() -> bool,
}

impl<'a, U: BorrowMut<Universe>> Local<'a, U> {
    /// Wraps a universe. While stepping it calls `interrupted` many times a second, and stops at a
    /// complete generation once that returns true.
    pub fn new(universe: U, interrupted: &'a dyn Fn() -> bool) -> Self {
        Self {
            limit: universe.borrow().options().get_max_memory(),
            universe,
            finder: None,
            interrupted,
        }
    }

    /// Returns the universe, at the generation that it has reached.
    pub fn into_universe(self) -> U {
        self.universe
    }

    /// Counts the objects at the generation that it has reached. That is exact after a plan that has
    /// ended in [`Fate::Stable`].
    ///
    /// # Errors
    /// Those of [`FateFinder::census`].
    pub fn census(&mut self) -> Result<Census> {
        let new = || FateFinder::new(self.universe.borrow_mut(), Until::Stable, None);
        let finder = self.finder.take().map_or_else(new, Ok)?;
        Ok(finder.census(self.universe.borrow_mut(), self.interrupted)?)
    }
}

impl<U: BorrowMut<Universe>> Simulation for Local<'_, U> {
    fn board(&self) -> &dyn Source {
        self.universe.borrow()
    }

    fn advance(&mut self, generations: u64, watcher: Watcher<'_>) -> Result<Option<Fate>> {
        let (universe, interrupted) = (self.universe.borrow_mut(), self.interrupted);
        let mut watch = |generation, engine| match interrupted() {
            true => ControlFlow::Break(()),
            false => watcher(generation, engine),
        };
        let Some(finder) = &mut self.finder else {
            universe.step_watched(generations, |now| watch(now.generation, now.engine))?;
            return Ok(None);
        };
        let end = universe.generation().saturating_add(generations);
        loop {
            let slice = finder.stride(universe).min(end - universe.generation());
            let fate = finder.advance(universe, slice, interrupted)?;
            if fate.is_some()
                || universe.generation() == end
                || watch(universe.generation(), universe.engine()).is_break()
            {
                return Ok(fate);
            }
        }
    }

    fn interrupted(&self) -> bool {
        (self.interrupted)()
    }

    fn reserve_memory(&mut self, bytes: u64) -> Result<()> {
        let Some(limit) = self.limit.filter(|_| bytes > 0) else { return Ok(()) };
        let reserved = self.universe.borrow_mut().set_max_memory(limit.saturating_sub(bytes));
        reserved.map_err(|_| Error::Memory { needed: self.universe.borrow().memory_used() + bytes })
    }

    fn stop_at_fate(&mut self, until: Until, limit: Option<u64>) -> Result<()> {
        let finder =
            FateFinder::new(self.universe.borrow_mut(), until, limit).map_err(|error| match error
                .into()
            {
                error @ Error::Core(_) => error.during(Task::Searching(until)),
                error => error,
            });
        finder.map(|finder| self.finder = Some(finder))
    }

    fn start_counting_changes(&mut self) {
        self.universe.borrow_mut().start_counting_changes();
    }

    fn changes(&self) -> Option<Changes> {
        self.universe.borrow().changes()
    }

    fn digest(&self) -> Result<Option<Digest>> {
        Ok(self.universe.borrow().try_digest().ok())
    }

    fn engine_info(&self) -> EngineInfo {
        let universe = self.universe.borrow();
        EngineInfo::new(universe.engine(), universe.backend(), universe.threads())
    }
}

impl<U: BorrowMut<Universe>> fmt::Debug for Local<'_, U> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Local").field("universe", self.universe.borrow()).finish_non_exhaustive()
    }
}
