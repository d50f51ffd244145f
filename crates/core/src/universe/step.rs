//! Stepping in slices of bounded work, between which the engine may change and a caller may look.

use std::ops::ControlFlow;

use super::{State, Universe, costs};
use crate::{Backend, Board, Engine, Error};

/// The [cost](costs) of a slice of the sparse engine or of HashLife.
pub(super) const SLICE: u64 = 20_000_000;

/// The seconds of a dense slice, and the most that it takes to be of an efficient length.
const DENSE_SLICE: f64 = 0.05;
const DENSE_PATIENCE: f64 = 1.0;

/// A huge board would crawl if each trip through memory made only one generation. Its slice may
/// take a second for so many bytes, which is the least that saving it takes.
const PATIENT_BYTES: f64 = 2.5e9;

/// A twisted grid whose passes make fewer generations than this is about so many times slower.
const SHALLOW_PASS: usize = 4;
const SHALLOW_SLOWNESS: f64 = 6.0;

/// Clearing a border at the sides ends each slice with another trip through memory, so the slices of
/// such a grid are so many times as long.
const TWISTED_SLICES: f64 = 5.0;

/// The dense engine is at its best in multiples of this many generations.
pub(super) const EFFICIENT: u64 = 32;

/// How far a [watched step](Universe::step_watched) has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The last complete generation, at which the universe would stand if it stopped now.
    pub generation: u64,
    /// The engine at work.
    pub engine: Engine,
    /// The [bytes](Universe::memory_used) that it takes.
    pub memory_used: u64,
}

impl Universe {
    /// Advances by this many generations. One long step is faster than many short ones, and lets
    /// [`Engine::Auto`] see whether HashLife would pay.
    ///
    /// # Errors
    /// [`Error::Memory`] or [`Error::Allocation`] when the pattern outgrows the memory,
    /// [`Error::CoordinateLimit`], or [`Error::GenerationLimit`]. The universe then holds the last
    /// complete [`generation`](Self::generation).
    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        self.step_watched(generations, |_| ControlFlow::Continue(()))
    }

    /// Like [`step`](Self::step), but calls `watch` on this thread while there is more to do, and
    /// stops at a complete [`generation`](Self::generation) if that breaks.
    ///
    /// The calls come many times a second, even while HashLife is in the middle of a leap. They come
    /// less often only where one generation, or a trip through a huge board, takes longer.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use std::sync::atomic::{AtomicBool, Ordering};
    ///
    /// use bitlife_core::{Grid, Soup, Universe};
    ///
    /// let mut universe = Universe::new(Grid::torus(512, 512)?, "Seeds".parse()?)?;
    /// universe.fill(Soup::new(1))?;
    /// let cancelled = AtomicBool::new(false);
    /// std::thread::scope(|scope| {
    ///     scope.spawn(|| cancelled.store(true, Ordering::Relaxed));
    ///     universe.step_watched(u64::MAX, |progress| {
    ///         println!("at generation {}", progress.generation);
    ///         match cancelled.load(Ordering::Relaxed) {
    ///             true => ControlFlow::Break(()),
    ///             false => ControlFlow::Continue(()),
    ///         }
    ///     })
    /// })?;
    /// assert!(universe.generation() < u64::MAX);
    /// # Ok::<(), bitlife_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn step_watched(
        &mut self,
        generations: u64,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.step_in_slices(generations, &mut watch)
    }

    fn step_in_slices(
        &mut self,
        generations: u64,
        watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let end = self.generation().checked_add(generations).ok_or(Error::GenerationLimit)?;
        // Whether it was stopped or its watcher panicked, the last step may have left one.
        if let State::Tree(tree) = &mut self.state {
            tree.abandon_leap();
        }
        // The generation at which an engine last ran out of memory. If the next makes none either,
        // there is no use in changing back.
        let mut stuck = None;
        while self.generation() < end {
            let sliced = match self.choice() {
                Some(bounds) => self.slice_of_board(bounds, end),
                None if self.may_use_tree() => self.slice_of_plane(end),
                None => self.slice(end, SLICE, u64::MAX),
            };
            if let Err(error) = sliced {
                let again = stuck.replace(self.generation()) == Some(self.generation());
                if again || !self.escape(&error) {
                    return Err(error);
                }
            }
            let (generation, engine) = (self.generation(), self.engine());
            if generation < end
                && watch(Progress { generation, engine, memory_used: self.memory_used() })
                    .is_break()
            {
                break;
            }
        }
        Ok(())
    }

    /// Advances towards `end` with the engine in use, for about `cost` unless that is the dense one.
    /// HashLife's leaps aim to cost no more than `patience`.
    pub(super) fn slice(&mut self, end: u64, cost: u64, patience: u64) -> Result<(), Error> {
        match &mut self.state {
            State::Dense(board) => {
                board.step(dense_slice(board, end - board.generation()));
                Ok(())
            }
            State::Sparse(plane) => {
                plane.advance(end, (cost as f64 / costs::of_visit(&plane.logic)) as u64)
            }
            State::Tree(tree) => tree.advance(end, cost, patience),
        }
    }
}

/// How many of the generations that are left to make in one go.
fn dense_slice(board: &Board, left: u64) -> u64 {
    if left == 1 {
        return 1;
    }
    // Low guesses of Conway's speed on one thread.
    let cells_per_second = match board.backend() {
        Backend::Avx512 => 2e11,
        Backend::Avx2 => 1e11,
        _ => 3e10,
    };
    let (bytes, threads) = (board.memory_used() as f64, board.threads() as f64);
    let is_shallow = board.grid().is_twisted() && board.pass_depth() < SHALLOW_PASS;
    let slowness = board.logic().cost() * if is_shallow { SHALLOW_SLOWNESS } else { 1.0 };
    let per_second = cells_per_second / slowness / (8.0 * bytes.max(4096.0));
    let patience = DENSE_PATIENCE.max(bytes / PATIENT_BYTES);
    let seconds = DENSE_SLICE * if board.grid().has_twisted_sides() { TWISTED_SLICES } else { 1.0 };
    // There may be more threads than cores, so they count in full only where it matters.
    let length = match (seconds * per_second * threads.sqrt()) as u64 {
        length @ EFFICIENT.. => length - length % EFFICIENT,
        _ => 1 << ((patience * per_second * threads) as u64).clamp(1, EFFICIENT).ilog2(),
    };
    length.min(left)
}
