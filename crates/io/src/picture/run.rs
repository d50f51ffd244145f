//! Rehearsing a run, to learn where its cells go.

use std::num::NonZeroU64;
use std::time::{Duration, Instant};

use bitlife_core::{CycleFinder, Rect, Universe};

use crate::{Error, Result};

/// About how long the rehearsal steps between two looks at `interrupted`.
const PATIENCE: Duration = Duration::from_millis(50);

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

    /// The least rectangle that holds the live cells of every picture.
    pub(super) fn extent(
        self,
        universe: &Universe,
        max_memory: u64,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<Option<Rect>> {
        let room = max_memory.saturating_sub(universe.memory_used());
        if universe.memory_used() > room {
            let cause = "there is not enough memory for the copy of the pattern that finds the \
                         animation's frame: give a region";
            return Err(Error::limit(cause));
        }
        let mut finder = self.until_cycle.then(|| CycleFinder::new(universe, room)).transpose()?;
        let mut copy = universe.clone();
        let mut extent = copy.bounding_box();
        let (mut done, mut chunk, mut ended) = (0, 1_u64, false);

        while !ended {
            let to_picture = self.every.get() - done % self.every;
            let generations = chunk.min(to_picture).min(self.generations - done);
            let started = Instant::now();
            ended = match &mut finder {
                Some(finder) => {
                    !matches!(finder.advance(&mut copy, generations, interrupted), Ok(None))
                }
                None => copy.step(generations).is_err(),
            };
            chunk = if started.elapsed() < PATIENCE {
                chunk.max(generations.saturating_mul(2))
            } else {
                generations.div_ceil(2)
            };
            done += generations;
            ended |= done == self.generations || copy.memory_used() > room || interrupted();
            if ended || generations == to_picture {
                extent = extent.into_iter().chain(copy.bounding_box()).reduce(Rect::union);
            }
        }
        Ok(extent)
    }
}
