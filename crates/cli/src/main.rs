//! The `bitlife` command: runs, converts, shows and benchmarks Life and other two-state rules.
//!
//! ```text
//! bitlife run --random 16384x16384 -g 1000
//! bitlife run --pattern gosper-gun -g 10000 -o after.rle
//! ```
//!
//! Each subcommand is a module with an `Args` and a `run`. To add one, name it in [`Command`].

// The subcommands.
mod bench;
mod census;
mod completions;
mod convert;
mod identify;
mod info;
mod patterns;
mod run;
mod search;
mod view;

// What they share.
mod args;
mod gpu;
mod hardware;
mod interrupt;
mod messages;
mod mpi;

use std::path::Path;
use std::process::ExitCode;
use std::sync::LazyLock;

use bitlife_core::Backend;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use crate::messages::exit;

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mpi = if cfg!(feature = "mpi") { ", with MPI" } else { "" };
    format!("{} ({} back end{mpi})", env!("CARGO_PKG_VERSION"), Backend::best())
});

const EXAMPLES: &str = "\
Examples:
  bitlife run --random 16384x16384 -g 1000     a soup on a torus, on every core
  bitlife run gun.rle -g 10000 -o after.rle    a pattern on the infinite plane
  bitlife census --random 4096x4096            what is left when it has settled
  bitlife view --pattern gosper-gun            watch a classic
  bitlife view --web --random 65536            fly over four billion cells, in a browser
  bitlife convert gun.rle gun.png              draw it
  bitlife bench --plot scaling.svg             speed and scaling on this machine

Exit codes: 0 done, 1 bad input or failed I/O, 2 bad usage, 130 interrupted.";

/// A fast, exact Game of Life for very large boards
#[derive(Debug, Parser)]
#[command(name = "bitlife", version = VERSION.as_str(), after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Negative numbers are parsed as values, so that the option's own parser can report the error.
#[derive(Debug, Subcommand)]
enum Command {
    /// Advance a pattern or a random soup
    #[command(allow_negative_numbers = true)]
    Run(Box<run::Args>),
    /// Run a board until it is stable, and count its objects
    #[command(allow_negative_numbers = true)]
    Census(census::Args),
    /// Name one object: its kind, apgcode, period and speed
    #[command(allow_negative_numbers = true)]
    Identify(identify::Args),
    /// Count the objects that many small soups leave, as apgsearch does
    #[command(allow_negative_numbers = true)]
    Search(search::Args),
    /// Measure speed and scaling across cores
    #[command(allow_negative_numbers = true)]
    Bench(bench::Args),
    /// Describe a file: format, size, rule, topology, population and memory needed
    #[command(allow_negative_numbers = true)]
    Info(info::Args),
    /// Write a file in another format, or as a picture
    #[command(allow_negative_numbers = true)]
    Convert(convert::Args),
    /// Watch a pattern or a soup, in the terminal or in a browser
    #[command(allow_negative_numbers = true)]
    View(view::Args),
    /// List the patterns that --pattern knows by name
    Patterns,
    /// Print a completion script for a shell
    Completions(completions::Args),
}

fn main() -> ExitCode {
    bitlife_core::return_large_blocks_when_freed();
    match Cli::try_parse() {
        Ok(cli) => exit::report(cli.run()),
        Err(error) => exit::report(mpi::report_once(add_tip(error).into())),
    }
}

impl Cli {
    fn run(self) -> anyhow::Result<()> {
        interrupt::ignore_file_size_signal()?;
        match self.command {
            Command::Run(args) => run::run(*args),
            Command::Census(args) => census::run(args),
            Command::Identify(args) => identify::run(args),
            Command::Search(args) => search::run(args),
            Command::Bench(args) => bench::run(args),
            Command::Info(args) => info::run(args),
            Command::Convert(args) => convert::run(args),
            Command::View(args) => view::run(args),
            Command::Patterns => patterns::run(),
            Command::Completions(args) => completions::run(args, Self::command()),
        }
    }
}

/// Adds a tip to clap's error if the user seems to have left out a subcommand or an option's name.
fn add_tip(mut error: clap::Error) -> clap::Error {
    let text = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let is_run = std::env::args_os().nth(1).is_some_and(|command| command == "run");
    let tip = match error.kind() {
        ErrorKind::InvalidSubcommand
            if Path::new(&text(ContextKind::InvalidSubcommand)).is_file() =>
        {
            "for a file, use 'bitlife run FILE', 'bitlife view FILE' or 'bitlife info FILE'"
        }
        ErrorKind::UnknownArgument if is_run && !text(ContextKind::InvalidArg).starts_with('-') => {
            "there is one input; give the generations with '-g N' and the output with '-o FILE'"
        }
        _ => return error,
    };
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    error
}
