//! What the run loop needs of a board, whether one process holds it or many.

use std::ops::ControlFlow;
use std::path::Path;

use bitlife_core::{Backend, Cycle, CycleFinder, Digest, Engine, Universe};
use bitlife_io::picture::{Frame, Framing, Run};
use bitlife_io::{Comment, Format, Source, Writer};

use crate::interrupt;
use crate::resources::Resources;

/// A search for a cycle examines at least one generation in so many, and is watched as often.
const SEARCH_SLICE: u64 = 64;

/// Hears the generation and the engine many times a second, and may stop the step.
pub(crate) type Watch<'a> = &'a mut dyn FnMut(u64, Engine) -> ControlFlow<()>;

/// What did the work.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Machinery {
    pub(crate) engine: Engine,
    pub(crate) backend: Backend,
    pub(crate) threads: usize,
    pub(crate) ranks: Option<usize>,
}

pub(crate) trait Simulation {
    fn board(&self) -> &dyn Source;

    /// Steps `generations`, or fewer if it returns a cycle, fails, is interrupted or `watch` breaks.
    fn advance(&mut self, generations: u64, watch: Watch<'_>) -> anyhow::Result<Option<Cycle>>;

    fn interrupted(&self) -> bool;

    /// Asks for `touched_edge` to be kept up, if that costs anything.
    fn watch_edge(&mut self) {}

    /// Whether a live cell is known to have been on a dead edge. Cheap.
    fn touched_edge(&self) -> bool;

    /// None if the cells are too many.
    fn digest(&self) -> Option<Digest>;

    fn machinery(&self) -> Machinery;

    /// A frame that holds every picture of the coming run.
    fn frame(&self, framing: Framing, run: Run) -> anyhow::Result<Frame>;

    /// Replaces `path` with a complete snapshot, or leaves it as it was.
    fn save_snapshot(&self, path: &Path, comments: &[Comment]) -> anyhow::Result<()>;
}

/// A board in this process.
#[derive(Debug)]
pub(super) struct Local<'a> {
    universe: Universe,
    finder: Option<CycleFinder>,
    resources: &'a Resources,
}

impl<'a> Local<'a> {
    pub(super) fn new(universe: Universe, resources: &'a Resources) -> Self {
        Self { universe, finder: None, resources }
    }

    pub(super) fn look_for_cycle(&mut self) -> anyhow::Result<()> {
        let finder =
            CycleFinder::new(&self.universe, self.resources.max_memory).map_err(|error| {
                self.resources
                    .explain(error)
                    .context("--until-cycle keeps a second copy of the board")
            })?;
        self.finder = Some(finder);
        Ok(())
    }
}

impl Simulation for Local<'_> {
    fn board(&self) -> &dyn Source {
        &self.universe
    }

    fn advance(&mut self, generations: u64, watch: Watch<'_>) -> anyhow::Result<Option<Cycle>> {
        let (universe, explain) = (&mut self.universe, |error| self.resources.explain(error));
        let mut watch = |generation, engine| match interrupt::requested() {
            true => ControlFlow::Break(()),
            false => watch(generation, engine),
        };
        let Some(finder) = &mut self.finder else {
            let stepped =
                universe.step_watched(generations, |now| watch(now.generation, now.engine));
            return stepped.map(|()| None).map_err(explain);
        };
        let end = universe.generation() + generations;
        loop {
            let slice = SEARCH_SLICE.min(end - universe.generation());
            let cycle = finder.advance(universe, slice, interrupt::requested).map_err(explain)?;
            if cycle.is_some()
                || universe.generation() == end
                || watch(universe.generation(), universe.engine()).is_break()
            {
                return Ok(cycle);
            }
        }
    }

    fn interrupted(&self) -> bool {
        interrupt::requested()
    }

    fn touched_edge(&self) -> bool {
        self.universe.touched_edge()
    }

    fn digest(&self) -> Option<Digest> {
        self.universe.try_digest().ok()
    }

    fn machinery(&self) -> Machinery {
        Machinery {
            engine: self.universe.engine(),
            backend: self.universe.backend(),
            threads: self.universe.threads(),
            ranks: None,
        }
    }

    fn frame(&self, framing: Framing, run: Run) -> anyhow::Result<Frame> {
        let max_memory = self.resources.max_memory;
        Ok(framing.frame_run(&self.universe, run, max_memory, interrupt::requested)?)
    }

    fn save_snapshot(&self, path: &Path, comments: &[Comment]) -> anyhow::Result<()> {
        let writer = Writer::new(Format::Snapshot).gzip(bitlife_io::is_gzip_path(path));
        Ok(writer.comments(comments).save(&self.universe, path)?)
    }
}
