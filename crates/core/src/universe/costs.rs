//! The *cost* of the engines' work: about its nanoseconds on one thread of a usual CPU. A
//! [`Pace`](super::pace::Pace) turns costs into this machine's seconds.

use crate::circuit::Logic;
use crate::engine::sparse::tiles_of;
use crate::{Backend, Grid};

/// Moving a tile between a board and a table.
pub(super) const TABLE_TILE: f64 = 150.0;

/// Moving a tile in any other change of engine.
pub(super) const MOVED_TILE: f64 = 500.0;

/// The sparse engine's extra cost for visiting a tile on the grid's edge.
pub(super) const RIM_TILE: f64 = 200.0;

/// Computing the cells of one tile, and the rest of a visit to it.
fn of_tile(logic: &Logic) -> (f64, f64) {
    let (cells, rest) = match logic.cpu.backend() {
        Backend::Avx512 => (3.1, 12.0),
        Backend::Avx2 => (7.7, 12.0),
        _ => (17.0, 25.0),
    };
    (cells * logic.cost(), rest)
}

/// One visit of the sparse engine.
pub(super) fn of_visit(logic: &Logic) -> f64 {
    let (cells, rest) = of_tile(logic);
    cells + rest
}

/// One generation of the dense engine. The smallest board takes as long as a few tiles.
pub(super) fn of_board(logic: &Logic, grid: Grid) -> f64 {
    of_tile(logic).0 * (tiles_of(grid.extent()) as f64 + 8.0)
}
