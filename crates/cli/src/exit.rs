//! How a result becomes a message and an exit code.

use std::process::ExitCode;
use std::{error, fmt, io};

use crate::terminal;

const FAILED: u8 = 1;
const USAGE: u8 = 2;
pub(crate) const INTERRUPTED: u8 = 130;

/// Options that make no sense together.
#[derive(Debug)]
pub(crate) struct Usage(pub(crate) String);

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl error::Error for Usage {}

/// A signal stopped the work, and all that had to be said or saved has been.
#[derive(Debug)]
pub(crate) struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl error::Error for Interrupted {}

/// Prints the error, if it deserves a message, and chooses the exit code.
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
        if error.is::<Usage>() { USAGE } else { FAILED }.into()
    }
}

/// Help and the version come this way too.
fn report_clap(error: &clap::Error) -> ExitCode {
    let hazardous = std::env::args_os().any(|a| a.to_string_lossy().contains(terminal::is_hazard));
    if hazardous && error.use_stderr() {
        // Clap would quote the argument as it is.
        error.to_string().lines().for_each(terminal::note);
    } else if let Err(cause) = error.print()
        && !error.use_stderr()
    {
        return report(Err(anyhow::Error::from(cause).context(terminal::STDOUT_FAILURE)));
    }
    if error.use_stderr() { USAGE.into() } else { ExitCode::SUCCESS }
}

/// Whether the cause is that whoever read our output has had enough.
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
