//! The cells that are alive in any of some generations.
//!
//! Nearly all of a settled board has period 2, so two generations tell most of it. Only the tiles
//! near a cell of another period are read in every generation.

use bitlife_core::Universe;

use crate::cell::{Cell, cells_not_in, ones};
use crate::error::step;
use crate::tiles::{Tiles, near, read_each};
use crate::{Interrupted, Result};

/// The parts of an object with a longer period have met after this many generations too.
const MOST_GENERATIONS: u64 = 1024;

/// A change spreads this far before the next comparison.
const SPREAD: i64 = 2;

/// The union of its three fields.
pub(super) struct Envelope<'a> {
    pub(super) cells: &'a Universe,
    /// An odd number of generations later.
    pub(super) odd: Universe,
    pub(super) others: Tiles,
}

impl<'a> Envelope<'a> {
    /// `later` is `cells` at this or an earlier period. It runs for `generations` and a few more.
    pub(super) fn new(
        cells: &'a Universe,
        mut later: Universe,
        generations: u64,
        interrupted: Interrupted<'_>,
    ) -> Result<Self> {
        later.set_generation(0);
        let others = match generations {
            0..=2 => step(&mut later, 1, interrupted).map(|()| Tiles::default())?,
            _ => watch(cells, &mut later, generations.min(MOST_GENERATIONS), interrupted)?,
        };
        Ok(Self { cells, odd: later, others })
    }
}

/// Steps `later` to an odd generation. Returns the envelope near the cells that lack period 2.
fn watch(
    cells: &Universe,
    later: &mut Universe,
    generations: u64,
    interrupted: Interrupted<'_>,
) -> Result<Tiles> {
    step(later, 2, interrupted)?;
    let mut changes = cells_not_in(cells, later, Cell::ORIGIN);
    changes.extend(cells_not_in(later, cells, Cell::ORIGIN));
    // The watched tiles: in the first generation, in any, and where an even one has differed.
    let (mut first, mut alive, mut changed, mut watched) =
        (Tiles::default(), Tiles::default(), Tiles::default(), Vec::new());
    for round in 0..generations.div_ceil(2) {
        let near = changes.drain(..).flat_map(|cell| near(cell, SPREAD, cells.grid()));
        let mut new: Vec<_> = near
            .filter(|&corner| {
                !first.0.contains_key(&corner) && first.0.insert(corner, [0; _]).is_none()
            })
            .collect();
        if !new.is_empty() {
            new.sort_unstable();
            first.add_from(cells, &new);
            watched = first.corners();
        }
        step(later, round.min(1), interrupted)?;
        read_each(later, &watched, |corner, now| {
            alive.add(corner, now);
            let before = first.0[&corner];
            for (row, y) in changed
                .add(corner, std::array::from_fn(|y| now[y] ^ before[y]))
                .into_iter()
                .zip(0..)
            {
                changes.extend(ones(row).map(|x| corner + Cell::new(x, y)));
            }
        });
        step(later, 1, interrupted)?;
        alive.add_from(later, &watched);
    }
    Ok(alive)
}
