//! Driving the bands: passes, halos and threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::band::{Band, Pass};
use super::cells::Cells;
use super::ends::{Edges, Ends};
use super::halo::Halos;
use super::layout::{Layout, Mask};
use super::plan::Plan;
use super::single::Single;
use super::whole::Whole;
use crate::Error;
use crate::cells::words::Words;
use crate::circuit::{Direction, Logic};
use crate::executor::Pool;

/// Copying a board for [`Whole`] takes a generation to repay for each so many words.
const WORDS_PER_GENERATION: u64 = 1024;

/// Everything that stepping needs besides the cells, so that a step need not allocate it.
pub(super) struct Stepper {
    pub(super) logic: Logic,
    /// The circuit for [`Whole`], if the plan uses that.
    whole_logic: Option<Logic>,
    pub(super) plan: Plan,
    edges: Edges,
    ends: Ends<Mask>,
    scratch: Words,
    /// Whether a live cell on a dead edge is yet to be seen.
    pub(super) watching: bool,
}

impl Stepper {
    pub(super) fn new(
        layout: &Layout,
        plan: Plan,
        logic: Logic,
        edges: Edges,
    ) -> Result<Self, Error> {
        let scratch = Words::zeroed(Self::scratch_words(layout, &plan))?;
        let whole_logic = plan.whole.then(|| logic.going(Direction::Down));
        Ok(Self {
            logic,
            whole_logic,
            plan,
            edges,
            ends: Ends::new(layout, edges),
            scratch,
            watching: true,
        })
    }

    pub(super) fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self {
            logic: self.logic.clone(),
            whole_logic: self.whole_logic.clone(),
            scratch: Words::zeroed(self.scratch.len())?,
            ..*self
        })
    }

    pub(super) fn scratch_words(layout: &Layout, plan: &Plan) -> usize {
        let [halos, ring, seams] = plan.scratch_words(layout);
        halos
            .saturating_mul(plan.bands(layout))
            .saturating_add(ring.saturating_add(seams).saturating_mul(plan.threads))
    }

    /// Follows another plan, unless there is no memory for it.
    pub(super) fn replan(&mut self, layout: &Layout, plan: Plan) {
        if plan != self.plan
            && let Ok(scratch) = Words::zeroed(Self::scratch_words(layout, &plan))
        {
            (self.plan, self.scratch) = (plan, scratch);
            self.set_logic(self.logic.clone());
        }
    }

    pub(super) fn set_logic(&mut self, logic: Logic) {
        self.whole_logic = self.plan.whole.then(|| logic.going(Direction::Down));
        self.logic = logic;
    }

    pub(super) fn advance(&mut self, cells: &mut Cells, pool: &Pool, from: u64, generations: u64) {
        if self.edges == Edges::Wrapped {
            cells.wrap_phantoms();
        }
        let mut done = 0;
        for passes_left in (1..=generations.div_ceil(self.plan.depth as u64)).rev() {
            let repays_copying =
                generations - done > cells.words.len() as u64 / WORDS_PER_GENERATION;
            if let Some(logic) = &self.whole_logic
                && !self.must_watch_edges()
                && repays_copying
            {
                logic.call(Whole {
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
        cells.tidy();
    }

    /// Only the [wave](super::wave) can look for life on dead edges.
    fn must_watch_edges(&self) -> bool {
        self.watching && self.edges == Edges::Dead
    }

    /// All bands take their halos, and then all advance without talking. Each thread starts on a
    /// *share* of neighbouring bands.
    fn pass(&mut self, cells: &mut Cells, pool: &Pool, odd: bool, depth: usize) {
        let single = depth == 1 && self.logic.is_life() && !self.must_watch_edges();
        let Self { ref logic, ref plan, edges, ref ends, .. } = *self;
        let layout = &cells.layout.clone();
        let [halo_words, ring_words, seam_words] = plan.scratch_words(layout);
        let (halos, workspaces) = self.scratch.split_at_mut(halo_words * plan.bands(layout));
        let share_bands = plan.bands(layout).div_ceil(plan.threads);
        let (share_rows, share_halos) = (share_bands * plan.band_rows, share_bands * halo_words);
        let first_rows = |share: usize| {
            (share * share_rows..layout.rows.min((share + 1) * share_rows)).step_by(plan.band_rows)
        };

        let shares = halos.chunks_mut(share_halos).zip(0..);
        let shares =
            shares.map(|(halos, share)| halos.chunks_mut(halo_words).zip(first_rows(share)));
        pool.share_out(0..plan.threads, shares, |_, bands| {
            for (halos, first) in bands {
                let band = first..layout.rows.min(first + plan.band_rows);
                logic.cpu.call(Halos { cells, edges, band, depth, halos });
            }
        });

        let pass = &Pass { layout, plan, logic, edges, ends, depth, odd };
        let still_watching = AtomicBool::new(self.watching);
        let shares = cells.words.chunks_mut(share_rows * layout.stride());
        let shares =
            shares.zip(halos.chunks_mut(share_halos)).zip(0..).map(|((cells, halos), share)| {
                let bands = cells.chunks_mut(plan.band_rows * layout.stride());
                bands.zip(halos.chunks_mut(halo_words)).zip(first_rows(share))
            });
        let workspaces = workspaces.chunks_mut(ring_words + seam_words);
        pool.share_out(workspaces, shares, |workspace, bands| {
            let (ring, seams) = workspace.split_at_mut(ring_words);
            let mut reached = None;
            for ((cells, halos), first_row) in bands {
                if single {
                    logic.cpu.call(Single {
                        ends,
                        cells,
                        halos: &mut halos[..2 * layout.stride()],
                    });
                    continue;
                }
                let chained = plan.chains() && reached == Some(first_row);
                let watching = &mut still_watching.load(Relaxed);
                Band { pass, first_row, cells, halos, ring, chained, seams, watching }.advance();
                reached = Some(first_row + plan.band_rows);
                if !*watching {
                    still_watching.store(false, Relaxed);
                }
            }
        });
        self.watching = still_watching.into_inner();
        if single && edges == Edges::Dead {
            cells.clear_phantoms();
        }
    }
}
