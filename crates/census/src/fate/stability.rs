//! Watches a run for the moment at which it can be proved stable, or seen to grow.
//!
//! The population is sampled at intervals that are multiples of the common periods. When a sample
//! equals that of the *reference*, a copy that is renewed as the run gets longer, the cells are
//! compared. Those that are in only one of the two are the ships.

use bitlife_core::{CycleFinder, Grid, Rect, Topology, Universe};

use super::groups::{Group, match_up};
use super::growth::{self, Growth};
use super::islands::{self, COMMON};
use super::model::{Model, Part, is_plain_torus};
use super::past::{Past, copy_of};
use crate::cell::{Cell, cells_not_in, side_options, universe_of};
use crate::{Interrupted, Result};

/// Samples are [`COMMON`] generations apart for the first 2^`STEADY_BITS` of a run. After that, the
/// distance grows as the run's length to the power 7/8. So a long run takes few samples, but ever more
/// for each reference, and any period is found in the end.
const STEADY_BITS: u32 = 19;

/// The samples that are kept, at the least.
const KEPT_SAMPLES: usize = 1 << 13;

/// Cells are listed only up to this population.
pub(super) const MOST_LISTED: u128 = 1 << 22;

/// Ships on a torus are looked for only up to this population. Otherwise they must come full circle.
const MOST_ON_TORUS: u128 = 100_000;

/// Up to this population, ships that circle on another joined grid are followed for `CIRCLING_FACTOR`
/// times the generations so far.
const MOST_CIRCLING: u128 = 10_000;
const CIRCLING_FACTOR: u64 = 4;

/// Fewer samples cannot tell whether the population is level.
const LEAST_LEVEL_SAMPLES: usize = 3;

/// Each attempt to find [`islands`] watches a wider margin, up to this.
const MOST_MARGIN: u64 = 6;

/// Each reads at most this many tiles, by default.
const MOST_READS: u64 = 1 << 27;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub(super) generation: u64,
    pub(super) population: u128,
}

#[derive(Debug)]
pub(super) enum Finding {
    Stable(Model),
    Grows(Growth),
}

#[derive(Debug)]
pub(super) struct Watch {
    first: u64,
    due: u64,
    samples: Vec<Sample>,
    /// It is taken while it is renewed, and for a model.
    reference: Option<Universe>,
    /// The generation until which a ship is known to come near something, if one is.
    encounter: Option<u64>,
    /// How often it has looked for [`islands`].
    attempts: u64,
    pub(super) most_reads: u64,
    sees_growth: bool,
}

impl Watch {
    pub(super) fn new(universe: &mut Universe, past: &mut Past, sees_growth: bool) -> Result<Self> {
        let (first, reference) = (universe.generation(), Some(past.copy(universe)?));
        let sees_growth = sees_growth && universe.grid().bounds().is_none();
        let mut watch = Self {
            first,
            due: first,
            samples: Vec::new(),
            reference,
            encounter: None,
            attempts: 0,
            most_reads: MOST_READS,
            sees_growth,
        };
        watch.sample(universe);
        Ok(watch)
    }

    /// The generation of the next look.
    pub(super) fn due(&self) -> u64 {
        self.due
    }

    fn sample(&mut self, universe: &Universe) {
        let (generation, population) = (universe.generation(), universe.exact_population());
        if self.samples.len() == 2 * KEPT_SAMPLES {
            self.samples.drain(..KEPT_SAMPLES);
        }
        self.samples.push(Sample { generation, population });
        self.due = generation.saturating_add(self.stride(generation));
    }

    fn stride(&self, now: u64) -> u64 {
        let bits = (now - self.first).checked_ilog2().unwrap_or(0);
        COMMON << (bits.saturating_sub(STEADY_BITS) * 7 / 8)
    }

