//! Between boards that follow one another, and vectors that hold one cell of every board.
//!
//! A *block* is the same 64 cells of every board. Its word `b` first holds those of board `b`. Then each
//! lane of its 64 vectors is transposed, so that vector `i` holds cell `i`. Board `b` is therefore bit
//! `b / lanes` of lane `b % lanes`.

use super::Shape;
use crate::cells::bits;
use crate::simd::{Isa, Kernel, MAX_LANES, Vector};

/// The blocks that are converted together, so that a board's cache lines are visited only once or twice.
const BLOCKS: usize = 8;

/// A vector's words, with the bits of the chosen boards set.
pub(super) fn mask(lanes: usize, chosen: impl Iterator<Item = bool>) -> [u64; MAX_LANES] {
    let mut mask = [0; MAX_LANES];
    chosen
        .enumerate()
        .for_each(|(board, is)| mask[board % lanes] |= u64::from(is) << (board / lanes));
    mask
}

pub(super) struct Load<'a> {
    pub(super) shape: Shape,
    pub(super) boards: usize,
    pub(super) cells: &'a [u64],
    pub(super) vectors: &'a mut [u64],
}

impl Kernel for Load<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let (size, vectors) = (self.shape.width * self.shape.height, isa.vectors_mut(self.vectors));
        let (mut blocks, mut places) = ([[isa.splat(0); 64]; BLOCKS], Places::new(self.shape));
        for first in (0..size).step_by(64 * BLOCKS) {
            let blocks = &mut blocks[..(size - first).div_ceil(64).min(BLOCKS)];
            for board in 0..self.boards {
                let start = board * size + first;
                for (block, at) in blocks.iter_mut().zip((start..).step_by(64)) {
                    Vector::words_mut(block)[board] = match size % 64 {
                        0 => self.cells[at / 64],
                        _ => bits::extract(self.cells, at as i64),
                    };
                }
            }
            for block in &mut *blocks {
                transpose(isa, block);
            }
            for &vector in blocks.as_flattened().iter().take(size - first) {
                vectors[places.next()] = vector;
            }
        }
    }
}

pub(super) struct Store<'a> {
    pub(super) shape: Shape,
    pub(super) boards: usize,
    pub(super) vectors: &'a [u64],
    pub(super) cells: &'a mut [u64],
}

impl Kernel for Store<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let (size, vectors) = (self.shape.width * self.shape.height, isa.vectors(self.vectors));
        let (mut blocks, mut places) = ([[isa.splat(0); 64]; BLOCKS], Places::new(self.shape));
        if size % 64 != 0 {
            self.cells[..(self.boards * size).div_ceil(64)].fill(0);
        }
        for first in (0..size).step_by(64 * BLOCKS) {
            let blocks = &mut blocks[..(size - first).div_ceil(64).min(BLOCKS)];
            for (vector, cell) in blocks.as_flattened_mut().iter_mut().zip(first..) {
                *vector = if cell < size { vectors[places.next()] } else { isa.splat(0) };
            }
            for block in &mut *blocks {
                transpose(isa, block);
            }
            for board in 0..self.boards {
                let start = board * size + first;
                for (block, at) in blocks.iter().zip((start..).step_by(64)) {
                    match size % 64 {
                        0 => self.cells[at / 64] = Vector::words(block)[board],
                        _ => bits::deposit(self.cells, at as i64, Vector::words(block)[board]),
                    }
                }
            }
        }
    }
}

/// The places of the cells among the vectors, in reading order.
struct Places {
    shape: Shape,
    x: usize,
    y: usize,
}

impl Places {
    fn new(shape: Shape) -> Self {
        Self { shape, x: 0, y: 0 }
    }

    #[inline(always)]
    fn next(&mut self) -> usize {
        let place = self.shape.place(self.x as isize, self.y as isize);
        self.x += 1;
        if self.x == self.shape.width {
            (self.x, self.y) = (0, self.y + 1);
        }
        place
    }
}

/// [`bits::transpose`] in every lane.
#[inline(always)]
fn transpose<I: Isa>(isa: I, block: &mut [I::Vector; 64]) {
    // Three rounds at a time, on eight vectors that stay in registers.
    for first in 0..8 {
        three_rounds::<I, 8>(isa, &mut block[first..]);
    }
    for eight in block.chunks_exact_mut(8) {
        three_rounds::<I, 1>(isa, eight);
    }
}

/// The rounds that swap bits `4 * STRIDE`, `2 * STRIDE` and `STRIDE` places apart.
#[inline(always)]
fn three_rounds<I: Isa, const STRIDE: usize>(isa: I, vectors: &mut [I::Vector]) {
    let mut eight = [isa.splat(0); 8];
    for index in 0..8 {
        eight[index] = vectors[index * STRIDE];
    }
    for distance in [4, 2, 1] {
        let shift = (distance * STRIDE) as u32;
        let low_halves = isa.splat(u64::MAX / ((1 << shift) + 1));
        for index in 0..8 {
            if index & distance == 0 {
                let (upper, lower) = (eight[index], eight[index + distance]);
                eight[index] = low_halves.select(upper, lower.shl(shift));
                eight[index + distance] = low_halves.select(upper.shr(shift), lower);
            }
        }
    }
    for index in 0..8 {
        vectors[index * STRIDE] = eight[index];
    }
}
