//! NEON: two lanes.

use std::arch::aarch64::*;

use super::{Isa, Kernel, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Neon(());

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Quad(uint64x2_t);

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

// SAFETY: only `detect` makes one.
unsafe impl Isa for Neon {
    type Vector = Quad;

    #[inline]
    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "neon")]
        fn compiled<K: Kernel>(isa: Neon, kernel: K) -> K::Output {
            kernel.run(isa)
        }
        // SAFETY: only `detect` makes a `Self`, and it found these features.
        unsafe { compiled(self, kernel) }
    }
}

operators!(Quad, vandq_u64, vorrq_u64, veorq_u64, vdupq_n_u64(!0));

// SAFETY: a transparent register of 2 words.
unsafe impl Vector for Quad {
    const LANES: usize = 2;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { Self(vshlq_u64(self.0, vdupq_n_s64(bits.into()))) }
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { Self(vshlq_u64(self.0, vdupq_n_s64(-i64::from(bits)))) }
    }

    #[inline(always)]
    fn lanes_up(self, before: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { Self(vextq_u64::<1>(before.0, self.0)) }
    }

    #[inline(always)]
    fn lanes_down(self, after: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { Self(vextq_u64::<1>(self.0, after.0)) }
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u32 {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe {
            u32::from(vgetq_lane_u64::<0>(self.0) != 0)
                | u32::from(vgetq_lane_u64::<1>(self.0) != 0) << 1
        }
    }
}
