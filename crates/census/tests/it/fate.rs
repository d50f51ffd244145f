//! Lifespans, cycles, and runs that never end.

use std::collections::HashMap;

use bitlife_census::{Error, Fate, FateFinder, NAMED_OBJECTS, Until};
use bitlife_core::{Engine, Grid, Options, Orientation, Paste, Rect, Rule, Soup, Universe};
use bitlife_io::{Behaviour, Classic};
use proptest::prelude::*;

use crate::reference::{self, Cells, fate, pattern, seeded, universe};

/// Gosper's puffer train, which has period 140 and moves by 70 cells.
pub(crate) const PUFFER: &str = "3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!";

/// The space rake, which sends out a glider in each 20 generations.
const RAKE: &str = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";

/// Ten cells that become a switch engine, which lays blocks with period 288.
pub(crate) const SWITCH_ENGINE: &str = "6bo$4bob2o$4bobo$4bo$2bo$obo!";

fn stable(lifespan: u64) -> Option<Fate> {
    Some(Fate::Stable { lifespan: Some(lifespan) })
}

fn together(parts: &[(&str, i64, i64, Orientation)], grid: &str) -> Universe {
    let mut all = Universe::new(grid.parse().unwrap_or(Grid::INFINITE), Rule::LIFE).unwrap();
    for &(name, x, y, orientation) in parts {
        all.paste(&pattern(name), Paste::at(x, y).orientation(orientation)).unwrap();
    }
    all
}

fn plain_lifespan(start: &Universe, generations: u64) -> u64 {
    let mut copy = start.clone();
    let next = |_| (copy.live_cells().collect::<Cells>(), copy.step(1).unwrap()).0;
    reference::lifespan(&(0..=generations).map(next).collect::<Vec<_>>())
}

#[test]
fn the_classics_have_their_known_lifespans() {
    for classic in Classic::ALL {
        let found = fate(&mut pattern(classic.name()), Until::Stable, None);
        match classic.behaviour() {
            Behaviour::Methuselah(lifespan) => assert_eq!(found, stable(lifespan)),
            Behaviour::Gun(period) => assert!(
                matches!(found, Some(Fate::Grows(it)) if it.is_gun() && it.period == period)
            ),
            _ => assert_eq!(found, stable(0), "{}", classic.name()),
        }
    }
}

#[test]
fn a_limit_is_kept_and_stability_at_the_limit_is_seen() {
    for (limit, expected) in [(0, None), (1102, None), (1103, stable(1103)), (1150, stable(1103))] {
        let mut r_pentomino = pattern("r-pentomino");
        assert_eq!(
            (fate(&mut r_pentomino, Until::Stable, Some(limit)), r_pentomino.generation()),
            (expected, limit)
        );
    }
    for until in [Until::Stable, Until::Cycle] {
        let mut gun = pattern("gosper-gun");
        assert_eq!((fate(&mut gun, until, Some(5000)), gun.generation()), (None, 5000));
    }
}

#[test]
fn a_ship_is_followed_to_a_distant_collision() {
    let collision = |distance| {
        together(
            &[
                ("glider", 0, 0, Orientation::Identity),
                ("block", distance, distance, Orientation::Identity),
            ],
            "",
        )
    };
    let near = plain_lifespan(&collision(10), 600);
    assert!(near > 20);
    for distance in [1000, 1_000_000_000_000] {
        let mut far = collision(10 + distance);
        let found = FateFinder::new(&mut far, Until::Stable, None).unwrap().advance(
            &mut far,
            u64::MAX,
            &|| false,
        );
        assert_eq!(found.unwrap(), stable(near + 4 * distance as u64));
    }
}

#[test]
fn ships_in_free_lanes_of_a_large_torus_are_stable_at_once() {
    let (same, turned) = (Orientation::Identity, Orientation::Rotate180);
    for (parts, grid) in [
        (&[("glider", 0, 0, same), ("glider", 50, 7, same)][..], ":T1000003,999983"),
        (
            &[("glider", 0, 0, same), ("glider", 70, 0, turned), ("pulsar", 140, 0, same)],
            ":T1000000,1000500",
        ),
        (&[("lwss", 0, 0, same), ("block", 0, 50, same)], ":T1000003,999983"),
    ] {
        let mut torus = together(parts, grid);
        assert_eq!((fate(&mut torus, Until::Stable, None), torus.generation()), (stable(0), 120));
    }
    // The sides are coprime, so the glider comes by every cell.
    let mut torus = together(&[("glider", 0, 0, same), ("block", 50, 0, same)], ":T201,199");
    assert!(matches!(
        fate(&mut torus, Until::Stable, None),
        Some(Fate::Stable { lifespan: Some(1000..) })
    ));
}

