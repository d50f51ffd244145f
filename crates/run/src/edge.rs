//! Noticing that live cells reach a dead edge, on a board that cannot tell that as it steps.

use bitlife_io::Source;

/// Cells that linger near an edge are looked at once in this share of the run so far, so that the
/// looks never come to cost more than the stepping.
const SHARE: u64 = 256;

/// Life spreads by at most one cell a generation, so the bounding box says when to look again.
#[derive(Debug)]
pub(crate) struct EdgeWatch {
    first: u64,
    /// The generation of the next look.
    pub(crate) due: u64,
    pub(crate) touched: bool,
}

impl EdgeWatch {
    pub(crate) fn new(board: &dyn Source) -> Self {
        let first = board.generation();
        let mut watch = Self { first, due: first, touched: false };
        watch.look(board);
        watch
    }

    /// Does nothing before it is due.
    pub(crate) fn look(&mut self, board: &dyn Source) {
        let now = board.generation();
        if now >= self.due {
            let free = free_generations(board);
            self.touched |= free == 0;
            let wait = if self.touched { u64::MAX } else { free.max((now - self.first) / SHARE) };
            self.due = now.saturating_add(wait);
        }
    }
}

/// The fewest generations in which a live cell could be on an edge.
fn free_generations(board: &dyn Source) -> u64 {
    let margin =
        board.grid().bounds().zip(board.bounding_box()).map_or(u64::MAX, |(grid, live)| {
            let across = live.x.abs_diff(grid.x).min(live.right().abs_diff(grid.right()));
            across.min(live.y.abs_diff(grid.y)).min(live.bottom().abs_diff(grid.bottom()))
        });
    if board.rule().is_literal_b0() { margin.min(1) } else { margin }
}
