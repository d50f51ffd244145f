//! Which ships have left a pattern.

use bitlife_census::FarShips;
use bitlife_core::{Grid, Rect, Rule, Universe};

const BLOCK: [(i64, i64); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];
/// It flies to the south-east.
const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// Each object lies on the diagonal, at its own distance from the origin.
fn find(objects: &[(&[(i64, i64)], i64)]) -> Option<(Rect, usize)> {
    let mut universe = Universe::new(Grid::INFINITE, Rule::LIFE).unwrap();
    for &(cells, at) in objects {
        cells.iter().for_each(|&(x, y)| universe.set(at + x, at + y, true).unwrap());
    }
    FarShips::find(&universe, 1000).map(|found| (found.rest, found.ships.len()))
}

#[test]
fn far_ships_that_fly_away_are_left_out_also_in_pairs_and_at_the_end_of_the_plane() {
    let found = find(&[(&BLOCK, 0), (&GLIDER, 500), (&GLIDER, 510), (&GLIDER, 1 << 61)]);
    assert_eq!(found, Some((Rect::new(0, 0, 2, 2), 3)));
}

#[test]
fn what_is_near_or_approaching_or_no_ship_stays() {
    for (cells, at) in [(&GLIDER[..], 20), (&GLIDER, -300), (&BLOCK, 300), (&GLIDER[1..], 300)] {
        let (rest, ships) = find(&[(&BLOCK, 0), (cells, at), (&GLIDER, 5000)]).unwrap();
        assert!(ships == 1 && rest.contains(at + 1, at + 1) && rest.contains(0, 0), "{at}");
    }
}

#[test]
fn ships_alone_and_a_long_stream_are_shown_whole() {
    assert_eq!(find(&[(&GLIDER, 0), (&GLIDER, 900)]), None);
    let stream = (1..100).map(|index| (&GLIDER[..], 8 * index));
    assert_eq!(find(&Vec::from_iter(stream.chain([(&BLOCK[..], 0)]))), None);
}
