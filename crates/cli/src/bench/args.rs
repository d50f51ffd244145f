//! The command line of `bitlife bench`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use bitlife_core::Rule;

use crate::args::{self, BackendChoice, Size, TopologyChoice};

/// The flags of `bitlife bench`.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Times the dense engine on soups, and checks that every number of threads computes the same cells.
With no options it takes about 20 seconds.

Examples:
  bitlife bench --plot scaling.svg
  bitlife bench --size 4096x4096,65536x65536 --threads 1,2,4,8 --csv results.csv
  bitlife bench --weak --size 16384x4096 --json
  bitlife bench --rule HighLife --backend portable --threads 1")]
pub(crate) struct Args {
    /// Board sizes, separated by commas [default: from cache-sized to memory-sized]
    #[arg(long, value_name = "WxH", value_delimiter = ',')]
    pub(super) size: Vec<Size>,

    /// Thread counts, separated by commas [default: 1, 2, 4 and so on, up to every core]
    #[arg(short, long, value_name = "N", value_delimiter = ',', value_parser = args::threads)]
    pub(super) threads: Vec<NonZeroUsize>,

    /// Weak scaling: multiply the board's height by the number of threads
    #[arg(long)]
    pub(super) weak: bool,

    /// The rule, without a grid suffix
    #[arg(long, default_value_t = Rule::LIFE)]
    pub(super) rule: Rule,

    /// How the board's edges join; any but infinite
    #[arg(long, value_name = "T", default_value = "torus")]
    pub(super) topology: TopologyChoice,

    /// The instruction set
    #[arg(long, value_name = "B", default_value = "auto")]
    pub(super) backend: BackendChoice,

    /// Refuse a board that needs more, such as 512M or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = args::bytes)]
    pub(super) max_memory: Option<u64>,

    /// Time the ranks of mpirun together; --threads is then for each rank, and --weak grows with the ranks
    #[arg(long)]
    pub(super) mpi: bool,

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

    /// Draw speed-up and speed against threads; - is standard output
    #[arg(long, value_name = "FILE.svg", help_heading = "Output")]
    pub(super) plot: Option<PathBuf>,
}
