//! The cells that are alive in any of some generations.
//!
//! Nearly all of a settled board has period 2, so two generations tell most of it. Only the tiles
//! near a cell of another period are read in every generation.

use bitlife_core::{Grid, Rect, Universe};
use rustc_hash::FxHashMap;

use super::tiles::{TILE_ROWS, Tile, Tiles, tile_of};
use crate::cell::{Cell, cells_not_in, ones};
use crate::error::step;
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

/// A tile that is read in every generation.
#[derive(Default)]
struct Watched {
    alive: Tile,
    /// The cells that have differed from the first generation in an even one.
    changed: Tile,
}

impl<'a> Envelope<'a> {
    /// `later` is a copy of `cells`. It runs for `generations` and a few more.
    pub(super) fn new(
        cells: &'a Universe,
        mut later: Universe,
        generations: u64,
        interrupted: Interrupted<'_>,
    ) -> Result<Self> {
        let mut watched = FxHashMap::<Cell, Watched>::default();
        later.set_generation(0);
        if generations > 2 {
            step(&mut later, 2, interrupted)?;
            let mut changes = cells_not_in(cells, &later, Cell::ORIGIN);
            changes.extend(cells_not_in(&later, cells, Cell::ORIGIN));
            for round in 0..generations.min(MOST_GENERATIONS).div_ceil(2) {
                for corner in changes.drain(..).flat_map(|cell| tiles_near(cell, cells.grid())) {
                    watched.entry(corner).or_default();
                }
                if round > 0 {
                    step(&mut later, 1, interrupted)?;
                }
                for (&corner, tile) in &mut watched {
                    let (now, first) = (tile.read(&later, corner), read(cells, corner));
                    for (y, changed) in tile.changed.iter_mut().enumerate() {
                        let new = (now[y] ^ first[y]) & !*changed;
                        *changed |= new;
                        changes.extend(ones(new).map(|x| corner + Cell::new(x, y as i64)));
                    }
                }
                step(&mut later, 1, interrupted)?;
                watched.iter_mut().for_each(|(&corner, tile)| _ = tile.read(&later, corner));
            }
        } else {
            step(&mut later, 1, interrupted)?;
        }
        let others =
            Tiles(watched.into_iter().map(|(corner, tile)| (corner, tile.alive)).collect());
        Ok(Self { cells, odd: later, others })
    }
}

impl Watched {
    fn read(&mut self, universe: &Universe, corner: Cell) -> Tile {
        let now = read(universe, corner);
        self.alive.iter_mut().zip(now).for_each(|(alive, row)| *alive |= row);
        now
    }
}

fn read(universe: &Universe, corner: Cell) -> Tile {
    let mut tile = Tile::default();
    universe.read_rect(Rect::new(corner.x, corner.y, 64, TILE_ROWS as u64), &mut tile);
    tile
}

fn tiles_near(cell: Cell, grid: Grid) -> Vec<Cell> {
    let mut tiles: Vec<_> =
        cell.around(SPREAD).filter_map(|near| near.on(grid)).map(tile_of).collect();
    tiles.dedup();
    tiles
}
