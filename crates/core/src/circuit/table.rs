//! One circuit for all 2¹⁸ rules, wired when the rule is known.
//!
//! Over GF(2), the next state is a sum of ten products of the block's count signals, each times a
//! coefficient that is 0, 1, the cell, or its inverse. The rule only picks the coefficients, and
//! picking is a load from a table of those four, not a gate.

use super::{Block, Circuit, Triple};
use crate::rule::Counts;
use crate::simd::Vector;

/// For each term, its coefficients for any count and for an odd one. A coefficient is a truth
/// table: bit 0 for a dead cell, and bit 1 for a live one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Table([[u8; 2]; 5]);

impl Table {
    pub(super) fn new(counts: Counts) -> Self {
        let at = |total: usize| {
            (counts.birth >> total & 1 | counts.survival << 1 >> total << 1 & 2) as u8
        };
        // Each term corrects the sum of those that are also active at its half of the total.
        let terms: [&[usize]; 5] = [&[0], &[0, 1], &[0, 2], &[0, 1, 2, 3], &[2, 4]];
        Self(terms.map(|halves| {
            let sum = |odd: usize| halves.iter().fold(0, |sum, half| sum ^ at(2 * half + odd));
            [sum(0), sum(0) ^ sum(1)]
        }))
    }

    #[inline(always)]
    fn next<V: Vector>(&self, block: Block<V>) -> V {
        let Block { cell, ones, two, also_two, four } = block;
        let never = cell & !cell;
        let choices = [never, !cell, cell, !never];
        let mut terms = [never; 5];
        for (term, [any, odd]) in terms.iter_mut().zip(self.0) {
            *term =
                plus_product(choices[usize::from(any & 3)], ones, choices[usize::from(odd & 3)]);
        }
        let [always, at_2_or_6, from_4, at_6, at_8] = terms;
        let twos = plus_product(always, two ^ also_two, plus_product(at_2_or_6, four, at_6));
        let fours = plus_product(twos, (two & also_two) | four, from_4);
        plus_product(fours, (two & also_two) & four, at_8)
    }
}

#[inline(always)]
fn plus_product<V: Vector>(sum: V, a: V, b: V) -> V {
    if V::THREE_INPUT_GATES { V::gate::<0x78>(sum, a, b) } else { sum ^ (a & b) }
}

impl Circuit for Table {
    #[inline(always)]
    fn pair<V: Vector>(&self, [a, b, c, d]: [Triple<V>; 4]) -> [V; 2] {
        [self.next(Block::new(a, b, c, b.cell)), self.next(Block::new(d, b, c, c.cell))]
    }
}
