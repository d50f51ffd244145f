//! Rung 3: a cell is one bit, so the copy of a short row fits in one integer.

use super::neighbourhood::{lives, size};

pub(super) const MAX_WIDTH: usize = u32::BITS as usize;

pub(super) fn step(matrix: &mut [Vec<u32>]) {
    let size @ (width, _) = size(matrix);
    assert!(width <= MAX_WIDTH, "a row of {width} cells does not fit in an integer");
    let old: Vec<u32> = matrix.iter().map(|row| pack(row)).collect();
    for (y, row) in matrix.iter_mut().enumerate() {
        for (x, cell) in row.iter_mut().enumerate() {
            *cell = lives((x, y), size, |x, y| old[y] >> x & 1 == 1).into();
        }
    }
}

/// The integer whose bit x is the row's cell x.
pub(super) fn pack(row: &[u32]) -> u32 {
    row.iter().rev().fold(0, |bits, cell| bits << 1 | cell)
}
