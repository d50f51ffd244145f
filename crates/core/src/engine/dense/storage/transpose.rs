//! Between stored rows and rows in natural order: a transposition of bits.
//!
//! It goes a *block* at a time: one lane of up to 64 consecutive vectors, which holds a *piece* of
//! each of 64 strips. Whole rows go a block of every lane at a time.

use std::ops::Range;

use super::layout::{Arrangement, Layout};
use super::shuffle::{Way, transpose_vectors, transpose_words, transposed, word_of};
use crate::cells::bits;
use crate::simd::{Cpu, Isa, Kernel, MAX_LANES, Vector};

/// The part of a row that a conversion covers: `length` cells from column `start`.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(crate) start: usize,
    pub(crate) length: usize,
}

/// Converts a window, which is not empty, of the row that starts in `first_lane`.
pub(crate) struct Convert<'a, D> {
    pub(crate) layout: &'a Layout,
    pub(crate) first_lane: usize,
    pub(crate) window: Window,
    pub(crate) conversion: D,
}

/// Copies stored cells into words that are zero. It may set bits past the window's end.
pub(crate) struct Read<'a> {
    pub(crate) stored: &'a [u64],
    pub(crate) words: &'a mut [u64],
}

/// Makes the words' live cells alive or dead. The window ends where they do, or where the row does.
pub(crate) struct Insert<'a> {
    pub(crate) stored: &'a mut [u64],
    pub(crate) words: &'a [u64],
    pub(crate) alive: bool,
}

/// [`Read`] or [`Insert`] for a whole stored row, a vector at a time. If that is stacked, its rows share
/// the words equally.
pub(crate) struct AllLanes<D>(pub(crate) D);

pub(crate) trait Conversion {
    /// Whether it converts every lane at once. It then gets the block of lane 0, with all the strips.
    const ALL_LANES: bool = false;

    /// Converts a block of at most `SIDE` columns, a power of two.
    fn convert<const SIDE: usize, I: Isa>(&mut self, isa: I, block: &Block<'_>);
}

#[derive(Clone)]
pub(crate) struct Block<'a> {
    layout: &'a Layout,
    /// The stored words, of which every `lanes`th is the block's.
    words: Range<usize>,
    columns: usize,
    /// The strips that meet the window.
    strips: Range<usize>,
    /// Add this to a strip's first column to get its piece's position in the window.
    offset: i64,
}

impl<D: Conversion> Convert<'_, D>
where
    AllLanes<D>: Conversion,
{
    /// Converts, all the lanes at once if that is faster.
    #[inline]
    pub(crate) fn on(self, cpu: Cpu) {
        let Self { layout, first_lane, window, conversion } = self;
        if layout.arrangement == Arrangement::Across && window.length > layout.width / 2 {
            cpu.call(Convert { layout, first_lane, window, conversion: AllLanes(conversion) });
        } else {
            cpu.call(Convert { layout, first_lane, window, conversion });
        }
    }
}

impl<D: Conversion> Kernel for Convert<'_, D> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let (Self { layout, first_lane, window, mut conversion }, lanes) = (self, I::Vector::LANES);
        let end = window.start + window.length;
        // The strip before the window's first may end in a copy of its first cell.
        let (first, first_column) =
            if window.start == 0 { (0, 0) } else { layout.place_of_column(window.start - 1) };
        let last =
            if end == layout.width { layout.strips - 1 } else { layout.place_of_column(end - 1).0 };
        // Visit only the blocks that the window can touch. It may start and end inside a block, and
        // wrap from one strip's last block to the next strip's first.
        let blocks = layout.columns.div_ceil(64);
        let met = (first_column / 64..).take(blocks.min(window.length / 64 + 4));
        for column in met.map(|block| 64 * if block < blocks { block } else { block - blocks }) {
            let columns = 64.min(layout.columns - column);
            let from =
                first + usize::from(layout.start_of(first) + column + columns <= window.start);
            let to = last + usize::from(layout.start_of(last) + column < end);
            let met_lanes = if D::ALL_LANES { 0..1 } else { from / 64..to.div_ceil(64) };
            for lane in met_lanes.filter(|_| from < to) {
                let start = column * lanes + first_lane + lane;
                let block = &Block {
                    layout,
                    words: start..start + (columns - 1) * lanes + 1,
                    columns,
                    strips: if D::ALL_LANES { from..to } else { in_lane(from..to, lane) },
                    offset: column as i64 - window.start as i64,
                };
                match columns {
                    1 => conversion.convert::<1, I>(isa, block),
                    2 => conversion.convert::<2, I>(isa, block),
                    3..=4 => conversion.convert::<4, I>(isa, block),
                    5..=8 => conversion.convert::<8, I>(isa, block),
                    9..=16 => conversion.convert::<16, I>(isa, block),
                    17..=32 => conversion.convert::<32, I>(isa, block),
                    _ => conversion.convert::<64, I>(isa, block),
                }
            }
        }
    }
}

