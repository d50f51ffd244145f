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

/// Deals all cells to groups, or fails. Nothing has moved further than `reach`. Each group is the
/// largest that the first remaining cell can belong to.
pub(super) fn match_up(
    earlier: &[Cell],
    later: &[Cell],
    reach: u64,
    grid: Grid,
) -> Option<Vec<Group>> {
    if earlier.len() != later.len() {
        return None;
    }
    let (mut earlier, mut later, mut groups) = (earlier.to_vec(), later.to_vec(), Vec::new());
    while let Some(&first) = earlier.first() {
        let targets: FxHashSet<_> = later.iter().copied().collect();
        let arrives = |cell: Cell, moved| targets.contains(&wrapped(cell + moved, grid));
        let near: Vec<_> =
            first.around(NEAR).filter(|cell| earlier.binary_search(cell).is_ok()).collect();
        let is_possible = |moved: Cell| grid.bounds().is_some() || moved.reach() <= reach;
        let moves = later.iter().map(|&to| to - first);
        let moves = moves
            .filter(|&moved| is_possible(moved) && near.iter().all(|&cell| arrives(cell, moved)));
        let size = |&moved: &Cell| earlier.iter().filter(|&&cell| arrives(cell, moved)).count();
        let moved =
            moves.take(MOST_MOVES).max_by_key(size).filter(|_| groups.len() < MOST_GROUPS)?;
        let gone = earlier.extract_if(.., |&mut cell| arrives(cell, moved));
        let mut cells: Vec<_> = gone.map(|cell| wrapped(cell + moved, grid)).collect();
        cells.sort_unstable();
        later.retain(|cell| cells.binary_search(cell).is_err());
        groups.push(Group { cells, moved });
    }
    Some(groups)
}
