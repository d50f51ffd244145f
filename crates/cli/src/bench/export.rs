//! Where the results go.

use anyhow::{Result, bail};
use bitlife_run::Destination;

use super::report::Report;
use super::{Args, csv, plot, table};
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
    /// Only a plot is made of several reports.
    fn render(self, reports: &[Report]) -> Result<String> {
        match self {
            Self::Json => Ok(serde_json::to_string(&reports[0])?),
            Self::Csv => csv::render(&reports[0]),
            Self::Plot => plot::render(reports),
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
            let mut inputs = args.compare.iter().chain(&args.pattern).map(Destination::new);
            if destination != Destination::Stdout
                && inputs.any(|input| input.collides_with(&destination))
            {
                bail!(Usage("the results would replace an input file".into()));
            }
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
    pub(super) fn write(&self, reports: &[Report]) -> Result<()> {
        let mut outcome = Ok(());
        for (form, file) in &self.files {
            let save =
                |text: String| Ok(file.replace(|draft| Ok(draft.write_all(text.as_bytes())?))?);
            let saved = form.render(reports).and_then(save);
            outcome = outcome.and(saved);
        }
        outcome.and(self.print(reports))
    }

    /// Prints the table, on standard error if standard output is promised to another form.
    pub(super) fn print_table(&self, reports: &[Report]) -> Result<()> {
        match self.printed {
            None => terminal::print(table::render(reports)),
            Some(_) => terminal::print_aside(table::render(reports)),
        }
    }

    fn print(&self, reports: &[Report]) -> Result<()> {
        if self.printed != Some(Form::Json) {
            self.print_table(reports)?;
        }
        if let Some(form) = self.printed {
            terminal::print(form.render(reports)?.trim_end())?;
        }
        Ok(())
    }
}
