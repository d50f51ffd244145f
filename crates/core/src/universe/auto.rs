//! Choosing between the dense and the sparse engine on a finite grid, by how much of it is active.

use super::step::{EFFICIENT_GENERATIONS, SLICE_COST};
use super::{State, Universe, costs};
use crate::cells::bits;
use crate::cells::digest::mix;
use crate::cells::patch::Patch;
use crate::circuit::Logic;
use crate::engine::sparse::{TILE_BYTES, TILE_ROWS, most_tiles, tiles_of};
use crate::{Board, Engine, Error, Grid, Options, Rect};

/// A grid starts dense if that takes no more than this many bytes.
pub(super) const SMALL_BOARD_BYTES: u64 = 16 << 20;

/// Below this many cells, measuring a board's activity would cost more than it could save.
const MIN_CELLS: u64 = 1 << 14;

/// A grid that is being filled goes dense once its tiles take 1/32 of the memory of a board.
const FILLING_DIVISOR: u64 = 32;

/// A board goes sparse when its activity is below this multiple of the break-even point. The margin
/// pays for the conversion, and for the neighbours that a changed tile wakes.
const TO_SPARSE_RATIO: f64 = 0.7;
/// Tiles go dense when their activity is above this multiple of the break-even point.
const TO_DENSE_RATIO: f64 = 1.1;

/// The cell updates before the first check of a board. A check costs about 2²⁵ of them.
const UPDATES_BEFORE_FIRST_CHECK: u64 = 1 << 26;
/// The cell updates between two later checks.
const UPDATES_BETWEEN_CHECKS: u64 = 1 << 30;
/// The fewest generations between two checks of a board.
const MIN_DENSE_INTERVAL: u64 = 256;

/// The generations between two checks of the sparse engine, which cost nothing.
const SPARSE_INTERVAL: u64 = 64;

/// When to check next how much of the grid is active.
#[derive(Clone, Debug)]
pub(super) struct ActivityCheck {
    /// The generations until the next check.
    wait: u64,
    /// The generations since the last check.
    elapsed: u64,
    /// The sparse engine's count of tile visits at the last check.
    visits: u64,
    /// The generations between two checks of a dense board. Every return to the dense engine
    /// doubles it, so that a pattern near the break-even point does not keep switching.
    dense_interval: u64,
}

impl ActivityCheck {
    pub(super) fn new(grid: Grid) -> Self {
        let cells = grid.bounds().map_or(u64::MAX, |bounds| bounds.width * bounds.height);
        let wait =
            UPDATES_BEFORE_FIRST_CHECK / cells / EFFICIENT_GENERATIONS * EFFICIENT_GENERATIONS;
        Self {
            wait,
            elapsed: 0,
            visits: 0,
            dense_interval: (UPDATES_BETWEEN_CHECKS / cells).max(MIN_DENSE_INTERVAL),
        }
    }

    /// Delays the next check, after a return to the dense engine.
    pub(super) fn postpone(&mut self) {
        self.dense_interval = self.dense_interval.saturating_mul(2);
        (self.wait, self.elapsed, self.visits) = (self.dense_interval, 0, 0);
    }
}

/// The fraction of a grid's tiles that must be active for both engines to be equally fast.
fn break_even(logic: &Logic, bounds: Rect) -> f64 {
    // In nanoseconds: computing a tile's cells, the sparse engine's overhead for each tile, and its
    // extra cost for a tile on the grid's edge.
    let (dense, visit) = costs::of_tile(logic, logic.cpu.backend());
    const RIM: f64 = 200.0;
    let rim_tiles = 2 * (bounds.width.div_ceil(64) + bounds.height.div_ceil(TILE_ROWS));
    dense / (dense + visit + RIM * rim_tiles as f64 / tiles_of(bounds) as f64)
}

/// Estimates from a sample what fraction of a board's tiles differ after two generations.
fn activity(board: &Board) -> Option<f64> {
    const MARGIN: usize = 2;
    let (width, height) = (board.width().min(4096), board.height().min(16 + 2 * MARGIN));
    let samples = (board.width() / width * board.height() / 512).clamp(8, 32);
    let code_generation = board.options().get_code_generation();
    let options = Options::new().backend(board.backend()).code_generation(code_generation);
    let mut sample =
        Board::with_options(Grid::torus(width as u64, height as u64).ok()?, board.rule(), &options)
            .ok()?;
    let mut before = vec![vec![0; width.div_ceil(64)]; height];
    let (mut after, mut active) = (before[0].clone(), 0);
    for index in 0..samples as u64 {
        let random = mix(board.generation().wrapping_add(index << 32));
        let x = (random >> 32) as usize % (board.width() - width + 1);
        let share = (board.height() - height) / samples;
        let top = index as usize * share + random as u32 as usize % (share + 1);
        for (y, words) in before.iter_mut().enumerate() {
            board.read_words(x, top + y, words);
            bits::truncate(words, width);
            sample.write_words(y, words);
        }
        sample.set_generation(board.generation() % 2);
        sample.step(2);
        let mut changed = vec![0; after.len()];
        let margin = MARGIN.min((height - 1) / 2);
        for (y, before) in before.iter().enumerate().take(height - margin).skip(margin) {
            sample.read_words(0, y, &mut after);
            changed
                .iter_mut()
                .zip(before.iter().zip(&after))
                .for_each(|(any, (a, b))| *any |= a ^ b);
        }
        let margin = MARGIN.min((width - 1) / 2) as i64;
        let inner = |k: usize| bits::within(64 * k as i64, margin, width as i64 - margin);
        active += changed.iter().enumerate().filter(|&(k, word)| word & inner(k) != 0).count();
    }
    Some(active as f64 / (samples * after.len()) as f64)
}

