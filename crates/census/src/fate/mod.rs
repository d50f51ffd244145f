//! What becomes of a pattern: it settles, it repeats, or it never will.
//!
//! `stability` watches the run and suggests a `model` of it: parts that each come back. `groups` or
//! `islands` finds the parts, and `meeting` proves that they keep apart. `lifespan` then replays a copy from
//! `past` to find where the run joins the model. `growth` recognises guns and puffers.

mod groups;
pub(crate) mod growth;
pub(crate) mod islands;
mod lifespan;
mod meeting;
pub(crate) mod model;
pub(crate) mod past;
mod stability;

use bitlife_core::{Cycle, CycleFinder, Universe};

use self::growth::Growth;
use self::model::{Model, Part};
use self::past::Past;
use self::stability::{Finding, Watch};
use crate::error::{refuse_b0, step};
use crate::{Census, Error, Interrupted, Result};

/// At its limit, a search looks ahead by this many generations and by half of the run.
const LOOK_AHEAD: u64 = 1200;

/// The generations between two samples of a [`CycleFinder`].
const CYCLE_STRIDE: u64 = 64;

/// What a [`FateFinder`] waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// Only still lifes, oscillators and ships that will never meet are left.
    Stable,
    /// The whole pattern repeats, as for a [`CycleFinder`].
    Cycle,
}

/// What a [`FateFinder`] has found.
///
/// Finding a lifespan or a cycle's start takes a copy of the first generation. It is `None` if the
/// memory limit left no room for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// The end of [`Until::Stable`].
    Stable {
        /// The first generation from which the pattern is just its last objects.
        lifespan: Option<u64>,
    },
    /// The end of [`Until::Cycle`].
    Cycle {
        /// How it repeats.
        cycle: Cycle,
        /// The first generation that comes back.
        start: Option<u64>,
    },
    /// It is stable, but its parts move apart, so it will never repeat.
    Scatters {
        /// As for [`Fate::Stable`].
        lifespan: Option<u64>,
    },
    /// It grows for ever.
    Grows(Growth),
}

/// Steps a universe until its [`Fate`] is known. That is usually up to a quarter of the run after the
/// lifespan, at a generation that depends only on the pattern.
#[derive(Debug)]
pub struct FateFinder {
    until: Until,
    first: u64,
    limit: Option<u64>,
    watch: Option<Watch>,
    cycles: Option<CycleFinder>,
    past: Past,
    /// There is a model if the fate is no growth.
    found: Option<(Fate, Option<Model>)>,
}

impl FateFinder {
    /// Begins a search. With a `limit`, it steps no further than that generation. Without one, it
    /// also ends when it sees that what it waits for will never come.
    ///
    /// # Errors
    /// [`Error::B0`] for [`Until::Stable`], or a lack of memory for a copy of the universe.
    pub fn new(universe: &mut Universe, until: Until, limit: Option<u64>) -> Result<Self> {
        let allowed = refuse_b0(universe.rule());
        let (is_watched, cycles) = match until {
            Until::Stable => allowed.map(|()| (true, None))?,
            Until::Cycle => (
                allowed.is_ok() && limit.is_none() && universe.grid().bounds().is_none(),
                Some(CycleFinder::new(universe, past::memory_limit(universe))?),
            ),
        };
        let mut past = Past::new(universe);
        let watch =
            is_watched.then(|| Watch::new(universe, &mut past, limit.is_none())).transpose()?;
        Ok(Self { until, first: universe.generation(), limit, watch, cycles, past, found: None })
    }

    /// Steps `universe` by `generations`, or by fewer if it finds the fate, reaches the limit or is
    /// interrupted. Call it again to go on, with nothing else stepping or editing the universe.
    ///
    /// # Errors
    /// Those of [`Universe::step`], or a lack of memory for a copy.
    pub fn advance(
        &mut self,
        universe: &mut Universe,
        generations: u64,
        interrupted: Interrupted<'_>,
    ) -> Result<Option<Fate>> {
        let end =
            universe.generation().saturating_add(generations).min(self.limit.unwrap_or(u64::MAX));
        let mut result = self.run_to(universe, end, interrupted);
        if result.is_ok() && self.limit == Some(universe.generation()) {
            result = self.look_ahead(universe, interrupted);
        }
        match result {
            Ok(()) | Err(Error::Interrupted) => Ok(self.found.as_ref().map(|&(fate, _)| fate)),
            Err(error) => Err(error),
        }
    }

