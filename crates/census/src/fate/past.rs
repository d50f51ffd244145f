//! Copies of earlier generations, within the universe's memory limit.

use bitlife_core::{Rect, Universe};

use super::lifespan;
use super::model::Model;
use crate::{Error, Interrupted, Result};

/// Earlier generations are kept only if there is room for the universe this many times beside them.
const WORKING_COPIES: u64 = 3;

/// The first generation and perhaps a recent one, unless memory has been short.
#[derive(Debug)]
pub(super) struct Past(Vec<Universe>);

pub(super) fn memory_limit(universe: &Universe) -> u64 {
    universe.options().get_max_memory().unwrap_or(u64::MAX)
}

/// A copy with only the cells, and none of a tree's memoised results.
pub(crate) fn copy_of(universe: &Universe) -> Result<Universe> {
    Ok(if universe.as_tree().is_some() {
        universe.copy_rect(Rect::ALL)
    } else {
        universe.try_clone()
    }?)
}

/// The bytes of [`copy_of`]. A tree's are not known, and its memory is mostly results.
fn copy_bytes(universe: &Universe) -> u64 {
    if universe.as_tree().is_some() { 0 } else { universe.memory_used() }
}

impl Past {
    pub(super) fn new(universe: &Universe) -> Self {
        let fits = (WORKING_COPIES + 1) * copy_bytes(universe) <= memory_limit(universe);
        Self(fits.then(|| copy_of(universe).ok()).flatten().into_iter().collect())
    }

    /// Keeps a generation that was probably not stable, so that a replay can start from it.
    pub(super) fn keep(&mut self, recent: Universe) {
        if self.0.first().is_some_and(|first| first.generation() < recent.generation()) {
            self.0.truncate(1);
            self.0.push(recent);
        }
    }

    /// A copy to work with. The past makes room for it if it must.
    pub(super) fn copy(&mut self, universe: &mut Universe) -> Result<Universe> {
        let (limit, working) = (memory_limit(universe), WORKING_COPIES * copy_bytes(universe));
        while self.0.iter().map(Universe::memory_used).sum::<u64>() + working > limit {
            if self.0.pop().is_none() {
                return Ok(universe.copy_within(limit)?);
            }
        }
        copy_of(universe)
    }

    /// The first generation from which the run has been the model, as it is at `now`. It was not yet
    /// at `unsettled`. This uses the past up.
    pub(super) fn lifespan(
        &mut self,
        model: &mut Model,
        unsettled: Option<u64>,
        now: u64,
        interrupted: Interrupted<'_>,
    ) -> Result<Option<u64>> {
        while let Some(mut replay) = self.0.pop() {
            let from = replay.generation();
            let skipped = unsettled.map_or(0, |unsettled| unsettled.saturating_sub(from));
            let found = crate::error::step(&mut replay, skipped, interrupted)
                .and_then(|()| lifespan::find(replay, model, now, interrupted));
            match found {
                Ok(lifespan) if lifespan > from || self.0.is_empty() => {
                    self.0.clear();
                    return Ok(Some(lifespan));
                }
                Ok(_) => {}
                Err(Error::Core(bitlife_core::Error::Memory { .. })) => self.0.clear(),
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }
}
