//! Seven ways to advance B3/S23 between dead edges, from the obvious one to bitlife's.
//!
//! | rung | idea | extra space |
//! |---|---|---|
//! | 1 | read from a full copy of the matrix | a matrix |
//! | 2 | in place, with the extra states 2 and 3 | none |
//! | 3 | one integer per row as the copy | an integer per row |
//! | 4 | that integer kept in the row's own first cell | none |
//! | 5 | the next state in each cell's second bit | none |
//! | 6 | 64 cells at a time, with adders, shifts and two buffers | a packed board |
//! | 7 | bitlife's kernel: portable, then SIMD, then on threads | a few rows |
//!
//! Rungs 1 to 5 are [`MATRIX_RUNGS`], rung 6 is [`WordBoard`] and rung 7 is [`kernel_rungs`].

mod extra_states;
mod first_cell;
mod full_copy;
mod neighbourhood;
mod row_integers;
mod word_parallel;

use bitlife_core::{Backend, Board, Options};
use bitlife_par::Threads;

pub use self::word_parallel::WordBoard;

/// Rows of equal length, holding 0 for a dead cell and 1 for a live one.
pub type Matrix = Vec<Vec<u32>>;

/// A rung that works on a matrix with an integer for each cell.
#[derive(Debug, Clone, Copy)]
pub struct MatrixRung {
    /// Its number and its idea.
    pub name: &'static str,
    /// The longest row that it can hold.
    pub max_width: usize,
    /// Advances the matrix by one generation.
    pub step: fn(&mut [Vec<u32>]),
}

/// Rungs 1 to 5.
pub const MATRIX_RUNGS: [MatrixRung; 5] = [
    MatrixRung { name: "1-full-copy", max_width: usize::MAX, step: full_copy::step },
    MatrixRung { name: "2-extra-states", max_width: usize::MAX, step: extra_states::step },
    MatrixRung {
        name: "3-row-integers",
        max_width: row_integers::MAX_WIDTH,
        step: row_integers::step,
    },
    MatrixRung { name: "4-first-cell", max_width: first_cell::MAX_WIDTH, step: first_cell::step },
    MatrixRung { name: "5-second-bit", max_width: usize::MAX, step: second_bit },
];

/// Rung 5 is part of the library.
fn second_bit(matrix: &mut [Vec<u32>]) {
    bitlife_core::step_matrix(matrix).expect("a rectangle of 0s and 1s");
}

/// The steps of rung 7 by name: each back end that this CPU has, then the best on every core.
pub fn kernel_rungs() -> Vec<(String, Options)> {
    let mut backends: Vec<_> = Backend::available().collect();
    backends.sort_by_key(|&backend| (backend != Backend::Portable, backend == Backend::best()));
    let serial = backends.into_iter().map(|b| (format!("7-{b}"), Options::new().backend(b)));
    let threaded = ("7-threads".to_owned(), Options::new().executor(Threads::current()));
    serial.chain([threaded]).collect()
}

/// The cells of a board, as the lower rungs take them.
pub fn to_matrix(board: &Board) -> Matrix {
    let row = |y| (0..board.width()).map(|x| u32::from(board.get(x, y))).collect();
    (0..board.height()).map(row).collect()
}
