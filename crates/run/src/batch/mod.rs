//! A run without interaction: a [`Plan`] says how far to step and which files to write.

mod edge;
pub(crate) mod ensemble;
pub(crate) mod every;
mod line_file;
mod observe;
pub(crate) mod outcome;
pub(crate) mod plan;
pub(crate) mod progress;
pub(crate) mod recorder;
mod recordings;
mod runner;
pub(crate) mod survey;

use bitlife_core::Topology;
use bitlife_io::picture::GifWriter;
use bitlife_io::stats::{PopulationPlot, StatsWriter};
use bitlife_io::{Comment, Format, HistoryWriter, Source};

use self::edge::EdgeWatch;
use self::every::Schedule;
use self::outcome::{Event, Outcome};
use self::plan::{Goal, Plan};
use self::recorder::Recorder;
use self::runner::Runner;
use self::survey::{Animation, HistoryShape, Survey};
use crate::destination::Destination;
use crate::error::{During, Error, Result};
use crate::output::{Output, OutputKind};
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
        let surveyed = self.survey(simulation);
        if simulation.interrupted() {
            return Err(Error::Interrupted);
        }
        let surveyed = surveyed?;
        let pictures =
            surveyed.animations.iter().map(|(_, animation)| animation.frame.gif_memory());
        reserve(
            simulation,
            pictures.chain(origin.comments.iter().map(Comment::memory_needed)).sum(),
        )?;
        self.start_search(simulation, last)?;
        let history = surveyed.history;
        let recorder = self.recorder(simulation.board(), origin, surveyed)?;
        history.into_iter().for_each(|(_, shape)| on_event(Event::History(shape)));
        let rule = simulation.board().rule();
        if (self.stats.is_some() || self.plot.is_some()) && rule.is_emulated_b0() {
            on_event(Event::CountsStoredCells);
        }

        let is_pattern = origin.format.is_some_and(Format::is_pattern);
        let watch_edge = is_pattern && grid.topology() == Topology::Bounded && last > first;
        on_event(Event::Began { first, last: (self.goal != Goal::Unlimited).then_some(last) });
        let edge = watch_edge.then(|| EdgeWatch::new(simulation.board()));
        let mut runner = Runner::new(self, simulation, recorder, on_event);
        (runner.edge, runner.comments) = (edge, &origin.comments);
        Ok(runner.run(last))
    }

    fn survey(&self, simulation: &dyn Simulation) -> Result<Surveyed<'_>> {
        let (survey, mut surveyed) = (Survey::new(self, simulation)?, Surveyed::default());
        for gif in self.outputs.iter().filter(|output| output.kind() == OutputKind::Gif) {
            surveyed
                .animations
                .push((gif, survey.animation(gif).during(|| gif.destination.task())?));
        }
        if let Some(plan::History { destination, region }) = &self.history {
            surveyed.history =
                Some((destination, survey.history(*region).during(|| destination.task())?));
        }
        Ok(surveyed)
    }

    /// Opens the files that are made from samples. The statistics come last, since opening them
    /// overwrites their file.
    fn recorder<'a>(
        &'a self,
        board: &dyn Source,
        origin: &Origin,
        surveyed: Surveyed<'a>,
    ) -> Result<Recorder<'a>> {
        let first = board.generation();
        let (mut recorder, data) =
            (Recorder::new(&self.measures), Schedule::of_data(self.every, first));
        if let Some(to) = &self.plot {
            // The samples that the statistics take cost the plot nothing.
            let own = Schedule::of_plot(self.every, first, self.known_last(first));
            let title = recordings::title(&origin.name, board.rule(), board.grid());
            let plot = PopulationPlot::with_measures(&title, &self.measures, self.every.axes());
            recorder.add(if self.stats.is_some() { data } else { own }, recordings::Plot(plot, to));
        }
        for (output, Animation { schedule, frame, caveats }) in surveyed.animations {
            let begin = || {
                let mut gif = GifWriter::new(output.destination.open()?, frame, self.frame_delay)?;
                gif.comment(&origin.comments).map(|()| gif)
            };
            let writer = begin().during(|| output.destination.task())?;
            recorder.add(schedule, recordings::Gif { writer, output, caveats });
        }
        if let Some((to, HistoryShape { frames, region })) = surveyed.history {
            let writer = to.open().and_then(|out| HistoryWriter::new(out, region, frames));
            recorder.add(data, recordings::History(writer.during(|| to.task())?, to));
        }
        if let Some(to) = &self.stats {
            let writer = recordings::open_stats(to)
                .and_then(|out| StatsWriter::with_measures(out, &self.measures, None));
            recorder.add(data, recordings::Stats(writer.during(|| to.task())?, to));
        }
        Ok(recorder)
    }
}

/// What a [`Survey`] has found for a plan's GIFs and its history.
#[derive(Default)]
struct Surveyed<'a> {
    animations: Vec<(&'a Output, Animation)>,
    history: Option<(&'a Destination, HistoryShape)>,
}

/// Takes the memory for pictures and comments from the board's limit.
fn reserve(simulation: &mut dyn Simulation, bytes: u64) -> Result<()> {
    simulation.reserve_memory(bytes.saturating_sub(UNCOUNTED_BYTES))
}
