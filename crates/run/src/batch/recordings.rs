//! The files that are made from a run's samples: statistics, a plot, GIFs and a history.

use std::io::{self, Write};

use bitlife_core::{Grid, Rule};
use bitlife_io::picture::GifWriter;
use bitlife_io::stats::{PopulationPlot, StatsWriter};
use bitlife_io::{HistoryWriter, SafeFile};

use super::line_file::LineFile;
use super::recorder::{Recording, Sample, Written};
use crate::caveat::Caveat;
use crate::destination::{Destination, PendingOutput};
use crate::error::{During, Result};
use crate::output::Output;

/// Statistics are written in place, so that they can be read during the run and survive a kill.
pub(super) fn open_stats(to: &Destination) -> io::Result<Box<dyn Write>> {
    Ok(match to {
        Destination::Stdout if cfg!(unix) => {
            Box::new(LineFile::new(SafeFile::in_place("/dev/fd/1")?))
        }
        Destination::Stdout => Box::new(io::stdout()),
        Destination::File(path) => Box::new(LineFile::new(SafeFile::in_place(path)?)),
    })
}

pub(super) struct Stats<'a, W: Write>(pub(super) StatsWriter<W>, pub(super) &'a Destination);

impl<'a, W: Write> Recording<'a> for Stats<'_, W> {
    fn record(&mut self, sample: &Sample<'_>) -> Result<()> {
        self.0.record(sample.generation, sample.measured).during(|| self.1.task())
    }

    fn finish(self: Box<Self>) -> Result<Written<'a>> {
        self.0.finish().and_then(|mut out| out.flush()).during(|| self.1.task()).map(|()| None)
    }
}

pub(super) fn title(name: &str, rule: Rule, grid: Grid) -> String {
    format!("{name} · {rule}{grid}")
}

pub(super) struct Plot<'a>(pub(super) PopulationPlot, pub(super) &'a Destination);

impl<'a> Recording<'a> for Plot<'_> {
    fn record(&mut self, sample: &Sample<'_>) -> Result<()> {
        self.0.record(sample.generation, sample.measured);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Written<'a>> {
        self.1.replace(|out| Ok(self.0.write_svg(out)?)).map(|()| None)
    }
}

pub(super) struct Gif<'a> {
    pub(super) writer: GifWriter<PendingOutput>,
    pub(super) output: &'a Output,
    pub(super) caveats: Vec<Caveat>,
}

impl<'a> Recording<'a> for Gif<'a> {
    fn is_measured(&self) -> bool {
        false
    }

    fn record(&mut self, sample: &Sample<'_>) -> Result<()> {
        self.writer.add(sample.board).during(|| self.output.destination.task())
    }

    fn finish(self: Box<Self>) -> Result<Written<'a>> {
        let Self { writer, output, caveats } = *self;
        let written = writer.finish().and_then(|pending| Ok(pending.commit()?));
        written.during(|| output.destination.task()).map(|()| Some((output, caveats)))
    }
}

pub(super) struct History<'a>(pub(super) HistoryWriter<PendingOutput>, pub(super) &'a Destination);

impl<'a> Recording<'a> for History<'_> {
    fn is_measured(&self) -> bool {
        false
    }

    fn record(&mut self, sample: &Sample<'_>) -> Result<()> {
        self.0.add(sample.board).during(|| self.1.task())
    }

    fn finish(self: Box<Self>) -> Result<Written<'a>> {
        let Self(writer, to) = *self;
        let complete = || {
            let (header, mut pending) = (writer.corrected_header(), writer.finish()?);
            header.iter().try_for_each(|header| pending.overwrite_start(header))?;
            pending.commit()
        };
        complete().during(|| to.task()).map(|()| None)
    }
}
