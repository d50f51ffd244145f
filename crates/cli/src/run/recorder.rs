//! What is sampled during a run: statistics, the plot and the pictures of a GIF.

use std::fs::File;
use std::io::{self, Write};

use anyhow::Context;
use bitlife_io::Source;
use bitlife_io::picture::{GifWriter, Run};
use bitlife_io::stats::{PopulationPlot, StatsWriter};

use super::plan::Plan;
use super::simulation::Simulation;
use crate::destination::{Destination, Draft};

/// Each part is dropped when it fails, so that the others can still be completed.
pub(super) struct Recorder<'a> {
    stats: Option<(StatsWriter<Box<dyn Write>>, &'a Destination)>,
    plot: Option<(PopulationPlot, &'a Destination)>,
    gif: Option<(GifWriter<Draft>, &'a Destination)>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        simulation: &dyn Simulation,
        generations: u64,
    ) -> anyhow::Result<Self> {
        let mut recorder = Self { stats: None, plot: None, gif: None };
        if let Some(output) = plan.animation() {
            let run = Run::new(generations, plan.every);
            let run = if plan.until_cycle { run.until_cycle() } else { run };
            let to = &output.destination;
            let begin = || {
                let frame = simulation.frame(output.framing, run)?;
                anyhow::Ok(GifWriter::new(to.draft()?, frame, plan.frame_delay)?)
            };
            recorder.gif = Some((begin().with_context(|| to.failure())?, to));
        }
        if let Some(to) = &plan.stats {
            let stats = open_log(to).and_then(StatsWriter::new);
            recorder.stats = Some((stats.with_context(|| to.failure())?, to));
        }
        recorder.plot = plan.plot.as_ref().map(|to| (PopulationPlot::new(&plan.start.name()), to));
        Ok(recorder)
    }

    pub(super) fn is_idle(&self) -> bool {
        self.stats.is_none() && self.plot.is_none() && self.gif.is_none()
    }

    /// Takes a sample. A second one of the same generation is ignored.
    pub(super) fn record(&mut self, board: &dyn Source) -> anyhow::Result<()> {
        if self.stats.is_some() || self.plot.is_some() {
            let (generation, population) = (board.generation(), board.exact_population());
            if let Some((plot, _)) = &mut self.plot {
                plot.record_exact(generation, population);
            }
            feed(&mut self.stats, |stats| Ok(stats.record_exact(generation, population)?))?;
        }
        feed(&mut self.gif, |gif| Ok(gif.add(board)?))
    }

    /// Completes every file, whether or not the others can be.
    pub(super) fn finish(self) -> Vec<anyhow::Result<()>> {
        let stats = self.stats.map(|(stats, to)| {
            stats.finish().and_then(|mut out| out.flush()).with_context(|| to.failure())
        });
        let plot = self.plot.map(|(plot, to)| to.replace(|out| Ok(plot.write_svg(out)?)));
        let gif = self.gif.map(|(gif, to)| {
            let finish = || anyhow::Ok(gif.finish()?.commit()?);
            finish().with_context(|| to.failure())
        });
        [stats, plot, gif].into_iter().flatten().collect()
    }
}

/// Statistics are written in place, so that they can be followed and outlive a killed run.
fn open_log(to: &Destination) -> io::Result<Box<dyn Write>> {
    Ok(match to {
        Destination::Stdout => Box::new(io::stdout()),
        Destination::File(path) => Box::new(File::create(path)?),
    })
}

fn feed<T>(
    part: &mut Option<(T, &Destination)>,
    write: impl FnOnce(&mut T) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let Some((writer, to)) = part else { return Ok(()) };
    write(writer).with_context(|| to.failure()).inspect_err(|_| *part = None)
}
