//! What a run tells its caller, as it goes and at its end.

use std::time::Duration;

use bitlife_core::{Cycle, Engine};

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
        /// The goal's, unless that is open.
        last: Option<u64>,
    },
    /// It goes on. This comes many times a second, and with every sample.
    #[non_exhaustive]
    Reached {
        /// The last complete generation.
        generation: u64,
        /// The engine at work.
        engine: Engine,
    },
    /// A pattern file's live cells have reached a dead edge, so that the result may differ from the
    /// infinite plane's. This comes at most once.
    TouchedEdge,
    /// The statistics or the plot count the stored cells, which under this B0 rule are those that
    /// differ from the background. This comes at most once, at the start.
    CountsStoredCells,
    /// The stepping has ended, and the saving begins.
    #[non_exhaustive]
    Ended {
        /// The board's generation.
        generation: u64,
        /// Why.
        stop: &'a Stop,
    },
    /// An output is written.
    #[non_exhaustive]
    Wrote {
        /// Which.
        output: &'a Output,
        /// As [`Output::write`] returns them.
        caveats: &'a [Caveat],
    },
}

/// Why the stepping ended. In every case the board stands at a complete generation.
#[derive(Debug)]
#[non_exhaustive]
pub enum Stop {
    /// It reached its goal.
    Done,
    /// The cells repeat.
    Cycle(Cycle),
    /// It was asked to stop.
    Interrupted,
    /// The board could not go on, or a sample or a checkpoint could not be written.
    Failed(Error),
}

/// How a run went.
#[derive(Debug)]
#[non_exhaustive]
#[must_use = "the run may have failed"]
pub struct Outcome {
    /// Why it ended.
    pub stop: Stop,
    /// The generations that it made.
    pub generations: u64,
    /// The time spent stepping, and on nothing else.
    pub stepping: Duration,
    /// What could not be saved afterwards. All else was.
    pub failures: Vec<Error>,
}
