//! Counting the cells that differ between two versions of the stored rows.
//!
//! A step overwrites the board, so it hands each row to a [`Tally`] while both versions are in the
//! cache. Some stored bits are no cells of the board, and are masked out: the copies at the ends of
//! short strips, padding rows, and the border of a twisted grid.

use std::ops::Range;

use super::layout::{Layout, Mask};
use crate::Changes;
use crate::circuit::count_ones;
use crate::simd::{Cpu, Isa, Kernel, MAX_LANES, Vector};

/// The differing bits are collected in the first-level cache, and counted this many words at a time.
const PENDING_WORDS: usize = 512;

/// Which stored bits are the board's own cells.
pub(crate) struct OwnBits {
    layout: Layout,
    rows: Range<isize>,
    /// A stored row in which the bits of the board's columns are set.
    columns: Vec<u64>,
}

impl OwnBits {
    pub(crate) fn new(layout: Layout, columns: Range<usize>, rows: Range<usize>) -> Self {
        let mut masks = Vec::with_capacity(layout.stride());
        for vector in 0..layout.columns {
            let mut strips = layout.strips_with(&columns, vector);
            if vector == layout.columns - 1 {
                strips.start = strips.start.max(layout.short_strips);
            }
            masks.extend_from_slice(&layout.strip_mask(strips.start, strips.end)[..layout.lanes]);
        }
        Self { layout, rows: rows.start as isize..rows.end as isize, columns: masks }
    }

    /// The lanes of a stored row that hold rows of the board.
    #[inline(always)]
    fn lanes(&self, stored: usize) -> Mask {
        let is_own = |lane| self.rows.contains(&self.layout.row_at(stored as isize, lane));
        match is_own(0) && is_own(self.layout.lanes - 1) {
            true => [!0; MAX_LANES],
            false => self.layout.lane_mask(stored as isize, |y| self.rows.contains(&y)),
        }
    }
}

/// One thread's count of the changes.
#[repr(C, align(64))]
pub(crate) struct Tally<'a> {
    /// The bits of the births and of the deaths that are not counted yet.
    pending: [[u64; PENDING_WORDS]; 2],
    pending_words: usize,
    own: &'a OwnBits,
    counted: Changes,
}

impl<'a> Tally<'a> {
    pub(crate) fn new(own: &'a OwnBits) -> Self {
        let pending = [[0; PENDING_WORDS]; 2];
        Self { pending, pending_words: 0, own, counted: Changes::default() }
    }

    /// Adds a part of a stored row, which starts at vector `column`. Its new cells are at index `half`
    /// of each array.
    #[inline(always)]
    pub(crate) fn add<I: Isa, const N: usize>(
        &mut self,
        isa: I,
        (stored, column): (usize, usize),
        mut old: &[I::Vector],
        (mut new, half): (&[[I::Vector; N]], usize),
    ) {
        let lanes = I::Vector::LANES;
        let own_lanes = isa.load(&self.own.lanes(stored));
        let mut masks = &self.own.columns[column * lanes..];
        while !old.is_empty() {
            let [births, deaths] = &mut self.pending;
            let births = isa.vectors_mut(&mut births[self.pending_words..]);
            let count = old.len().min(births.len());
            let deaths = &mut isa.vectors_mut(&mut deaths[self.pending_words..])[..count];
            let (before, after, own) = (&old[..count], &new[..count], &masks[..count * lanes]);
            for (x, own) in (0..count).zip(own.chunks_exact(lanes)) {
                let own = isa.load(own) & own_lanes;
                births[x] = after[x][half] & !before[x] & own;
                deaths[x] = before[x] & !after[x][half] & own;
            }
            (old, new, masks) = (&old[count..], &new[count..], &masks[count * lanes..]);
            self.pending_words += count * lanes;
            if self.pending_words == PENDING_WORDS {
                isa.call(CountPending(self));
            }
        }
    }

    pub(crate) fn finish(&mut self, cpu: Cpu) -> Changes {
        cpu.call(CountPending(self));
        std::mem::take(&mut self.counted)
    }
}

struct CountPending<'a, 'b>(&'a mut Tally<'b>);

impl Kernel for CountPending<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let ([births, deaths], words) = (&self.0.pending, self.0.pending_words);
        self.0.counted.births += u128::from(count_ones(isa, &births[..words]));
        self.0.counted.deaths += u128::from(count_ones(isa, &deaths[..words]));
        self.0.pending_words = 0;
    }
}

/// The changes between the same stored rows of two boards of one layout.
pub(crate) struct CompareRows<'a> {
    pub(crate) own: &'a OwnBits,
    pub(crate) first_row: usize,
    pub(crate) old: &'a [u64],
    pub(crate) new: &'a [u64],
}

impl Kernel for CompareRows<'_> {
    type Output = Changes;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> Changes {
        let (mut tally, columns) = (Tally::new(self.own), self.own.layout.columns);
        let rows = isa.vectors(self.old).chunks(columns).zip(isa.vectors(self.new).chunks(columns));
        for ((old, new), stored) in rows.zip(self.first_row..) {
            tally.add(isa, (stored, 0), old, (new.as_chunks::<1>().0, 0));
        }
        isa.call(CountPending(&mut tally));
        tally.counted
    }
}
