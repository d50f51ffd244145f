//! Any Life-like rule where there is no machine code: one compiled circuit with the rule as its
//! parameters, which is much faster than interpreting the rule's gates.
//!
//! The live cells in a block of nine number `2 * pairs + odd`. For each value of `pairs`, from 0 to
//! 4, the rule is one of the 16 functions of `odd` and the middle cell. The circuit looks those
//! functions up in a small table, and the bits of `pairs` choose among them.

use std::cell::Cell;

use super::Lines;
use crate::circuit::Triple;
use crate::rule::table::{self, Table};
use crate::rule::{Counts, Neighbourhood};
use crate::simd::{Isa, Kernel, Vector};

/// The next state is `t[0] ^ t[1] & p0 ^ t[2] & p1 ^ t[3] & p0 & p1 ^ t[4] & p2`, where `p0` to
/// `p2` are the bits of `pairs`.
///
/// Each term `t` is `[0, 1, odd, !odd][i] ^ [0, cell & !odd, cell & odd, cell][j]`, stored as `[i, j]`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Terms([[u8; 2]; 5]);

impl Terms {
    /// None unless the rule depends only on the cell and on the number of its eight neighbours.
    pub(super) fn new(rule: Table) -> Option<Self> {
        Counts::exactly(rule, Neighbourhood::Moore)?;
        // Truth tables, with the bit `2 * cell + odd`.
        let mut by_pairs = [0_u8; 5];
        for case in rule.cases() {
            let (count, cell) = (case.count_ones(), u32::from(case & table::cell(1, 1) != 0));
            by_pairs[count as usize / 2] |= 1 << (2 * cell + count % 2);
        }
        let [none, one, two, three, four] = by_pairs;
        let terms = [none, none ^ one, none ^ two, none ^ one ^ two ^ three, none ^ four];
        Some(Self(terms.map(|table| {
            let (if_dead, if_alive) = (table & 3, table >> 2);
            [[0, 3, 2, 1][usize::from(if_dead)], if_dead ^ if_alive]
        })))
    }

    /// Whether a block of 0, 1, 8 or 9 live cells can give life. Under most rules it cannot.
    fn has_extremes(self) -> bool {
        [self.0[0], self.0[4]] != [[0; 2]; 2]
    }
}

/// What [`General::step`](super::General::step) does, for lines whose vectors lie `STRIDE` apart.
pub(super) struct StepLifeLike<'a, const STRIDE: usize> {
    pub(super) terms: Terms,
    pub(super) words: &'a mut [u64],
    pub(super) lines: Lines,
}

impl<const STRIDE: usize> Kernel for StepLifeLike<'_, STRIDE> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        match self.terms.has_extremes() {
            true => self.step::<I, true>(isa),
            false => self.step::<I, false>(isa),
        }
    }
}

impl<const STRIDE: usize> StepLifeLike<'_, STRIDE> {
    #[inline(always)]
    fn step<I: Isa, const EXTREMES: bool>(self, isa: I) {
        let Self { terms, words, lines } = self;
        let vectors = Cell::from_mut(isa.vectors_mut(words)).as_slice_of_cells();
        let end = (lines.length - 1) * STRIDE + 1;
        let line = |start: usize| &vectors[start..][..end];
        let inputs = [line(lines.inputs[0]), line(lines.inputs[1]), line(lines.inputs[2])];
        let output = line(lines.output);
        let mut table = [[isa.splat(0), isa.splat(!0), isa.splat(0), isa.splat(0)]; 2];

        // Two cells at a time share the gates on the two triples between them.
        let (mut a, mut b) = (triple(inputs, 0), triple(inputs, STRIDE));
        let mut at = 3 * STRIDE;
        while at < end {
            let c = triple(inputs, at - STRIDE);
            output[at - 2 * STRIDE].set(decide::<_, EXTREMES>(terms, &mut table, [a, b, c]));
            let d = triple(inputs, at);
            output[at - STRIDE].set(decide::<_, EXTREMES>(terms, &mut table, [d, c, b]));
            (a, b, at) = (c, d, at + 2 * STRIDE);
        }
        if at - STRIDE < end {
            let c = triple(inputs, at - STRIDE);
            output[at - 2 * STRIDE].set(decide::<_, EXTREMES>(terms, &mut table, [a, b, c]));
        }
    }
}

#[inline(always)]
fn triple<V: Vector>([top, middle, bottom]: [&[Cell<V>]; 3], at: usize) -> Triple<V> {
    Triple::new(top[at].get(), middle[at].get(), bottom[at].get())
}

/// The next state of the middle cell. The table's constant entries are already there.
#[inline(always)]
fn decide<V: Vector, const EXTREMES: bool>(
    Terms(terms): Terms,
    table: &mut [[V; 4]; 2],
    [a, b, c]: [Triple<V>; 3],
) -> V {
    let ([odd, carry], [twos, fours]) = (add(a.low, b.low, c.low), add(a.high, b.high, c.high));
    let (p0, p1, p2) = (carry ^ twos, (carry & twos) ^ fours, (carry & twos) & fours);
    table[0][2..].copy_from_slice(&[odd, !odd]);
    table[1][1..].copy_from_slice(&[b.cell & !odd, b.cell & odd, b.cell]);
    let mut t = [odd; 5];
    for (term, [i, j]) in terms.into_iter().enumerate() {
        t[term] = table[0][usize::from(i % 4)] ^ table[1][usize::from(j % 4)];
    }
    let middle = (t[1] & p0) ^ (p1 & (t[2] ^ (t[3] & p0)));
    if EXTREMES { middle ^ t[0] ^ (t[4] & p2) } else { middle }
}

/// A full adder: the sum and the carry.
#[inline(always)]
fn add<V: Vector>(a: V, b: V, c: V) -> [V; 2] {
    [a ^ (b ^ c), (a & (b ^ c)) | (b & c)]
}
