//! Loading a board, with what the user should hear about that.

use std::io::{self, IsTerminal};

use bitlife_core::Universe;
use bitlife_run::{Input, Origin, Resources, Start};

use crate::advice::Advise;
use crate::terminal;

pub(crate) fn load(start: &Start, resources: &Resources) -> anyhow::Result<(Universe, Origin)> {
    announce(start);
    start.load(resources).advise(resources).inspect(|(_, origin)| warn(origin))
}

/// Says why nothing seems to happen, if the keyboard is about to be read.
pub(crate) fn announce(start: &Start) {
    if start.inputs().any(|input| *input == Input::Stdin) && io::stdin().is_terminal() {
        terminal::note("reading a pattern from the terminal; end it with Ctrl-D");
    }
}

pub(crate) fn warn(origin: &Origin) {
    for (name, warning) in &origin.warnings {
        terminal::warn(format_args!("{name}: {warning}"));
    }
    for (name, rule) in &origin.other_rules {
        terminal::warn(format_args!("{name}: its rule {rule} is not the board's, which is used"));
    }
}
