//! How two sets of cells differ, and the ways to combine them.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

/// How many cells differ between an earlier set of cells and a later one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Changes {
    /// The cells that are alive only in the later set.
    pub births: u128,
    /// The cells that are alive only in the earlier set.
    pub deaths: u128,
}

impl Changes {
    /// The changes between two rows of words that cover the same cells.
    pub fn between(earlier: &[u64], later: &[u64]) -> Self {
        let of_words = |(earlier, later): (&u64, &u64)| Self {
            births: (later & !earlier).count_ones().into(),
            deaths: (earlier & !later).count_ones().into(),
        };
        earlier.iter().zip(later).map(of_words).sum()
    }

    /// The changes between two populations, if `births` of the later one are new.
    pub fn from_births(earlier: u128, later: u128, births: u128) -> Self {
        Self { births, deaths: earlier - (later - births) }
    }

    /// Births and deaths together: the Hamming distance.
    pub fn total(self) -> u128 {
        self.births + self.deaths
    }
}

impl Add for Changes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { births: self.births + other.births, deaths: self.deaths + other.deaths }
    }
}

impl AddAssign for Changes {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Changes {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

/// An operator on two sets of cells. Where both are dead, so is the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetOperation {
    And,
    Or,
    Xor,
    Minus,
}

impl SetOperation {
    #[inline(always)]
    pub(crate) fn apply(self, left: u64, right: u64) -> u64 {
        match self {
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::Minus => left & !right,
        }
    }

    /// Whether a cell that is alive only on the left stays, and one that is alive only on the right.
    pub(crate) fn keeps_lone_cells(self) -> [bool; 2] {
        [self.apply(1, 0) == 1, self.apply(0, 1) == 1]
    }
}
