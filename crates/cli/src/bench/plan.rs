//! What to measure: the flags, checked and completed before any work starts.

use std::iter;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bitlife_core::{Backend, Board, Engine, Grid, Rect, Rule, Soup, Topology, Universe};
use bitlife_io::Reader;
use bitlife_run::{Input, Resources, Share, Start};

use super::scaling::Scaling;
use super::timing::SampleLength;
use super::{Args, defaults};
use crate::advice::{self, Advise};
use crate::args::{self, Size};
use crate::exit::Usage;
use crate::hardware::{self, Layout, Pin, Seats};
use crate::{human, input, terminal};

/// The soup's seed, which is also the default of `bitlife run`.
const SEED: u64 = 0;

/// The generations before the clock starts. The digest is taken after them, so that it is the same
/// on every machine, however many generations fit in a sample.
pub(super) const WARM_UP: u64 = 32;

/// The sizes, thread counts and settings of a benchmark.
#[derive(Debug)]
pub(super) struct Plan {
    /// Without one, the boards are soups.
    pub(super) pattern: Option<Start>,
    /// In weak scaling, the size for each thread. A pattern has one: its grid's, or its own.
    pub(super) sizes: Vec<Size>,
    /// The thread counts to report, ascending.
    pub(super) threads: Vec<NonZeroUsize>,
    pub(super) pin: Pin,
    pub(super) seats: Seats,
    pub(super) scaling: Scaling,
    pub(super) engine: Engine,
    pub(super) rule: Rule,
    pub(super) topology: Topology,
    /// At least one.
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

impl Plan {
    /// Refuses whatever could not be measured to the end, as far as that can be known.
    pub(super) fn new(args: &Args) -> Result<Self> {
        let mut threads: Vec<_> = args.threads.iter().flat_map(|range| range.counts()).collect();
        if threads.is_empty() {
            threads = defaults::thread_counts(hardware::threads(), Layout::here());
        }
        threads.sort_unstable();
        threads.dedup();

        args.pin.check(args.mpi)?;
        let engine = args.engine.map_or(Engine::Dense, Engine::from);
        // On a torus a soup soon settles, and leaves the other engines nothing to do.
        let usual = if engine == Engine::Dense { Topology::Torus } else { Topology::Infinite };
        let backends: Vec<_> = args.backend.iter().map(|it| it.resolve()).collect::<Result<_>>()?;
        let mut plan = Self {
            pattern: None,
            sizes: Vec::new(),
            threads,
            pin: args.pin,
            seats: args.pin.apply()?,
            scaling: if args.weak { Scaling::Weak } else { Scaling::Strong },
            engine,
            rule: args.rule,
            topology: args.topology.map_or(usual, Topology::from),
            backends: each_once(&backends),
            repeats: args.repeats,
            sample_length: SampleLength::Time(Duration::ZERO),
            max_memory: args.max_memory,
        };
        match &args.pattern {
            Some(path) => plan.take_pattern(path)?,
            None => plan.sizes = plan.soup_sizes(args)?,
        }
        let usual = defaults::sample_time(plan.samples());
        plan.sample_length = match args.generations {
            Some(generations) => SampleLength::Generations(generations),
            None => SampleLength::Time(args.sample_time.unwrap_or(usual)),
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
        let cases = self.sizes.len() * self.backends.len() * self.timed_threads().count();
        cases as u64 * u64::from(self.repeats)
    }

    /// What `threads` work on in the series for `size`.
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

    /// What a board on so many threads may use.
    pub(super) fn resources(&self, backend: Backend, threads: NonZeroUsize) -> Resources {
        let seats = self.seats.clone();
        args::resources(self.engine, backend, Some(threads), self.max_memory, Share::WHOLE)
            .prepare_threads(move |thread| seats.take(thread))
    }

    /// The soup of this size.
    pub(super) fn soup(&self, size: Size) -> Result<Start> {
        let area = Rect::centered(size.width, size.height);
        Ok(Start::soup(Soup::new(SEED), area, self.grid(size)?, self.rule))
    }

    /// A new board of this size, or the pattern read anew.
    pub(super) fn start(&self, size: Size, resources: &Resources) -> Result<Universe> {
        let start = self.pattern.clone().map_or_else(|| self.soup(size), Ok)?;
        Ok(start.load(resources).advise(resources)?.0)
    }

    fn take_pattern(&mut self, path: &Path) -> Result<()> {
        let is_stream = path == Path::new("-") || path.metadata().is_ok_and(|it| !it.is_file());
        ensure!(
            !is_stream,
            Usage("bench reads the pattern for each sample, so it must be an ordinary file".into())
        );
        let file = Start::file(Input::new(path), Reader::new());
        let one = Some(NonZeroUsize::MIN);
        let resources =
            args::resources(Engine::Auto, self.backends[0], one, self.max_memory, Share::WHOLE);
        let (universe, _) = input::load(&file, &resources)?;
        let suits = match self.engine {
            Engine::Dense => universe.grid().bounds().is_some(),
            Engine::HashLife => universe.grid() == Grid::INFINITE,
            _ => true,
        };
        let (grid, engine) = (human::grid(universe.grid()), self.engine);
        ensure!(
            suits,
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
        let refusal = match (self.engine, self.topology) {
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
        if let Some(refusal) = refusal {
            bail!(Usage(refusal.into()));
        }
        let sides = match self.engine {
            Engine::Dense if args.mpi => defaults::MPI_SIDES.into(),
            Engine::Dense if args.gpu.gpu => defaults::GPU_SIDES.into(),
            Engine::Dense if args.weak => defaults::WEAK_SIDES.into(),
            Engine::Dense => defaults::dense_sides(self.most_threads(), Layout::here()),
            _ => defaults::SOUP_SIDES.into(),
        };
        let usual: Vec<_> =
            sides.into_iter().map(|side| Size { width: side, height: side }).collect();
        let mut sizes = Vec::new();
        for size in if args.size.is_empty() { usual } else { each_once(&args.size) } {
            // Ranks must choose alike, and each checks the memory for its own band. So does a GPU.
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

    /// Only one board exists at a time, and the one with the most threads is the largest. A soup
    /// takes no less memory on another engine than on the dense one.
    fn check_fits(&self, size: Size) -> Result<()> {
        for &backend in &self.backends {
            let Case { size, threads, .. } = self.case(size, backend, self.most_threads());
            let resources = self.resources(backend, threads);
            let needed = Board::memory_needed(self.grid(size)?, &resources.options());
            let needed = needed.unwrap_or(size.width.div_ceil(8).saturating_mul(size.height));
            if needed > resources.budget().bytes {
                return Err(advice::shortage(needed, resources.budget())
                    .context(format!("cannot make a {size} board")));
            }
        }
        Ok(())
    }
}

fn each_once<T: Copy + PartialEq>(items: &[T]) -> Vec<T> {
    let firsts = items.iter().enumerate().filter(|&(index, item)| !items[..index].contains(item));
    firsts.map(|(_, &item)| item).collect()
}
