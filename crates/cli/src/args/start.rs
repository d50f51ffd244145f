//! The options that say which board to start from.

use std::path::{Path, PathBuf};

use bitlife_core::{Grid, Rule, Soup, Topology};
use bitlife_io::Reader;
use clap::ValueEnum;

use super::Size;
use crate::exit::Usage;
use crate::soup::PlacedSoup;
use crate::start::{Input, Start};

/// A file or a soup, and the board to put it on.
#[derive(Debug, Clone, clap::Args)]
pub(crate) struct StartArgs {
    /// A pattern, matrix, PBM image or snapshot; - is standard input
    #[arg(conflicts_with_all = ["random", "density", "seed"])]
    input: Option<PathBuf>,

    /// Start from a random soup of this size, on a torus
    #[arg(long, value_name = "WxH", help_heading = "Soup")]
    random: Option<Size>,

    /// The share of live cells [default: 0.5]
    #[arg(long, value_name = "P", value_parser = density, help_heading = "Soup")]
    density: Option<f64>,

    /// The same seed gives the same cells on every machine [default: 0]
    #[arg(long, value_name = "N", value_parser = super::count, help_heading = "Soup")]
    seed: Option<u64>,

    #[command(flatten)]
    board: BoardArgs,
}

impl StartArgs {
    /// Falls back on a soup of this size when no board was named.
    pub(crate) fn or_soup(self, size: Size) -> Self {
        Self { random: self.random.or(Some(size)), ..self }
    }

    pub(crate) fn plan(&self) -> anyhow::Result<Start> {
        match (&self.input, self.random) {
            (Some(path), _) => Ok(self.board.plan(path)),
            (None, Some(size)) => {
                let soup = Soup::new(self.seed.unwrap_or(0));
                let soup = soup.with_density(self.density.unwrap_or(0.5))?;
                Ok(Start::Soup(self.board.place(soup, size)?))
            }
            (None, None) => Err(Usage("name an input file, or give --random WxH".into()).into()),
        }
    }
}

/// Overrides for what a file says.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Board")]
pub(crate) struct BoardArgs {
    /// Such as B36/S23, HighLife, B2-a/S12 or B2/S34H, perhaps with a grid: B3/S23:T100,80 [default: the file's, else B3/S23]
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

    /// Apply a B0 rule as written, rather than as Golly does (finite boards)
    #[arg(long)]
    literal_b0: bool,
}

impl BoardArgs {
    /// Plans to read `path` with these overrides.
    pub(crate) fn plan(&self, path: &Path) -> Start {
        Start::File(Input::new(path), self.reader())
    }

    pub(crate) fn reader(&self) -> Reader {
        let mut reader =
            Reader::new().clip(self.clip).center(self.center).literal_b0(self.literal_b0);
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

    fn place(&self, soup: Soup, size: Size) -> anyhow::Result<PlacedSoup> {
        let (rule, suffix) = self.rule.unwrap_or((Rule::LIFE, None));
        let rule = if self.literal_b0 { rule.with_literal_b0() } else { rule };
        let grid = self.soup_grid(suffix, size).map_err(|error| Usage(error.to_string()))?;
        let placed = PlacedSoup::new(soup, size, grid, rule);
        if !placed.fits() && !self.clip {
            let advice = "make the board larger, or add --clip";
            return Err(Usage(format!("a {size} soup does not fit on the board; {advice}")).into());
        }
        Ok(placed)
    }

    fn soup_grid(&self, suffix: Option<Grid>, soup: Size) -> Result<Grid, bitlife_core::Error> {
        let asked = self.topology.map(Topology::from);
        let topology = asked.or(suffix.map(|grid| grid.topology())).unwrap_or(Topology::Torus);
        match (suffix, self.size) {
            _ if topology == Topology::Infinite => Ok(Grid::INFINITE),
            (_, Some(size)) => Grid::new(topology, size.width, size.height),
            (Some(grid), None) if grid.topology() == topology => Ok(grid),
            (_, None) => {
                let width = suffix.and_then(|grid| grid.width()).unwrap_or(soup.width);
                let height = suffix.and_then(|grid| grid.height()).unwrap_or(soup.height);
                Grid::new(topology, width, height)
            }
        }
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

fn density(text: &str) -> Result<f64, &'static str> {
    let density = text.parse().ok().filter(|density| (0.0..=1.0).contains(density));
    density.ok_or("expected a number from 0 to 1")
}
