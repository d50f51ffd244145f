//! What is allocated, and what is refused.

use allocation_counter::measure;
use bitlife_core::{Board, Engine, Error, Grid, Options, Rule, Soup, Universe};

const GRIDS: [&str; 7] = ["T16", "P16,16", "T700,300", "P40000,9", "T9,3000", "K70*,50", "S40"];

fn soup(grid: &str, rule: &str, engine: Engine) -> Universe {
    let (grid, rule) = (grid.parse().unwrap(), rule.parse().unwrap());
    let mut universe = Universe::with_options(grid, rule, &Options::new().engine(engine)).unwrap();
    universe.fill(Soup::new(1)).unwrap();
    universe
}

#[test]
fn a_board_steps_and_trades_words_without_allocating() {
    for grid in GRIDS {
        for rule in ["Life", "HighLife", "B0357/S1246"] {
            let mut board = Board::new(grid.parse().unwrap(), rule.parse().unwrap()).unwrap();
            board.fill(Soup::new(1));
            let mut words = [0; 4];
            let counted = measure(|| {
                for generations in [1, 1, 40] {
                    board.step(generations);
                    board.read_words(3, 2, &mut words);
                    board.write_words(5, &words);
                }
            });
            assert_eq!(counted.count_total, 0, "{board:?}");
        }
    }
}

#[test]
fn a_dense_universe_steps_and_shows_a_window_without_allocating() {
    for grid in GRIDS {
        let mut universe = soup(grid, "Life", Engine::Dense);
        let counted = measure(|| {
            for _ in 0..40 {
                universe.step(1).unwrap();
                universe.read_words(-70, 1, &mut [0; 4]);
            }
        });
        assert_eq!(counted.count_total, 0, "{universe:?}");
    }
}

#[test]
fn the_automatic_engine_allocates_only_now_and_then_on_a_busy_board() {
    let mut universe = soup("T300", "34 Life", Engine::Auto);
    let allocates = |_: &u32| measure(|| universe.step(1).unwrap()).count_total > 0;
    let steps = (0..1000).filter(allocates).count();
    assert!(steps <= 10, "{steps} of 1000 steps allocated");
    assert_eq!(universe.engine(), Engine::Dense);
}

#[test]
fn a_board_fits_in_exactly_the_memory_that_it_says_it_needs() {
    let grid = Grid::torus(2000, 2000).unwrap();
    let bytes = Board::memory_needed(grid, &Options::new()).unwrap();
    assert!((500_000..750_000).contains(&bytes), "{bytes}");
    let within = |limit| Board::with_options(grid, Rule::LIFE, &Options::new().max_memory(limit));
    let counted = measure(|| assert!(within(bytes).is_ok()));
    assert!(counted.bytes_max <= bytes + 4096, "{counted:?} for {bytes}");
    assert!(matches!(
        within(bytes - 1),
        Err(Error::Memory { needed, limit, .. }) if (needed, limit) == (bytes, bytes - 1)
    ));
    assert_eq!(Board::memory_needed(Grid::INFINITE, &Options::new()), None);
}

#[test]
fn a_small_board_does_without_its_copies_where_they_do_not_fit() {
    let grid = Grid::torus(1000, 1000).unwrap();
    let stepped = |options: Options| {
        let mut board = Board::with_options(grid, Rule::LIFE, &options).unwrap();
        board.fill(Soup::new(1));
        board.step(100);
        board.digest()
    };
    assert!(Board::memory_needed(grid, &Options::new()).unwrap() > 250_000);
    assert_eq!(stepped(Options::new().max_memory(250_000)), stepped(Options::new()));
}

#[test]
fn a_soup_beyond_the_limit_is_refused_before_it_is_allocated() {
    for side in [1_000_000, Grid::MAX_SIDE] {
        for engine in [Engine::Auto, Engine::Dense, Engine::Sparse] {
            let options = Options::new().engine(engine).max_memory(1 << 30);
            let counted = measure(|| {
                let error =
                    Universe::with_options(Grid::torus(side, side).unwrap(), Rule::LIFE, &options)
                        .and_then(|mut universe| universe.fill(Soup::new(1)))
                        .unwrap_err();
                assert!(error.to_string().ends_with("the limit is 1.0 GiB"), "{error}");
            });
            assert!(counted.bytes_max < 1 << 20, "{engine}: {counted:?}");
        }
    }
}

#[test]
fn a_board_that_no_machine_can_hold_is_an_error() {
    let grid = Grid::torus(Grid::MAX_SIDE, Grid::MAX_SIDE).unwrap();
    assert!(matches!(Board::new(grid, Rule::LIFE), Err(Error::Allocation { .. })));
}

#[test]
fn a_pattern_that_outgrows_the_limit_stands_at_a_complete_generation() {
    let start = |options: Options| {
        let rule = "B1/S1".parse().unwrap();
        let mut universe = Universe::with_options(Grid::INFINITE, rule, &options).unwrap();
        universe.set(0, 0, true).unwrap();
        universe
    };
    let mut limited = start(Options::new().engine(Engine::Sparse).max_memory(50_000));
    assert!(matches!(limited.step(2000), Err(Error::Memory { limit: 50_000, .. })));
    assert!(limited.generation() > 0 && limited.memory_used() <= 50_000);

    let mut free = start(Options::new());
    free.step(limited.generation()).unwrap();
    assert!(limited.live_cells().eq(free.live_cells()));
}
