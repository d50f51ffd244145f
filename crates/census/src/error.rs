//! The crate's error type, and stepping that can be interrupted.

use std::ops::{ControlFlow, Range};

use bitlife_core::{Rule, Universe};

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Is called many times a second during long work, which stops once it returns true.
pub type Interrupted<'a> = &'a dyn Fn() -> bool;

/// An error from this crate.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An error of the engine.
    #[error(transparent)]
    Core(#[from] bitlife_core::Error),
    /// The rule has B0.
    #[error("under a rule with B0 empty space comes alive, so there are no separate objects")]
    B0,
    /// The work was interrupted before it had a result.
    #[error("interrupted")]
    Interrupted,
    /// The pattern does not have the period that was given.
    #[error("the pattern does not come back after {0} generations")]
    NotThePeriod(u64),
    /// The text names no [`Symmetry`](crate::Symmetry).
    #[error("{0:?} is not a symmetry; choose from {all}", all = crate::Symmetry::names())]
    UnknownSymmetry(String),
    /// The text is no [`SoupName`](crate::SoupName).
    #[error("{0:?} is not a soup's name, such as C1/k_test123")]
    NotASoupName(String),
    /// A report belongs to another search.
    #[error("it is from another search: its {what} is {found:?}, not {expected:?}")]
    #[non_exhaustive]
    OtherSearch {
        /// `prefix`, `rule` or `symmetry`.
        what: &'static str,
        /// The report's.
        found: String,
        /// The search's.
        expected: String,
    },
    /// A report has soups that are counted already.
    #[error("soups {} to {} would be counted twice", .0.start, .0.end - 1)]
    CountedTwice(Range<u64>),
    /// A report contradicts itself, or is of a later version.
    #[error("it is not a valid report of a search: {0}")]
    BadReport(&'static str),
}

pub(crate) fn refuse_b0(rule: Rule) -> Result<()> {
    if rule.lives([[false; 3]; 3]) { Err(Error::B0) } else { Ok(()) }
}

pub(crate) fn check(interrupted: Interrupted<'_>) -> Result<()> {
    if interrupted() { Err(Error::Interrupted) } else { Ok(()) }
}

/// Makes all of the generations, or fails.
pub(crate) fn step(
    universe: &mut Universe,
    generations: u64,
    interrupted: Interrupted<'_>,
) -> Result<()> {
    let first = universe.generation();
    universe.step_watched(generations, |_| match interrupted() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    })?;
    if universe.generation() - first < generations {
        Err(Error::Interrupted)
    } else {
        check(interrupted)
    }
}
