//! The run loop: watched steps, each as long as the samples and checkpoints allow, and then the saving.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use bitlife_core::Topology;
use bitlife_io::{Comment, Format};

use crate::error::{During, Error, Result, Task};
use crate::outcome::{Event, Outcome, Stop};
use crate::output::{Kind, Output};
use crate::plan::{Goal, Plan};
use crate::recorder::{self, Recorder};
use crate::simulation::Simulation;
use crate::start::Origin;

/// Pictures and comments up to this size are among the buffers that no memory limit counts.
const BUFFER_BYTES: u64 = 4 << 20;

impl Plan {
    /// Runs the board, tells `hear` how that goes, and saves all that can be saved however it ends.
    ///
    /// # Errors
    /// Only before the first generation: if the goal is out of reach, an output is bound to fail, memory is short, or
    /// the run is [interrupted](Error::Interrupted) already. Later failures are in the [`Outcome`].
    pub fn carry_out(
        &self,
        simulation: &mut dyn Simulation,
        origin: &Origin,
        hear: &mut dyn FnMut(Event<'_>),
    ) -> Result<Outcome> {
        let (first, grid) = (simulation.board().generation(), simulation.board().grid());
        let last = self.goal.last(first)?;
        self.outputs.iter().try_for_each(|output| output.check_board(simulation.board()))?;
        let animations = recorder::animations(self, simulation, last - first);
        if simulation.interrupted() {
            return Err(Error::Interrupted);
        }
        let animations = animations?;
        let pictures = animations.iter().map(|(frame, _)| frame.gif_memory());
        let besides: u64 = pictures.chain(origin.comments.iter().map(Comment::memory_needed)).sum();
        simulation.reserve(besides.saturating_sub(BUFFER_BYTES))?;
        if self.until_cycle {
            simulation.look_for_cycle()?;
        }
        let recorder = Recorder::new(self, origin, animations)?;
        let rule = simulation.board().rule();
        if (self.stats.is_some() || self.plot.is_some()) && rule.is_emulated_b0() {
            hear(Event::CountsStoredCells);
        }

        let is_pattern = origin.format.is_some_and(Format::is_pattern);
        let watching_edge = is_pattern && grid.topology() == Topology::Bounded && last > first;
        if watching_edge {
            simulation.watch_edge();
        }
        let (stepping, checkpointed) = (Duration::ZERO, None);
        hear(Event::Began { first, last: (self.goal != Goal::Open).then_some(last) });
        let mut stepper = Stepper {
            plan: self,
            simulation,
            origin,
            hear,
            recorder,
            watching_edge,
            stepping,
            checkpointed,
        };
        let stop = stepper.run_to(last).unwrap_or_else(Stop::Failed);
        let (generation, stepping) = (stepper.generation(), stepper.stepping);
        (stepper.hear)(Event::Ended { generation, stop: &stop });
        let failures = stepper.save().into_iter().filter_map(Result::err).collect();
        Ok(Outcome { stop, generations: generation - first, stepping, failures })
    }
}

struct Stepper<'a> {
    plan: &'a Plan,
    simulation: &'a mut dyn Simulation,
    origin: &'a Origin,
    hear: &'a mut dyn FnMut(Event<'_>),
    recorder: Recorder<'a>,
    /// Whether [`Event::TouchedEdge`] applies and is still to come.
    watching_edge: bool,
    stepping: Duration,
    /// The generation of the last attempt at a checkpoint.
    checkpointed: Option<u64>,
}

impl Stepper<'_> {
    fn generation(&self) -> u64 {
        self.simulation.board().generation()
    }

    fn run_to(&mut self, last: u64) -> Result<Stop> {
        let mut generation = self.generation();
        let mut next_sample = if self.recorder.is_idle() { last } else { generation };
        let interval = self.plan.checkpoint.as_ref().map_or(Duration::MAX, |it| it.interval);
        let mut saved_at = Instant::now();

        while generation < last {
            if generation == next_sample {
                self.sample()?;
                let every = if self.recorder.is_idle() { u64::MAX } else { self.plan.every.get() };
                next_sample = generation.saturating_add(every).min(last);
            }
            if self.simulation.interrupted() {
                return Ok(Stop::Interrupted);
            }

            let began = Instant::now();
            let advanced =
                self.simulation.advance(next_sample - generation, &mut |reached, engine| {
                    (self.hear)(Event::Reached { generation: reached, engine });
                    // Stopping within HashLife's first leap would gain nothing to save.
                    match reached > generation
                        && (self.watching_edge || saved_at.elapsed() >= interval)
                    {
                        true => ControlFlow::Break(()),
                        false => ControlFlow::Continue(()),
                    }
                });
            let now = Instant::now();
            self.stepping += now - began;
            generation = self.generation();
            if let Some(cycle) = advanced.during(|| Task::Stepping(generation))? {
                return Ok(Stop::Cycle(cycle));
            }

            (self.hear)(Event::Reached { generation, engine: self.simulation.machinery().engine });
            self.look_at_edge();
            if now - saved_at >= interval {
                self.checkpoint()?;
                saved_at = Instant::now();
            }
        }
        Ok(Stop::Done)
    }

    /// A reader that has had enough ends the run only if nothing else is to come of it.
    fn sample(&mut self) -> Result<()> {
        while let Err(error) = self.recorder.record(self.simulation.board()) {
            let has_results = self.plan.checkpoint.is_some()
                || self.plan.outputs.iter().any(|output| output.kind() != Kind::Gif);
            if !error.is_closed_pipe() || self.recorder.is_idle() && !has_results {
                return Err(error);
            }
        }
        Ok(())
    }

    fn look_at_edge(&mut self) {
        if self.watching_edge && self.simulation.touched_edge() {
            self.watching_edge = false;
            (self.hear)(Event::TouchedEdge);
        }
    }

    /// Saves the checkpoint, unless there is none or this generation has had its attempt.
    fn checkpoint(&mut self) -> Result<()> {
        let Some(checkpoint) = &self.plan.checkpoint else { return Ok(()) };
        let generation = self.generation();
        if self.checkpointed.replace(generation) == Some(generation) {
            return Ok(());
        }
        let saved = self.simulation.save_snapshot(&checkpoint.path, &self.origin.comments);
        saved.during(|| Task::Checkpointing(checkpoint.path.clone()))
    }

    /// Writes every file, whether or not the others can be. The smallest come first, so that a kill or a
    /// full disk loses the fewest.
    fn save(mut self) -> Vec<Result<()>> {
        self.look_at_edge();
        let mut results = vec![self.sample()];
        results.extend(std::mem::take(&mut self.recorder).finish());
        // `None` is the checkpoint.
        let outputs = self.plan.outputs.iter().filter(|output| output.kind() != Kind::Gif);
        let mut files: Vec<_> =
            self.plan.checkpoint.iter().map(|_| None).chain(outputs.map(Some)).collect();
        if files.len() > 1 {
            let board = self.simulation.board();
            let population = board.population();
            let kind =
                |file: Option<&Output>| file.map_or(Kind::Cells(Format::Snapshot), Output::kind);
            files.sort_by_cached_key(|&file| kind(file).rough_bytes(board, population));
        }
        for file in files {
            results.push(match file {
                None => self.checkpoint(),
                Some(output) => output
                    .write(self.simulation.board(), &self.origin.comments)
                    .map(|caveats| (self.hear)(Event::Wrote { output, caveats: &caveats })),
            });
        }
        results
    }
}
