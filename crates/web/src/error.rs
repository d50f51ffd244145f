//! Why a request fails.

use std::error::Error as _;

use bitlife_io::with_commas;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Run(bitlife_run::Error),
    #[error("{0}")]
    Unreadable(String),
    #[error("it would take more than {} bytes, which is the limit for {what}; {advice}", with_commas(*limit))]
    TooLong { limit: u64, what: &'static str, advice: &'static str },
    #[error("the last file is still on its way")]
    Congested,
    #[error("there are no live cells")]
    NoCells,
    #[error("the board is out of view")]
    OutOfView,
}

impl<E: Into<bitlife_run::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        Self::Run(error.into())
    }
}

impl Error {
    /// The error and its causes, joined as on the command line.
    pub(crate) fn message(&self) -> String {
        let causes = std::iter::successors(self.source(), |&cause| cause.source());
        causes.fold(self.to_string(), |text, cause| format!("{text}: {cause}"))
    }

    /// Whether the user has stopped the work.
    pub(crate) fn is_stop(&self) -> bool {
        use bitlife_run::Error::{Census, Interrupted};
        matches!(self, Self::Run(error) if matches!(error.root(), Interrupted | Census(bitlife_census::Error::Interrupted)))
    }
}
