//! `bitlife search`.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Context;
use bitlife_census::{Report, Search, Symmetry};
use bitlife_core::{Engine, Options, Rule};
use bitlife_io::with_commas;
use bitlife_run::objects::{SearchPlan, read_report, search_of};
use bitlife_run::{Checkpoint, Share};
use serde::Serialize;

use crate::args::{self, BackendChoice};
use crate::interrupt;
use crate::messages::exit::{Interrupted, UsageError, require};
use crate::messages::progress_bar::{self, ProgressBar};
use crate::messages::{human, terminal};

/// The table gives a soup for each object that has come at most this often.
const RARE: u64 = 100;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  bitlife search --prefix k_mine --soups 1e5
  bitlife search --prefix k_mine --soups 1e9 --symmetry D8_1 --checkpoint d8.json    again to resume
  bitlife search --prefix k_mine --first 1e6 --soups 1e6 --json > second.json
  bitlife search --merge first.json second.json
  bitlife view --pattern C1/k_mine123          watch one of the soups")]
pub(crate) struct Args {
    /// Each soup is the SHA-256 of this text and the soup's number
    #[arg(long, value_name = "TEXT", value_parser = prefix, required_unless_present = "merge")]
    prefix: Option<String>,
    /// How many soups to run, such as 100000 or 1e9
    #[arg(long, value_name = "N", value_parser = args::count, required_unless_present = "merge")]
    soups: Option<u64>,
    /// The number of the first soup
    #[arg(long, value_name = "N", value_parser = args::count, default_value_t = 0)]
    first: u64,
    /// C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1 or
    /// D8_4
    #[arg(long, value_name = "S", default_value_t)]
    symmetry: Symmetry,
    /// Any rule without B0, such as B36/S23 or b3s23
    #[arg(long, default_value_t = Rule::LIFE)]
    rule: Rule,
    /// Keep the results in this file as JSON, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Time between checkpoints
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    #[arg(default_value = "60", requires = "checkpoint")]
    checkpoint_every: Duration,
    /// Run nothing, but add up the JSON or the checkpoints of different soups of one search
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["prefix", "soups", "first", "symmetry", "rule", "checkpoint"])]
    merge: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Show no progress, and no table unless --json asks for it
    #[arg(short, long)]
    quiet: bool,
    /// Threads to use [default: every hardware thread]
    #[arg(short, long, value_name = "N", value_parser = args::threads)]
    threads: Option<NonZeroUsize>,
    /// The instruction set to use
    #[arg(long, value_enum, value_name = "B", default_value_t)]
    backend: BackendChoice,
}

/// A prefix is a part of each soup's name, which people must be able to type again.
fn prefix(text: &str) -> Result<String, &'static str> {
    if text.contains(terminal::needs_escape) {
        Err("expected no control characters")
    } else {
        Ok(text.into())
    }
}

#[derive(Debug, Serialize)]
struct Summary {
    #[serde(flatten)]
    report: Report,
    /// Both are for the soups that this process has run.
    seconds: f64,
    soups_per_second: Option<f64>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let (Some(prefix), Some(soups)) = (&args.prefix, args.soups) else {
        return args.print(&Summary {
            report: merge(&args.merge)?,
            seconds: 0.0,
            soups_per_second: None,
        });
    };
    let end = args
        .first
        .checked_add(soups)
        .ok_or(UsageError("the last soup's number is too large".into()))?;
    require(
        args.checkpoint.as_ref().is_none_or(|path| path != Path::new("-")),
        "--checkpoint needs a file",
    )?;
    let mut plan = SearchPlan::new(args.first..end);
    plan.checkpoint =
        args.checkpoint.as_ref().map(|path| Checkpoint::new(path, args.checkpoint_every));
    let resources =
        args::resources(Engine::Auto, args.backend.resolve()?, args.threads, None, Share::WHOLE);
    let mut search = Search::new(prefix, args.symmetry, args.rule, &resources.options())?;
    plan.resume(&mut search)?;

