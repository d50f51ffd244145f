//! A tree's cells in reading order.
//!
//! A *band* is the non-empty squares of one level that cover the same rows. Splitting the root's
//! band into its upper and lower half, recursively, gives the bands of leaves from top to bottom.
//!
//! A band normally stores a list of its squares. If that would take too much memory, it shares the
//! list of a larger band that contains it, and descends from there each time it is read.

use std::sync::Arc;

use arrayvec::ArrayVec;

use crate::cells::bits;
use crate::cells::span::SpanVisitor;
use crate::engine::tree::Tree;
use crate::engine::tree::leaf::{self, SIDE};
use crate::engine::tree::quad::{Id, LEAF};
use crate::{Rect, Span};

/// A square's first column, and the square.
type Placed = (i64, Id);

/// The greatest number of levels in a tree, counting the leaves and the root.
const DEPTH: usize = 65 - LEAF as usize;

/// The greatest length of a band's list, even if there is memory for more.
const MAX_LISTED: u64 = 1 << 20;

/// A band without its own list is read in chunks of this many leaves.
const LEAVES_AT_ONCE: usize = 1 << 12;

#[derive(Clone)]
struct Band {
    top: i64,
    level: u32,
    /// The squares of `listed_level`, from left to right: the band's own, or those of a larger band
    /// that contains it.
    listed: Arc<Vec<Placed>>,
    listed_level: u32,
}

/// Whether the 2^`level` columns or rows from `first` overlap `start..end`.
fn overlaps(first: i64, level: u32, start: i64, end: i64) -> bool {
    first < end && start <= first.saturating_add_unsigned(bits::low(level as usize))
}

impl Tree {
    /// The bands of leaves that overlap `within`, from the top.
    fn bands(&self, within: Rect) -> impl Iterator<Item = Band> + '_ {
        let ((left, top), level) = (self.corner(), self.level);
        let mut stack = vec![Band {
            top,
            level,
            listed: Arc::new(vec![(left, self.root)]),
            listed_level: level,
        }];
        let max_listed =
            MAX_LISTED.min(self.scratch_memory() / (DEPTH * size_of::<Placed>()) as u64);
        std::iter::from_fn(move || {
            loop {
                let band = stack.pop()?;
                if band.level == LEAF {
                    return Some(band);
                }
                let half = |half| self.half_of(&band, half, within, max_listed as usize);
                stack.extend([1, 0].into_iter().filter_map(half));
            }
        })
    }

    /// The upper (0) or lower (1) half of a band, or `None` if it is empty. It gets its own list if
    /// it has fewer than `max_listed` squares.
    fn half_of(&self, band: &Band, half: u64, within: Rect, max_listed: usize) -> Option<Band> {
        let level = band.level - 1;
        let top = band.top.wrapping_add_unsigned(half << level);
        if !overlaps(top, level, within.y, within.bottom()) {
            return None;
        }
        let half = Band { top, level, ..band.clone() };
        let listed: Vec<_> = self.squares(half.clone(), within).take(max_listed).collect();
        match listed.len() {
            0 => None,
            count if count == max_listed => Some(half),
            _ => Some(Band { listed: Arc::new(listed), listed_level: level, ..half }),
        }
    }

    /// A band's squares, from left to right.
    fn squares(&self, band: Band, within: Rect) -> impl Iterator<Item = Placed> + '_ {
        let (row, mut listed) = (band.top.abs_diff(self.corner().1), 0..band.listed.len());
        let mut stack = ArrayVec::<(Placed, u32), DEPTH>::new();
        std::iter::from_fn(move || {
            loop {
                let next_listed = || Some((band.listed[listed.next()?], band.listed_level));
                let ((x, square), level) = stack.pop().or_else(next_listed)?;
                if level == band.level {
                    return Some((x, square));
                }
                let (quarters, level) = (self.store.quarters(square), level - 1);
                for side in [1, 0] {
                    let quarter = quarters[(2 * (row >> level & 1) + side) as usize];
                    let x = x.wrapping_add_unsigned(side << level);
                    if !quarter.is_empty() && overlaps(x, level, within.x, within.right()) {
                        stack.push(((x, quarter), level));
                    }
                }
            }
        })
    }

    /// Visits the live cells in `within`, as one span for each row of each run of adjacent leaves.
    pub(crate) fn try_for_each_span<E>(
        &self,
        within: Rect,
        visit: SpanVisitor<'_, E>,
    ) -> Result<(), E> {
        let mut words = Vec::new();
        for band in self.bands(within) {
            if band.listed_level == LEAF {
                for y in rows_of(&band, within) {
                    self.visit_row(&band.listed, y, within, &mut words, visit)?;
                }
                continue;
            }
            for y in rows_of(&band, within) {
                let (mut squares, mut chunk) = (self.squares(band.clone(), within), Vec::new());
                loop {
                    chunk.clear();
                    chunk.extend(squares.by_ref().take(LEAVES_AT_ONCE));
                    if chunk.is_empty() {
                        break;
                    }
                    self.visit_row(&chunk, y, within, &mut words, visit)?;
                }
            }
        }
        Ok(())
    }

    fn visit_row<E>(
        &self,
        leaves: &[Placed],
        y: i64,
        within: Rect,
        words: &mut Vec<u64>,
        visit: SpanVisitor<'_, E>,
    ) -> Result<(), E> {
        let row = y.abs_diff(self.corner().1) as usize % SIDE;
        let cells = |&(_, leaf): &Placed| u64::from(leaf::row(self.store.leaf(leaf), row));
        for run in leaves.chunk_by(|a, b| a.0 + SIDE as i64 == b.0) {
            words.clear();
            words.extend(run.chunks(2).map(|pair| {
                let word = cells(&pair[0]) | pair.get(1).map_or(0, cells) << SIDE;
                word & bits::within(pair[0].0, within.x, within.right())
            }));
            if words.iter().any(|&word| word != 0) {
                visit(Span { x: run[0].0, y, words })?;
            }
        }
        Ok(())
    }

    /// The live cells, in reading order.
    pub(crate) fn live_cells(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        let rows =
            self.bands(Rect::ALL).flat_map(|band| (0..SIDE).map(move |row| (band.clone(), row)));
        rows.flat_map(move |(band, row)| {
            let y = band.top + row as i64;
            self.squares(band, Rect::ALL).flat_map(move |(x, leaf)| {
                let cells = bits::ones(leaf::row(self.store.leaf(leaf), row).into());
                cells.map(move |bit| (x + bit as i64, y))
            })
        })
    }
}

/// The rows of a band of leaves that lie in `within`.
fn rows_of(band: &Band, within: Rect) -> std::ops::Range<i64> {
    band.top.max(within.y)..(band.top + SIDE as i64).min(within.bottom())
}
