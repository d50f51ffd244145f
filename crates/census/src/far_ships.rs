//! Tells the main part of a pattern from the lone ships that have left it, so that a picture can show
//! the main part large.
//!
//! The cells fall into *groups*: runs of touching squares that each have life. A small group whose
//! clusters are all ships is left out if it is far from the rest and not coming closer.

use bitlife_core::{Grid, Rect, Universe};
use rustc_hash::FxHashMap;

use crate::cell::{Cell, bounds, cells_in, for_each_span, side_options, universe_of};
use crate::fate::islands::first_return;
use crate::tiles::Tiles;

/// A square has 2⁵ cells on a side.
const SQUARE_BITS: u32 = 5;

/// A group of more squares or cells than this is no lone ship.
const MOST_SHIP_SQUARES: usize = 9;
const MOST_SHIP_CELLS: usize = 400;

/// The longest period of a ship that is recognised, and the most distance between its cells.
const LONGEST_PERIOD: u64 = 64;
const CLUSTER_LINK: i64 = 3;

/// A ship is far if it is more than this many cells away, and more than this fraction of the main
/// part's longer side.
const LEAST_DISTANCE: u64 = 24;
const SIDE_OVER_DISTANCE: u64 = 4;

/// A pattern with fewer cells than this in its bounding box for each live one fills a picture well
/// enough. Ash has 35.
const SPARSE_CELLS_PER_LIVE: u128 = 128;

/// The ships that have left a pattern, and what remains.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FarShips {
    /// The smallest rectangle around all other live cells.
    pub rest: Rect,
    /// The bounding box of each ship.
    pub ships: Vec<Rect>,
}

struct Group {
    bounds: Rect,
    squares: usize,
}

struct Ship {
    bounds: Rect,
    moves: Cell,
}

impl FarShips {
    /// Finds the far, lone ships on the infinite plane, if there are any. There are none where all is
    /// ships, or where the population is above `most_cells`, which bounds the time that this takes.
    pub fn find(universe: &Universe, most_cells: u64) -> Option<Self> {
        let population = universe.population();
        if universe.grid() != Grid::INFINITE
            || universe.rule().is_emulated_b0()
            || population > most_cells
        {
            return None;
        }
        let all = universe.bounding_box()?;
        if u128::from(all.width) * u128::from(all.height)
            < SPARSE_CELLS_PER_LIVE * u128::from(population)
        {
            return None;
        }
        // The outer groups come first, since then most of the inner ones need no test.
        let (mut groups, middle) = (groups(universe), Cell::from(all.center()));
        let distance = |group: &Group| (Cell::from(group.bounds.center()) - middle).reach();
        groups.sort_unstable_by_key(|it| {
            (it.squares <= MOST_SHIP_SQUARES, !distance(it), it.bounds.center())
        });
        let (mut rest, mut ships) = (None::<Rect>, Vec::new());
        for group in groups {
            if rest.is_some_and(|rest| rest.union(group.bounds) == rest) {
                continue;
            }
            match ships_of(&group, universe) {
                Some(found) => ships.extend(found),
                None => rest = Some(rest.map_or(group.bounds, |rest| rest.union(group.bounds))),
            }
        }
        let main = rest?;
        let (far, near): (Vec<_>, Vec<_>) = ships.into_iter().partition(|it| it.has_left(main));
        let rest = near.iter().map(|ship| ship.bounds).fold(main, Rect::union);
        let far = far.into_iter().map(|ship| ship.bounds).filter(|&ship| rest.union(ship) != rest);
        Some(Self { rest, ships: far.collect() }).filter(|found| !found.ships.is_empty())
    }
}

impl Ship {
    /// Whether it is far beyond a side of `main`, and not moving towards that side.
    fn has_left(&self, main: Rect) -> bool {
        let far = i128::from(LEAST_DISTANCE.max(main.width.max(main.height) / SIDE_OVER_DISTANCE));
        let is_beyond = |outer: i64, inner: i64, outwards: i64| {
            i128::from(outer) - i128::from(inner) > far && outwards >= 0
        };
        let Self { bounds, moves } = self;
        is_beyond(bounds.x, main.right(), moves.x)
            || is_beyond(main.x, bounds.right(), -moves.x)
            || is_beyond(bounds.y, main.bottom(), moves.y)
            || is_beyond(main.y, bounds.bottom(), -moves.y)
    }
}

fn groups(universe: &Universe) -> Vec<Group> {
    let mut squares = FxHashMap::<Cell, Rect>::default();
    for_each_span(universe, Rect::ALL, |span| {
        for (x, y) in span.cells() {
            let (square, cell) =
                (Cell::new(x >> SQUARE_BITS, y >> SQUARE_BITS), Rect::new(x, y, 1, 1));
            squares.entry(square).and_modify(|live| *live = live.union(cell)).or_insert(cell);
        }
    });
    let mut groups = Vec::new();
    for first in squares.keys().copied().collect::<Vec<_>>() {
        let Some(bounds) = squares.remove(&first) else { continue };
        let (mut group, mut queue) = (Group { bounds, squares: 1 }, vec![first]);
        while let Some(square) = queue.pop() {
            for (next, live) in square.around(1).filter_map(|it| squares.remove_entry(&it)) {
                group = Group { bounds: group.bounds.union(live), squares: group.squares + 1 };
                queue.push(next);
            }
        }
        groups.push(group);
    }
    groups
}

/// The group's clusters, if each is a ship when it is alone.
fn ships_of(group: &Group, universe: &Universe) -> Option<Vec<Ship>> {
    let cells = (group.squares <= MOST_SHIP_SQUARES).then(|| cells_in(universe, group.bounds));
    let (cells, mut left) = (cells.filter(|it| it.len() <= MOST_SHIP_CELLS)?, Tiles::default());
    cells.iter().for_each(|&cell| left.insert(cell));
    let (options, mut ships) = (side_options(universe.options()), Vec::new());
    for seed in cells {
        let (mut cluster, mut searched) = (Vec::new(), 0);
        left.take(seed, seed.x, |cell| cluster.push(cell));
        while let Some(&cell) = cluster.get(searched) {
            left.take_near(cell, CLUSTER_LINK, Grid::INFINITE, &mut |(_, cell)| cluster.push(cell));
            searched += 1;
        }
        if !cluster.is_empty() {
            let alone = universe_of(&cluster, Grid::INFINITE, universe.rule(), &options).ok()?;
            let (moves, _) = first_return(&alone, LONGEST_PERIOD).ok()??;
            ships.push((moves != Cell::ORIGIN).then(|| Ship { bounds: bounds(&cluster), moves })?);
        }
    }
    Some(ships)
}
