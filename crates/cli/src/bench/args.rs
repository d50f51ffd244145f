//! The options of `bitlife bench`.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use bitlife_core::{Engine, Rule};

use crate::args::{self, BackendChoice, Size, ThreadRange, TopologyChoice};
use crate::gpu::GpuArgs;
use crate::hardware::Pin;

#[derive(Debug, clap::Args)]
#[command(mut_arg("gpu", |gpu| {
    gpu.conflicts_with_all(["pattern", "threads", "pin", "weak", "engine", "compare"])
}))]
#[command(after_help = "\
Times an engine on soups or on a pattern, and checks that every number of threads computes the same cells.
With no options it takes about 20 seconds on a small machine.

Examples:
  bitlife bench --plot scaling.svg
  bitlife bench --size 4096x4096,65536x65536 --threads 1-16 --pin spread --csv results.csv
  bitlife bench --weak --size 16384x4096 --json > weak.json
  bitlife bench --rule HighLife --backend avx2,portable --threads 1
  bitlife bench --engine auto --size 16384
  bitlife bench --engine hashlife machine.mc.gz -g 8192
  bitlife bench --compare before.json after.json --plot both.svg")]
pub(crate) struct Args {
    /// A pattern file to time instead of soups; needs --engine
    #[arg(requires = "engine", conflicts_with_all = ["size", "weak", "rule", "topology", "mpi"])]
    pub(super) pattern: Option<PathBuf>,

    /// Board sizes, separated by commas [default: from cache-sized to memory-sized]
    #[arg(long, value_name = "WxH", value_delimiter = ',')]
    pub(super) size: Vec<Size>,

    /// Thread counts or ranges, such as 1-8,16,32 [default: powers of two, each socket's cores, and
    /// every hardware thread]
    #[arg(short, long, value_name = "N", value_delimiter = ',')]
    pub(super) threads: Vec<ThreadRange>,

    /// Pin each thread to one core; every core gets one thread before any gets a second (Linux)
    #[arg(long, value_enum, value_name = "HOW", default_value_t)]
    pub(super) pin: Pin,

    /// Weak scaling: multiply the board's height by the number of threads
    #[arg(long)]
    pub(super) weak: bool,

    /// The engine to time; auto runs each soup until it has settled, to generation 30,000 [default: dense]
    #[arg(long, value_enum, value_name = "E")]
    pub(super) engine: Option<TimedEngine>,

    /// The rule, without a grid suffix
    #[arg(long, default_value_t = Rule::LIFE)]
    pub(super) rule: Rule,

    /// How the board's edges join [default: torus for dense and auto, else infinite]
    #[arg(long, value_name = "T")]
    pub(super) topology: Option<TopologyChoice>,

    /// Instruction sets, separated by commas
    #[arg(long, value_name = "B", default_value = "auto", value_delimiter = ',')]
    pub(super) backend: Vec<BackendChoice>,

    /// Refuse a board that needs more memory than this, such as 512M or 8G [default: most of what
    /// is free]
    #[arg(long, value_name = "SIZE", value_parser = args::bytes)]
    pub(super) max_memory: Option<u64>,

    /// Time the ranks of mpirun together; --threads is then for each rank, and --weak grows with
    /// the ranks
    #[arg(long)]
    pub(super) mpi: bool,

    #[command(flatten)]
    pub(super) gpu: GpuArgs,

    /// Instead of timing, compare results that were saved with --json
    #[arg(long, value_name = "FILE.json", num_args = 1..=26, action = clap::ArgAction::Set)]
    #[arg(conflicts_with_all = [
        "pattern", "size", "threads", "pin", "weak", "engine", "rule", "topology", "backend",
        "max_memory", "mpi", "repeats", "sample_time", "generations", "json", "csv",
    ])]
    pub(super) compare: Vec<PathBuf>,

    /// Timed samples for each result
    #[arg(long, value_name = "N", default_value_t = 5, help_heading = "Timing")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub(super) repeats: u32,

    /// The length of a sample [default: 0.3, or less when there are many]
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds, help_heading = "Timing")]
    pub(super) sample_time: Option<Duration>,

    /// Make every sample this many generations instead
    #[arg(short, long, value_name = "N", value_parser = args::positive, help_heading = "Timing")]
    #[arg(conflicts_with = "sample_time")]
    pub(super) generations: Option<NonZeroU64>,

    /// Print one JSON object instead of the table
    #[arg(long, help_heading = "Output")]
    pub(super) json: bool,

    /// Write the results as CSV; - is standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) csv: Option<PathBuf>,

    /// Plot speed-up, efficiency, speed and share of the hardware's limit against threads; - is
    /// standard output
    #[arg(long, value_name = "FILE.svg", help_heading = "Output")]
    pub(super) plot: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub(super) enum TimedEngine {
    Dense,
    Sparse,
    Hashlife,
    Auto,
}

impl From<TimedEngine> for Engine {
    fn from(engine: TimedEngine) -> Self {
        match engine {
            TimedEngine::Dense => Self::Dense,
            TimedEngine::Sparse => Self::Sparse,
            TimedEngine::Hashlife => Self::HashLife,
            TimedEngine::Auto => Self::Auto,
        }
    }
}
