//! Rung 6: one bit per cell, and adders that count the neighbours of 64 cells at once.

use super::Matrix;
use super::neighbourhood::size;

/// A packed board with a second buffer for the next generation.
///
/// Bit i of a row's word k is cell 64 k + i. A border of dead words surrounds the rows, so that the
/// edges need no case of their own.
#[derive(Debug, Clone)]
pub struct WordBoard {
    width: usize,
    height: usize,
    /// The words in a row, with the border.
    stride: usize,
    cells: Vec<u64>,
    next: Vec<u64>,
}

impl WordBoard {
    /// Packs a matrix.
    pub fn new(matrix: &[Vec<u32>]) -> Self {
        let (width, height) = size(matrix);
        let stride = width.div_ceil(64) + 2;
        let next = vec![0; stride * (height + 2)];
        let mut board = Self { width, height, stride, cells: next.clone(), next };
        for (y, row) in matrix.iter().enumerate() {
            for (x, &cell) in row.iter().enumerate() {
                let index = board.index(x, y);
                board.cells[index] |= u64::from(cell) << (x % 64);
            }
        }
        board
    }

    /// Unpacks the board.
    pub fn to_matrix(&self) -> Matrix {
        let cell = |x: usize, y| (self.cells[self.index(x, y)] >> (x % 64) & 1) as u32;
        (0..self.height).map(|y| (0..self.width).map(|x| cell(x, y)).collect()).collect()
    }

    /// Advances the board by one generation.
    pub fn step(&mut self) {
        let stride = self.stride;
        let inside_last_word = u64::MAX >> (self.width.next_multiple_of(64) - self.width);
        for y in 1..=self.height {
            let [above, row, below] =
                [y - 1, y, y + 1].map(|y| &self.cells[y * stride..][..stride]);
            let next = &mut self.next[y * stride..][..stride];
            for (k, word) in (1..stride - 1).zip(&mut next[1..]) {
                *word = next_word([above, row, below].map(|row| west_middle_east(row, k)));
            }
            next[stride - 2] &= inside_last_word;
        }
        std::mem::swap(&mut self.cells, &mut self.next);
    }

    fn index(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride + 1 + x / 64
    }
}

/// Word k of a row, between the words that hold each of its cells' west and east neighbours.
fn west_middle_east(row: &[u64], k: usize) -> [u64; 3] {
    [row[k] << 1 | row[k - 1] >> 63, row[k], row[k] >> 1 | row[k + 1] << 63]
}

/// The rule, for 64 neighbourhoods side by side.
fn next_word([above, [west, alive, east], below]: [[u64; 3]; 3]) -> u64 {
    let (ones_above, twos_above) = add(above);
    let (ones_beside, twos_beside) = add([west, east, 0]);
    let (ones_below, twos_below) = add(below);
    let (ones, carry) = add([ones_above, ones_beside, ones_below]);
    let (twos, fours) = add([twos_above, twos_beside, twos_below]);
    // The count is ones + 2 (carry + twos) + 4 fours.
    let two_or_three = (carry ^ twos) & !fours;
    two_or_three & (ones | alive)
}

/// A full adder: the low and the high bit of a + b + c.
fn add([a, b, c]: [u64; 3]) -> (u64, u64) {
    (a ^ b ^ c, (a & b) | (c & (a ^ b)))
}
