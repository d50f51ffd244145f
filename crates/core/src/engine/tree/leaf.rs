//! Leaves of 32 × 32 cells, and four of them advanced by brute force.
//!
//! Four leaves are 64 rows of one word. Each lane of a vector has a different four, so the rows
//! above and below are the same lane of other vectors. Every generation leaves one more row at each
//! end unknown, and does not compute it.

use super::quad::{Quad, fold};
use crate::cells::bits;
use crate::cells::digest::mix;
use crate::circuit::{Circuit, Logic, RuleKernel, column};
use crate::geometry::orientation::Motion;
use crate::simd::{Isa, MAX_LANES, Vector};

/// The cells on a leaf's side.
pub(super) const SIDE: usize = 32;

/// The words of a leaf.
pub(super) const WORDS: usize = SIDE / 2;

/// Word `j` has row `2j` in its low half and row `2j + 1` in its high half.
pub(super) type Leaf = [u64; WORDS];

/// The most generations for which four leaves determine their middle 32 × 32 cells.
pub(super) const REACH: u32 = SIDE as u32 / 2;

#[inline(always)]
pub(super) fn row(leaf: &Leaf, y: usize) -> u32 {
    (leaf[y / 2] >> (y % 2 * 32)) as u32
}

pub(super) fn from_rows(row: impl Fn(usize) -> u32) -> Leaf {
    let mut leaf = Leaf::default();
    for (j, word) in leaf.iter_mut().enumerate() {
        *word = u64::from(row(2 * j)) | u64::from(row(2 * j + 1)) << 32;
    }
    leaf
}

/// The 32 × 32 cells from (`x`, `y`) of four leaves.
pub(super) fn window(leaves: [&Leaf; 4], x: usize, y: usize) -> Leaf {
    // The columns of both rows in a word that come from the west.
    let western = u64::from(u32::MAX >> x) * (1 << SIDE | 1);
    let mut column = [0; 2 * WORDS];
    for (half, words) in column.chunks_exact_mut(WORDS).enumerate() {
        let (west, east) = (leaves[2 * half], leaves[2 * half + 1]);
        for (j, word) in words.iter_mut().enumerate() {
            *word = west[j] >> x & western | east[j] << (SIDE - x) & !western;
        }
    }
    let (words, odd, mut window) = (&column[y / 2..][..=WORDS], y % 2 == 1, Leaf::default());
    for (j, word) in window.iter_mut().enumerate() {
        *word = if odd { words[j] >> SIDE | words[j + 1] << SIDE } else { words[j] };
    }
    window
}

/// The cells rotated and mirrored by the motion, within their own square.
pub(super) fn turned(mut leaf: Leaf, Motion { transposes, negates, .. }: Motion) -> Leaf {
    if transposes {
        let mut rows: [u64; SIDE] = std::array::from_fn(|y| row(&leaf, y).into());
        bits::transpose(&mut rows);
        leaf = from_rows(|y| rows[y] as u32);
    }
    // Reversing a word's bits mirrors its two rows, and exchanges them.
    if negates[0] {
        leaf.iter_mut().for_each(|word| *word = word.reverse_bits());
    }
    if negates[0] != negates[1] {
        leaf.iter_mut().for_each(|word| *word = word.rotate_left(SIDE as u32));
    }
    if negates[1] {
        leaf.reverse();
    }
    leaf
}

/// Four leaves that are empty but for this one in their middle.
pub(super) fn surrounded(leaf: &Leaf) -> [Leaf; 4] {
    const WEST: u64 = 0x0000_ffff_0000_ffff;
    let (north, south) = leaf.split_at(WORDS / 2);
    let mut four = [[0; WORDS]; 4];
    for j in 0..WORDS / 2 {
        four[0][WORDS / 2 + j] = (north[j] & WEST) << 16;
        four[1][WORDS / 2 + j] = north[j] >> 16 & WEST;
        four[2][j] = (south[j] & WEST) << 16;
        four[3][j] = south[j] >> 16 & WEST;
    }
    four
}

