//! Finds a model of a pattern whose oscillators have many different periods.
//!
//! Such a pattern comes back as a whole only after the least common multiple of those. So the places
//! that do not come back after [`COMMON`] generations are watched for a while. Their cells fall into
//! clusters that have kept apart, and if each has come back in that time, they always will.

use std::collections::BTreeMap;

use bitlife_core::Universe;
use rustc_hash::FxHashSet;

use super::model::{Model, Part};
use super::past::copy_of;
use crate::bitmap::LINK;
use crate::cell::{Cell, cells_not_in, side_options, universe_of};
use crate::error::step;
use crate::tiles::{self, TILE_ROWS, Tiles, tile_of};
use crate::{Interrupted, Result};

/// A multiple of the common periods.
pub(super) const COMMON: u64 = 120;

/// Periods up to `longest` are found, which is at least [`COMMON`]. A cluster may reach `margin` rows
/// of tiles beyond its changing cells. It reads at most `most_reads` tiles in all. The model holds only if
/// its ships never meet anything.
pub(super) fn model(
    universe: &Universe,
    longest: u64,
    margin: i64,
    most_reads: u64,
    interrupted: Interrupted<'_>,
) -> Result<Option<Model>> {
    let (grid, mut later) = (universe.grid(), copy_of(universe)?);
    step(&mut later, COMMON, interrupted)?;
    let mut seeds = cells_not_in(universe, &later, Cell::ORIGIN);
    seeds.extend(cells_not_in(&later, universe, Cell::ORIGIN));
    let mut envelope = Tiles::default();
    let mut squares = FxHashSet::default();
    for &seed in seeds.iter().filter(|it| squares.insert((it.x >> 2, it.y >> 2))) {
        let steps = Cell::ORIGIN
            .around(margin)
            .map(|it| Cell::new(it.x * TILE_ROWS as i64, it.y * TILE_ROWS as i64));
        envelope.0.extend(
            steps.filter_map(|step| (seed + step).on(grid)).map(|it| (tile_of(it), [0; _])),
        );
        if envelope.0.len() as u64 * COMMON > most_reads {
            return Ok(None);
        }
    }
    let longest = longest.min(most_reads / envelope.0.len().max(1) as u64).max(COMMON);
    later = copy_of(universe)?;
    let watched = envelope.corners();
    for _ in 0..=longest {
        envelope.add_from(&later, &watched);
        step(&mut later, 1, interrupted)?;
    }
    drop(later);

    let mut kinds = BTreeMap::<_, Vec<Cell>>::new();
    for seed in seeds {
        let (cells, is_whole) = take_cluster(&mut envelope, seed, universe);
        if !cells.is_empty() {
            let alone =
                universe_of(&cells, grid, universe.rule(), &side_options(universe.options()))?;
            let found = first_return(&alone, longest)?
                .filter(|&(moved, _)| is_whole || moved != Cell::ORIGIN);
            let Some((moved, period)) = found else { return Ok(None) };
            kinds.entry((moved != Cell::ORIGIN, moved, period)).or_default().extend(cells);
        }
    }

    let (mut rest, mut parts) = (copy_of(universe)?, Vec::new());
    for ((_, moved, period), cells) in kinds {
        cells.iter().try_for_each(|cell| rest.set(cell.x, cell.y, false))?;
        let mut alone =
            universe_of(&cells, grid, universe.rule(), &side_options(universe.options()))?;
        alone.set_generation(universe.generation());
        // Ships that are each fine alone may still disturb each other.
        let Some(part) = Part::find(alone, period, interrupted)?
            .filter(|it| moved == Cell::ORIGIN || it.period == period)
        else {
            return Ok(None);
        };
        parts.push(part);
    }
    if rest.population() > 0 {
        let part =
            Part::find(rest, COMMON, interrupted)?.filter(|part| part.displacement == Cell::ORIGIN);
        let Some(part) = part else { return Ok(None) };
        parts.insert(0, part);
    }
    Ok(Some(Model { parts }))
}

/// Removes a cluster from the envelope. Returns its live cells, and whether all around it was watched.
fn take_cluster(envelope: &mut Tiles, seed: Cell, universe: &Universe) -> (Vec<Cell>, bool) {
    let (grid, mut cells, mut is_whole, mut queue) =
        (universe.grid(), Vec::new(), true, Vec::new());
    envelope.take(seed, seed.x, |cell| queue.push(cell));
    while let Some(cell) = queue.pop() {
        cells.extend(cell.is_alive_in(universe).then_some(cell));
        is_whole &= tiles::near(cell, LINK as i64, grid).all(|tile| envelope.0.contains_key(&tile));
        envelope.take_near(cell, LINK as i64, grid, &mut |(_, cell)| queue.push(cell));
    }
    (cells, is_whole)
}

/// The displacement and the period, if that is at most `longest`.
pub(crate) fn first_return(cells: &Universe, longest: u64) -> Result<Option<(Cell, u64)>> {
    let mut later = cells.try_clone()?;
    for period in 1..=longest {
        later.step(1)?;
        if let Some(moved) = cells.displacement_to(&later)? {
            return Ok(Some((moved.into(), period)));
        }
    }
    Ok(None)
}
