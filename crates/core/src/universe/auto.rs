//! Choosing the engine by how much of the grid is active, and changing it.

use super::{State, Universe};
use crate::circuit::Logic;
use crate::sparse::{Plane, TILE_BYTES, TILE_CELLS};
use crate::{Backend, Board, Engine, Error, Grid, Options, Rect};

/// A grid starts dense if that takes no more than this many bytes.
pub(super) const CHEAP_BOARD: u64 = 16 << 20;

/// A board with fewer cells than this is stepped faster than its activity is measured.
const LEAST_CELLS: u64 = 1 << 14;

/// When to look at the activity next.
#[derive(Clone, Debug)]
pub(super) struct Review {
    /// The generations until then.
    pub(super) wait: u64,
    /// The generations, and the sparse engine's visits, since the last look.
    pub(super) since: (u64, u64),
    /// The generations between two looks at a dense board. Every return to it doubles them, so
    /// that a pattern near the balance cannot flap.
    patience: u64,
}

impl Review {
    pub(super) fn new() -> Self {
        Self { wait: 16, since: (0, 0), patience: 256 }
    }
}

/// The share of a grid's tiles that the sparse engine visits in the time the dense one takes.
fn break_even(logic: &Logic) -> f64 {
    // The time for a tile's cells in the dense engine, and the rest of a visit, in nanoseconds.
    let (dense, overhead) = match logic.cpu.backend() {
        Backend::Avx512 => (3.4, 9.0),
        Backend::Avx2 => (8.5, 14.0),
        _ => (17.0, 24.0),
    };
    dense * logic.cost() / (dense * logic.cost() + overhead)
}

/// The share of a board's tiles that differ after two generations, from a sample.
fn activity(board: &Board) -> Option<f64> {
    const MARGIN: usize = 2;
    let (width, height) = (board.width().min(4096), board.height().min(16 + 2 * MARGIN));
    let samples = (board.width() / width * board.height() / 512).clamp(2, 32);
    let options = Options::new().backend(board.backend());
    let mut sample =
        Board::with_options(Grid::torus(width as u64, height as u64).ok()?, board.rule(), &options)
            .ok()?;
    let mut before = vec![vec![0; width.div_ceil(64)]; height];
    let (mut after, mut active) = (before[0].clone(), 0);
    for index in 0..samples as u64 {
        let random = crate::digest::mix(board.generation().wrapping_add(index << 32));
        let x = (random >> 32) as usize % (board.width() - width + 1);
        let share = (board.height() - height) / samples;
        let top = index as usize * share + random as u32 as usize % (share + 1);
        for (y, words) in before.iter_mut().enumerate() {
            board.read_words(x, top + y, words);
            crate::bits::truncate(words, width);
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
        let inner = |k: usize| {
            crate::bits::within(64 * k as i64, MARGIN as i64, width as i64 - MARGIN as i64)
        };
        active += changed.iter().enumerate().filter(|&(k, word)| word & inner(k) != 0).count();
    }
    Some(active as f64 / (samples * after.len()) as f64)
}

fn tiles_of(bounds: Rect) -> u64 {
    bounds.width.div_ceil(64) * bounds.height.div_ceil(TILE_CELLS / 64)
}

impl Universe {
    /// The grid, if there is an engine to choose.
    pub(super) fn choice(&self) -> Option<Rect> {
        let free = self.options().engine == Engine::Auto && !self.rule().is_literal_b0();
        self.grid().bounds().filter(|bounds| free && bounds.width * bounds.height >= LEAST_CELLS)
    }

    /// Changes the engine if the other would be faster and fits in memory.
    pub(super) fn review(&mut self, bounds: Rect) {
        let (generations, visits) = self.review.since;
        match &self.state {
            State::Dense(board) => {
                // A visit also wakes neighbours, and a change must be worth its cost.
                let calm =
                    activity(board).is_some_and(|share| share < 0.7 * break_even(board.logic()));
                if calm && self.make_sparse().is_err() {
                    self.review.patience = self.review.patience.saturating_mul(4);
                }
            }
            State::Sparse(plane) => {
                let share =
                    (plane.visits - visits) as f64 / (generations as f64 * tiles_of(bounds) as f64);
                if share > 1.1 * break_even(&plane.logic) && self.make_dense().is_ok() {
                    self.review.patience = self.review.patience.saturating_mul(2);
                }
            }
        }
        (self.review.wait, self.review.since) = match &self.state {
            State::Dense(_) => (self.review.patience, (0, 0)),
            // While nothing is awake, nothing can wake.
            State::Sparse(plane) if plane.visits == visits && generations > 0 && visits > 0 => {
                (generations.saturating_mul(2), (0, plane.visits))
            }
            State::Sparse(plane) => (64, (0, plane.visits)),
        };
    }

    /// Goes dense while the tiles are still small beside the board, since both exist for a moment.
    pub(super) fn make_room(&mut self) {
        if let (State::Sparse(plane), Some(board)) = (&self.state, self.board_bytes) {
            let spare = plane.options.memory_limit().saturating_sub(board);
            if plane.memory_used() > (spare / 2).clamp(board / 1024, board / 32)
                && self.make_dense().is_err()
            {
                self.board_bytes = None;
            }
        }
    }

    /// Changes to the dense engine, or fails and changes nothing.
    pub(super) fn make_dense(&mut self) -> Result<(), Error> {
        let State::Sparse(plane) = &self.state else { return Ok(()) };
        let needed = Board::memory_needed(plane.grid, &plane.options).unwrap_or(0);
        plane.options.allow(needed + plane.memory_used())?;
        let mut dense = Self::from(Board::with_options(plane.grid, plane.rule, &plane.options)?);
        self.try_for_each_span(Rect::ALL, |span| dense.insert(span))?;
        self.take_over(dense.state);
        Ok(())
    }

    /// Changes to the sparse engine, or fails and changes nothing.
    fn make_sparse(&mut self) -> Result<(), Error> {
        let (options, board) = (self.options(), self.memory_used());
        // Each live cell may need a tile.
        let tiles = self.population().min(self.grid().bounds().map_or(0, tiles_of));
        options.allow(board.saturating_add(tiles.saturating_mul(TILE_BYTES)))?;
        let mut plane = Plane::new(self.grid(), self.rule(), options)?;
        self.try_for_each_span(Rect::ALL, |span| plane.insert(span))?;
        self.take_over(State::Sparse(Box::new(plane)));
        Ok(())
    }

    pub(super) fn take_over(&mut self, state: State) {
        let generation = self.generation();
        self.touched_edge = self.touched_edge();
        self.state = state;
        self.board_bytes = None;
        self.set_generation(generation);
    }
}
