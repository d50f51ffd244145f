//! `bitlife info`.

use std::path::PathBuf;

use bitlife_core::{Board, Rect, Span};
use bitlife_io::{Comment, ErrorKind, Format, Header, Sink};
use bitlife_run::{Error, Input, Origin, Resources, Start};
use serde::Serialize;

use crate::args::{self, BoardArgs, DigestArgs, EngineArgs, PatternArgs};
use crate::messages::advice::Advise;
use crate::messages::facts::BoardFacts;
use crate::messages::{human, loading, terminal};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  bitlife info gun.rle
  bitlife info --pattern pulsar
  bitlife info run.blife --json
  bitlife info gun.rle --size 100000x100000    the memory for such a board")]
pub(crate) struct Args {
    /// A pattern, picture, matrix, list of cells or snapshot; - is standard input
    input: Option<PathBuf>,

    #[command(flatten)]
    pattern: PatternArgs,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    digest: DigestArgs,

    /// Use no more memory than this, such as 512M or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = args::bytes)]
    max_memory: Option<u64>,

    #[command(flatten)]
    board: BoardArgs,
}

#[derive(Debug, Serialize)]
struct FileInfo {
    format: &'static str,
    gzip: bool,
    topology: String,
    width: Option<u64>,
    height: Option<u64>,
    #[serde(flatten)]
    facts: BoardFacts,
    /// The bytes needed to hold the current cells.
    memory_needed: Option<u64>,
    /// The bytes that the dense engine needs for this grid. `None` on an infinite grid.
    memory_dense: Option<u64>,
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let resources = EngineArgs::with_max_memory(args.max_memory).resources()?;
    let start = args.board.start_from(args.pattern.or_file(args.input.as_deref())?)?;
    loading::announce_stdin(&start);
    let (facts, memory_used, origin) =
        load_or_count(&start, &resources, args.digest).advise(&resources)?;
    loading::print_warnings(&origin);

    let grid = facts.grid;
    let memory_dense = Board::memory_needed(grid, &resources.options());
    let mut report = FileInfo {
        format: origin.format.map_or("", Format::name),
        gzip: origin.gzip,
        topology: grid.topology().to_string(),
        width: grid.width(),
        height: grid.height(),
        facts,
        memory_needed: memory_used.or(memory_dense),
        memory_dense,
        name: None,
        author: None,
        comments: Vec::new(),
    };
    for comment in origin.comments {
        match comment {
            Comment::Name(name) if report.name.is_none() => report.name = Some(name),
            Comment::Author(author) if report.author.is_none() => report.author = Some(author),
            other => report.comments.push(other.text().into()),
        }
    }
    let text = if args.json { serde_json::to_string(&report)? } else { report.to_text() };
    terminal::print(text)
}

/// Loads the board, and returns its facts and the bytes that it uses. A board that is too large to
/// load is counted while it is read, and has no byte count.
fn load_or_count(
    start: &Start,
    resources: &Resources,
    digest: DigestArgs,
) -> bitlife_run::Result<(BoardFacts, Option<u64>, Origin)> {
    let error = match start.load(resources) {
        Ok((universe, origin)) => {
            let digest = digest.wants(&universe).then(|| universe.try_digest().ok()).flatten();
            let facts = BoardFacts::of(&universe, digest);
            return Ok((facts, Some(universe.memory_used()), origin));
        }
        Err(error) => error,
    };
    let too_large = matches!(error.root(), Error::Io(cause) if is_too_large(cause.kind()));
    // Only an ordinary file can be read a second time.
    if !too_large || !matches!(start.input(), Some(Input::Path(path)) if path.is_file()) {
        return Err(error);
    }
    let mut counter = CellCounter::default();
    let origin = start.stream(resources, &mut counter)?;
    // These formats may list a cell twice, so the count could be too high.
    if matches!(origin.format, Some(Format::Life105 | Format::Life106 | Format::Coordinates)) {
        return Err(error);
    }
    let header = counter.header.expect("a reader calls `begin` first");
    Ok((BoardFacts::counted(header, counter.population, counter.bounding_box), None, origin))
}

fn is_too_large(error: &ErrorKind) -> bool {
    matches!(error, ErrorKind::Core(bitlife_core::Error::Memory { .. }) | ErrorKind::Limit(_))
}

/// A sink that counts cells without storing them.
#[derive(Debug, Default)]
struct CellCounter {
    header: Option<Header>,
    population: u128,
    bounding_box: Option<Rect>,
}

impl Sink for CellCounter {
    fn begin(&mut self, header: Header) -> bitlife_io::Result<Rect> {
        self.header = Some(header);
        Ok(Rect::ALL)
    }

    fn span(&mut self, span: Span<'_>) -> bitlife_io::Result<()> {
        self.population += u128::from(span.population());
        self.bounding_box =
            self.bounding_box.into_iter().chain(span.bounding_box()).reduce(Rect::union);
        Ok(())
    }

    fn take_run(&mut self, run: Rect) -> bitlife_io::Result<bool> {
        self.population += u128::from(run.width);
        self.bounding_box = Some(self.bounding_box.map_or(run, |rect| rect.union(run)));
        Ok(true)
    }
}

impl FileInfo {
    fn to_text(&self) -> String {
        let gzip = if self.gzip { ", gzipped" } else { "" };
        let mut rows = vec![("format", format!("{}{gzip}", self.format))];
        rows.extend(self.name.clone().map(|name| ("name", name)));
        rows.extend(self.author.clone().map(|author| ("author", author)));
        rows.extend(self.facts.rows());
        rows.extend(self.memory_needed.map(|bytes| ("memory needed", human::bytes(bytes))));
        rows.extend(self.memory_dense.map(|bytes| ("memory if dense", human::bytes(bytes))));
        let labels = ["comments"].into_iter().chain(std::iter::repeat(""));
        rows.extend(labels.zip(self.comments.iter().cloned()));
        terminal::fields(&rows)
    }
}
