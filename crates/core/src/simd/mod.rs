//! The back ends, and the crate's only `unsafe` code.
//!
//! An [`Isa`] value proves that the CPU has an instruction set, since only detection makes one.
//! A [`Vector`] comes only from an `Isa` or from other vectors, so it is the same proof, and its
//! operations are safe. Algorithms are [`Kernel`]s, written once over these two traits.
//!
//! A kernel gets its instructions by being inlined into [`Isa::call`]. So every function that
//! handles vectors is `#[inline(always)]`, and none does so in a closure.
#![allow(unsafe_code)]

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::Backend;
use crate::cells::bits;

/// Implements the bitwise operators of a vector type with three intrinsics and a vector of ones.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! operators {
    ($vector:ident, $and:ident, $or:ident, $xor:ident, $ones:expr) => {
        operators!($vector, BitAnd, bitand, $and);
        operators!($vector, BitOr, bitor, $or);
        operators!($vector, BitXor, bitxor, $xor);
        impl std::ops::Not for $vector {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                // SAFETY: a vector proves that the CPU has its instructions.
                self ^ Self(unsafe { $ones })
            }
        }
    };
    ($vector:ident, $operator:ident, $method:ident, $intrinsic:ident) => {
        impl std::ops::$operator for $vector {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: a vector proves that the CPU has its instructions.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}

pub(crate) mod atomics;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod backend;
mod hints;
pub(crate) mod native;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_arch = "wasm32")]
mod simd128;
#[cfg(test)]
mod software;

pub use hints::return_large_blocks_when_freed;
pub(crate) use hints::{advise_huge_pages, data_cache_bytes, prefetch, prefetch_close};
use portable::Portable;

/// The most lanes that a vector has.
pub(crate) const MAX_LANES: usize = 8;

/// A few 64-bit lanes.
///
/// # Safety
/// An implementor is exactly `LANES` words in memory, aligned at least as a word is, and any bits
/// are a valid value.
pub(crate) unsafe trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const LANES: usize;

    /// Whether [`Vector::gate`] is one instruction.
    const THREE_INPUT_GATES: bool = false;

    /// Any function of three inputs: each output bit is bit `4a + 2b + c` of `TABLE`.
    /// Only for vectors with [`Vector::THREE_INPUT_GATES`].
    fn gate<const TABLE: i32>(_a: Self, _b: Self, _c: Self) -> Self {
        unreachable!("this vector has no three-input gates")
    }

    /// The bits of `set` where `self` is 1, and those of `clear` elsewhere.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        if Self::THREE_INPUT_GATES {
            Self::gate::<0xca>(self, set, clear)
        } else {
            (self & set) | (!self & clear)
        }
    }

    /// Shifts each lane to the left by less than 64 bits.
    fn shl(self, bits: u32) -> Self;

    /// Shifts each lane to the right by less than 64 bits.
    fn shr(self, bits: u32) -> Self;

    /// Moves each lane up by one. The first comes from the last lane of `before`.
    fn lanes_up(self, before: Self) -> Self;

    /// Moves each lane down by one. The last comes from the first lane of `after`.
    fn lanes_down(self, after: Self) -> Self;

    /// A bit for each lane that is not zero.
    fn nonzero_lanes(self) -> u32;

    /// The words of some vectors.
    #[inline(always)]
    fn words(vectors: &[Self]) -> &[u64] {
        // SAFETY: vectors are words by the trait's contract, and at least as strictly aligned.
        unsafe { std::slice::from_raw_parts(vectors.as_ptr().cast(), vectors.len() * Self::LANES) }
    }

    /// The words of some vectors.
    #[inline(always)]
    fn words_mut(vectors: &mut [Self]) -> &mut [u64] {
        let length = vectors.len() * Self::LANES;
        // SAFETY: as for `words`; any bits are a valid vector, and the borrow is handed on.
        unsafe { std::slice::from_raw_parts_mut(vectors.as_mut_ptr().cast(), length) }
    }
}

/// Proof that the CPU has an instruction set.
///
/// # Safety
/// A value may exist only where the CPU can run every operation of its vector.
pub(crate) unsafe trait Isa: Copy {
    type Vector: Vector;

    /// Runs the kernel, compiled for this instruction set.
    fn call<K: Kernel>(self, kernel: K) -> K::Output;

