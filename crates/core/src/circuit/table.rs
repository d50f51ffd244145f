//! One circuit for all 2¹⁸ rules, wired when the rule is known.
//!
//! Over GF(2), the next state is a sum of five terms. Each is a signal of the block's count, times
//! one of the 16 functions of the cell and the count's lowest bit. The rule only picks those
//! functions, and picking is a branch that always goes the same way, not a gate.

use super::{Block, Circuit, Triple};
use crate::rule::Counts;
use crate::simd::Vector;

/// Each term's function, as a truth table: bit `2 * ones + cell`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Table([u8; 5]);

impl Table {
    pub(super) fn new(counts: Counts) -> Self {
        // The total counts the cell itself.
        let at =
            |total: usize| (counts.birth >> total & 1 | counts.survival << 2 >> total & 2) as u8;
        let at_half = |half: usize| at(2 * half) | at(2 * half + 1) << 2;
        // Each term corrects the sum of the others that are on at its half of the total.
        let terms: [&[usize]; 5] = [&[0], &[0, 1], &[0, 2], &[0, 1, 2, 3], &[2, 4]];
        Self(terms.map(|halves| halves.iter().fold(0, |sum, &half| sum ^ at_half(half))))
    }
}

impl Circuit for Table {
    #[inline(always)]
    fn pair<V: Vector>(&self, [a, b, c, d]: [Triple<V>; 4]) -> [V; 2] {
        let blocks = [Block::new(a, b, c, b.cell), Block::new(d, b, c, c.cell)];
        let ([first, second], never) = ([signals(blocks[0]), signals(blocks[1])], b.cell & !b.cell);
        let sums = add_term(self.0[0], [never; 2], [!never; 2], blocks);
        let sums = add_term(self.0[1], sums, [first[0], second[0]], blocks);
        let sums = add_term(self.0[2], sums, [first[1], second[1]], blocks);
        let sums = add_term(self.0[3], sums, [first[2], second[2]], blocks);
        add_term(self.0[4], sums, [first[3], second[3]], blocks)
    }
}

/// Whether half the total is odd, is at least 2, is 3, and is 4.
#[inline(always)]
fn signals<V: Vector>(Block { two, also_two, four, .. }: Block<V>) -> [V; 4] {
    let (one_two, both_twos) = (two ^ also_two, two & also_two);
    [one_two, both_twos | four, one_two & four, both_twos & four]
}

#[inline(always)]
fn add_term<V: Vector>(
    function: u8,
    sums: [V; 2],
    signals: [V; 2],
    blocks: [Block<V>; 2],
) -> [V; 2] {
    macro_rules! cases {
        ($cell:ident, $ones:ident: $($table:literal => $value:expr,)*) => {
            match function & 15 {
                $($table => {
                    let Block { cell: $cell, ones: $ones, .. } = blocks[0];
                    let (first, _) = (sums[0] ^ (signals[0] & $value), ($cell, $ones));
                    let Block { cell: $cell, ones: $ones, .. } = blocks[1];
                    let (second, _) = (sums[1] ^ (signals[1] & $value), ($cell, $ones));
                    [first, second]
                })*
                0b1111 => [sums[0] ^ signals[0], sums[1] ^ signals[1]],
                _ => sums,
            }
        };
    }
    cases! { cell, ones:
        0b0001 => !(cell | ones),
        0b0010 => cell & !ones,
        0b0011 => !ones,
        0b0100 => !cell & ones,
        0b0101 => !cell,
        0b0110 => cell ^ ones,
        0b0111 => !(cell & ones),
        0b1000 => cell & ones,
        0b1001 => !(cell ^ ones),
        0b1010 => cell,
        0b1011 => cell | !ones,
        0b1100 => ones,
        0b1101 => !cell | ones,
        0b1110 => cell | ones,
    }
}
