//! Describing one object.

use bitlife_census::{Error, Identity, Kind, NAMED_OBJECTS, confirm_period, identify};
use bitlife_core::{Grid, Paste, Rule, Universe};
use bitlife_io::Classic;

use crate::fate::PUFFER;
use crate::reference::{pattern, universe};

fn of(universe: &Universe) -> Identity {
    identify(universe, 100_000, &|| false).unwrap()
}

#[test]
fn each_name_has_a_canonical_apgcode_of_its_own() {
    for &(name, apgcode) in NAMED_OBJECTS {
        let mut object = pattern(apgcode);
        object.step(1).unwrap();
        let found = of(&object);
        assert_eq!((found.apgcode.as_deref(), found.name), (Some(apgcode), Some(name)));
        assert!(Classic::named(name).is_none() || of(&pattern(name)).name == Some(name), "{name}");
    }
}

#[test]
fn objects_have_their_known_figures() {
    for (name, kind, period, speed, population, size, heat) in [
        ("block", Kind::StillLife, 1, None, 4..=4, (2, 2), 0.0),
        ("blinker", Kind::Oscillator, 2, None, 3..=3, (3, 3), 4.0),
        ("pulsar", Kind::Oscillator, 3, None, 48..=72, (15, 15), 128.0 / 3.0),
        ("glider", Kind::Spaceship, 4, Some("c/4 diagonal"), 5..=5, (3, 3), 4.0),
        ("lwss", Kind::Spaceship, 4, Some("c/2"), 9..=12, (5, 4), 11.0),
    ] {
        let found = of(&pattern(name));
        assert_eq!(
            (found.kind, found.period, found.speed().as_deref()),
            (kind, Some(period), speed)
        );
        assert_eq!(
            (found.population, found.size, found.heat),
            (Some(population), Some(size), Some(heat)),
            "{name}"
        );
    }
}

#[test]
fn speeds_are_written_in_lowest_terms() {
    let mut ship = of(&pattern("glider"));
    for (moved, period, text) in [
        ((0, -2), 5, "2c/5"),
        ((-1, 2), 6, "(2,1)c/6"),
        ((8, -8), 96, "c/12 diagonal"),
        ((1, 0), 1, "c"),
    ] {
        (ship.displacement, ship.period) = (Some(moved), Some(period));
        assert_eq!(ship.speed().unwrap(), text);
    }
}

#[test]
fn other_patterns_get_their_kind() {
    for (text, kind, period, lifespan) in [
        ("gosper-gun", Kind::Gun, Some(30), None),
        (PUFFER, Kind::Puffer, Some(140), None),
        ("r-pentomino", Kind::Unstable, None, Some(1103)),
        ("diehard", Kind::Unstable, None, Some(130)),
        ("2o10bo$2o11bo$11b3o!", Kind::Constellation, None, None),
        ("x = 0, y = 0\n!", Kind::Empty, None, None),
    ] {
        let found = of(&pattern(text));
        assert_eq!(
            (found.kind, found.period, found.lifespan, found.apgcode),
            (kind, period, lifespan, None)
        );
    }
    assert_eq!(identify(&pattern("acorn"), 100, &|| false).unwrap().kind, Kind::Unknown);
}

#[test]
fn an_object_is_taken_off_its_board() {
    for (grid, at) in [("P3,3", -1), ("T20,20", 9), ("K30*,20", 9)] {
        let mut board = universe([], grid.parse().unwrap(), Rule::LIFE);
        board.paste(&pattern("glider"), Paste::at(at, at)).unwrap();
        assert_eq!(of(&board).name, Some("glider"), "{grid}");
        assert_eq!(confirm_period(&board, 4, &|| false), Ok(of(&board)));
        assert!(grid.starts_with('K') || of(&board) == of(&pattern("glider")));
    }
}

#[test]
fn only_the_rules_own_symmetries_make_an_apgcode_canonical() {
    let code = |rule: Rule, cells: &[(i64, i64)]| {
        of(&universe(cells.iter().copied(), Grid::INFINITE, rule)).apgcode.unwrap()
    };
    let dominoes = [[(0, 0), (1, 0)], [(0, 0), (0, 1)], [(0, 0), (1, 1)]];
    assert_eq!(dominoes.map(|it| code("B/S1".parse().unwrap(), &it)), ["xs2_3", "xs2_3", "xs2_12"]);
    assert_eq!(dominoes.map(|it| code("B/S1H".parse().unwrap(), &it)), ["xs2_3"; 3]);
    let lopsided = Rule::from_fn(|cells| {
        cells[1][1] && cells != [[true, true, false], [false, true, false], [false; 3]]
    });
    assert_eq!(dominoes.map(|it| code(lopsided, &it)), ["xs2_11", "xs2_3", "xs2_12"]);
}

#[test]
fn a_given_period_is_confirmed_and_reduced() {
    let confirmed = |name, period| confirm_period(&pattern(name), period, &|| false);
    for (name, period) in [
        ("glider", 4),
        ("glider", 1 << 40),
        ("pentadecathlon", 15 * 7 * 9),
        ("block", 1),
        ("block", 97),
    ] {
        assert_eq!(confirmed(name, period), Ok(of(&pattern(name))));
    }
    for period in [0, 6] {
        assert_eq!(confirmed("glider", period), Err(Error::NotThePeriod(period)));
    }
}
