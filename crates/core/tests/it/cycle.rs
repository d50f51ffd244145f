//! Cycle finding, against known answers and against remembering every generation.

use std::cell::Cell;
use std::collections::HashMap;

use bitlife_core::{Cycle, CycleFinder, Engine, Error, Grid, Options, Rule, Soup, Universe};

const BLINKER: &str = "ooo";
const GLIDER: &str = ".o./..o/ooo";
const SPACESHIP: &str = ".o..o/o..../o...o/oooo.";

/// Draws rows of `o` and `.`, separated by `/`.
fn draw(universe: &mut Universe, picture: &str, (left, top): (i64, i64)) {
    for (y, row) in (top..).zip(picture.split('/')) {
        for (x, _) in (left..).zip(row.chars()).filter(|cell| cell.1 == 'o') {
            universe.set(x, y, true).unwrap();
        }
    }
}

fn pattern(picture: &str, grid: &str) -> Universe {
    let mut universe = Universe::new(grid.parse().unwrap(), Rule::LIFE).unwrap();
    draw(&mut universe, picture, (-1, -1));
    universe
}

fn search(universe: &mut Universe, limit: u64) -> Option<Cycle> {
    CycleFinder::new(universe, u64::MAX).unwrap().advance(universe, limit, || false).unwrap()
}

/// The period, the displacement, and the generation of the stop.
fn answer(mut universe: Universe) -> (u64, (i64, i64), u64) {
    let cycle = search(&mut universe, 100_000).expect("a cycle");
    assert_eq!(cycle.is_dead(), universe.population() == 0 && !universe.rule().is_literal_b0());
    (cycle.period(), cycle.displacement(), universe.generation())
}

/// The first repeat on a finite grid, as its period and generation, from a list of every state.
fn first_repeat(mut universe: Universe, alternates: bool) -> (u64, u64) {
    let mut seen = HashMap::new();
    loop {
        let (now, cells) = (universe.generation(), universe.live_cells().collect::<Vec<_>>());
        if cells.is_empty() && !universe.rule().is_literal_b0() {
            return (1, now);
        }
        if let Some(then) = seen.insert((cells, alternates && now % 2 == 1), now) {
            return (now - then, now);
        }
        universe.step(1).unwrap();
    }
}

#[test]
fn known_patterns_have_their_known_periods_and_displacements() {
    assert_eq!(answer(pattern("oo/oo", "")), (1, (0, 0), 1));
    assert_eq!(answer(pattern(BLINKER, "")), (2, (0, 0), 2));
    assert_eq!(answer(pattern("oooooooooo", "")).0, 15);
    assert_eq!(answer(pattern(GLIDER, "")), (4, (1, 1), 4));
    assert_eq!(answer(pattern(SPACESHIP, "")), (4, (-2, 0), 4));
    assert_eq!(answer(pattern(GLIDER, ":T8,8")), (32, (0, 0), 32));
}

#[test]
fn a_pattern_that_dies_stops_as_it_dies() {
    let mut diehard = pattern("......o./oo....../.o...ooo", "");
    assert!(search(&mut diehard, 1000).unwrap().is_dead());
    assert_eq!(diehard.generation(), 130);
    assert_eq!(answer(pattern("", ":T9,9")), (1, (0, 0), 0));
}

#[test]
fn displacement_counts_only_along_the_infinite_side_of_a_tube() {
    assert_eq!(answer(pattern(GLIDER, ":T0,20")), (80, (20, 0), 80));
    assert_eq!(answer(pattern(GLIDER, ":T7,0")), (28, (0, 7), 28));
    assert_eq!(answer(pattern(SPACESHIP, ":P0,20")), (4, (-2, 0), 4));
}

#[test]
fn a_fleet_is_recognised_wherever_it_lies_across_words_and_tiles() {
    for left in (-70..70).chain([-(1 << 61), 1 << 61]) {
        let mut fleet = pattern("", "");
        for (x, y) in [(0, 0), (61, 1), (125, -1), (-1_000_000_007, 200)] {
            draw(&mut fleet, GLIDER, (left + x, left + y));
        }
        assert_eq!(answer(fleet), (4, (1, 1), 4), "{left}");
    }
}

#[test]
fn parts_that_move_apart_never_repeat() {
    let mut universe = pattern(GLIDER, "");
    draw(&mut universe, BLINKER, (-20, -20));
    assert_eq!(search(&mut universe, 10_000), None);
    assert_eq!(universe.generation(), 10_000);
}

