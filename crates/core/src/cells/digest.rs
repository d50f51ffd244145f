//! A fingerprint of the live cells.

use std::{fmt, iter::Sum, ops::Add};

use crate::Span;
use crate::simd::{Isa, Kernel};

/// A 64-bit fingerprint of which cells are alive, and of nothing else.
///
/// It is the same for every engine, back end, thread count and release. It guards against
/// accidents, not against adversaries.
///
/// Cut every row into words of 64 cells that start at the columns `64 * n`, in a
/// [`Universe`](crate::Universe)'s coordinates. The digest is the wrapping sum, over the words
/// that are not zero, of `mix(word ^ mix(mix(y + G) + n * G))`, where `mix` is SplitMix64's output
/// function and `G` its increment. So the digests of different rows add up to that of the whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digest(u64);

/// SplitMix64's increment.
pub(crate) const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's output function.
pub(crate) const fn mix(z: u64) -> u64 {
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

#[inline(always)]
pub(crate) const fn row_key(y: i64) -> u64 {
    mix((y as u64).wrapping_add(GOLDEN))
}

#[inline(always)]
pub(crate) const fn column_key(n: i64) -> u64 {
    (n as u64).wrapping_mul(GOLDEN)
}

impl Digest {
    /// The digest of the cells of one span.
    #[inline(always)]
    pub fn of(span: Span<'_>) -> Self {
        let (Span { x, y, words }, mut digest) = (span, Self::default());
        let (Some(&first), Some(&last)) = (words.first(), words.last()) else { return digest };
        // The word that begins `x % 64` cells before `after` does.
        let between = |before: u64, after: u64| after << (x & 63) | before >> 1 >> (!x & 63);
        let mut key = row_key(y).wrapping_add(column_key(x >> 6));
        // Without `black_box`, the compiler reuses each word in the next iteration and cannot
        // vectorise the loop.
        for (&before, &after) in words.iter().zip(std::hint::black_box(&words[1..])) {
            key = key.wrapping_add(column_key(1));
            digest = digest + Self::of_keyed(key, between(before, after));
        }
        digest
            + Self::of_word(x >> 6, y, between(0, first))
            + Self::of_word((x >> 6) + words.len() as i64, y, between(last, 0))
    }

    /// The digest of the cells of row `y` from column `64 * n`.
    #[inline(always)]
    pub(crate) fn of_word(n: i64, y: i64, word: u64) -> Self {
        Self::of_keyed(row_key(y).wrapping_add(column_key(n)), word)
    }

    /// The digest of a word, given the sum of its [`row_key`] and its [`column_key`].
    #[inline(always)]
    pub(crate) fn of_keyed(key: u64, word: u64) -> Self {
        Self(if word == 0 { 0 } else { mix(word ^ mix(key)) })
    }
}

/// [`Digest::of`] as a kernel, so that it is vectorised for each back end.
pub(crate) struct SpanDigest<'a>(pub(crate) Span<'a>);

impl Kernel for SpanDigest<'_> {
    type Output = Digest;

    #[inline(always)]
    fn run<I: Isa>(self, _: I) -> Digest {
        Digest::of(self.0)
    }
}

impl Add for Digest {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sum for Digest {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

impl From<u64> for Digest {
    fn from(value: u64) -> Self {
        Self(value)
    }
}

impl From<Digest> for u64 {
    fn from(digest: Digest) -> Self {
        digest.0
    }
}

/// Sixteen hexadecimal digits.
impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:016x}", self.0))
    }
}
