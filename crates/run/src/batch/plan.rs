//! What a run is to do.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use bitlife_census::Until;

use crate::destination::Destination;
use crate::error::{Error, Result};
use crate::output::{FRAME_DELAY, Output};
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
    /// Where to write the generation and the population as CSV. A file is written in place, during
    /// the run.
    pub stats: Option<Destination>,
    /// Where to write a plot of the population, as SVG.
    pub plot: Option<Destination>,
    /// The generations between two samples for the statistics, the plot and a GIF: 1 by default.
    pub every: NonZeroU64,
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
            every: NonZeroU64::MIN,
            checkpoint: None,
        }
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
        let others = [&checkpoint, &self.stats, &self.plot].into_iter().flatten();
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
