//! The stored cells of a rectangle: reading, writing and measuring them.

pub(crate) mod layout;
mod shuffle;
pub(crate) mod tally;
pub(crate) mod transpose;

use std::convert::Infallible;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use self::layout::{Arrangement, Layout};
use self::transpose::{AllLanes, Convert, Insert, Read, Window};
use crate::cells::bits;
use crate::cells::words::Words;
use crate::executor::Pool;
use crate::simd::Cpu;
use crate::{Error, Rect, Span};

/// A parallel loop over the board gives each thread at least this many words at a time.
pub(crate) const CHUNK_WORDS: usize = 1 << 15;

pub(crate) struct Cells {
    pub(crate) layout: Layout,
    pub(crate) cpu: Cpu,
    pub(crate) words: Words,
}

impl Cells {
    pub(crate) fn new(layout: Layout, cpu: Cpu) -> Result<Self, Error> {
        // With 32-bit addresses, a board's words may be too many even to count.
        let words = layout.rows as u64 * layout.stride() as u64;
        let words = words.try_into().or(Err(Error::Allocation { needed: 8 * words }))?;
        Ok(Self { layout, cpu, words: Words::zeroed(words)? })
    }

    /// The index of the word of a strip's cell in row `y`, and its bit.
    #[inline]
    fn address(&self, (strip, column): (usize, usize), y: usize) -> (usize, u64) {
        let (row, first_lane) = self.layout.place_of_row(y);
        let vector = row * self.layout.columns + column;
        (vector * self.layout.lanes + first_lane + strip / 64, 1 << (strip % 64))
    }

    #[inline]
    pub(crate) fn get(&self, x: usize, y: usize) -> bool {
        let (word, bit) = self.address(self.layout.place_of_column(x), y);
        self.words[word] & bit != 0
    }

    #[inline]
    pub(crate) fn set(&mut self, x: usize, y: usize, alive: bool) {
        for place in self.layout.places_of_column(x) {
            let (word, bit) = self.address(place, y);
            self.words[word] = self.words[word] & !bit | if alive { bit } else { 0 };
        }
    }

    /// Sets every cell of some columns in some rows.
    pub(crate) fn set_rect(&mut self, columns: Range<usize>, rows: Range<usize>, alive: bool) {
        let layout = &self.layout;
        let lanes = if layout.arrangement == Arrangement::Across { layout.lanes } else { 1 };
        let mut masks = Vec::new();
        for vector in 0..layout.columns {
            let strips = layout.strips_with(&columns, vector);
            let mask = layout.strip_mask(strips.start, strips.end);
            let words = (vector * layout.lanes..).zip(mask).take(lanes);
            masks.extend(words.filter(|&(_, mask)| mask != 0));
        }
        let (cells, state) = (&mut *self.words, bits::all(alive));
        for (row, first_lane) in rows.map(|y| layout.place_of_row(y)) {
            let stored = &mut cells[row * layout.stride() + first_lane..];
            masks
                .iter()
                .for_each(|&(word, mask)| stored[word] = stored[word] & !mask | mask & state);
        }
    }

    /// Copies up to 64 columns: a word of each for the first 64 rows, then for the next 64, and so on.
    pub(crate) fn read_columns(&self, pool: &Pool, columns: &[usize], words: &mut [u64]) {
        let mut places = arrayvec::ArrayVec::<_, 64>::new();
        places.extend(columns.iter().map(|&x| self.address(self.layout.place_of_column(x), 0)));
        let blocks = words.chunks_mut(columns.len()).zip((0..self.layout.height).step_by(64));
        // Row by row, which is the order that memory is fast in.
        pool.for_each(self.parallel_chunks(pool).0, blocks, |(words, first)| {
            words.fill(0);
            for y in first..self.layout.height.min(first + 64) {
                let row = &self.words[self.address((0, 0), y).0..];
                for (cells, &(word, bit)) in words.iter_mut().zip(&places) {
                    *cells |= u64::from(row[word] & bit != 0) << (y - first);
                }
            }
        });
    }

    /// Replaces up to 64 columns with words in the order of [`Self::read_columns`], or clears them.
    pub(crate) fn write_columns(&mut self, pool: &Pool, columns: &[usize], words: Option<&[u64]>) {
        let (threads, rows) = self.parallel_chunks(pool);
        let layout = &self.layout;
        let mut places = arrayvec::ArrayVec::<_, 128>::new();
        for (index, &x) in columns.iter().enumerate() {
            let place = |(strip, column): (usize, usize)| {
                (index, column * layout.lanes + strip / 64, 1_u64 << (strip % 64))
            };
            places.extend(layout.places_of_column(x).map(place));
        }
        let chunks = self.words.chunks_mut(rows * layout.stride()).zip((0..).step_by(rows));
        pool.for_each(threads, chunks, |(chunk, first)| {
            for (stored, row) in chunk.chunks_exact_mut(layout.stride()).zip(first..) {
                for (y, first_lane) in layout.rows_in(row) {
                    let cells =
                        words.map_or(&[0; 64][..], |words| &words[y / 64 * columns.len()..]);
                    for &(index, word, bit) in &places {
                        let word = &mut stored[word + first_lane];
                        *word = *word & !bit | (bit * (cells[index] >> (y % 64) & 1));
                    }
                }
            }
        });
    }

