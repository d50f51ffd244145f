//! A fingerprint of the live cells.

use std::{fmt, iter::Sum, ops::Add};

use crate::Span;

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

pub(crate) const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

pub(crate) const fn mix(z: u64) -> u64 {
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

impl Digest {
    /// The digest of the cells of one span.
    pub fn of(span: Span<'_>) -> Self {
        span.aligned(0).map(|(n, word)| Self::of_word(n, span.y, word)).sum()
    }

    /// The digest of the cells of row `y` from column `64 * n`.
    #[inline]
    pub(crate) fn of_word(n: i64, y: i64, word: u64) -> Self {
        let row = mix((y as u64).wrapping_add(GOLDEN));
        let place = mix(row.wrapping_add((n as u64).wrapping_mul(GOLDEN)));
        Self(if word == 0 { 0 } else { mix(word ^ place) })
    }
}

impl Add for Digest {
    type Output = Self;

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
