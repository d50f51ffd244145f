//! Times one size at every thread count.
//!
//! The thread counts take turns, so a machine that speeds up or slows down affects them alike. Each
//! sample gets a new board: its threads touch its memory first, and only one board exists at a time.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use bitlife_core::{Board, Digest, Soup};
use indicatif::ProgressBar;

use super::plan::Plan;
use super::report::Measurement;
use super::timing::Speed;
use crate::args::Size;
use crate::exit::Interrupted;
use crate::interrupt;

/// The generations before the clock starts. The digest is taken after them, so that it is the same
/// on every machine, however many generations fit in a sample.
pub(super) const WARM_UP: u64 = 32;
/// The soup's seed, which is also the default of `bitlife run`.
pub(super) const SEED: u64 = 0;
/// A long sample looks for Ctrl-C after about this many cell updates on each thread.
const UPDATES_BETWEEN_CHECKS: u64 = 1 << 34;

/// One thread count's board, and its samples so far.
struct Trial {
    size: Size,
    threads: NonZeroUsize,
    threads_used: usize,
    /// What one thread makes of this board.
    digest: Digest,
    generations: u64,
    times: Vec<Duration>,
}

/// Measures the plan's thread counts on `size`.
pub(super) fn measure(plan: &Plan, size: Size, progress: &ProgressBar) -> Result<Vec<Measurement>> {
    let mut trials = Vec::<Trial>::new();
    for threads in plan.timed_threads() {
        let size = plan.board_size(size, threads);
        progress.set_message(format!("{size}, warming up"));
        let digest = match trials.first() {
            Some(baseline) if baseline.size == size => baseline.digest,
            _ => warm_board(plan, size, NonZeroUsize::MIN)?.digest(),
        };
        trials.push(Trial {
            size,
            threads,
            threads_used: 1,
            digest,
            generations: 0,
            times: vec![],
        });
    }
    for _ in 0..plan.repeats {
        for trial in &mut trials {
            progress.set_message(format!("{}, threads: {}", trial.size, trial.threads));
            trial.sample(plan)?;
            progress.inc(1);
        }
    }
    let baseline = trials[0].speed().median;
    trials.retain(|trial| plan.threads.contains(&trial.threads));
    Ok(trials.iter().map(|trial| trial.measurement(plan, baseline)).collect())
}

impl Trial {
    fn sample(&mut self, plan: &Plan) -> Result<()> {
        let mut board = warm_board(plan, self.size, self.threads)?;
        self.check(board.digest())?;
        if self.times.is_empty() {
            self.threads_used = board.threads();
            self.generations = plan.sample_length.calibrate(|n| timed_step(&mut board, n))?;
        }
        self.times.push(timed_step(&mut board, self.generations)?);
        Ok(())
    }

    fn check(&self, digest: Digest) -> Result<()> {
        ensure!(
            digest == self.digest,
            "the {} soup has the digest {digest} on {} threads but {} on one; \
             this is a fault in bitlife or in the hardware, so please report it",
            self.size,
            self.threads,
            self.digest,
        );
        Ok(())
    }

    fn speed(&self) -> Speed {
        let cells = self.size.width as f64 * self.size.height as f64;
        Speed::new(cells * self.generations as f64, &self.times)
    }

    /// `baseline` is the speed of one thread.
    fn measurement(&self, plan: &Plan, baseline: f64) -> Measurement {
        let speed = self.speed();
        Measurement {
            width: self.size.width,
            height: self.size.height,
            ranks: 1,
            threads: self.threads.get(),
            threads_used: self.threads_used,
            generations: self.generations,
            gain: plan.scaling.gain(self.threads.get(), speed.median / baseline),
            speed,
            halo_wait: None,
            digest: self.digest.to_string(),
        }
    }
}

/// A soup on the dense engine, after its warm-up.
pub(super) fn warm_board(plan: &Plan, size: Size, threads: NonZeroUsize) -> Result<Board> {
    let resources = plan.resources(threads);
    let mut board = Board::with_options(plan.grid(size)?, plan.rule, &resources.options())
        .map_err(|error| resources.explain(error))?;
    board.fill(Soup::new(SEED));
    timed_step(&mut board, WARM_UP)?;
    Ok(board)
}

/// Advances the board, and returns how long that took.
pub(super) fn timed_step(board: &mut Board, generations: u64) -> Result<Duration> {
    // Rows shorter than a vector, and very few rows, cost more than their cells.
    let cost = board.width().max(512) as u64 * board.height().max(64) as u64;
    let chunk =
        (UPDATES_BETWEEN_CHECKS * board.threads() as u64 / cost).max(1).next_multiple_of(16);
    let start = Instant::now();
    let mut left = generations;
    while left > 0 {
        if interrupt::requested() {
            bail!(Interrupted);
        }
        board.step(left.min(chunk));
        left = left.saturating_sub(chunk);
    }
    Ok(start.elapsed())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_that_differs_from_one_threads_is_an_error() {
        let trial = Trial {
            size: Size { width: 8, height: 4 },
            threads: NonZeroUsize::new(3).unwrap(),
            threads_used: 3,
            digest: Digest::from(0xa),
            generations: 0,
            times: Vec::new(),
        };
        assert!(trial.check(Digest::from(0xa)).is_ok());
        let message = trial.check(Digest::from(0xb)).unwrap_err().to_string();
        assert!(message.contains("000b on 3 threads but 000000000000000a on one"), "{message}");
    }
}