impl Conversion for Read<'_> {
    #[inline(always)]
    fn convert<const SIDE: usize, I: Isa>(&mut self, _: I, block: &Block<'_>) {
        let lanes = I::Vector::LANES;
        let (stored, mut words) = (&self.stored[block.words.clone()], [0; SIDE]);
        for (column, word) in words.iter_mut().enumerate().take(block.columns) {
            *word = stored[column * lanes];
        }
        transpose_words(&mut words, Way::ToRows);
        block.unpack::<SIDE>((&words, 1), self.words);
    }
}

impl Conversion for Insert<'_> {
    #[inline(always)]
    fn convert<const SIDE: usize, I: Isa>(&mut self, _: I, block: &Block<'_>) {
        let lanes = I::Vector::LANES;
        let (stored, mut words) = (&mut self.stored[block.words.clone()], [0; SIDE]);
        block.pack::<SIDE>(self.words, (&mut words, 1));
        transpose_words(&mut words, Way::ToStored);
        for (column, word) in words.iter().enumerate().take(block.columns) {
            stored[column * lanes] = stored[column * lanes] & !word | word & bits::all(self.alive);
        }
    }
}

impl Conversion for AllLanes<Read<'_>> {
    const ALL_LANES: bool = true;

    #[inline(always)]
    fn convert<const SIDE: usize, I: Isa>(&mut self, isa: I, block: &Block<'_>) {
        let (lanes, mut vectors) = (I::Vector::LANES, [isa.splat(0); SIDE]);
        let stored = isa.vectors(&self.0.stored[block.words.start..][..block.columns * lanes]);
        match stored.first_chunk() {
            Some(all) => vectors = *all,
            None => vectors[..stored.len()].copy_from_slice(stored),
        }
        transpose_vectors(isa, &mut vectors, Way::ToRows);
        if SIDE >= lanes && block.is_whole::<SIDE>() && self.0.words.len() == SIDE * lanes {
            for first in (0..SIDE).step_by(lanes) {
                let mut square = [vectors[0]; MAX_LANES];
                for index in 0..lanes {
                    square[index] = vectors[word_of::<SIDE>((first + index) * 64 / SIDE)];
                }
                for (lane, row) in transposed(isa, square).chunks(1).take(lanes).enumerate() {
                    self.0.words[lane * SIDE + first..][..lanes]
                        .copy_from_slice(Vector::words(row));
                }
            }
            return;
        }
        let words = Vector::words(&vectors);
        for (block, lane, row) in block.each_lane(lanes, self.0.words.len()) {
            block.unpack::<SIDE>((&words[lane..], lanes), &mut self.0.words[row]);
        }
    }
}

