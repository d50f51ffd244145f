//! Runs whose samples go to the caller instead of into files.

use std::io::Write;

use bitlife_io::Comment;
use bitlife_io::picture::GifWriter;

use super::every::Schedule;
use super::outcome::{Outcome, Stop};
use super::plan::Plan;
use super::recorder::{Recorder, Sample};
use super::runner::Runner;
use super::survey::{Animation, HistoryShape, Survey};
use crate::caveat::Caveat;
use crate::error::{Error, Result};
use crate::output::Output;
use crate::region::Region;
use crate::simulation::Simulation;

impl Plan {
    /// Runs the board, and shows `visit` each sample that statistics would have. It writes none of the
    /// plan's files.
    ///
    /// ```
    /// use bitlife_core::{Grid, Rule, Soup, Universe};
    /// use bitlife_io::stats::Measure;
    /// use bitlife_run::{Every, Goal, Local, Plan};
    ///
    /// let mut universe = Universe::new(Grid::torus(64, 64)?, Rule::LIFE)?;
    /// universe.fill(Soup::new(1))?;
    /// let mut plan = Plan::new(Goal::Advance(1000));
    /// plan.every = Every::Geometric("2x".parse()?);
    /// plan.measures = vec![Measure::Births];
    /// plan.observe(&mut Local::new(&mut universe, &|| false), &mut |sample| {
    ///     println!("{}: {:?}", sample.generation, sample.measured.changes);
    ///     Ok(())
    /// })?;
    /// # Ok::<(), bitlife_run::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the goal cannot be reached, or stepping or `visit` fails.
    pub fn observe(
        &self,
        simulation: &mut dyn Simulation,
        visit: &mut dyn FnMut(&Sample<'_>) -> Result<()>,
    ) -> Result<Stop> {
        let schedule = Schedule::of_data(self.every, simulation.board().generation());
        self.observe_on(schedule, simulation, visit)
    }

    /// The number of samples that [`observe`](Self::observe) takes of a run from generation `first`,
    /// unless a fate ends it.
    ///
    /// # Errors
    /// If the goal cannot be reached.
    pub fn samples(&self, first: u64) -> Result<u64> {
        Ok(Schedule::of_data(self.every, first).samples(self.goal.last(first)?))
    }

    /// The number of samples, and a rectangle that holds the cells of them all. Finding those may take a
    /// dry run on a copy.
    ///
    /// # Errors
    /// [`Error::LongHistory`], or a lack of memory for the copy.
    pub fn history_shape(
        &self,
        simulation: &dyn Simulation,
        region: Region,
    ) -> Result<HistoryShape> {
        Survey::new(self, simulation)?.history(region)
    }

    /// Runs the board, and writes the GIF that `output` describes to `out` instead of its destination.
    ///
    /// # Errors
    /// If the goal cannot be reached, the picture is too large, stepping or `out` fails, or the run is
    /// [interrupted](Error::Interrupted).
    pub fn animate(
        &self,
        simulation: &mut dyn Simulation,
        output: &Output,
        comments: &[Comment],
        out: &mut dyn Write,
    ) -> Result<Vec<Caveat>> {
        let Animation { schedule, frame, caveats } =
            Survey::new(self, simulation)?.animation(output)?;
        super::reserve(simulation, frame.gif_memory())?;
        let mut gif = GifWriter::new(out, frame, self.frame_delay)?;
        gif.comment(comments)?;
        if let Stop::Interrupted =
            self.observe_on(schedule, simulation, &mut |sample| Ok(gif.add(sample.board)?))?
        {
            return Err(Error::Interrupted);
        }
        gif.finish()?;
        Ok(caveats)
    }

    fn observe_on(
        &self,
        schedule: Schedule,
        simulation: &mut dyn Simulation,
        visit: &mut dyn FnMut(&Sample<'_>) -> Result<()>,
    ) -> Result<Stop> {
        let mut recorder = Recorder::new(&self.measures);
        recorder.add(schedule, visit);
        self.record(simulation, recorder).map(|outcome| outcome.stop)
    }

    /// Runs the board for the recorder alone. Any failure is an error.
    pub(super) fn record(
        &self,
        simulation: &mut dyn Simulation,
        recorder: Recorder<'_>,
    ) -> Result<Outcome> {
        let last = self.goal.last(simulation.board().generation())?;
        self.start_search(simulation, last)?;
        let without_files = Self { until: self.until, ..Self::new(self.goal) };
        let mut outcome = Runner::new(&without_files, simulation, recorder, &mut |_| {}).run(last);
        match outcome.stop {
            Stop::Failed(error) => Err(error),
            _ => outcome.failures.pop().map_or(Ok(outcome), Err),
        }
    }
}
