//! Keeps binary output away from a terminal.

use std::io::{self, IsTerminal};

use bitlife_io::Format;
use bitlife_run::{Destination, Output, OutputKind};

use crate::messages::exit::{UsageError, require};

const BINARY: &str = "this format is binary; send it to a file or a pipe, not to the terminal";

/// What standard output is connected to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stdout {
    Terminal,
    /// A file or a pipe. Also used with `--mpi`, because `mpirun` gives each rank a terminal even
    /// when the job's output is redirected.
    Elsewhere,
}

impl Stdout {
    pub(crate) fn detect() -> Self {
        if io::stdout().is_terminal() { Self::Terminal } else { Self::Elsewhere }
    }

    fn is_garbled_by(self, output: &Output) -> bool {
        let is_text = matches!(output.kind(), OutputKind::Cells(format) if !format.is_binary());
        self == Self::Terminal && *output.destination() == Destination::Stdout && !is_text
    }

    pub(crate) fn check(self, output: &Output) -> Result<(), UsageError> {
        require(!self.is_garbled_by(output), BINARY)
    }

    pub(crate) fn check_binary(self, to: &Destination) -> Result<(), UsageError> {
        require(self != Self::Terminal || *to != Destination::Stdout, BINARY)
    }

    /// Gives `output` the input's format if it has none of its own, unless that would write binary
    /// data to a terminal.
    pub(crate) fn with_input_format(self, output: &Output, input: Option<Format>) -> Output {
        let like = output.clone().or_input_format(input);
        if self.is_garbled_by(&like) { output.clone() } else { like }
    }
}
