//! The shuffles of bits and of lanes that [transpose](super::transpose) a block.

use crate::simd::{Isa, MAX_LANES, Vector};

/// What a block is made of: single words, or vectors whose lanes are transposed alike.
pub(crate) trait SwapBits<W>: Copy {
    /// Exchanges the odd runs of `run` bits in `a` with the even ones in `b`.
    fn swap_runs(self, a: &mut W, b: &mut W, run: u32);
}

#[inline(always)]
const fn even_runs(run: u32) -> u64 {
    u64::MAX / ((1 << run) + 1)
}

#[derive(Clone, Copy)]
pub(crate) struct OneLane;

impl SwapBits<u64> for OneLane {
    #[inline(always)]
    fn swap_runs(self, a: &mut u64, b: &mut u64, run: u32) {
        let differing = (*a >> run ^ *b) & even_runs(run);
        (*a, *b) = (*a ^ differing << run, *b ^ differing);
    }
}

impl<I: Isa> SwapBits<I::Vector> for I {
    #[inline(always)]
    fn swap_runs(self, a: &mut I::Vector, b: &mut I::Vector, run: u32) {
        let even = self.splat(even_runs(run));
        (*a, *b) = (even.select(*a, b.shl(run)), even.select(a.shr(run), *b));
    }
}

/// Transposes a block.
#[inline(always)]
pub(crate) fn transpose_block<W, const SIDE: usize>(kind: impl SwapBits<W>, words: &mut [W; SIDE]) {
    exchange::<W, SIDE, 0>(kind, words);
    exchange::<W, SIDE, 1>(kind, words);
    exchange::<W, SIDE, 2>(kind, words);
    exchange::<W, SIDE, 3>(kind, words);
    exchange::<W, SIDE, 4>(kind, words);
    exchange::<W, SIDE, 5>(kind, words);
}

/// Undoes [`transpose_block`].
#[inline(always)]
pub(crate) fn untranspose_block<W, const SIDE: usize>(
    kind: impl SwapBits<W>,
    words: &mut [W; SIDE],
) {
    exchange::<W, SIDE, 5>(kind, words);
    exchange::<W, SIDE, 4>(kind, words);
    exchange::<W, SIDE, 3>(kind, words);
    exchange::<W, SIDE, 2>(kind, words);
    exchange::<W, SIDE, 1>(kind, words);
    exchange::<W, SIDE, 0>(kind, words);
}

/// Exchanges bit `LEVEL` of each cell's position in its word with a bit of the word's index, the
/// index's bits taking turns. All six levels bring each piece's cells together, and neighbouring
/// pieces into the same word.
#[inline(always)]
fn exchange<W, const SIDE: usize, const LEVEL: u32>(kind: impl SwapBits<W>, words: &mut [W; SIDE]) {
    let Some(index_bit) = LEVEL.checked_rem(SIDE.ilog2()) else { return };
    for group in words.chunks_exact_mut(2 << index_bit) {
        let (upper, lower) = group.split_at_mut(1 << index_bit);
        for (a, b) in upper.iter_mut().zip(lower) {
            kind.swap_runs(a, b, 1 << LEVEL);
        }
    }
}

/// The word of a transposed block that holds a strip's piece.
#[inline(always)]
pub(crate) fn word_of<const SIDE: usize>(strip: usize) -> usize {
    // The index's bits end up rotated, unless they all had equally many turns.
    let index = (strip % 64 * SIDE / 64) << 6u32.checked_rem(SIDE.ilog2()).unwrap_or(0);
    (index | (index / SIDE)) % SIDE
}

/// Exchanges lane `i` of vector `j` with lane `j` of vector `i`. Each round interleaves the first half of
/// the vectors with the second.
#[inline(always)]
pub(crate) fn transposed<I: Isa>(
    isa: I,
    mut square: [I::Vector; MAX_LANES],
) -> [I::Vector; MAX_LANES] {
    let lanes = I::Vector::LANES;
    for _ in 0..lanes.ilog2() {
        let before = square;
        for index in 0..lanes / 2 {
            let (pair, mut mixed) =
                ([before[index], before[index + lanes / 2]], [0; 2 * MAX_LANES]);
            for (at, word) in mixed.iter_mut().enumerate().take(2 * lanes) {
                *word = Vector::words(&pair)[at / 2 + at % 2 * lanes];
            }
            (square[2 * index], square[2 * index + 1]) =
                (isa.load(&mixed), isa.load(&mixed[lanes..]));
        }
    }
    square
}
