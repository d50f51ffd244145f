//! The classic exercise: one generation of a caller's own matrix, in place.

use num_traits::PrimInt;

use crate::Error;

/// Advances a matrix of 0s and 1s by one generation of Conway's Life, with dead edges.
///
/// It works in place with O(1) extra space: each cell's second bit holds its next state until
/// all are known. For many generations, a [`Board`](crate::Board) is hundreds of times faster.
///
/// ```
/// let mut matrix = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]];
/// bitlife_core::step_matrix(&mut matrix)?;
/// assert_eq!(matrix, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
/// # Ok::<(), bitlife_core::Error>(())
/// ```
///
/// # Errors
/// [`Error::RaggedMatrix`] or [`Error::NotACell`]. The matrix is then untouched.
pub fn step_matrix<T: PrimInt, Row: AsMut<[T]>>(matrix: &mut [Row]) -> Result<(), Error> {
    let width = checked_width(matrix)?;
    let height = matrix.len();
    for y in 0..height {
        for x in 0..width {
            let mut block = 0;
            for row in &mut matrix[y.saturating_sub(1)..height.min(y + 2)] {
                let cells = &row.as_mut()[x.saturating_sub(1)..width.min(x + 2)];
                block += cells.iter().filter(|&&cell| cell & T::one() == T::one()).count();
            }
            // The block of nine counts the cell itself.
            let cell = &mut matrix[y].as_mut()[x];
            if block == 3 || (block == 4 && *cell == T::one()) {
                *cell = *cell | T::one() << 1;
            }
        }
    }
    for cell in matrix.iter_mut().flat_map(AsMut::as_mut) {
        *cell = *cell >> 1;
    }
    Ok(())
}

fn checked_width<T: PrimInt>(matrix: &mut [impl AsMut<[T]>]) -> Result<usize, Error> {
    let expected = matrix.first_mut().map_or(0, |row| row.as_mut().len());
    for (row, cells) in matrix.iter_mut().map(AsMut::as_mut).enumerate() {
        if cells.len() != expected {
            return Err(Error::RaggedMatrix { row, found: cells.len(), expected });
        }
        if let Some(column) = cells.iter().position(|&cell| cell != T::zero() && cell != T::one()) {
            return Err(Error::NotACell { row, column });
        }
    }
    Ok(expected)
}
