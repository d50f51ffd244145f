//! Turning the spans of one row of blocks into levels.

use bitlife_core::{Rect, Span};

use super::frame::Frame;
use super::small_blocks::SmallBlocks;
use crate::error::Result;
use crate::write::scan::zeros;

/// What stands for a block: its [shade](super::Shades), or the fraction of its cells that are alive.
pub(super) trait Level: Copy + Default + Send {
    fn of(live: f64, area: f64) -> Self;

    #[inline]
    fn of_count(live: u128, area: f64) -> Self {
        // Converting all 128 bits is many times slower.
        Self::of(u64::try_from(live).map_or_else(|_| live as f64, |live| live as f64), area)
    }
}

impl Level for u8 {
    /// The square root spreads out the low densities that are typical of Life.
    fn of(live: f64, area: f64) -> Self {
        if live == 0.0 { 0 } else { (1.5 + 254.0 * (live / area).sqrt()) as u8 }
    }
}

impl Level for f64 {
    fn of(live: f64, area: f64) -> Self {
        live / area
    }
}

/// The row of blocks that is being counted.
pub(super) trait BlockRow<L> {
    fn count(&mut self, span: Span<'_>);

    /// Returns the levels of the row, which is `height` cells high, and begins the next.
    fn finish(&mut self, height: u64) -> &[L];
}

/// A row of [`SmallBlocks`].
pub(super) struct PackedRow<L, const SIDE: usize> {
    frame: Frame,
    counts: SmallBlocks<SIDE>,
    /// The height of a block, and the level of each count in it.
    by_count: (u64, Vec<L>),
    levels: Vec<L>,
}

impl<L: Level, const SIDE: usize> PackedRow<L, SIDE> {
    pub(super) fn new(frame: Frame) -> Result<Self> {
        let levels = zeros(frame.columns().next_multiple_of(64 / SIDE))?;
        Ok(Self {
            frame,
            counts: SmallBlocks::new(frame.region())?,
            by_count: (0, Vec::new()),
            levels,
        })
    }
}

impl<L: Level, const SIDE: usize> BlockRow<L> for PackedRow<L, SIDE> {
    fn count(&mut self, span: Span<'_>) {
        self.counts.add(span);
    }

    fn finish(&mut self, height: u64) -> &[L] {
        if self.by_count.0 != height {
            let area = SIDE as u64 * height;
            self.by_count =
                (height, (0..=area).map(|live| L::of(live as f64, area as f64)).collect());
        }
        // The last block may be narrower.
        let last = self.frame.columns() - 1;
        let area = (self.frame.region().width - last as u64 * SIDE as u64) * height;
        let last_level = L::of(self.counts.count(last) as f64, area as f64);
        self.counts.take(&self.by_count.1, &mut self.levels);
        self.levels[last] = last_level;
        &self.levels[..=last]
    }
}

/// A row of blocks of any size.
pub(super) struct PlainRow<L> {
    region: Rect,
    /// The side of a block, in cells.
    side: u64,
    counts: Vec<u64>,
    levels: Vec<L>,
}

impl<L: Level> PlainRow<L> {
    pub(super) fn new(frame: Frame) -> Result<Self> {
        let (counts, levels) = (zeros(frame.columns())?, zeros(frame.columns())?);
        Ok(Self { region: frame.region(), side: frame.scale().cells_per_pixel(), counts, levels })
    }
}

impl<L: Level> BlockRow<L> for PlainRow<L> {
    fn count(&mut self, span: Span<'_>) {
        // The first cell to count, as a bit of the span and as a column of the region.
        let first = span.x.max(self.region.x);
        let (mut bit, column) = (first.abs_diff(span.x), first.abs_diff(self.region.x));
        let in_region = bit.saturating_add(self.region.width.saturating_sub(column));
        let end = in_region.min(64 * span.words.len() as u64);
        let mut length = self.side - column % self.side;
        for count in self.counts.iter_mut().skip((column / self.side) as usize) {
            if bit >= end {
                break;
            }
            let next = bit + length.min(end - bit);
            *count += count_ones(span.words, bit, next - 1);
            (bit, length) = (next, self.side);
        }
    }

    fn finish(&mut self, height: u64) -> &[L] {
        let mut remaining = self.region.width;
        for (count, slot) in self.counts.iter_mut().zip(&mut self.levels) {
            let width = self.side.min(remaining);
            *slot = L::of_count(std::mem::take(count).into(), width as f64 * height as f64);
            remaining -= width;
        }
        &self.levels
    }
}

/// The number of ones from bit `first` to bit `last`, both included.
#[inline]
fn count_ones(words: &[u64], first: u64, last: u64) -> u64 {
    let (head, tail) = ((first / 64) as usize, (last / 64) as usize);
    let (from_first, to_last) = (u64::MAX << (first % 64), u64::MAX >> (63 - last % 64));
    let ones = |word: u64| u64::from(word.count_ones());
    if head == tail {
        return ones(words[head] & from_first & to_last);
    }
    let between: u64 = words[head + 1..tail].iter().copied().map(ones).sum();
    ones(words[head] & from_first) + between + ones(words[tail] & to_last)
}
