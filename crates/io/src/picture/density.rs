//! Counting the live cells in each block of a frame, from the packed words or from a tree's nodes.
//! A block is the square of cells that shares one shade.

use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use bitlife_core::{Rect, Span, Tree, Universe};

use super::frame::Frame;
use super::palette::shade;
use crate::error::Result;
use crate::write::scan::zeros;
use crate::write::source::{Source, tree_of};

/// How many blocks the threads count before their rows are handed on.
const STRIP_BLOCKS: usize = 1 << 21;
/// How many blocks of a tree are counted at once.
const TREE_STRIP_BLOCKS: usize = 1 << 17;
/// There are several bands per thread, because live cells are seldom spread evenly.
const BANDS_PER_THREAD: usize = 4;

type Emit<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// Gives `emit` the shades of each row of blocks, from the top.
pub(super) fn for_each_row(source: &dyn Source, frame: Frame, emit: Emit<'_>) -> Result<()> {
    let side = NonZeroU64::new(frame.scale().cells_per_pixel()).filter(|side| side.get() > 1);
    match (source.as_universe(), tree_of(source).zip(side)) {
        (_, Some((tree, side))) => count_in_tree(tree, side, frame, emit),
        (Some(universe), _) if universe.threads() > 1 && has_room_for_threads(universe, frame) => {
            scan_in_bands(universe, frame, emit)
        }
        _ => scan(source, frame, 0..frame.rows(), emit),
    }
}

fn count_in_tree(tree: &Tree, side: NonZeroU64, frame: Frame, emit: Emit<'_>) -> Result<()> {
    let (columns, cells) = (frame.columns(), side.get());
    let strip_rows = (TREE_STRIP_BLOCKS / columns).max(1);
    for top in (0..frame.rows()).step_by(strip_rows) {
        let rows = top..frame.rows().min(top + strip_rows);
        let (strip, mut shades) = (band(frame, &rows), zeros(rows.len() * columns)?);
        // Only a strip of a single row can be large enough to need several pieces.
        for (piece, shades) in shades.chunks_mut(TREE_STRIP_BLOCKS).enumerate() {
            let (skipped, columns) =
                ((piece * TREE_STRIP_BLOCKS) as u64 * cells, columns.min(shades.len()));
            let width = (strip.width - skipped).min(cells.saturating_mul(columns as u64));
            let piece = Rect { x: strip.x.wrapping_add_unsigned(skipped), width, ..strip };
            let mut counts = zeros(shades.len())?;
            tree.count_blocks(piece, side, &mut counts);
            let length = |whole: u64, block: u64| cells.min(whole - block * cells) as f64;
            for ((shades, counts), row) in
                shades.chunks_mut(columns).zip(counts.chunks(columns)).zip(0..)
            {
                for ((slot, &count), column) in shades.iter_mut().zip(counts).zip(0..) {
                    *slot = shade(count, length(width, column) * length(piece.height, row));
                }
            }
        }
        shades.chunks(columns).try_for_each(&mut *emit)?;
    }
    Ok(())
}

/// Whether there is memory for each thread to count a row of blocks.
fn has_room_for_threads(universe: &Universe, frame: Frame) -> bool {
    let row = frame.columns() * (size_of::<u64>() + 1);
    (row * universe.threads()) as u64 <= universe.scratch_memory() / 2
}

/// The rectangle of cells that these `rows` of blocks cover.
fn band(frame: Frame, rows: &Range<usize>) -> Rect {
    let (region, side) = (frame.region(), frame.scale().cells_per_pixel());
    let [top, bottom] = [rows.start, rows.end].map(|row| side.saturating_mul(row as u64));
    Rect::new(
        region.x,
        region.y.wrapping_add_unsigned(top),
        region.width,
        bottom.min(region.height) - top,
    )
}