impl Conversion for AllLanes<Insert<'_>> {
    const ALL_LANES: bool = true;

    #[inline(always)]
    fn convert<const SIDE: usize, I: Isa>(&mut self, isa: I, block: &Block<'_>) {
        let (lanes, mut vectors) = (I::Vector::LANES, [isa.splat(0); SIDE]);
        if SIDE >= lanes && block.is_whole::<SIDE>() && self.0.words.len() == SIDE * lanes {
            for first in (0..SIDE).step_by(lanes) {
                let mut square = [vectors[0]; MAX_LANES];
                for (lane, row) in square.iter_mut().enumerate().take(lanes) {
                    *row = isa.load(&self.0.words[lane * SIDE + first..]);
                }
                for (index, &vector) in transposed(isa, square).iter().take(lanes).enumerate() {
                    vectors[word_of::<SIDE>((first + index) * 64 / SIDE)] = vector;
                }
            }
        } else {
            let words = Vector::words_mut(&mut vectors);
            for (block, lane, row) in block.each_lane(lanes, self.0.words.len()) {
                block.pack::<SIDE>(&self.0.words[row], (&mut words[lane..], lanes));
            }
        }
        transpose_vectors(isa, &mut vectors, Way::ToStored);
        let stored =
            isa.vectors_mut(&mut self.0.stored[block.words.start..][..block.columns * lanes]);
        let state = isa.splat(bits::all(self.0.alive));
        for (stored, vector) in stored.iter_mut().zip(&vectors) {
            *stored = vector.select(state, *stored);
        }
    }
}

/// The part of `strips` that lies in a lane.
#[inline(always)]
fn in_lane(strips: Range<usize>, lane: usize) -> Range<usize> {
    strips.start.max(64 * lane)..strips.end.min(64 * lane + 64)
}

/// Where a block spans whole strips, the pieces that share a word are neighbours in the row too.
/// They are converted together, as a *group*.
impl Block<'_> {
    /// Sets in a row's window the pieces of a transposed block, whose words lie `stride` apart.
    ///
    /// This and `pack` gain little from a back end's instructions, and are compiled only once.
    #[inline(never)]
    fn unpack<const SIDE: usize>(&self, (words, stride): (&[u64], usize), row: &mut [u64]) {
        let word = |strip: usize| words[word_of::<SIDE>(strip) * stride];
        let mask = bits::low(self.columns);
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

    /// Sets the cells of a row's window in a transposed block, whose words lie `stride` apart.
    #[inline(never)]
    fn pack<const SIDE: usize>(&self, row: &[u64], (words, stride): (&mut [u64], usize)) {
        let mut add = |index: usize, word: u64| words[index * stride] |= word;
        let mask = bits::low(self.columns);
        if self.layout.columns > 64 {
            for strip in self.strips.clone() {
                let piece = bits::extract(row, self.place(strip)) & mask;
                add(word_of::<SIDE>(strip), piece << (strip * SIDE % 64));
            }
        } else {
            for first in self.groups::<SIDE>() {
                let cells = bits::extract(row, self.place(first)) & bits::low(self.layout.width);
                let spread = |word, (bit, at): (usize, usize)| word | (cells >> at & mask) << bit;
                let word = if self.is_gapless::<SIDE>() {
                    cells
                } else {
                    self.group::<SIDE>(first).fold(0, spread)
                };
                add(word_of::<SIDE>(first), word);
            }
        }
    }

    /// Splits a block of all lanes. For each lane that meets the window, it gives that lane's block,
    /// the lane, and the range of its row among `words` words.
    #[inline(always)]
    fn each_lane(
        &self,
        lanes: usize,
        words: usize,
    ) -> impl Iterator<Item = (Self, usize, Range<usize>)> {
        let blocks = (0..lanes).map(move |lane| match self.layout.arrangement {
            Arrangement::Across => (
                Self { strips: in_lane(self.strips.clone(), lane), ..self.clone() },
                lane,
                0..words,
            ),
            Arrangement::Stacked => {
                (self.clone(), lane, words / lanes * lane..words / lanes * (lane + 1))
            }
        });
        blocks.filter(|(block, ..)| !block.strips.is_empty())
    }

    /// Whether the transposed words of all its lanes are just those of the window, in another order.
    #[inline(always)]
    fn is_whole<const SIDE: usize>(&self) -> bool {
        let Layout { columns, strips, .. } = *self.layout;
        columns == SIDE
            && self.is_gapless::<SIDE>()
            && self.offset == 0
            && self.strips == (0..strips.max(64))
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

    /// Whether a piece has the same position in its word as among the cells of its group.
    #[inline(always)]
    fn is_gapless<const SIDE: usize>(&self) -> bool {
        self.columns == SIDE && self.layout.short_strips == 0
    }
}
