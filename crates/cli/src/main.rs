//! The `bitlife` command: runs, converts, shows and benchmarks Life and its kin.
//!
//! ```text
//! bitlife run --random 16384x16384 -g 1000
//! bitlife run gun.rle -g 10000 -o after.rle
//! ```

mod advice;
mod args;
mod bench;
mod cluster;
mod command;
mod completions;
mod convert;
mod exit;
mod facts;
mod gpu;
mod hardware;
mod human;
mod info;
mod input;
mod interrupt;
mod naming;
mod output;
mod patterns;
mod run;
mod terminal;
mod view;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    bitlife_core::return_large_blocks_when_freed();
    match command::Cli::try_parse() {
        Ok(cli) => exit::report(cli.run()),
        Err(error) => exit::report(cluster::once(command::advise(error).into())),
    }
}
