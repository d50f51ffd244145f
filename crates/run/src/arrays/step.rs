//! Stepping a batch of arrays: small boards side by side, and others one at a time.

use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};

use bitlife_core::{Batch, Grid, Options, Rule};

use super::Arrays;
use crate::error::{Error, Result};
use crate::host::run_in_parallel;

/// A batch below both of these sizes is done sooner than threads could wake up.
const MIN_PARALLEL_BYTES: usize = 1 << 15;
const MIN_PARALLEL_UPDATES: f64 = (1 << 22) as f64;

/// Larger boards never go side by side, since together they would be far larger than the caches.
const MOST_CELLS_SIDE_BY_SIDE: usize = 1 << 16;

/// Nor do longer runs, since a universe skips the generations after its board has begun to repeat.
const MOST_GENERATIONS_SIDE_BY_SIDE: u64 = 20_000;

/// How far to step the boards of a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generations<'a> {
    /// All by the same number.
    Same(u64),
    /// Each by its own.
    Each(&'a [u64]),
}

impl From<u64> for Generations<'_> {
    fn from(generations: u64) -> Self {
        Self::Same(generations)
    }
}

impl Generations<'_> {
    fn of(self, boards: Range<usize>) -> impl Iterator<Item = u64> {
        boards.map(move |board| match self {
            Self::Same(generations) => generations,
            Self::Each(generations) => generations[board],
        })
    }

    /// The most that a board gets, and the sum.
    fn most_and_sum(self, boards: usize) -> (u64, f64) {
        match self {
            Self::Same(generations) => (generations, generations as f64 * boards as f64),
            Self::Each(all) => {
                all.iter().fold((0, 0.0), |(most, sum), &it| (most.max(it), sum + it as f64))
            }
        }
    }
}

/// A [`Batch`], and the packed cells that go in and out of it.
type Worker = (Batch, Vec<u64>);

impl Arrays {
    /// Steps each array in `before`, which is a whole board of `grid`, and writes the result to the
    /// same place in `after`. The boards are divided among the threads of `options`.
    ///
    /// # Errors
    /// Those of [`load`](Self::load). `after` may then be partly written.
    ///
    /// # Panics
    /// If `before` and `after` differ in length or do not hold a whole number of arrays, or if there are
    /// too few `generations`.
    pub fn step<'a>(
        self,
        (before, after): (&[u8], &mut [u8]),
        (grid, rule): (Grid, Rule),
        generations: impl Into<Generations<'a>>,
        options: &Options,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<()> {
        assert_eq!(before.len(), after.len(), "the two batches must be as long");
        let (generations, board_bytes) =
            (generations.into(), (self.row_bytes() * self.height).max(1));
        let boards = before.len().div_ceil(board_bytes);
        let new_batch = || Batch::new(grid, rule, options);
        let is_side_by_side = grid.bounds() == Some(self.area())
            && self.is_faster_side_by_side(boards, generations, options);
        let workers = is_side_by_side.then(|| Mutex::new(Vec::<Worker>::new()));
        let group = if is_side_by_side { Batch::capacity(options) } else { 1 };

        // With at least as many boards as threads, each board runs on one thread.
        let single_threaded = options.clone().single_threaded();
        let per_board = if boards < options.get_threads() { options } else { &single_threaded };
        let step = |(index, bytes): (usize, (&[u8], &mut [u8])), interrupted: &dyn Fn() -> bool| {
            if index > 0 && interrupted() {
                return Err(Error::Interrupted);
            }
            let mut generations = generations.of(index * group..boards.min((index + 1) * group));
            let stepped = match &workers {
                None => self.step_one(
                    bytes,
                    (grid, rule),
                    generations.next().unwrap_or(0),
                    per_board,
                    interrupted,
                ),
                Some(workers) => {
                    let idle = || workers.lock().unwrap_or_else(PoisonError::into_inner);
                    let worker = idle().pop();
                    let mut worker =
                        worker.map_or_else(|| new_batch().map(|it| (it, Vec::new())), Ok)?;
                    let stepped = self.step_group(
                        bytes,
                        &mut worker,
                        &Vec::from_iter(generations),
                        interrupted,
                    );
                    idle().push(worker);
                    stepped
                }
            };
            stepped.map_err(|error| match error {
                Error::NotACell { index: within } => {
                    Error::NotACell { index: index * group * self.width * self.height + within }
                }
                error => error,
            })
        };
        let is_small = before.len() < MIN_PARALLEL_BYTES
            && generations.most_and_sum(boards).1 * (board_bytes as f64) < MIN_PARALLEL_UPDATES;
        let group_bytes = group * board_bytes;
        let mut groups = before.chunks(group_bytes).zip(after.chunks_mut(group_bytes)).enumerate();
        if groups.len() == 1 || options.get_threads() == 1 || is_small {
            return groups.try_for_each(|group| step(group, interrupted));
        }
        run_in_parallel(groups, step, options, interrupted)
    }

    /// Compares rough estimates of the nanoseconds that either way takes on one thread.
    fn is_faster_side_by_side(
        self,
        boards: usize,
        generations: Generations<'_>,
        options: &Options,
    ) -> bool {
        let ((most, sum), cells) = (generations.most_and_sum(boards), self.width * self.height);
        if cells > MOST_CELLS_SIDE_BY_SIDE || most > MOST_GENERATIONS_SIDE_BY_SIDE {
            return false;
        }
        let (capacity, size) = (Batch::capacity(options), cells as f64);
        let per_vector = if cells <= 1 << 13 { 2.0 } else { 5.0 };
        let per_group = size * (10.0 + per_vector * most as f64);
        let side_by_side = 2000.0 + boards.div_ceil(capacity) as f64 * per_group;
        let per_generation = 20.0 + 2.0 * size / capacity as f64;
        side_by_side < boards as f64 * (1500.0 + 100.0 * self.height as f64) + sum * per_generation
    }

    fn step_one(
        self,
        (before, after): (&[u8], &mut [u8]),
        (grid, rule): (Grid, Rule),
        generations: u64,
        options: &Options,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<()> {
        let mut universe = self.load(before, grid, rule, options, interrupted)?;
        universe.step_watched(generations, |_| flow(interrupted))?;
        if universe.generation() < generations {
            return Err(Error::Interrupted);
        }
        self.store(&universe, (self.area().x, self.area().y), after, interrupted)
    }

    fn step_group(
        self,
        (before, after): (&[u8], &mut [u8]),
        (batch, cells): &mut Worker,
        generations: &[u64],
        interrupted: &dyn Fn() -> bool,
    ) -> Result<()> {
        cells.resize((before.len() / self.element.size()).div_ceil(64), 0);
        self.element.pack(before, cells).map_err(|index| Error::NotACell { index })?;
        if batch.step(cells, generations, &mut || flow(interrupted)).is_break() {
            return Err(Error::Interrupted);
        }
        self.element.unpack(cells, after);
        Ok(())
    }
}

fn flow(interrupted: &dyn Fn() -> bool) -> ControlFlow<()> {
    if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
