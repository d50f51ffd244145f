//! Takes a run's samples, and hands each to the recordings that are due.

use bitlife_core::Rect;
use bitlife_io::Source;
use bitlife_io::stats::{Measure, Measured};

use super::every::Schedule;
use crate::caveat::Caveat;
use crate::error::Result;
use crate::output::Output;
use crate::simulation::{Simulation, exact_population};

/// One generation of a run.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Sample<'a> {
    /// The cells.
    pub board: &'a dyn Source,
    /// Its generation number.
    pub generation: u64,
    /// The population, and the plan's other measures.
    pub measured: Measured,
}

impl std::fmt::Debug for Sample<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sample").field("generation", &self.generation).finish_non_exhaustive()
    }
}

/// An output that has been written, and its caveats.
pub(super) type Written<'a> = Option<(&'a Output, Vec<Caveat>)>;

/// Something that is made from samples. It gets each generation at most once.
pub(super) trait Recording<'a> {
    /// Whether it reads [`Sample::measured`].
    fn is_measured(&self) -> bool {
        true
    }

    fn record(&mut self, sample: &Sample<'_>) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<Written<'a>> {
        Ok(None)
    }
}

impl<F: FnMut(&Sample<'_>) -> Result<()>> Recording<'_> for F {
    fn record(&mut self, sample: &Sample<'_>) -> Result<()> {
        self(sample)
    }
}

struct Track<'a> {
    recording: Box<dyn Recording<'a> + 'a>,
    schedule: Schedule,
    /// The generation of its latest sample, and of its next.
    latest: Option<u64>,
    due: u64,
}

#[derive(Default)]
pub(super) struct Recorder<'a> {
    /// One that fails is dropped, so that the others can still be completed.
    tracks: Vec<Track<'a>>,
    measures: &'a [Measure],
    /// The latest generation that was measured, and its population.
    latest: Option<(u64, u128)>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(measures: &'a [Measure]) -> Self {
        Self { measures, ..Self::default() }
    }

    pub(super) fn add(&mut self, schedule: Schedule, recording: impl Recording<'a> + 'a) {
        self.tracks.push(Track { recording: Box::new(recording), schedule, latest: None, due: 0 });
    }

    /// Whether the steps must count births and deaths.
    pub(super) fn needs_changes(&self) -> bool {
        self.measures.iter().any(|measure| matches!(measure, Measure::Births | Measure::Deaths))
    }

    /// The generation of the next sample, unless nothing needs any.
    pub(super) fn due(&self) -> Option<u64> {
        self.tracks.iter().map(|track| track.due).min()
    }

    /// Makes every recording due, for the run's last generation.
    pub(super) fn make_all_due(&mut self) {
        self.tracks.iter_mut().for_each(|track| track.due = 0);
    }

    /// Samples for the recordings that are due. After an error, it can be called again for the rest.
    pub(super) fn record(&mut self, simulation: &dyn Simulation) -> Result<()> {
        let (board, generation) = (simulation.board(), simulation.board().generation());
        let is_due =
            |track: &Track<'_>| track.due <= generation && track.latest != Some(generation);
        let is_measured = self.tracks.iter().any(|it| is_due(it) && it.recording.is_measured());
        let measured = if is_measured { self.measure(simulation) } else { Measured::default() };
        while let Some(index) = self.tracks.iter().position(is_due) {
            let track = &mut self.tracks[index];
            (track.latest, track.due) = (Some(generation), track.schedule.after(generation));
            let recorded = track.recording.record(&Sample { board, generation, measured });
            recorded.inspect_err(|_| drop(self.tracks.remove(index)))?;
        }
        Ok(())
    }

    fn measure(&mut self, simulation: &dyn Simulation) -> Measured {
        let (board, changes) = (simulation.board(), simulation.changes());
        let before =
            self.latest.filter(|&(latest, _)| latest.checked_add(1) == Some(board.generation()));
        let mut measured = Measured::from(match before.zip(changes) {
            Some(((_, population), changes)) => population + changes.births - changes.deaths,
            None => exact_population(board),
        });
        self.latest = Some((board.generation(), measured.population));
        measured.changes = changes;
        let (bounds, has_density) =
            (board.grid().bounds(), self.measures.contains(&Measure::Density));
        if self.measures.contains(&Measure::BoundingBox) || has_density && bounds.is_none() {
            measured.bounding_box = board.bounding_box().unwrap_or_default();
        }
        if has_density {
            let Rect { width, height, .. } = bounds.unwrap_or(measured.bounding_box);
            measured.density = measured.population as f64 / (width as f64 * height as f64).max(1.0);
        }
        measured
    }

    /// Completes every recording, even if others fail.
    pub(super) fn finish(self) -> impl Iterator<Item = Result<Written<'a>>> {
        self.tracks.into_iter().map(|track| track.recording.finish())
    }
}
