//! A source's spans, regrouped as writers need them: into words, rows or bands of tiles.
//!
//! The result depends only on the cells, and not on how the source divides them into spans.

use std::collections::{BTreeMap, HashSet};

use bitlife_core::Rect;

use super::source::{Source, scratch_memory};
use crate::error::{Error, Result};

/// Visits `(y, column, word)` for the words of `within` that hold a live cell, in reading order.
/// Column `k` covers the 64 cells from `left + 64 k`.
pub(crate) fn for_each_word(
    source: &dyn Source,
    within: Rect,
    left: i64,
    mut visit: impl FnMut(i64, i64, u64) -> Result<()>,
) -> Result<()> {
    let (mut place, mut held) = ((0, 0), 0);
    source.for_each_span(within, &mut |span| {
        let offset = i128::from(span.x) - i128::from(left);
        let shift = (offset & 63) as u32;
        let mut carry = 0;
        for (column, &word) in ((offset >> 6) as i64..).zip(span.words.iter().chain(&[0])) {
            let aligned = word << shift | carry;
            carry = word.unbounded_shr(64 - shift);
            if aligned == 0 {
                continue;
            }
            if place != (span.y, column) && held != 0 {
                visit(place.0, place.1, std::mem::take(&mut held))?;
            }
            place = (span.y, column);
            held |= aligned;
        }
        Ok(())
    })?;
    if held != 0 { visit(place.0, place.1, held) } else { Ok(()) }
}

/// Visits every row of `within`, empty or not, with its leftmost cell in bit 0.
pub(crate) fn for_each_row(
    source: &dyn Source,
    within: Rect,
    mut visit: impl FnMut(&[u64]) -> Result<()>,
) -> Result<()> {
    let mut row = empty_row(within.width)?;
    let mut next = within.y;
    let mut finish_rows_above = |y: i64, row: &mut [u64]| -> Result<()> {
        while next < y {
            visit(row)?;
            row.fill(0);
            next += 1;
        }
        Ok(())
    };
    source.for_each_span(within, &mut |span| {
        finish_rows_above(span.y, &mut row)?;
        merge(&mut row, span.x - within.x, span.words);
        Ok(())
    })?;
    finish_rows_above(within.bottom(), &mut row)
}

/// A row of dead cells, or an error where there is no memory for one.
pub(crate) fn empty_row(width: u64) -> Result<Vec<u64>> {
    zeros(usize::try_from(width.div_ceil(64)).unwrap_or(usize::MAX))
}

/// Like `vec![0; length]`, but a lack of memory is an error.
pub(crate) fn zeros<T: Clone + Default>(length: usize) -> Result<Vec<T>> {
    let mut zeros = Vec::new();
    zeros.try_reserve_exact(length).map_err(std::io::Error::from)?;
    zeros.resize(length, T::default());
    Ok(zeros)
}

/// ORs `words` into `row` from the bit `offset`, leaving out what overhangs either end.
fn merge(row: &mut [u64], offset: i64, words: &[u64]) {
    let mut add = |index: i64, part: &dyn Fn(&mut [u64], &[u64])| {
        let row = row.get_mut(index.max(0) as usize..).unwrap_or_default();
        part(row, words.get((-index).max(0) as usize..).unwrap_or_default());
    };
    let shift = offset & 63;
    add(offset >> 6, &|row, words| row.iter_mut().zip(words).for_each(|(r, w)| *r |= w << shift));
    if shift != 0 {
        add((offset >> 6) + 1, &|row, words| {
            row.iter_mut().zip(words).for_each(|(r, w)| *r |= w >> (64 - shift));
        });
    }
}

/// The approximate memory that each column of words takes in one band of tiles, including the
/// unfinished nodes of a macrocell file.
const COLUMN_BYTES: u64 = 1024;

/// Whether one band of tiles across `within` fits in a quarter of the scratch memory. Only the
/// columns of words that have live cells count.
pub(crate) fn is_narrow(source: &dyn Source, within: Rect) -> Result<bool> {
    let most = scratch_memory(source) / 4 / COLUMN_BYTES;
    if within.width / 64 <= most || source.as_universe().is_none() {
        return Ok(true);
    }
    let mut columns = HashSet::new();
    let scanned = for_each_word(source, within, 0, |_, column, _| {
        columns.insert(column);
        if columns.len() as u64 > most { Err(Error::limit("too many columns")) } else { Ok(()) }
    });
    if columns.len() as u64 > most { Ok(false) } else { scanned.map(|()| true) }
}

/// Visits `(column, band, rows)` for the tiles of 64 × `H` cells that hold a live cell. Tile (0, 0)
/// has its top left cell at `origin`. The pattern is cut into vertical strips until each is
/// [narrow](is_narrow), and the tiles of each strip come in reading order.
pub(crate) fn for_each_tile<const H: usize>(
    source: &dyn Source,
    origin: (i64, i64),
    mut visit: impl FnMut(i64, i64, &[u64; H]) -> Result<()>,
) -> Result<()> {
    let mut strips = Vec::from_iter(source.bounding_box());
    while let Some(strip) = strips.pop() {
        if is_narrow(source, strip)? {
            for_each_tile_in(source, strip, origin, &mut visit)?;
        } else {
            let middle = strip.x.wrapping_add_unsigned(strip.width / 2);
            let cut = middle - (middle.wrapping_sub(origin.0) & 63);
            strips.push(Rect { x: cut, width: strip.right().abs_diff(cut), ..strip });
            strips.push(Rect { width: cut.abs_diff(strip.x), ..strip });
        }
    }
    Ok(())
}

/// Like [`for_each_tile`] for one [narrow](is_narrow) rectangle, so all tiles come in reading
/// order.
pub(crate) fn for_each_tile_in<const H: usize>(
    source: &dyn Source,
    within: Rect,
    origin: (i64, i64),
    mut visit: impl FnMut(i64, i64, &[u64; H]) -> Result<()>,
) -> Result<()> {
    let mut tiles = BTreeMap::new();
    let mut band = 0;
    let mut finish_band = |band, tiles: &mut BTreeMap<i64, [u64; H]>| {
        std::mem::take(tiles).iter().try_for_each(|(&column, rows)| visit(column, band, rows))
    };
    for_each_word(source, within, origin.0, |y, column, word| {
        let row = y - origin.1;
        if row.div_euclid(H as i64) != band {
            finish_band(band, &mut tiles)?;
            band = row.div_euclid(H as i64);
        }
        tiles.entry(column).or_insert([0; H])[row.rem_euclid(H as i64) as usize] = word;
        Ok(())
    })?;
    finish_band(band, &mut tiles)
}
