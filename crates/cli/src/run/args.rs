//! The options of `bitlife run`.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use bitlife_io::stats::Measure;
use bitlife_run::Every;

use crate::args::{self, DigestArgs, EngineArgs, OutputArgs, StartArgs};
use crate::gpu::GpuArgs;

const EXAMPLES: &str = "\
Examples:
  bitlife run --random 65536x65536 -g 1000
  bitlife run gun.rle -g 1e4 -o after.rle
  bitlife run --pattern acorn -g 5206 -o acorn.png -o acorn.rle
  bitlife run --pattern gosper-gun -g 1e18 -o later.mc.gz
  echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | bitlife run - -o -
  bitlife run gun.rle -g 300 --every 2 -o gun.gif
  bitlife run acorn.rle -g 5206 --stats acorn.csv --plot acorn.svg
  bitlife run --random 1024 -g 1e4 --measure births,deaths --every 1.1x --plot decay.svg
  bitlife run --random 64 --seeds 0-99 --until-stable
  bitlife run --random 64 -g 100 --history run.npy
  bitlife run --pattern r-pentomino --until-stable
  bitlife run --random 64x64 --until-cycle
  bitlife run gun.rle --paste glider.rle@60,40,rot180 -g 500
  bitlife run --random 100000x100000 -g 1e6 --checkpoint run.blife
  bitlife run run.blife --to-generation 1e6 --checkpoint run.blife     resume it";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// How many generations to advance, such as 1000, 1e6 or 2^20 [default: 1]
    #[arg(short, long, value_name = "N", value_parser = args::count)]
    pub(super) generations: Option<u64>,

    /// Advance to this absolute generation instead
    #[arg(long, value_name = "N", value_parser = args::count, conflicts_with = "generations")]
    pub(super) to_generation: Option<u64>,

    /// Stop when the state repeats, and report its period; -g, if given, is the limit
    #[arg(long, conflicts_with_all = ["mpi", "gpu"])]
    pub(super) until_cycle: bool,

    /// Stop when only objects that will never meet are left, and report the lifespan; -g, if given,
    /// is the limit
    #[arg(long, conflicts_with_all = ["mpi", "gpu", "until_cycle"])]
    pub(super) until_stable: bool,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub(super) json: bool,

    #[command(flatten)]
    pub(super) digest: DigestArgs,

    /// Show no progress, and no summary unless --json asks for it
    #[arg(short, long)]
    pub(super) quiet: bool,

    #[command(flatten)]
    pub(super) start: StartArgs,

    /// Run the soup of each of these seeds, such as 0-99 or 1,5,10-20, with a line for each
    #[arg(long, value_name = "SEEDS", value_parser = args::seeds, value_delimiter = ',')]
    #[arg(help_heading = "Soup", requires = "random")]
    #[arg(conflicts_with_all = ["input", "pattern", "seed", "output", "history", "checkpoint", "mpi", "gpu"])]
    pub(super) seeds: Vec<RangeInclusive<u64>>,

    /// Write the final board; - is standard output, .gz compresses, .png draws, .gif animates; may
    /// be repeated
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub(super) output: Vec<PathBuf>,

    #[command(flatten)]
    pub(super) format: OutputArgs,

    /// How long each picture of a GIF shows [default: 0.08]
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds, help_heading = "Pictures")]
    pub(super) frame_delay: Option<Duration>,

    /// Stream the generation and the population as CSV; - is standard output
    #[arg(long, value_name = "FILE", help_heading = "Samples")]
    pub(super) stats: Option<PathBuf>,

    /// Draw the population curve as SVG
    #[arg(long, value_name = "FILE.svg", help_heading = "Samples")]
    pub(super) plot: Option<PathBuf>,

    /// More columns and curves for those: any of births, deaths, density and bounding-box
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Samples")]
    pub(super) measure: Vec<Measure>,

    /// Stream the cells of every sample as an array with the axes time, y and x
    #[arg(long, value_name = "FILE.npy", help_heading = "Samples")]
    pub(super) history: Option<PathBuf>,

    /// Generations between samples, or a ratio such as 1.1x, which gives the plot logarithmic axes
    /// [default: 1; a plot takes up to 4,000 samples, and a GIF 300]
    #[arg(long, value_name = "N", value_parser = args::every, help_heading = "Samples")]
    pub(super) every: Option<Every>,

    /// Save a snapshot (.blife) to this file at intervals; run that file to resume
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) checkpoint: Option<PathBuf>,

    /// Time between checkpoints
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    #[arg(default_value = "60", requires = "checkpoint", help_heading = "Output")]
    pub(super) checkpoint_every: Duration,

    #[command(flatten)]
    pub(super) engine: EngineArgs,

    /// Share the board among the ranks of mpirun (needs a build with the mpi feature)
    #[arg(long)]
    pub(super) mpi: bool,

    #[command(flatten)]
    pub(super) gpu: GpuArgs,
}