    pub(super) fn look(
        &mut self,
        universe: &mut Universe,
        past: &mut Past,
        interrupted: Interrupted<'_>,
    ) -> Result<Option<Finding>> {
        self.sample(universe);
        let (now, population) = (universe.generation(), universe.exact_population());
        if let Some(reference) = self.reference.take() {
            let (gap, is_alike) =
                (now - reference.generation(), reference.exact_population() == population);
            if is_alike && let Some(moved) = reference.displacement_to(universe)? {
                return repeating(reference, universe, moved.into(), interrupted).map(Some);
            }
            if is_alike
                && self.encounter.is_none_or(|until| now >= until)
                && let Some(model) = with_ships(&reference, universe, interrupted)?
            {
                let Some(times) = model.next_encounter(now, universe.grid().bounds()) else {
                    return Ok(Some(Finding::Stable(model)));
                };
                // Nothing happens before then, so no sample is needed.
                let quiet = (times.start - now) / COMMON * COMMON;
                (self.encounter, self.due) = (Some(times.end), self.due.max(now + quiet));
            }
            if gap < (reference.generation() - self.first) / 4 {
                self.reference = Some(reference);
                return Ok(None);
            }
            if let Some(model) = self.with_many_periods(universe, gap, interrupted)? {
                return Ok(Some(Finding::Stable(model)));
            }
            if !is_alike {
                past.keep(reference);
            }
        }
        (self.reference, self.encounter) = (Some(past.copy(universe)?), None);
        match self.sees_growth && population <= MOST_LISTED {
            true => Ok(growth::find(universe, &self.samples, interrupted)?.map(Finding::Grows)),
            false => Ok(None),
        }
    }

    /// This is costly, so it is tried only if the population has gone nowhere for a long time.
    fn with_many_periods(
        &mut self,
        universe: &Universe,
        gap: u64,
        interrupted: Interrupted<'_>,
    ) -> Result<Option<Model>> {
        let now = universe.generation();
        // The last three eighths of the run, which are compared with each other.
        let recent = &self.samples[self.samples.len() * 5 / 8..];
        let is_huge = universe.as_tree().is_some_and(|tree| tree.check_listable().is_err());
        if self.encounter.is_some() || !is_level(recent) || is_huge {
            return Ok(None);
        }
        self.attempts += 1;
        let is_constant = recent.iter().all(|it| it.population == recent[0].population);
        if is_constant && let Some(model) = circling(universe, now - self.first, interrupted)? {
            return Ok(Some(model));
        }
        let longest = (COMMON * self.attempts).min(gap);
        let margin = self.attempts.min(MOST_MARGIN) as i64;
        let model = islands::model(universe, longest, margin, self.most_reads, interrupted)?;
        Ok(model.filter(|model| model.next_encounter(now, None).is_none()))
    }

    /// The generation of the last sample whose population is not the model's.
    pub(super) fn last_mismatch(
        &mut self,
        model: &mut Model,
        interrupted: Interrupted<'_>,
    ) -> Result<Option<u64>> {
        for sample in self.samples.iter().rev() {
            if model.population(sample.generation, interrupted)? != sample.population {
                return Ok(Some(sample.generation));
            }
        }
        Ok(None)
    }
}

/// Whether the mean of each third of the samples lies within the ranges of the other two.
fn is_level(samples: &[Sample]) -> bool {
    let length = samples.len() / 3;
    let thirds = || samples.rchunks_exact(length).take(3);
    let holds = |third: &[Sample], sum: u128| {
        let scaled = || third.iter().map(|it| it.population.saturating_mul(length as u128));
        scaled().any(|it| it <= sum) && scaled().any(|it| it >= sum)
    };
    let sum = |third: &[Sample]| third.iter().map(|it| it.population).fold(0, u128::saturating_add);
    length >= LEAST_LEVEL_SAMPLES
        && thirds().map(sum).all(|sum| thirds().all(|third| holds(third, sum)))
}

