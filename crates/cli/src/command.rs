//! The subcommands.

use std::sync::LazyLock;

use bitlife_core::Backend;
use clap::{Parser, Subcommand};

use crate::{bench, completions, convert, info, interrupt, run, view};

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mpi = if cfg!(feature = "mpi") { ", with MPI" } else { "" };
    format!("{} ({} back end{mpi})", env!("CARGO_PKG_VERSION"), Backend::best())
});

const EXAMPLES: &str = "\
Examples:
  bitlife run --random 16384x16384 -g 1000     a soup on a torus, on every core
  bitlife run gun.rle -g 10000 -o after.rle    a pattern on the infinite plane
  bitlife view gun.rle                         watch it
  bitlife convert gun.rle gun.png              draw it
  bitlife bench --plot scaling.svg             speed and scaling on this machine

Exit codes: 0 done, 1 bad input or failed I/O, 2 bad usage, 130 interrupted.";

/// A fast, exact Game of Life for very large boards
#[derive(Debug, Parser)]
#[command(name = "bitlife", version = VERSION.as_str(), after_help = EXAMPLES, max_term_width = 110)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    /// Advance a pattern or a random soup
    Run(run::Args),
    /// Measure speed and scaling across cores
    Bench(bench::Args),
    /// Describe a file: format, size, rule, topology, population and memory needed
    Info(info::Args),
    /// Write a file in another format, or as a picture
    Convert(convert::Args),
    /// Watch a pattern or a soup in the terminal
    View(view::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Cli {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        interrupt::survive_file_size_limit()?;
        match self.command {
            Command::Run(args) => run::run(args),
            Command::Bench(args) => bench::run(args),
            Command::Info(args) => info::run(args),
            Command::Convert(args) => convert::run(args),
            Command::View(args) => view::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}