/// The first key to try in the index of leaves: the leaf's hash. After a collision, try
/// [`next_key`].
#[inline(always)]
pub(super) fn key(leaf: &Leaf) -> Quad {
    let mut hash = 0_u64;
    for j in (0..WORDS).step_by(2) {
        hash = hash.wrapping_add(fold(leaf[j] ^ SALTS[j], leaf[j + 1] ^ SALTS[j + 1]));
    }
    // Tests keep only 12 bits of the hash, so that collisions do happen.
    Quad([if cfg!(test) { hash >> 52 } else { hash }, 1])
}

#[inline(always)]
pub(super) fn next_key(Quad([hash, attempt]): Quad) -> Quad {
    Quad([hash, attempt + 1])
}

const SALTS: Leaf = {
    let (mut salts, mut j) = ([0; WORDS], 0);
    while j < WORDS {
        salts[j] = mix(j as u64 + 1);
        j += 1;
    }
    salts
};

/// The kernel's working memory: four leaves for each lane of a vector.
#[repr(C, align(64))]
pub(super) struct Batch {
    /// For each word of each quarter, its lanes. The result replaces the first quarter.
    words: [[[u64; MAX_LANES]; WORDS]; 4],
    /// The rows, and for the general circuit the cells to their west and to their east.
    rows: [u64; 3 * 2 * SIDE * MAX_LANES],
}

impl Default for Batch {
    fn default() -> Self {
        Self { words: [[[0; _]; _]; _], rows: [0; _] }
    }
}

impl Batch {
    #[inline(always)]
    pub(super) fn put(&mut self, lane: usize, quarter: usize, word: impl Fn(usize) -> u64) {
        for (j, lanes) in self.words[quarter].iter_mut().enumerate() {
            lanes[lane] = word(j);
        }
    }

    /// Advances each lane by up to [`REACH`] generations, from an odd or an even one.
    pub(super) fn advance(&mut self, logic: &Logic, generations: u32, odd: bool) {
        logic.call(Advance { batch: self, generations: generations as usize, odd });
    }

    /// The middle 32 × 32 of a lane, after [`advance`](Self::advance).
    #[inline(always)]
    pub(super) fn take(&self, lane: usize) -> Leaf {
        let mut leaf = Leaf::default();
        leaf.iter_mut().zip(&self.words[0]).for_each(|(word, lanes)| *word = lanes[lane]);
        leaf
    }
}

struct Advance<'a> {
    batch: &'a mut Batch,
    generations: usize,
    odd: bool,
}

impl RuleKernel for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, circuit: Circuit<'_>) {
        let words = &mut self.batch.words;
        let rows = &mut isa.vectors_mut(&mut self.batch.rows)[..3 * 2 * SIDE];
        let low = isa.splat(u32::MAX.into());
        for half in 0..2 {
            for j in 0..WORDS {
                let (west, east) =
                    (isa.load(&words[2 * half][j]), isa.load(&words[2 * half + 1][j]));
                rows[half * SIDE + 2 * j] = low.select(west, east.shl(32));
                rows[half * SIDE + 2 * j + 1] = low.select(west.shr(32), east);
            }
        }
        let margin = SIDE / 2;
        let mut top = margin - self.generations;
        for done in 0..self.generations {
            let length = SIDE + 2 * (self.generations - done);
            match circuit {
                Circuit::Life => column::step_life(&mut rows[top..][..length]),
                Circuit::General(circuits) => {
                    let circuit = &circuits[(done + usize::from(self.odd)) % 2];
                    column::step_general(isa, circuit, &mut rows[top..], length, 2 * SIDE);
                    top += 1;
                }
            }
        }
        let rows = &rows[top..][..SIDE];
        for j in 0..WORDS {
            let word =
                low.select(rows[2 * j].shr(margin as u32), rows[2 * j + 1].shl(margin as u32));
            isa.vectors_mut(&mut words[0][j])[0] = word;
        }
    }
}