/// The model of a universe that is the reference again, with its least period.
fn repeating(
    reference: Universe,
    universe: &Universe,
    moved: Cell,
    interrupted: Interrupted<'_>,
) -> Result<Finding> {
    let (gap, mut part) = (universe.generation() - reference.generation(), reference);
    let first = part.generation();
    let mut found = (gap, moved);
    // The reference runs on, and is compared with the universe instead of with another copy.
    for period in super::model::divisors(gap) {
        let generations = first + period - part.generation();
        crate::error::step(&mut part, generations, interrupted)?;
        if let Some(back) = part.displacement_to(universe)? {
            found = (period, moved - back.into());
            break;
        }
    }
    Ok(Finding::Stable(Model { parts: vec![Part::new(part, found.0, found.1)] }))
}

/// The model of a universe that differs from the reference by ships. It holds only if they
/// never meet anything.
fn with_ships(
    reference: &Universe,
    universe: &Universe,
    interrupted: Interrupted<'_>,
) -> Result<Option<Model>> {
    let (grid, now) = (universe.grid(), universe.generation());
    let (torus, gap) = (grid.bounds(), now - reference.generation());
    let most = if torus.is_some() { MOST_ON_TORUS } else { MOST_LISTED };
    if torus.is_some() && !is_plain_torus(grid) || universe.exact_population() > most {
        return Ok(None);
    }
    let [gone, new] = [(reference, universe), (universe, reference)]
        .map(|(a, b)| cells_not_in(a, b, Cell::ORIGIN));
    let mut parts = Vec::new();
    for group in match_up(gone, new.clone(), gap, grid) {
        let Some(Group { cells, .. }) = &group else { return Ok(None) };
        let own_grid = if torus.is_some() { Grid::INFINITE } else { grid };
        let mut ships =
            universe_of(cells, own_grid, universe.rule(), &side_options(universe.options()))?;
        ships.set_generation(now);
        let is_valid = |part: &Part| {
            part.displacement != Cell::ORIGIN && torus.is_none_or(|it| is_clear_of_seams(part, it))
        };
        let Some(part) = Part::find(ships, gap, interrupted)?.filter(is_valid) else {
            return Ok(None);
        };
        parts.push(part);
    }
    let mut rest = copy_of(universe)?;
    new.iter().try_for_each(|cell| rest.set(cell.x, cell.y, false))?;
    if rest.population() > 0 {
        let part =
            Part::find(rest, gap, interrupted)?.filter(|part| part.displacement == Cell::ORIGIN);
        let Some(part) = part else { return Ok(None) };
        parts.insert(0, part);
    }
    Ok(Some(Model { parts }))
}

/// The model of a universe whose ships come full circle, on a grid where [`with_ships`] cannot tell.
fn circling(
    universe: &Universe,
    elapsed: u64,
    interrupted: Interrupted<'_>,
) -> Result<Option<Model>> {
    let grid = universe.grid();
    let is_joined = !matches!(grid.topology(), Topology::Infinite | Topology::Bounded);
    if !is_joined || is_plain_torus(grid) || universe.exact_population() > MOST_CIRCLING {
        return Ok(None);
    }
    let (mut later, generations) = (copy_of(universe)?, elapsed.saturating_mul(CIRCLING_FACTOR));
    later.set_generation(0);
    let cycle =
        CycleFinder::new(&later, u64::MAX)?.advance(&mut later, generations, interrupted)?;
    let part = cycle.map(|cycle| Part::find(copy_of(universe)?, cycle.period(), interrupted));
    Ok(part.transpose()?.flatten().map(|part| Model { parts: vec![part] }))
}

/// Whether ships that were run on the plane cannot reach each other across the edges of a torus.
fn is_clear_of_seams(part: &Part, torus: Rect) -> bool {
    let (own, margin) = (part.cells.bounding_box().unwrap_or_default(), 2 * part.period + 2);
    own.width + margin < torus.width && own.height + margin < torus.height
}
