//! Stepping in slices of bounded work. Between two slices the engine may change, and the caller's
//! watcher is called.

use std::ops::ControlFlow;

use super::pace::Stopwatch;
use super::{State, Universe, costs};
use crate::engine::dense::MAX_DEPTH;
use crate::{Board, Engine, Error, Tree};

/// The seconds of a slice.
const SLICE_TIME: f64 = 0.05;

/// A dense slice may take up to this many seconds to fill a whole pass.
const MOST_PASS_TIME: f64 = 1.0;

/// A huge board would be very slow if each pass over its memory made only one generation. So its
/// slice may take a second for this many bytes. Saving the board would take at least as long.
const BYTES_PER_SECOND: f64 = 2.5e9;

/// A grid with twisted sides ends each slice with an extra pass to clear its border, so its slices
/// are this many times as long.
const TWISTED_SLICE_FACTOR: f64 = 5.0;

/// A slice that is expected to take fewer seconds than this is not worth reading the clock for.
/// Only the first of those are timed, and then one in `SAMPLE_INTERVAL`.
const LEAST_TIMED: f64 = 5e-6;
const SAMPLE_INTERVAL: u32 = 16;

/// How far a [watched step](Universe::step_watched) has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The last complete generation. The universe would stay at it if the step stopped now.
    pub generation: u64,
    /// The engine at work.
    pub engine: Engine,
    /// The [threads](Universe::threads) that it has just used.
    pub threads: usize,
    /// The [bytes](Universe::memory_used) that it takes.
    pub memory_used: u64,
}

/// Where a slice is to end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// At this generation, or earlier if its time is up.
    Generation(u64),
    /// After one generation, whose changes are counted.
    CountedGeneration,
}

impl Universe {
    /// Advances by this many generations. One long step is faster than many short ones.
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

    /// Calls `work` on one of the executor's threads, if the steps use several. Many short steps are
    /// faster from there, since the threads do not fall asleep between them.
    pub fn on_its_threads<T: Send>(&mut self, work: impl FnOnce(&mut Self) -> T + Send) -> T {
        let (pool, threads) = (self.options().pool.clone(), self.threads());
        let (mut work, mut result) = (Some(work), None);
        pool.enter(threads, || result = work.take().map(|work| work(self)));
        result.unwrap_or_else(|| unreachable!("an executor calls the work once"))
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
        let (mut stuck, mut candidate) = (None, None);
        let (first, has_choice) = (self.generation(), self.has_choice());
        while self.generation() < end {
            self.changes = None;
            // A generation that is counted is a slice of its own.
            let uncounted_end = end - u64::from(self.is_counting);
            let stop = match has_choice && self.generation() < uncounted_end {
                true => self.skip_repeats(uncounted_end, &mut candidate),
                false => uncounted_end,
            };
            if self.generation() == end {
                break;
            }
            let is_choosing = has_choice && candidate.is_none() && stuck != Some(self.generation());
            if is_choosing {
                self.choose_engine(end - self.generation());
            }
            let sliced = match self.generation() == uncounted_end {
                true => self.advance_slice(Goal::CountedGeneration, is_choosing),
                false => self.advance_slice(Goal::Generation(stop), is_choosing),
            };
            if let Err(error) = sliced {
                candidate = None;
                let again = stuck.replace(self.generation()) == Some(self.generation());
                if again || !self.switch_after_oom(&error) {
                    return Err(error);
                }
            }
            let (generation, engine, threads) = (self.generation(), self.engine(), self.threads());
            if generation < end
                && watch(Progress { generation, engine, threads, memory_used: self.memory_used() })
                    .is_break()
            {
                break;
            }
        }
        self.choice.note_step(self.generation() - first);
        Ok(())
    }

