//! A tree's cells, digest and bounds.

use rustc_hash::FxHashSet;

use crate::cells::bits;
use crate::engine::tree::Tree;
use crate::engine::tree::leaf::{self, SIDE};
use crate::engine::tree::quad::{Id, LEAF};
use crate::{Digest, Rect};

/// A digest is computed in parallel if the tree splits into this many squares of at least
/// `MIN_DIGEST_LEVEL`.
const DIGEST_PARTS: usize = 1024;
const MIN_DIGEST_LEVEL: u32 = 9;

impl Tree {
    pub(crate) fn get(&self, x: i64, y: i64) -> bool {
        self.half_word(x & !31, y) >> (x & 31) & 1 == 1
    }

    /// The cells of one row of a leaf.
    fn half_word(&self, x: i64, y: i64) -> u32 {
        let (left, top) = self.corner();
        let (x, y) = (x.wrapping_sub(left) as u64, y.wrapping_sub(top) as u64);
        let inside = (x | y).unbounded_shr(self.level) == 0;
        let mut square = if inside { self.root } else { Id::EMPTY };
        for level in (LEAF..self.level).rev() {
            square =
                self.store.quarters(square)[((y >> level & 1) * 2 + (x >> level & 1)) as usize];
        }
        leaf::row(self.store.leaf(square), y as usize % SIDE)
    }

    /// Sets the bits of the live cells in `part`, which is one row high. `words` starts at column
    /// `x`.
    pub(crate) fn read_words(&self, x: i64, part: Rect, words: &mut [u64]) {
        for left in (part.x & !31..part.right()).step_by(SIDE) {
            bits::deposit(words, left - x, self.half_word(left, part.y).into());
        }
    }

    /// Some live cell in a part of the plane, in time that depends only on the distinct squares.
    pub(crate) fn any_live_cell(&self, within: Rect) -> Option<(i64, i64)> {
        let (left, top) = self.corner();
        let (mut stack, mut seen) =
            (vec![(self.root, self.level, left, top)], FxHashSet::default());
        while let Some((square, level, x, y)) = stack.pop() {
            let side = 1_u64.checked_shl(level).unwrap_or(u64::MAX);
            let Some(part) = Rect::new(x, y, side, side).intersection(within) else { continue };
            // The same part of the same square has the same cells.
            if !seen.insert((
                square,
                part.x.abs_diff(x),
                part.y.abs_diff(y),
                part.width,
                part.height,
            )) {
                continue;
            }
            if level > LEAF {
                let quarters = self.occupied_quarters(square, level - 1, x, y);
                stack.extend(quarters.map(|(quarter, x, y)| (quarter, level - 1, x, y)));
                continue;
            }
            for line in part.y..part.bottom() {
                let cells = u64::from(leaf::row(self.store.leaf(square), (line - y) as usize));
                if let Some(bit) = bits::ones(cells & bits::within(x, part.x, part.right())).next()
                {
                    return Some((x + bit as i64, line));
                }
            }
        }
        None
    }

    pub(crate) fn digest(&self) -> Digest {
        let (left, top) = self.corner();
        let (mut parts, mut level) = (vec![(self.root, left, top)], self.level);
        while level > MIN_DIGEST_LEVEL && (1..DIGEST_PARTS).contains(&parts.len()) {
            level -= 1;
            let quarters =
                |&(node, x, y): &(Id, i64, i64)| self.occupied_quarters(node, level, x, y);
            parts = parts.iter().flat_map(quarters).collect();
        }
        let pool = &self.options.pool;
        let threads = pool.threads_for(if parts.len() < DIGEST_PARTS { 1 } else { parts.len() });
        let part = |(node, x, y)| self.digest_of(node, level, x, y);
        pool.reduce(threads, parts.into_iter(), part, |a, b| a + b).unwrap_or_default()
    }

    /// The non-empty quarters of the node at (`x`, `y`), with their corners. `level` is the
    /// quarters' level.
    fn occupied_quarters(
        &self,
        node: Id,
        level: u32,
        x: i64,
        y: i64,
    ) -> impl Iterator<Item = (Id, i64, i64)> + use<> {
        let moved = move |from: i64, sides: u64| from.wrapping_add_unsigned(sides << level);
        let quarters = self.store.quarters(node).into_iter().zip(0..);
        quarters
            .filter(|(square, _)| !square.is_empty())
            .map(move |(square, i)| (square, moved(x, i % 2), moved(y, i / 2)))
    }

    fn digest_of(&self, node: Id, level: u32, x: i64, y: i64) -> Digest {
        if level > LEAF + 1 {
            let quarters = self.occupied_quarters(node, level - 1, x, y);
            return quarters.map(|(quarter, x, y)| self.digest_of(quarter, level - 1, x, y)).sum();
        }
        let (quarters, mut digest) = (self.store.quarters(node), Digest::default());
        for half in (0..2).filter(|half| quarters[2 * half..][..2] != [Id::EMPTY; 2]) {
            let [west, east] = [0, 1].map(|side| self.store.leaf(quarters[2 * half + side]));
            let word =
                |row| u64::from(leaf::row(west, row)) | u64::from(leaf::row(east, row)) << SIDE;
            let occupied = (0..SIDE).fold(0, |rows, row| rows | u64::from(word(row) != 0) << row);
            for row in bits::ones(occupied) {
                digest =
                    digest + Digest::of_word(x >> 6, y + (half * SIDE + row) as i64, word(row));
            }
        }
        digest
    }

    pub(crate) fn bounding_box(&self) -> Option<Rect> {
        let [left, top, right, bottom] = self.margins()?;
        let ((x, y), last) = (self.corner(), bits::low(self.level as usize));
        let (x, y) = (x.wrapping_add_unsigned(left), y.wrapping_add_unsigned(top));
        let side = |before: u64, after: u64| (last - before - after).saturating_add(1);
        Some(Rect::new(x, y, side(left, right), side(top, bottom)))
    }

    /// The numbers of empty columns or rows at the root's left, top, right and bottom. Finding each
    /// visits only the distinct squares along that side of the pattern.
    fn margins(&self) -> Option<[u64; 4]> {
        let margin = |near: [usize; 2], in_leaf: fn(u32, u32) -> u32| {
            let (mut front, mut margin) = (vec![self.root], 0);
            for level in (LEAF..self.level).rev() {
                let half = |places: [usize; 2]| -> Vec<Id> {
                    let quarters = front.iter().map(|&node| self.store.quarters(node));
                    let half = quarters.flat_map(|quarters| places.map(|place| quarters[place]));
                    half.filter(|square| !square.is_empty()).collect()
                };
                let mut next = half(near);
                if next.is_empty() {
                    (next, margin) = (half(near.map(|place| 3 - place)), margin + (1 << level));
                }
                next.sort_unstable();
                next.dedup();
                front = next;
            }
            let rows = front
                .iter()
                .flat_map(|&id| (0..SIDE).map(move |y| (y, leaf::row(self.store.leaf(id), y))));
            let (columns, rows) = rows.fold((0, 0), |(columns, rows), (y, cells)| {
                (columns | cells, rows | u32::from(cells != 0) << y)
            });
            margin + u64::from(in_leaf(columns, rows))
        };
        (!self.root.is_empty()).then(|| {
            [
                margin([0, 2], |columns, _| columns.trailing_zeros()),
                margin([0, 1], |_, rows| rows.trailing_zeros()),
                margin([1, 3], |columns, _| columns.leading_zeros()),
                margin([2, 3], |_, rows| rows.leading_zeros()),
            ]
        })
    }
}
