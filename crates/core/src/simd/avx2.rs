//! AVX2: four lanes.

use std::arch::x86_64::*;

use super::{Isa, Kernel, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx2(());

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Ymm(__m256i);

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt"))
        .then_some(Self(()))
    }
}

// SAFETY: only `detect` makes one.
unsafe impl Isa for Avx2 {
    type Vector = Ymm;

    #[inline]
    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn compiled<K: Kernel>(isa: Avx2, kernel: K) -> K::Output {
            kernel.run(isa)
        }
        // SAFETY: only `detect` makes a `Self`, and it found these features.
        unsafe { compiled(self, kernel) }
    }
}

operators!(Ymm, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_set1_epi64x(-1));

// SAFETY: a transparent register of 4 words.
unsafe impl Vector for Ymm {
    const LANES: usize = 4;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { Self(_mm256_sllv_epi64(self.0, _mm256_set1_epi64x(bits.into()))) }
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { Self(_mm256_srlv_epi64(self.0, _mm256_set1_epi64x(bits.into()))) }
    }

    #[inline(always)]
    fn lanes_up(self, before: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe {
            Self(_mm256_permute4x64_epi64::<0b10_01_00_11>(_mm256_blend_epi32::<0xc0>(
                self.0, before.0,
            )))
        }
    }

    #[inline(always)]
    fn lanes_down(self, after: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe {
            Self(_mm256_permute4x64_epi64::<0b00_11_10_01>(_mm256_blend_epi32::<0x03>(
                self.0, after.0,
            )))
        }
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u32 {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe {
            let zero = _mm256_cmpeq_epi64(self.0, _mm256_setzero_si256());
            _mm256_movemask_pd(_mm256_castsi256_pd(zero)) as u32 ^ 0b1111
        }
    }
}
