//! Between stored rows and rows in natural order: a transposition of bits.
//!
//! It goes a *block* at a time: one lane of up to 64 consecutive vectors, which holds a *piece* of
//! each of 64 strips. These are plain words in loops of fixed length, which the compiler vectorises.

use std::ops::Range;

use super::layout::Layout;
use crate::bits;
use crate::simd::{Isa, Kernel, Vector};

/// The part of a row that a conversion covers: `length` cells from column `start`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) start: usize,
    pub(super) length: usize,
}

/// Converts a window, which is not empty, of the row that starts in `first_lane`.
pub(super) struct Convert<'a, D> {
    pub(super) layout: &'a Layout,
    pub(super) first_lane: usize,
    pub(super) window: Window,
    pub(super) direction: D,
}

/// Into words that are zero. It may set bits past the window's end.
pub(super) struct Read<'a> {
    pub(super) stored: &'a [u64],
    pub(super) words: &'a mut [u64],
}

/// Like [`Read`], but every lane of a stacked row at once. The words are shared equally among them.
pub(super) struct ReadStack<'a> {
    pub(super) stored: &'a [u64],
    pub(super) words: &'a mut [u64],
    /// Room for 64 vectors.
    pub(super) scratch: &'a mut [u64],
}

/// Makes the words' live cells alive or dead. The window ends where they do, or where the row does.
pub(super) struct Insert<'a> {
    pub(super) stored: &'a mut [u64],
    pub(super) words: &'a [u64],
    pub(super) alive: bool,
}

pub(super) trait Direction {
    /// Converts a block of at most `SIDE` columns, a power of two.
    fn convert<const SIDE: usize>(&mut self, block: &Block<'_>, lanes: usize);
}

pub(super) struct Block<'a> {
    layout: &'a Layout,
    /// The stored words, of which every `lanes`th is the block's.
    words: Range<usize>,
    columns: usize,
    /// The strips that meet the window.
    strips: Range<usize>,
    /// Where the block starts in a strip, less where the window starts in the row.
    offset: i64,
}

impl<D: Direction> Kernel for Convert<'_, D> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, _: I) {
        let (Self { layout, first_lane, window, mut direction }, lanes) = (self, I::Vector::LANES);
        let end = window.start + window.length;
        // The strip before the window's first may end in a copy of its first cell.
        let (first, first_column) =
            if window.start == 0 { (0, 0) } else { layout.place_of_column(window.start - 1) };
        let last =
            if end == layout.width { layout.strips - 1 } else { layout.place_of_column(end - 1).0 };
        // A window that is shorter than a strip meets few blocks. It may begin and end in a part of
        // one, and go on from a strip's last part to the next strip's first block.
        let blocks = layout.columns.div_ceil(64);
        let met = (first_column / 64..).take(blocks.min(window.length / 64 + 4));
        for column in met.map(|block| 64 * if block < blocks { block } else { block - blocks }) {
            let columns = 64.min(layout.columns - column);
            let from =
                first + usize::from(layout.start_of(first) + column + columns <= window.start);
            let to = last + usize::from(layout.start_of(last) + column < end);
            for lane in (from / 64..to.div_ceil(64)).filter(|_| from < to) {
                let start = column * lanes + first_lane + lane;
                let block = &Block {
                    layout,
                    words: start..start + (columns - 1) * lanes + 1,
                    columns,
                    strips: from.max(64 * lane)..to.min(64 * lane + 64),
                    offset: column as i64 - window.start as i64,
                };
                match columns {
                    1 => direction.convert::<1>(block, lanes),
                    2 => direction.convert::<2>(block, lanes),
                    3..=4 => direction.convert::<4>(block, lanes),
                    5..=8 => direction.convert::<8>(block, lanes),
                    9..=16 => direction.convert::<16>(block, lanes),
                    17..=32 => direction.convert::<32>(block, lanes),
                    _ => direction.convert::<64>(block, lanes),
                }
            }
        }
    }
}

impl Direction for Read<'_> {
    #[inline(always)]
    fn convert<const SIDE: usize>(&mut self, block: &Block<'_>, lanes: usize) {
        let (stored, mut words) = (&self.stored[block.words.clone()], [0; SIDE]);
        for (column, word) in words.iter_mut().enumerate().take(block.columns) {
            *word = stored[column * lanes];
        }
        bring_together::<SIDE>(&mut words, 1);
        block.unpack::<SIDE>(|index| words[index], self.words);
    }
}

impl Direction for ReadStack<'_> {
    #[inline(always)]
    fn convert<const SIDE: usize>(&mut self, block: &Block<'_>, lanes: usize) {
        let (length, words) = (block.columns * lanes, &mut self.scratch[..SIDE * lanes]);
        words[..length].copy_from_slice(&self.stored[block.words.start..][..length]);
        words[length..].fill(0);
        bring_together::<SIDE>(words, lanes);
        for (row, lane) in self.words.chunks_mut(self.words.len() / lanes).zip(0..lanes) {
            block.unpack::<SIDE>(|index| words[index * lanes + lane], row);
        }
    }
}