    /// Advances towards `goal` with the engine in use, by one slice, and times that. While
    /// `is_choosing`, the slice ends when the next look at the pattern is due.
    fn advance_slice(&mut self, goal: Goal, is_choosing: bool) -> Result<(), Error> {
        let (engine, first) = (self.engine(), self.generation());
        let end = if let Goal::Generation(end) = goal { end } else { first + 1 };
        let is_warm = self.choice.warm_up == 0;
        let end = if is_warm { end } else { end.min(first.saturating_add(self.choice.warm_up)) };
        let pace = self.pace.of(engine);
        let (mut time, mut jump_time) = (SLICE_TIME, f64::INFINITY);
        if is_choosing {
            jump_time = self.choice.jump_time();
            time = if engine == Engine::HashLife {
                time
            } else {
                time.min(self.choice.time_to_look())
            };
        }
        let is_short = self.last_rate * ((end - first) as f64) < LEAST_TIMED;
        let is_sample =
            self.slices < SAMPLE_INTERVAL || self.slices.is_multiple_of(SAMPLE_INTERVAL);
        let watch = Stopwatch::start(self.options().get_clock().filter(|_| !is_short || is_sample));
        let (is_counted, mut changes) = (goal == Goal::CountedGeneration, None);
        let (result, cost) = match &mut self.state {
            State::Dense(board) => {
                let cost = costs::of_board(board.logic(), board.grid());
                // A twisted grid can be far slower than its cells suggest, so time one pass first.
                if board.grid().is_twisted() && self.slices == 0 {
                    time = 0.0;
                }
                match is_counted {
                    true => changes = Some(board.step_counted()),
                    false => board.step(dense_slice(board, end - first, time, pace * cost)),
                }
                (Ok(()), cost * (board.generation() - first) as f64)
            }
            State::Sparse(plane) => {
                let (before, cost) = (plane.work, costs::of_visit(&plane.logic));
                let result = match is_counted {
                    true => plane.step_counted().map(|counted| changes = Some(counted)),
                    false => plane.advance(end, (time / (pace * cost)) as u64),
                };
                (result, cost * (plane.work - before) as f64)
            }
            State::Tree(tree) => {
                let (before, time) = (tree.cost, time.min(jump_time));
                let advance = |tree: &mut Tree| {
                    tree.advance(end, (time / pace) as u64, (jump_time / pace) as u64)
                };
                let result = match is_counted {
                    true => tree.count_changes(advance).map(|counted| changes = Some(counted)),
                    false => advance(tree),
                };
                (result, (tree.cost - before) as f64)
            }
        };
        self.changes = changes.filter(|_| self.generation() > first);
        let measured = watch.seconds();
        if let (Some(seconds), true) = (measured, is_warm) {
            self.pace.record(engine, seconds, cost);
        }
        let seconds = measured.unwrap_or(pace * cost);
        let generations = self.generation() - first;
        self.last_rate = seconds / generations.max(1) as f64;
        self.slices = self.slices.wrapping_add(1);
        self.choice.note_slice(seconds, generations);
        self.repeat.note_slice(seconds, generations);
        result
    }

    /// Does some work and returns its seconds, or `guess` if the clock cannot tell.
    pub(super) fn timed<T>(&mut self, guess: f64, work: impl FnOnce(&mut Self) -> T) -> (T, f64) {
        let watch = Stopwatch::start(self.options().get_clock());
        (work(self), watch.seconds().unwrap_or(guess))
    }
}

/// How many of `left` generations a dense slice makes in about `time`, if each takes `rate`.
fn dense_slice(board: &Board, left: u64, time: f64, rate: f64) -> u64 {
    let time = time * if board.grid().has_twisted_sides() { TWISTED_SLICE_FACTOR } else { 1.0 };
    // A slice that is cut off near the step's end would leave a short and slow pass.
    if left == 1 || (left as f64) * rate < 1.5 * time {
        return left;
    }
    let (length, depth) = ((time / rate) as u64, board.pass_depth() as u64);
    let most_time = MOST_PASS_TIME.max(board.memory_used() as f64 / BYTES_PER_SECOND);
    match length - length % MAX_DEPTH as u64 {
        0 => ((most_time / rate) as u64).clamp(1, depth.max(length)),
        passes => passes,
    }
    .min(left)
}
