//! The live cells in each block of a picture, at any scale, from the populations of squares.
//!
//! A square that lies within one block adds its population to that block. A square that one block
//! boundary crosses is counted on each side of it, and that count is cached, since equal squares
//! are often cut in the same place. Only a square that several boundaries cross is split up.

use std::num::NonZeroU64;

use rustc_hash::FxHashMap;

use super::population::Sums;
use crate::Rect;
use crate::cells::bits;
use crate::engine::tree::Tree;
use crate::engine::tree::leaf::{self, SIDE};
use crate::engine::tree::memory::scratch;
use crate::engine::tree::quad::{Id, LEAF};

/// Below this level, counting up to a boundary is faster than a look-up in the cache.
const MIN_CACHED_LEVEL: u32 = LEAF + 2;

/// The greatest size of that cache.
const MAX_CACHE_BYTES: u64 = 48 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Axis {
    X,
    Y,
}

/// The blocks along one side of the region.
#[derive(Clone, Copy)]
struct Blocks {
    length: u64,
    side: u64,
}

impl Blocks {
    /// For a position counted from the region's start: the index of its block, if it is in the
    /// region, and the position of the next boundary.
    fn at(self, place: i128) -> (Option<usize>, i128) {
        match u64::try_from(place) {
            _ if place < 0 => (None, 0),
            Ok(place) if place < self.length => {
                let block = place / self.side;
                (
                    Some(block as usize),
                    (block + 1).saturating_mul(self.side).min(self.length).into(),
                )
            }
            _ => (None, i128::MAX),
        }
    }
}

struct Counter<'a> {
    tree: &'a Tree,
    populations: &'a mut Sums,
    /// The results of [`count_before`](Self::count_before).
    cache: FxHashMap<(Id, Axis, u64), u128>,
    cache_bytes: u64,
    across: Blocks,
    down: Blocks,
    columns: usize,
    counts: &'a mut [u128],
}

impl Tree {
    /// Cuts a region into blocks of `side` × `side` cells from its top left, and counts the live
    /// cells of each, row by row. The last row and column of blocks end where the region does.
    ///
    /// The time depends on the blocks and the distinct squares, not on the cells.
    ///
    /// # Panics
    /// If there is not exactly one count for each block.
    pub fn count_blocks(&self, region: Rect, side: NonZeroU64, counts: &mut [u128]) {
        let [across, down] =
            [region.width, region.height].map(|length| Blocks { length, side: side.get() });
        let [columns, rows] = [across, down].map(|blocks| blocks.length.div_ceil(blocks.side));
        assert_eq!(
            counts.len() as u128,
            u128::from(columns) * u128::from(rows),
            "one count for each block"
        );
        counts.fill(0);
        let (populations, cache, columns) =
            (&mut self.populations(), FxHashMap::default(), columns as usize);
        let (left, top) = self.corner();
        let (x, y) =
            (i128::from(left) - i128::from(region.x), i128::from(top) - i128::from(region.y));
        // Half of the scratch memory is left for the caller's blocks.
        let cache_bytes = MAX_CACHE_BYTES.min(self.scratch_memory() / 2);
        Counter { tree: self, populations, cache, cache_bytes, across, down, columns, counts }
            .count(self.root, self.level, x, y);
    }
}

impl Counter<'_> {
    /// Counts a square whose corner is at (`x`, `y`) from the region's.
    fn count(&mut self, square: Id, level: u32, x: i128, y: i128) {
        let (right, bottom) = (x + (1 << level), y + (1 << level));
        let beyond = x >= self.across.length.into() || y >= self.down.length.into();
        if square.is_empty() || beyond || right <= 0 || bottom <= 0 {
            return;
        }
        let ((column, next_x), (row, next_y)) = (self.across.at(x), self.down.at(y));
        let (axis, cut, second) = if next_y >= bottom && next_x >= right {
            let population = self.tree.population_of(square, level, self.populations);
            return self.add(column, row, population);
        } else if next_y >= bottom && self.across.at(next_x).1 >= right {
            (Axis::X, next_x - x, (self.across.at(next_x).0, row))
        } else if next_x >= right && self.down.at(next_y).1 >= bottom {
            (Axis::Y, next_y - y, (column, self.down.at(next_y).0))
        } else if level == LEAF {
            return self.count_leaf(square, x, y);
        } else {
            for (quarter, i) in self.tree.store.quarters(square).into_iter().zip(0..) {
                self.count(
                    quarter,
                    level - 1,
                    x + ((i % 2) << (level - 1)),
                    y + ((i / 2) << (level - 1)),
                );
            }
            return;
        };
        let before = self.count_before(square, level, axis, cut as u64);
        let population = self.tree.population_of(square, level, self.populations);
        self.add(column, row, before);
        self.add(second.0, second.1, population - before);
    }

    fn count_leaf(&mut self, leaf: Id, left: i128, top: i128) {
        let (leaf, side) = (self.tree.store.leaf(leaf), SIDE as i128);
        let mut y = 0;
        while y < side {
            let (row, next) = self.down.at(top + y);
            let (lines, mut x) = (y as usize..(next.min(top + side) - top) as usize, 0);
            let any = lines.clone().fold(0, |any, line| any | leaf::row(leaf, line));
            while u64::from(any) >> x != 0 {
                let (column, next) = self.across.at(left + x);
                let end = next.min(left + side) - left;
                let mask = bits::within(0, x as i64, end as i64) as u32;
                let cells: u32 =
                    lines.clone().map(|line| (leaf::row(leaf, line) & mask).count_ones()).sum();
                self.add(column, row, cells.into());
                x = end;
            }
            y = lines.end as i128;
        }
    }

    /// The live cells in the first `cut` columns or rows of a square.
    fn count_before(&mut self, square: Id, level: u32, axis: Axis, cut: u64) -> u128 {
        if square.is_empty() || cut == 0 {
            return 0;
        }
        if level == LEAF {
            let (leaf, cut) = (self.tree.store.leaf(square), cut as usize);
            let (lines, mask) =
                if axis == Axis::X { (SIDE, bits::low(cut) as u32) } else { (cut, !0) };
            return (0..lines)
                .map(|line| (leaf::row(leaf, line) & mask).count_ones())
                .sum::<u32>()
                .into();
        }
        let cached = level >= MIN_CACHED_LEVEL;
        if cached && let Some(&known) = self.cache.get(&(square, axis, cut)) {
            return known;
        }
        let ([nw, ne, sw, se], half) = (self.tree.store.quarters(square), 1 << (level - 1));
        let (near, far) = if axis == Axis::X { ([nw, sw], [ne, se]) } else { ([nw, ne], [sw, se]) };
        let mut cells = 0;
        for (near, far) in near.into_iter().zip(far) {
            cells += if cut < half {
                self.count_before(near, level - 1, axis, cut)
            } else {
                self.tree.population_of(near, level - 1, self.populations)
                    + self.count_before(far, level - 1, axis, cut - half)
            };
        }
        if cached {
            scratch::make_room(&mut self.cache, self.cache_bytes);
            self.cache.insert((square, axis, cut), cells);
        }
        cells
    }

    fn add(&mut self, column: Option<usize>, row: Option<usize>, cells: u128) {
        if let Some((column, row)) = column.zip(row) {
            self.counts[row * self.columns + column] += cells;
        }
    }
}