#[test]
fn oscillators_of_many_periods_are_stable_long_before_they_all_come_back() {
    // The periods 7, 9, 14, 16, 46 and 15 have 115,920 as their least common multiple.
    let codes = [
        "burloaferimeter",
        "worker-bee",
        "tumbler",
        "richs-p16",
        "twin-bees-shuttle",
        "pentadecathlon",
    ]
    .map(|name| NAMED_OBJECTS.iter().find(|it| it.0 == name).unwrap().1);
    for (grid, unstable, lifespan) in [
        ("", "r-pentomino", 1103),
        (":K900*,500", "diehard", 130),
        (":P900,500", "pi-heptomino", 173),
    ] {
        let mut parts: Vec<_> = codes
            .iter()
            .zip(0..)
            .map(|(&code, at)| (code, 50 * at - 150, 200, Orientation::Identity))
            .collect();
        parts.push((unstable, 0, -100, Orientation::Identity));
        let mut all = together(&parts, grid);
        let (fate, found) = reference::census(&mut all, None);
        assert_eq!(fate, stable(lifespan));
        assert!(
            all.generation() < 10_000
                && codes.iter().all(|code| reference::counts(&found)[code] == 1)
        );
    }
}

#[test]
fn ships_escape_along_a_tube_and_crash_into_a_strips_edge() {
    let parts =
        [("glider", 20, 0, Orientation::Identity), ("blinker", 0, 0, Orientation::Identity)];
    assert_eq!(fate(&mut together(&parts, ":T0,14"), Until::Stable, None), stable(0));
    assert!(matches!(
        fate(&mut together(&parts, ":P0,14"), Until::Stable, None),
        Some(Fate::Stable { lifespan: Some(15..40) })
    ));
}

#[test]
fn what_goes_round_a_tube_meets_what_is_on_its_other_side() {
    let same = Orientation::Identity;
    for (parts, grid) in [
        ([("lwss", 0, -50, same), ("block", -2000, 47, same)], ":T0,100"),
        ([("gosper-gun", 0, 0, same), ("eater", 1034, 220, same)], ":T0,800"),
    ] {
        let Some(Fate::Cycle { start: Some(start @ 3000..), .. }) =
            fate(&mut together(&parts, grid), Until::Cycle, Some(20_000))
        else {
            panic!("{grid}")
        };
        assert_eq!(fate(&mut together(&parts, grid), Until::Stable, None), stable(start));
    }
}

#[test]
fn a_glider_on_a_klein_bottle_is_stable_within_one_circuit() {
    let mut bottle = together(&[("glider", 0, 0, Orientation::Identity)], ":K100*,101");
    assert_eq!(fate(&mut bottle, Until::Stable, None), stable(0));
    assert!(bottle.generation() < 40_400);
}

#[test]
fn puffers_and_escaping_ships_end_the_wait() {
    for (text, period, reach) in [(PUFFER, 140, 70), (RAKE, 20, 10), (SWITCH_ENGINE, 288, 24)] {
        let Some(Fate::Grows(growth)) = fate(&mut pattern(text), Until::Stable, None) else {
            panic!("{text}")
        };
        assert_eq!((growth.period, growth.displacement.0.abs()), (period, reach));
    }
    assert_eq!(
        fate(&mut pattern("r-pentomino"), Until::Cycle, None),
        Some(Fate::Scatters { lifespan: Some(1103) })
    );
}

#[test]
fn a_gun_whose_gliders_will_be_eaten_far_away_does_not_grow_for_ever() {
    let with_eater = |x, y| {
        together(
            &[("gosper-gun", 0, 0, Orientation::Identity), ("eater", x, y, Orientation::Identity)],
            "",
        )
    };
    let near = fate(&mut with_eater(34, 20), Until::Stable, None);
    assert_eq!(
        [near, fate(&mut with_eater(3034, 3020), Until::Stable, None)],
        [stable(35), stable(12_035)]
    );
}

