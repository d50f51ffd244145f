//! A run without interaction: a [`Plan`] says how far to step and which files to write.

mod animation;
mod edge;
mod line_file;
pub(crate) mod outcome;
pub(crate) mod plan;
pub(crate) mod progress;
mod recorder;
mod runner;

use std::time::Duration;

use bitlife_core::Topology;
use bitlife_io::{Comment, Format};

use self::edge::EdgeWatch;
use self::outcome::{Event, Outcome, Stop};
use self::plan::{Goal, Plan};
use self::recorder::Recorder;
use self::runner::Runner;
use crate::error::{Error, Result};
use crate::simulation::Simulation;
use crate::start::Origin;

/// Pictures and comments up to this total size do not count against the memory limit.
const UNCOUNTED_BYTES: u64 = 4 << 20;

impl Plan {
    /// Runs the board and reports its progress to `on_event`. However the stepping ends, every file
    /// that can be written is written.
    ///
    /// # Errors
    /// Only before the first generation: if the goal cannot be reached, an output is certain to
    /// fail, memory is short, or the run is already [interrupted](Error::Interrupted). Later
    /// failures are in the [`Outcome`].
    pub fn carry_out(
        &self,
        simulation: &mut dyn Simulation,
        origin: &Origin,
        on_event: &mut dyn FnMut(Event<'_>),
    ) -> Result<Outcome> {
        let (first, grid) = (simulation.board().generation(), simulation.board().grid());
        let last = self.goal.last(first)?;
        self.outputs.iter().try_for_each(|output| output.check_board(simulation.board()))?;
        let animations = animation::frames(self, simulation, last);
        if simulation.interrupted() {
            return Err(Error::Interrupted);
        }
        let animations = animations?;
        let pictures = animations.iter().map(|(frame, _)| frame.gif_memory());
        let extra: u64 = pictures.chain(origin.comments.iter().map(Comment::memory_needed)).sum();
        simulation.reserve_memory(extra.saturating_sub(UNCOUNTED_BYTES))?;
        self.start_search(simulation, last)?;
        let recorder = Recorder::new(self, origin, animations)?;
        let rule = simulation.board().rule();
        if (self.stats.is_some() || self.plot.is_some()) && rule.is_emulated_b0() {
            on_event(Event::CountsStoredCells);
        }

        let is_pattern = origin.format.is_some_and(Format::is_pattern);
        let watch_edge = is_pattern && grid.topology() == Topology::Bounded && last > first;
        on_event(Event::Began { first, last: (self.goal != Goal::Unlimited).then_some(last) });
        let mut runner = Runner {
            plan: self,
            edge: watch_edge.then(|| EdgeWatch::new(simulation.board())),
            simulation,
            comments: &origin.comments,
            on_event,
            recorder,
            stepping: Duration::ZERO,
            checkpointed: None,
        };
        let stop = runner.run_to(last).unwrap_or_else(Stop::Failed);
        let (generation, stepping) = (runner.generation(), runner.stepping);
        (runner.on_event)(Event::Ended { generation, stop: &stop });
        let failures = runner.save().into_iter().filter_map(Result::err).collect();
        Ok(Outcome { stop, generations: generation - first, stepping, failures })
    }
}
