//! Stepping in slices of bounded work. Between two slices the engine may change, and the caller's
//! watcher is called.

use std::ops::ControlFlow;

use super::{State, Universe, costs};
use crate::{Backend, Board, Engine, Error};

/// The [cost](costs) of a slice of the sparse engine or of HashLife.
pub(super) const SLICE_COST: u64 = 20_000_000;

/// The usual length of a dense slice, in seconds.
const DENSE_SLICE_SECONDS: f64 = 0.05;
/// A dense slice may take up to this many seconds to get nearer to an efficient number of
/// generations.
const MAX_DENSE_SECONDS: f64 = 1.0;

/// A huge board would be very slow if each pass over its memory made only one generation. So its
/// slice may take a second for this many bytes. Saving the board would take at least as long.
const BYTES_PER_SECOND: f64 = 2.5e9;

/// A twisted grid whose passes make fewer generations than this is about `SHALLOW_SLOWNESS` times
/// slower.
const SHALLOW_PASS: usize = 4;
const SHALLOW_SLOWNESS: f64 = 6.0;

/// A grid with twisted sides ends each slice with an extra pass to clear its border, so its slices
/// are this many times as long.
const TWISTED_SLICE_FACTOR: f64 = 5.0;

/// The dense engine is fastest in multiples of this many generations.
pub(super) const EFFICIENT_GENERATIONS: u64 = 32;

/// How far a [watched step](Universe::step_watched) has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The last complete generation. The universe would stay at it if the step stopped now.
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

    /// Like [`step`](Self::step), but calls `watch` on this thread while there is more to do. If
    /// `watch` returns `Break`, it stops at a complete [`generation`](Self::generation).
    ///
    /// The calls come many times a second, even while HashLife is in the middle of a long jump.
    /// They come less often only if one generation, or one pass over a huge board, takes longer.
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
        // The last step may have left an unfinished jump, if it was stopped or its watcher
        // panicked.
        if let State::Tree(tree) = &mut self.state {
            tree.abandon_jump();
        }
        // The generation at which an engine last ran out of memory. If the next engine fails at the
        // same generation, changing back is useless.
        let mut stuck = None;
        while self.generation() < end {
            let sliced = match self.bounds_if_auto() {
                Some(bounds) => self.advance_finite(bounds, end),
                None if self.may_use_tree() => self.advance_infinite(end),
                None => self.advance_slice(end, SLICE_COST, u64::MAX),
            };
            if let Err(error) = sliced {
                let again = stuck.replace(self.generation()) == Some(self.generation());
                if again || !self.switch_after_oom(&error) {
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

    /// Advances towards `end` with the engine in use, by one slice. A slice of the sparse engine or
    /// HashLife costs about `cost`, and each of HashLife's jumps aims to cost at most `jump_cost`.
    pub(super) fn advance_slice(
        &mut self,
        end: u64,
        cost: u64,
        jump_cost: u64,
    ) -> Result<(), Error> {
        match &mut self.state {
            State::Dense(board) => {
                board.step(dense_slice(board, end - board.generation()));
                Ok(())
            }
            State::Sparse(plane) => {
                plane.advance(end, (cost as f64 / costs::of_visit(&plane.logic)) as u64)
            }
            State::Tree(tree) => tree.advance(end, cost, jump_cost),
        }
    }
}

/// How many generations the next dense slice makes, out of `left`.
fn dense_slice(board: &Board, left: u64) -> u64 {
    if left == 1 {
        return 1;
    }
    // Low estimates of the speed of Conway's rule on one thread.
    let cells_per_second = match board.backend() {
        Backend::Avx512 => 2e11,
        Backend::Avx2 => 1e11,
        _ => 3e10,
    };
    let (bytes, threads) = (board.memory_used() as f64, board.threads() as f64);
    let is_shallow = board.grid().is_twisted() && board.pass_depth() < SHALLOW_PASS;
    let slowness = board.logic().cost() * if is_shallow { SHALLOW_SLOWNESS } else { 1.0 };
    let per_second = cells_per_second / slowness / (8.0 * bytes.max(4096.0));
    let max_seconds = MAX_DENSE_SECONDS.max(bytes / BYTES_PER_SECOND);
    let seconds = DENSE_SLICE_SECONDS
        * if board.grid().has_twisted_sides() { TWISTED_SLICE_FACTOR } else { 1.0 };
    // There may be more threads than cores, so only their square root counts, unless the slice
    // would then be too short to be efficient.
    let length = match (seconds * per_second * threads.sqrt()) as u64 {
        length @ EFFICIENT_GENERATIONS.. => length - length % EFFICIENT_GENERATIONS,
        _ => {
            1 << ((max_seconds * per_second * threads) as u64)
                .clamp(1, EFFICIENT_GENERATIONS)
                .ilog2()
        }
    };
    length.min(left)
}
