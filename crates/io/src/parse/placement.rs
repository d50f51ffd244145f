//! Deciding where the cells go, from what the file declares and what the caller overrides.

use bitlife_core::{Grid, Rect, Rule, Topology};

use super::states::States;
use crate::b0::B0;
use crate::error::{Error, ErrorKind, Result, excerpt};
use crate::format::Format;
use crate::header::Header;
use crate::limits::{DEFAULT_MEMORY, RULE_BYTES};

/// A [`Reader`](crate::Reader)'s settings.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    pub(crate) rule: Option<Rule>,
    pub(crate) grid: Option<Grid>,
    pub(crate) size: Option<(u64, u64)>,
    pub(crate) topology: Option<Topology>,
    pub(crate) format: Option<Format>,
    pub(crate) b0: Option<B0>,
    pub(crate) clip: bool,
    pub(crate) center: bool,
    pub(crate) alive: Option<char>,
    pub(crate) max_memory: Option<u64>,
}

/// The settings that the file declares.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Declared {
    pub(crate) rule: Rule,
    /// How a B0 rule applies on a finite board, unless the caller overrides it.
    pub(crate) b0: B0,
    pub(crate) grid: Grid,
    pub(crate) generation: u64,
    pub(crate) states: States,
    pub(crate) anchor: Anchor,
}

/// Where the parser's cell (0, 0) goes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Anchor {
    /// The file has a position.
    At(i64, i64),
    /// The file has no position. These are the width and height from its header, which may be
    /// wrong, or 0 if unknown.
    Sized(u64, u64),
}

impl Anchor {
    /// The anchor that makes `area`, in the parser's coordinates, fill a board of its size.
    pub(super) fn filling(area: Rect) -> Self {
        let board = Rect::centered(area.width, area.height);
        Self::At(board.x - area.x, board.y - area.y)
    }
}

/// The least and the greatest coordinates of the live cells, as `[x, y]`.
pub(super) type Bounds = ([i64; 2], [i64; 2]);

impl Declared {
    pub(super) const NOTHING: Self = Self {
        rule: Rule::LIFE,
        b0: B0::Literal,
        grid: Grid::INFINITE,
        generation: 0,
        states: States::Two,
        anchor: Anchor::Sized(0, 0),
    };

    /// Makes this a board of its own size with dead edges.
    pub(crate) fn set_board(&mut self, width: u64, height: u64) -> Result<()> {
        self.set_board_at(Rect::new(0, 0, width, height))
    }

    /// Like [`set_board`](Self::set_board), for a board that does not start at the parser's (0, 0).
    pub(crate) fn set_board_at(&mut self, board: Rect) -> Result<()> {
        let own = Grid::bounded(board.width, board.height)?;
        // A rule's suffix may have given the grid.
        self.grid = if self.grid == Grid::INFINITE { own } else { self.grid };
        self.anchor = Anchor::filling(board);
        Ok(())
    }

    /// Takes the generation from a number that may have commas between its digits.
    pub(crate) fn set_generation(&mut self, text: &str) -> Result<()> {
        self.generation = text.replace(',', "").parse().map_err(|_| {
            let text = excerpt(text);
            Error::malformed(format!("the generation {text} is not a whole number below 2^64"))
        })?;
        Ok(())
    }

    /// Sets the rule and the grid from a rule string. A part that the caller overrides is not
    /// parsed.
    pub(super) fn set_rule(&mut self, text: &str, overrides: &Overrides) -> Result<()> {
        if text.len() > RULE_BYTES {
            let rule = excerpt(text);
            return Err(Error::limit(format!("the rule {rule} is over {RULE_BYTES} bytes long")));
        }
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        let name = name.trim();
        self.states = States::of(name);
        if overrides.rule.is_none() {
            self.rule = name.parse()?;
        }
        if overrides.grid.is_none() {
            self.grid = suffix.replace(' ', "").parse()?;
        }
        Ok(())
    }
}

impl Overrides {
    pub(crate) fn memory_limit(&self) -> u64 {
        self.max_memory.unwrap_or(DEFAULT_MEMORY)
    }

    /// The file's header with the overrides applied.
    pub(super) fn header(&self, declared: &Declared) -> Result<Header> {
        let grid = self.reshape(self.grid.unwrap_or(declared.grid))?;
        let rule = declared.b0.where_possible(self.rule.unwrap_or(declared.rule), grid);
        let rule = self.b0.map_or(Ok(rule), |b0| b0.apply(rule, grid))?;
        Ok(Header::new(rule, grid, declared.generation))
    }

    fn reshape(&self, grid: Grid) -> Result<Grid> {
        self.grid
            .zip(self.topology)
            .map_or(Ok(()), |(grid, topology)| grid.check_topology(topology))?;
        grid.reshaped(self.topology, self.size).map_err(|error| match (error, self.topology) {
            (bitlife_core::Error::NeedsFiniteGrid { .. }, Some(topology)) => {
                ErrorKind::NeedsSize(topology).into()
            }
            (error, _) => error.into(),
        })
    }

    /// What to add to the parser's coordinates, or `None` if that depends on the cells' bounds.
    pub(super) fn offset(&self, anchor: Anchor, grid: Grid) -> Option<(i64, i64)> {
        match anchor {
            _ if self.center => None,
            Anchor::At(x, y) => Some((x, y)),
            _ if grid == Grid::INFINITE => Some((0, 0)),
            Anchor::Sized(width, height) if fits(width, height, grid) => {
                let middle = Rect::centered(width, height);
                Some((middle.x, middle.y))
            }
            // If the header's size is missing or too large, Golly starts at the top left. But a
            // caller who gives a size expects the middle.
            Anchor::Sized(..) if self.size.is_none() => Some(top_left(grid)),
            Anchor::Sized(..) => None,
        }
    }

    /// What to add to the parser's coordinates to centre cells with these bounds. Cells that do not
    /// fit start at the top left instead, unless the caller asked for centring.
    pub(super) fn centered(&self, (least, greatest): Bounds, grid: Grid) -> (i128, i128) {
        let side = |axis: usize| greatest[axis].abs_diff(least[axis]).saturating_add(1);
        if self.center || fits(side(0), side(1), grid) {
            let middle = Rect::centered(side(0), side(1));
            let shift = |to: i64, axis: usize| i128::from(to) - i128::from(least[axis]);
            return (shift(middle.x, 0), shift(middle.y, 1));
        }
        let (x, y) = top_left(grid);
        (x.into(), y.into())
    }
}

fn fits(width: u64, height: u64, grid: Grid) -> bool {
    let fits = |side, room: Option<u64>| side > 0 && room.is_none_or(|room| side <= room);
    fits(width, grid.width()) && fits(height, grid.height())
}

/// The grid's top left cell. Along an infinite side, the coordinate is 0.
pub(crate) fn top_left(grid: Grid) -> (i64, i64) {
    let finite = Rect::centered(grid.width().unwrap_or(0), grid.height().unwrap_or(0));
    (finite.x, finite.y)
}
