//! What is allocated, and what is refused.

use allocation_counter::measure;
use bitlife_core::{Board, Engine, Error, Grid, Node, Options, Rect, Rule, Soup, Tree, Universe};

const GRIDS: [&str; 7] = ["T16", "P16,16", "T700,300", "P40000,9", "T9,3000", "K70*,50", "S40"];

fn soup(grid: &str, rule: &str, engine: Engine) -> Universe {
    let (grid, rule) = (grid.parse().unwrap(), rule.parse().unwrap());
    let mut universe =
        Universe::with_options(grid, rule, &crate::untimed().engine(engine)).unwrap();
    universe.fill(Soup::new(1)).unwrap();
    universe
}

#[test]
fn a_board_steps_and_reads_and_writes_words_without_allocating() {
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
            let options = crate::untimed().engine(engine).max_memory(1 << 30);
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

/// The most that is allocated at once.
fn peak(work: impl FnOnce()) -> u64 {
    measure(work).bytes_max
}

#[test]
fn a_tree_whose_memos_fill_the_limit_is_measured_within_it() {
    const LIMIT: u64 = 3 << 20;
    let bytes = peak(|| {
        let options = Options::new().engine(Engine::HashLife).max_memory(LIMIT);
        let mut universe = Universe::with_options(Grid::INFINITE, Rule::LIFE, &options).unwrap();
        // Cells far apart take many nodes.
        for n in 0..300 {
            universe.sow(Rect::new(n * n * 977, n << 20, 6, 6), Soup::new(n as u64)).unwrap();
        }
        for _ in 0..20 {
            universe.step(16).unwrap();
            assert!(universe.population() > 0 && universe.as_tree().unwrap().tiles() > 0);
            assert!(universe.bounding_box().is_some() && universe.try_digest().is_ok());
        }
        assert!(universe.memory_used() > LIMIT / 4 * 3);
    });
    // The counter counts a buffer twice while it grows in place.
    assert!(bytes < LIMIT + LIMIT / 8, "{bytes}");
}

#[test]
fn centring_a_tree_keeps_both_trees_and_its_table_within_the_limit() {
    let mut nodes = Vec::new();
    let options = Options::new().engine(Engine::HashLife);
    let mut scattered = Universe::with_options(Grid::INFINITE, Rule::LIFE, &options).unwrap();
    (0..900).for_each(|n| scattered.set(n * n * 977, n << 20, true).unwrap());
    let collect = |node: Node| {
        nodes.push(node);
        Ok::<_, ()>(())
    };
    scattered.as_tree().unwrap().try_for_each_node(collect).unwrap();
    let mut fitted = Vec::new();
    for limit in (400_000..4_000_000).step_by(100_000) {
        let bytes = peak(|| {
            let tree = Tree::from_nodes(&nodes, Rule::LIFE, &options.clone().max_memory(limit));
            fitted.push(tree.and_then(|tree| tree.centered()).is_ok());
        });
        assert!(bytes < limit + 10_000, "{bytes} in {limit}");
    }
    assert!(!fitted[0] && fitted[fitted.len() - 1]);
}

#[test]
fn the_list_of_missing_tiles_counts_against_the_limit() {
    let options = Options::new().engine(Engine::Sparse);
    let mut universe = Universe::with_options(Grid::INFINITE, Rule::LIFE, &options).unwrap();
    (0..20_000).for_each(|n| universe.set(n % 200 * 300, n / 200 * 100, true).unwrap());
    universe.set_max_memory(universe.memory_used() + 10_000).unwrap();
    let bytes = peak(|| assert!(matches!(universe.step(1), Err(Error::Memory { .. }))));
    // Each tile lacks three neighbours, whose places would take 48 bytes.
    assert!(bytes < 20_000 * 24, "{bytes}");
}
