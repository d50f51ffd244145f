//! What a file says about its board besides the cells.

use bitlife_core::{Grid, Rule};

/// All that a simulation needs to know besides its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The rule, with its reading of B0.
    pub rule: Rule,
    /// The grid.
    pub grid: Grid,
    /// The generation that the cells are in.
    pub generation: u64,
}

impl Header {
    /// A header of these parts.
    pub const fn new(rule: Rule, grid: Grid, generation: u64) -> Self {
        Self { rule, grid, generation }
    }
}
