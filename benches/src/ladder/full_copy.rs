//! Rung 1: copy the matrix, read the copy, and write the original.

use super::neighbourhood::{lives, size};

pub(super) fn step(matrix: &mut [Vec<u32>]) {
    let size = size(matrix);
    let old = matrix.to_vec();
    for (y, row) in matrix.iter_mut().enumerate() {
        for (x, cell) in row.iter_mut().enumerate() {
            *cell = lives((x, y), size, |x, y| old[y][x] == 1).into();
        }
    }
}
