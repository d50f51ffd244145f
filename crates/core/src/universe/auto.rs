//! Choosing between the dense and the sparse engine on a finite grid, by how much of it is active.

use super::step::{EFFICIENT, SLICE};
use super::{State, Universe, costs};
use crate::cells::bits;
use crate::cells::patch::Patch;
use crate::circuit::Logic;
use crate::engine::sparse::{TILE_BYTES, TILE_ROWS, most_tiles, tiles_of};
use crate::{Board, Engine, Error, Grid, Options, Rect};

/// A grid starts dense if that takes no more than this many bytes.
pub(super) const CHEAP_BOARD: u64 = 16 << 20;

/// A board with fewer cells than this is stepped faster than its activity is measured.
const LEAST_CELLS: u64 = 1 << 14;

/// A grid that is being filled goes dense once its tiles take this part of the board's memory.
const FILLING_SHARE: u64 = 32;

/// A board goes sparse below this share of the break-even, since a change also wakes neighbours and
/// the conversion must be worth its cost. Tiles go dense above the other.
const CALM: f64 = 0.7;
const BUSY: f64 = 1.1;

/// A look at a board costs about 2²⁵ cell updates. The first comes after so many of them, and each
/// later one after the second figure, but no sooner than in so many generations.
const UPDATES_BEFORE_FIRST_LOOK: u64 = 1 << 26;
const UPDATES_BETWEEN_LOOKS: u64 = 1 << 30;
const LEAST_PATIENCE: u64 = 256;

/// The generations between two looks at the tiles, which cost nothing.
const SPARSE_WAIT: u64 = 64;

/// When to look at the activity next.
#[derive(Clone, Debug)]
pub(super) struct Review {
    /// The generations until then.
    wait: u64,
    /// The generations since the last look.
    elapsed: u64,
    /// The sparse engine's count of visits at the last look.
    visits: u64,
    /// The generations between two looks at a dense board. Every return to it doubles them, so
    /// that a pattern near the balance cannot flap.
    patience: u64,
}

impl Review {
    pub(super) fn new(grid: Grid) -> Self {
        let cells = grid.bounds().map_or(u64::MAX, |bounds| bounds.width * bounds.height);
        let wait = UPDATES_BEFORE_FIRST_LOOK / cells / EFFICIENT * EFFICIENT;
        Self {
            wait,
            elapsed: 0,
            visits: 0,
            patience: (UPDATES_BETWEEN_LOOKS / cells).max(LEAST_PATIENCE),
        }
    }

    /// Puts off the next look, after a return to the dense engine.
    pub(super) fn postpone(&mut self) {
        self.patience = self.patience.saturating_mul(2);
        (self.wait, self.elapsed, self.visits) = (self.patience, 0, 0);
    }
}

/// The share of a grid's tiles that the sparse engine visits in the time the dense one takes.
fn break_even(logic: &Logic, bounds: Rect) -> f64 {
    // In nanoseconds: a tile's cells in the dense engine, the rest of a visit, and more on the rim.
    let (dense, visit) = costs::of_tile(logic, logic.cpu.backend());
    const RIM: f64 = 200.0;
    let rim_tiles = 2 * (bounds.width.div_ceil(64) + bounds.height.div_ceil(TILE_ROWS));
    dense / (dense + visit + RIM * rim_tiles as f64 / tiles_of(bounds) as f64)
}

/// The share of a board's tiles that differ after two generations, from a sample.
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
        let random = crate::cells::digest::mix(board.generation().wrapping_add(index << 32));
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
    /// The grid, if there is an engine to choose.
    pub(super) fn choice(&self) -> Option<Rect> {
        let free = self.options().engine == Engine::Auto && !self.rule().is_literal_b0();
        self.grid().bounds().filter(|bounds| free && bounds.width * bounds.height >= LEAST_CELLS)
    }

    /// Advances by a slice, with the engine that the last look has chosen.
    pub(super) fn slice_of_board(&mut self, bounds: Rect, end: u64) -> Result<(), Error> {
        if self.review.wait == 0 {
            self.review(bounds);
        }
        // Only a step that goes well past the review is cut at it, since short steps are slower.
        let (start, wait) = (self.generation(), self.review.wait.max(EFFICIENT));
        self.slice(if (end - start) / 2 < wait { end } else { start + wait }, SLICE, u64::MAX)?;
        self.review.wait = self.review.wait.saturating_sub(self.generation() - start);
        self.review.elapsed = self.review.elapsed.saturating_add(self.generation() - start);
        Ok(())
    }

    /// Changes the engine if the other would be faster and fits in memory.
    fn review(&mut self, bounds: Rect) {
        let Review { elapsed, visits, .. } = self.review;
        match &self.state {
            State::Dense(board) => {
                let calm = CALM * break_even(board.logic(), bounds);
                if activity(board).is_some_and(|share| share < calm) && self.make_sparse().is_err()
                {
                    self.review.patience = self.review.patience.saturating_mul(8);
                }
            }
            State::Sparse(plane) => {
                let share =
                    (plane.visits - visits) as f64 / (elapsed as f64 * tiles_of(bounds) as f64);
                if share > BUSY * break_even(&plane.logic, bounds) {
                    self.try_dense();
                }
            }
            State::Tree(_) => {}
        }
        (self.review.wait, self.review.visits) = match &self.state {
            State::Dense(_) | State::Tree(_) => (self.review.patience, 0),
            // While nothing is awake, nothing can wake.
            State::Sparse(plane) if plane.visits == visits => {
                (elapsed.saturating_mul(2).clamp(SPARSE_WAIT, 1 << 62), visits)
            }
            State::Sparse(plane) => (SPARSE_WAIT, plane.visits),
        };
        self.review.elapsed = 0;
    }

    /// Changes to the dense engine if the grid is being filled, and the patch would take its tiles
    /// past their share.
    pub(super) fn go_dense_if_filled_by(&mut self, patch: &Patch<'_>) {
        let (State::Sparse(plane), true) = (&mut self.state, self.filling) else { return };
        let share = self.room_for_board / FILLING_SHARE;
        let may_pass = most_tiles(patch) > share.saturating_sub(plane.memory_used()) / TILE_BYTES;
        if share > 0 && may_pass && plane.make_tiles(patch.spans, share).is_err() {
            self.filling = false;
            self.try_dense();
        }
    }

    /// Makes an edit, in another engine if this one is the wrong place or has no room for it.
    /// If `edit` fails, it must have changed no cell.
    pub(super) fn edit(
        &mut self,
        edit: impl Fn(&mut State) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if let State::Sparse(plane) = &self.state {
            self.review.wait = self.review.wait.min(SPARSE_WAIT);
            if self.filling && plane.memory_used() > self.room_for_board / FILLING_SHARE {
                self.filling = false;
                self.try_dense();
            }
        }
        edit(&mut self.state).or_else(|error| self.edit_again(&edit, error))
    }

    /// Goes on after an error: without the tiles that are empty, and then in another engine.
    #[cold]
    fn edit_again(
        &mut self,
        edit: &dyn Fn(&mut State) -> Result<(), Error>,
        mut error: Error,
    ) -> Result<(), Error> {
        let shed = |state: &mut State| {
            if let State::Sparse(plane) = state { plane.shed_if_over(0) } else { false }
        };
        let attempt = |state: &mut State| edit(state).inspect_err(|_| _ = shed(state));
        if shed(&mut self.state) {
            let Err(again) = attempt(&mut self.state) else { return Ok(()) };
            error = again;
        }
        if self.escape(&error) { attempt(&mut self.state) } else { Err(error) }
    }
}
