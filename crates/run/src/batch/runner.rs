//! The run loop: steps that end where a sample, a checkpoint or a check of the edges is due, and
//! then the saving of the results.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use bitlife_io::{Comment, Format};

use super::edge::EdgeWatch;
use super::outcome::{Event, Outcome, Stop};
use super::plan::Plan;
use super::recorder::Recorder;
use crate::error::{During, Result, Task};
use crate::output::{Output, OutputKind};
use crate::simulation::Simulation;

/// The state of a run in progress.
pub(super) struct Runner<'a, 'b> {
    plan: &'a Plan,
    simulation: &'a mut dyn Simulation,
    /// They go into every file that is written.
    pub(super) comments: &'a [Comment],
    on_event: &'a mut dyn FnMut(Event<'_>),
    recorder: Recorder<'b>,
    /// `None` if [`Event::TouchedEdge`] does not apply, or has been sent.
    pub(super) edge: Option<EdgeWatch>,
    stepping: Duration,
    /// The generation of the last attempt at a checkpoint.
    checkpointed: Option<u64>,
}

impl<'a, 'b> Runner<'a, 'b> {
    pub(super) fn new(
        plan: &'a Plan,
        simulation: &'a mut dyn Simulation,
        recorder: Recorder<'b>,
        on_event: &'a mut dyn FnMut(Event<'_>),
    ) -> Self {
        if recorder.needs_changes() {
            simulation.start_counting_changes();
        }
        let stepping = Duration::ZERO;
        Self {
            plan,
            simulation,
            comments: &[],
            on_event,
            recorder,
            edge: None,
            stepping,
            checkpointed: None,
        }
    }

    /// Steps to generation `last`, and saves the results.
    pub(super) fn run(mut self, last: u64) -> Outcome {
        let first = self.generation();
        let stop = self.run_to(last).unwrap_or_else(Stop::Failed);
        let (generation, stepping) = (self.generation(), self.stepping);
        (self.on_event)(Event::Ended { generation, stop: &stop });
        let failures = self.save().into_iter().filter_map(Result::err).collect();
        Outcome { stop, generations: generation - first, stepping, failures }
    }

    fn generation(&self) -> u64 {
        self.simulation.board().generation()
    }

    /// The sample of the final generation is left to [`save`](Self::save).
    fn run_to(&mut self, last: u64) -> Result<Stop> {
        let mut generation = self.generation();
        let interval = self.plan.checkpoint.as_ref().map_or(Duration::MAX, |it| it.interval);
        let mut saved_at = Instant::now();
        self.check_edge();

        if generation == last && self.plan.until.is_some() {
            let fate = self.simulation.advance(0, &mut |_, _| ControlFlow::Continue(()))?;
            return Ok(fate.map_or(Stop::Done, Stop::Fate));
        }
        while generation < last {
            self.sample()?;
            let next_sample = self.recorder.due().unwrap_or(last).min(last);
            if self.simulation.interrupted() {
                return Ok(Stop::Interrupted);
            }

            let next_stop = self.edge.as_ref().map_or(last, EdgeWatch::next_check).min(next_sample);
            let checks_every_slice = self.edge.as_ref().is_some_and(EdgeWatch::is_free);
            let began = Instant::now();
            let advanced =
                self.simulation.advance(next_stop - generation, &mut |reached, engine| {
                    (self.on_event)(Event::Reached { generation: reached, engine });
                    // Do not stop during HashLife's first jump: there is nothing new to save yet.
                    match reached > generation
                        && (checks_every_slice || saved_at.elapsed() >= interval)
                    {
                        true => ControlFlow::Break(()),
                        false => ControlFlow::Continue(()),
                    }
                });
            let now = Instant::now();
            self.stepping += now - began;
            generation = self.generation();
            if let Some(fate) = advanced.during(|| Task::Stepping(generation))? {
                return Ok(Stop::Fate(fate));
            }

            (self.on_event)(Event::Reached {
                generation,
                engine: self.simulation.engine_info().engine,
            });
            self.check_edge();
            if now - saved_at >= interval {
                self.checkpoint()?;
                saved_at = Instant::now();
            }
        }
        Ok(Stop::Done)
    }

    /// Takes the samples that are due. A closed pipe is ignored while other outputs remain.
    fn sample(&mut self) -> Result<()> {
        while let Err(error) = self.recorder.record(self.simulation) {
            let has_results = self.plan.checkpoint.is_some()
                || self.plan.outputs.iter().any(|output| output.kind() != OutputKind::Gif);
            if !error.is_closed_pipe() || self.recorder.due().is_none() && !has_results {
                return Err(error);
            }
        }
        Ok(())
    }

    fn check_edge(&mut self) {
        if self.edge.take_if(|edge| edge.touched(self.simulation.board())).is_some() {
            (self.on_event)(Event::TouchedEdge);
        }
    }

    /// Saves the checkpoint, unless the plan has none or this generation has already been tried.
    fn checkpoint(&mut self) -> Result<()> {
        let Some(checkpoint) = &self.plan.checkpoint else { return Ok(()) };
        let generation = self.generation();
        if self.checkpointed.replace(generation) == Some(generation) {
            return Ok(());
        }
        let saved = self.simulation.save_snapshot(&checkpoint.path, self.comments);
        saved.during(|| Task::Checkpointing(checkpoint.path.clone()))
    }

    /// Writes every file, even if others fail. The smallest come first, so that a kill or a full
    /// disk loses as few as possible.
    fn save(mut self) -> Vec<Result<()>> {
        self.check_edge();
        self.recorder.make_all_due();
        let mut results = Vec::new();
        while let Err(error) = self.sample() {
            results.push(Err(error));
        }
        for finished in std::mem::take(&mut self.recorder).finish() {
            results.push(finished.map(|written| {
                if let Some((output, caveats)) = &written {
                    (self.on_event)(Event::Wrote { output, caveats });
                }
            }));
        }
        // `None` is the checkpoint.
        let outputs = self.plan.outputs.iter().filter(|output| output.kind() != OutputKind::Gif);
        let mut files: Vec<_> =
            self.plan.checkpoint.iter().map(|_| None).chain(outputs.map(Some)).collect();
        if files.len() > 1 {
            let board = self.simulation.board();
            let population = board.population();
            let kind = |file: Option<&Output>| {
                file.map_or(OutputKind::Cells(Format::Snapshot), Output::kind)
            };
            files.sort_by_cached_key(|&file| kind(file).estimated_bytes(board, population));
        }
        for file in files {
            results.push(match file {
                None => self.checkpoint(),
                Some(output) => output
                    .write(self.simulation.board(), self.comments)
                    .map(|caveats| (self.on_event)(Event::Wrote { output, caveats: &caveats })),
            });
        }
        results
    }
}
