//! Detects when live cells reach a dead edge.

use bitlife_io::Source;

/// While cells stay near an edge, the gap between checks is at least the generations so far divided
/// by this, so that the checks never cost more than the stepping.
const MIN_GAP_DIVISOR: u64 = 256;

/// Decides when to check a board's edges, and checks them.
#[derive(Debug)]
pub(super) enum EdgeWatch {
    /// A universe tracks its edges while it steps.
    Tracked,
    /// Any other board is checked by its bounding box. Live cells spread by at most one cell in a
    /// generation, so their distance from the edges says when to check again.
    Polled { first_generation: u64, next_check: u64 },
}

impl EdgeWatch {
    pub(super) fn new(board: &dyn Source) -> Self {
        let now = board.generation();
        match board.as_universe() {
            Some(_) => Self::Tracked,
            None => Self::Polled { first_generation: now, next_check: now },
        }
    }

    /// Whether a check costs nothing, and can be made after every slice of a step.
    pub(super) fn is_free(&self) -> bool {
        matches!(self, Self::Tracked)
    }

    /// The generation at which a step must end for the next check.
    pub(super) fn next_check(&self) -> u64 {
        if let Self::Polled { next_check, .. } = *self { next_check } else { u64::MAX }
    }

    /// Whether a live cell is known to have been on a dead edge.
    pub(super) fn touched(&mut self, board: &dyn Source) -> bool {
        let now = board.generation();
        match self {
            Self::Tracked => board.as_universe().is_some_and(|universe| universe.touched_edge()),
            Self::Polled { next_check, .. } if now < *next_check => false,
            Self::Polled { first_generation, next_check } => {
                let distance = generations_to_edge(board);
                let min_gap = (now - *first_generation) / MIN_GAP_DIVISOR;
                *next_check = now.saturating_add(distance.max(min_gap));
                distance == 0
            }
        }
    }
}

/// The fewest generations in which a live cell could be on an edge.
fn generations_to_edge(board: &dyn Source) -> u64 {
    let margin =
        board.grid().bounds().zip(board.bounding_box()).map_or(u64::MAX, |(grid, live)| {
            let across = live.x.abs_diff(grid.x).min(live.right().abs_diff(grid.right()));
            across.min(live.y.abs_diff(grid.y)).min(live.bottom().abs_diff(grid.bottom()))
        });
    // Under a literal B0 rule, cells are born anywhere, without live neighbours.
    if board.rule().is_literal_b0() { margin.min(1) } else { margin }
}
