//! Rung 2: no copy. A cell that changes takes a state that still tells what it was.

use super::neighbourhood::{lives, size};

const ALIVE: u32 = 1;
const DYING: u32 = 2;
const BEING_BORN: u32 = 3;

pub(super) fn step(matrix: &mut [Vec<u32>]) {
    let size @ (width, height) = size(matrix);
    for y in 0..height {
        for x in 0..width {
            let lives = lives((x, y), size, |x, y| matches!(matrix[y][x], ALIVE | DYING));
            match (matrix[y][x] == ALIVE, lives) {
                (true, false) => matrix[y][x] = DYING,
                (false, true) => matrix[y][x] = BEING_BORN,
                _ => {}
            }
        }
    }
    for cell in matrix.iter_mut().flatten() {
        *cell = matches!(*cell, ALIVE | BEING_BORN).into();
    }
}
