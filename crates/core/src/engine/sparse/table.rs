//! A *table*: every tile of a finite grid and its ghosts, numbered in reading order.
//!
//! The ash of a soup has life in nearly every tile. A table then needs no hash map and no links, so
//! it takes just two bits for each cell, and it can be [swept](super::sweep).

use super::rim::Change;
use super::store::{BUFFER_BYTES, NONE, Store};
use super::tile::{ROWS, TilePosition};
use super::tile_set::{TileSet, TileWord};
use super::{Plane, TILE_ROWS, tile};
use crate::cells::bits;
use crate::{Error, Grid, Options, Rect, Rule};

/// A tile's buffers, and its share of the sets of tiles and of the cached population.
pub(super) const TABLE_TILE_BYTES: u64 = 2 * BUFFER_BYTES + 6;

/// A thread that fills a table needs this many tiles to gain more than it costs to join.
const LEAST_THREAD_TILES: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub(super) struct Table {
    first: TilePosition,
    pub(super) columns: usize,
    pub(super) rows: usize,
}

impl Table {
    /// The tiles that cover a grid and its ghosts in both phases.
    fn around(bounds: Rect) -> Self {
        let first = TilePosition::of(bounds.x - 1, bounds.y - 1, 1).0;
        let last = TilePosition::of(bounds.right(), bounds.bottom(), 0).0;
        let (columns, rows) = ((last.x - first.x + 1) as usize, (last.y - first.y + 1) as usize);
        Self { first, columns, rows }
    }

    /// The number of the first tile of a row. For the row after the last, it is the number of
    /// tiles with [`NONE`].
    pub(super) fn start_of(self, row: usize) -> usize {
        NONE + 1 + row * self.columns
    }

    pub(super) fn find(self, place: TilePosition) -> usize {
        let (x, y) = (place.x.wrapping_sub(self.first.x), place.y.wrapping_sub(self.first.y));
        let is_inside = (x as u64) < self.columns as u64 && (y as u64) < self.rows as u64;
        if is_inside { self.start_of(y as usize) + x as usize } else { NONE }
    }

    #[inline]
    pub(super) fn place(self, tile: usize) -> TilePosition {
        let index = tile.saturating_sub(self.start_of(0));
        let (x, y) = (index % self.columns, index / self.columns);
        TilePosition { x: self.first.x + x as i64, y: self.first.y + y as i64 }
    }

    /// Wakes some tiles, and those that read their buffers of this phase.
    pub(super) fn wake_with_readers(self, tile_word: TileWord, phase: usize, woken: &mut TileSet) {
        for distance in [0, 1, self.columns as i64, self.columns as i64 + 1] {
            let first = 64 * tile_word.word as i64 + if phase == 0 { -distance } else { distance };
            let tiles =
                bits::within(first, self.start_of(0) as i64, self.start_of(self.rows) as i64);
            woken.add_from(first, tile_word.tiles & tiles);
        }
    }

    /// A tile's [neighbours](TilePosition::neighbours), among tiles that are numbered up to `last`.
    /// Some other tile stands in for one that is beyond the table. That does no harm, since only
    /// cells outside the grid depend on it.
    #[inline(always)]
    pub(super) fn neighbours(self, phase: usize, tile: usize, last: usize) -> [usize; 3] {
        let at = |distance| if phase == 0 { tile + distance } else { tile.wrapping_sub(distance) };
        [at(1).min(last), at(self.columns).min(last), at(self.columns + 1).min(last)]
    }
}

impl Plane {
    /// A table for a finite grid. `read_row` gets each row's number from the top, and fills its words.
    ///
    /// The cells' present owner takes `other` bytes of the memory limit. So the table has only one
    /// buffer for each tile until its first step.
    pub(crate) fn table(
        (grid, rule, options): (Grid, Rule, &Options),
        other: u64,
        read_row: &(dyn Fn(usize, &mut [u64]) + Sync),
    ) -> Result<Self, Error> {
        let (bounds, mut plane) = (grid.extent(), Self::new(grid, rule, options)?);
        let table = Table::around(bounds);
        let tiles = (table.rows as u64).saturating_mul(table.columns as u64);
        let tiles = u32::try_from(tiles + 1).or(Err(Error::Allocation { needed: u64::MAX }))?;
        let on_rim = plane.rim.words_in(bounds) * size_of::<Change>() as u64;
        let both = TABLE_TILE_BYTES * u64::from(tiles) + on_rim;
        options.allow(both.max(both - BUFFER_BYTES * u64::from(tiles) + other))?;
        plane.store = Store::of_table(table)?;
        plane.fit_tile_sets();

        let lanes = plane.logic.cpu.lanes();
        let buffers = &mut plane.store.cells[0].as_chunks_mut::<ROWS>().0[table.start_of(0)..];
        let threads = options.pool.threads_for(buffers.len() / LEAST_THREAD_TILES);
        let rows = buffers.chunks_mut(table.columns).zip(table.first.y..);
        options.pool.for_each(threads, rows, |(buffers, tile_y)| {
            let mut words = vec![0; bounds.width.div_ceil(64) as usize];
            let rows = (0..ROWS).zip(TILE_ROWS as i64 * tile_y..);
            for (row, y) in rows.filter(|&(_, y)| bounds.contains(bounds.x, y)) {
                read_row((y - bounds.y) as usize, &mut words);
                for (buffer, tile_x) in buffers.iter_mut().zip(table.first.x..) {
                    buffer[tile::word_of(row, lanes)] =
                        bits::extract(&words, 64 * tile_x - bounds.x);
                }
            }
        });

        for (row, column) in (0..table.rows).flat_map(|y| (0..table.columns).map(move |x| (y, x))) {
            let place =
                TilePosition { x: table.first.x + column as i64, y: table.first.y + row as i64 };
            if plane.rim.meets(place) {
                plane.note_cells_on_rim(table.start_of(row) + column);
            }
        }
        plane.wake_all();
        Ok(plane)
    }

    pub(crate) fn is_table(&self) -> bool {
        self.store.table.is_some()
    }

    /// Has the next step copy a new tile's cells on the rim to their ghosts.
    fn note_cells_on_rim(&mut self, tile: usize) {
        self.on_rim.mark(tile);
        let (x, top) = self.store.place(tile).corner(self.phase);
        for (row, y) in (0..ROWS).zip(top..) {
            let cells = self.store.buffer(self.phase, tile)[self.word_of(row)];
            self.rim.note(x, y, cells, &mut self.pending.rim_changes);
        }
    }
}
