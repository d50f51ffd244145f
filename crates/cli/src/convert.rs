//! `bitlife convert`.

use std::path::PathBuf;

use crate::args::{self, BoardArgs, EngineArgs, OutputArgs};
use crate::terminal;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  bitlife convert gun.cells gun.rle
  bitlife convert run.blife board.rle.gz
  bitlife convert gun.rle gun.png --scale 8
  bitlife convert gun.rle - --format json --size 64x32")]
pub(crate) struct Args {
    /// A pattern, matrix, PBM image or snapshot; - is standard input
    input: PathBuf,

    /// The file to write; - is standard output, and a final .gz compresses
    output: PathBuf,

    /// Refuse rather than use more memory, such as 512M or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = args::bytes)]
    max_memory: Option<u64>,

    #[command(flatten)]
    shape: OutputArgs,

    #[command(flatten)]
    board: BoardArgs,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let output = args.shape.plan(&args.output)?;
    let resources = EngineArgs::for_holding(args.max_memory).plan()?;
    output.check_destination()?;

    let loaded = args.board.plan(&args.input).load(&resources)?;
    let warnings = output.or_like(loaded.format).write(&loaded.universe, &loaded.comments)?;
    warnings.iter().for_each(terminal::warn);
    Ok(())
}
