//! Patterns and runs that only HashLife can manage, and how `auto` finds that out.

use std::cell::Cell;
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::time::Duration;

use bitlife_core::{
    CycleFinder, Digest, Engine, Error, Grid, Node, Options, Rect, Rule, Soup, Span, Tree, Universe,
};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

/// Gosper's gun, a row to a word.
const GUN: [u64; 9] = [
    0x0100_0000,
    0x0140_0000,
    0xc_0030_3000,
    0xc_0030_8800,
    0x0031_0403,
    0x0143_4403,
    0x0101_0400,
    0x8800,
    0x3000,
];

fn plane(rule: &str, rows: &[u64], options: &Options) -> Universe {
    let mut universe =
        Universe::with_options(Grid::INFINITE, rule.parse().unwrap(), options).unwrap();
    for (&word, y) in rows.iter().zip(0..) {
        universe.insert(Span { x: 0, y, words: &[word] }).unwrap();
    }
    universe
}

/// A square of level `top` that is tiled with one 8 × 8 leaf.
fn tiled(leaf: u64, top: u16) -> Universe {
    let branches = (4..=top).map(|level| Node::Branch(level, [u32::from(level) - 3; 4]));
    let nodes: Vec<_> = [Node::Leaf(leaf)].into_iter().chain(branches).collect();
    Tree::from_nodes(&nodes, Rule::LIFE, &Options::new()).unwrap().into()
}

