//! A set of cells anywhere, packed in tiles.

use rustc_hash::FxHashMap;

use crate::cell::{Cell, ones};

pub(super) const TILE_ROWS: usize = 16;

pub(super) type Tile = [u64; TILE_ROWS];

/// Each tile by its top left cell.
#[derive(Debug, Default)]
pub(super) struct Tiles(pub(super) FxHashMap<Cell, Tile>);

/// The top left cell of a cell's tile.
pub(super) fn tile_of(cell: Cell) -> Cell {
    Cell::new(cell.x & -64, cell.y & -(TILE_ROWS as i64))
}

fn row_of(cell: Cell) -> usize {
    cell.y as usize % TILE_ROWS
}

impl Tiles {
    pub(super) fn insert(&mut self, cell: Cell) {
        self.0.entry(tile_of(cell)).or_default()[row_of(cell)] |= 1 << (cell.x & 63);
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (corner, rows) in other.0 {
            self.0
                .entry(corner)
                .or_default()
                .iter_mut()
                .zip(rows)
                .for_each(|(own, row)| *own |= row);
        }
    }

    /// Removes the cells from `first` to `last` of one row, which are at most 64, and shows them to
    /// `visit`.
    pub(super) fn take(&mut self, first: Cell, last: i64, mut visit: impl FnMut(Cell)) {
        for left in (first.x & -64..=last).step_by(64) {
            let Some(tile) = self.0.get_mut(&tile_of(Cell::new(left, first.y))) else { continue };
            let wanted = !0 << (first.x - left).max(0) & !0 >> (63 - (last - left).min(63));
            let taken = tile[row_of(first)] & wanted;
            tile[row_of(first)] ^= taken;
            ones(taken).for_each(|bit| visit(Cell::new(left + bit, first.y)));
        }
    }

    pub(super) fn corners(&self) -> Vec<Cell> {
        let mut corners: Vec<_> = self.0.keys().copied().collect();
        corners.sort_unstable();
        corners
    }

    /// The first cell of the tile at `corner`.
    pub(super) fn first_in(&self, corner: Cell) -> Option<Cell> {
        let (word, y) = self.0[&corner].into_iter().zip(0..).find(|&(word, _)| word != 0)?;
        Some(corner + Cell::new(word.trailing_zeros().into(), y))
    }
}
