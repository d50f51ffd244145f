//! What to measure: the flags, checked and completed before any work starts.

use std::iter;
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bitlife_core::{Backend, Board, Engine, Grid, Rule, Topology};

use super::Args;
use super::scaling::Scaling;
use super::timing::SampleLength;
use crate::args::Size;
use crate::exit::Usage;
use crate::resources::{self, Resources, Share};
use crate::terminal;

/// Boards of 128 KiB, 2 MiB, 32 MiB and 128 MiB. Weak scaling leaves out the last.
const DEFAULT_SIDES: [u64; 4] = [1024, 4096, 16_384, 32_768];
const MPI_SIDES: [u64; 2] = [16_384, 32_768];
/// The default length of a sample, and its floor when there are many.
const SAMPLE_SECONDS: (f64, f64) = (0.3, 0.05);
/// The default length of all samples together. Making boards and warming up come on top.
const TOTAL_SECONDS: f64 = 7.0;

/// The sizes, thread counts and settings of a benchmark.
#[derive(Debug)]
pub(super) struct Plan {
    /// In weak scaling, the size for each thread.
    pub(super) sizes: Vec<Size>,
    /// The thread counts to report, ascending.
    pub(super) threads: Vec<NonZeroUsize>,
    pub(super) scaling: Scaling,
    pub(super) rule: Rule,
    pub(super) topology: Topology,
    pub(super) backend: Backend,
    pub(super) repeats: u32,
    pub(super) sample_length: SampleLength,
    max_memory: Option<u64>,
}

impl Plan {
    /// Refuses whatever could not be measured to the end.
    pub(super) fn new(args: &Args) -> Result<Self> {
        let mut threads = args.threads.clone();
        if threads.is_empty() {
            threads = doublings_up_to(resources::cores());
        }
        threads.sort_unstable();
        threads.dedup();

        let mut plan = Self {
            sizes: Vec::new(),
            threads,
            scaling: if args.weak { Scaling::Weak } else { Scaling::Strong },
            rule: args.rule,
            topology: args.topology.into(),
            backend: args.backend.resolve()?,
            repeats: args.repeats,
            sample_length: SampleLength::Time(Duration::ZERO),
            max_memory: args.max_memory,
        };
        if plan.topology == Topology::Infinite {
            bail!(Usage("bench times finite boards: choose another --topology".into()));
        }
        if plan.topology == Topology::Sphere && args.weak {
            bail!(Usage("a sphere is square, so --weak cannot make it taller".into()));
        }
        plan.sizes = match (args.size.is_empty(), args.mpi) {
            (true, false) => plan.default_sizes()?,
            (false, false) => plan.checked(&args.size)?,
            // All ranks must choose alike, and each checks the memory for its own band.
            (true, true) => MPI_SIDES.map(|side| Size { width: side, height: side }).into(),
            (false, true) => args.size.clone(),
        };
        plan.sample_length = match (args.generations, args.sample_time) {
            (Some(generations), _) => SampleLength::Generations(generations),
            (None, time) => SampleLength::Time(time.unwrap_or(sample_time(plan.samples()))),
        };
        Ok(plan)
    }

    /// The thread counts to time. One thread comes first, reported or not, as the baseline.
    pub(super) fn timed_threads(&self) -> impl Iterator<Item = NonZeroUsize> {
        let others = self.threads.iter().copied().filter(|&threads| threads.get() > 1);
        iter::once(NonZeroUsize::MIN).chain(others)
    }

    /// The number of timed samples in the whole benchmark.
    pub(super) fn samples(&self) -> u64 {
        (self.sizes.len() * self.timed_threads().count()) as u64 * u64::from(self.repeats)
    }

    /// The board that `threads` work on in the series for `size`.
    pub(super) fn board_size(&self, size: Size, threads: NonZeroUsize) -> Size {
        match self.scaling {
            Scaling::Strong => size,
            Scaling::Weak => Size { height: size.height * threads.get() as u64, ..size },
        }
    }

    /// The grid of a board.
    pub(super) fn grid(&self, size: Size) -> Result<Grid> {
        Grid::new(self.topology, size.width, size.height)
            .with_context(|| format!("cannot make a {size} board"))
    }

    /// What a board on so many threads may use.
    pub(super) fn resources(&self, threads: NonZeroUsize) -> Resources {
        Resources::new(Engine::Dense, self.backend, Some(threads), self.max_memory, Share::WHOLE)
    }

    /// The sizes that were asked for, each once.
    fn checked(&self, asked: &[Size]) -> Result<Vec<Size>> {
        let mut sizes = Vec::new();
        for &size in asked {
            self.check_fits(size)?;
            if !sizes.contains(&size) {
                sizes.push(size);
            }
        }
        Ok(sizes)
    }

    /// Those of the default sizes that fit in memory.
    fn default_sizes(&self) -> Result<Vec<Size>> {
        let count = DEFAULT_SIDES.len() - usize::from(self.scaling == Scaling::Weak);
        let mut sizes = Vec::new();
        for &side in &DEFAULT_SIDES[..count] {
            let size = Size { width: side, height: side };
            match self.check_fits(size) {
                Ok(()) => sizes.push(size),
                Err(error) if sizes.is_empty() => return Err(error),
                Err(_) => terminal::warn(format!("leaving out {size}: not enough memory")),
            }
        }
        Ok(sizes)
    }

    /// Only one board exists at a time, and the one with the most threads is the largest.
    fn check_fits(&self, size: Size) -> Result<()> {
        let threads = self.threads.last().copied().unwrap_or(NonZeroUsize::MIN);
        let size = self.board_size(size, threads);
        let resources = self.resources(threads);
        match Board::memory_needed(self.grid(size)?, &resources.options()) {
            Some(needed) if needed > resources.max_memory => {
                Err(resources.shortage(needed).context(format!("cannot make a {size} board")))
            }
            _ => Ok(()),
        }
    }
}

/// The powers of two below `cores`, then `cores`.
fn doublings_up_to(cores: NonZeroUsize) -> Vec<NonZeroUsize> {
    let doublings = iter::successors(Some(NonZeroUsize::MIN), |n| n.checked_add(n.get()));
    doublings.take_while(|&threads| threads < cores).chain([cores]).collect()
}

/// The default length of each of so many samples.
fn sample_time(samples: u64) -> Duration {
    let (usual, shortest) = SAMPLE_SECONDS;
    Duration::from_secs_f64((TOTAL_SECONDS / samples as f64).clamp(shortest, usual))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_thread_counts_double_and_end_at_every_core() {
        let counts = |cores| -> Vec<usize> {
            doublings_up_to(NonZeroUsize::new(cores).unwrap()).iter().map(|n| n.get()).collect()
        };
        assert_eq!(counts(1), [1]);
        assert_eq!(counts(8), [1, 2, 4, 8]);
        assert_eq!(counts(12), [1, 2, 4, 8, 12]);
    }

    #[test]
    fn more_cores_shorten_the_samples_rather_than_lengthen_the_benchmark() {
        assert_eq!(sample_time(10), Duration::from_millis(300));
        assert_eq!(sample_time(56), Duration::from_millis(125));
        assert_eq!(sample_time(10_000), Duration::from_millis(50));
    }
}