    /// The generations to the next look at the universe. Advancing by these splits no step.
    pub fn stride(&self, universe: &Universe) -> u64 {
        let due =
            self.watch.as_ref().map(|watch| watch.due().saturating_sub(universe.generation()));
        due.unwrap_or(CYCLE_STRIDE).max(1)
    }

    /// Counts the objects of the universe that it has stepped. If that is not stable, each cluster
    /// that would be an object alone counts as one, and the others are unclassified.
    ///
    /// # Errors
    /// [`Error::B0`], [`Error::Interrupted`], or a lack of memory for a copy.
    pub fn census(self, universe: &mut Universe, interrupted: Interrupted<'_>) -> Result<Census> {
        refuse_b0(universe.rule())?;
        let model = self.into_model();
        Census::of(universe, model, interrupted)
    }

    /// Bounds the tiles that it reads in one look for oscillators of many periods.
    pub(crate) fn limit_reads(&mut self, most: u64) {
        self.watch.iter_mut().for_each(|watch| watch.most_reads = most);
    }

    pub(crate) fn into_model(self) -> Option<Model> {
        self.found.and_then(|(_, model)| model)
    }

    fn run_to(
        &mut self,
        universe: &mut Universe,
        end: u64,
        interrupted: Interrupted<'_>,
    ) -> Result<()> {
        while self.found.is_none() {
            let due = self.watch.as_ref().map_or(u64::MAX, Watch::due);
            let generations = due.min(end).saturating_sub(universe.generation());
            match &mut self.cycles {
                None => step(universe, generations, interrupted)?,
                Some(cycles) => match cycles.advance(universe, generations, interrupted)? {
                    Some(cycle) => return self.end_in_cycle(universe, cycle, interrupted),
                    None => crate::error::check(interrupted)?,
                },
            }
            if universe.generation() == due {
                self.look(universe, interrupted)?;
            }
            if universe.generation() >= end {
                break;
            }
        }
        Ok(())
    }

    fn look(&mut self, universe: &mut Universe, interrupted: Interrupted<'_>) -> Result<()> {
        let Some(watch) = &mut self.watch else { return Ok(()) };
        let mut model = match watch.look(universe, &mut self.past, interrupted)? {
            None => return Ok(()),
            Some(Finding::Grows(growth)) => {
                self.found = Some((Fate::Grows(growth), None));
                return Ok(());
            }
            Some(Finding::Stable(model)) => model,
        };
        if self.until == Until::Cycle
            && model.parts.iter().all(|part| part.moves_with(&model.parts[0]))
        {
            self.watch = None;
            return Ok(());
        }
        let unsettled = watch.last_mismatch(&mut model, interrupted)?;
        let lifespan =
            self.past.lifespan(&mut model, unsettled, universe.generation(), interrupted)?;
        let fate = match self.until {
            Until::Stable => Fate::Stable { lifespan },
            Until::Cycle => Fate::Scatters { lifespan },
        };
        (self.found, self.watch) = (Some((fate, Some(model))), None);
        Ok(())
    }

    fn end_in_cycle(
        &mut self,
        universe: &mut Universe,
        cycle: Cycle,
        interrupted: Interrupted<'_>,
    ) -> Result<()> {
        self.watch = None;
        let part =
            Part::new(self.past.copy(universe)?, cycle.period(), cycle.displacement().into());
        let mut model = Model { parts: vec![part] };
        let start = self.past.lifespan(&mut model, None, universe.generation(), interrupted)?;
        self.found = Some((Fate::Cycle { cycle, start }, Some(model)));
        Ok(())
    }

    /// A universe may be stable at the limit before that can be seen, so a copy runs on.
    fn look_ahead(&mut self, universe: &mut Universe, interrupted: Interrupted<'_>) -> Result<()> {
        if self.until == Until::Cycle || self.watch.is_none() {
            return Ok(());
        }
        let now = universe.generation();
        let end = now.saturating_add(LOOK_AHEAD + (now - self.first) / 2);
        let ahead =
            self.past.copy(universe).and_then(|mut copy| self.run_to(&mut copy, end, interrupted));
        self.watch = None;
        self.found.take_if(
            |(fate, _)| !matches!(fate, Fate::Stable { lifespan: Some(it) } if *it <= now),
        );
        // The copy may outgrow the memory or the plane, which the universe has not done.
        ahead.or_else(|error| if error == Error::Interrupted { Err(error) } else { Ok(()) })
    }
}