impl Universe {
    /// The grid's bounds, if the engine is to be chosen between dense and sparse.
    pub(super) fn bounds_if_auto(&self) -> Option<Rect> {
        let is_auto = self.options().engine == Engine::Auto && !self.rule().is_literal_b0();
        self.grid().bounds().filter(|bounds| is_auto && bounds.width * bounds.height >= MIN_CELLS)
    }

    /// Advances a finite grid by one slice, after checking the choice of engine if that is due.
    pub(super) fn advance_finite(&mut self, bounds: Rect, end: u64) -> Result<(), Error> {
        if self.check.wait == 0 {
            self.check_activity(bounds);
        }
        // Stop at the next check only if the step goes well past it, since short slices are slower.
        let (start, wait) = (self.generation(), self.check.wait.max(EFFICIENT_GENERATIONS));
        let stop = if (end - start) / 2 < wait { end } else { start + wait };
        self.advance_slice(stop, SLICE_COST, u64::MAX)?;
        self.check.wait = self.check.wait.saturating_sub(self.generation() - start);
        self.check.elapsed = self.check.elapsed.saturating_add(self.generation() - start);
        Ok(())
    }

    /// Changes the engine if the other would be faster and fits in memory.
    fn check_activity(&mut self, bounds: Rect) {
        let ActivityCheck { elapsed, visits, .. } = self.check;
        match &self.state {
            State::Dense(board) => {
                let threshold = TO_SPARSE_RATIO * break_even(board.logic(), bounds);
                if activity(board).is_some_and(|share| share < threshold)
                    && self.make_sparse().is_err()
                {
                    self.check.dense_interval = self.check.dense_interval.saturating_mul(8);
                }
            }
            State::Sparse(plane) => {
                let share =
                    (plane.visits - visits) as f64 / (elapsed as f64 * tiles_of(bounds) as f64);
                if share > TO_DENSE_RATIO * break_even(&plane.logic, bounds) {
                    self.try_dense();
                }
            }
            State::Tree(_) => {}
        }
        (self.check.wait, self.check.visits) = match &self.state {
            State::Dense(_) | State::Tree(_) => (self.check.dense_interval, 0),
            // Every tile is asleep and will stay so, so check less and less often.
            State::Sparse(plane) if plane.visits == visits => {
                (elapsed.saturating_mul(2).clamp(SPARSE_INTERVAL, 1 << 62), visits)
            }
            State::Sparse(plane) => (SPARSE_INTERVAL, plane.visits),
        };
        self.check.elapsed = 0;
    }

    /// Changes to the dense engine if the grid is being filled, and the patch would make its tiles
    /// exceed the limit that [`FILLING_DIVISOR`] sets.
    pub(super) fn go_dense_if_filled_by(&mut self, patch: &Patch<'_>) {
        let (State::Sparse(plane), true) = (&mut self.state, self.filling) else { return };
        let share = self.room_for_board / FILLING_DIVISOR;
        let may_exceed = most_tiles(patch) > share.saturating_sub(plane.memory_used()) / TILE_BYTES;
        if share > 0 && may_exceed && plane.make_tiles(patch.spans, share).is_err() {
            self.filling = false;
            self.try_dense();
        }
    }

    /// Makes an edit, and changes the engine if the grid has filled up or this engine runs out of
    /// memory. If `edit` fails, it must have changed no cell.
    pub(super) fn edit(
        &mut self,
        edit: impl Fn(&mut State) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if let State::Sparse(plane) = &self.state {
            self.check.wait = self.check.wait.min(SPARSE_INTERVAL);
            if self.filling && plane.memory_used() > self.room_for_board / FILLING_DIVISOR {
                self.filling = false;
                self.try_dense();
            }
        }
        edit(&mut self.state).or_else(|error| self.retry_edit(&edit, error))
    }

    /// Retries an edit that failed: first after freeing the empty tiles, and then in another
    /// engine.
    #[cold]
    fn retry_edit(
        &mut self,
        edit: &dyn Fn(&mut State) -> Result<(), Error>,
        mut error: Error,
    ) -> Result<(), Error> {
        let free_empty_tiles = |state: &mut State| {
            if let State::Sparse(plane) = state { plane.free_empty_tiles_if_over(0) } else { false }
        };
        let attempt = |state: &mut State| edit(state).inspect_err(|_| _ = free_empty_tiles(state));
        if free_empty_tiles(&mut self.state) {
            let Err(again) = attempt(&mut self.state) else { return Ok(()) };
            error = again;
        }
        if self.switch_after_oom(&error) { attempt(&mut self.state) } else { Err(error) }
    }
}
