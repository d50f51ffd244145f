//! How a result becomes a message and an exit code.

use std::process::ExitCode;
use std::{error, io};

use super::terminal;

const FAILED: u8 = 1;
const USAGE: u8 = 2;
pub(crate) const INTERRUPTED: u8 = 130;

/// Invalid or contradictory options. The exit code is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct UsageError(pub(crate) String);

/// Fails with a usage error unless `condition` holds.
pub(crate) fn require(condition: bool, message: &str) -> Result<(), UsageError> {
    if condition { Ok(()) } else { Err(UsageError(message.into())) }
}

/// A signal stopped the work. All messages and files have already been written.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Interrupted;

/// Prints the error, unless it is an interruption or a closed pipe, and returns the exit code.
pub(crate) fn report(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if let Some(error) = error.downcast_ref::<clap::Error>() {
        report_clap(error)
    } else if error.is::<Interrupted>() {
        INTERRUPTED.into()
    } else if is_closed_pipe(&error) {
        ExitCode::SUCCESS
    } else {
        terminal::error(&error);
        if error.is::<UsageError>() { USAGE } else { FAILED }.into()
    }
}

/// Clap also returns `--help` and `--version` as errors.
fn report_clap(error: &clap::Error) -> ExitCode {
    let has_controls =
        std::env::args_os().any(|a| a.to_string_lossy().contains(terminal::needs_escape));
    if has_controls && error.use_stderr() {
        // Clap would print the argument without escaping its control characters.
        error.to_string().lines().for_each(terminal::note);
    } else if let Err(cause) = error.print()
        && !error.use_stderr()
    {
        return report(Err(anyhow::Error::from(cause).context(terminal::STDOUT_FAILURE)));
    }
    if error.use_stderr() { USAGE.into() } else { ExitCode::SUCCESS }
}

/// Whether the error is that the reader of our output has closed the pipe.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().filter_map(as_io).any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn as_io<'a>(cause: &'a (dyn error::Error + 'static)) -> Option<&'a io::Error> {
    let file_error = match cause.downcast_ref().map(bitlife_run::Error::root) {
        Some(bitlife_run::Error::Io(error)) => Some(error),
        _ => cause.downcast_ref(),
    };
    match file_error.map(bitlife_io::Error::kind) {
        Some(bitlife_io::ErrorKind::Io(cause)) => Some(cause),
        _ => cause.downcast_ref(),
    }
}