    /// Fills `words` with a window of row `y`, and zeros.
    pub(crate) fn read(&self, y: usize, window: Window, words: &mut [u64]) {
        let (row, first_lane) = self.layout.place_of_row(y);
        let stride = self.layout.stride();
        let stored = &self.words[row * stride..][..stride];
        words.fill(0);
        if window.length > 0 {
            Convert {
                layout: &self.layout,
                first_lane,
                window,
                conversion: Read { stored, words },
            }
            .on(self.cpu);
            bits::truncate(words, window.length);
        }
    }

    /// Visits the same window of every row in some stored rows, with the row's number. Rows that
    /// share a stored row are read together, so they do not come in order.
    pub(crate) fn read_rows<E>(
        &self,
        stored_rows: Range<usize>,
        window: Window,
        mut visit: impl FnMut(usize, &[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (layout, length) = (&self.layout, window.length.div_ceil(64));
        let mut words = vec![0; layout.stacked_rows() * length];
        for row in stored_rows {
            words.fill(0);
            let stored = &self.words[row * layout.stride()..][..layout.stride()];
            let conversion = AllLanes(Read { stored, words: &mut words });
            self.cpu.call(Convert { layout, first_lane: 0, window, conversion });
            for (words, (y, _)) in words.chunks_mut(length).zip(layout.rows_in(row)) {
                bits::truncate(words, window.length);
                visit(y, words)?;
            }
        }
        Ok(())
    }

    /// Row `y`, to write to.
    pub(crate) fn row_mut(&mut self, y: usize) -> Row<'_> {
        let (row, first_lane) = self.layout.place_of_row(y);
        let stride = self.layout.stride();
        let stored = &mut self.words[row * stride..][..stride];
        Row { layout: &self.layout, cpu: self.cpu, stored, first_lane }
    }

    /// Replaces every row, in any order. `fill` gets its number and the zeroed words of a window.
    pub(crate) fn try_rewrite<E>(
        &mut self,
        window: Window,
        fill: impl FnMut(usize, &mut [u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        write_rows(&self.layout, self.cpu, (&mut self.words, 0), window, fill)
    }

    /// The same in parallel.
    pub(crate) fn rewrite(
        &mut self,
        pool: &Pool,
        window: Window,
        fill: &(dyn Fn(usize, &mut [u64]) + Sync),
    ) {
        let (threads, rows) = self.parallel_chunks(pool);
        let (layout, cpu) = (&self.layout, self.cpu);
        // A page goes to the memory node of the thread that touches it first. So each thread takes
        // the share that it will step.
        let share_rows = layout.rows.div_ceil(threads);
        let shares = self.words.chunks_mut(share_rows * layout.stride()).enumerate();
        let shares = shares.map(|(share, words)| {
            let firsts = (share * share_rows..(share + 1) * share_rows).step_by(rows);
            words.chunks_mut(rows * layout.stride()).zip(firsts)
        });
        pool.share_out(shares, |chunk| {
            let Ok(()) = write_rows(layout, cpu, chunk, window, |y, words| {
                fill(y, words);
                Ok::<_, Infallible>(())
            });
        });
    }

    /// The threads for a parallel loop over the board, and the stored rows that each takes at a time.
    pub(crate) fn parallel_chunks(&self, pool: &Pool) -> (usize, usize) {
        // Whole huge pages, where the board has enough of them, so that threads fault on different ones.
        let words = (self.words.len() / 1024).clamp(CHUNK_WORDS, 16 * CHUNK_WORDS);
        (
            pool.threads_for(self.words.len() / (2 * CHUNK_WORDS)),
            words.div_ceil(self.layout.stride()),
        )
    }

    pub(crate) fn population(&self, pool: &Pool) -> u64 {
        let (threads, rows) = self.parallel_chunks(pool);
        let Layout { lanes, short_strips, .. } = self.layout;
        let (stride, short) = (self.layout.stride(), self.layout.strip_mask(0, short_strips));
        let copies = |row: &[u64]| -> u64 {
            let last = row[stride - lanes..].iter().zip(short);
            last.map(|(word, short)| u64::from((word & short).count_ones())).sum()
        };
        let count = |chunk: &[u64]| match short_strips {
            0 => self.cpu.count_ones(chunk),
            _ => self.cpu.count_ones(chunk) - chunk.chunks_exact(stride).map(copies).sum::<u64>(),
        };
        // Each thread counts the share that it steps. It goes backwards, since a step leaves the last
        // rows in the cache and starts with the first.
        let shares = self.words.chunks(self.layout.rows.div_ceil(threads) * stride);
        let shares = shares.map(|share| share.chunks(rows * stride).rev());
        if threads == 1 {
            return shares.flatten().map(count).sum();
        }
        let total = AtomicU64::new(0);
        pool.share_out(shares, |chunk| _ = total.fetch_add(count(chunk), Relaxed));
        total.into_inner()
    }

    pub(crate) fn bounding_box(&self, pool: &Pool) -> Option<Rect> {
        let (threads, rows) = self.parallel_chunks(pool);
        let chunks = self.words.chunks(rows * self.layout.stride()).zip((0..).step_by(rows));
        let union = |a: Option<Rect>, b| a.into_iter().chain(b).reduce(Rect::union);
        pool.reduce(threads, chunks, |(chunk, first)| self.box_of(chunk, first), union).flatten()
    }

    /// The box of the stored rows from `first` on.
    fn box_of(&self, chunk: &[u64], first: usize) -> Option<Rect> {
        let layout = &self.layout;
        let stored_rows = chunk.chunks_exact(layout.stride());
        let mut overlay = vec![0; layout.stride()];
        for stored in stored_rows.clone() {
            overlay.iter_mut().zip(stored).for_each(|(any, word)| *any |= word);
        }
        let lane_box = |lane: usize| {
            let occupied =
                |words: &[u64]| words[lane..].iter().step_by(layout.lanes).any(|&w| w != 0);
            let first_strip = if layout.arrangement == Arrangement::Across { 64 * lane } else { 0 };
            let words = overlay[lane..].iter().step_by(layout.lanes).enumerate();
            let ends = words.filter_map(|(column, word)| {
                let (low, high) = Span { x: first_strip as i64, y: 0, words: &[*word] }.extent()?;
                Some((
                    layout.start_of(low as usize) + column,
                    layout.start_of(high as usize) + column,
                ))
            });
            let (left, right) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
            let top = stored_rows.clone().position(occupied)?;
            let bottom = stored_rows.clone().rposition(occupied)?;
            let y = layout.row_at((first + top) as isize, lane) as i64;
            Some(Rect::new(left as i64, y, (right - left + 1) as u64, (bottom - top + 1) as u64))
        };
        (0..layout.lanes).filter_map(lane_box).reduce(Rect::union)
    }
}

/// Replaces the stored rows in `chunk`, of which the first has the number `first`.
fn write_rows<E>(
    layout: &Layout,
    cpu: Cpu,
    (chunk, first): (&mut [u64], usize),
    window: Window,
    mut fill: impl FnMut(usize, &mut [u64]) -> Result<(), E>,
) -> Result<(), E> {
    let length = window.length.div_ceil(64);
    let mut words = vec![0; layout.stacked_rows() * length];
    for (stored, row) in chunk.chunks_exact_mut(layout.stride()).zip(first..) {
        words.fill(0);
        for (words, (y, _)) in words.chunks_mut(length).zip(layout.rows_in(row)) {
            fill(y, words)?;
            bits::truncate(words, window.length);
        }
        stored.fill(0);
        let conversion = AllLanes(Insert { stored, words: &words, alive: true });
        cpu.call(Convert { layout, first_lane: 0, window, conversion });
    }
    Ok(())
}

/// One row, to write to.
pub(crate) struct Row<'a> {
    layout: &'a Layout,
    cpu: Cpu,
    stored: &'a mut [u64],
    first_lane: usize,
}

impl Row<'_> {
    pub(crate) fn clear(&mut self) {
        match self.layout.arrangement {
            Arrangement::Across => self.stored.fill(0),
            Arrangement::Stacked => {
                let lane = self.stored[self.first_lane..].iter_mut().step_by(self.layout.lanes);
                lane.for_each(|word| *word = 0);
            }
        }
    }

    /// Sets the live cells of `words` from column `start`. Those past the row's end are dropped.
    pub(crate) fn insert(&mut self, start: usize, words: &[u64]) {
        self.set(start, words, true);
    }

    /// Like [`insert`](Self::insert), but makes those cells alive or dead.
    pub(crate) fn set(&mut self, start: usize, words: &[u64], alive: bool) {
        let window = Window { start, length: (64 * words.len()).min(self.layout.width - start) };
        if window.length > 0 {
            let conversion = Insert { stored: self.stored, words, alive };
            Convert { layout: self.layout, first_lane: self.first_lane, window, conversion }
                .on(self.cpu);
        }
    }
}
