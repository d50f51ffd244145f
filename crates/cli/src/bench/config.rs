//! What to measure: the options, checked and with their defaults filled in.

use std::iter;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bitlife_core::{Backend, Board, Engine, Grid, Rect, Rule, Soup, Topology, Universe};
use bitlife_io::Reader;
use bitlife_run::{Input, Resources, Share, Start};

use super::args::Args;
use super::defaults;
use super::measure::timing::SampleLength;
use super::report::scaling::Scaling;
use crate::args::{self, Size};
use crate::hardware::{self, CpuOrder, CpuTopology, Pin};
use crate::messages::advice::{self, Advise};
use crate::messages::exit::{UsageError, require};
use crate::messages::{human, loading, terminal};

/// The soup's seed, which is also the default of `bitlife run`.
const SEED: u64 = 0;

/// The untimed generations at the start. The digest is taken after them, so it does not depend on
/// how many generations fit in a sample on this machine.
pub(super) const WARM_UP: u64 = 32;

/// The sizes, thread counts and settings of a benchmark.
#[derive(Debug)]
pub(super) struct Config {
    /// The pattern file to time. `None` means soups.
    pub(super) pattern: Option<Start>,
    /// The board sizes; in weak scaling, for each thread. A pattern has one size: that of its grid,
    /// or on an infinite grid that of its bounding box.
    pub(super) sizes: Vec<Size>,
    /// The thread counts to report, ascending.
    pub(super) threads: Vec<NonZeroUsize>,
    pub(super) pin: Pin,
    pub(super) cpu_order: CpuOrder,
    pub(super) scaling: Scaling,
    pub(super) engine: Engine,
    pub(super) rule: Rule,
    pub(super) topology: Topology,
    /// Never empty.
    pub(super) backends: Vec<Backend>,
    pub(super) repeats: u32,
    pub(super) sample_length: SampleLength,
    max_memory: Option<u64>,
}

/// One board to time.
#[derive(Debug, Clone, Copy)]
pub(super) struct Case {
    pub(super) size: Size,
    pub(super) backend: Backend,
    pub(super) threads: NonZeroUsize,
}

impl Config {
    /// Rejects, before any timing, every benchmark that is known not to be able to finish.
    pub(super) fn new(args: &Args) -> Result<Self> {
        let mut threads: Vec<_> = args.threads.iter().flat_map(|range| range.counts()).collect();
        if threads.is_empty() {
            threads = defaults::thread_counts(hardware::threads(), CpuTopology::current());
        }
        threads.sort_unstable();
        threads.dedup();

        args.pin.check(args.mpi)?;
        let engine = args.engine.map_or(Engine::Dense, Engine::from);
        // On a torus a soup soon settles, and leaves the other engines nothing to do.
        let is_on_torus = matches!(engine, Engine::Dense | Engine::Auto);
        let default = if is_on_torus { Topology::Torus } else { Topology::Infinite };
        let backends: Vec<_> = args.backend.iter().map(|it| it.resolve()).collect::<Result<_>>()?;
        let mut config = Self {
            pattern: None,
            sizes: Vec::new(),
            threads,
            pin: args.pin,
            cpu_order: args.pin.apply()?,
            scaling: if args.weak { Scaling::Weak } else { Scaling::Strong },
            engine,
            rule: args.rule,
            topology: args.topology.map_or(default, Topology::from),
            backends: without_duplicates(&backends),
            repeats: args.repeats,
            sample_length: SampleLength::Time(Duration::ZERO),
            max_memory: args.max_memory,
        };
        match &args.pattern {
            Some(path) => config.use_pattern(path)?,
            None => config.sizes = config.soup_sizes(args)?,
        }
        let default = defaults::sample_time(config.samples());
        let runs_to_end =
            engine == Engine::Auto && args.pattern.is_none() && args.sample_time.is_none();
        let to_end = NonZeroU64::new(defaults::SETTLED - WARM_UP).filter(|_| runs_to_end);
        config.sample_length = match args.generations.or(to_end) {
            Some(generations) => SampleLength::Generations(generations),
            None => SampleLength::Time(args.sample_time.unwrap_or(default)),
        };
        Ok(config)
    }

    /// The thread counts to time. One thread comes first, reported or not, as the baseline.
    pub(super) fn timed_threads(&self) -> impl Iterator<Item = NonZeroUsize> {
        let others = self.threads.iter().copied().filter(|&threads| threads.get() > 1);
        iter::once(NonZeroUsize::MIN).chain(others)
    }

    /// The number of timed samples in the whole benchmark.
    pub(super) fn samples(&self) -> u64 {
        let cases = self.sizes.len() * self.backends.len() * self.timed_threads().count();
        cases as u64 * u64::from(self.repeats)
    }

    /// The board that `threads` work on. In weak scaling it is `threads` times as tall as `size`.
    pub(super) fn case(&self, mut size: Size, backend: Backend, threads: NonZeroUsize) -> Case {
        if self.scaling == Scaling::Weak {
            size.height *= threads.get() as u64;
        }
        Case { size, backend, threads }
    }

    /// The grid of a soup.
    pub(super) fn grid(&self, size: Size) -> Result<Grid> {
        match self.topology {
            Topology::Infinite => Ok(Grid::INFINITE),
            finite => Grid::new(finite, size.width, size.height)
                .with_context(|| format!("cannot make a {size} board")),
        }
    }

