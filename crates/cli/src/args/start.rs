//! The options that say which board to start from.

use std::path::PathBuf;

use bitlife_core::{Grid, Rect, Rule, Soup, Topology};
use bitlife_io::{B0, Format, Reader};
use bitlife_run::{Input, Start};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::paste::Pasted;
use super::pattern::PatternArgs;
use super::values::{self, Size};
use crate::messages::exit::{UsageError, require};

/// A file or a soup, and the board to put it on.
#[derive(Debug, Clone, clap::Args)]
pub(crate) struct StartArgs {
    /// A pattern, picture, matrix, list of cells or snapshot; - is standard input
    #[arg(conflicts_with_all = ["pattern", "random", "density", "seed"])]
    input: Option<PathBuf>,

    #[command(flatten)]
    pattern: PatternArgs,

    /// Start from a random soup of this size, on a torus
    #[arg(long, value_name = "WxH", help_heading = "Soup", conflicts_with = "pattern")]
    random: Option<Size>,

    /// The fraction of cells that are alive [default: 0.5]
    #[arg(long, value_name = "P", value_parser = density, help_heading = "Soup", conflicts_with = "pattern")]
    density: Option<f64>,

    /// The same seed gives the same cells on every machine [default: 0]
    #[arg(long, value_name = "N", value_parser = values::count, help_heading = "Soup", conflicts_with = "pattern")]
    seed: Option<u64>,

    #[command(flatten)]
    board: BoardArgs,

    #[command(flatten)]
    pastes: PasteArgs,
}

impl StartArgs {
    /// Uses a soup of this size if the options name no other board.
    pub(crate) fn or_soup(self, size: Size) -> Self {
        Self { random: self.random.or(self.pastes.paste.is_empty().then_some(size)), ..self }
    }

    pub(crate) fn start(&self) -> anyhow::Result<Start> {
        self.board.check()?;
        let input = self.pattern.or_file(self.input.as_deref())?;
        let start = match (input, self.random) {
            (Some(input), _) => Start::file(input, self.board.reader()),
            (None, Some(size)) => {
                let soup = Soup::new(self.seed.unwrap_or(0));
                self.board.soup(soup.with_density(self.density.unwrap_or(0.5))?, size)?
            }
            (None, None) => {
                let has_soup_options = self.seed.is_some() || self.density.is_some();
                let message = "name an input file, or give --pattern NAME or --random WxH";
                require(!self.pastes.paste.is_empty() && !has_soup_options, message)?;
                self.board.empty()?
            }
        };
        Ok(self.pastes.add_to(start, &self.board)?)
    }
}

/// Patterns to add to the board.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Board")]
pub(crate) struct PasteArgs {
    /// Add the live cells of a file or a named pattern, with their top left corner at X,Y; may be
    /// repeated. An orientation is rot90, rot180, rot270, flip-x, flip-y, transpose or
    /// anti-transpose
    #[arg(long, value_name = "FILE@X,Y[,ORIENTATION]", allow_hyphen_values = true)]
    paste: Vec<Pasted>,
}

impl PasteArgs {
    pub(crate) fn add_to(&self, start: Start, board: &BoardArgs) -> Result<Start, UsageError> {
        let reader = board.rule.iter().fold(Reader::new(), |reader, &(rule, _)| reader.rule(rule));
        let reader = board.alive.into_iter().fold(reader, Reader::alive);
        let pastes = self.paste.iter().cloned();
        let start = pastes.fold(start, |start, Pasted { input, paste }| {
            // `--input-format` applies to pasted files only if there is no main input.
            let is_file = start.input().is_none() && !matches!(input, Input::Text(..));
            let format = board.input_format.filter(|_| is_file);
            start.paste(input, format.into_iter().fold(reader.clone(), Reader::format), paste)
        });
        let stdin_reads = start.inputs().filter(|&input| *input == Input::Stdin).count();
        require(stdin_reads <= 1, "standard input can be read only once").map(|()| start)
    }
}

/// Options that override what the input file says.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Board")]
pub(crate) struct BoardArgs {
    /// Such as B36/S23, HighLife, B2-a/S12 or B2/S34H, optionally with a grid: B3/S23:T100,80
    /// [default: the file's, else B3/S23]
    #[arg(long, value_parser = Rule::parse_with_grid)]
    rule: Option<(Rule, Option<Grid>)>,

    /// Put the pattern on a board of this size, in the middle unless it has a position
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,

    /// How the edges join [default: the file's; torus for a soup or with --size; else infinite]
    #[arg(long, value_enum, value_name = "T")]
    topology: Option<TopologyChoice>,

    /// Ignore the file's position, and put the live cells in the middle
    #[arg(long, alias = "centre")]
    center: bool,

    /// Drop live cells that lie outside the board, rather than refuse them
    #[arg(long)]
    clip: bool,

    /// The character that marks live cells in a text picture, if it cannot be detected
    #[arg(long, value_name = "CHAR", value_parser = visible_char)]
    alive: Option<char>,

