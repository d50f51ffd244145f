//! The portable back end on x86-64: two lanes of SSE2, which every such CPU has.
//!
//! With the plain Rust of `portable.rs`, the compiler keeps the lanes of the general circuit in
//! scalar registers, which is much slower.

use std::arch::x86_64::*;

use super::{Isa, Kernel, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Portable;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Xmm(__m128i);

// SAFETY: SSE2 is part of x86-64.
unsafe impl Isa for Portable {
    type Vector = Xmm;

    #[inline(never)]
    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        kernel.run(self)
    }
}

operators!(Xmm, _mm_and_si128, _mm_or_si128, _mm_xor_si128, _mm_set1_epi64x(-1));

// SAFETY: a transparent register of 2 words.
unsafe impl Vector for Xmm {
    const LANES: usize = 2;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: SSE2 is part of x86-64.
        unsafe { Self(_mm_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: SSE2 is part of x86-64.
        unsafe { Self(_mm_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
    }

    #[inline(always)]
    fn lanes_up(self, before: Self) -> Self {
        // SAFETY: SSE2 is part of x86-64.
        unsafe { Self(_mm_unpacklo_epi64(_mm_unpackhi_epi64(before.0, before.0), self.0)) }
    }

    #[inline(always)]
    fn lanes_down(self, after: Self) -> Self {
        after.lanes_up(self)
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u32 {
        let lanes = [self];
        let lanes = Self::words(&lanes);
        u32::from(lanes[0] != 0) | u32::from(lanes[1] != 0) << 1
    }
}
