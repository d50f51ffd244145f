//! The portable back end: two lanes in plain Rust. The compiler maps them to the
//! baseline SIMD of the target, if any.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Isa, Kernel, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Portable;

/// Two lanes.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct Pair(u64, u64);

// SAFETY: plain Rust runs anywhere.
unsafe impl Isa for Portable {
    type Vector = Pair;

    #[inline(never)]
    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        kernel.run(self)
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident, $sign:tt) => {
        impl $operator for Pair {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0 $sign other.0, self.1 $sign other.1)
            }
        }
    };
}

operator!(BitAnd, bitand, &);
operator!(BitOr, bitor, |);
operator!(BitXor, bitxor, ^);

impl Not for Pair {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0, !self.1)
    }
}

// SAFETY: two words in order, without padding.
unsafe impl Vector for Pair {
    const LANES: usize = 2;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0 << bits, self.1 << bits)
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0 >> bits, self.1 >> bits)
    }

    #[inline(always)]
    fn lanes_up(self, before: Self) -> Self {
        Self(before.1, self.0)
    }

    #[inline(always)]
    fn lanes_down(self, after: Self) -> Self {
        Self(self.1, after.0)
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u32 {
        u32::from(self.0 != 0) | u32::from(self.1 != 0) << 1
    }
}
