//! Counting the live cells in each block of a frame, from the packed words or from a tree's nodes.
//! A block is the square of cells that shares one level.

use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use bitlife_core::{Rect, Span, Tree, Universe};

use super::frame::Frame;
use crate::error::Result;
use crate::write::scan::zeros;
use crate::write::source::{Source, tree_of};

/// How many blocks the threads count before their rows are handed on.
const STRIP_BLOCKS: usize = 1 << 21;
/// How many blocks of a tree are counted at once.
const TREE_STRIP_BLOCKS: usize = 1 << 17;
/// There are several bands per thread, because live cells are seldom spread evenly.
const BANDS_PER_THREAD: usize = 4;

/// What stands for a block: its [shade](super::Shades), or the fraction of its cells that are alive.
pub(super) trait Level: Copy + Default + Send {
    fn of(live: f64, area: f64) -> Self;

    #[inline]
    fn of_count(live: u128, area: f64) -> Self {
        // Converting all 128 bits is many times slower.
        Self::of(u64::try_from(live).map_or_else(|_| live as f64, |live| live as f64), area)
    }
}

impl Level for u8 {
    /// The square root spreads out the low densities that are typical of Life.
    fn of(live: f64, area: f64) -> Self {
        if live == 0.0 { 0 } else { (1.5 + 254.0 * (live / area).sqrt()) as u8 }
    }
}

impl Level for f64 {
    fn of(live: f64, area: f64) -> Self {
        live / area
    }
}

type Emit<'a, L> = &'a mut dyn FnMut(&[L]) -> Result<()>;

/// Gives `emit` the levels of each row of blocks, from the top.
pub(super) fn for_each_row<L: Level>(
    source: &dyn Source,
    frame: Frame,
    emit: Emit<'_, L>,
) -> Result<()> {
    let side = NonZeroU64::new(frame.scale().cells_per_pixel()).filter(|side| side.get() > 1);
    match (source.as_universe(), tree_of(source).zip(side)) {
        (_, Some((tree, side))) => count_in_tree(tree, side, frame, emit),
        (Some(universe), _) if universe.threads() > 1 && has_room_for_threads(universe, frame) => {
            scan_in_bands(universe, frame, emit)
        }
        _ => scan(source, frame, 0..frame.rows(), emit),
    }
}

fn count_in_tree<L: Level>(
    tree: &Tree,
    side: NonZeroU64,
    frame: Frame,
    emit: Emit<'_, L>,
) -> Result<()> {
    let (columns, cells) = (frame.columns(), side.get());
    let strip_rows = (TREE_STRIP_BLOCKS / columns).max(1);
    for top in (0..frame.rows()).step_by(strip_rows) {
        let rows = top..frame.rows().min(top + strip_rows);
        let (strip, mut levels) = (band(frame, &rows), zeros(rows.len() * columns)?);
        // Only a strip of a single row can be large enough to need several pieces.
        for (piece, levels) in levels.chunks_mut(TREE_STRIP_BLOCKS).enumerate() {
            let (skipped, columns) =
                ((piece * TREE_STRIP_BLOCKS) as u64 * cells, columns.min(levels.len()));
            let width = (strip.width - skipped).min(cells.saturating_mul(columns as u64));
            let piece = Rect { x: strip.x.wrapping_add_unsigned(skipped), width, ..strip };
            let mut counts = zeros(levels.len())?;
            tree.count_blocks(piece, side, &mut counts);
            let length = |whole: u64, block: u64| cells.min(whole - block * cells) as f64;
            for ((levels, counts), row) in
                levels.chunks_mut(columns).zip(counts.chunks(columns)).zip(0..)
            {
                for ((slot, &count), column) in levels.iter_mut().zip(counts).zip(0..) {
                    *slot = L::of_count(count, length(width, column) * length(piece.height, row));
                }
            }
        }
        levels.chunks(columns).try_for_each(&mut *emit)?;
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

fn scan_in_bands<L: Level>(universe: &Universe, frame: Frame, emit: Emit<'_, L>) -> Result<()> {
    let strip_rows = STRIP_BLOCKS.div_ceil(frame.columns()).min(frame.rows());
    let band_rows = strip_rows.div_ceil(universe.threads() * BANDS_PER_THREAD);
    for top in (0..frame.rows()).step_by(strip_rows) {
        let bottom = frame.rows().min(top + strip_rows);
        let bands: Vec<Mutex<Result<Vec<L>>>> =
            (top..bottom).step_by(band_rows).map(|_| Mutex::new(Ok(Vec::new()))).collect();
        universe.options().in_parallel(0..bands.len(), |band| {
            let first = top + band * band_rows;
            let mut levels = Vec::new();
            let scanned = scan(universe, frame, first..bottom.min(first + band_rows), &mut |row| {
                levels.try_reserve(row.len()).map_err(std::io::Error::from)?;
                levels.extend_from_slice(row);
                Ok(())
            });
            *bands[band].lock().unwrap_or_else(PoisonError::into_inner) = scanned.map(|()| levels);
        });
        for band in bands {
            let levels = band.into_inner().unwrap_or_else(PoisonError::into_inner)?;
            levels.chunks_exact(frame.columns()).try_for_each(&mut *emit)?;
        }
    }
    Ok(())
}

/// Counts these `rows` of blocks in one pass over the source.
fn scan<L: Level>(
    source: &dyn Source,
    frame: Frame,
    rows: Range<usize>,
    emit: Emit<'_, L>,
) -> Result<()> {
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
struct BlockRow<L> {
    region: Rect,
    /// The side of a block, in cells.
    side: u64,
    /// The first row of cells in these blocks, counted from the region's top.
    top: u64,
    counts: Vec<u64>,
    levels: Vec<L>,
}

impl<L: Level> BlockRow<L> {
    fn new(frame: Frame, row: usize) -> Result<Self> {
        let side = frame.scale().cells_per_pixel();
        let (counts, levels) = (zeros(frame.columns())?, zeros(frame.columns())?);
        Ok(Self { region: frame.region(), side, top: side * row as u64, counts, levels })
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

    /// Returns the row's levels, and moves on to the next row.
    fn finish(&mut self) -> &[L] {
        let height = self.side.min(self.region.height - self.top) as f64;
        let mut remaining = self.region.width;
        for (count, slot) in self.counts.iter_mut().zip(&mut self.levels) {
            let width = self.side.min(remaining);
            *slot = L::of_count(std::mem::take(count).into(), width as f64 * height);
            remaining -= width;
        }
        self.top = self.top.saturating_add(self.side);
        &self.levels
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