/// The engines that a step goes through, and the generations at which they took over.
fn engines(
    universe: &mut Universe,
    generations: u64,
    until: impl Fn(&[(Engine, u64)]) -> bool,
) -> Vec<(Engine, u64)> {
    let mut engines = vec![(universe.engine(), universe.generation())];
    let stepped = universe.step_watched(generations, |now| {
        engines.push((now.engine, now.generation));
        engines.dedup_by_key(|(engine, _)| *engine);
        assert!(now.memory_used < 200 << 20, "the step should have been stopped long ago");
        if until(&engines) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    stepped.map(|()| engines).unwrap()
}

#[test]
fn auto_runs_a_gun_for_a_quintillion_generations() {
    let mut gun = plane("Life", &GUN, &Options::new());
    // The gun has 36 cells, and adds a glider of five in each period of 30.
    gun.step(999_999_999_999_999_990).unwrap();
    assert_eq!(
        (gun.engine(), gun.population()),
        (Engine::HashLife, 36 + 999_999_999_999_999_990 / 6)
    );
    assert!(matches!(gun.try_digest(), Err(Error::TooManyCells { .. })));
    let mut top = [0];
    gun.read_words(0, 0, &mut top);
    assert_eq!(top, [GUN[0]]);
}

#[test]
fn auto_tries_the_tree_on_chaos_leaves_it_and_does_so_again_in_the_same_way() {
    let options = crate::untimed();
    let run = || engines(&mut plane("Seeds", &GUN, &options), 1 << 40, |seen| seen.len() == 3);
    let seen = run();
    assert_eq!(
        seen.iter().map(|it| it.0).collect::<Vec<_>>(),
        [Engine::Sparse, Engine::HashLife, Engine::Sparse]
    );
    assert_eq!(seen, run());
}

#[test]
fn a_tree_in_too_little_memory_finishes_or_fails_but_does_not_stall() {
    for limit in [40_000, 80_000] {
        let mut gun =
            plane("Life", &GUN, &Options::new().engine(Engine::HashLife).max_memory(limit));
        match gun.step(6000) {
            Ok(()) => assert_eq!(gun.population(), 1036),
            Err(error) => assert!(matches!(error, Error::Memory { .. }) && limit < 80_000),
        }
    }
}

#[test]
fn a_large_digest_is_the_sum_of_its_spans() {
    let (blocks, mut expected) = (tiled(1, 14), Digest::default());
    let add = |span: Span<'_>| {
        expected = expected + Digest::of(span);
        Ok::<_, ()>(())
    };
    blocks.try_for_each_span(Rect::ALL, add).unwrap();
    assert_eq!(blocks.try_digest(), Ok(expected));
}

#[test]
fn auto_leaves_other_grids_to_the_other_engines_and_forcing_it_there_is_an_error() {
    for grid in ["T64,64", "T0,64", "P64,0"].map(|suffix| suffix.parse::<Grid>().unwrap()) {
        let forced =
            Universe::with_options(grid, Rule::LIFE, &Options::new().engine(Engine::HashLife));
        assert_eq!(forced.unwrap_err(), Error::NeedsInfinitePlane);
        let mut universe = Universe::new(grid, Rule::LIFE).unwrap();
        for (word, y) in [0b010, 0b100, 0b111].into_iter().zip(0..) {
            universe.insert(Span { x: 0, y, words: &[word] }).unwrap();
        }
        assert!(
            engines(&mut universe, 200_000, |_| false).iter().all(|it| it.0 != Engine::HashLife)
        );
    }
}

#[test]
fn a_step_that_would_never_end_stops_on_every_engine_at_a_complete_generation() {
    for engine in [Engine::Dense, Engine::Sparse, Engine::HashLife] {
        let start = || {
            let options = Options::new().engine(engine);
            if engine != Engine::Dense {
                return plane("Seeds", &GUN, &options);
            }
            let mut board =
                Universe::with_options(Grid::torus(2048, 2048).unwrap(), Rule::LIFE, &options)
                    .unwrap();
            board.fill(Soup::new(1)).map(|()| board).unwrap()
        };
        let (mut stopped, mut unbroken, mut last) = (start(), start(), 0);
        let stepped = stopped.step_watched(u64::MAX, |now| {
            last = now.generation;
            if last > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert_eq!((stepped, stopped.generation()), (Ok(()), last));
        stopped.step(5).unwrap();
        unbroken.step(last + 5).unwrap();
        assert_eq!(stopped.digest(), unbroken.digest(), "{engine}");
    }
}

#[test]
fn a_population_past_64_bits_is_exact_and_can_be_edited_and_drawn() {
    let mut full = tiled(u64::MAX, 62);
    assert_eq!((full.population(), full.exact_population()), (u64::MAX, 1 << 124));
    full.set(12_345, -678, false).unwrap();
    assert_eq!((full.get(12_345, -678), full.exact_population()), (false, (1 << 124) - 1));

    let side = 1_000_000_000_000_003;
    let mut counts = [0; 4];
    let region = Rect::new(-7, -(side as i64), 2 * side, 2 * side);
    full.as_tree().unwrap().count_blocks(region, NonZeroU64::new(side).unwrap(), &mut counts);
    let block = u128::from(side).pow(2);
    assert_eq!(counts, [block - 1, block, block, block]);
}

#[test]
fn a_cycle_is_found_among_too_many_cells_to_list() {
    for (leaf, period, displacement) in [(0x07_00, 2, (0, 0)), (0x07_0402, 4, (1, 1))] {
        let mut universe = tiled(leaf, 50);
        let mut finder = CycleFinder::new(&universe, u64::MAX).unwrap();
        let cycle = finder.advance(&mut universe, 100, || false).unwrap().unwrap();
        assert_eq!((cycle.period(), cycle.displacement()), (period, displacement));
    }
}

/// Options whose clock jumps as erratically as a busy machine's, but alike for one seed.
fn with_erratic_clock(seed: u64) -> Options {
    thread_local! {
        /// The seed, and the nanoseconds so far.
        static CLOCK: Cell<(u64, u64)> = const { Cell::new((0, 0)) };
    }
    CLOCK.set((seed, 0));
    Options::new().clock(|| {
        let (seed, now) = CLOCK.get();
        let random = SplitMix64::seed_from_u64((seed << 40) ^ now).next_u64();
        let now = now + (1024 << (random % (6 + seed % 12)));
        CLOCK.set((seed, now));
        Duration::from_nanos(now)
    })
}

/// Tries 18 memory limits, from `max_limit`, which must be enough, down to one that no engine fits.
fn assert_auto_finishes_where_any_engine_does(
    max_limit: u64,
    run: impl Fn(&Options) -> Result<Universe, Error>,
) {
    let digest = run(&Options::new()).unwrap().digest();
    let mut finished = Vec::new();
    for limit in std::iter::successors(Some(max_limit), |limit| Some(limit * 5 / 6)).take(18) {
        let within = |options: Options| run(&options.max_memory(limit)).map(|it| it.digest());
        let engines = [Engine::Dense, Engine::Sparse, Engine::HashLife].into_iter();
        let forced =
            engines.map(|engine| within(Options::new().engine(engine))).find_map(Result::ok);
        if let Some(forced) = forced {
            assert_eq!(forced, digest);
            for seed in [0, 203, 263] {
                assert_eq!(within(with_erratic_clock(seed)), Ok(digest), "{limit}, {seed}");
            }
        }
        finished.push(forced.is_some());
    }
    assert!(finished[0] && !finished[17], "{finished:?}");
}

#[test]
fn auto_finishes_a_board_within_every_limit_that_one_engine_can() {
    for (side, density, max_limit) in [(1024, 0.05, 1_000_000), (4096, 0.000_02, 3_000_000)] {
        assert_auto_finishes_where_any_engine_does(max_limit, |options| {
            let mut universe =
                Universe::with_options(Grid::torus(side, side)?, Rule::LIFE, options)?;
            universe.fill(Soup::new(0).with_density(density)?)?;
            universe.step(if side == 1024 { 3000 } else { 3 }).map(|()| universe)
        });
    }
}

#[test]
fn auto_finishes_on_the_plane_within_every_limit_that_one_engine_can() {
    for (rule, generations) in
        [("Seeds", 200), ("B1/S1", 128), ("B3/S012345678", 400), ("Life", 1500)]
    {
        assert_auto_finishes_where_any_engine_does(120_000, |options| {
            let mut universe = Universe::with_options(Grid::INFINITE, rule.parse()?, options)?;
            for (&word, y) in GUN.iter().zip(0..) {
                universe.insert(Span { x: 0, y, words: &[word] })?;
            }
            universe.step(generations).map(|()| universe)
        });
    }
}
