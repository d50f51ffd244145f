//! Moving, rotating and mirroring a stream of spans, a word at a time.
//!
//! Mirroring reverses a span's bits. To turn rows into columns, the cells are first gathered in
//! *blocks* of 64 × 64. Each is transposed, and those of one column are then read out side by side.

use rustc_hash::FxHashMap;

use crate::cells::bits;
use crate::geometry::orientation::Motion;
use crate::{Engine, Span};

/// How many rows are buffered before they are transposed, which is also the length of the longest
/// span that results. A board is slow to take short spans. For the other engines it matters more
/// that the blocks stay in the cache.
fn gathered_rows(target: Engine) -> i64 {
    if target == Engine::Dense { 4096 } else { 1024 }
}

/// Takes spans row by row from the top, applies a [`Motion`], and passes them to `visit` in any
/// order.
pub(crate) struct SpanTransform<F> {
    motion: Motion,
    gathered_rows: i64,
    visit: F,
    /// The column and the row of each block, counted in blocks, and its cells.
    blocks: Vec<([i64; 2], [u64; 64])>,
    numbers: FxHashMap<[i64; 2], usize>,
    mirrored: Vec<u64>,
}

impl<E, F: FnMut(Span<'_>) -> Result<(), E>> SpanTransform<F> {
    pub(crate) fn new(motion: Motion, target: Engine, visit: F) -> Self {
        Self {
            motion,
            gathered_rows: gathered_rows(target),
            visit,
            blocks: Vec::new(),
            numbers: FxHashMap::default(),
            mirrored: Vec::new(),
        }
    }

    pub(crate) fn push(&mut self, span: Span<'_>) -> Result<(), E> {
        if !self.motion.transposes {
            return self.emit(span);
        }
        if self.blocks.first().is_some_and(|([_, row], _)| span.y - 64 * row >= self.gathered_rows)
        {
            self.flush()?;
        }
        let mut next = usize::MAX;
        for (column, word) in span.aligned(0) {
            let place = [column, span.y >> 6];
            // Adjacent blocks usually have consecutive numbers, which saves the look-up.
            let number = match self.blocks.get(next) {
                Some(&(found, _)) if found == place => next,
                _ => *self.numbers.entry(place).or_insert_with(|| {
                    self.blocks.push((place, [0; 64]));
                    self.blocks.len() - 1
                }),
            };
            self.blocks[number].1[(span.y & 63) as usize] |= word;
            next = number + 1;
        }
        Ok(())
    }

    /// Transposes the buffered blocks and passes on their spans.
    pub(crate) fn flush(&mut self) -> Result<(), E> {
        let (mut blocks, mut words) = (std::mem::take(&mut self.blocks), Vec::new());
        blocks.iter_mut().for_each(|(_, cells)| bits::transpose(cells));
        let mut order: Vec<_> = self.numbers.drain().collect();
        order.sort_unstable();
        for stack in order.chunk_by(|&([column, row], _), &(next, _)| next == [column, row + 1]) {
            let [column, row] = stack[0].0;
            for line in 0..64 {
                words.clear();
                words.extend(stack.iter().map(|&(_, number)| blocks[number].1[line]));
                self.emit(Span { x: 64 * row, y: 64 * column + line as i64, words: &words })?;
            }
        }
        blocks.clear();
        self.blocks = blocks;
        Ok(())
    }

    /// Applies the mirroring and the offset to a span, after any transposition, and passes it on.
    fn emit(&mut self, span: Span<'_>) -> Result<(), E> {
        let motion = Motion { transposes: false, ..self.motion };
        if !motion.negates[0] {
            let (x, y) = motion.cell(span.x, span.y);
            return (self.visit)(Span { x, y, words: span.words });
        }
        self.mirrored.clear();
        self.mirrored.extend(span.words.iter().rev().map(|word| word.reverse_bits()));
        let (x, y) = motion.cell(span.x + 64 * span.words.len() as i64 - 1, span.y);
        (self.visit)(Span { x, y, words: &self.mirrored })
    }
}
