//! AVX-512's width and three-input gates in software, so that any machine can test their use.
//! Nothing is inlined: speed matters less here than the time to compile every kernel once more.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Isa, Kernel, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Software512;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Lanes([u64; 8]);

// SAFETY: plain Rust runs anywhere.
unsafe impl Isa for Software512 {
    type Vector = Lanes;

    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        kernel.run(self)
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl $operator for Lanes {
            type Output = Self;
            #[inline(never)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl Not for Lanes {
    type Output = Self;

    fn not(self) -> Self {
        self ^ Self([!0; 8])
    }
}

// SAFETY: an array of eight words, without padding.
unsafe impl Vector for Lanes {
    const LANES: usize = 8;
    const THREE_INPUT_GATES: bool = true;

    #[inline(never)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let is = |word: u64, wanted: i32| if wanted & 1 == 1 { word } else { !word };
        let term = |lane: usize, row: i32| {
            is(a.0[lane], row >> 2) & is(b.0[lane], row >> 1) & is(c.0[lane], row)
        };
        Self(from_fn(|lane| {
            (0..8).fold(0, |any, row| any | term(lane, row) & !is(0, TABLE >> row))
        }))
    }

    #[inline(never)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0.map(|lane| lane << bits))
    }

    #[inline(never)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0.map(|lane| lane >> bits))
    }

    #[inline(never)]
    fn lanes_up(self, before: Self) -> Self {
        Self(from_fn(|lane| if lane == 0 { before.0[7] } else { self.0[lane - 1] }))
    }

    #[inline(never)]
    fn lanes_down(self, after: Self) -> Self {
        Self(from_fn(|lane| if lane == 7 { after.0[0] } else { self.0[lane + 1] }))
    }

    #[inline(never)]
    fn nonzero_lanes(self) -> u32 {
        (0..8).map(|lane| u32::from(self.0[lane] != 0) << lane).sum()
    }
}
