//! Rows of one bit a cell, padded to whole bytes, as PBM and snapshots store them.

use std::io;

use crate::error::Result;

/// Cuts a row into pieces of `(first column, cells)`, so that a false width in a header cannot
/// cause a huge allocation.
pub(super) fn pieces(width: u64) -> impl Iterator<Item = (u64, usize)> {
    const CELLS: usize = 1 << 18;
    (0..width).step_by(CELLS).map(move |x| (x, (width - x).min(CELLS as u64) as usize))
}

/// Fills `words` with the first `cells` cells of `bytes`, leaving out the padding.
pub(super) fn unpack(
    bytes: &[u8],
    cells: usize,
    words: &mut Vec<u64>,
    decode: impl Fn([u8; 8]) -> u64,
) {
    let (whole, rest) = bytes.as_chunks();
    words.clear();
    words.extend(whole.iter().map(|&chunk| decode(chunk)));
    if !rest.is_empty() {
        words.push(decode(std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0))));
    }
    clear_padding(words, cells as u64);
}

pub(super) fn clear_padding(row: &mut [u64], width: u64) {
    if let Some(last) = row.last_mut() {
        *last &= !0 >> (width.wrapping_neg() % 64);
    }
}

/// Gives `emit` the bytes of a row, in pieces.
pub(super) fn pack(
    row: &[u64],
    width: u64,
    encode: impl Fn(u64) -> [u8; 8],
    mut emit: impl FnMut(&[u8]) -> io::Result<()>,
) -> Result<()> {
    let mut buffer = [[0; 8]; 128];
    let mut left = width.div_ceil(8) as usize;
    for words in row.chunks(buffer.len()) {
        buffer.iter_mut().zip(words).for_each(|(bytes, &word)| *bytes = encode(word));
        let length = left.min(8 * words.len());
        emit(&buffer.as_flattened()[..length])?;
        left -= length;
    }
    Ok(())
}
