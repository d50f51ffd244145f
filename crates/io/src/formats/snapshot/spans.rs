//! The layout for planes and nearly empty boards: blocks of spans, each with its own checksum.

use std::io::Write;

use bitlife_core::Rect;

use super::{Seal, cut_short, damaged, take};
use crate::read::Parse;
use crate::read::canvas::Canvas;
use crate::scan::for_each_word;
use crate::write::output::Output;
use crate::{Result, Source};

const BLOCK_BYTES: usize = 1 << 16;

/// A span's x, y and number of words.
const SPAN_HEADER: usize = 8 + 8 + 4;

pub(super) fn write(source: &dyn Source, seal: &Seal, out: &mut Output<'_>) -> Result<()> {
    let mut block = Vec::with_capacity(BLOCK_BYTES);
    let mut number = 0;
    let mut finish = |block: &mut Vec<u8>| -> Result<()> {
        let mut checksum = seal.part(number);
        checksum.update(block);
        out.write_all(&(block.len() as u32).to_le_bytes())?;
        out.write_all(block)?;
        out.write_all(&checksum.finalize().to_le_bytes())?;
        block.clear();
        number += 1;
        Ok(())
    };
    // The open span: where its words start in the block, and the word that would continue it.
    let mut open: Option<(usize, (i64, i64))> = None;
    for_each_word(source, Rect::ALL, 0, |y, column, word| {
        if block.len() + SPAN_HEADER + 8 > BLOCK_BYTES {
            finish(&mut block)?;
            open = None;
        }
        let start = match open {
            Some((start, next)) if next == (y, column) => start,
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
    if !block.is_empty() {
        finish(&mut block)?;
    }
    finish(&mut block)
}

pub(super) fn read(Parse { input, canvas, .. }: &mut Parse<'_>, seal: &Seal) -> Result<()> {
    let mut words = Vec::new();
    for number in 0.. {
        let fault = |what: &str| damaged(format!("block {} {what}", number + 1));
        let length = u32::from_le_bytes(take(input)?) as usize;
        if length > BLOCK_BYTES {
            return Err(fault("has an impossible length"));
        }
        let (block, stored) = input.exactly(length + 4).ok_or_else(cut_short)?.split_at(length);
        let mut checksum = seal.part(number);
        checksum.update(block);
        if stored != checksum.finalize().to_le_bytes() {
            return Err(fault("fails its checksum"));
        }
        read_block(block, &mut words, canvas).unwrap_or_else(|| Err(fault("is invalid")))?;
        input.consume(length + 4);
        if length == 0 {
            break;
        }
    }
    Ok(())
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