    /// The input's format, if its content is ambiguous
    #[arg(long, value_name = "F", value_parser = formats(), ignore_case = true)]
    input_format: Option<Format>,

    /// Apply a B0 rule as written [default on a finite board, except for Golly's files]
    #[arg(long)]
    literal_b0: bool,

    /// Apply a B0 rule as Golly does, storing the cells that differ from the background
    #[arg(long, conflicts_with = "literal_b0")]
    emulate_b0: bool,
}

impl BoardArgs {
    /// A start that reads the input with these overrides.
    pub(crate) fn start_from(&self, input: Option<Input>) -> Result<Start, UsageError> {
        let input =
            input.ok_or_else(|| UsageError("name an input file, or give --pattern NAME".into()))?;
        self.check().map(|()| Start::file(input, self.reader()))
    }

    fn check(&self) -> Result<(), UsageError> {
        let both = self.rule.and_then(|(_, suffix)| suffix).zip(self.topology);
        let checked = both.map_or(Ok(()), |(grid, topology)| grid.check_topology(topology.into()));
        checked.map_err(|error| UsageError(error.to_string()))
    }

    fn b0(&self) -> Option<B0> {
        self.literal_b0.then_some(B0::Literal).or(self.emulate_b0.then_some(B0::Emulated))
    }

    fn reader(&self) -> Reader {
        let mut reader = Reader::new().clip(self.clip).center(self.center);
        reader = self.b0().into_iter().fold(reader, Reader::b0);
        reader = self.input_format.into_iter().fold(reader, Reader::format);
        reader = self.alive.into_iter().fold(reader, Reader::alive);
        if let Some((rule, grid)) = self.rule {
            reader = reader.rule(rule);
            if let Some(grid) = grid {
                reader = reader.grid(grid);
            }
        }
        if let Some(Size { width, height }) = self.size {
            reader = reader.size(width, height);
        }
        if let Some(topology) = self.topology {
            reader = reader.topology(topology.into());
        }
        reader
    }

    fn chosen_rule(&self, grid: Grid) -> Result<Option<Rule>, bitlife_core::Error> {
        self.rule.map(|(rule, _)| self.b0().map_or(Ok(rule), |b0| b0.apply(rule, grid))).transpose()
    }

    fn soup(&self, soup: Soup, size: Size) -> anyhow::Result<Start> {
        let suffix = self.rule.and_then(|(_, suffix)| suffix);
        let own = Grid::torus(size.width, size.height)?;
        let grid = self.reshape(suffix.unwrap_or(own))?;
        let area = Rect::centered(size.width, size.height);
        if area.intersection(grid.extent()) != Some(area) && !self.clip {
            let advice = "make the board larger, or add --clip";
            return Err(
                UsageError(format!("a {size} soup does not fit on the board; {advice}")).into()
            );
        }
        Ok(Start::soup(soup, area, grid, self.chosen_rule(grid)?.unwrap_or(Rule::LIFE)))
    }

    fn empty(&self) -> anyhow::Result<Start> {
        let message = "with only --paste as input, --literal-b0 or --emulate-b0 needs --rule";
        require(self.b0().is_none() || self.rule.is_some(), message)?;
        let grid = self.rule.and_then(|(_, suffix)| suffix).unwrap_or(Grid::INFINITE);
        let grid = self.reshape(grid)?;
        Ok(Start::empty(grid, self.chosen_rule(grid)?))
    }

    fn reshape(&self, grid: Grid) -> Result<Grid, UsageError> {
        let size = self.size.map(|size| (size.width, size.height));
        grid.reshaped(self.topology.map(Topology::from), size).map_err(|error| match error {
            bitlife_core::Error::NeedsFiniteGrid { .. } => {
                UsageError(format!("{error}; add --size WxH"))
            }
            error => UsageError(error.to_string()),
        })
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub(crate) enum TopologyChoice {
    Bounded,
    Torus,
    Klein,
    Cross,
    Sphere,
    Infinite,
}

impl From<TopologyChoice> for Topology {
    fn from(choice: TopologyChoice) -> Self {
        match choice {
            TopologyChoice::Bounded => Self::Bounded,
            TopologyChoice::Torus => Self::Torus,
            TopologyChoice::Klein => Self::Klein,
            TopologyChoice::Cross => Self::Cross,
            TopologyChoice::Sphere => Self::Sphere,
            TopologyChoice::Infinite => Self::Infinite,
        }
    }
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let names = Format::ALL.iter().chain(&[Format::Apgcode]).map(|format| format.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Format>())
}

fn visible_char(text: &str) -> Result<char, &'static str> {
    let symbol = text.trim_end_matches('\u{fe0f}').parse::<char>().ok();
    symbol
        .filter(|symbol| !symbol.is_whitespace() && !symbol.is_control())
        .ok_or("expected one visible character")
}

fn density(text: &str) -> Result<f64, &'static str> {
    let density = text.parse().ok().filter(|density| (0.0..=1.0).contains(density));
    density.ok_or("expected a number from 0 to 1")
}
