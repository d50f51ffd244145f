//! The shuffles of bits and of lanes that [transpose](super::transpose) a block.

use crate::simd::{Isa, Kernel, MAX_LANES, Vector};

/// A block of more vectors than this does not fit the registers, so unrolling its loops gains little.
const MOST_UNROLLED: usize = 8;

/// Whether a block goes from the stored order to that of rows, or back.
#[derive(Clone, Copy)]
pub(crate) enum Way {
    ToRows,
    ToStored,
}

impl Way {
    /// The order of the six rounds. Round `n` swaps bit `n` of a cell's position in its word with
    /// one bit of the word's index, cycling through the index's bits. Afterwards each piece's cells
    /// are adjacent.
    #[inline(always)]
    fn levels(self) -> [u32; 6] {
        match self {
            Self::ToRows => [0, 1, 2, 3, 4, 5],
            Self::ToStored => [5, 4, 3, 2, 1, 0],
        }
    }
}

/// The bits of every other run of 2ⁿ bits.
const EVEN_RUNS: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

/// The indices of the two words of a pair that a level exchanges bits between.
#[inline(always)]
fn pair(index: usize, index_bit: u32) -> (usize, usize) {
    let first = index + (index >> index_bit << index_bit);
    (first, first + (1 << index_bit))
}

/// Transposes a block of single words.
#[inline(never)]
pub(crate) fn transpose_words<const SIDE: usize>(words: &mut [u64; SIDE], way: Way) {
    #[inline(always)]
    fn exchange<const SIDE: usize, const LEVEL: u32>(words: &mut [u64; SIDE]) {
        let Some(index_bit) = LEVEL.checked_rem(SIDE.ilog2()) else { return };
        for group in words.chunks_exact_mut(2 << index_bit) {
            let (upper, lower) = group.split_at_mut(1 << index_bit);
            for (a, b) in upper.iter_mut().zip(lower) {
                let differing = (*a >> (1 << LEVEL) ^ *b) & EVEN_RUNS[LEVEL as usize];
                (*a, *b) = (*a ^ differing << (1 << LEVEL), *b ^ differing);
            }
        }
    }
    for level in way.levels() {
        match level {
            0 => exchange::<SIDE, 0>(words),
            1 => exchange::<SIDE, 1>(words),
            2 => exchange::<SIDE, 2>(words),
            3 => exchange::<SIDE, 3>(words),
            4 => exchange::<SIDE, 4>(words),
            _ => exchange::<SIDE, 5>(words),
        }
    }
}

/// Transposes a block of vectors, all lanes alike.
#[inline(always)]
pub(crate) fn transpose_vectors<I: Isa, const SIDE: usize>(
    isa: I,
    vectors: &mut [I::Vector; SIDE],
    way: Way,
) {
    let kernel = Transpose { words: Vector::words_mut(vectors), way };
    if SIDE <= MOST_UNROLLED { kernel.run(isa) } else { isa.call(kernel) }
}

struct Transpose<'a> {
    words: &'a mut [u64],
    way: Way,
}

impl Kernel for Transpose<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let vectors = isa.vectors_mut(self.words);
        for level in self.way.levels() {
            let Some(index_bit) = level.checked_rem(vectors.len().ilog2()) else { return };
            let (even, run) = (isa.splat(EVEN_RUNS[level as usize]), 1 << level);
            for index in 0..vectors.len() / 2 {
                let (upper, lower) = pair(index, index_bit);
                let (a, b) = (vectors[upper], vectors[lower]);
                vectors[upper] = even.select(a, b.shl(run));
                vectors[lower] = even.select(a.shr(run), b);
            }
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
