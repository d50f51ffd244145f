//! What the command line adds to an output: checks of its name and of the terminal, and warnings.

use std::io::{self, IsTerminal};
use std::path::Path;

use bitlife_io::Format;
use bitlife_run::{Destination, Kind, Output};

use crate::exit::Usage;
use crate::naming;

/// Refuses a name that promises what would not be written.
pub(crate) fn named(path: &Path, kind: Option<Kind>) -> Result<Output, Usage> {
    let output = match kind {
        Some(kind) => Output::new(path).with_kind(kind),
        None => naming::check_foreign(path).map(|()| Output::new(path))?,
    };
    if is_picture(&output) {
        naming::check_uncompressed("a picture", path)?;
    }
    Ok(output)
}

pub(crate) fn is_picture(output: &Output) -> bool {
    !matches!(output.kind(), Kind::Cells(_))
}

/// What standard output leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stdout {
    Terminal,
    /// Also for a rank, to which `mpirun` shows a terminal wherever the job's output goes.
    Elsewhere,
}

impl Stdout {
    pub(crate) fn detect() -> Self {
        if io::stdout().is_terminal() { Self::Terminal } else { Self::Elsewhere }
    }

    fn is_garbled_by(self, output: &Output) -> bool {
        let is_text = matches!(output.kind(), Kind::Cells(format) if !format.is_binary());
        self == Self::Terminal && *output.destination() == Destination::Stdout && !is_text
    }

    pub(crate) fn check(self, output: &Output) -> Result<(), Usage> {
        let text = "this format is binary; send it to a file or a pipe, not to the terminal";
        if self.is_garbled_by(output) { Err(Usage(text.into())) } else { Ok(()) }
    }

    /// Gives an output the input's format if it has no other, unless that would garble a terminal.
    pub(crate) fn like_input(self, output: &Output, input: Option<Format>) -> Output {
        let like = output.clone().or_like(input);
        if self.is_garbled_by(&like) { output.clone() } else { like }
    }
}
