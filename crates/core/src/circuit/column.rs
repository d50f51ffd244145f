//! One generation of a column of rows, each one word wide. Every lane of a vector has its own column.

use super::{Direction, General, Lines, Triple, life};
use crate::simd::{Isa, Vector};

/// Advances all of `length` rows but the first and the last, where they are. It overwrites as
/// many vectors from `spare` on, and from twice that.
#[inline(always)]
pub(crate) fn step_general<I: Isa>(
    isa: I,
    circuit: &General,
    rows: &mut [I::Vector],
    length: usize,
    spare: usize,
) {
    let (west, east) = (spare, 2 * spare);
    for y in 0..length {
        (rows[west + y], rows[east + y]) = (rows[y].shl(1), rows[y].shr(1));
    }
    circuit.step(isa, Direction::Down, rows, Lines { inputs: [west, 0, east], output: 0, length });
}

/// Advances all rows but the first and the last, and moves them up by one.
#[inline(always)]
pub(crate) fn step_life<V: Vector>(rows: &mut [V]) {
    let mut pairs = rows.as_chunks_mut::<2>().0;
    let mut above = [triple(pairs[0][0]), triple(pairs[0][1])];
    // Two at a time, the triples need not be moved between registers.
    while pairs.len() > 2 {
        pairs[0] = pair(&mut above, pairs[1]);
        pairs[1] = pair(&mut above, pairs[2]);
        pairs = &mut pairs[2..];
    }
    while pairs.len() > 1 {
        pairs[0] = pair(&mut above, pairs[1]);
        pairs = &mut pairs[1..];
    }
}

/// The middle two of four rows, of which the lower two then become those `above`.
#[inline(always)]
fn pair<V: Vector>(above: &mut [Triple<V>; 2], below: [V; 2]) -> [V; 2] {
    let ([a, b], c, d) = (*above, triple(below[0]), triple(below[1]));
    *above = [c, d];
    life::pair([a, b, c, d])
}

#[inline(always)]
fn triple<V: Vector>(row: V) -> Triple<V> {
    Triple::new(row.shl(1), row, row.shr(1))
}
