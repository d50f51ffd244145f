//! What a run is to do.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use crate::destination::Destination;
use crate::error::{Error, Result};
use crate::output::{FRAME_DELAY, Output};

/// How far to run a board, and what to keep of it. [`carry_out`](Self::carry_out) does that.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Plan {
    /// Where the run ends, unless something stops it earlier.
    pub goal: Goal,
    /// Whether it also ends when the cells repeat.
    pub until_cycle: bool,
    /// These get the last board, or a GIF the whole run.
    pub outputs: Vec<Output>,
    /// How long a GIF shows each picture: 80 ms by default.
    pub frame_delay: Duration,
    /// Gets the generation and the population as CSV. A file is written in place, as the run goes.
    pub stats: Option<Destination>,
    /// Gets the population's curve as SVG.
    pub plot: Option<Destination>,
    /// The generations between two samples for the statistics, the plot and a GIF: 1 by default.
    pub every: NonZeroU64,
    /// Is saved from time to time, and at the end.
    pub checkpoint: Option<Checkpoint>,
}

/// Where a run ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// After so many generations.
    Advance(u64),
    /// At this generation.
    Reach(u64),
    /// Only when something stops it.
    Open,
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
    /// One in this file, saved this often.
    pub fn new(path: impl Into<PathBuf>, interval: Duration) -> Self {
        Self { path: path.into(), interval }
    }
}

impl Plan {
    /// A run that writes nothing.
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            until_cycle: false,
            outputs: Vec::new(),
            frame_delay: FRAME_DELAY,
            stats: None,
            plot: None,
            every: NonZeroU64::MIN,
            checkpoint: None,
        }
    }

    /// Finds out before a board is even loaded whether its files could be written.
    ///
    /// # Errors
    /// For the first that could not.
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
                generation.checked_add(count).ok_or(Error::TooFar { generation })
            }
            Self::Reach(goal) if goal < generation => Err(Error::PastGoal { generation, goal }),
            Self::Reach(goal) => Ok(goal),
            Self::Open => Ok(u64::MAX),
        }
    }
}
