//! What a run is to do.

use std::path::PathBuf;
use std::time::Duration;

use bitlife_census::Until;
use bitlife_io::stats::Measure;

use super::every::Every;
use crate::destination::Destination;
use crate::error::{Error, Result};
use crate::output::{FRAME_DELAY, Output};
use crate::region::Region;
use crate::simulation::Simulation;

/// How far to run a board, and which files to write. [`carry_out`](Self::carry_out) runs it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Plan {
    /// Where the run ends, unless something stops it earlier.
    pub goal: Goal,
    /// What else ends it. With [`Goal::Unlimited`], so does seeing that this will never come.
    pub until: Option<Until>,
    /// Where to write the last generation. A GIF gets the whole run.
    pub outputs: Vec<Output>,
    /// How long a GIF shows each picture: 80 ms by default.
    pub frame_delay: Duration,
    /// Where to write the generation and the measures as CSV. A file is written in place, during
    /// the run.
    pub stats: Option<Destination>,
    /// Where to write a plot of the measures, as SVG.
    pub plot: Option<Destination>,
    /// What the statistics and the plot have besides the population.
    pub measures: Vec<Measure>,
    /// Where to write the cells of every sample.
    pub history: Option<History>,
    /// The spacing of the samples for the statistics, the plot, the history and a GIF.
    pub every: Every,
    /// A snapshot that is saved at intervals, and at the end.
    pub checkpoint: Option<Checkpoint>,
}

/// Where a run ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// After this number of generations.
    Advance(u64),
    /// At this generation.
    Reach(u64),
    /// Only when something stops it.
    Unlimited,
}

/// The cells of a run's samples, as a `.npy` array with the axes time, y and x.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct History {
    /// Its file.
    pub destination: Destination,
    /// Unless this is a rectangle, the array covers a finite side, and all the live cells along an
    /// infinite one.
    pub region: Region,
}

impl History {
    /// A history of this region.
    pub fn new(destination: Destination, region: Region) -> Self {
        Self { destination, region }
    }
}

/// A snapshot from which a run can be resumed.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checkpoint {
    /// Its file.
    pub path: PathBuf,
    /// The time from the end of one save to the start of the next.
    pub interval: Duration,
}

impl Checkpoint {
    /// A checkpoint at `path` that is saved every `interval`.
    pub fn new(path: impl Into<PathBuf>, interval: Duration) -> Self {
        Self { path: path.into(), interval }
    }
}

impl Plan {
    /// A run that writes nothing.
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            until: None,
            outputs: Vec::new(),
            frame_delay: FRAME_DELAY,
            stats: None,
            plot: None,
            measures: Vec::new(),
            history: None,
            every: Every::Auto,
            checkpoint: None,
        }
    }

    /// The last generation of a run from `first`, if only a failure or an interruption can end it sooner.
    pub(super) fn known_last(&self, first: u64) -> Option<u64> {
        self.goal.last(first).ok().filter(|_| self.until.is_none() && self.goal != Goal::Unlimited)
    }

    /// Makes the simulation stop at what the plan waits for.
    pub(super) fn start_search(&self, simulation: &mut dyn Simulation, last: u64) -> Result<()> {
        let limit = (self.goal != Goal::Unlimited).then_some(last);
        self.until.map_or(Ok(()), |until| simulation.stop_at_fate(until, limit))
    }

    /// Checks that the files can be written. It needs no board, so it can be called before loading
    /// one.
    ///
    /// # Errors
    /// For the first file that cannot be written.
    pub fn check_destinations(&self) -> Result<()> {
        self.outputs.iter().try_for_each(Output::check_name)?;
        let checkpoint = self.checkpoint.as_ref().map(|it| Destination::File(it.path.clone()));
        let history = self.history.as_ref().map(|it| it.destination.clone());
        let others = [&checkpoint, &self.stats, &self.plot, &history].into_iter().flatten();
        self.outputs.iter().map(Output::destination).chain(others).try_for_each(Destination::check)
    }
}

impl Goal {
    /// The last generation of a run that starts at `generation`.
    pub(crate) fn last(self, generation: u64) -> Result<u64> {
        match self {
            Self::Advance(count) => {
                generation.checked_add(count).ok_or(Error::GenerationOverflow { generation })
            }
            Self::Reach(goal) if goal < generation => Err(Error::PastGoal { generation, goal }),
            Self::Reach(goal) => Ok(goal),
            Self::Unlimited => Ok(u64::MAX),
        }
    }
}
