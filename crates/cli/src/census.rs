//! `bitlife census`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bitlife_census::{Census, MOST_POSITIONS, Until};
use bitlife_io::with_commas;
use bitlife_run::objects::{CensusKeys, FateKeys};
use bitlife_run::{
    Caveat, Destination, Event, Goal, Local, Origin, Outcome, Plan, Simulation, Start, Stop,
};
use serde::Serialize;

use crate::args::{self, EngineArgs, StartArgs, file_names};
use crate::interrupt;
use crate::messages::advice::Advise;
use crate::messages::exit::{Interrupted, require};
use crate::messages::facts::BoardFacts;
use crate::messages::{fate, human, loading, terminal};
use crate::run::progress::Progress;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  bitlife census --pattern acorn
  bitlife census --random 16384x16384 --rare 3 --csv ash.csv --sheet ash.svg
  bitlife census ash.blife -g 0 --json         count it as it is")]
pub(crate) struct Args {
    /// Count after this many generations, if it is not stable by then
    #[arg(short, long, value_name = "N", value_parser = args::count)]
    generations: Option<u64>,
    /// List where the objects are of which there are at most N, up to 10
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_POSITIONS as u64))]
    rare: Option<u64>,
    /// Write the counts as CSV; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw each object with its count
    #[arg(long, value_name = "FILE.svg")]
    sheet: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Show no progress, and no table unless --json asks for it
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    start: StartArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Debug, Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    facts: BoardFacts,
    stopped: &'static str,
    #[serde(flatten)]
    fate: FateKeys,
    seconds: f64,
    counting_seconds: f64,
    #[serde(flatten)]
    census: CensusKeys<'a>,
}

type Writer = fn(&Census, &mut dyn Write) -> io::Result<()>;

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let (start, resources) = (args.start.start()?, args.engine.resources()?);
    let files = args.files(&start)?;
    let (universe, origin) = loading::load(&start, &resources)?;
    interrupt::watch()?;
    interrupt::abort_on_second()?;
    let mut board = Local::new(universe, &interrupt::requested);
    let outcome = args.settle(&mut board, &origin).advise(&resources)?;
    let stop = match outcome.stop {
        Stop::Failed(error) => return Err(error).advise(&resources),
        Stop::Interrupted => return Err(Interrupted.into()),
        stop => stop,
    };
    let began = Instant::now();
    let census = board.census().advise(&resources)?;
    let summary = Summary {
        counting_seconds: began.elapsed().as_secs_f64(),
        facts: BoardFacts::of(board.board(), None),
        stopped: stop.name(),
        fate: FateKeys::new(Until::Stable, stop.fate()),
        seconds: outcome.stepping.as_secs_f64(),
        census: (&census).into(),
    };

    // Each output is tried, even if another fails.
    let written: Vec<_> =
        files.iter().map(|(to, write)| to.replace(|out| Ok(write(&census, out)?))).collect();
    if args.json || !args.quiet {
        let text =
            if args.json { serde_json::to_string(&summary)? } else { summary.to_text(args.rare) };
        match files.iter().any(|(to, _)| *to == Destination::Stdout) {
            true => terminal::print_to_stderr(text)?,
            false => terminal::print(text)?,
        }
    }
    written.into_iter().try_for_each(|result| result.advise(&resources))
}

impl Args {
    /// Fails before the run if a file could not be written after it.
    fn files(&self, start: &Start) -> anyhow::Result<Vec<(Destination, Writer)>> {
        self.sheet.iter().try_for_each(|path| file_names::check_svg("--sheet", path))?;
        self.csv.iter().try_for_each(|path| file_names::check_uncompressed("--csv", path))?;
        self.csv.iter().try_for_each(|path| file_names::check_writable_format(path))?;
        let wanted: [(_, _, Writer); 2] = [
            ("--csv", &self.csv, Census::write_csv),
            ("--sheet", &self.sheet, Census::write_sheet),
        ];
        let mut files = Vec::<(Destination, _)>::new();
        for (option, to, write) in wanted.into_iter().filter_map(|(option, path, write)| {
            Some((option, Destination::new(path.as_ref()?), write))
        }) {
            require(
                !start.inputs().any(|input| to.overwrites(input)),
                &format!("{option} would overwrite the input"),
            )?;
            require(
                !files.iter().any(|(other, _)| other.collides_with(&to)),
                "--csv and --sheet would write to the same place",
            )?;
            to.check()?;
            files.push((to, write));
        }
        Ok(files)
    }

    fn settle(&self, board: &mut Local<'_>, origin: &Origin) -> bitlife_run::Result<Outcome> {
        let mut plan = Plan::new(self.generations.map_or(Goal::Unlimited, Goal::Advance));
        plan.until = Some(Until::Stable);
        let (grid, mut progress) = (board.board().grid(), None);
        plan.carry_out(board, origin, &mut |event| match event {
            Event::Began { first, last, .. } => {
                progress = (!self.quiet).then(|| Progress::new(first, last, grid))
            }
            Event::Reached { generation, engine, .. } => {
                progress.iter_mut().for_each(|it| it.update(generation, engine))
            }
            Event::TouchedEdge => terminal::warn(Caveat::TouchedEdge),
            _ => {}
        })
    }
}

impl Summary<'_> {
    fn to_text(&self, rare: Option<u64>) -> String {
        let CensusKeys { objects, unclassified: rest, .. } = &self.census;
        let mut fields = self.facts.rows();
        fields.extend(fate::rows(&self.fate));
        let total: u64 = objects.iter().map(|object| object.count).sum();
        fields.push((
            "objects",
            format!("{} of {}", with_commas(total), human::plural(objects.len(), "kind")),
        ));
        let [running, counting] = [self.seconds, self.counting_seconds]
            .map(|it| human::duration(Duration::from_secs_f64(it)));
        fields.push(("time", format!("{running} to run, {counting} to count")));

        let row = |count: u64, name: &str, apgcode: &str, positions: &[(i64, i64)]| {
            let shown = positions.iter().filter(|_| Some(count) <= rare);
            let places: Vec<_> = shown.map(|(x, y)| format!("({x}, {y})")).collect();
            [with_commas(count), name.into(), apgcode.into(), places.join(" ")]
        };
        let mut rows: Vec<_> = objects
            .iter()
            .map(|it| row(it.count, it.name.unwrap_or(""), it.apgcode, it.positions))
            .collect();
        let cells = format!("({} cells)", with_commas(rest.cells));
        rows.extend(
            (rest.count > 0).then(|| row(rest.count, "unclassified", &cells, rest.positions)),
        );
        let headings = ["count", "name", "apgcode", if rare.is_some() { "where" } else { "" }];
        let table = (!rows.is_empty()).then(|| format!("\n\n{}", terminal::table(headings, rows)));
        terminal::fields(&fields) + &table.unwrap_or_default()
    }
}
