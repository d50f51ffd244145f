//! Vectors as plain arrays. The compiler maps them to the baseline SIMD of the target, if any.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Isa, Kernel, Vector};

/// `N` lanes, for circuits of three-input gates or of two-input gates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable<const N: usize, const THREE: bool>;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Lanes<const N: usize, const THREE: bool>([u64; N]);

impl<const N: usize, const THREE: bool> Isa for Portable<N, THREE> {
    type Vector = Lanes<N, THREE>;

    #[inline(never)]
    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        kernel.run(self)
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl<const N: usize, const THREE: bool> $operator for Lanes<N, THREE> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<const N: usize, const THREE: bool> Not for Lanes<N, THREE> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(from_fn(|lane| !self.0[lane]))
    }
}

// SAFETY: a transparent array of `N` words.
unsafe impl<const N: usize, const THREE: bool> Vector for Lanes<N, THREE> {
    const LANES: usize = N;
    const THREE_INPUT_GATES: bool = THREE;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(from_fn(|lane| self.0[lane] << bits))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(from_fn(|lane| self.0[lane] >> bits))
    }

    #[inline(always)]
    fn lanes_up(self, before: Self) -> Self {
        Self(from_fn(|lane| if lane == 0 { before.0[N - 1] } else { self.0[lane - 1] }))
    }

    #[inline(always)]
    fn lanes_down(self, after: Self) -> Self {
        Self(from_fn(|lane| if lane == N - 1 { after.0[0] } else { self.0[lane + 1] }))
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u32 {
        (0..N).map(|lane| u32::from(self.0[lane] != 0) << lane).sum()
    }
}
