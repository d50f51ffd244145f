//! What is sampled during a run: statistics, the plot and the pictures of a GIF.

use std::io::{self, Write};

use bitlife_io::picture::{Frame, GifWriter, LiveArea};
use bitlife_io::stats::{PopulationPlot, StatsWriter};
use bitlife_io::{SafeFile, Source};

use super::line_file::LineFile;
use super::plan::Plan;
use crate::destination::{Destination, PendingOutput};
use crate::error::{During, Result};
use crate::simulation::exact_population;
use crate::start::Origin;

/// A writer and its destination. It becomes `None` when it fails, so that the others can still be
/// completed.
type Recording<'a, T> = Option<(T, &'a Destination)>;

#[derive(Default)]
pub(super) struct Recorder<'a> {
    stats: Recording<'a, StatsWriter<Box<dyn Write>>>,
    plot: Recording<'a, PopulationPlot>,
    gifs: Vec<Recording<'a, GifWriter<PendingOutput>>>,
    /// Grows to hold the live cells of every sample.
    live_area: Option<&'a mut LiveArea>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        origin: &Origin,
        animations: Vec<(Frame, &'a Destination)>,
    ) -> Result<Self> {
        let mut recorder = Self::default();
        for (frame, to) in animations {
            let begin = || {
                let mut gif = GifWriter::new(to.open()?, frame, plan.frame_delay)?;
                gif.comment(&origin.comments).map(|()| gif)
            };
            recorder.gifs.push(Some((begin().during(|| to.task())?, to)));
        }
        if let Some(to) = &plan.stats {
            recorder.stats =
                Some((open_stats(to).and_then(StatsWriter::new).during(|| to.task())?, to));
        }
        recorder.plot = plan.plot.as_ref().map(|to| (PopulationPlot::new(&origin.name), to));
        Ok(recorder)
    }

    /// A recorder that writes no file, and only grows `area`.
    pub(super) fn for_live_area(area: &'a mut LiveArea) -> Self {
        Self { live_area: Some(area), ..Self::default() }
    }

    /// Whether nothing needs samples.
    pub(super) fn is_idle(&self) -> bool {
        self.live_area.is_none()
            && self.stats.is_none()
            && self.plot.is_none()
            && self.gifs.iter().all(Option::is_none)
    }

    /// Takes a sample. A second one of the same generation is ignored.
    pub(super) fn record(&mut self, board: &dyn Source) -> Result<()> {
        if let Some(area) = &mut self.live_area {
            area.include(board);
        }
        if self.stats.is_some() || self.plot.is_some() {
            let (generation, population) = (board.generation(), exact_population(board));
            if let Some((plot, _)) = &mut self.plot {
                plot.record(generation, population);
            }
            write_or_drop(&mut self.stats, |stats| Ok(stats.record(generation, population)?))?;
        }
        self.gifs.iter_mut().try_for_each(|gif| write_or_drop(gif, |gif| gif.add(board)))
    }

    /// Completes every file, even if others fail.
    pub(super) fn finish(self) -> Vec<Result<()>> {
        let stats = self
            .stats
            .map(|(stats, to)| stats.finish().and_then(|mut out| out.flush()).during(|| to.task()));
        let plot = self.plot.map(|(plot, to)| to.replace(|out| Ok(plot.write_svg(out)?)));
        let gifs = (self.gifs.into_iter().flatten()).map(|(gif, to)| {
            gif.finish().and_then(|pending| Ok(pending.commit()?)).during(|| to.task())
        });
        stats.into_iter().chain(plot).chain(gifs).collect()
    }
}

/// Statistics are written in place, so that they can be read during the run and survive a kill.
fn open_stats(to: &Destination) -> io::Result<Box<dyn Write>> {
    Ok(match to {
        Destination::Stdout if cfg!(unix) => {
            Box::new(LineFile::new(SafeFile::in_place("/dev/fd/1")?))
        }
        Destination::Stdout => Box::new(io::stdout()),
        Destination::File(path) => Box::new(LineFile::new(SafeFile::in_place(path)?)),
    })
}

fn write_or_drop<T>(
    recording: &mut Recording<'_, T>,
    write: impl FnOnce(&mut T) -> bitlife_io::Result<()>,
) -> Result<()> {
    let Some((writer, to)) = recording else { return Ok(()) };
    write(writer).during(|| to.task()).inspect_err(|_| *recording = None)
}
