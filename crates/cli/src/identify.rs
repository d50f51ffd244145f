//! `bitlife identify`.

use std::num::NonZeroU64;

use bitlife_census::Kind;
use bitlife_io::with_commas;
use bitlife_run::objects::{IDENTIFY_LIMIT, IdentityKeys, Period, Size, identify};

use crate::args::{self, EngineArgs, StartArgs};
use crate::messages::advice::Advise;
use crate::messages::{loading, terminal};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  bitlife identify ship.rle
  bitlife identify --pattern xq4_6frc --json
  bitlife identify demonoid.mc --period 2097152")]
pub(crate) struct Args {
    /// Give up after this many generations
    #[arg(short, long, value_name = "N", value_parser = args::count, default_value_t = IDENTIFY_LIMIT)]
    generations: u64,
    /// Only confirm that it comes back after this many generations, which is fast for a huge pattern
    #[arg(long, value_name = "N", value_parser = args::positive, conflicts_with = "generations")]
    period: Option<NonZeroU64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: StartArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let resources = args.engine.resources()?;
    let (universe, _) = loading::load(&args.start.start()?, &resources)?;
    let period = args.period.map_or(Period::Within(args.generations), |it| Period::Given(it.get()));
    let identity = identify(&universe, period, &|| false).advise(&resources)?;
    let advice = match identity.kind {
        Kind::Unstable | Kind::Constellation => "; `bitlife census` lists its objects",
        Kind::Unknown => "; it was still changing or growing, so try a larger -g, or --period",
        _ => "",
    };
    let keys = IdentityKeys::from(identity);
    terminal::print(if args.json { serde_json::to_string(&keys)? } else { to_text(keys, advice) })
}

fn to_text(keys: IdentityKeys, advice: &str) -> String {
    let population = |(least, most)| match least == most {
        true => with_commas(least),
        false => format!("{} to {}", with_commas(least), with_commas(most)),
    };
    let size = |Size { width, height }| format!("{} × {}", with_commas(width), with_commas(height));
    let rows = [
        ("kind", Some(keys.kind + advice)),
        ("name", keys.name.map(String::from)),
        ("apgcode", keys.apgcode),
        ("period", keys.period.map(with_commas)),
        (
            "displacement",
            keys.displacement.filter(|&it| it != (0, 0)).map(|(dx, dy)| format!("({dx}, {dy})")),
        ),
        ("speed", keys.speed),
        ("population", keys.min_population.zip(keys.max_population).map(population)),
        ("bounding box", keys.bounding_box.map(size)),
        ("heat", keys.heat.map(|heat| format!("{heat:.1}"))),
        ("lifespan", keys.lifespan.map(with_commas)),
    ];
    terminal::fields(
        &rows.into_iter().filter_map(|(label, value)| Some((label, value?))).collect::<Vec<_>>(),
    )
}
