//! Stepping a board: passes, halos and threads.
//!
//! A *pass* is one trip through memory, and advances the board by up to 32 generations. The
//! [`schedule`] cuts the rows into [`band`]s. Each band first copies its [`halo`], the rows that it
//! needs from its neighbours, and then runs the inner loops of the [`wavefront`]. Two cases have
//! loops of their own: [`one_generation`], and a [`small_board`].

mod band;
mod dead_edges;
mod halo;
mod one_generation;
pub(crate) mod row_ends;
pub(crate) mod schedule;
mod small_board;
mod wavefront;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use self::band::{Band, Pass};
use self::halo::Halos;
use self::one_generation::OneGeneration;
use self::row_ends::{Edges, RowEnds};
use self::schedule::Schedule;
use self::small_board::SmallBoard;
use crate::Error;
use crate::cells::words::Words;
use crate::circuit::{Direction, Logic};
use crate::engine::dense::storage::Cells;
use crate::engine::dense::storage::layout::{Layout, Mask};
use crate::executor::Pool;

/// A [`SmallBoard`] step copies the board, which pays only if it has a generation for every this many words.
const WORDS_PER_GENERATION: u64 = 1024;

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
            .saturating_mul(schedule.bands(layout))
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

    pub(crate) fn advance(&mut self, cells: &mut Cells, pool: &Pool, from: u64, generations: u64) {
        if self.edges == Edges::Wrapped {
            cells.wrap_padding();
        }
        let mut done = 0;
        for passes_left in (1..=generations.div_ceil(self.schedule.depth as u64)).rev() {
            let repays_copying =
                generations - done > cells.words.len() as u64 / WORDS_PER_GENERATION;
            if let Some(logic) = &self.small_board_logic
                && !self.must_watch_edges()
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
            self.pass(cells, pool, from.wrapping_add(done) % 2 == 1, depth as usize);
            done += depth;
        }
        cells.clear_unused_bits();
    }

    /// Only the [wavefront](self::wavefront) can look for life on dead edges.
    fn must_watch_edges(&self) -> bool {
        self.watching && self.edges == Edges::Dead
    }

    /// All bands copy their halos, and then all advance independently. Each thread starts on a
    /// *share* of neighbouring bands.
    fn pass(&mut self, cells: &mut Cells, pool: &Pool, odd: bool, depth: usize) {
        let single = depth == 1 && self.logic.is_life() && !self.must_watch_edges();
        let Self { ref logic, ref schedule, edges, ref ends, .. } = *self;
        let layout = &cells.layout.clone();
        let [halo_words, ring_words, seam_words] = schedule.scratch_words(layout);
        let (halos, workspaces) = self.scratch.split_at_mut(halo_words * schedule.bands(layout));
        let share_bands = schedule.bands(layout).div_ceil(schedule.threads);
        let (share_rows, share_halos) =
            (share_bands * schedule.band_rows, share_bands * halo_words);
        let first_rows = |share: usize| {
            (share * share_rows..layout.rows.min((share + 1) * share_rows))
                .step_by(schedule.band_rows)
        };

        let shares = halos.chunks_mut(share_halos).zip(0..);
        let shares =
            shares.map(|(halos, share)| halos.chunks_mut(halo_words).zip(first_rows(share)));
        pool.share_out(0..schedule.threads, shares, |_, bands| {
            for (halos, first) in bands {
                let band = first..layout.rows.min(first + schedule.band_rows);
                logic.cpu.call(Halos { cells, edges, band, depth, halos });
            }
        });

        let pass = &Pass { layout, schedule, logic, edges, ends, depth, odd };
        let still_watching = AtomicBool::new(self.watching);
        let shares = cells.words.chunks_mut(share_rows * layout.stride());
        let shares =
            shares.zip(halos.chunks_mut(share_halos)).zip(0..).map(|((cells, halos), share)| {
                let bands = cells.chunks_mut(schedule.band_rows * layout.stride());
                bands.zip(halos.chunks_mut(halo_words)).zip(first_rows(share))
            });
        let workspaces = workspaces.chunks_mut(ring_words + seam_words);
        pool.share_out(workspaces, shares, |workspace, bands| {
            let (ring, seams) = workspace.split_at_mut(ring_words);
            let mut reached = None;
            for ((cells, halos), first_row) in bands {
                if single {
                    logic.cpu.call(OneGeneration {
                        ends,
                        cells,
                        halos: &mut halos[..2 * layout.stride()],
                    });
                    continue;
                }
                let chained = schedule.chains() && reached == Some(first_row);
                let watching = &mut still_watching.load(Relaxed);
                Band { pass, first_row, cells, halos, ring, chained, seams, watching }.advance();
                reached = Some(first_row + schedule.band_rows);
                if !*watching {
                    still_watching.store(false, Relaxed);
                }
            }
        });
        self.watching = still_watching.into_inner();
        if single && edges == Edges::Dead {
            cells.clear_padding();
        }
    }
}
