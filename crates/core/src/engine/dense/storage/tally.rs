//! Counting the cells that differ between two versions of the stored rows.
//!
//! A step overwrites the board, so it hands each row to a [`Tally`] while both versions are in the
//! cache. Some stored bits are no cells of the board, and are masked out: the copies at the ends of
//! short strips, padding rows, and the border of a twisted grid.

use std::ops::Range;

use super::Cells;
use super::layout::{Layout, Mask};
use crate::Changes;
use crate::circuit::add_to_digits;
use crate::simd::{Cpu, Isa, Kernel, Vector};

/// The vectors that go through the adders together, and the binary digits of that number.
const GROUP: usize = 1 << DIGITS;
const DIGITS: usize = 3;

/// The adders' carries are counted this many words at a time.
const CARRY_WORDS: usize = 512;

/// Which stored bits are the board's own cells.
pub(crate) struct OwnBits {
    layout: Layout,
    cpu: Cpu,
    rows: Range<isize>,
    /// A stored row in which the bits of the board's columns are set.
    columns: Vec<u64>,
}

impl OwnBits {
    pub(crate) fn new(
        &Cells { layout, cpu, .. }: &Cells,
        columns: Range<usize>,
        rows: Range<usize>,
    ) -> Self {
        let mut masks = Vec::with_capacity(layout.stride());
        let (mut mask, mut masked) = (Mask::default(), 0..0);
        for vector in 0..layout.columns {
            let mut strips = layout.strips_with(&columns, vector);
            if vector == layout.columns - 1 {
                strips.start = strips.start.max(layout.short_strips);
            }
            if strips != masked {
                (mask, masked) = (layout.strip_mask(strips.start, strips.end), strips);
            }
            masks.extend_from_slice(&mask[..layout.lanes]);
        }
        Self { layout, cpu, rows: rows.start as isize..rows.end as isize, columns: masks }
    }

    /// The lanes of a stored row that hold rows of the board.
    #[inline(always)]
    fn lanes<I: Isa>(&self, isa: I, stored: usize) -> I::Vector {
        let is_own = |lane| self.rows.contains(&self.layout.row_at(stored as isize, lane));
        match is_own(0) && is_own(self.layout.lanes - 1) {
            true => isa.splat(!0),
            false => isa.load(&self.layout.lane_mask(stored as isize, |y| self.rows.contains(&y))),
        }
    }
}

/// One thread's count of the changes.
///
/// Each bit position counts its births and its deaths modulo [`GROUP`], in binary digits. What
/// overflows those is collected, and counted later.
#[repr(C, align(64))]
pub(crate) struct Tally<'a> {
    digits: [[Mask; DIGITS]; 2],
    carries: [[u64; CARRY_WORDS]; 2],
    carry_words: usize,
    own: &'a OwnBits,
    counted: [u64; 2],
}

impl<'a> Tally<'a> {
    pub(crate) fn new(own: &'a OwnBits) -> Self {
        Self {
            digits: Default::default(),
            carries: [[0; CARRY_WORDS]; 2],
            carry_words: 0,
            own,
            counted: [0; 2],
        }
    }

    /// Adds a part of a stored row, which starts at vector `column`. Its new cells are at index `half`
    /// of each array.
    #[inline(always)]
    pub(crate) fn add<I: Isa, const N: usize>(
        &mut self,
        isa: I,
        (stored, column): (usize, usize),
        old: &[I::Vector],
        (new, half): (&[[I::Vector; N]], usize),
    ) {
        let lanes = I::Vector::LANES;
        let own_lanes = self.own.lanes(isa, stored);
        let (mut old, mut new, mut masks) = (old, new, &self.own.columns[column * lanes..]);
        while old.len() >= GROUP {
            self.add_group(isa, &old[..GROUP], (new, half), (masks, own_lanes));
            (old, new, masks) = (&old[GROUP..], &new[GROUP..], &masks[GROUP * lanes..]);
        }
        if !old.is_empty() {
            self.add_group(isa, old, (new, half), (masks, own_lanes));
        }
    }

    /// Adds up to [`GROUP`] vectors.
    #[inline(always)]
    fn add_group<I: Isa, const N: usize>(
        &mut self,
        isa: I,
        old: &[I::Vector],
        (new, half): (&[[I::Vector; N]], usize),
        (masks, own_lanes): (&[u64], I::Vector),
    ) {
        let lanes = I::Vector::LANES;
        let (new, masks) = (&new[..old.len()], &masks[..old.len() * lanes]);
        let mut changes = [[isa.splat(0); GROUP]; 2];
        for x in 0..GROUP {
            if x < old.len() {
                let changed = (old[x] ^ new[x][half]) & isa.load(&masks[x * lanes..]) & own_lanes;
                (changes[0][x], changes[1][x]) = (changed & new[x][half], changed & old[x]);
            }
        }
        for ((group, stored), carries) in
            changes.into_iter().zip(&mut self.digits).zip(&mut self.carries)
        {
            let mut digits = [isa.load(&stored[0]), isa.load(&stored[1]), isa.load(&stored[2])];
            let carry = add_to_digits(group, &mut digits);
            for (stored, digit) in stored.iter_mut().zip(digits) {
                stored[..lanes].copy_from_slice(Vector::words(&[digit]));
            }
            carries[self.carry_words..][..lanes].copy_from_slice(Vector::words(&[carry]));
        }
        self.carry_words += lanes;
        if self.carry_words == CARRY_WORDS {
            self.count_carries();
        }
    }

    #[inline(never)]
    fn count_carries(&mut self) {
        let words = std::mem::take(&mut self.carry_words);
        for (count, carries) in self.counted.iter_mut().zip(&self.carries) {
            *count += self.own.cpu.count_ones(&carries[..words]) << DIGITS;
        }
    }

    pub(crate) fn finish(&mut self) -> Changes {
        self.count_carries();
        let [births, deaths] = [0, 1].map(|kind| {
            let digits = self.digits[kind].iter().enumerate();
            let rest: u64 =
                digits.map(|(place, digit)| self.own.cpu.count_ones(digit) << place).sum();
            u128::from(self.counted[kind] + rest)
        });
        Changes { births, deaths }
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
        tally.finish()
    }
}
