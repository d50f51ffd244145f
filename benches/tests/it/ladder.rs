use bitlife_benches::ladder::{MATRIX_RUNGS, Matrix, WordBoard, kernel_rungs, to_matrix};
use bitlife_core::{Board, Grid, Options, Rule, Soup};

const GENERATIONS: u64 = 6;
/// Round the limits of a row integer and of a word.
const WIDTHS: [u64; 13] = [1, 2, 3, 25, 30, 31, 32, 33, 63, 64, 65, 128, 129];
const HEIGHTS: [u64; 4] = [1, 2, 3, 25];

fn soup(width: u64, height: u64, density: f64, options: &Options) -> Board {
    let grid = Grid::bounded(width, height).unwrap();
    let mut board = Board::with_options(grid, Rule::LIFE, options).unwrap();
    board.fill(Soup::new(width * 1000 + height).with_density(density).unwrap());
    board
}

/// Thin, usual and crowded soups of every size up to `max_width`.
fn soups(max_width: usize) -> impl Iterator<Item = Board> {
    let widths = WIDTHS.into_iter().filter(move |&width| width as usize <= max_width);
    let sizes = widths.flat_map(|width| HEIGHTS.map(|height| (width, height)));
    sizes.flat_map(|(w, h)| [0.2, 0.5, 0.9].map(|density| soup(w, h, density, &Options::new())))
}

fn assert_follows(mut engine: Board, name: &str, mut step: impl FnMut() -> Matrix) {
    for generation in 1..=GENERATIONS {
        engine.step(1);
        assert_eq!(step(), to_matrix(&engine), "{name}, {}, at {generation}", engine.grid());
    }
}

#[test]
fn the_matrix_rungs_agree_with_the_engine() {
    for rung in MATRIX_RUNGS {
        for board in soups(rung.max_width) {
            let mut matrix = to_matrix(&board);
            assert_follows(board, rung.name, || {
                (rung.step)(&mut matrix);
                matrix.clone()
            });
        }
    }
}

#[test]
fn the_word_parallel_rung_agrees_with_the_engine() {
    for board in soups(usize::MAX) {
        let mut words = WordBoard::new(&to_matrix(&board));
        assert_follows(board, "words", || {
            words.step();
            words.to_matrix()
        });
    }
}

#[test]
fn every_kernel_rung_agrees_with_the_rung_below() {
    for (width, height) in [(25, 25), (700, 300)] {
        let mut words = WordBoard::new(&to_matrix(&soup(width, height, 0.5, &Options::new())));
        (0..20).for_each(|_| words.step());
        for (name, options) in kernel_rungs() {
            let mut board = soup(width, height, 0.5, &options);
            board.step(20);
            assert!(to_matrix(&board) == words.to_matrix(), "{name} on {width} x {height}");
        }
    }
}

#[test]
fn the_kernel_rungs_climb_from_portable_to_threads() {
    let names: Vec<_> = kernel_rungs().into_iter().map(|(name, _)| name).collect();
    assert_eq!([&names[0], &names[names.len() - 1]], ["7-portable", "7-threads"]);
}

#[test]
fn an_empty_matrix_stays_empty() {
    for empty in [Matrix::new(), vec![Vec::new(); 3]] {
        for rung in MATRIX_RUNGS {
            let mut matrix = empty.clone();
            (rung.step)(&mut matrix);
            assert_eq!(matrix, empty, "{}", rung.name);
        }
        let mut words = WordBoard::new(&empty);
        words.step();
        assert_eq!(words.to_matrix(), empty);
    }
}

#[test]
fn a_row_too_long_for_an_integer_is_refused_rather_than_miscounted() {
    for rung in &MATRIX_RUNGS[2..4] {
        let step = || (rung.step)(&mut [vec![1; rung.max_width + 1]]);
        assert!(std::panic::catch_unwind(step).is_err(), "{}", rung.name);
    }
}
