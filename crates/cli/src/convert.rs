//! `bitlife convert`.

use std::path::PathBuf;

use crate::args::{self, BoardArgs, EngineArgs, OutputArgs, PasteArgs, PatternArgs, Stdout};
use crate::interrupt;
use crate::messages::advice::Advise;
use crate::messages::exit::require;
use crate::messages::{advice, loading, terminal};

#[derive(Debug, clap::Args)]
#[command(
    allow_missing_positional = true,
    after_help = "\
Examples:
  bitlife convert gun.cells gun.rle
  bitlife convert run.blife board.rle.gz
  bitlife convert gun.rle gun.png --scale 8
  bitlife convert --pattern pulsar pulsar.png --theme light
  bitlife convert gun.rle - --format json --size 64x32"
)]
pub(crate) struct Args {
    /// A pattern, picture, matrix, list of cells or snapshot; - is standard input
    input: Option<PathBuf>,

    /// The file to write; - is standard output, and a final .gz compresses
    output: PathBuf,

    #[command(flatten)]
    pattern: PatternArgs,

    /// Fail rather than use more memory than this, such as 512M or 8G [default: most of what is
    /// free]
    #[arg(long, value_name = "SIZE", value_parser = args::bytes)]
    max_memory: Option<u64>,

    #[command(flatten)]
    format: OutputArgs,

    #[command(flatten)]
    board: BoardArgs,

    #[command(flatten)]
    pastes: PasteArgs,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    require(
        args.input.is_some() || args.pattern.is_given(),
        "name an input and an output, or give --pattern NAME and an output",
    )?;
    let output = args.format.outputs(std::slice::from_ref(&args.output))?.remove(0);
    let resources = EngineArgs::with_max_memory(args.max_memory).resources()?;
    let start = args.pastes.add_to(
        args.board.start_from(args.pattern.or_file(args.input.as_deref())?)?,
        &args.board,
    )?;
    Stdout::detect().check(&output)?;
    output.destination().check()?;

    let (universe, origin) = loading::load(&start, &resources)?;
    let output = Stdout::detect().with_input_format(&output, origin.format);
    interrupt::abort_on_first()?;
    let caveats = output.write(&universe, &origin.comments).advise(&resources)?;
    caveats.iter().map(advice::caveat).for_each(terminal::warn);
    Ok(())
}
