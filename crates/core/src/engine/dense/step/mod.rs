//! Stepping a board: passes, halos and threads.
//!
//! A *pass* is one trip through memory, and advances the board by up to 32 generations. The
//! [`schedule`] cuts the rows into [`band`]s. Each band first copies its [`halo`], the rows that it
//! needs from its neighbours, and then runs the inner loops of the [`wavefront`]. Two cases have
//! loops of their own: [`one_generation`], and a [`small_board`]. On several threads, the bands
//! go through their passes in a [`pipeline`].

mod band;
mod dead_edges;
mod halo;
mod one_generation;
mod pipeline;
pub(crate) mod row_ends;
pub(crate) mod schedule;
mod small_board;
mod wavefront;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use self::band::{Band, Pass};
use self::halo::Halos;
use self::one_generation::OneGeneration;
use self::pipeline::Pipeline;
use self::row_ends::{Edges, RowEnds};
use self::schedule::Schedule;
use self::small_board::SmallBoard;
use crate::cells::words::Words;
use crate::circuit::{Direction, Logic};
use crate::engine::dense::storage::Cells;
use crate::engine::dense::storage::layout::{Layout, Mask};
use crate::engine::dense::storage::tally::{OwnBits, Tally};
use crate::executor::{Pool, lock};
use crate::{Changes, Error};

/// A [`SmallBoard`] step copies the board, which pays only if it has a generation for every this many words.
const WORDS_PER_GENERATION: u64 = 1024;

/// The most generations in one [`Pipeline`], so that its counts cannot overflow.
const MOST_PIPELINED: u64 = 1 << 30;

/// Everything that stepping needs besides the cells, so that a step need not allocate it.
pub(crate) struct Stepper {
    pub(crate) logic: Logic,
    /// The circuit for [`SmallBoard`], if the schedule uses that.
    small_board_logic: Option<Logic>,
    pub(crate) schedule: Schedule,
    edges: Edges,
    ends: RowEnds<Mask>,
    scratch: Words,
    /// True until a live cell has been seen on a dead edge.
    pub(crate) watching: bool,
}

impl Stepper {
    pub(crate) fn new(
        layout: &Layout,
        schedule: Schedule,
        logic: Logic,
        edges: Edges,
    ) -> Result<Self, Error> {
        let scratch = Words::zeroed(Self::scratch_words(layout, &schedule))?;
        let small_board_logic = schedule.is_small.then(|| logic.going(Direction::Down));
        Ok(Self {
            logic,
            small_board_logic,
            schedule,
            edges,
            ends: RowEnds::new(layout, edges),
            scratch,
            watching: true,
        })
    }

