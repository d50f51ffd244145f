//! What the run loop needs of a board, whether one process holds it or many.

use std::path::Path;
use std::time::Duration;

use bitlife_core::{Backend, Cycle, CycleFinder, Digest, Engine, Universe};
use bitlife_io::picture::{Frame, Framing, Run};
use bitlife_io::{Comment, Format, Source, Writer};

use crate::interrupt;
use crate::pace::Pace;
use crate::resources::Resources;

/// The longest that a chunk of generations should keep Ctrl-C waiting; it waits half on average.
const PATIENCE: Duration = Duration::from_millis(1400);

/// For a quiet pattern, which can suddenly become thousands of times slower. On one thread, the
/// loop spends well under a microsecond between chunks.
const QUIET_CHUNK: Duration = Duration::from_micros(250);
/// For a busy pattern, whose threads must be woken for every chunk.
const BUSY_CHUNK: Duration = Duration::from_millis(20);
/// For a dense board, whose speed is steady and which goes through memory least in long steps.
pub(crate) const DENSE_CHUNK: Duration = Duration::from_millis(400);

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

    /// Steps `generations`, or fewer if it returns a cycle, fails or is interrupted.
    fn advance(&mut self, generations: u64) -> anyhow::Result<Option<Cycle>>;

    /// The chunks in which to call `advance`.
    fn pace(&self) -> Pace;

    /// Adapts the pace to a change of engine or threads.
    fn adjust(&self, _: &mut Pace) {}

    fn interrupted(&self) -> bool;

    /// Asks for `touched_edge` to be kept up, if that costs anything.
    fn watch_edge(&mut self) {}

    /// Whether a live cell is known to have been on a dead edge. Cheap.
    fn touched_edge(&self) -> bool;

    fn digest(&self) -> Digest;

    fn machinery(&self) -> Machinery;

    /// A frame that holds every picture of the coming run.
    fn frame(&self, framing: Framing, run: Run) -> anyhow::Result<Frame>;

    /// Replaces `path` with a complete snapshot, or leaves it as it was.
    fn save_snapshot(&self, path: &Path, comments: &[Comment]) -> anyhow::Result<()>;
}

/// Chunks that take `target`, for `bytes` of cells.
pub(crate) fn pace(target: Duration, bytes: u64, backend: Backend) -> Pace {
    // A huge board takes a second for a single trip through memory, and would crawl if each trip
    // made only one generation. It may wait about as long as saving it takes at the least.
    let patience = PATIENCE.max(Duration::from_secs_f64(bytes as f64 / 2.5e9));
    let cells_per_second = if backend == Backend::Portable { 2e10 } else { 7e10 };
    let first_guess = patience.as_secs_f64() * cells_per_second / (8.0 * bytes as f64);
    Pace::new(target).with_patience(patience).starting_within(first_guess as u64)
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

    fn advance(&mut self, generations: u64) -> anyhow::Result<Option<Cycle>> {
        let advanced = match &mut self.finder {
            Some(finder) => finder.advance(&mut self.universe, generations, interrupt::requested),
            None => self.universe.step(generations).map(|()| None),
        };
        advanced.map_err(|error| self.resources.explain(error))
    }

    fn pace(&self) -> Pace {
        pace(QUIET_CHUNK, self.universe.memory_used(), self.universe.backend())
    }

    fn adjust(&self, pace: &mut Pace) {
        pace.aim_at(match (self.universe.engine(), self.universe.threads()) {
            (Engine::Sparse, 1) => QUIET_CHUNK,
            (Engine::Sparse, _) => BUSY_CHUNK,
            _ => DENSE_CHUNK,
        });
    }

    fn interrupted(&self) -> bool {
        interrupt::requested()
    }

    fn touched_edge(&self) -> bool {
        self.universe.touched_edge()
    }

    fn digest(&self) -> Digest {
        self.universe.digest()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_board_gets_many_generations_from_each_trip_through_memory() {
        let mut pace = pace(DENSE_CHUNK, 11 << 30, Backend::Avx512);
        for _ in 0..8 {
            let chunk = pace.next(u64::MAX);
            pace.record(chunk, Duration::from_millis(750 + 150 * chunk));
        }
        assert_eq!(pace.next(u64::MAX), 16);
    }
}
