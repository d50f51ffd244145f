//! What is sampled during a run: statistics, the plot and the pictures of a GIF.

use std::io::{self, Write};

use bitlife_core::{Engine, Options, Rule, Universe};
use bitlife_io::picture::{Frame, Framing, GifWriter, Run};
use bitlife_io::stats::{PopulationPlot, StatsWriter};
use bitlife_io::{SafeFile, Source};

use crate::destination::{Destination, Draft};
use crate::error::{During, Result};
use crate::log::Log;
use crate::output::{Kind, Output};
use crate::plan::Plan;
use crate::simulation::Simulation;
use crate::start::Origin;

/// A writer and its place. It is dropped when it fails, so that the others can still be completed.
type Part<'a, T> = Option<(T, &'a Destination)>;

#[derive(Default)]
pub(crate) struct Recorder<'a> {
    stats: Part<'a, StatsWriter<Box<dyn Write>>>,
    plot: Part<'a, PopulationPlot>,
    gifs: Vec<Part<'a, GifWriter<Draft>>>,
}

/// Each GIF of a plan, with a frame that holds every picture of a run of so many generations.
pub(crate) fn animations<'a>(
    plan: &'a Plan,
    simulation: &dyn Simulation,
    generations: u64,
) -> Result<Vec<(Frame, &'a Destination)>> {
    let run = Run::new(generations, plan.every);
    let run = if plan.until_cycle { run.until_cycle() } else { run };
    let gifs = plan.outputs.iter().filter(|output| output.kind() == Kind::Gif);
    gifs.map(|Output { framing, destination: to, .. }| {
        Ok((frame(simulation, *framing, run).during(|| to.task())?, to))
    })
    .collect()
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(
        plan: &'a Plan,
        origin: &Origin,
        animations: Vec<(Frame, &'a Destination)>,
    ) -> Result<Self> {
        let mut recorder = Self::default();
        for (frame, to) in animations {
            let begin = || {
                let mut gif = GifWriter::new(to.draft()?, frame, plan.frame_delay)?;
                gif.comment(&origin.comments).map(|()| gif)
            };
            recorder.gifs.push(Some((begin().during(|| to.task())?, to)));
        }
        if let Some(to) = &plan.stats {
            recorder.stats =
                Some((open_log(to).and_then(StatsWriter::new).during(|| to.task())?, to));
        }
        recorder.plot = plan.plot.as_ref().map(|to| (PopulationPlot::new(&origin.name), to));
        Ok(recorder)
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.stats.is_none() && self.plot.is_none() && self.gifs.iter().all(Option::is_none)
    }

    /// Takes a sample. A second one of the same generation is ignored.
    pub(crate) fn record(&mut self, board: &dyn Source) -> Result<()> {
        if self.stats.is_some() || self.plot.is_some() {
            let (generation, population) = (board.generation(), board.exact_population());
            if let Some((plot, _)) = &mut self.plot {
                plot.record_exact(generation, population);
            }
            feed(&mut self.stats, |stats| Ok(stats.record_exact(generation, population)?))?;
        }
        self.gifs.iter_mut().try_for_each(|gif| feed(gif, |gif| gif.add(board)))
    }

    /// Completes every file, whether or not the others can be.
    pub(crate) fn finish(self) -> Vec<Result<()>> {
        let stats = self
            .stats
            .map(|(stats, to)| stats.finish().and_then(|mut out| out.flush()).during(|| to.task()));
        let plot = self.plot.map(|(plot, to)| to.replace(|out| Ok(plot.write_svg(out)?)));
        let gifs = (self.gifs.into_iter().flatten()).map(|(gif, to)| {
            gif.finish().and_then(|draft| Ok(draft.commit()?)).during(|| to.task())
        });
        stats.into_iter().chain(plot).chain(gifs).collect()
    }
}

/// A frame that holds every picture of the coming run.
fn frame(simulation: &dyn Simulation, framing: Framing, run: Run) -> bitlife_io::Result<Frame> {
    let board = simulation.board();
    let Some(universe) = board.as_universe() else {
        // A board that lives elsewhere is finite, so its frame does not depend on its cells.
        let sparse = Options::new().engine(Engine::Sparse);
        let empty = Universe::with_options(board.grid(), Rule::LIFE, &sparse)?;
        return framing.frame_run(&empty, run, u64::MAX, || false);
    };
    let limit = universe.options().get_max_memory().unwrap_or(u64::MAX);
    framing.frame_run(universe, run, limit, || simulation.interrupted())
}

/// Statistics are written in place, so that they can be followed and outlive a killed run.
fn open_log(to: &Destination) -> io::Result<Box<dyn Write>> {
    Ok(match to {
        Destination::Stdout if cfg!(unix) => Box::new(Log::new(SafeFile::in_place("/dev/fd/1")?)),
        Destination::Stdout => Box::new(io::stdout()),
        Destination::File(path) => Box::new(Log::new(SafeFile::in_place(path)?)),
    })
}

fn feed<T>(
    part: &mut Part<'_, T>,
    write: impl FnOnce(&mut T) -> bitlife_io::Result<()>,
) -> Result<()> {
    let Some((writer, to)) = part else { return Ok(()) };
    write(writer).during(|| to.task()).inspect_err(|_| *part = None)
}
