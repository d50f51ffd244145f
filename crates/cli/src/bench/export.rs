//! Where the results go.

use std::io::Write;

use anyhow::{Result, bail};

use super::report::Report;
use super::{Args, csv, plot, table};
use crate::destination::Destination;
use crate::exit::Usage;
use crate::{naming, terminal};

/// A form of the report for programs, or for the eye.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Form {
    Json,
    Csv,
    Plot,
}

impl Form {
    fn render(self, report: &Report) -> Result<String> {
        match self {
            Self::Json => Ok(serde_json::to_string(report)?),
            Self::Csv => csv::render(report),
            Self::Plot => plot::render(report),
        }
    }
}

/// The outputs that were asked for.
#[derive(Debug)]
pub(super) struct Exports {
    /// What goes to standard output instead of the table.
    printed: Option<Form>,
    files: Vec<(Form, Destination)>,
}

impl Exports {
    /// Reports now whatever would stop the results from being written later.
    pub(super) fn new(args: &Args) -> Result<Self> {
        args.plot.iter().try_for_each(|path| naming::check_plot(path))?;
        args.csv.iter().try_for_each(|path| naming::check_uncompressed("--csv", path))?;
        let mut exports = Self { printed: args.json.then_some(Form::Json), files: Vec::new() };
        for (form, path) in [(Form::Csv, &args.csv), (Form::Plot, &args.plot)] {
            let Some(destination) = path.as_deref().map(Destination::new) else { continue };
            destination.check()?;
            if exports.files.iter().any(|(_, other)| other.collides_with(&destination)) {
                bail!(Usage("--csv and --plot need different files".into()));
            } else if destination != Destination::Stdout {
                exports.files.push((form, destination));
            } else if exports.printed.replace(form).is_some() {
                let message = "only one of --json, --csv and --plot can use standard output";
                bail!(Usage(message.into()));
            }
        }
        Ok(exports)
    }

    /// Writes every output. One that fails does not cost the others.
    pub(super) fn write(&self, report: &Report) -> Result<()> {
        let mut outcome = Ok(());
        for (form, file) in &self.files {
            let saved = file.replace(|draft| Ok(draft.write_all(form.render(report)?.as_bytes())?));
            outcome = outcome.and(saved);
        }
        outcome.and(self.print(report))
    }

    /// Prints the table, on standard error if standard output is promised to another form.
    pub(super) fn print_table(&self, report: &Report) -> Result<()> {
        match self.printed {
            None => terminal::print(table::render(report)),
            Some(_) => terminal::print_aside(table::render(report)),
        }
    }

    fn print(&self, report: &Report) -> Result<()> {
        if self.printed != Some(Form::Json) {
            self.print_table(report)?;
        }
        if let Some(form) = self.printed {
            terminal::print(form.render(report)?.trim_end())?;
        }
        Ok(())
    }
}
