//! Rehearsing a run, to learn where its cells go.

use std::num::NonZeroU64;
use std::ops::ControlFlow;

use bitlife_core::{CycleFinder, Universe};

use super::extent::Extent;
use crate::{Error, Result};

/// The run that an animation will show, for [`Framing::frame_run`](super::Framing::frame_run).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    generations: u64,
    every: NonZeroU64,
    until_cycle: bool,
}

impl Run {
    /// A run of `generations`, with a picture at the start, after each `every`, and at the end.
    pub fn new(generations: u64, every: NonZeroU64) -> Self {
        Self { generations, every, until_cycle: false }
    }

    /// The run ends sooner if a [`CycleFinder`] finds a cycle.
    #[must_use]
    pub fn until_cycle(self) -> Self {
        Self { until_cycle: true, ..self }
    }

    /// What holds the live cells of every picture.
    pub(super) fn extent(
        self,
        universe: &Universe,
        max_memory: u64,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<Extent> {
        let room = max_memory.saturating_sub(universe.memory_used());
        if universe.memory_used() > room {
            let cause = "there is not enough memory for the copy of the pattern that finds the \
                         animation's frame: give a region";
            return Err(Error::limit(cause));
        }
        let mut finder = self.until_cycle.then(|| CycleFinder::new(universe, room)).transpose()?;
        let mut copy = universe.try_clone()?;
        if max_memory < u64::MAX {
            copy.set_max_memory(room.min(universe.options().get_max_memory().unwrap_or(room)))?;
        }
        let mut extent = Extent::of(&copy);
        let (mut left, mut ended) = (self.generations, false);
        while !ended {
            let (generations, start) = (self.every.get().min(left), copy.generation());
            ended = match &mut finder {
                Some(finder) => {
                    !matches!(finder.advance(&mut copy, generations, interrupted), Ok(None))
                }
                None => {
                    let watch = |_| match interrupted() {
                        true => ControlFlow::Break(()),
                        false => ControlFlow::Continue(()),
                    };
                    copy.step_watched(generations, watch).is_err()
                }
            };
            left -= copy.generation() - start;
            ended |= left == 0 || interrupted();
            extent = extent.with(&copy);
        }
        Ok(extent)
    }
}
