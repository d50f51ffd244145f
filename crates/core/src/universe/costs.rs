//! The cost of the engines' work, in units of about a nanosecond on one thread. The choice of
//! engine uses these counts and never a clock, so that it is repeatable.

use crate::Backend;
use crate::circuit::Logic;

/// Returns the cost of computing a tile's cells, which is the same in the dense engine, and the
/// sparse engine's overhead for visiting a tile.
pub(super) fn of_tile(logic: &Logic, backend: Backend) -> (f64, f64) {
    let (cells, rest) = match backend {
        Backend::Avx512 => (3.1, 12.0),
        Backend::Avx2 => (7.7, 12.0),
        _ => (17.0, 25.0),
    };
    (cells * logic.cost(), rest)
}

/// The whole cost of visiting a tile, for comparison with HashLife. A faster back end speeds up
/// both engines alike, so both are counted as on AVX2.
pub(super) fn of_visit(logic: &Logic) -> f64 {
    let (cells, rest) = of_tile(logic, Backend::Avx2);
    cells + rest
}
