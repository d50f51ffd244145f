//! Reading a plane's cells and rows, and its population and bounding box.

use super::Plane;
use super::store::NONE;
use super::tile::{ROWS, TilePosition};
use crate::cells::bits;
use crate::{Rect, Span};

impl Plane {
    /// A cell of the grid, or a ghost.
    pub(crate) fn get(&self, x: i64, y: i64) -> bool {
        let (place, bit, row) = TilePosition::of(x, y, self.phase);
        self.store.buffer(self.phase, self.store.find(place))[self.word_of(row)] >> bit & 1 == 1
    }

    /// One row of a tile, without its ghosts: its first cell, and its word.
    #[inline(always)]
    pub(super) fn row(&self, tile: usize, row: usize) -> (i64, i64, u64) {
        let (x, top) = self.store.place(tile).corner(self.phase);
        let (y, word) = (top + row as i64, self.store.buffer(self.phase, tile)[self.word_of(row)]);
        (x, y, if word != 0 && self.on_rim.has(tile) { word & self.rim.inside(x, y) } else { word })
    }

    fn rows(&self, tile: usize) -> impl Iterator<Item = (i64, i64, u64)> + '_ {
        (0..ROWS).map(move |row| self.row(tile, row)).filter(|&(_, _, word)| word != 0)
    }

    fn is_occupied(&self, tile: usize) -> bool {
        self.store.buffer(self.phase, tile).iter().fold(0, |any, word| any | word) != 0
    }

    /// Sets in `words`, which start at column `x`, the live cells of a part of one row.
    pub(crate) fn read_words(&self, x: i64, part: Rect, words: &mut [u64]) {
        let (first, _, row) = TilePosition::of(part.x, part.y, self.phase);
        let mut tile = NONE;
        for column in first.x..=TilePosition::of(part.right() - 1, part.y, self.phase).0.x {
            tile = self.store.find_after(tile, TilePosition { x: column, ..first });
            let (left, _, word) = self.row(tile, row);
            if word != 0 {
                bits::deposit(words, left - x, word);
            }
        }
    }

    pub(crate) fn population(&self) -> u64 {
        self.population.total(self.phase, self.store.len(), |tile| match self.on_rim.has(tile) {
            true => self.rows(tile).map(|(_, _, word)| u64::from(word.count_ones())).sum(),
            false => self.logic.cpu.count_ones(self.store.buffer(self.phase, tile)),
        })
    }

    pub(crate) fn bounding_box(&self) -> Option<Rect> {
        (1..self.store.len()).fold(None, |found: Option<Rect>, tile| {
            let (x, y) = self.store.place(tile).corner(self.phase);
            let covered =
                |found: Rect| found.contains(x, y) && found.contains(x + 63, y + ROWS as i64 - 1);
            if found.is_some_and(covered) || !self.is_occupied(tile) {
                return found;
            }
            let boxes = self.rows(tile).map(|(x, y, word)| {
                let first = word.trailing_zeros();
                Rect::new(x + i64::from(first), y, u64::from(word.ilog2() - first + 1), 1)
            });
            boxes.chain(found).reduce(Rect::union)
        })
    }

    /// The occupied tiles that meet a part of the grid, in reading order.
    pub(super) fn tiles_in(&self, within: Rect) -> Vec<usize> {
        let first = TilePosition::of(within.x, within.y, self.phase).0;
        let last = TilePosition::of(within.right() - 1, within.bottom() - 1, self.phase).0;
        let (columns, rows) = (first.x..=last.x, first.y..=last.y);
        if (last.x - first.x + 1).saturating_mul(last.y - first.y + 1) < self.store.len() as i64 / 8
        {
            let places = rows.flat_map(|y| columns.clone().map(move |x| TilePosition { x, y }));
            return places
                .map(|place| self.store.find(place))
                .filter(|&tile| self.is_occupied(tile))
                .collect();
        }
        let meets = |TilePosition { x, y }| columns.contains(&x) && rows.contains(&y);
        let wanted = |&tile: &usize| meets(self.store.place(tile)) && self.is_occupied(tile);
        let mut tiles: Vec<usize> = (NONE + 1..self.store.len()).filter(wanted).collect();
        tiles.sort_unstable_by_key(|&tile| self.store.place(tile));
        tiles
    }

    /// Visits a part of the grid, a span for each row of each run of adjacent tiles.
    pub(crate) fn try_for_each_span<E>(
        &self,
        within: Rect,
        visit: &mut dyn FnMut(Span<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (place, mut words) = (|tile| self.store.place(tile), Vec::new());
        for level in self.tiles_in(within).chunk_by(|&a, &b| place(a).y == place(b).y) {
            let (_, top) = place(level[0]).corner(self.phase);
            let runs: Vec<_> = level.chunk_by(|&a, &b| place(a).x + 1 == place(b).x).collect();
            for (row, y) in (0..ROWS).zip(top..).filter(|&(_, y)| within.contains(within.x, y)) {
                let word = self.word_of(row);
                for run in &runs {
                    words.clear();
                    words.extend(run.iter().map(|&tile| match self.on_rim.has(tile) {
                        true => self.row(tile, row).2,
                        false => self.store.buffer(self.phase, tile)[word],
                    }));
                    let left = place(run[0]).corner(self.phase).0;
                    let x = left.max(within.x);
                    if x > left {
                        (0..words.len()).for_each(|k| {
                            words[k] = bits::extract(&words, x - left + 64 * k as i64)
                        });
                    }
                    let length = within.right().abs_diff(x).min(64 * words.len() as u64) as usize;
                    words.truncate(length.div_ceil(64));
                    bits::truncate(&mut words, length);
                    if words.iter().any(|&word| word != 0) {
                        visit(Span { x, y, words: &words })?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The live cells, in reading order.
    pub(crate) fn live_cells(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        let (place, tiles) = (|tile| self.store.place(tile), self.tiles_in(self.rim.extent));
        let levels: Vec<_> =
            tiles.chunk_by(|&a, &b| place(a).y == place(b).y).map(<[_]>::to_vec).collect();
        let words = levels.into_iter().flat_map(move |level| {
            (0..ROWS * level.len()).map(move |i| self.row(level[i % level.len()], i / level.len()))
        });
        words.flat_map(|(x, y, word)| bits::ones(word).map(move |bit| (x + bit as i64, y)))
    }
}
