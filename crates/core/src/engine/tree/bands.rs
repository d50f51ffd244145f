//! A tree's cells in reading order.
//!
//! A *band* is the occupied squares of one level that lie in the same rows. Halving the root's band
//! again and again gives the bands of leaves, from the top. A band keeps a list of its squares unless
//! they are too many, and then finds them again each time below the last band that has a list.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::Tree;
use super::leaf::{self, SIDE};
use super::quad::{Id, LEAF};
use crate::cells::bits;
use crate::cells::span::SpanVisitor;
use crate::{Rect, Span};

/// A square's first column, and the square.
type Placed = (i64, Id);

/// The most levels that a root has above its leaves, and one more.
const DEPTH: usize = 65 - LEAF as usize;

/// The most squares in a list, however much memory there is.
const MOST_LISTED: u64 = 1 << 20;

/// The leaves of a band without a list that are read at a time.
const LEAVES_AT_ONCE: usize = 1 << 12;

#[derive(Clone)]
struct Band {
    top: i64,
    level: u32,
    /// From left to right, its own squares or those of a band that holds it.
    listed: Arc<Vec<Placed>>,
    listed_level: u32,
}

/// Whether a side of a square meets `start..end`.
fn meets(first: i64, level: u32, start: i64, end: i64) -> bool {
    first < end && start <= first.saturating_add_unsigned(bits::low(level as usize))
}

impl Tree {
    /// The bands of leaves that meet a part of the plane, from the top.
    fn bands(&self, within: Rect) -> impl Iterator<Item = Band> + '_ {
        let ((left, top), level) = (self.corner(), self.level);
        let mut stack = vec![Band {
            top,
            level,
            listed: Arc::new(vec![(left, self.root)]),
            listed_level: level,
        }];
        let most = MOST_LISTED.min(self.scratch_memory() / (DEPTH * size_of::<Placed>()) as u64);
        std::iter::from_fn(move || {
            loop {
                let band = stack.pop()?;
                if band.level == LEAF {
                    return Some(band);
                }
                let half = |half| self.half_of(&band, half, within, most as usize);
                stack.extend([1, 0].into_iter().filter_map(half));
            }
        })
    }

    /// The upper (0) or the lower (1) half of a band if it is occupied, with a list of up to `most`.
    fn half_of(&self, band: &Band, half: u64, within: Rect, most: usize) -> Option<Band> {
        let level = band.level - 1;
        let top = band.top.wrapping_add_unsigned(half << level);
        if !meets(top, level, within.y, within.bottom()) {
            return None;
        }
        let half = Band { top, level, ..band.clone() };
        let listed: Vec<_> = self.squares(half.clone(), within).take(most).collect();
        match listed.len() {
            0 => None,
            count if count == most => Some(half),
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
                    if !quarter.is_empty() && meets(x, level, within.x, within.right()) {
                        stack.push(((x, quarter), level));
                    }
                }
            }
        })
    }

    /// Visits a part of the plane, in spans for each row of each run of adjacent leaves.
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
                let (mut squares, mut some) = (self.squares(band.clone(), within), Vec::new());
                loop {
                    some.clear();
                    some.extend(squares.by_ref().take(LEAVES_AT_ONCE));
                    if some.is_empty() {
                        break;
                    }
                    self.visit_row(&some, y, within, &mut words, visit)?;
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

/// The rows of a band of leaves that meet a part of the plane.
fn rows_of(band: &Band, within: Rect) -> std::ops::Range<i64> {
    band.top.max(within.y)..(band.top + SIDE as i64).min(within.bottom())
}
