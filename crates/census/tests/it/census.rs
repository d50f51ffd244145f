//! Counting objects, and telling them apart.

use std::collections::BTreeMap;

use bitlife_census::{Fate, NAMED_OBJECTS, SoupName};
use bitlife_core::{Grid, Options, Orientation, Paste, Rect, Rule, Soup, Universe};
use bitlife_par::Threads;
use proptest::prelude::*;

use crate::reference::{census, counts, pattern, seeded, universe};

/// Each strewn object has a square of this side to itself.
const PLOT: i64 = 90;

fn stationary() -> impl Strategy<Value = &'static str> {
    let codes = NAMED_OBJECTS.iter().map(|&(_, code)| code).filter(|code| !code.starts_with("xq"));
    // The periods' least common multiple must stay small.
    let is_brief = |code: &&str| {
        code.starts_with("xs")
            || 240 % code[2..code.find('_').unwrap()].parse::<u32>().unwrap() == 0
    };
    prop::sample::select(codes.filter(is_brief).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn objects_strewn_over_any_topology_are_all_found(
        kind in 0..10_usize, columns in prop_oneof![2..5_i64, Just(14)], shift in (0..PLOT, 0..PLOT), threads in 1..3_usize,
        objects in prop::collection::vec((stationary(), 0..8_usize, 0..30_u64, any::<prop::sample::Index>()), 1..30),
    ) {
        let side = columns * PLOT;
        let grids = [format!("T{side},{side}"), format!("T{side}+{PLOT},{side}"), format!("K{side}*,{side}"), format!("K{side},{side}*"),
            format!("C{side},{side}"), format!("S{side}"), format!("P{side},{side}"), format!("T0,{side}"), format!("P{side},0"), String::new()];
        let grid = grids[kind].parse().unwrap_or(Grid::INFINITE);
        let options = Options::new().executor(Threads::on_demand(threads.try_into().unwrap()));
        let mut board = Universe::with_options(grid, Rule::LIFE, &options).unwrap();
        let (mut expected, mut taken) = (BTreeMap::new(), Vec::<Rect>::new());
        for (code, orientation, phase, plot) in objects {
            let (mut object, plot) = (pattern(code), plot.index((columns * columns) as usize) as i64);
            object.step(phase).unwrap();
            let (x, y) = (plot % columns * PLOT - side / 2 + shift.0 - 45, plot / columns * PLOT - side / 2 + shift.1 - 45);
            // An object goes where its whole plot is free and flat, also across an edge.
            let mut plots = Universe::new(grid, Rule::LIFE).unwrap();
            let mut square = universe([], Grid::INFINITE, Rule::LIFE);
            square.fill_rect(Rect::new(0, 0, 70, 70)).unwrap();
            taken.push(Rect::new(x - 15, y - 15, 70, 70));
            let fits = taken.iter().all(|it| plots.paste(&square, Paste::at(it.x, it.y)).is_ok());
            if !fits || plots.population() != 4900 * taken.len() as u64 {
                taken.pop();
                continue;
            }
            board.paste(&object, Paste::at(x, y).orientation(Orientation::ALL[orientation])).unwrap();
            *expected.entry(code).or_insert(0) += 1;
        }
        let (fate, found) = census(&mut board, None);
        prop_assert_eq!(fate, Some(Fate::Stable { lifespan: Some(0) }));
        prop_assert_eq!((counts(&found), found.unclassified.count), (expected, 0));
    }

    #[test]
    fn a_ship_that_circles_for_ever_is_counted_wherever_it_is(kind in 0..4_usize, generations in 0..200_u64, ship in 0..3_usize) {
        let (code, grid) = (["xq4_6frc", "xq4_27dee6", "xq7_3nw17862z6952"][ship], ["T50,60", "K50*,60", "K50,60*", "T50+25,60"][kind]);
        let mut ship = pattern(code);
        let before = ship.bounding_box().unwrap();
        ship.step(28).unwrap();
        let across = if ship.bounding_box().unwrap().y == before.y { Orientation::Identity } else { Orientation::Transpose };
        let mut board = universe([], grid.parse().unwrap(), Rule::LIFE);
        board.paste(&ship, Paste::at(0, -4).orientation(across)).unwrap();
        board.paste(&pattern("pentadecathlon"), Paste::at(20, 25)).unwrap();
        board.step(generations).unwrap();
        let (fate, found) = census(&mut board, None);
        prop_assert_eq!(fate, Some(Fate::Stable { lifespan: Some(generations) }));
        prop_assert_eq!(counts(&found), [(code, 1), ("xp15_4r4z4r4", 1)].into());
    }

    #[test]
    fn a_torus_has_the_same_census_however_it_is_rolled(seed: u64, x in 0..100_i64, y in 0..90_i64) {
        let mut board = universe([], Grid::torus(100, 90).unwrap(), Rule::LIFE);
        board.fill(Soup::new(seed)).unwrap();
        let mut rolled = universe([], board.grid(), Rule::LIFE);
        rolled.paste(&board, Paste::at(x - 50, y - 45).part(Rect::centered(100, 90))).unwrap();
        let [(fate, found), (rolled_fate, rolled)] = [&mut board, &mut rolled].map(|it| census(it, None));
        prop_assert_eq!((fate, counts(&found), found.unclassified.count), (rolled_fate, counts(&rolled), 0));
    }
}

