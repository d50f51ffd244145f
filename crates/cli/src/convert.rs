//! `bitlife convert`.

use std::path::PathBuf;

use crate::advice::Advise;
use crate::args::{self, BoardArgs, EngineArgs, OutputArgs, PasteArgs};
use crate::output::Stdout;
use crate::{input, interrupt, terminal};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  bitlife convert gun.cells gun.rle
  bitlife convert run.blife board.rle.gz
  bitlife convert gun.rle gun.png --scale 8
  bitlife convert gun.rle - --format json --size 64x32")]
pub(crate) struct Args {
    /// A pattern, picture, matrix, list of cells or snapshot; - is standard input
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

    #[command(flatten)]
    pastes: PasteArgs,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let output = args.shape.plan(std::slice::from_ref(&args.output))?.remove(0);
    let resources = EngineArgs::for_holding(args.max_memory).plan()?;
    let start = args.pastes.onto(args.board.plan(&args.input)?, &args.board)?;
    Stdout::detect().check(&output)?;
    output.destination().check()?;

    let (universe, origin) = input::load(&start, &resources)?;
    let output = Stdout::detect().like_input(&output, origin.format);
    interrupt::give_up_on_first()?;
    let caveats = output.write(&universe, &origin.comments).advise(&resources)?;
    caveats.iter().for_each(terminal::warn);
    Ok(())
}
