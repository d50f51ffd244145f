//! Guesses which cells have moved together between two generations. The callers check the guess.

use bitlife_core::Grid;
use rustc_hash::FxHashSet;

use super::model::wrapped;
use crate::cell::Cell;

/// No pattern is split into more velocities than this.
const MOST_GROUPS: usize = 64;

/// A move is considered only if it fits the cells this near to the one that it starts from.
const NEAR: u64 = 3;

/// At most this many moves are compared for one group.
const MOST_MOVES: usize = 500;

/// Cells of the later generation, and how far they have come.
#[derive(Debug)]
pub(super) struct Group {
    pub(super) cells: Vec<Cell>,
    pub(super) moved: Cell,
}

/// Deals the cells to groups, one at a time, or ends in `None`. Nothing has moved further than `reach`.
pub(super) fn match_up(
    mut earlier: Vec<Cell>,
    mut later: Vec<Cell>,
    reach: u64,
    grid: Grid,
) -> impl Iterator<Item = Option<Group>> {
    let mut groups = 0;
    std::iter::from_fn(move || {
        groups += 1;
        let is_possible = earlier.len() == later.len() && groups <= MOST_GROUPS;
        let is_done = earlier.is_empty() && later.is_empty();
        (!is_done).then(|| {
            is_possible.then(|| take_group(&mut earlier, &mut later, reach, grid)).flatten()
        })
    })
}

/// Removes the fastest of the groups that the outermost cells belong to. The fastest comes first, since
/// a part of a stream of ships may also fit the move of the puffer behind it.
fn take_group(
    earlier: &mut Vec<Cell>,
    later: &mut Vec<Cell>,
    reach: u64,
    grid: Grid,
) -> Option<Group> {
    let targets: FxHashSet<_> = later.iter().copied().collect();
    let arrives = |cell: Cell, moved| targets.contains(&wrapped(cell + moved, grid));
    let length = |moved: Cell| grid.bounds().map_or(moved, |_| wrapped(moved, grid)).reach();
    let likeliest = |from: Cell| {
        let within = |radius| {
            earlier.iter().copied().filter(|&it| (it - from).reach() <= radius).collect::<Vec<_>>()
        };
        let (near, region) = (within(NEAR), within(reach / 2));
        let moves = later.iter().map(|&to| to - from);
        let moves = moves.filter(|&moved| {
            length(moved) <= reach && near.iter().all(|&cell| arrives(cell, moved))
        });
        let fitting =
            |cells: &[Cell], moved| cells.iter().filter(|&&cell| arrives(cell, moved)).count();
        moves
            .take(MOST_MOVES)
            .max_by_key(|&moved| (fitting(&region, moved), fitting(earlier, moved)))
    };
    let sides: [fn(&Cell) -> i64; 4] = [|it| it.x, |it| -it.x, |it| it.y, |it| -it.y];
    let moves = sides.iter().map(|side| likeliest(earlier.iter().copied().max_by_key(side)?));
    let moved = moves.collect::<Option<Vec<_>>>()?.into_iter().max_by_key(|&it| length(it))?;
    let gone = earlier.extract_if(.., |&mut cell| arrives(cell, moved));
    let mut cells: Vec<_> = gone.map(|cell| wrapped(cell + moved, grid)).collect();
    cells.sort_unstable();
    later.retain(|cell| cells.binary_search(cell).is_err());
    Some(Group { cells, moved })
}
