//! Counting the live cells in each block of a frame, from the packed words or from a tree's nodes.
//! A block is the square of cells that shares one level.

use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use bitlife_core::{Rect, Tree, Universe};

use super::block_row::{BlockRow, Level, PackedRow, PlainRow};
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
    match frame.scale().cells_per_pixel() {
        2 => scan_with(PackedRow::<L, 2>::new(frame)?, source, frame, rows, emit),
        4 => scan_with(PackedRow::<L, 4>::new(frame)?, source, frame, rows, emit),
        8 => scan_with(PackedRow::<L, 8>::new(frame)?, source, frame, rows, emit),
        16 => scan_with(PackedRow::<L, 16>::new(frame)?, source, frame, rows, emit),
        32 => scan_with(PackedRow::<L, 32>::new(frame)?, source, frame, rows, emit),
        _ => scan_with(PlainRow::new(frame)?, source, frame, rows, emit),
    }
}

fn scan_with<L: Level>(
    mut row: impl BlockRow<L>,
    source: &dyn Source,
    frame: Frame,
    rows: Range<usize>,
    emit: Emit<'_, L>,
) -> Result<()> {
    let (band, side) = (band(frame, &rows), frame.scale().cells_per_pixel());
    // The first row of cells in the current blocks, counted from the band's top.
    let mut top = 0;
    if let Some(within) = band.intersection(Rect::ALL) {
        source.for_each_span(within, &mut |span| {
            while span.y.abs_diff(band.y) - top >= side {
                emit(row.finish(side))?;
                top += side;
            }
            row.count(span);
            Ok(())
        })?;
    }
    while top < band.height {
        emit(row.finish(side.min(band.height - top)))?;
        top = top.saturating_add(side);
    }
    Ok(())
}
