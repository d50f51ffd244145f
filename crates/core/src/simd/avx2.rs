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
        #[inline(never)]
        fn compiled<K: Kernel>(isa: Avx2, kernel: K) -> K::Output {
            kernel.run(isa)
        }
        // SAFETY: only `detect` makes a `Self`, and it found these features.
        unsafe { compiled(self, kernel) }
    }

    #[inline(always)]
    fn pack_bytes(self, bytes: &[u8; 64]) -> u64 {
        // SAFETY: `self` is the proof, and the bytes are two vectors long.
        unsafe {
            let (bytes, zero) = (bytes.as_ptr().cast::<__m256i>(), _mm256_setzero_si256());
            let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(bytes), zero));
            let high =
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(bytes.add(1)), zero));
            !(u64::from(high as u32) << 32 | u64::from(low as u32))
        }
    }

    #[inline(always)]
    fn unpack_word(self, word: u64) -> [u8; 64] {
        const EACH: i64 = 0x0101_0101_0101_0101;
        // SAFETY: `self` is the proof, and any 64 bytes are valid.
        unsafe {
            // Each byte of the word goes to eight bytes, and each of those keeps its own bit.
            let (word, own_bits) = (
                _mm256_set1_epi64x(word as i64),
                _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64),
            );
            let low = _mm256_shuffle_epi8(word, _mm256_setr_epi64x(0, EACH, 2 * EACH, 3 * EACH));
            let high = _mm256_shuffle_epi8(
                word,
                _mm256_setr_epi64x(4 * EACH, 5 * EACH, 6 * EACH, 7 * EACH),
            );
            std::mem::transmute([
                _mm256_min_epu8(_mm256_and_si256(low, own_bits), _mm256_set1_epi8(1)),
                _mm256_min_epu8(_mm256_and_si256(high, own_bits), _mm256_set1_epi8(1)),
            ])
        }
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