    pub(crate) fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self {
            logic: self.logic.clone(),
            small_board_logic: self.small_board_logic.clone(),
            scratch: Words::zeroed(self.scratch.len())?,
            ..*self
        })
    }

    pub(crate) fn scratch_words(layout: &Layout, schedule: &Schedule) -> usize {
        let [halos, ring, seams] = schedule.scratch_words(layout);
        halos
            .saturating_mul(schedule.halo_sets(layout))
            .saturating_add(ring.saturating_add(seams).saturating_mul(schedule.threads))
    }

    /// Changes the schedule, unless there is no memory for it.
    pub(crate) fn reschedule(&mut self, layout: &Layout, schedule: Schedule) {
        if schedule != self.schedule
            && let Ok(scratch) = Words::zeroed(Self::scratch_words(layout, &schedule))
        {
            (self.schedule, self.scratch) = (schedule, scratch);
            self.set_logic(self.logic.clone());
        }
    }

    pub(crate) fn set_logic(&mut self, logic: Logic) {
        self.small_board_logic = self.schedule.is_small.then(|| logic.going(Direction::Down));
        self.logic = logic;
    }

    /// Returns the changes among the `counted` bits. It can count only a single generation.
    pub(crate) fn advance(
        &mut self,
        cells: &mut Cells,
        pool: &Pool,
        from: u64,
        generations: u64,
        counted: Option<&OwnBits>,
    ) -> Changes {
        let mut changes = Changes::default();
        if self.edges == Edges::Wrapped {
            cells.wrap_padding();
        }
        if self.schedule.threads > 1 {
            for done in (0..generations).step_by(MOST_PIPELINED as usize) {
                let length = MOST_PIPELINED.min(generations - done);
                changes = self.pipeline(cells, pool, from.wrapping_add(done), length, counted);
            }
            cells.clear_unused_bits();
            return changes;
        }
        let mut done = 0;
        for passes_left in (1..=generations.div_ceil(self.schedule.depth as u64)).rev() {
            let repays_copying =
                generations - done > cells.words.len() as u64 / WORDS_PER_GENERATION;
            if let Some(logic) = &self.small_board_logic
                && !self.must_watch_edges()
                && counted.is_none()
                && repays_copying
            {
                logic.call(SmallBoard {
                    layout: &cells.layout,
                    edges: self.edges,
                    ends: &self.ends,
                    cells: &mut cells.words,
                    scratch: &mut self.scratch,
                    generations: from + done..from + generations,
                });
                break;
            }
            let depth = (generations - done).div_ceil(passes_left);
            changes = self.pass(cells, from.wrapping_add(done) % 2 == 1, depth as usize, counted);
            done += depth;
        }
        cells.clear_unused_bits();
        changes
    }

    /// Only the [wavefront](self::wavefront) can look for life on dead edges.
    fn must_watch_edges(&self) -> bool {
        self.watching && self.edges == Edges::Dead
    }

    /// Whether a pass can be made straight on the board, as [`OneGeneration`].
    fn is_single(&self, generations: u64) -> bool {
        generations == 1 && self.logic.is_life() && !self.must_watch_edges()
    }

    /// One pass on one thread. All bands copy their halos, and then each advances.
    fn pass(
        &mut self,
        cells: &mut Cells,
        odd: bool,
        depth: usize,
        counted: Option<&OwnBits>,
    ) -> Changes {
        let (single, layout) = (self.is_single(depth as u64), &cells.layout.clone());
        let Self { ref logic, ref schedule, edges, ref ends, .. } = *self;
        let [halo_words, ring_words, _] = schedule.scratch_words(layout);
        let (halos, workspace) = self.scratch.split_at_mut(halo_words * schedule.bands(layout));
        for (index, halos) in halos.chunks_mut(halo_words).enumerate() {
            let (source, band) = ((&cells.words[..], 0), schedule.band(layout, index));
            logic.cpu.call(Halos { layout, source, edges, band, depth, halos });
        }
        let pass = &Pass { layout, schedule, logic, edges, ends, depth, odd, counted };
        let (mut worker, watching) = (Worker::new(workspace, ring_words), self.watching.into());
        let mut changes = Changes::default();
        let bands = cells.words.chunks_mut(schedule.band_rows * layout.stride());
        for (index, (cells, halos)) in bands.zip(halos.chunks_mut(halo_words)).enumerate() {
            changes += worker.advance((pass, 0, single), index, cells, halos, &watching);
        }
        self.watching = watching.into_inner();
        if single && edges == Edges::Dead {
            cells.clear_padding();
        }
        changes
    }

    /// All passes on several threads. In stage `p`, a band makes pass `p - 1`, and then writes its
    /// outer rows into its neighbours' halos for pass `p`.
    fn pipeline(
        &mut self,
        cells: &mut Cells,
        pool: &Pool,
        from: u64,
        generations: u64,
        counted: Option<&OwnBits>,
    ) -> Changes {
        let (single, layout) = (self.is_single(generations), &cells.layout.clone());
        let Self { ref logic, ref schedule, edges, ref ends, .. } = *self;
        let [halo_words, ring_words, seam_words] = schedule.scratch_words(layout);
        let (halos, workspaces) =
            self.scratch.split_at_mut(halo_words * schedule.halo_sets(layout));
        let halos: Vec<_> = halos.chunks_mut(halo_words).map(Mutex::new).collect();
        let halos_of = |band: usize, pass: u64| lock(&halos[2 * band + pass as usize % 2]);
        let bands = cells.words.chunks_mut(schedule.band_rows * layout.stride());
        let bands: Vec<_> = bands.map(Mutex::new).collect();
        let workspaces = workspaces.chunks_mut(ring_words + seam_words);
        let workers = workspaces.map(|words| Worker::new(words, ring_words)).collect();

        let passes = generations.div_ceil(schedule.depth as u64);
        let start_of = |pass: u64| pass * generations / passes;
        let depth_of = |pass: u64| (start_of(pass + 1) - start_of(pass)) as usize;
        let neighbours = (0..bands.len()).map(|band| schedule.neighbours(layout, band)).collect();
        let (pipeline, watching) = (Pipeline::new(passes + 1, neighbours), self.watching.into());
        let changes = Mutex::new(Changes::default());
        pipeline.run(pool, workers, &|worker, index, stage| {
            let cells = &mut **lock(&bands[index]);
            if let Some(number) = stage.checked_sub(1) {
                let (depth, odd) = (depth_of(number), from.wrapping_add(start_of(number)) % 2 == 1);
                let pass = &Pass { layout, schedule, logic, edges, ends, depth, odd, counted };
                let halos = &mut halos_of(index, number);
                let in_band =
                    worker.advance((pass, number, single), index, cells, halos, &watching);
                if counted.is_some() {
                    *lock(&changes) += in_band;
                }
            }
            for &reader in pipeline.neighbours[index].iter().filter(|_| stage < passes) {
                let (source, depth) = ((&*cells, index * schedule.band_rows), depth_of(stage));
                let (band, halos) = (schedule.band(layout, reader), &mut **halos_of(reader, stage));
                logic.cpu.call(Halos { layout, source, edges, band, depth, halos });
            }
        });
        self.watching = watching.into_inner();
        *lock(&changes)
    }
}