impl Direction for Insert<'_> {
    #[inline(always)]
    fn convert<const SIDE: usize>(&mut self, block: &Block<'_>, lanes: usize) {
        let (stored, mut words) = (&mut self.stored[block.words.clone()], [0; SIDE]);
        let mask = bits::low(block.columns);
        if block.layout.columns > 64 {
            for strip in block.strips.clone() {
                let piece = bits::extract(self.words, block.place(strip)) & mask;
                words[word_of::<SIDE>(strip)] |= piece << (strip * SIDE % 64);
            }
        } else {
            for first in block.groups::<SIDE>() {
                let cells =
                    bits::extract(self.words, block.place(first)) & bits::low(block.layout.width);
                let spread = |word, (bit, at): (usize, usize)| word | (cells >> at & mask) << bit;
                words[word_of::<SIDE>(first)] = if block.is_gapless::<SIDE>() {
                    cells
                } else {
                    block.group::<SIDE>(first).fold(0, spread)
                };
            }
        }
        exchange::<SIDE, 5>(&mut words, 1);
        exchange::<SIDE, 4>(&mut words, 1);
        exchange::<SIDE, 3>(&mut words, 1);
        exchange::<SIDE, 2>(&mut words, 1);
        exchange::<SIDE, 1>(&mut words, 1);
        exchange::<SIDE, 0>(&mut words, 1);
        for (column, word) in words.iter().enumerate().take(block.columns) {
            stored[column * lanes] = stored[column * lanes] & !word | word & bits::all(self.alive);
        }
    }
}

/// Transposes each lane of a block that has so many.
#[inline(always)]
fn bring_together<const SIDE: usize>(words: &mut [u64], lanes: usize) {
    exchange::<SIDE, 0>(words, lanes);
    exchange::<SIDE, 1>(words, lanes);
    exchange::<SIDE, 2>(words, lanes);
    exchange::<SIDE, 3>(words, lanes);
    exchange::<SIDE, 4>(words, lanes);
    exchange::<SIDE, 5>(words, lanes);
}

/// Exchanges bit `LEVEL` of each cell's position in its word with a bit of the word's index, the
/// index's bits taking turns. All six levels bring each piece's cells together, and neighbouring
/// pieces into the same word.
#[inline(always)]
fn exchange<const SIDE: usize, const LEVEL: u32>(words: &mut [u64], lanes: usize) {
    let Some(index_bit) = LEVEL.checked_rem(SIDE.ilog2()) else { return };
    let (run, distance) = (1 << LEVEL, lanes << index_bit);
    let even_runs = u64::MAX / ((1 << run) + 1);
    for group in words.chunks_exact_mut(2 * distance) {
        let (upper, lower) = group.split_at_mut(distance);
        for (a, b) in upper.iter_mut().zip(lower) {
            let differing = (*a >> run ^ *b) & even_runs;
            (*a, *b) = (*a ^ differing << run, *b ^ differing);
        }
    }
}

/// The word of a transposed block that holds a strip's piece.
#[inline(always)]
fn word_of<const SIDE: usize>(strip: usize) -> usize {
    // The index's bits end up rotated, unless they all had equally many turns.
    let index = (strip % 64 * SIDE / 64) << 6u32.checked_rem(SIDE.ilog2()).unwrap_or(0);
    (index | (index / SIDE)) % SIDE
}

/// Where a block spans whole strips, the pieces that share a word are neighbours in the row too.
/// They move as a *group*.
impl Block<'_> {
    /// Sets in a row's window the pieces of a transposed block, whose words `word` gives.
    #[inline(always)]
    fn unpack<const SIDE: usize>(&self, word: impl Fn(usize) -> u64, row: &mut [u64]) {
        let (word, mask) = (|strip: usize| word(word_of::<SIDE>(strip)), bits::low(self.columns));
        if self.layout.columns > 64 {
            for strip in self.strips.clone() {
                bits::deposit(row, self.place(strip), word(strip) >> (strip * SIDE % 64) & mask);
            }
        } else if self.is_gapless::<SIDE>() && self.offset == 0 {
            let words = row.iter_mut().skip(self.strips.start * SIDE / 64);
            for (cells, index) in words.zip(0..SIDE) {
                *cells = word(index * 64 / SIDE);
            }
        } else {
            for first in self.groups::<SIDE>() {
                let word = word(first);
                let close = |cells, (bit, at): (usize, usize)| cells | (word >> bit & mask) << at;
                let cells = if self.is_gapless::<SIDE>() {
                    word
                } else {
                    self.group::<SIDE>(first).fold(0, close)
                };
                bits::deposit(row, self.place(first), cells);
            }
        }
    }

    /// A piece's place in the window.
    #[inline(always)]
    fn place(&self, strip: usize) -> i64 {
        self.layout.start_of(strip) as i64 + self.offset
    }

    /// The first strip of each group that meets the window.
    #[inline(always)]
    fn groups<const SIDE: usize>(&self) -> impl Iterator<Item = usize> {
        let size = 64 / SIDE;
        (self.strips.start / size..self.strips.end.div_ceil(size)).map(move |group| group * size)
    }

    /// Each piece's bit in its group's word, and among the group's cells.
    #[inline(always)]
    fn group<const SIDE: usize>(&self, first: usize) -> impl Iterator<Item = (usize, usize)> {
        let (columns, short) = (self.columns, self.layout.short_strips.saturating_sub(first));
        (0..64 / SIDE).map(move |piece| (piece * SIDE, piece * columns - piece.min(short)))
    }

    /// Whether those two bits are always the same.
    #[inline(always)]
    fn is_gapless<const SIDE: usize>(&self) -> bool {
        self.columns == SIDE && self.layout.short_strips == 0
    }
}
