//! A *sweep* takes a [table](super::table) through many generations in one trip through memory.
//!
//! A row of tiles needs only one neighbouring row for each step: the one below from phase 0, and
//! the one above from phase 1. So a *band* of rows can advance by itself, if it leaves one more row
//! behind in each step. Afterwards the *gaps* between the bands catch up:
//!
//! ```text
//!     step 3   g g g g B B B g g g g g g B B B g g g g
//!     step 2   g g g B B B B g g g g g B B B B g g g g      B: the bands, in parallel
//!     step 1   g g g B B B B B g g g g B B B B B g g g      g: then the gaps, in parallel
//!     step 0   g g B B B B B B g g g B B B B B B g g g
//!              top row                      bottom row
//! ```
//!
//! No tile is computed twice, and threads join only twice in a sweep. Within a band, a few rows at a
//! time go through all the steps, while they are in the cache. The rows at the top and at the bottom
//! are one gap, since they are each other's ghosts.

use std::convert::Infallible;
use std::ops::Range;

use super::Plane;
use super::rim::{Change, Rim};
use super::store::NONE;
use super::table::Table;
use super::tile::{self, Buffer, TilePosition};
use super::tile_set::{GROUP_TILES, Marker, TileSet, TileWord};
use super::visit::{Generation, Neighbours, Visits};
use crate::cells::words::LINE;
use crate::circuit::Logic;
use crate::{Topology, simd};

/// The fewest steps in a sweep, and the usual number. With more, the rows in hand would leave the cache.
const LEAST_STEPS: usize = 4;
const USUAL_STEPS: usize = 64;

/// If few tiles are awake, a sweep has more steps, so that each thread has about this many visits.
const THREAD_VISITS: usize = 100_000;

/// A sweep looks at every tile's mark in each step. That pays if one tile in this many is awake.
const MOST_TILES_PER_AWAKE: usize = 1024;

/// The rows that go through the steps together have about this many tiles that are awake. A table
/// with fewer than half as many in all is not swept.
const CHUNK_TILES: usize = 128;

/// A thread needs this many visits in a sweep to gain more than it costs to join.
const LEAST_THREAD_VISITS: usize = 6000;

/// With this many bands for each thread, a fast core can take over work from a slow one.
const BANDS_PER_THREAD: usize = 8;

/// The rows at each end of a table that can hold the rim or its ghosts.
const RIM_ROWS: usize = 2;

/// What all the bands and gaps of a sweep share.
struct Sweep<'a> {
    table: Table,
    logic: &'a Logic,
    rim: &'a Rim,
    on_rim: &'a TileSet,
    has_dead_edges: bool,
    steps: usize,
    /// The phase and the generation before the first step.
    phase: usize,
    generation: u64,
}

