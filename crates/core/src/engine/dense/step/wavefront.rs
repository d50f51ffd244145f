//! The inner loops: a batch of rows goes through every generation of a pass.
//!
//! Rows travel in pairs, interleaved in the *slots* of a small ring. Two neighbouring slots hold
//! four rows, which decide the middle two; those overwrite the upper slot, whose rows nothing needs
//! any more. So slot `p` holds rows `2p + g` and `2p + g + 1` at generation `g`, and each generation
//! trails the one before by a slot:
//!
//! ```text
//!     slot        p-3      p-2      p-1       p
//!     generation   3   <-   2   <-   1   <-   0
//!                  |                          ^
//!                  v back to the board        | from the board
//! ```
//!
//! A slot has a *margin* of extra vectors at each end. For a whole row that is one vector, made
//! anew in each generation. For a panel it is as wide as the pass is deep, and one more of its vectors
//! becomes invalid in each generation.

use std::ops::Range;

use super::row_ends::RowEnds;
use crate::circuit::{Circuit, Direction, Lines, Triple, life};
use crate::simd::{Isa, Vector};

/// The slots that are being worked on. A slot's *place* is the index of its first pair.
pub(crate) struct Ring<'a, V> {
    pairs: &'a mut [[V; 2]],
    /// The length of a slot, margins included.
    width: usize,
}

impl<'a, V: Vector> Ring<'a, V> {
    #[inline(always)]
    pub(crate) fn new(vectors: &'a mut [V], slots: usize, width: usize) -> Self {
        Self { pairs: &mut vectors.as_chunks_mut().0[..slots * width], width }
    }

    #[inline(always)]
    pub(crate) fn after(&self, place: usize) -> usize {
        if place + self.width == self.pairs.len() { 0 } else { place + self.width }
    }

    #[inline(always)]
    pub(crate) fn before(&self, place: usize) -> usize {
        (if place == 0 { self.pairs.len() } else { place }) - self.width
    }

    #[inline(always)]
    pub(crate) fn slot(&mut self, place: usize) -> &mut [[V; 2]] {
        &mut self.pairs[place..][..self.width]
    }

    /// Advances `count` slots from `place` by a generation, from an even or an odd one.
    /// Only `columns` are still valid.
    #[inline(always)]
    pub(crate) fn advance(
        &mut self,
        isa: impl Isa<Vector = V>,
        (circuit, parity): (Circuit<'_>, usize),
        mut place: usize,
        count: usize,
        columns: Range<usize>,
        ends: Option<&RowEnds<V>>,
    ) {
        for _ in 0..count {
            let next = self.after(place);
            let upper = match circuit {
                Circuit::Life => {
                    let (head, tail) = self.pairs.split_at_mut(place.max(next));
                    let (upper, lower) =
                        if next == 0 { (tail, head) } else { (&mut head[place..], tail) };
                    let upper = &mut upper[columns.clone()];
                    step(upper, &lower[columns.clone()]);
                    upper
                }
                Circuit::General(circuits) => {
                    let (top, third) = (2 * (place + columns.start), 2 * (next + columns.start));
                    for inputs in [[top, top + 1, third], [top + 1, third, third + 1]] {
                        let lines = Lines { inputs, output: inputs[0], length: columns.len() };
                        let vectors = self.pairs.as_flattened_mut();
                        circuits[parity].step(isa, Direction::Across, vectors, lines);
                    }
                    &mut self.pairs[place..][columns.clone()]
                }
            };
            if let Some(ends) = ends {
                join_ends(ends, upper);
            }
            place = next;
        }
    }
}

/// One generation of the middle two of four rows, in all but the outermost columns.
#[inline(always)]
fn step<V: Vector>(upper: &mut [[V; 2]], lower: &[[V; 2]]) {
    // Both rows at once halve the loads, but their signals overflow AVX2's 16 registers.
    if V::THREE_INPUT_GATES {
        step_rows(0..2, upper, lower);
    } else {
        step_rows(0..1, upper, lower);
        step_rows(1..2, upper, lower);
    }
}

/// Steps the first or the second of the middle rows, or both. The first overwrites only the top
/// row, which the second does not read.
#[inline(always)]
fn step_rows<V: Vector>(rows: Range<usize>, upper: &mut [[V; 2]], lower: &[[V; 2]]) {
    let lower = &lower[..upper.len()];
    let mut behind = [triples(upper[0], lower[0]), triples(upper[1], lower[1])];
    let (mut upper, mut lower) = (&mut upper[1..], &lower[1..]);
    // Unrolling avoids most of the copying of `behind` from register to register.
    let turn = 8 / rows.len();
    while upper.len() > turn {
        for x in 0..turn / 2 {
            two_columns(rows.clone(), &mut behind, &mut upper[2 * x..], &lower[2 * x..]);
        }
        (upper, lower) = (&mut upper[turn..], &lower[turn..]);
    }
    while upper.len() > 2 {
        two_columns(rows.clone(), &mut behind, upper, lower);
        (upper, lower) = (&mut upper[2..], &lower[2..]);
    }
    if upper.len() > 1 {
        let ([a, b], c) = (behind, triples(upper[1], lower[1]));
        if rows.contains(&0) {
            upper[0][0] = life::pair([a[0], b[0], c[0], c[0]])[0];
        }
        if rows.contains(&1) {
            upper[0][1] = life::pair([a[1], b[1], c[1], c[1]])[0];
        }
    }
}

/// Steps the first two columns, given the triples of the first and of the one before it.
#[inline(always)]
fn two_columns<V: Vector>(
    rows: Range<usize>,
    behind: &mut [[Triple<V>; 2]; 2],
    upper: &mut [[V; 2]],
    lower: &[[V; 2]],
) {
    let [a, b] = *behind;
    let (c, d) = (triples(upper[1], lower[1]), triples(upper[2], lower[2]));
    if rows.contains(&0) {
        [upper[0][0], upper[1][0]] = life::pair([a[0], b[0], c[0], d[0]]);
    }
    if rows.contains(&1) {
        [upper[0][1], upper[1][1]] = life::pair([a[1], b[1], c[1], d[1]]);
    }
    *behind = [c, d];
}

/// The vertical triples around the middle two of four cells.
#[inline(always)]
fn triples<V: Vector>([top, first]: [V; 2], [second, bottom]: [V; 2]) -> [Triple<V>; 2] {
    [Triple::new(top, first, second), Triple::new(bottom, second, first)]
}

/// Makes the margins of a slot that holds whole rows.
#[inline(always)]
pub(crate) fn join_ends<V: Vector>(ends: &RowEnds<V>, slot: &mut [[V; 2]]) {
    let last = slot.len() - 2;
    let (first, second, end, before_end) = (slot[1], slot[2], slot[last], slot[last - 1]);
    slot[0] = [ends.west(end[0], before_end[0]), ends.west(end[1], before_end[1])];
    slot[last + 1] = [ends.east(first[0], second[0]), ends.east(first[1], second[1])];
}
