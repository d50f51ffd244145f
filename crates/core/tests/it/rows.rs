//! Rows in and out, against single cells.

use bitlife_core::bitvec::prelude::{BitStore, BitVec, Lsb0};
use bitlife_core::{Backend, Board, Engine, Error, Grid, Options, Rule, Soup, Span, Universe};

/// Empty boards of three rows: every back end, plain and twisted, around word and vector sizes.
fn boards() -> impl Iterator<Item = Board> {
    Backend::available().flat_map(|backend| {
        [1, 63, 64, 65, 257, 513, 1100].into_iter().flat_map(move |width| {
            ["P", "K"].map(|letter| {
                let grid = format!("{letter}{width},3").parse().unwrap();
                Board::with_options(grid, Rule::LIFE, &Options::new().backend(backend)).unwrap()
            })
        })
    })
}

fn bit(words: &[u64], x: usize) -> bool {
    words.get(x / 64).is_some_and(|word| word >> (x % 64) & 1 == 1)
}

fn bit_slices_go_in_and_out<T: BitStore>() {
    for mut board in boards() {
        // The row is a part of the caller's bits that starts and ends inside an element.
        let part = 3..3 + board.width();
        let given: BitVec<T, Lsb0> = (0..part.end + 5).map(|x| x * x % 7 < 2).collect();
        board.fill(Soup::new(1));
        board.write_row(1, &given[part.clone()]);
        assert!(part.clone().all(|x| board.get(x - 3, 1) == given[x]), "{board:?}");

        let mut taken = BitVec::<T, Lsb0>::repeat(true, given.len());
        board.read_row(1, &mut taken[part.clone()]);
        assert!((0..taken.len()).all(|x| taken[x] == (given[x] || !part.contains(&x))));
    }
}

#[test]
fn bit_slices_of_any_element_and_alignment_go_in_and_out() {
    bit_slices_go_in_and_out::<u8>();
    bit_slices_go_in_and_out::<usize>();
}

#[test]
fn written_words_replace_the_row_and_nothing_else() {
    for mut board in boards() {
        let width = board.width();
        for length in [0, 1, width / 64 + 2] {
            board.fill(Soup::new(0).with_density(1.0).unwrap());
            let mut words = vec![0; length];
            Soup::new(5).row(0, &mut words);
            board.write_words(1, &words);
            assert!((0..width).all(|x| board.get(x, 1) == bit(&words, x)), "{board:?}");
            let written = (0..width).filter(|&x| bit(&words, x)).count();
            assert_eq!(board.population(), (2 * width + written) as u64, "{board:?}");
        }
    }
}

#[test]
fn words_are_read_from_any_column_and_are_dead_past_the_end() {
    for mut board in boards() {
        board.fill(Soup::new(2));
        let width = board.width();
        for left in [0, width / 3, width - 1] {
            let mut words = [!0; 3];
            board.read_words(left, 2, &mut words);
            let cell = |x: usize| x < width && board.get(x, 2);
            assert!((0..192).all(|x| bit(&words, x) == cell(left + x)), "{board:?} from {left}");
        }
    }
}

#[test]
#[should_panic = "as long as the board is wide"]
fn a_bit_slice_of_another_length_panics() {
    boards().next().unwrap().write_row(0, &BitVec::<u8, Lsb0>::repeat(true, 2));
}

#[test]
#[should_panic = "(0, 3) is outside the 1x3 board"]
fn a_row_outside_the_board_panics() {
    boards().next().unwrap().write_words(3, &[1]);
}

fn universes() -> [Universe; 2] {
    [Engine::Dense, Engine::Sparse].map(|engine| {
        let options = Options::new().engine(engine);
        Universe::with_options(Grid::torus(201, 5).unwrap(), Rule::LIFE, &options).unwrap()
    })
}

#[test]
fn a_window_may_hang_over_any_edge_of_a_universe() {
    for mut universe in universes() {
        universe.fill(Soup::new(3)).unwrap();
        for left in [i64::MIN, -300, -228, -164, -101, -100, -1, 37, 100, 101, i64::MAX - 200] {
            for y in [i64::MIN, -3, -2, 2, 3, i64::MAX] {
                let mut words = [!0; 3];
                universe.read_words(left, y, &mut words);
                let same = |x: usize| bit(&words, x) == universe.get(left + x as i64, y);
                assert!((0..192).all(same), "{universe:?} at ({left}, {y})");
            }
        }
    }
}

#[test]
fn a_span_is_refused_whole_if_a_live_cell_is_off_the_grid() {
    for mut universe in universes() {
        let error = universe.insert(Span { x: 99, y: 0, words: &[0b111] }).unwrap_err();
        assert!(matches!(error, Error::Outside { x: 101, y: 0, .. }), "{error}");
        assert_eq!(universe.population(), 0);

        universe.insert(Span { x: -102, y: 0, words: &[0b100, 0, 0, 1 << 10, 0] }).unwrap();
        assert_eq!(universe.live_cells().collect::<Vec<_>>(), [(-100, 0), (100, 0)]);
    }
}
