//! AVX-512: eight lanes, and any gate of three inputs in one instruction.

use std::arch::x86_64::*;

use super::{Isa, Kernel, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx512(());

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Zmm(__m512i);

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt"))
        .then_some(Self(()))
    }
}

// SAFETY: only `detect` makes one.
unsafe impl Isa for Avx512 {
    type Vector = Zmm;

    #[inline]
    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn compiled<K: Kernel>(isa: Avx512, kernel: K) -> K::Output {
            kernel.run(isa)
        }
        // SAFETY: only `detect` makes a `Self`, and it found these features.
        unsafe { compiled(self, kernel) }
    }

    #[inline(always)]
    fn pack_bytes(self, bytes: &[u8; 64]) -> u64 {
        // SAFETY: `self` is the proof, and the bytes are one vector long.
        unsafe {
            let bytes = _mm512_loadu_si512(bytes.as_ptr().cast());
            _mm512_test_epi8_mask(bytes, bytes)
        }
    }

    #[inline(always)]
    fn unpack_word(self, word: u64) -> [u8; 64] {
        // SAFETY: `self` is the proof, and any 64 bytes are valid.
        unsafe { std::mem::transmute(_mm512_maskz_set1_epi8(word, 1)) }
    }
}

operators!(Zmm, _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512, _mm512_set1_epi64(-1));

// SAFETY: a transparent register of 8 words.
unsafe impl Vector for Zmm {
    const LANES: usize = 8;
    const THREE_INPUT_GATES: bool = true;

    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { Self(_mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0)) }
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { Self(_mm512_sllv_epi64(self.0, _mm512_set1_epi64(bits.into()))) }
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { Self(_mm512_srlv_epi64(self.0, _mm512_set1_epi64(bits.into()))) }
    }

    #[inline(always)]
    fn lanes_up(self, before: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { Self(_mm512_alignr_epi64::<7>(self.0, before.0)) }
    }

    #[inline(always)]
    fn lanes_down(self, after: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { Self(_mm512_alignr_epi64::<1>(after.0, self.0)) }
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u32 {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { _mm512_test_epi64_mask(self.0, self.0).into() }
    }
}