    /// The resources for one board.
    pub(super) fn resources(&self, backend: Backend, threads: NonZeroUsize) -> Resources {
        let cpu_order = self.cpu_order.clone();
        args::resources(self.engine, backend, Some(threads), self.max_memory, Share::WHOLE)
            .prepare_threads(move |thread| cpu_order.pin_thread(thread))
    }

    /// The soup of this size.
    pub(super) fn soup(&self, size: Size) -> Result<Start> {
        let area = Rect::centered(size.width, size.height);
        Ok(Start::soup(Soup::new(SEED), area, self.grid(size)?, self.rule))
    }

    /// A new soup of this size, or the pattern loaded again.
    pub(super) fn start(&self, size: Size, resources: &Resources) -> Result<Universe> {
        let start = self.pattern.clone().map_or_else(|| self.soup(size), Ok)?;
        Ok(start.load(resources).advise(resources)?.0)
    }

    fn use_pattern(&mut self, path: &Path) -> Result<()> {
        let is_stream = path == Path::new("-") || path.metadata().is_ok_and(|it| !it.is_file());
        require(
            !is_stream,
            "bench reads the pattern for each sample, so it must be an ordinary file",
        )?;
        let file = Start::file(Input::new(path), Reader::new());
        let one = Some(NonZeroUsize::MIN);
        let resources =
            args::resources(Engine::Auto, self.backends[0], one, self.max_memory, Share::WHOLE);
        let (universe, _) = loading::load(&file, &resources)?;
        let is_supported = match self.engine {
            Engine::Dense => universe.grid().bounds().is_some(),
            Engine::HashLife => universe.grid() == Grid::INFINITE,
            _ => true,
        };
        let (grid, engine) = (human::grid(universe.grid()), self.engine);
        ensure!(
            is_supported,
            "{}: the {engine} engine cannot run its grid ({grid}); choose another --engine",
            file.name()
        );
        let area = universe.grid().bounds().or_else(|| universe.bounding_box());
        let area = area.with_context(|| format!("{} has no live cell to time", file.name()))?;
        self.sizes = vec![Size { width: area.width, height: area.height }];
        (self.rule, self.topology) = (universe.rule(), universe.grid().topology());
        self.pattern = Some(file);
        Ok(())
    }

    fn soup_sizes(&self, args: &Args) -> Result<Vec<Size>> {
        let conflict = match (self.engine, self.topology) {
            (Engine::Dense, Topology::Infinite) => {
                Some("the dense engine times finite boards: choose another --topology or --engine")
            }
            (Engine::HashLife, finite) if finite != Topology::Infinite => {
                Some("hashlife runs only on the infinite plane: drop --topology")
            }
            (_, Topology::Sphere) if args.weak => {
                Some("a sphere is square, so --weak cannot make it taller")
            }
            _ => None,
        };
        if let Some(conflict) = conflict {
            bail!(UsageError(conflict.into()));
        }
        let sides = match self.engine {
            Engine::Dense if args.mpi => defaults::MPI_SIDES.into(),
            Engine::Dense if args.gpu.gpu => defaults::GPU_SIDES.into(),
            Engine::Dense if args.weak => defaults::WEAK_SIDES.into(),
            Engine::Dense => defaults::dense_sides(self.most_threads(), CpuTopology::current()),
            Engine::Auto => defaults::SETTLING_SIDES.into(),
            _ => defaults::SOUP_SIDES.into(),
        };
        let default: Vec<_> =
            sides.into_iter().map(|side| Size { width: side, height: side }).collect();
        let mut sizes = Vec::new();
        for size in if args.size.is_empty() { default } else { without_duplicates(&args.size) } {
            // Skip the check for MPI and GPUs. All ranks must choose the same sizes, and each
            // checks the memory for its own band later. A GPU checks its own memory.
            match if args.mpi || args.gpu.gpu { Ok(()) } else { self.check_fits(size) } {
                Ok(()) => sizes.push(size),
                Err(error) if sizes.is_empty() || !args.size.is_empty() => return Err(error),
                Err(_) => terminal::warn(format!("leaving out {size}: not enough memory")),
            }
        }
        Ok(sizes)
    }

    fn most_threads(&self) -> NonZeroUsize {
        self.threads.last().copied().unwrap_or(NonZeroUsize::MIN)
    }

    /// Checks that `size` fits in memory. Only one board exists at a time, and the one with the
    /// most threads is the largest. The dense engine's need is a lower bound for a soup on the
    /// other engines.
    fn check_fits(&self, size: Size) -> Result<()> {
        for &backend in &self.backends {
            let Case { size, threads, .. } = self.case(size, backend, self.most_threads());
            let resources = self.resources(backend, threads);
            let needed = Board::memory_needed(self.grid(size)?, &resources.options());
            let needed = needed.unwrap_or(size.width.div_ceil(8).saturating_mul(size.height));
            if needed > resources.budget().bytes {
                return Err(advice::not_enough_memory(needed, resources.budget())
                    .context(format!("cannot make a {size} board")));
            }
        }
        Ok(())
    }
}

fn without_duplicates<T: Copy + PartialEq>(items: &[T]) -> Vec<T> {
    let firsts = items.iter().enumerate().filter(|&(index, item)| !items[..index].contains(item));
    firsts.map(|(_, &item)| item).collect()
}
