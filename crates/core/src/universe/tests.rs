//! Every engine matches the reference, when used through [`Universe`].

use proptest::prelude::*;

use super::*;
use crate::reference::{self, Cells, Join, Scoped, World, any_rule, finite_world, seeded};
use crate::simd::Cpu;
use crate::{COORDINATE_LIMIT, Digest, Rect, Soup, Span};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn with(engine: Engine, grid: Grid, rule: Rule) -> Universe {
    Universe::with_options(grid, rule, &untimed().engine(engine)).unwrap()
}

/// With a clock that stands still, the choice of engine is repeatable.
pub(super) fn untimed() -> Options {
    Options::new().clock(|| std::time::Duration::ZERO)
}

fn add_glider(universe: &mut Universe, x: i64, y: i64) {
    GLIDER.iter().for_each(|&(dx, dy)| universe.set(x + dx, y + dy, true).unwrap());
}

/// An empty universe for each engine that can run the grid. The sparse engine and HashLife come
/// once for every back end.
pub(super) fn universes(grid: Grid, rule: Rule) -> Vec<Universe> {
    let sparse = Cpu::all().into_iter().map(|cpu| {
        let mut universe = with(Engine::Sparse, grid, rule);
        universe.state =
            State::Sparse(Box::new(Plane::new(grid, rule, universe.options()).unwrap().on(cpu)));
        universe
    });
    let small = grid.bounds().filter(|bounds| bounds.width < 1000);
    let tree = || Tree::new(rule, &Options::new().engine(Engine::HashLife), 0).unwrap();
    let trees = Cpu::all().into_iter().map(|cpu| tree().on(cpu)).chain([tree().stress_gc()]);
    let trees = trees.filter(|_| grid == Grid::INFINITE).map(Universe::from);
    sparse.chain(small.map(|_| with(Engine::Dense, grid, rule))).chain(trees).collect()
}

pub(super) fn any_world() -> impl Strategy<Value = World> {
    let side = |unit: i64| {
        prop_oneof![1..6i64, (1..4i64, -3..4i64).prop_map(move |(n, off)| n * unit + off)]
    };
    let join = || prop_oneof![Just(Join::Dead), Just(Join::Torus(0, 0))];
    prop_oneof![
        4 => finite_world((side(64), side(16))),
        2 => Just(World { width: 0, height: 0, join: Join::Dead }),
        1 => (side(64), join()).prop_map(|(width, join)| World { width, height: 0, join }),
        1 => (side(16), join()).prop_map(|(height, join)| World { width: 0, height, join }),
        1 => join().prop_map(|join| World { width: 1_000_001, height: 1_000_000, join }),
    ]
}

#[derive(Clone, Debug)]
enum Action {
    Step(u64),
    /// Steps of one generation or more, each of which counts its changes.
    CountedSteps(Vec<u64>),
    /// Sets or clears the cells of an 8 × 8 square.
    Edit {
        x: i64,
        y: i64,
        cells: u64,
        alive: bool,
    },
    Renumber(u64),
}

fn any_action() -> impl Strategy<Value = Action> {
    let near = |unit: i64| (-1..2i64, -9..3i64).prop_map(move |(n, off)| n * unit + off);
    prop_oneof![
        4 => prop_oneof![0..4u64, 0..40u64].prop_map(Action::Step),
        4 => (near(64), near(16), any::<u64>(), prop::bool::weighted(0.8))
            .prop_map(|(x, y, cells, alive)| Action::Edit { x, y, cells, alive }),
        2 => prop::collection::vec(prop_oneof![3 => Just(1), 1 => 1..9u64], 1..12).prop_map(Action::CountedSteps),
        1 => (0..4u64).prop_map(Action::Renumber),
    ]
}

