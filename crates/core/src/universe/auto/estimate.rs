//! What the engine that is not in use would take for the present pattern.

use super::sample::sample;
use crate::circuit::Logic;
use crate::engine::sparse::{TILE_BYTES, TILE_ROWS, VISITS_PER_GENERATION, tiles_of};
use crate::universe::pace::USUAL_SECONDS;
use crate::universe::{State, Universe, costs};
use crate::{Engine, Grid};

/// A board becomes a table, which has no room for more than its own tiles, if this share has life.
const LEAST_TABLE_SHARE: f64 = 0.5;

/// The sparse engine's visits for each tile or leaf that changes, and at most for each tile that has
/// life.
const VISITS_PER_TILE: f64 = 1.5;
const MOST_VISITS_PER_TILE: f64 = 1.1;
const VISITS_PER_LEAF: f64 = 2.0;

/// Beyond this many tiles, the caches no longer hold a plane. Making it is then `UNCACHED_SLOWNESS`
/// times slower, and stepping it by about the square root of that.
const CACHED_TILES: f64 = 2e4;
const UNCACHED_SLOWNESS: f64 = 3.0;

/// The engine to change to, and its form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Board,
    Table,
    Tiles,
    Tree,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub(super) target: Target,
    /// Its seconds for each generation. For a tree that is only a hope.
    pub(super) rate: f64,
    /// The seconds of the change.
    pub(super) change: f64,
}

impl Universe {
    /// `rate` is the present engine's seconds for each generation. There is no estimate if no other
    /// engine can take the cells.
    pub(super) fn estimate_other_engine(&mut self, rate: f64) -> Option<Estimate> {
        // An engine that has not been timed is assumed to be no slower than usual, so that it gets
        // its turn.
        let own_pace = self.pace.of(self.engine()).min(USUAL_SECONDS);
        let pace = |engine| self.pace.known(engine).unwrap_or(own_pace);
        let pace = |engine| match engine {
            Engine::Sparse if !self.pace.is_warm(engine) => pace(engine).min(own_pace),
            _ => pace(engine),
        };
        let moving = |tiles: f64, each: f64| tiles * each * own_pace.min(pace(Engine::Sparse));
        let (grid, all_tiles) = (self.grid(), tiles_of(self.grid().extent()) as f64);
        let (has_room_for_board, limit) =
            (self.has_room_for_board(), self.options().memory_limit());
        // New tiles all wake their neighbours, and so need more room than old ones.
        let fit = |tiles: f64| 2.0 * TILE_BYTES as f64 * tiles <= limit as f64;
        Some(match &mut self.state {
            State::Dense(board) if board.rule().is_literal_b0() => return None,
            State::Dense(board) => {
                let found = sample(board)?;
                let visits = (VISITS_PER_TILE * found.active).min(1.0) * all_tiles;
                let rate = pace(Engine::Sparse) * sparse_cost(board.logic(), grid, visits);
                let reading = moving(all_tiles, costs::TABLE_TILE);
                if found.occupied >= LEAST_TABLE_SHARE {
                    Estimate { target: Target::Table, rate, change: reading }
                } else {
                    let change = reading + moving(found.occupied * all_tiles, costs::MOVED_TILE);
                    Estimate { target: Target::Tiles, rate, change }
                }
            }
            // A tree may run out of memory sooner, so there must be a way back.
            State::Sparse(plane) if grid == Grid::INFINITE && !fit(plane.tiles() as f64) => {
                return None;
            }
            State::Sparse(plane) if grid == Grid::INFINITE => Estimate {
                target: Target::Tree,
                rate: rate * plane.novelty(),
                change: moving(plane.tiles() as f64, costs::MOVED_TILE),
            },
            State::Sparse(_) if !has_room_for_board => return None,
            State::Sparse(plane) => Estimate {
                target: Target::Board,
                rate: pace(Engine::Dense) * costs::of_board(&plane.logic, grid),
                change: moving(all_tiles + plane.tiles() as f64, costs::TABLE_TILE),
            },
            State::Tree(tree) => {
                // Even a failed change drops the memos, so the tiles must have room to grow.
                let tiles = tree.tiles() as f64;
                if !fit(tiles)
                    || self.choice.too_many_tiles.is_some_and(|too_many| tiles >= too_many)
                {
                    return None;
                }
                let visits =
                    (VISITS_PER_LEAF * tree.activity() as f64).min(MOST_VISITS_PER_TILE * tiles);
                let slowness = if tiles > CACHED_TILES { UNCACHED_SLOWNESS } else { 1.0 };
                let is_timed = self.pace.is_warm(Engine::Sparse);
                let rate = pace(Engine::Sparse) * sparse_cost(&tree.logic, grid, visits);
                Estimate {
                    target: Target::Tiles,
                    rate: if is_timed { rate } else { slowness.sqrt() * rate },
                    change: slowness * moving(tiles, costs::MOVED_TILE),
                }
            }
        })
    }
}

/// The cost of a generation with this many visits, which are spread evenly over the grid.
fn sparse_cost(logic: &Logic, grid: Grid, visits: f64) -> f64 {
    let rim_share = grid.bounds().map_or(0.0, |bounds| {
        let rim = 2 * (bounds.width.div_ceil(64) + bounds.height.div_ceil(TILE_ROWS));
        rim as f64 / tiles_of(bounds) as f64
    });
    (visits + VISITS_PER_GENERATION as f64) * costs::of_visit(logic)
        + visits * rim_share * costs::RIM_TILE
}
