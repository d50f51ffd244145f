//! Pieces of rows: how cells get in and out in bulk.

use crate::Rect;
use crate::cells::bits;

/// A piece of one row: bit `i` of `words[k]` is the cell at (`x + 64 * k + i`, `y`).
///
/// ```
/// use bitlife_core::Span;
///
/// let span = Span { x: -1, y: 7, words: &[0b101] };
/// assert_eq!(span.cells().collect::<Vec<_>>(), [(-1, 7), (1, 7)]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span<'a> {
    /// The column of the first word's lowest bit.
    pub x: i64,
    /// The row.
    pub y: i64,
    /// The cells, 1 for alive.
    pub words: &'a [u64],
}

/// A function that receives spans, and may stop the walk with an error.
pub(crate) type SpanVisitor<'a, E> = &'a mut dyn FnMut(Span<'_>) -> Result<(), E>;

impl<'a> Span<'a> {
    /// The live cells, from left to right.
    pub fn cells(self) -> impl Iterator<Item = (i64, i64)> + 'a {
        self.words.iter().enumerate().flat_map(move |(index, &word)| {
            bits::ones(word).map(move |bit| (self.column(index, bit as u32), self.y))
        })
    }

    /// The number of live cells.
    pub fn population(self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounding_box(self) -> Option<Rect> {
        self.extent().map(|(first, last)| Rect::new(first, self.y, last.abs_diff(first) + 1, 1))
    }

    /// The columns of the first and the last live cell.
    pub(crate) fn extent(self) -> Option<(i64, i64)> {
        let first = self.words.iter().position(|&word| word != 0)?;
        let last = self.words.iter().rposition(|&word| word != 0)?;
        let left = self.column(first, self.words[first].trailing_zeros());
        Some((left, self.column(last, self.words[last].ilog2())))
    }

    /// The non-zero words of the same cells, cut at the columns `origin + 64 * n`, each with its
    /// `n`.
    pub(crate) fn aligned(self, origin: i64) -> impl Iterator<Item = (i64, u64)> + 'a {
        let x = self.x.saturating_sub(origin);
        (0..=self.words.len() as i64)
            .map(move |index| ((x >> 6) + index, bits::extract(self.words, 64 * index - (x & 63))))
            .filter(|&(_, word)| word != 0)
    }

    fn column(self, index: usize, bit: u32) -> i64 {
        self.x.saturating_add(64 * index as i64 + i64::from(bit))
    }
}
