//! The run loop: watched steps, each as long as the samples and checkpoints allow.

use std::ops::ControlFlow;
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

            let interval = self.plan.checkpoint.as_ref().map_or(Duration::MAX, |it| it.interval);
            let (began, progress, watching_edge) =
                (Instant::now(), &mut self.progress, self.watching_edge);
            let advanced =
                self.simulation.advance(next_sample - generation, &mut |reached, engine| {
                    let now = Instant::now();
                    progress.update(reached, engine, now);
                    // Stopping within HashLife's first leap would gain nothing to save.
                    let due = watching_edge || now - saved_at >= interval;
                    if due && reached > generation {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                });
            let now = Instant::now();
            self.stepping += now - began;
            generation = self.simulation.board().generation();
            if let Some(cycle) =
                advanced.with_context(|| format!("stopped at generation {generation}"))?
            {
                return Ok(Stop::Cycle(cycle));
            }

            self.progress.update(generation, self.simulation.machinery().engine, now);
            if self.watching_edge && self.simulation.touched_edge() {
                self.watching_edge = false;
                self.progress.warn(EDGE_WARNING);
            }
            if now - saved_at >= interval {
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
