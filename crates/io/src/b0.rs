//! The two ways to apply a rule under which dead space comes alive.

use std::io::Write;

use bitlife_core::{Grid, Rule};

use crate::error::Result;

/// What follows the `#` of the line by which a file in one of Golly's formats asks for
/// [`B0::Literal`]. Golly passes over that line.
pub(crate) const LITERAL_B0: &str = "B0 literal";

/// How a rule with B0 is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum B0 {
    /// As it is written, which only a finite board can hold.
    Literal,
    /// As in Golly: see [`Rule::with_emulated_b0`].
    Emulated,
}

impl B0 {
    /// The rule, applied in this way on a grid.
    ///
    /// # Errors
    /// [`LiteralB0NeedsDense`](bitlife_core::Error::LiteralB0NeedsDense) if the grid cannot hold it.
    pub fn apply(self, rule: Rule, grid: Grid) -> Result<Rule, bitlife_core::Error> {
        let rule = self.where_possible(rule, grid);
        match self {
            Self::Literal if rule.is_emulated_b0() => Err(bitlife_core::Error::LiteralB0NeedsDense),
            _ => Ok(rule),
        }
    }

    pub(crate) fn where_possible(self, rule: Rule, grid: Grid) -> Rule {
        match self {
            Self::Literal => rule.with_literal_b0().on(grid),
            Self::Emulated => rule.with_emulated_b0(),
        }
    }
}

pub(crate) fn write_b0(rule: Rule, out: &mut impl Write) -> Result<()> {
    if rule.is_literal_b0() {
        writeln!(out, "#{LITERAL_B0}")?;
    }
    Ok(())
}