/// One thread's memory for advancing bands.
struct Worker<'a> {
    ring: &'a mut [u64],
    seams: &'a mut [u64],
    /// The pass and the band that can go on with the ring as it is.
    next: Option<(u64, usize)>,
}

impl<'a> Worker<'a> {
    fn new(words: &'a mut [u64], ring_words: usize) -> Self {
        let (ring, seams) = words.split_at_mut(ring_words);
        Self { ring, seams, next: None }
    }

    /// Takes band `index` through the pass with this number. Returns its changes, if the pass counts
    /// them.
    fn advance(
        &mut self,
        (pass, number, single): (&Pass<'_>, u64, bool),
        index: usize,
        cells: &mut [u64],
        halos: &mut [u64],
        still_watching: &AtomicBool,
    ) -> Changes {
        let mut advance = |tally: Option<&mut Tally<'_>>| {
            let first_row = index * pass.schedule.band_rows;
            if single {
                let (ends, halos) = (pass.ends, &mut halos[..2 * pass.layout.stride()]);
                return pass.logic.cpu.call(OneGeneration { ends, first_row, cells, halos, tally });
            }
            let follows = self.next.replace((number, index + 1)) == Some((number, index));
            let chained = follows && pass.schedule.chains();
            let (Self { ring, seams, .. }, watching) =
                (&mut *self, &mut still_watching.load(Relaxed));
            Band { pass, first_row, cells, halos, ring, chained, seams, watching }.advance(tally);
            if !*watching {
                still_watching.store(false, Relaxed);
            }
        };
        let Some(counted) = pass.counted else {
            advance(None);
            return Changes::default();
        };
        let mut tally = Tally::new(counted);
        advance(Some(&mut tally));
        tally.finish()
    }
}
