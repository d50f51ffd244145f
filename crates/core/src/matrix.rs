//! The classic exercise: one generation of a caller's own matrix, in place.

use std::ops::{Add, BitAnd, Shr};

use crate::Error;

/// Advances a matrix of 0s and 1s, of any integer type, by one generation of Conway's Life. The
/// cells beyond its edges are dead.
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
pub fn step_matrix<T, Row: AsMut<[T]>>(matrix: &mut [Row]) -> Result<(), Error>
where
    T: Copy + Eq + From<bool> + Add<Output = T> + BitAnd<Output = T> + Shr<Output = T>,
{
    let one = T::from(true);
    let width = checked_width(matrix)?;
    let height = matrix.len();
    for y in 0..height {
        for x in 0..width {
            let mut block = 0;
            for row in &mut matrix[y.saturating_sub(1)..height.min(y + 2)] {
                let cells = &row.as_mut()[x.saturating_sub(1)..width.min(x + 2)];
                block += cells.iter().filter(|&&cell| cell & one == one).count();
            }
            // The block of nine counts the cell itself.
            let cell = &mut matrix[y].as_mut()[x];
            if block == 3 || (block == 4 && *cell == one) {
                *cell = *cell + one + one;
            }
        }
    }
    for cell in matrix.iter_mut().flat_map(AsMut::as_mut) {
        *cell = *cell >> one;
    }
    Ok(())
}

fn checked_width<T: Eq + From<bool>>(matrix: &mut [impl AsMut<[T]>]) -> Result<usize, Error> {
    let expected = matrix.first_mut().map_or(0, |row| row.as_mut().len());
    for (row, cells) in matrix.iter_mut().map(AsMut::as_mut).enumerate() {
        if cells.len() != expected {
            return Err(Error::RaggedMatrix { row, found: cells.len(), expected });
        }
        if let Some(column) =
            cells.iter().position(|cell| *cell != false.into() && *cell != true.into())
        {
            return Err(Error::NotACell { row, column });
        }
    }
    Ok(expected)
}
