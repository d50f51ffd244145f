//! Guesses which cells have moved together between two generations. The callers check the guess.

use bitlife_core::Grid;
use rustc_hash::FxHashSet;

use super::model::wrapped;
use crate::cell::Cell;

/// No pattern is split into more velocities than this.
const MOST_GROUPS: usize = 64;

/// A move is considered only if it fits the cells this near to the first one.
const NEAR: i64 = 3;

/// At most this many moves are compared for one group.
const MOST_MOVES: usize = 2000;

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

/// Removes the largest group that the first cell can belong to.
fn take_group(
    earlier: &mut Vec<Cell>,
    later: &mut Vec<Cell>,
    reach: u64,
    grid: Grid,
) -> Option<Group> {
    let (first, targets): (_, FxHashSet<_>) = (earlier[0], later.iter().copied().collect());
    let arrives = |cell: Cell, moved| targets.contains(&wrapped(cell + moved, grid));
    let near: Vec<_> =
        first.around(NEAR).filter(|cell| earlier.binary_search(cell).is_ok()).collect();
    let is_possible =
        |moved: Cell| grid.bounds().map_or(moved, |_| wrapped(moved, grid)).reach() <= reach;
    let moves = later.iter().map(|&to| to - first);
    let moves =
        moves.filter(|&moved| is_possible(moved) && near.iter().all(|&cell| arrives(cell, moved)));
    let size = |&moved: &Cell| earlier.iter().filter(|&&cell| arrives(cell, moved)).count();
    let moved = moves.take(MOST_MOVES).max_by_key(size)?;
    let gone = earlier.extract_if(.., |&mut cell| arrives(cell, moved));
    let mut cells: Vec<_> = gone.map(|cell| wrapped(cell + moved, grid)).collect();
    cells.sort_unstable();
    later.retain(|cell| cells.binary_search(cell).is_err());
    Some(Group { cells, moved })
}
