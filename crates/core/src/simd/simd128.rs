//! WebAssembly's 128-bit vectors: two lanes.
//!
//! There is nothing to detect. An engine without these instructions refuses the whole module.

use std::arch::wasm32::*;

use super::{Isa, Kernel, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Simd128;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct V128(v128);

// SAFETY: a module that runs at all can run every instruction in it.
unsafe impl Isa for Simd128 {
    type Vector = V128;

    #[inline]
    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        #[inline(never)]
        #[target_feature(enable = "simd128")]
        fn compiled<K: Kernel>(isa: Simd128, kernel: K) -> K::Output {
            kernel.run(isa)
        }
        compiled(self, kernel)
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl std::ops::$operator for V128 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self($intrinsic(self.0, other.0))
            }
        }
    };
}

operator!(BitAnd, bitand, v128_and);
operator!(BitOr, bitor, v128_or);
operator!(BitXor, bitxor, v128_xor);

impl std::ops::Not for V128 {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(v128_not(self.0))
    }
}

// SAFETY: a transparent register of 2 words.
unsafe impl Vector for V128 {
    const LANES: usize = 2;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(u64x2_shl(self.0, bits))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(u64x2_shr(self.0, bits))
    }

    #[inline(always)]
    fn lanes_up(self, before: Self) -> Self {
        Self(u64x2_shuffle::<1, 2>(before.0, self.0))
    }

    #[inline(always)]
    fn lanes_down(self, after: Self) -> Self {
        Self(u64x2_shuffle::<1, 2>(self.0, after.0))
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u32 {
        u64x2_bitmask(u64x2_ne(self.0, u64x2_splat(0))).into()
    }
}
