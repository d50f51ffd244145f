//! What a file declares, what the caller overrides, and so where the cells go.

use bitlife_core::{Grid, Rule, Topology};

use super::Reader;
use super::states::States;
use crate::error::excerpt;
use crate::limits::RULE_BYTES;
use crate::{Error, ErrorKind, Header, Result};

/// What the file says of itself.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Declared {
    pub(crate) rule: Rule,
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
    /// The file has at most a header's width and height, which may be wrong. 0 is unknown.
    Sized(u64, u64),
}

/// The least and the greatest coordinates of the live cells, as `[x, y]`.
pub(super) type Extent = ([i64; 2], [i64; 2]);

impl Declared {
    pub(super) const NOTHING: Self = Self {
        rule: Rule::LIFE,
        grid: Grid::INFINITE,
        generation: 0,
        states: States::Two,
        anchor: Anchor::Sized(0, 0),
    };

    /// Makes this a board of its own size with dead edges.
    pub(crate) fn set_board(&mut self, width: u64, height: u64) -> Result<()> {
        self.grid = Grid::bounded(width, height)?;
        self.anchor = Anchor::At(-half(width), -half(height));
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

    /// Takes the rule and the grid from a rule string, but for a part that is overridden anyway.
    pub(super) fn set_rule(&mut self, text: &str, reader: &Reader) -> Result<()> {
        if text.len() > RULE_BYTES {
            let rule = excerpt(text);
            return Err(Error::limit(format!("the rule {rule} is over {RULE_BYTES} bytes long")));
        }
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        let name = name.trim();
        self.states = States::of(name);
        if reader.rule.is_none() {
            self.rule = name.parse()?;
        }
        if reader.grid.is_none() {
            self.grid = suffix.replace(' ', "").parse()?;
        }
        Ok(())
    }
}

impl Reader {
    /// The file's header with the overrides applied.
    pub(super) fn header(&self, declared: &Declared) -> Result<Header> {
        let mut rule = self.rule.unwrap_or(declared.rule);
        if self.literal_b0 || declared.rule.is_literal_b0() {
            rule = rule.with_literal_b0();
        }
        Ok(Header::new(
            rule,
            self.reshape(self.grid.unwrap_or(declared.grid))?,
            declared.generation,
        ))
    }

    fn reshape(&self, grid: Grid) -> Result<Grid> {
        let own = grid.topology();
        let sides = (grid.width().unwrap_or(0), grid.height().unwrap_or(0));
        match (self.topology.unwrap_or(own), self.size) {
            (topology, None) if topology == own => Ok(grid),
            (Topology::Infinite, Some((width, height))) if self.topology.is_none() => {
                Ok(Grid::torus(width, height)?)
            }
            (Topology::Infinite, _) => Ok(Grid::INFINITE),
            (topology, Some((width, height))) => {
                let plain = Grid::new(topology, width, height)?;
                if topology == own { resized(grid, width, height) } else { Ok(plain) }
            }
            (topology, None) => match (topology, sides) {
                (_, (1.., 1..)) => Ok(Grid::new(topology, sides.0, sides.1)?),
                (_, (0, 0)) => Err(ErrorKind::NeedsSize(topology).into()),
                (Topology::Bounded, (width, height)) => Ok(format!("P{width},{height}").parse()?),
                (Topology::Torus, (width, height)) => Ok(format!("T{width},{height}").parse()?),
                _ => Err(ErrorKind::NeedsSize(topology).into()),
            },
        }
    }

    /// What to add to the parser's coordinates, or `None` if that takes the cells' extent.
    pub(super) fn offset(&self, anchor: Anchor, grid: Grid) -> Option<(i64, i64)> {
        match anchor {
            _ if self.center => None,
            Anchor::At(x, y) => Some((x, y)),
            _ if grid == Grid::INFINITE => Some((0, 0)),
            Anchor::Sized(width, height) if fits(width, height, grid) => {
                Some((-half(width), -half(height)))
            }
            // Golly does this with a header that is missing or too large, but a caller who
            // gives a size expects the middle.
            Anchor::Sized(..) if self.size.is_none() => Some(top_left(grid)),
            Anchor::Sized(..) => None,
        }
    }

    /// What to add to the parser's coordinates to put cells of this extent in the middle.
    pub(super) fn centered(&self, (least, greatest): Extent, grid: Grid) -> (i128, i128) {
        let side = |axis: usize| greatest[axis].abs_diff(least[axis]).saturating_add(1);
        let shift = |axis: usize| -i128::from(least[axis]) - i128::from(side(axis) / 2);
        if self.center || fits(side(0), side(1), grid) {
            return (shift(0), shift(1));
        }
        let (x, y) = top_left(grid);
        (x.into(), y.into())
    }
}

/// The grid with other sides but the same twist and shift.
fn resized(grid: Grid, width: u64, height: u64) -> Result<Grid> {
    let text = grid.to_string();
    let (kind, sides) = text.split_at(":T".len());
    let marks = |side: &str| side.trim_start_matches(|c: char| c.is_ascii_digit()).to_owned();
    let (across, down) = sides.split_once(',').unwrap_or_default();
    Ok(format!("{kind}{width}{},{height}{}", marks(across), marks(down)).parse()?)
}

fn fits(width: u64, height: u64, grid: Grid) -> bool {
    let fits = |side, room: Option<u64>| side > 0 && room.is_none_or(|room| side <= room);
    fits(width, grid.width()) && fits(height, grid.height())
}

fn top_left(grid: Grid) -> (i64, i64) {
    (-half(grid.width().unwrap_or(0)), -half(grid.height().unwrap_or(0)))
}

fn half(side: u64) -> i64 {
    (side / 2) as i64
}