#[test]
fn clusters_are_split_only_where_the_parts_evolve_alone() {
    for (text, expected) in [
        ("2ob2o$2ob2o!", &[("xs4_33", 2)][..]),
        ("3o$bo!", &[("xp2_7", 4)]),
        // A table needs the block, and each half of a dead spark coil needs the other.
        ("2b2o$2b2o2$4o$o2bo!", &[("xs10_32qr", 1)]),
        ("2o3b2o$obobobo$2bobo$obobobo$2o3b2o!", &[("xs18_rhe0ehr", 1)]),
        ("xp30_w33z8kqrqk8zzzx33", &[("xp30_w33z8kqrqk8zzzx33", 1)]),
        ("diehard", &[]),
    ] {
        let found = census(&mut pattern(text), None).1;
        let codes: Vec<_> = counts(&found).into_iter().collect();
        assert_eq!(codes, expected, "{text}");
    }
    let ash = census(&mut pattern("r-pentomino"), None).1;
    let names: Vec<_> = ash.objects.iter().map(|it| (it.object.name.unwrap(), it.count)).collect();
    assert_eq!(
        names,
        [
            ("block", 8),
            ("glider", 6),
            ("blinker", 4),
            ("beehive", 4),
            ("boat", 1),
            ("ship", 1),
            ("loaf", 1)
        ]
    );
}

#[test]
fn a_ships_distant_sparks_are_part_of_it_in_every_phase() {
    // This soup sends out Day & Night's rocket, which has period 40.
    let soup: SoupName = "D2_+1/qlnqmq1".parse().unwrap();
    for generations in (0..40).step_by(3) {
        let mut plane = universe(soup.cells(), Grid::INFINITE, "DayAndNight".parse().unwrap());
        plane.step(960 + generations).unwrap();
        let found = census(&mut plane, None).1;
        let rockets =
            found.objects.iter().filter(|it| it.object.apgcode.starts_with("xq40_")).count();
        assert_eq!((found.total(), rockets, found.unclassified.count), (4, 1, 0));
    }
}

#[test]
fn every_cell_is_in_an_object_or_unclassified() {
    // These leave only still lifes, or are counted while they change.
    for (rule, grid, limit) in [
        ("B3/S12345", "T60,50", None),
        ("B5678/S45678", "P500,400", None),
        ("Life", "P80,70", Some(3)),
    ] {
        let mut board = universe([], grid.parse().unwrap(), rule.parse().unwrap());
        board.fill(Soup::new(4).with_density(0.6).unwrap()).unwrap();
        let found = census(&mut board, limit).1;
        let cells = |code: &str| match code
            .trim_start_matches(['x', 'o', 'v', '_'])
            .split('_')
            .next()
            .unwrap()
        {
            "p2" => 3,
            still => still[1..].parse::<u64>().unwrap(),
        };
        let classified: u64 =
            found.objects.iter().map(|it| it.count * cells(&it.object.apgcode)).sum();
        assert!(found.unclassified.count > 0 || rule == "B5678/S45678");
        assert_eq!(classified + found.unclassified.cells, board.population(), "{rule}");
    }
}

#[test]
fn positions_are_those_of_the_last_generation() {
    let mut board = universe([], Grid::torus(3000, 40).unwrap(), Rule::LIFE);
    for (name, x, y) in [("block", 1499, 19), ("block", 511, 0), ("blinker", -600, 3)] {
        board.paste(&pattern(name), Paste::at(x, y)).unwrap();
    }
    let found = census(&mut board, None).1;
    assert_eq!(
        found.objects.iter().map(|it| &it.positions[..]).collect::<Vec<_>>(),
        [&[(511, 0), (1499, 19)][..], &[(-600, 3)]]
    );
    assert_eq!(
        found.objects.iter().map(|it| it.example).collect::<Vec<_>>(),
        [(511, 0), (-600, 3)]
    );

    let mut plane = pattern("r-pentomino");
    let gliders = census(&mut plane, None).1.objects.swap_remove(1);
    assert_eq!(gliders.positions.len(), 6);
    for (x, y) in gliders.positions {
        assert_eq!(plane.copy_rect(Rect::new(x, y, 3, 3)).unwrap().population(), 5);
    }
}