#[track_caller]
pub(super) fn assert_holds(universe: &Universe, world: World, expected: &Cells) {
    let expected: Cells =
        expected.iter().map(|&(y, x)| (y - world.height / 2, x - world.width / 2)).collect();
    assert!(
        universe.live_cells().map(|(x, y)| (y, x)).eq(expected.iter().copied()),
        "{universe:?}"
    );
    assert_eq!(universe.population(), expected.len() as u64);
    assert_eq!(
        universe.bounding_box().map(|b| (b.x, b.y, b.width, b.height)),
        reference::bounding_box(&expected)
    );

    let &(y, x) = expected.iter().nth(expected.len() / 2).unwrap_or(&(0, 0));
    let (window, mut seen) = (Rect::new(x - 70, y - 9, 75, 20), Vec::new());
    let collect = |span: Span<'_>| {
        seen.extend(span.cells().map(|(x, y)| (y, x)));
        Ok::<_, ()>(())
    };
    universe.try_for_each_span(window, collect).unwrap();
    assert!(seen.iter().eq(expected.iter().filter(|&&(y, x)| window.contains(x, y))));
    let mut words = [!0; 2];
    universe.read_words(x - 70, y, &mut words);
    let row = Span { x: x - 70, y, words: &words }.cells().map(|(x, y)| (y, x));
    assert!(row.eq(expected.range((y, x - 70)..(y, x + 58)).copied()));
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn every_engine_equals_the_reference_through_steps_and_edits(
        world in any_world(), rule in any_rule(), actions in prop::collection::vec(any_action(), 1..12),
    ) {
        let mut universes = universes(world.grid(), rule);
        let (mut expected, mut generation, mut touched) = (Cells::new(), 0, false);
        let wrap = |v: i64, side: i64| if side == 0 { v } else { v.rem_euclid(side) };
        for action in actions {
            match action {
                Action::Step(count) => {
                    for _ in 0..count {
                        touched |= world.touches_edge(&expected);
                        expected = world.step(rule, generation, &expected);
                        touched |= world.touches_edge(&expected);
                        generation += 1;
                    }
                    universes.iter_mut().for_each(|universe| universe.step(count).unwrap());
                }
                Action::CountedSteps(counts) => for count in counts {
                    let mut earlier = Cells::new();
                    for _ in 0..count {
                        let later = world.step(rule, generation, &expected);
                        touched |= world.touches_edge(&expected) || world.touches_edge(&later);
                        (earlier, expected, generation) = (expected, later, generation + 1);
                    }
                    for universe in &mut universes {
                        universe.start_counting_changes();
                        universe.step(count).unwrap();
                        universe.stop_counting_changes();
                        prop_assert_eq!(universe.changes(), Some(reference::changes(&earlier, &expected)), "{:?}", universe);
                    }
                },
                Action::Edit { x, y, cells, alive } => for i in (0..64).filter(|i| cells >> i & 1 == 1) {
                    let (x, y) = (wrap(x + i % 8, world.width), wrap(y + i / 8, world.height));
                    if alive { expected.insert((y, x)) } else { expected.remove(&(y, x)) };
                    let (x, y) = (x - world.width / 2, y - world.height / 2);
                    for universe in &mut universes {
                        match alive && i % 2 == 0 {
                            true => universe.insert(Span { x: x - 70, y, words: &[0, 1 << 6] }).unwrap(),
                            false => universe.set(x, y, alive).unwrap(),
                        }
                    }
                },
                Action::Renumber(number) => {
                    generation = number;
                    universes.iter_mut().for_each(|universe| universe.set_generation(number));
                }
            }
            for universe in &universes {
                assert_holds(universe, world, &expected);
                prop_assert_eq!((universe.generation(), universe.digest()), (generation, universes[0].digest()));
                prop_assert_eq!(universe.touched_edge(), touched);
            }
        }
    }
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it is slow there")]
fn a_long_run_with_sleeping_and_swept_tiles_equals_the_dense_one_on_any_threads() {
    for suffix in ["T2100,1700", "P1901,1807", "K700*+1,501", "S500"] {
        let run = |engine, threads| {
            let options = Options::new().engine(engine).executor(Scoped(threads));
            let mut universe =
                Universe::with_options(suffix.parse().unwrap(), Rule::LIFE, &options).unwrap();
            universe.fill(Soup::new(3)).unwrap();
            [41, 700].map(|generations| {
                universe.step(generations).unwrap();
                (universe.digest(), universe.population(), universe.bounding_box())
            })
        };
        let dense = run(Engine::Dense, 1);
        assert_eq!(run(Engine::Sparse, 1), dense, "{suffix}");
        assert_eq!(run(Engine::Sparse, 3), dense, "{suffix}");
    }
}

#[test]
fn auto_goes_sparse_as_a_soup_settles_and_dense_when_a_new_soup_is_added() {
    let grid = Grid::torus(600, 500).unwrap();
    let mut pair = [Engine::Auto, Engine::Dense].map(|engine| with(engine, grid, Rule::LIFE));
    pair.iter_mut().for_each(|universe| universe.fill(Soup::new(4)).unwrap());
    let mut engines = vec![];
    for round in 0..400 {
        for universe in &mut pair {
            for y in (-250..250).filter(|_| round == 390) {
                let mut words = [0; 9];
                Soup::new(5).row(y as u64, &mut words);
                universe.insert(Span { x: -300, y, words: &words }).unwrap();
            }
            universe.step(51).unwrap();
        }
        assert_eq!(pair[0].digest(), pair[1].digest());
        engines.push(pair[0].engine());
    }
    engines.dedup();
    assert_eq!(engines, [Engine::Dense, Engine::Sparse, Engine::Dense]);
}

#[test]
fn auto_stays_dense_when_the_tiles_would_not_fit() {
    let grid = Grid::torus(600, 500).unwrap();
    let limit = Board::memory_needed(grid, &Options::new()).unwrap() + 1000;
    let mut universe =
        Universe::with_options(grid, Rule::LIFE, &Options::new().max_memory(limit)).unwrap();
    universe.fill(Soup::new(4)).unwrap();
    universe.step(20_000).unwrap();
    assert_eq!(universe.engine(), Engine::Dense);
}

