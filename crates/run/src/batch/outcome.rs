//! What a run tells its caller, as it goes and at its end.

use std::time::Duration;

use bitlife_census::Fate;
use bitlife_core::Engine;

use super::survey::HistoryShape;
use crate::caveat::Caveat;
use crate::error::Error;
use crate::output::Output;

/// Something that a front end may want to show.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The stepping begins.
    #[non_exhaustive]
    Began {
        /// The board's generation.
        first: u64,
        /// The generation at which the run will end, unless the goal is
        /// [`Unlimited`](crate::Goal::Unlimited).
        last: Option<u64>,
    },
    /// The stepping has made progress. This is sent many times a second, and with every sample.
    #[non_exhaustive]
    Reached {
        /// The last complete generation.
        generation: u64,
        /// The engine in use.
        engine: Engine,
    },
    /// The live cells of a pattern file have reached a dead edge, so the result may differ from the
    /// infinite plane's. This is sent at most once.
    TouchedEdge,
    /// The statistics or the plot count the stored cells, which under this emulated B0 rule are
    /// those that differ from the background. This is sent at most once, at the start.
    CountsStoredCells,
    /// The history will have this shape. This is sent at most once, at the start.
    History(HistoryShape),
    /// The stepping has ended, and the saving begins.
    #[non_exhaustive]
    Ended {
        /// The board's generation.
        generation: u64,
        /// Why it ended.
        stop: &'a Stop,
    },
    /// An output has been written.
    #[non_exhaustive]
    Wrote {
        /// The output.
        output: &'a Output,
        /// What [`Output::write`] returned.
        caveats: &'a [Caveat],
    },
}

/// Why the stepping ended. In every case the board is at a complete generation.
#[derive(Debug)]
#[non_exhaustive]
pub enum Stop {
    /// It reached its goal.
    Done,
    /// What the plan waits for has come, or never will.
    Fate(Fate),
    /// It was asked to stop.
    Interrupted,
    /// Stepping failed, or a sample or a checkpoint could not be written.
    Failed(Error),
}

impl Stop {
    /// The fate, if it has been found.
    pub fn fate(&self) -> Option<Fate> {
        if let Self::Fate(fate) = self { Some(*fate) } else { None }
    }

    /// One word for it: `done`, `stable`, `cycle`, `endless`, `interrupted` or `error`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Fate(Fate::Stable { .. }) => "stable",
            Self::Fate(Fate::Cycle { .. }) => "cycle",
            Self::Fate(_) => "endless",
            Self::Interrupted => "interrupted",
            Self::Failed(_) => "error",
        }
    }
}

/// How a run went.
#[derive(Debug)]
#[non_exhaustive]
#[must_use = "the run may have failed"]
pub struct Outcome {
    /// Why it ended.
    pub stop: Stop,
    /// The number of generations that it advanced.
    pub generations: u64,
    /// The time spent stepping, without sampling and saving.
    pub stepping: Duration,
    /// An error for each file that could not be written at the end. All other files were written.
    pub failures: Vec<Error>,
}
