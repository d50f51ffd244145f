//! Loads a board, and prints the notes and warnings that go with loading.

use std::io::{self, IsTerminal};

use bitlife_core::Universe;
use bitlife_run::{Input, Origin, Resources, Start};

use super::advice::Advise;
use super::terminal;

pub(crate) fn load(start: &Start, resources: &Resources) -> anyhow::Result<(Universe, Origin)> {
    announce_stdin(start);
    start.load(resources).advise(resources).inspect(|(_, origin)| print_warnings(origin))
}

/// Prints a note if the pattern is about to be read from the keyboard, which would otherwise look
/// like a hang.
pub(crate) fn announce_stdin(start: &Start) {
    if start.inputs().any(|input| *input == Input::Stdin) && io::stdin().is_terminal() {
        terminal::note("reading a pattern from the terminal; end it with Ctrl-D");
    }
}

pub(crate) fn print_warnings(origin: &Origin) {
    for (name, warning) in &origin.warnings {
        terminal::warn(format_args!("{name}: {warning}"));
    }
    for (name, rule) in &origin.other_rules {
        terminal::warn(format_args!("{name}: its rule {rule} is not the board's, which is used"));
    }
}