/// Consecutive tiles that one thread has to itself, numbered from `first`. Each array is indexed by
/// the parity of a step.
struct Part<'a> {
    first: usize,
    buffers: [&'a mut [Buffer]; 2],
    woken: [Marker<'a>; 2],
    stale: [Marker<'a>; 2],
}

impl Part<'_> {
    /// Takes off the tiles before number `end`, which is a multiple of [`GROUP_TILES`] or too large.
    fn split_off(&mut self, end: usize) -> Self {
        let (first, tiles) = (self.first, (end - self.first).min(self.buffers[0].len()));
        self.first += tiles;
        Self {
            first,
            buffers: self.buffers.each_mut().map(|it| it.split_off_mut(..tiles).expect("they fit")),
            woken: self.woken.each_mut().map(|marks| marks.split_off(tiles)),
            stale: self.stale.each_mut().map(|marks| marks.split_off(tiles)),
        }
    }
}

/// The lists of one band or gap, and what it has found.
#[derive(Default)]
#[repr(align(128))]
struct Worker {
    tile_words: Vec<TileWord>,
    rim_changes: Vec<Change>,
    visits: u64,
    touched_edge: bool,
}

impl Plane {
    /// Makes up to `generations` generations in a sweep, if that is possible and faster than single
    /// steps. Returns whether it did. The plane must be prepared for a step.
    pub(super) fn try_sweep(&mut self, generations: u64) -> bool {
        let Some(table) = self.store.table else { return false };
        // Enough rows that two parts never share a group of marks.
        let margin = GROUP_TILES.div_ceil(table.columns).max(RIM_ROWS);
        let inner_rows = table.rows.saturating_sub(2 * RIM_ROWS);
        let is_busy = self.awake >= (CHUNK_TILES / 2).max(self.store.len() / MOST_TILES_PER_AWAKE);
        if !is_busy || self.steps_with_edits > 0 || self.grid.has_twisted_sides() {
            return false;
        }
        let most_steps = |bands: usize| (inner_rows / bands).saturating_sub(2 * margin + 2);
        let offered = self.options.pool.threads_for(usize::MAX);
        let longer = (THREAD_VISITS * offered / self.awake).min(most_steps(offered));
        let wanted = if offered == 1 { USUAL_STEPS } else { USUAL_STEPS.max(longer) };
        let steps = generations.min(wanted.min(most_steps(1)) as u64) as usize & !1;
        if steps < LEAST_STEPS {
            return false;
        }
        let most_bands = inner_rows / (steps + 2 * margin + 2);
        let shares = (self.awake * steps / LEAST_THREAD_VISITS).min(most_bands);
        self.threads = self.options.pool.threads_for(shares);
        let per_thread = (most_bands / self.threads).min(BANDS_PER_THREAD);
        let bands = if self.threads == 1 { 1 } else { self.threads * per_thread };
        self.sweep(table, steps, bands, margin);
        true
    }

    /// Makes an even number of steps. Each band needs `steps + 2 * margin + 2` rows.
    fn sweep(&mut self, table: Table, steps: usize, bands: usize, margin: usize) {
        let sweep = Sweep {
            table,
            logic: &self.logic,
            rim: &self.rim,
            on_rim: &self.on_rim,
            has_dead_edges: self.grid.topology() == Topology::Bounded,
            steps,
            phase: self.phase,
            generation: self.generation,
        };
        let chunk_rows = (CHUNK_TILES * table.rows).div_ceil(self.awake.max(1));
        // The rows that each band has in its first step, before it leaves any behind.
        let cut = |band: usize| RIM_ROWS + band * (table.rows - 2 * RIM_ROWS) / bands;
        let rows = |band: usize| cut(band) + if band == 0 { 0 } else { margin }..cut(band + 1);
        let boundary_after = |row: usize| table.start_of(row).next_multiple_of(GROUP_TILES);

        let (mut visits, mut touched_edge) = (0, false);
        for is_gap in [false, true] {
            let mut rest = Part {
                first: 0,
                buffers: self.store.cells.each_mut().map(|words| words.as_chunks_mut().0),
                woken: [self.pending.woken.marker(), self.woken_later.marker()],
                stale: self.population.all_stale().map(TileSet::marker),
            };
            if self.phase == 1 {
                rest.buffers.swap(0, 1);
                rest.stale.swap(0, 1);
            }
            // The gaps' parts meet where no band has left rows behind.
            let end_of = |band: usize| match is_gap {
                false => boundary_after(rows(band).end),
                true => boundary_after(rows(band).start + steps / 2 + 1),
            };
            let job = |band| (band, rest.split_off(end_of(band)), None, Worker::default());
            let mut jobs: Vec<_> = (0..bands).map(job).collect();
            jobs[0].2 = Some(rest);
            let shares = jobs.chunks_mut(bands / self.threads).map(|share| share.iter_mut());
            self.options.pool.share_out(shares, |(band, part, bottom, worker)| {
                match (is_gap, bottom) {
                    (false, _) => sweep.band(worker, part, rows(*band), chunk_rows),
                    (true, None) => sweep.gap(worker, part, cut(*band)..rows(*band).start),
                    (true, Some(bottom)) => sweep.ends(worker, part, bottom),
                }
            });
            for (.., worker) in jobs {
                (visits, touched_edge) =
                    (visits + worker.visits, touched_edge | worker.touched_edge);
            }
        }
        self.touched_edge |= touched_edge;
        self.awake = (visits / steps as u64) as usize;
        self.visits += visits;
        self.work += visits + steps as u64 * super::VISITS_PER_GENERATION;
        self.generation += steps as u64;
    }
}

impl Sweep<'_> {
    /// The rows that a band has left behind at its top and at its bottom, when it makes `step`.
    fn left_behind(&self, step: usize) -> (usize, usize) {
        let top = (step + self.phase).div_ceil(2);
        (top, step + 1 - top)
    }

    fn band(&self, worker: &mut Worker, part: &mut Part<'_>, rows: Range<usize>, chunk: usize) {
        for front in rows.clone().step_by(chunk) {
            let end = rows.end.min(front + chunk);
            for step in 0..self.steps {
                let (top, lag) = self.left_behind(step);
                let start = front.saturating_sub(lag).max(rows.start + top);
                self.visit(worker, part, step, start..end.saturating_sub(lag));
                self.update_ghosts(worker, [part], step);
            }
        }
    }

    fn gap(&self, worker: &mut Worker, part: &mut Part<'_>, rows: Range<usize>) {
        for step in 0..self.steps {
            let (below, above) = self.left_behind(step);
            self.visit(worker, part, step, rows.start - above..rows.end + below);
            self.update_ghosts(worker, [part], step);
        }
    }

    /// The gap that the table's top and bottom make together.
    fn ends<'p>(&self, worker: &mut Worker, top: &mut Part<'p>, bottom: &mut Part<'p>) {
        for step in 0..self.steps {
            let (below, above) = self.left_behind(step);
            self.visit(worker, top, step, 0..RIM_ROWS + below);
            self.visit(worker, bottom, step, self.table.rows - RIM_ROWS - above..self.table.rows);
            self.update_ghosts(worker, [top, bottom], step);
        }
    }

    /// Makes one step for the tiles that are awake in some rows.
    fn visit(&self, worker: &mut Worker, part: &mut Part<'_>, step: usize, rows: Range<usize>) {
        if rows.is_empty() {
            return;
        }
        let tiles = [rows.start, rows.end].map(|row| self.table.start_of(row) - part.first);
        let (now, later) = in_turn(&mut part.woken, step);
        let tile_words = now.take(tiles[0]..tiles[1], &mut worker.tile_words);
        let Some(first) = tile_words.first() else { return };
        for &tile_word in tile_words {
            worker.visits += u64::from(tile_word.tiles.count_ones());
            part.stale[1 - step % 2].add(tile_word);
        }
        let (cells, next) = in_turn(&mut part.buffers, step);
        if step == 0 {
            for tile in tile_words.iter().flat_map(|tile_word| tile_word.numbers()) {
                let [side, end, corner] = self.table.neighbours(self.phase, tile, cells.len() - 1);
                for buffer in [&cells[tile], &cells[side], &cells[end], &cells[corner], &next[tile]]
                {
                    buffer.iter().step_by(LINE).for_each(simd::prefetch);
                }
            }
        }
        let generation = Generation {
            phase: (self.phase + step) % 2,
            odd: (self.generation + step as u64) % 2 == 1,
            first: part.first,
            cells,
            neighbours: Neighbours::Table(self.table),
            rim: self.rim,
            on_rim: self.on_rim,
        };
        self.logic.call(Visits {
            generation,
            tile_words,
            next: &mut next[64 * first.word..],
            woken: later.reborrow(),
            missing: &mut Vec::new(),
            rim_changes: &mut worker.rim_changes,
        });
    }

    /// Copies what a step has changed on the rim to its ghosts, all of which are in these parts.
    fn update_ghosts<const N: usize>(
        &self,
        worker: &mut Worker,
        parts: [&mut Part<'_>; N],
        step: usize,
    ) {
        let (phase, next) = ((self.phase + step + 1) % 2, 1 - step % 2);
        let firsts = parts.each_ref().map(|part| part.first);
        let locate = |(x, y): (i64, i64)| {
            let (place, bit, row) = TilePosition::of(x, y, phase);
            let tile = self.table.find(place);
            let part = firsts.iter().rposition(|&first| first <= tile).expect("it is in a part");
            (part, tile - firsts[part], bit, row)
        };
        let word_of = |row| tile::word_of(row, self.logic.cpu.lanes());
        for cell in worker.rim_changes.drain(..).flat_map(Change::cells) {
            let (part, tile, bit, row) = locate(cell);
            let state = parts[part].buffers[next][tile][word_of(row)] >> bit & 1;
            worker.touched_edge |= state == 1 && self.has_dead_edges;
            let Ok(()) = self.rim.for_each_ghost::<Infallible>(cell, |ghost| {
                let (part, tile, bit, row) = locate(ghost);
                let Part { first, buffers, woken, .. } = &mut *parts[part];
                let word = &mut buffers[next][tile][word_of(row)];
                *word = *word & !(1 << bit) | state << bit;
                woken[next].mark_if(tile, true);
                let readers = self.table.neighbours(1 - phase, tile, buffers[next].len() - 1);
                for (reader, reads) in readers.into_iter().zip(tile::is_read(phase, bit, row)) {
                    woken[next].mark_if(reader, reads && *first + reader != NONE);
                }
                Ok(())
            });
        }
    }
}

/// The item for a step, and the one for the step after it.
fn in_turn<T>([even, odd]: &mut [T; 2], step: usize) -> (&mut T, &mut T) {
    if step.is_multiple_of(2) { (even, odd) } else { (odd, even) }
}