#[test]
fn b0_has_cycles_but_no_objects() {
    let mut board = Universe::new(Grid::torus(8, 8).unwrap(), "B0/S".parse().unwrap()).unwrap();
    assert_eq!(FateFinder::new(&mut board, Until::Stable, None).unwrap_err(), Error::B0);
    assert!(
        matches!(fate(&mut board, Until::Cycle, None), Some(Fate::Cycle { cycle, start: Some(0) }) if cycle.period() == 2)
    );
}

#[test]
fn room_for_two_boards_finds_stability_without_the_lifespan() {
    let (grid, options) = (Grid::torus(256, 256).unwrap(), Options::new().engine(Engine::Dense));
    let bytes = Universe::with_options(grid, Rule::LIFE, &options).unwrap().memory_used();
    let with_room = |boards| {
        let mut board =
            Universe::with_options(grid, Rule::LIFE, &options.clone().max_memory(boards * bytes))
                .unwrap();
        board.fill(Soup::new(1)).unwrap();
        FateFinder::new(&mut board, Until::Stable, None)?.advance(&mut board, u64::MAX, &|| false)
    };
    assert!(matches!(with_room(1), Err(Error::Core(bitlife_core::Error::Memory { .. }))));
    assert_eq!(with_room(2), Ok(Some(Fate::Stable { lifespan: None })));
    assert!(matches!(with_room(4), Ok(Some(Fate::Stable { lifespan: Some(500..) }))));
    assert_eq!(with_room(4), with_room(100));
}

#[test]
fn a_ship_that_makes_only_a_passing_spark_ends_the_lifespan() {
    // Where the two sparks meet, one more cell lives for one generation.
    for (x, y, has_spark) in [(-26, -6, true), (-24, 10, true), (-19, 11, true), (-19, 12, false)] {
        for distance in [0, 90, 600] {
            let parts = [
                ("hwss", 0, 0, Orientation::Identity),
                ("pentadecathlon", x - distance, y, Orientation::Identity),
            ];
            let mut start = together(&parts, "");
            let expected = plain_lifespan(&start, 2 * distance as u64 + 150);
            assert_eq!(expected > 0, has_spark);
            assert_eq!(
                fate(&mut start, Until::Stable, None),
                stable(expected),
                "{x}, {y}, {distance}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn a_soup_on_the_plane_has_the_references_lifespan(seed: u64, side in 4..9_u64) {
        let mut start = universe([], Grid::INFINITE, Rule::LIFE);
        start.sow(Rect::centered(side, side), Soup::new(seed)).unwrap();
        let mut end = start.clone();
        let found = fate(&mut end, Until::Stable, None);
        prop_assume!(end.generation() < 1500);
        prop_assert_eq!(found, stable(plain_lifespan(&start, end.generation() + 400)));
    }

    #[test]
    fn a_finite_board_is_stable_from_the_start_of_its_cycle(
        seed: u64, width in 3..40_u64, height in 3..40_u64, kind in 0..6_usize,
        rule in prop::sample::select(&["Life", "Life", "HighLife", "DayAndNight", "tlife", "B2/S34H"][..]),
    ) {
        let grids = [format!("T{width},{height}"), format!("P{width},{height}"), format!("K{width}*,{height}"),
            format!("C{width},{height}"), format!("S{width}"), format!("T{width}+1,{height}")];
        let mut start = universe([], grids[kind].parse().unwrap(), rule.parse().unwrap());
        start.fill(Soup::new(seed)).unwrap();
        let (mut copy, mut seen) = (start.clone(), HashMap::new());
        let repeat = (0..3000).find_map(|now| {
            let earlier = seen.insert(copy.live_cells().collect::<Vec<_>>(), now);
            copy.step(1).unwrap();
            earlier.map(|earlier| (earlier, now - earlier))
        });
        let Some((first, period)) = repeat else { return Ok(()) };
        prop_assert_eq!(fate(&mut start.clone(), Until::Stable, None), stable(first));
        let Some(Fate::Cycle { cycle, start }) = fate(&mut start, Until::Cycle, None) else { panic!() };
        prop_assert_eq!((start, cycle.period()), (Some(first), period));
    }
}
