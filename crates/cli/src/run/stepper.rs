//! The run loop: chunks of generations, with samples, checkpoints and progress between them.

use std::time::{Duration, Instant};

use anyhow::Context;
use bitlife_core::Cycle;
use bitlife_io::Comment;

use super::plan::Plan;
use super::progress::Progress;
use super::recorder::Recorder;
use super::simulation::Simulation;

pub(super) const EDGE_WARNING: &str =
    "live cells have reached a dead edge, so the result may differ from the infinite plane's";

/// Why the loop ended. In every case the board stands at a complete generation.
#[derive(Debug)]
pub(super) enum Stop {
    Done,
    Cycle(Cycle),
    Interrupted,
    Failed(anyhow::Error),
}

pub(super) struct Stepper<'a> {
    pub(super) plan: &'a Plan,
    pub(super) simulation: &'a mut dyn Simulation,
    pub(super) comments: &'a [Comment],
    pub(super) recorder: Recorder<'a>,
    pub(super) progress: Progress,
    /// Whether the warning about dead edges applies and is still to be given.
    pub(super) watching_edge: bool,
    /// The time spent stepping, and on nothing else.
    pub(super) stepping: Duration,
    /// The generation of the last attempt at a checkpoint.
    pub(super) checkpointed: Option<u64>,
}

impl Stepper<'_> {
    pub(super) fn run_to(&mut self, last: u64) -> Stop {
        let stop = self.try_run_to(last).unwrap_or_else(Stop::Failed);
        self.progress.hide();
        stop
    }

    fn try_run_to(&mut self, last: u64) -> anyhow::Result<Stop> {
        let mut pace = self.simulation.pace();
        let mut generation = self.simulation.board().generation();
        let mut next_sample = if self.recorder.is_idle() { last } else { generation };
        let mut saved_at = Instant::now();

        while generation < last {
            if generation == next_sample {
                self.recorder.record(self.simulation.board())?;
                next_sample = generation.saturating_add(self.plan.every.get()).min(last);
            }
            if self.simulation.interrupted() {
                return Ok(Stop::Interrupted);
            }

            let began = Instant::now();
            let advanced = self.simulation.advance(pace.next(next_sample - generation));
            let now = Instant::now();
            self.stepping += now - began;
            let reached = self.simulation.board().generation();
            self.simulation.adjust(&mut pace);
            pace.record(reached - generation, now - began);
            generation = reached;
            if let Some(cycle) =
                advanced.with_context(|| format!("stopped at generation {reached}"))?
            {
                return Ok(Stop::Cycle(cycle));
            }

            self.progress.update(generation, now);
            if self.watching_edge && self.simulation.touched_edge() {
                self.watching_edge = false;
                self.progress.warn(EDGE_WARNING);
            }
            if self.plan.checkpoint.as_ref().is_some_and(|it| now - saved_at >= it.interval) {
                self.checkpoint()?;
                saved_at = Instant::now();
            }
        }
        Ok(Stop::Done)
    }

    /// Saves the checkpoint, unless there is none or this generation has had its attempt.
    pub(super) fn checkpoint(&mut self) -> anyhow::Result<()> {
        let Some(path) = self.plan.checkpoint_path() else { return Ok(()) };
        let generation = self.simulation.board().generation();
        if self.checkpointed.replace(generation) == Some(generation) {
            return Ok(());
        }
        self.simulation.save_snapshot(path, self.comments).with_context(|| {
            format!("cannot write the checkpoint {}, which is left as it was", path.display())
        })
    }
}
