//! Rung 4: rung 3's integer needs no room of its own, as the row's first cell has bits to spare.
//!
//! ```text
//! first cell:  | old cell 30 | ... | old cell 1 | old cell 0 | new cell 0 |
//!         bit        31                  2            1            0
//! ```

use super::neighbourhood::{lives, size};
use super::row_integers::pack;

pub(super) const MAX_WIDTH: usize = u32::BITS as usize - 1;

pub(super) fn step(matrix: &mut [Vec<u32>]) {
    let size @ (width, height) = size(matrix);
    assert!(width <= MAX_WIDTH, "a row of {width} cells does not fit in its first cell");
    if width == 0 {
        return;
    }
    for row in matrix.iter_mut() {
        row[0] = pack(row) << 1;
    }
    for y in 0..height {
        for x in 0..width {
            let lives = lives((x, y), size, |x, y| matrix[y][0] >> (x + 1) & 1 == 1);
            matrix[y][x] = matrix[y][x] & !1 | u32::from(lives);
        }
    }
    for row in matrix {
        row[0] &= 1;
    }
}