#[test]
fn gliders_fly_in_constant_memory_however_far_apart() {
    let mut universe = with(Engine::Sparse, Grid::INFINITE, Rule::LIFE);
    add_glider(&mut universe, 0, 0);
    add_glider(&mut universe, -1_000_000_000, 0);
    for _ in 0..20 {
        universe.step(20_000).unwrap();
        assert!(universe.memory_used() < 100_000);
    }
    assert_eq!(universe.bounding_box(), Some(Rect::new(-999_900_000, 100_000, 1_000_000_003, 3)));
}

#[test]
fn a_settled_pattern_skips_to_any_generation() {
    for grid in [Grid::INFINITE, Grid::torus(1000, 1000).unwrap()] {
        let mut universe = with(Engine::Auto, grid, Rule::LIFE);
        universe.insert(Span { x: -1, y: 0, words: &[0b111] }).unwrap();
        universe.step(u64::MAX).unwrap();
        assert_eq!(universe.bounding_box(), Some(Rect::new(0, -1, 1, 3)));
        assert_eq!(universe.step(1), Err(Error::GenerationLimit));
    }
}

#[test]
fn outgrowing_the_memory_leaves_the_last_complete_generation() {
    let seeded = |options: Options| {
        let mut universe =
            Universe::with_options(Grid::INFINITE, "Seeds".parse().unwrap(), &options).unwrap();
        add_glider(&mut universe, 0, 0);
        universe.insert(Span { x: 5, y: 1, words: &[0b1101011] }).unwrap();
        universe
    };
    let (mut limited, mut free) =
        (seeded(Options::new().max_memory(50_000)), seeded(Options::new()));
    for _ in 0..2 {
        assert!(matches!(limited.step(10_000), Err(Error::Memory { limit: 50_000, .. })));
    }
    assert!(limited.generation() > 50 && limited.memory_used() <= 50_000);
    free.step(limited.generation()).unwrap();
    assert_eq!(limited.digest(), free.digest());
}

#[test]
fn reaching_the_end_of_the_coordinates_is_an_error() {
    let mut universe = with(Engine::Auto, Grid::INFINITE, Rule::LIFE);
    add_glider(&mut universe, COORDINATE_LIMIT - 100, 0);
    assert_eq!(universe.step(1000), Err(Error::CoordinateLimit));
    assert_eq!(
        (universe.population(), universe.bounding_box().unwrap().right()),
        (5, COORDINATE_LIMIT)
    );
    for x in [i64::MIN, -COORDINATE_LIMIT - 1, COORDINATE_LIMIT, i64::MAX] {
        assert_eq!(universe.set(x, 0, true), Err(Error::Outside { x, y: 0 }));
        assert!(universe.insert(Span { x, y: 0, words: &[1, 1] }).is_err());
        assert!(!universe.get(x, x));
        universe.read_words(x, 0, &mut [0; 2]);
    }
}

#[test]
fn a_large_grid_starts_sparse_and_goes_dense_as_it_is_filled() {
    let mut universe = with(Engine::Auto, Grid::torus(16_384, 16_384).unwrap(), Rule::LIFE);
    assert_eq!(universe.engine(), Engine::Sparse);
    let spans = (0..400).map(|y| Span { x: -8192, y, words: &[0b1011; 256] });
    spans.clone().for_each(|span| universe.insert(span).unwrap());
    assert_eq!(
        (universe.engine(), universe.digest()),
        (Engine::Dense, spans.map(Digest::of).sum())
    );
}

#[test]
fn auto_finishes_within_any_limit_that_the_board_fits() {
    let grid = Grid::torus(1024, 1024).unwrap();
    let limit = 2 * Board::memory_needed(grid, &Options::new()).unwrap();
    let [auto, dense] = [Engine::Auto, Engine::Dense].map(|engine| {
        let options = untimed().engine(engine).max_memory(limit);
        let mut universe = Universe::with_options(grid, "Maze".parse().unwrap(), &options).unwrap();
        [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]
            .into_iter()
            .for_each(|(x, y)| universe.set(x, y, true).unwrap());
        universe.step(200).unwrap();
        assert_eq!(universe.engine() == Engine::Sparse, engine == Engine::Auto);
        universe.step(4000).unwrap();
        universe.digest()
    });
    assert_eq!(auto, dense);
}

#[test]
fn a_pattern_that_has_died_skips_to_any_generation() {
    let mut universe = with(Engine::Auto, Grid::torus(256, 256).unwrap(), Rule::LIFE);
    universe.set(0, 0, true).unwrap();
    universe.step(1 << 60).unwrap();
    assert_eq!((universe.generation(), universe.population()), (1 << 60, 0));
}

#[test]
fn auto_keeps_a_thin_busy_board_dense() {
    for (width, height) in [(4, 20_000), (20_000, 4)] {
        let mut universe =
            with(Engine::Auto, Grid::torus(width, height).unwrap(), "Seeds".parse().unwrap());
        universe.fill(Soup::new(1)).unwrap();
        for _ in 0..10 {
            universe.step(32).unwrap();
            assert_eq!(universe.engine(), Engine::Dense);
        }
    }
}
