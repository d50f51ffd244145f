//! Grids with edges.
//!
//! The *rim* is the outermost cells of a grid, and the *ghosts* are the cells just beyond it. A ghost
//! holds a copy of the rim cell that lies across the edge:
//!
//! ```text
//!      ghost | rim         rim | ghost
//!        d   |  a   b   c   d  |   a          one row of a torus
//! ```
//!
//! A step computes whole tiles, but keeps only the cells in the grid. Each change on the rim is
//! noted, and copied to that cell's ghosts before the next step. This serves every topology alike.
//! Beyond a dead edge the ghosts stay dead, and an infinite side has one where the coordinates end.

use super::tile::{self, Buffer, ROWS, TilePosition};
use crate::cells::bits;
use crate::{Grid, Rect};

#[derive(Clone, Copy, Debug)]
pub(super) struct Rim {
    grid: Grid,
    pub(super) extent: Rect,
}

/// Cells on the rim that have changed: bit `i` is the cell at (`x + i`, `y`).
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    x: i64,
    y: i64,
    cells: u64,
}

impl Change {
    pub(super) fn cells(self) -> impl Iterator<Item = (i64, i64)> {
        bits::ones(self.cells).map(move |bit| (self.x + bit as i64, self.y))
    }
}

impl Rim {
    pub(super) fn new(grid: Grid) -> Self {
        Self { grid, extent: grid.extent() }
    }

    /// Whether a tile covers a cell on the rim or beyond it, in either phase.
    pub(super) fn meets(&self, place: TilePosition) -> bool {
        let (x, y) = place.corner(0);
        !(self.extent.contains(x - 1, y - 1) && self.extent.contains(x + 65, y + ROWS as i64 + 1))
    }

    /// The cells of the word at (`x`, `y`) that are in the grid.
    #[inline(always)]
    pub(super) fn inside(&self, x: i64, y: i64) -> u64 {
        self.inset(x, y, 0)
    }

    /// Whether any of these cells of the word at (`x`, `y`) is on the rim.
    pub(super) fn has_any(&self, x: i64, y: i64, cells: u64) -> bool {
        cells & !self.inset(x, y, 1) != 0
    }

    /// The most words on the rim that a part of the grid has.
    pub(super) fn words_in(&self, part: Rect) -> u64 {
        let rows =
            u64::from(part.y == self.extent.y) + u64::from(part.bottom() == self.extent.bottom());
        let columns =
            u64::from(part.x == self.extent.x) + u64::from(part.right() == self.extent.right());
        (rows * (part.width / 64 + 2)).saturating_add(columns.saturating_mul(part.height))
    }

    /// Notes those changed cells of the word at (`x`, `y`) that are on the rim.
    pub(super) fn note(&self, x: i64, y: i64, changed: u64, changes: &mut Vec<Change>) {
        let cells = changed & !self.inset(x, y, 1);
        match changes.last_mut() {
            Some(last) if (last.x, last.y) == (x, y) => last.cells |= cells,
            _ if cells != 0 => changes.push(Change { x, y, cells }),
            _ => {}
        }
    }

    /// The cells of the word at (`x`, `y`) that have at least `by` others between them and every edge.
    #[inline(always)]
    fn inset(&self, x: i64, y: i64, by: i64) -> u64 {
        let extent = self.extent;
        let row_inside = (extent.y + by..extent.bottom() - by).contains(&y);
        if row_inside { bits::within(x, extent.x + by, extent.right() - by) } else { 0 }
    }

    /// Undoes what a step did outside the grid: returns `new` with the `old` buffer's cells there.
    /// Also notes the rim cells in which the two differ.
    pub(super) fn confine(
        &self,
        (x, top): (i64, i64),
        lanes: usize,
        old: &Buffer,
        mut new: Buffer,
        changes: &mut Vec<Change>,
    ) -> Buffer {
        for (row, y) in (0..ROWS).zip(top..) {
            let word = tile::word_of(row, lanes);
            if new[word] != old[word] {
                let changed = (new[word] ^ old[word]) & self.inside(x, y);
                new[word] = old[word] ^ changed;
                self.note(x, y, changed, changes);
            }
        }
        new
    }

    /// Visits the ghosts that are copies of a rim cell, some more than once.
    ///
    /// The grid tells only which cell a ghost is a copy of. But being neighbours is mutual: if a ghost
    /// next to cell A is a copy of cell B, then one of the ghosts next to B is a copy of A.
    pub(super) fn for_each_ghost<E>(
        self,
        cell: (i64, i64),
        mut visit: impl FnMut((i64, i64)) -> Result<(), E>,
    ) -> Result<(), E> {
        let behind = |(x, y)| self.grid.behind(x, y);
        // Away from the corners, the one ghost lies straight out from the opposite cell.
        if let Some(outward) = self.outward(cell) {
            let Some(opposite) = behind(outward) else { return Ok(()) };
            if let Some(ghost) = self.outward(opposite) {
                return visit(ghost);
            }
        }
        let beside = |(x, y): (i64, i64)| {
            let around = (0..9).map(move |i| (x + i % 3 - 1, y + i / 3 - 1));
            around.filter(|&(x, y)| !self.extent.contains(x, y))
        };
        let candidates = beside(cell).filter_map(behind).flat_map(beside);
        candidates.filter(|&ghost| behind(ghost) == Some(cell)).try_for_each(visit)
    }

    /// The ghost straight out from a rim cell that lies on only one edge.
    fn outward(&self, (x, y): (i64, i64)) -> Option<(i64, i64)> {
        let sides = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
        let mut outside = sides.into_iter().filter(|&(x, y)| !self.extent.contains(x, y));
        outside.next().filter(|_| outside.next().is_none())
    }

    /// Whether a rim cell is where the coordinates end.
    pub(super) fn is_limit(&self, (x, y): (i64, i64)) -> bool {
        !(Rect::ALL.contains(x - 1, y - 1) && Rect::ALL.contains(x + 1, y + 1))
    }
}