    interrupt::watch()?;
    interrupt::abort_on_second()?;
    let (wanted, began) = (search.missing(plan.soups.clone()), Instant::now());
    let bar = ProgressBar::new().filter(|_| !args.quiet);
    let ran = plan.carry_out(&mut search, &mut |done| {
        bar.iter().for_each(|bar| bar.draw(&progress(done, wanted, began.elapsed())));
        if interrupt::requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    drop(bar);
    interrupt::acknowledge();
    let (missing, seconds) = (search.missing(plan.soups), began.elapsed().as_secs_f64());
    let soups_per_second = (missing < wanted).then(|| (wanted - missing) as f64 / seconds);
    let printed = args.print(&Summary { report: search.report(), seconds, soups_per_second });
    ran?;
    printed?;
    if missing > 0 { Err(Interrupted.into()) } else { Ok(()) }
}

fn merge(paths: &[PathBuf]) -> anyhow::Result<Report> {
    let mut merged = None;
    for path in paths {
        let (report, name) = (read_report(path)?, || path.display().to_string());
        let mut search =
            merged.map_or_else(|| search_of(&report, &Options::new()), Ok).with_context(name)?;
        search.merge(&report).with_context(name)?;
        merged = Some(search);
    }
    merged.map(|search| search.report()).context("there is nothing to merge")
}

fn progress(done: u64, wanted: u64, elapsed: Duration) -> String {
    let (share, rate) = (done as f64 / wanted as f64, done as f64 / elapsed.as_secs_f64());
    let left = Duration::try_from_secs_f64(((wanted - done) as f64 / rate).ceil());
    let left = left.map_or(String::new(), |left| format!(", {} left", human::duration(left)));
    format!(
        "{} {:>3.0}% {} soups, {} soups/s{left}",
        progress_bar::bar(share, 20),
        100.0 * share,
        with_commas(done),
        human::rate(rate)
    )
}

impl Args {
    fn print(&self, summary: &Summary) -> anyhow::Result<()> {
        match (self.json, self.quiet) {
            (true, _) => terminal::print(serde_json::to_string(summary)?),
            (false, false) => terminal::print(summary.to_text()),
            (false, true) => Ok(()),
        }
    }
}

impl Summary {
    fn to_text(&self) -> String {
        let Report { prefix, rule, symmetry, soups, objects, longest_lived, unsettled, .. } =
            &self.report;
        let total: u128 = objects.iter().map(|object| u128::from(object.count)).sum();
        let mut fields = vec![
            ("soups", format!("{} of {symmetry}/{prefix}", with_commas(*soups))),
            ("rule", rule.clone()),
            (
                "objects",
                format!("{} of {}", with_commas(total), human::plural(objects.len(), "kind")),
            ),
        ];
        if let Some(rate) = self.soups_per_second {
            fields.push(("time", human::duration(Duration::from_secs_f64(self.seconds))));
            fields.push(("speed", human::rate(rate) + " soups/s"));
        }
        let mut parts = vec![terminal::fields(&fields)];
        let rows = objects.iter().map(|it| {
            let soup = it.samples.first().filter(|_| it.count <= RARE).cloned();
            [
                with_commas(it.count),
                it.name.clone().unwrap_or_default(),
                it.apgcode.clone(),
                soup.unwrap_or_default(),
            ]
        });
        parts.extend(
            (!objects.is_empty())
                .then(|| terminal::table(["count", "name", "apgcode", "first soup"], rows)),
        );
        let rows = unsettled.iter().map(|it| {
            let period = it.period.map_or(String::new(), |period| format!(" of period {period}"));
            [
                with_commas(it.count),
                format!("{}{period}", it.kind),
                it.samples.first().cloned().unwrap_or_default(),
            ]
        });
        parts.extend(
            (!unsettled.is_empty())
                .then(|| terminal::table(["soups", "unsettled", "first soup"], rows)),
        );
        let rows = longest_lived.iter().map(|it| [with_commas(it.lifespan), it.soup.clone()]);
        parts.extend(
            (!longest_lived.is_empty()).then(|| terminal::table(["lifespan", "soup"], rows)),
        );
        parts.join("\n\n")
    }
}
