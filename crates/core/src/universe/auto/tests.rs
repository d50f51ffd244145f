//! The choice of engine follows the clock and the pattern, and skipping changes no cell.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::Duration;

use proptest::prelude::*;

use crate::reference::{Cells, World, any_rule, finite_world, seeded};
use crate::universe::tests::{assert_holds, untimed};
use crate::{Board, CycleFinder, Engine, Grid, Options, Rect, Rule, Soup, Span, Universe};

fn soup(grid: &str, options: &Options) -> Universe {
    let mut universe = Universe::with_options(grid.parse().unwrap(), Rule::LIFE, options).unwrap();
    universe.fill(Soup::new(3)).unwrap();
    universe
}

/// The cells after any number of generations, by the reference and the cycle that it finds.
fn after(world: World, rule: Rule, first: u64, cells: Cells, generations: u64) -> Option<Cells> {
    let mut history = vec![cells];
    for now in 1..300 {
        let next = world.step(rule, first + now as u64 - 1, &history[now - 1]);
        if let Some(start) = (now % 2..now).step_by(2).find(|&start| history[start] == next) {
            let index = start as u64 + (generations - start as u64) % (now - start) as u64;
            return Some(history.swap_remove(index as usize));
        }
        history.push(next);
    }
    None
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn auto_skips_to_the_cells_of_the_references_cycle_also_after_an_edit(
        world in finite_world((1..9i64, 1..9i64)), rule in prop_oneof![Just(Rule::LIFE), any_rule()],
        cells: [u64; 2], odd in 0..3000u64,
    ) {
        let mut universe = Universe::with_options(world.grid(), rule, &untimed()).unwrap();
        let (mut expected, generations) = (Cells::new(), 1_000_000_000_000 + odd);
        for cells in cells {
            for (y, x) in (0..64).filter(|i| cells >> i & 1 == 1).map(|i| (i / 8, i % 8)) {
                if world.contains(x, y) {
                    expected.insert((y, x));
                    universe.set(x - world.width / 2, y - world.height / 2, true).unwrap();
                }
            }
            let Some(end) = after(world, rule, universe.generation(), expected, generations) else { break };
            universe.step(generations).unwrap();
            assert_holds(&universe, world, &end);
            expected = end;
        }
    }
}

#[test]
fn auto_skips_the_rest_of_a_soups_ash_with_its_pulsars() {
    let mut auto = soup("T700,600", &untimed());
    let mut dense = soup("T700,600", &untimed().engine(Engine::Dense));
    dense.step(24_000).unwrap();
    let before = dense.clone();
    dense.step(2).unwrap();
    assert!(dense != before, "some oscillator has a longer period, so tiles stay awake");
    dense.step(118).unwrap();
    assert!(dense == before);
    dense.step(7).unwrap();
    auto.step(120_000_000_000_007).unwrap();
    assert!(auto == dense);
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it is slow there")]
fn auto_settles_a_soup_in_two_and_a_half_times_its_boards_memory() {
    let board = Board::memory_needed(Grid::torus(2048, 2048).unwrap(), &untimed()).unwrap();
    let mut auto = soup("T2048,2048", &untimed().max_memory(5 * board / 2));
    let mut dense = soup("T2048,2048", &untimed().engine(Engine::Dense));
    [&mut auto, &mut dense].into_iter().for_each(|universe| universe.step(7000).unwrap());
    assert!(auto.is_table());
    assert!(auto == dense);

    // The search for a cycle needs only room for two boards.
    let mut searched = auto.clone();
    let mut finder = CycleFinder::new(&searched, 2 * board).unwrap();
    assert!(finder.advance(&mut searched, 100_000, || false).unwrap().is_some());

    // A lower limit, or a new soup, brings the board back.
    let mut limited = auto.clone();
    limited.set_max_memory(dense.memory_used()).unwrap();
    assert!(limited.engine() == Engine::Dense && limited == dense);
    for universe in [&mut auto, &mut dense] {
        universe.sow(Rect::new(-1000, -1100, 2000, 2000), Soup::new(5)).unwrap();
        universe.step(600).unwrap();
    }
    assert!(auto.engine() == Engine::Dense && auto == dense);
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it is slow there")]
fn auto_leaves_an_engine_that_the_clock_shows_to_be_slow() {
    thread_local! {
        static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) };
        static TICK: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    }
    let ends_on = |sparse_tick: Duration| {
        let clock = || NOW.replace(NOW.get() + TICK.get());
        let mut universe = soup("T1200,1000", &Options::new().clock(clock));
        let mut engines = Vec::new();
        let watch = |progress: crate::Progress| {
            TICK.set(if progress.engine == Engine::Sparse { sparse_tick } else { Duration::ZERO });
            engines.push(progress.engine);
            ControlFlow::Continue(())
        };
        universe.step_watched(12_000, watch).unwrap();
        (engines.contains(&Engine::Sparse), universe.engine())
    };
    assert_eq!(ends_on(Duration::ZERO), (true, Engine::Sparse));
    assert_eq!(ends_on(Duration::from_secs(1)), (true, Engine::Dense));
}

#[test]
fn auto_finds_hashlife_for_a_regular_pattern_across_short_steps() {
    let mut universe = Universe::with_options(Grid::INFINITE, Rule::LIFE, &untimed()).unwrap();
    for at in (0..2000).map(|glider| 32 * glider) {
        for (y, row) in [0b010, 0b100, 0b111].into_iter().enumerate() {
            universe.insert(Span { x: at, y: at + y as i64, words: &[row] }).unwrap();
        }
    }
    (0..10).for_each(|_| universe.step(100).unwrap());
    assert_eq!((universe.engine(), universe.population()), (Engine::HashLife, 10_000));
    assert_eq!(universe.bounding_box().map(|it| (it.x, it.y)), Some((250, 250)));
}

#[test]
fn auto_finishes_scattered_objects_that_only_a_tree_has_room_for() {
    let mut universe =
        Universe::with_options(Grid::INFINITE, Rule::LIFE, &untimed().max_memory(4 << 20)).unwrap();
    let places = (0..3000).map(|index| (1024 * (index % 60), 1024 * (index / 60)));
    for (x, y) in places.clone() {
        universe.insert(Span { x, y, words: &[0b111] }).unwrap();
    }
    universe.step(1001).unwrap();
    assert!(
        universe.population() == 9000
            && places.into_iter().all(|(x, y)| universe.get(x + 1, y - 1))
    );
}
