//! Writes the results: as a table, JSON, CSV or a plot.

mod csv;
mod plot;
mod table;

use anyhow::Result;
use bitlife_run::Destination;

use super::args::Args;
use super::report::Report;
use crate::args::file_names;
use crate::messages::exit::require;
use crate::messages::terminal;

/// An output other than the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum ExportFormat {
    Json,
    Csv,
    Plot,
}

impl ExportFormat {
    /// Only a plot can show several reports. The other formats are never used with `--compare`.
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
pub(crate) struct Exports {
    /// What goes to standard output instead of the table.
    printed: Option<ExportFormat>,
    files: Vec<(ExportFormat, Destination)>,
}

impl Exports {
    /// Checks, before any timing, that the results can be written.
    pub(crate) fn new(args: &Args) -> Result<Self> {
        args.plot.iter().try_for_each(|path| file_names::check_svg("--plot", path))?;
        args.csv.iter().try_for_each(|path| file_names::check_uncompressed("--csv", path))?;
        let mut exports =
            Self { printed: args.json.then_some(ExportFormat::Json), files: Vec::new() };
        for (format, path) in [(ExportFormat::Csv, &args.csv), (ExportFormat::Plot, &args.plot)] {
            let Some(destination) = path.as_deref().map(Destination::new) else { continue };
            destination.check()?;
            let is_taken = exports.files.iter().any(|(_, other)| other.collides_with(&destination));
            require(!is_taken, "--csv and --plot need different files")?;
            if destination == Destination::Stdout {
                let message = "only one of --json, --csv and --plot can use standard output";
                require(exports.printed.replace(format).is_none(), message)?;
                continue;
            }
            let mut inputs = args.compare.iter().chain(&args.pattern).map(Destination::new);
            let is_input = inputs.any(|input| input.collides_with(&destination));
            require(!is_input, "the results would replace an input file")?;
            exports.files.push((format, destination));
        }
        Ok(exports)
    }

    /// Writes every output, even if one of them fails.
    pub(crate) fn write(&self, reports: &[Report]) -> Result<()> {
        let mut outcome = Ok(());
        for (format, file) in &self.files {
            let save =
                |text: String| Ok(file.replace(|draft| Ok(draft.write_all(text.as_bytes())?))?);
            let saved = format.render(reports).and_then(save);
            outcome = outcome.and(saved);
        }
        outcome.and(self.print(reports))
    }

    /// Prints the table, on standard error if another format uses standard output.
    pub(crate) fn print_table(&self, reports: &[Report]) -> Result<()> {
        match self.printed {
            None => terminal::print(table::render(reports)),
            Some(_) => terminal::print_to_stderr(table::render(reports)),
        }
    }

    fn print(&self, reports: &[Report]) -> Result<()> {
        if self.printed != Some(ExportFormat::Json) {
            self.print_table(reports)?;
        }
        if let Some(format) = self.printed {
            terminal::print(format.render(reports)?.trim_end())?;
        }
        Ok(())
    }
}
