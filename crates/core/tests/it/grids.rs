//! Grid suffixes, their canonical forms, and the coordinates that they give.

use bitlife_core::{COORDINATE_LIMIT, Error, Grid, Rect, Topology};

fn grid(text: &str) -> Grid {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn every_suffix_gives_its_topology_and_size() {
    use Topology::{Bounded, Cross, Infinite, Klein, Sphere, Torus};
    for (text, topology, width, height) in [
        ("", Infinite, None, None),
        (":P30,20", Bounded, Some(30), Some(20)),
        (":P30,0", Bounded, Some(30), None),
        (":T30,20", Torus, Some(30), Some(20)),
        (":T0,20", Torus, None, Some(20)),
        (":T30+5,20", Torus, Some(30), Some(20)),
        (":T30,20-2", Torus, Some(30), Some(20)),
        (":T2000000000,1", Torus, Some(Grid::MAX_SIDE), Some(1)),
        (":K30*,20", Klein, Some(30), Some(20)),
        (":K30,20*", Klein, Some(30), Some(20)),
        (":K30*+1,20", Klein, Some(30), Some(20)),
        (":K30,20*+1", Klein, Some(30), Some(20)),
        (":C30,20", Cross, Some(30), Some(20)),
        (":S30", Sphere, Some(30), Some(30)),
    ] {
        let grid = grid(text);
        assert_eq!((grid.topology(), grid.width(), grid.height()), (topology, width, height));
        assert_eq!(grid.to_string(), text);
    }
}

#[test]
fn other_spellings_equal_the_canonical_one() {
    for (text, canonical) in [
        ("t30,20", ":T30,20"),
        (" :T30, 20 ", ":T30,20"),
        (":T30", ":T30,30"),
        (":T30+0,20", ":T30,20"),
        (":T30+30,20", ":T30,20"),
        (":T30+35,20", ":T30+5,20"),
        (":K30,20", ":K30,20*"),
        (":K30*+3,20", ":K30*+1,20"),
        (":K31*+1,20", ":K31*,20"),
        (":S30,30", ":S30"),
        (":T0,0", ""),
        (":P0", ""),
    ] {
        assert_eq!(grid(text), grid(canonical), "{text}");
        assert_eq!(grid(text).to_string(), canonical);
    }
}

#[test]
fn impossible_grids_are_refused_with_the_cause() {
    let refusals: [(&str, &[&str]); 9] = [
        ("write P, T, K, C or S", &[":Q30", "30,20", ":T30x20", ":T3,2,1", ":T30+,20", ":Té"]),
        ("at most 2,000,000,000", &[":T2000000001,1", ":P1,99999999999999999999999"]),
        ("only one pair of edges can be twisted", &[":K30*,20*"]),
        ("only a Klein bottle", &[":T30*,20", ":P30,20*", ":C30*,20", ":S30*"]),
        ("must be equal", &[":S30,20"]),
        ("only P and T", &[":K0,20*", ":C30,0", ":S0"]),
        ("takes no shift", &[":T0,20+1", ":T0+1,20", ":T-30,20"]),
        ("only one pair of edges can be shifted", &[":T30+1,20+1"]),
        ("only a torus", &[":P30+1,20", ":C30+1,20", ":S30+1", ":K30*,20+1"]),
    ];
    for (cause, texts) in refusals {
        for text in texts {
            let error = text.parse::<Grid>().expect_err(text);
            assert!(matches!(&error, Error::Grid { text: given, .. } if given == text));
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}

#[test]
fn constructors_agree_with_suffixes_and_refuse_impossible_sizes() {
    assert_eq!(Grid::bounded(30, 20), Ok(grid(":P30,20")));
    assert_eq!(Grid::torus(30, 20), Ok(grid(":T30,20")));
    assert_eq!(Grid::new(Topology::Klein, 30, 20), Ok(grid(":K30*,20")));
    assert_eq!(Grid::new(Topology::Infinite, 30, 20), Ok(Grid::default()));
    for refused in [
        Grid::torus(0, 20),
        Grid::bounded(30, 0),
        Grid::torus(u64::MAX, 1),
        Grid::new(Topology::Sphere, 30, 20),
    ] {
        assert!(matches!(refused, Err(Error::Grid { .. })), "{refused:?}");
    }
}

#[test]
fn the_origin_is_the_middle_of_a_grid() {
    let (board, tube) = (grid(":P5,4"), grid(":T0,4"));
    assert_eq!(board.bounds(), Some(Rect::new(-2, -2, 5, 4)));
    assert!(board.contains(-2, -2) && board.contains(2, 1));
    assert!([(-3, 0), (3, 0), (0, -3), (0, 2)].iter().all(|&(x, y)| !board.contains(x, y)));
    assert_eq!(tube.bounds(), None);
    assert!(tube.contains(-COORDINATE_LIMIT, 1));
    assert!(!tube.contains(COORDINATE_LIMIT, 1) && !tube.contains(0, 2));
}

#[test]
fn an_empty_rectangle_adds_nothing_to_a_union() {
    let (empty, rect) = (Rect::default(), Rect::new(10, 20, 3, 4));
    assert_eq!([empty.union(rect), rect.union(empty)], [rect; 2]);
    assert_eq!(rect.union(Rect::new(-1, 30, 1, 1)), Rect::new(-1, 20, 14, 11));
    assert_eq!(rect.intersection(Rect::ALL), Some(rect));
    assert_eq!(rect.intersection(Rect::new(13, 20, 1, 1)), None);
}