fn scan_in_bands(universe: &Universe, frame: Frame, emit: Emit<'_>) -> Result<()> {
    let strip_rows = STRIP_BLOCKS.div_ceil(frame.columns()).min(frame.rows());
    let band_rows = strip_rows.div_ceil(universe.threads() * BANDS_PER_THREAD);
    for top in (0..frame.rows()).step_by(strip_rows) {
        let bottom = frame.rows().min(top + strip_rows);
        let bands: Vec<Mutex<Result<Vec<u8>>>> =
            (top..bottom).step_by(band_rows).map(|_| Mutex::new(Ok(Vec::new()))).collect();
        universe.options().in_parallel(0..bands.len(), |band| {
            let first = top + band * band_rows;
            let mut shades = Vec::new();
            let scanned = scan(universe, frame, first..bottom.min(first + band_rows), &mut |row| {
                shades.try_reserve(row.len()).map_err(std::io::Error::from)?;
                shades.extend_from_slice(row);
                Ok(())
            });
            *bands[band].lock().unwrap_or_else(PoisonError::into_inner) = scanned.map(|()| shades);
        });
        for band in bands {
            let shades = band.into_inner().unwrap_or_else(PoisonError::into_inner)?;
            shades.chunks_exact(frame.columns()).try_for_each(&mut *emit)?;
        }
    }
    Ok(())
}

/// Counts these `rows` of blocks in one pass over the source.
fn scan(source: &dyn Source, frame: Frame, rows: Range<usize>, emit: Emit<'_>) -> Result<()> {
    let (region, side) = (frame.region(), frame.scale().cells_per_pixel());
    let (band, mut row) = (band(frame, &rows), BlockRow::new(frame, rows.start)?);
    let bottom = row.top + band.height;
    if let Some(within) = band.intersection(Rect::ALL) {
        source.for_each_span(within, &mut |span| {
            while span.y.abs_diff(region.y) - row.top >= side {
                emit(row.finish())?;
            }
            row.count(span);
            Ok(())
        })?;
    }
    while row.top < bottom {
        emit(row.finish())?;
    }
    Ok(())
}

/// The row of blocks that is being counted.
struct BlockRow {
    region: Rect,
    /// The side of a block, in cells.
    side: u64,
    /// The first row of cells in these blocks, counted from the region's top.
    top: u64,
    counts: Vec<u64>,
    shades: Vec<u8>,
}

impl BlockRow {
    fn new(frame: Frame, row: usize) -> Result<Self> {
        let side = frame.scale().cells_per_pixel();
        let (counts, shades) = (zeros(frame.columns())?, zeros(frame.columns())?);
        Ok(Self { region: frame.region(), side, top: side * row as u64, counts, shades })
    }

    fn count(&mut self, span: Span<'_>) {
        // The first cell to count, as a bit of the span and as a column of the region.
        let first = span.x.max(self.region.x);
        let (mut bit, column) = (first.abs_diff(span.x), first.abs_diff(self.region.x));
        let in_region = bit.saturating_add(self.region.width.saturating_sub(column));
        let end = in_region.min(64 * span.words.len() as u64);

        let mut length = self.side - column % self.side;
        for count in self.counts.iter_mut().skip((column / self.side) as usize) {
            if bit >= end {
                break;
            }
            let next = bit + length.min(end - bit);
            *count += count_ones(span.words, bit, next - 1);
            (bit, length) = (next, self.side);
        }
    }

    /// Returns the row's shades, and moves on to the next row.
    fn finish(&mut self) -> &[u8] {
        let height = self.side.min(self.region.height - self.top) as f64;
        let mut remaining = self.region.width;
        for (count, slot) in self.counts.iter_mut().zip(&mut self.shades) {
            let width = self.side.min(remaining);
            *slot = shade(std::mem::take(count).into(), width as f64 * height);
            remaining -= width;
        }
        self.top = self.top.saturating_add(self.side);
        &self.shades
    }
}

/// The number of ones from bit `first` to bit `last`, both included.
#[inline]
fn count_ones(words: &[u64], first: u64, last: u64) -> u64 {
    let (head, tail) = ((first / 64) as usize, (last / 64) as usize);
    let (from_first, to_last) = (u64::MAX << (first % 64), u64::MAX >> (63 - last % 64));
    let ones = |word: u64| u64::from(word.count_ones());
    if head == tail {
        return ones(words[head] & from_first & to_last);
    }
    let between: u64 = words[head + 1..tail].iter().copied().map(ones).sum();
    ones(words[head] & from_first) + between + ones(words[tail] & to_last)
}
