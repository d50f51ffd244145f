//! The rule, one cell at a time. Rungs 1 to 4 differ only in where they find a cell's old state.

/// The width and height of a matrix.
pub(super) fn size(matrix: &[Vec<u32>]) -> (usize, usize) {
    (matrix.first().map_or(0, Vec::len), matrix.len())
}

/// Whether the cell at (x, y) lives in the next generation. `was_alive` is asked only about cells
/// within `size`.
pub(super) fn lives(
    (x, y): (usize, usize),
    (width, height): (usize, usize),
    was_alive: impl Fn(usize, usize) -> bool,
) -> bool {
    let mut block = 0;
    for row in y.saturating_sub(1)..height.min(y + 2) {
        for column in x.saturating_sub(1)..width.min(x + 2) {
            block += u32::from(was_alive(column, row));
        }
    }
    let alive = was_alive(x, y);
    let neighbours = block - u32::from(alive);
    neighbours == 3 || (neighbours == 2 && alive)
}
