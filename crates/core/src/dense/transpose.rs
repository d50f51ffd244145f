//! Between stored rows and rows in natural order: a transposition of bits.

use super::layout::Layout;
use crate::bits;
use crate::simd::{Isa, Kernel, Vector};

/// The part of a row that a conversion covers: `length` cells from column `start`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) start: usize,
    pub(super) length: usize,
}

/// Up to 64 consecutive vectors of a row, and the same cells as a piece of each strip.
struct Block<'a> {
    layout: &'a Layout,
    first_lane: usize,
    first_column: usize,
    columns: usize,
    /// The columns rounded up to a power of two. Fewer than 64 let pieces share a word.
    side: usize,
}

impl<'a> Block<'a> {
    #[inline(always)]
    fn all(layout: &'a Layout, first_lane: usize) -> impl Iterator<Item = Self> {
        (0..layout.columns).step_by(64).map(move |first_column| {
            let columns = 64.min(layout.columns - first_column);
            Self { layout, first_lane, first_column, columns, side: columns.next_power_of_two() }
        })
    }

    /// The word and the bit at which a strip's piece starts, in the transposed block.
    #[inline(always)]
    fn piece(&self, strip: usize, lanes: usize) -> (usize, usize) {
        let (lane, bit) = (self.first_lane + strip / 64, strip % 64);
        ((bit & (self.side - 1)) * lanes + lane, bit & !(self.side - 1))
    }

    /// The column of that piece's first cell, counted from the window's start.
    #[inline(always)]
    fn position(&self, strip: usize, window: Window) -> i64 {
        (self.layout.start_of(strip) + self.first_column) as i64 - window.start as i64
    }

    /// The strips whose pieces meet the window, given those that meet it at all.
    #[inline(always)]
    fn strips(&self, (first, last): (usize, usize), window: Window) -> std::ops::Range<usize> {
        let before = self.position(first, window) + self.columns as i64 <= 0;
        let after = self.position(last, window) >= window.length as i64;
        first + usize::from(before)..last + usize::from(!after)
    }
}

/// Transposes the square matrices of bits that lie side by side in a power of two of vectors.
#[inline(always)]
fn transpose<I: Isa>(isa: I, block: &mut [I::Vector]) {
    const EVEN_RUNS: [u64; 6] = [
        0x5555_5555_5555_5555,
        0x3333_3333_3333_3333,
        0x0f0f_0f0f_0f0f_0f0f,
        0x00ff_00ff_00ff_00ff,
        0x0000_ffff_0000_ffff,
        0x0000_0000_ffff_ffff,
    ];
    for (level, &even) in EVEN_RUNS.iter().enumerate().take(block.len().ilog2() as usize) {
        let (even, run) = (isa.splat(even), 1 << level);
        for group in block.chunks_exact_mut(2 << level) {
            let (upper, lower) = group.split_at_mut(1 << level);
            for (a, b) in upper.iter_mut().zip(lower) {
                (*a, *b) = (even.select(*a, b.shl(run)), even.select(a.shr(run), *b));
            }
        }
    }
}

/// Reads a window, which is not empty, of one row into words that are zero. It may set bits past
/// the window's end.
pub(super) struct Read<'a> {
    pub(super) layout: &'a Layout,
    pub(super) stored: &'a [u64],
    pub(super) first_lane: usize,
    pub(super) window: Window,
    pub(super) words: &'a mut [u64],
}

impl Kernel for Read<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let Self { layout, stored, first_lane, window, words } = self;
        let lanes = I::Vector::LANES;
        if layout.columns == 1 {
            let row = &stored[first_lane..][..layout.width.div_ceil(64)];
            for (word, at) in words.iter_mut().zip((window.start as i64..).step_by(64)) {
                *word = bits::extract(row, at);
            }
            return;
        }
        let strips = strips_of(layout, window);
        let mut buffer = [isa.splat(0); 64];
        for block in Block::all(layout, first_lane) {
            let strips = block.strips(strips, window);
            if strips.is_empty() {
                continue;
            }
            let source = &isa.vectors(stored)[block.first_column..][..block.columns];
            buffer[..block.columns].copy_from_slice(source);
            transpose(isa, &mut buffer[..block.side]);
            let (pieces, mask) = (I::Vector::words(&buffer), bits::low(block.columns));
            for strip in strips {
                let (word, bit) = block.piece(strip, lanes);
                bits::deposit(words, block.position(strip, window), pieces[word] >> bit & mask);
            }
        }
    }
}

/// Sets the live cells of a window of one row. The window is not empty, and ends where the words do
/// or where the row does.
pub(super) struct Insert<'a> {
    pub(super) layout: &'a Layout,
    pub(super) stored: &'a mut [u64],
    pub(super) first_lane: usize,
    pub(super) window: Window,
    pub(super) words: &'a [u64],
}

impl Kernel for Insert<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let Self { layout, stored, first_lane, window, words } = self;
        let lanes = I::Vector::LANES;
        if layout.columns == 1 {
            let row = &mut stored[first_lane..][..layout.width.div_ceil(64)];
            for (word, at) in row.iter_mut().zip((-(window.start as i64)..).step_by(64)) {
                *word |= bits::extract(words, at) & bits::low(layout.width);
            }
            return;
        }
        let strips = strips_of(layout, window);
        let mut buffer = [isa.splat(0); 64];
        for block in Block::all(layout, first_lane) {
            let strips = block.strips(strips, window);
            if strips.is_empty() {
                continue;
            }
            buffer[..block.side].fill(isa.splat(0));
            let (pieces, mask) = (I::Vector::words_mut(&mut buffer), bits::low(block.columns));
            for strip in strips {
                let (word, bit) = block.piece(strip, lanes);
                pieces[word] |= (bits::extract(words, block.position(strip, window)) & mask) << bit;
            }
            transpose(isa, &mut buffer[..block.side]);
            let target = &mut isa.vectors_mut(stored)[block.first_column..][..block.columns];
            for (cells, &more) in target.iter_mut().zip(&buffer) {
                *cells = *cells | more;
            }
        }
    }
}

/// The first and the last strip that hold a cell of the window, or a copy of one.
fn strips_of(layout: &Layout, window: Window) -> (usize, usize) {
    let strip = |x: usize| layout.place_of_column(x).0;
    (strip(window.start.saturating_sub(1)), strip(window.start + window.length - 1))
}
