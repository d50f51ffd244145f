//! Any Life-like rule where there is no machine code: one compiled circuit with the rule as its
//! parameters. That is about four times as fast as interpreting the rule's gates.
//!
//! The live cells in a block of nine number `2 * pairs + odd`. For each value of `pairs`, from 0 to
//! 4, the rule is one of the 16 functions of `odd` and the middle cell. The circuit computes those
//! functions into a small table, looks up five of them, and lets the bits of `pairs` choose.

use std::cell::Cell;

use super::Lines;
use crate::circuit::Triple;
use crate::rule::table::{self, Table};
use crate::rule::{Counts, Neighbourhood};
use crate::simd::{Isa, Kernel, Vector};

/// The next state is `t[0] ^ t[1] & p0 ^ t[2] & p1 ^ t[3] & p0 & p1 ^ t[4] & p2`, where `p0` to
/// `p2` are the bits of `pairs`. Each term `t` is a truth table, with the bit `2 * cell + odd`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Terms([u8; 5]);

impl Terms {
    /// None unless the rule depends only on the cell and on the number of its eight neighbours.
    pub(super) fn new(rule: Table) -> Option<Self> {
        Counts::exactly(rule, Neighbourhood::Moore)?;
        let mut by_pairs = [0; 5];
        for case in rule.cases() {
            let (count, cell) = (case.count_ones(), u32::from(case & table::cell(1, 1) != 0));
            by_pairs[count as usize / 2] |= 1 << (2 * cell + count % 2);
        }
        let [none, one, two, three, four] = by_pairs;
        Some(Self([none, none ^ one, none ^ two, none ^ one ^ two ^ three, none ^ four]))
    }
}

/// What [`General::step`](super::General::step) does, for lines whose vectors lie `stride` apart.
pub(super) struct StepLifeLike<'a> {
    pub(super) terms: Terms,
    pub(super) words: &'a mut [u64],
    pub(super) lines: Lines,
    pub(super) stride: usize,
}

impl Kernel for StepLifeLike<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let Self { terms: Terms(terms), words, lines, stride } = self;
        let vectors = Cell::from_mut(isa.vectors_mut(words)).as_slice_of_cells();
        let end = (lines.length - 1) * stride + 1;
        let line = |start: usize| &vectors[start..][..end];
        let inputs = [line(lines.inputs[0]), line(lines.inputs[1]), line(lines.inputs[2])];
        let output = line(lines.output);

        // The table has the 8 functions that are 0 where both inputs are. The others are complements.
        let (mut functions, mut complements) = ([isa.splat(0); 8], [isa.splat(0); 5]);
        let mut indices = [0; 5];
        for (term, table) in terms.into_iter().enumerate() {
            let is_complement = table & 1 == 1;
            complements[term] = isa.splat(crate::cells::bits::all(is_complement));
            indices[term] = usize::from(if is_complement { !table } else { table } >> 1 & 7);
        }

        let (mut a, mut b) = (triple(inputs, 0), triple(inputs, stride));
        let mut at = 2 * stride;
        while at < end {
            let c = triple(inputs, at);
            let ([odd, carry], [twos, fours]) =
                (add(a.low, b.low, c.low), add(a.high, b.high, c.high));
            let (p0, p1, p2) = (carry ^ twos, (carry & twos) ^ fours, (carry & twos) & fours);

            let cell = b.cell;
            let all = [odd & !cell, cell & !odd, odd ^ cell, odd & cell, odd, cell, odd | cell];
            functions[1..].copy_from_slice(&all);
            let mut t = complements;
            for term in 0..t.len() {
                t[term] = t[term] ^ functions[indices[term]];
            }
            output[at - stride].set(t[0] ^ (t[1] & p0) ^ (p1 & (t[2] ^ (t[3] & p0))) ^ (t[4] & p2));
            (a, b, at) = (b, c, at + stride);
        }
    }
}

#[inline(always)]
fn triple<V: Vector>([top, middle, bottom]: [&[Cell<V>]; 3], at: usize) -> Triple<V> {
    Triple::new(top[at].get(), middle[at].get(), bottom[at].get())
}

/// A full adder: the sum and the carry. The next call has this one's `b ^ c` as its `a ^ b`.
#[inline(always)]
fn add<V: Vector>(a: V, b: V, c: V) -> [V; 2] {
    let sum = a ^ (b ^ c);
    [sum, sum ^ ((a ^ b) | (b ^ c))]
}
