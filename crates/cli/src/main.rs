//! The `bitlife` command: runs, converts, shows and benchmarks Life and its kin.
//!
//! ```text
//! bitlife run --random 16384x16384 -g 1000
//! bitlife run gun.rle -g 10000 -o after.rle
//! ```

mod args;
mod bench;
mod cluster;
mod command;
mod completions;
mod convert;
mod destination;
mod exit;
mod facts;
mod hardware;
mod human;
mod info;
mod interrupt;
mod memory;
mod naming;
mod output;
mod resources;
mod run;
mod soup;
mod start;
mod terminal;
mod view;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match command::Cli::try_parse() {
        Ok(cli) => exit::report(cli.run()),
        Err(error) => exit::report(cluster::once(command::advise(error).into())),
    }
}
