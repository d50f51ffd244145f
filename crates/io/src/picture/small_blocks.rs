//! Counting blocks of 2, 4, 8, 16 or 32 cells a side, a whole word of them at a time.
//!
//! A word's bits are summed in groups of a block's width. The sum over the block's rows needs more bits
//! than that, so the even and the odd blocks are kept apart, each in a field of twice the width:
//!
//! ```text
//!     side 4     word   |b15|b14| … | b3| b2| b1| b0|
//!                even   |  b14  | … |  b2   |  b0   |
//!                odd    |  b15  | … |  b3   |  b1   |
//! ```

use bitlife_core::{Rect, Span};

use crate::error::Result;
use crate::write::scan::zeros;

/// The counts of one row of blocks.
pub(super) struct SmallBlocks<const SIDE: usize> {
    region: Rect,
    /// The even and the odd blocks of each 64 columns.
    fields: Vec<[u64; 2]>,
}

impl<const SIDE: usize> SmallBlocks<SIDE> {
    pub(super) fn new(region: Rect) -> Result<Self> {
        Ok(Self { region, fields: zeros(region.width.div_ceil(64) as usize)? })
    }

    /// Adds the cells of a span that are in the region's columns.
    pub(super) fn add(&mut self, span: Span<'_>) {
        let offset = i128::from(span.x) - i128::from(self.region.x);
        let (first, shift) = (offset.div_euclid(64), offset.rem_euclid(64) as u32);
        let Ok(skipped) = usize::try_from((-first).max(0)) else { return };
        let Ok(first) = usize::try_from(first.max(0)) else { return };
        let mut before =
            skipped.checked_sub(1).and_then(|it| span.words.get(it)).map_or(0, |&it| it);
        let words = span.words.get(skipped..).unwrap_or_default().iter().chain(&[0]);
        let last_cells = u64::MAX >> (self.region.width.wrapping_neg() % 64);
        let last = self.fields.len() - 1;
        for ((index, [even, odd]), &word) in
            self.fields.iter_mut().enumerate().skip(first).zip(words)
        {
            let cells = word << shift | before >> 1 >> (63 - shift);
            let sums = Self::sums(if index == last { cells & last_cells } else { cells });
            *even += sums & alternating(SIDE);
            *odd += sums >> SIDE & alternating(SIDE);
            before = word;
        }
    }

    /// The number of ones in each group of `SIDE` bits.
    #[inline]
    fn sums(word: u64) -> u64 {
        (0..SIDE.ilog2()).map(|power| 1 << power).fold(word, |sums, width| {
            (sums & alternating(width)) + (sums >> width & alternating(width))
        })
    }

    /// The count of one block.
    pub(super) fn count(&self, column: usize) -> u64 {
        let (word, block) = (column / (64 / SIDE), column % (64 / SIDE));
        Self::field(self.fields[word][block % 2], block / 2)
    }

    #[inline]
    fn field(fields: u64, index: usize) -> u64 {
        fields >> (2 * SIDE * index) & u64::MAX >> (64 - 2 * SIDE)
    }

    /// Writes the level of each block, looked up by its count, and sets the counts to 0. `levels` has
    /// room for whole words.
    pub(super) fn take<L: Copy>(&mut self, by_count: &[L], levels: &mut [L]) {
        for (fields, levels) in self.fields.iter_mut().zip(levels.chunks_exact_mut(64 / SIDE)) {
            let fields = std::mem::take(fields);
            for (block, level) in levels.iter_mut().enumerate() {
                *level = by_count[Self::field(fields[block % 2], block / 2) as usize];
            }
        }
    }
}

/// Groups of `width` ones and `width` zeros in turn, with ones at the low end.
#[inline]
const fn alternating(width: usize) -> u64 {
    u64::MAX / ((1 << width) + 1)
}
