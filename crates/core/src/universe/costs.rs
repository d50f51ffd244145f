//! What the engines' work costs, in about the nanoseconds that it takes on one thread. Every choice
//! among them is made from these counts and never from a clock, so that it is repeatable.

use crate::Backend;
use crate::circuit::Logic;

/// The cost of computing a tile's cells, which is the same in the dense engine, and of the rest of
/// the sparse engine's visit to a tile.
pub(super) fn of_tile(logic: &Logic, backend: Backend) -> (f64, f64) {
    let (cells, rest) = match backend {
        Backend::Avx512 => (3.1, 12.0),
        Backend::Avx2 => (7.7, 12.0),
        _ => (17.0, 25.0),
    };
    (cells * logic.cost(), rest)
}

/// The cost of a visit, to weigh against HashLife's. That gains as much from a back end, so both
/// are counted as on AVX2.
pub(super) fn of_visit(logic: &Logic) -> f64 {
    let (cells, rest) = of_tile(logic, Backend::Avx2);
    cells + rest
}