    /// A vector of the first words of the slice.
    #[inline(always)]
    fn load(self, words: &[u64]) -> Self::Vector {
        let words = &words[..Self::Vector::LANES];
        // SAFETY: the slice is one vector long, any bits are valid, and `self` is the proof.
        unsafe { words.as_ptr().cast::<Self::Vector>().read_unaligned() }
    }

    /// As [`bits::pack`].
    #[inline(always)]
    fn pack_bytes(self, bytes: &[u8; 64]) -> u64 {
        bits::pack(bytes)
    }

    /// As [`bits::unpack`].
    #[inline(always)]
    fn unpack_word(self, word: u64) -> [u8; 64] {
        bits::unpack(word)
    }

    /// A vector with the word in every lane.
    #[inline(always)]
    fn splat(self, word: u64) -> Self::Vector {
        self.load(&[word; MAX_LANES])
    }

    /// The whole vectors in a slice, which must start on a vector's boundary.
    #[inline(always)]
    fn vectors(self, words: &[u64]) -> &[Self::Vector] {
        let start = words.as_ptr().cast::<Self::Vector>();
        assert!(start.is_aligned());
        // SAFETY: aligned, within the slice, any bits are valid, and `self` is the proof.
        unsafe { std::slice::from_raw_parts(start, words.len() / Self::Vector::LANES) }
    }

    /// The whole vectors in a slice, which must start on a vector's boundary.
    #[inline(always)]
    fn vectors_mut(self, words: &mut [u64]) -> &mut [Self::Vector] {
        let start = words.as_mut_ptr().cast::<Self::Vector>();
        assert!(start.is_aligned());
        // SAFETY: as for `vectors`; and the borrow of the words is handed on.
        unsafe { std::slice::from_raw_parts_mut(start, words.len() / Self::Vector::LANES) }
    }
}

/// An algorithm for any instruction set. `run` must be `#[inline(always)]`.
pub(crate) trait Kernel {
    type Output;

    fn run<I: Isa>(self, isa: I) -> Self::Output;
}

/// An instruction set that this CPU has, chosen at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cpu {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    #[cfg(target_arch = "wasm32")]
    Simd128(simd128::Simd128),
    /// AVX-512's width and gates in software, so that any machine can test them.
    #[cfg(test)]
    Software512(software::Software512),
}

impl Cpu {
    pub(crate) fn detect(backend: Backend) -> Option<Self> {
        match backend {
            Backend::Portable => Some(Self::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 => avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            Backend::Neon => neon::Neon::detect().map(Self::Neon),
            #[cfg(target_arch = "wasm32")]
            Backend::Simd128 => Some(Self::Simd128(simd128::Simd128)),
            _ => None,
        }
    }

    pub(crate) fn best() -> Self {
        Backend::ALL.into_iter().find_map(Self::detect).unwrap_or(Self::Portable(Portable))
    }

    /// Every back end that this CPU has, and the one in software unless that is not expected.
    #[cfg(test)]
    pub(crate) fn all() -> Vec<Self> {
        let real = Backend::ALL.into_iter().filter_map(Self::detect);
        let expected = crate::reference::setting!("BITLIFE_EXPECT_BACKENDS");
        let software = expected.is_none_or(|names| names.contains("software512"));
        real.chain(software.then_some(Self::Software512(software::Software512))).collect()
    }

    pub(crate) fn backend(self) -> Backend {
        match self {
            Self::Portable(_) => Backend::Portable,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Backend::Avx2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Backend::Avx512,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => Backend::Neon,
            #[cfg(target_arch = "wasm32")]
            Self::Simd128(_) => Backend::Simd128,
            #[cfg(test)]
            Self::Software512(_) => Backend::Avx512,
        }
    }

    pub(crate) fn lanes(self) -> usize {
        match self.backend() {
            Backend::Portable | Backend::Neon | Backend::Simd128 => 2,
            Backend::Avx2 => 4,
            Backend::Avx512 => 8,
        }
    }

    #[inline]
    pub(crate) fn call<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Self::Portable(isa) => isa.call(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(isa) => isa.call(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(isa) => isa.call(kernel),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(isa) => isa.call(kernel),
            #[cfg(target_arch = "wasm32")]
            Self::Simd128(isa) => isa.call(kernel),
            #[cfg(test)]
            Self::Software512(isa) => isa.call(kernel),
        }
    }
}
