//! One generation of a column of vectors. Its neighbours to the west and east are either the next bits
//! of each lane, or two more columns.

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

/// One generation of the middle one of three columns of whole vectors, but for its first and last row.
#[inline(always)]
pub(crate) fn step_life_between<V: Vector>(columns: &[V], next: &mut [V]) {
    let (length, next) = (next.len(), next[1..].as_chunks_mut::<2>().0);
    let count = next.len() + 1;
    let pairs = |x: usize| &columns[x * length..].as_chunks::<2>().0[..count];
    let (west, middle, east) = (pairs(0), pairs(1), pairs(2));
    let mut above = triples(west[0], middle[0], east[0]);
    for (index, pair) in next.iter_mut().enumerate() {
        let below = triples(west[index + 1], middle[index + 1], east[index + 1]);
        *pair = life::pair([above[0], above[1], below[0], below[1]]);
        above = below;
    }
}

#[inline(always)]
fn triples<V: Vector>(west: [V; 2], middle: [V; 2], east: [V; 2]) -> [Triple<V>; 2] {
    [Triple::new(west[0], middle[0], east[0]), Triple::new(west[1], middle[1], east[1])]
}