#[test]
fn small_soups_stop_at_their_first_repeat_on_every_grid_and_engine() {
    let rule = |text: &str| text.parse::<Rule>().unwrap();
    let rules = [
        (Rule::LIFE, false),
        (rule("B3678/S34678"), false),
        (rule("B0123478/S01234678").with_emulated_b0(), false),
        (rule("B01245/S0125").with_emulated_b0(), true),
        (rule("B0/S").with_emulated_b0(), true),
        (rule("B0/S"), false),
    ];
    for (rule, alternates) in rules {
        for (seed, grid) in (0..).zip([":T5,4", ":P4,5", ":T5+2,4", ":K5*,4", ":C4,4", ":S4"]) {
            for engine in [Engine::Auto, Engine::Dense] {
                let options = Options::new().engine(engine);
                let mut soup =
                    Universe::with_options(grid.parse().unwrap(), rule, &options).unwrap();
                soup.fill(Soup::new(seed)).unwrap();
                soup.set_generation(seed);
                let (period, generation) = first_repeat(soup.clone(), alternates);
                assert_eq!(answer(soup), (period, (0, 0), generation), "{rule}{grid}");
            }
        }
    }
    for (seed, engine) in (0..6).zip([Engine::Dense, Engine::Sparse].into_iter().cycle()) {
        let (grid, options) = (Grid::torus(67, 20).unwrap(), Options::new().engine(engine));
        let mut soup = Universe::with_options(grid, Rule::LIFE, &options).unwrap();
        soup.fill(Soup::new(seed)).unwrap();
        let (period, generation) = first_repeat(soup.clone(), false);
        assert_eq!(answer(soup), (period, (0, 0), generation), "{seed}");
    }
}

#[test]
fn an_empty_board_under_a_literal_b0_is_not_dead() {
    let rule = "B0/S".parse::<Rule>().unwrap();
    assert_eq!(answer(Universe::new(Grid::torus(5, 5).unwrap(), rule).unwrap()), (2, (0, 0), 2));
}

#[test]
fn a_period_longer_than_the_opening_is_the_least_however_the_search_is_split() {
    // The glider is home when it has gone a whole number of times round both ways.
    let glider = pattern(GLIDER, ":T71,67");
    let (period, _, stop) = answer(glider.clone());
    assert_eq!(period, 4 * 71 * 67);
    assert!((period..period + 128).contains(&stop));

    let mut universe = glider;
    let mut finder = CycleFinder::new(&universe, u64::MAX).unwrap();
    let mut chunks = [0, 1, 37, 1000].into_iter().cycle();
    let cycle = chunks.find_map(|n| finder.advance(&mut universe, n, || false).unwrap()).unwrap();
    assert_eq!((cycle.period(), universe.generation()), (period, stop));
}

#[test]
fn a_cycle_seen_only_in_samples_is_reduced_to_its_least_period() {
    // The glider takes about 10,000 generations to reach the corner, and ends there as a block.
    let mut universe = pattern(GLIDER, ":P5000,5000");
    draw(&mut universe, "oooooooooo", (-100, 100));
    let (period, first) = first_repeat(universe.clone(), false);
    assert!(period == 15 && first > 9000);
    let (period, _, stop) = answer(universe);
    assert_eq!(period, 15);
    assert!((first..first + first / 8 + 128).contains(&stop), "{first} {stop}");
}

#[test]
fn an_interrupted_search_goes_on_to_the_same_answer() {
    for polls in 0..45 {
        let mut universe = pattern(GLIDER, ":T8,8");
        let mut finder = CycleFinder::new(&universe, u64::MAX).unwrap();
        let asked = Cell::new(0);
        let early = finder.advance(&mut universe, 100, || asked.replace(asked.get() + 1) >= polls);
        assert_eq!(universe.generation(), polls.min(32));
        assert!(polls > 32 || early.unwrap().is_none());
        let cycle = finder.advance(&mut universe, 100, || false).unwrap().unwrap();
        assert_eq!((cycle.period(), universe.generation()), (32, 32));
    }
}

#[test]
fn a_cycle_at_the_last_generation_is_still_confirmed() {
    let mut blinker = pattern(BLINKER, "");
    blinker.set_generation(u64::MAX - 2);
    assert_eq!(search(&mut blinker, 2).unwrap().period(), 2);
}

#[test]
fn a_search_without_room_for_the_copy_is_refused() {
    let mut universe = pattern(BLINKER, "");
    let used = universe.memory_used();
    assert!(matches!(CycleFinder::new(&universe, 2 * used - 1), Err(Error::Memory { .. })));

    let mut finder = CycleFinder::new(&universe, 2 * used).unwrap();
    (1..2000).for_each(|n| draw(&mut universe, BLINKER, (1000 * n, 0)));
    assert!(matches!(finder.advance(&mut universe, 10, || false), Err(Error::Memory { .. })));
    assert_eq!(universe.generation(), 2);
}
