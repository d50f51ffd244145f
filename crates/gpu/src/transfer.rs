//! Cells to and from the card, and counts of them. The card converts between strips and natural order.

use bitlife_core::{Rect, Span};

use crate::adapter::Gpu;
use crate::error::Result;
use crate::layout::{HALO, STRIP_CELLS};
use crate::queue::{Dispatch, Program};
use crate::storage::Storage;

/// A part of a row on its way to the card: its row and first column as two `u32`, and then its cells.
/// Pieces may come in any order, as spans do.
type Piece = [u64; 1 + PIECE_WORDS];
const PIECE_WORDS: usize = 15;

/// The work of converting 32 cells.
const WORD_WORK: u64 = 512;

/// The least and the most rows that one invocation counts. Within those, a band gets about
/// `COUNT_INVOCATIONS`.
const COUNTED_ROWS: (u32, u32) = (8, 256);
const COUNT_INVOCATIONS: u32 = 1 << 13;

/// The work of counting a cell, which is a trip to memory.
const COUNT_WORK: u64 = 4;

/// The struct of that name in `count.wgsl`.
type Totals = [u32; 6];

/// Which cells of a band to count.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Counted {
    Live = 0,
    /// The live cells that are dead in the spare buffer.
    Born = 1,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Measures {
    pub(crate) population: u64,
    pub(crate) bounding_box: Option<Rect>,
}

#[derive(Debug)]
pub(crate) struct Transfers {
    import: Program,
    export: Program,
    count: Program,
    /// What is yet to be sent.
    pieces: Vec<Piece>,
}

impl Transfers {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let program = |source| Program::new(gpu, source, Program::WORKGROUP);
        Self {
            import: program(include_str!("shaders/import.wgsl")),
            export: program(include_str!("shaders/export.wgsl")),
            count: program(include_str!("shaders/count.wgsl")),
            pieces: Vec::new(),
        }
    }

    /// Adds live cells, which must be on the board, by the next [`send`](Self::send) at the latest.
    pub(crate) fn insert(&mut self, storage: &mut Storage, span: Span<'_>) -> Result<()> {
        let (bounds, mut rest) = (storage.layout.bounds, span.words);
        while let Some(first) = rest.iter().position(|&word| word != 0) {
            let x = span.x + 64 * (span.words.len() - rest.len() + first) as i64;
            let words;
            (words, rest) = rest[first..].split_at(PIECE_WORDS.min(rest.len() - first));
            // The word may start before the board does, so columns are counted from a strip earlier.
            let column = x - bounds.x + i64::from(HALO + STRIP_CELLS);
            let mut piece = [0; 1 + PIECE_WORDS];
            piece[0] = (column as u64) << 32 | (span.y - bounds.y) as u64;
            piece[1..=words.len()].copy_from_slice(words);
            self.pieces.push(piece);
            if (size_of_val(&self.pieces[..]) + size_of::<Piece>()) as u64 > storage.transfer.size()
            {
                self.send(storage)?;
            }
        }
        Ok(())
    }

    pub(crate) fn send(&mut self, storage: &mut Storage) -> Result<()> {
        if self.pieces.is_empty() {
            return Ok(());
        }
        let (layout, mut sent) = (storage.layout, 0);
        let band_of = |piece: &Piece| layout.place(piece[0] as u32).0;
        self.pieces.sort_unstable_by_key(band_of);
        storage.upload(bytemuck::cast_slice(self.pieces.as_flattened()))?;
        for pieces in self.pieces.chunk_by(|a, b| band_of(a) == band_of(b)) {
            let band = band_of(&pieces[0]);
            storage.queue.dispatch(&Dispatch {
                program: &self.import,
                buffers: &[&storage.bands[band], &storage.transfer],
                job: &[layout.strips, layout.rows(band).start, sent],
                invocations: (pieces.len() * 2 * PIECE_WORDS) as u32,
                work_of_each: WORD_WORK,
            })?;
            sent += pieces.len() as u32;
        }
        self.pieces.clear();
        storage.queue.submit()
    }

    /// Reads the first rows of a part of the board, as many as go at a time, each in whole words.
    pub(crate) fn read(
        &self,
        storage: &mut Storage,
        part: Rect,
        words: &mut Vec<u64>,
    ) -> Result<()> {
        let (layout, stride) = (storage.layout, part.width.div_ceil(64));
        let (x, y) = ((part.x - layout.bounds.x) as u32, (part.y - layout.bounds.y) as u32);
        let (band, row) = layout.place(y);
        let rows = part
            .height
            .min((layout.rows(band).end - y).into())
            .min(storage.transfer.size() / 8 / stride);
        storage.queue.dispatch(&Dispatch {
            program: &self.export,
            buffers: &[&storage.bands[band], &storage.transfer],
            job: &[layout.strips, row, x + HALO, part.width as u32, 2 * stride as u32],
            invocations: (2 * stride * rows) as u32,
            work_of_each: WORD_WORK,
        })?;
        words.resize((stride * rows) as usize, 0);
        storage.read_back(words)
    }

    /// Counts on the card, once all work is done.
    pub(crate) fn measure(&self, storage: &mut Storage) -> Result<Measures> {
        Self::clear_totals(storage);
        (0..storage.bands.len()).try_for_each(|band| self.count(storage, band, Counted::Live))?;
        Self::totals(storage)
    }

    pub(crate) fn clear_totals(storage: &mut Storage) {
        storage.queue.encoder().clear_buffer(
            &storage.transfer,
            0,
            Some(size_of::<Totals>() as u64),
        );
    }

    /// Queues the adding of a band's cells to the totals.
    pub(crate) fn count(&self, storage: &mut Storage, band: usize, cells: Counted) -> Result<()> {
        let (layout, rows) = (storage.layout, storage.layout.rows(band));
        let each = rows.len() as u32 * layout.strips / COUNT_INVOCATIONS;
        let each = each.clamp(COUNTED_ROWS.0, COUNTED_ROWS.1);
        storage.queue.dispatch(&Dispatch {
            program: &self.count,
            buffers: &[&storage.bands[band], &storage.spare, &storage.transfer],
            job: &[
                layout.strips,
                layout.width(),
                rows.start,
                rows.len() as u32,
                each,
                cells as u32,
            ],
            invocations: layout.strips * (rows.len() as u32).div_ceil(each),
            work_of_each: COUNT_WORK * u64::from(STRIP_CELLS * each.min(rows.len() as u32)),
        })
    }

    /// The totals, once all work is done.
    pub(crate) fn totals(storage: &mut Storage) -> Result<Measures> {
        let (layout, mut totals) = (storage.layout, Totals::default());
        storage.read_back(&mut totals)?;
        let [low, high, not_left, not_top, right, bottom] = totals;
        let (population, left, top) = (u64::from(high) << 32 | u64::from(low), !not_left, !not_top);
        let bounding_box = (population > 0).then(|| {
            let (x, y) = (layout.bounds.x + i64::from(left), layout.bounds.y + i64::from(top));
            Rect::new(x, y, u64::from(right - left) + 1, u64::from(bottom - top) + 1)
        });
        Ok(Measures { population, bounding_box })
    }
}
