//! The layout for planes and nearly empty boards: blocks of spans.

use bitlife_core::Rect;

use super::blocks::{self, BlockWriter};
use super::integrity::ChecksumSeed;
use crate::error::Result;
use crate::parse::canvas::Canvas;
use crate::parse::parser::Parser;
use crate::write::output::Output;
use crate::write::scan::for_each_word;
use crate::write::source::Source;

/// A span's x, y and number of words.
const SPAN_HEADER: usize = 8 + 8 + 4;

pub(super) fn write(source: &dyn Source, seed: &ChecksumSeed, out: &mut Output<'_>) -> Result<()> {
    let mut blocks = BlockWriter::new(seed, out);
    // The span being written: the offset of its words in the block, and the row and column of the
    // word that would extend it.
    let mut open: Option<(usize, (i64, i64))> = None;
    for_each_word(source, Rect::ALL, 0, |y, column, word| {
        blocks.make_room(SPAN_HEADER + 8)?;
        let block = &mut blocks.data;
        let start = match open {
            Some((start, next)) if next == (y, column) && !block.is_empty() => start,
            _ => {
                block.extend((64 * column).to_le_bytes());
                block.extend(y.to_le_bytes());
                block.extend([0; 4]);
                block.len()
            }
        };
        block.extend(word.to_le_bytes());
        let words = ((block.len() - start) / 8) as u32;
        block[start - 4..start].copy_from_slice(&words.to_le_bytes());
        open = Some((start, (y, column + 1)));
        Ok(())
    })?;
    blocks.finish()
}

pub(super) fn read(
    Parser { input, canvas, .. }: &mut Parser<'_>,
    seed: &ChecksumSeed,
) -> Result<()> {
    let mut words = Vec::new();
    blocks::read(input, seed, |block| read_block(block, &mut words, canvas))
}

/// Gives `None` if the spans do not fill the block exactly.
fn read_block(
    mut block: &[u8],
    words: &mut Vec<u64>,
    canvas: &mut Canvas<'_>,
) -> Option<Result<()>> {
    while !block.is_empty() {
        let (x, rest) = block.split_first_chunk()?;
        let (y, rest) = rest.split_first_chunk()?;
        let (count, rest) = rest.split_first_chunk()?;
        let cells;
        (cells, block) =
            rest.split_at_checked((u32::from_le_bytes(*count) as usize).checked_mul(8)?)?;
        words.clear();
        words.extend(cells.as_chunks().0.iter().copied().map(u64::from_le_bytes));
        let (x, y) = (i64::from_le_bytes(*x), i64::from_le_bytes(*y));
        if let Err(error) = canvas.put(x.into(), y.into(), words) {
            return Some(Err(error));
        }
    }
    Some(Ok(()))
}
