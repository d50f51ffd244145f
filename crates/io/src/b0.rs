//! The two ways to apply a rule under which dead space comes alive.

use std::io::Write;

use bitlife_core::{Grid, Rule};

use crate::error::Result;

/// A file in one of Golly's formats asks for [`B0::Literal`] with the line `#B0 literal`, which
/// Golly ignores.
pub(crate) const LITERAL_B0: &str = "B0 literal";

/// How a rule with B0 is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum B0 {
    /// As the rule is written. This needs a finite board.
    Literal,
    /// As in Golly: see [`Rule::with_emulated_b0`].
    Emulated,
}

impl B0 {
    /// Returns `rule`, set to handle B0 in this way on `grid`.
    ///
    /// # Errors
    /// [`LiteralB0NeedsDense`](bitlife_core::Error::LiteralB0NeedsDense) if B0 is to be literal and
    /// the grid is not finite.
    pub fn apply(self, rule: Rule, grid: Grid) -> Result<Rule, bitlife_core::Error> {
        let rule = self.where_possible(rule, grid);
        match self {
            Self::Literal if rule.is_emulated_b0() => Err(bitlife_core::Error::LiteralB0NeedsDense),
            _ => Ok(rule),
        }
    }

    /// Like [`apply`](Self::apply), but emulates B0 where it cannot be literal.
    pub(crate) fn where_possible(self, rule: Rule, grid: Grid) -> Rule {
        match self {
            Self::Literal => rule.with_literal_b0().on(grid),
            Self::Emulated => rule.with_emulated_b0(),
        }
    }
}

/// Writes the line that asks for literal B0, if the rule has it.
pub(crate) fn write_b0(rule: Rule, out: &mut impl Write) -> Result<()> {
    if rule.is_literal_b0() {
        writeln!(out, "#{LITERAL_B0}")?;
    }
    Ok(())
}
