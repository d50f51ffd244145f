//! Truth tables over the 512 ways to fill 3 × 3 cells.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A *case* is 3 × 3 cells as nine bits, in reading order from the highest bit down.
pub(crate) const CASES: usize = 512;

pub(crate) const NW: usize = 1 << 8;
pub(crate) const N: usize = 1 << 7;
pub(crate) const NE: usize = 1 << 6;
pub(crate) const W: usize = 1 << 5;
pub(crate) const CENTRE: usize = 1 << 4;
pub(crate) const E: usize = 1 << 3;
pub(crate) const SW: usize = 1 << 2;
pub(crate) const S: usize = 1 << 1;
pub(crate) const SE: usize = 1;

/// The bit of the cell in column `x` and row `y`.
pub(crate) const fn cell(x: usize, y: usize) -> usize {
    NW >> (3 * y + x)
}

/// A case with west and east exchanged.
pub(crate) const fn mirrored(case: usize) -> usize {
    (case & (NW | W | SW)) >> 2 | case & (N | CENTRE | S) | (case & (NE | E | SE)) << 2
}

/// A case with rows and columns exchanged.
pub(crate) const fn transposed(case: usize) -> usize {
    let beside = (case & (N | E)) >> 2 | (case & (W | S)) << 2;
    case & (NW | CENTRE | SE) | beside | (case & NE) >> 4 | (case & SW) << 4
}

/// A set of cases. A rule's table has the cases in which the centre is alive in the next
/// generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; CASES / 64]);

impl Table {
    pub(crate) const EMPTY: Self = Self([0; _]);

    pub(crate) fn from_fn(mut holds: impl FnMut(usize) -> bool) -> Self {
        let mut table = Self::EMPTY;
        (0..CASES).for_each(|case| table.0[case / 64] |= u64::from(holds(case)) << (case % 64));
        table
    }

    pub(crate) const fn get(&self, case: usize) -> bool {
        self.0[case / 64] >> (case % 64) & 1 == 1
    }

    pub(crate) const fn insert(&mut self, case: usize) {
        self.0[case / 64] |= 1 << (case % 64);
    }

    pub(crate) fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub(crate) fn cases(self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).flat_map(move |word| {
            crate::cells::bits::ones(self.0[word]).map(move |bit| 64 * word + bit)
        })
    }

    /// The table that has a case if this one has `change(case)`.
    pub(crate) fn after(self, change: impl Fn(usize) -> usize) -> Self {
        Self::from_fn(|case| self.get(change(case)))
    }

    /// Whether it is the same in every rotation and reflection.
    pub(crate) fn is_isotropic(self) -> bool {
        self.after(mirrored) == self && self.after(transposed) == self
    }

    /// The table for the same function with live and dead exchanged in its input.
    pub(crate) fn with_inverted_input(self) -> Self {
        Self(from_fn(|word| self.0[self.0.len() - 1 - word].reverse_bits()))
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl $operator for Table {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                for word in 0..self.0.len() {
                    self.0[word] = self.0[word].$method(other.0[word]);
                }
                self
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl Not for Table {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self([!0; _])
    }
}
