//! Drawing with the mouse.

use bitlife_core::Universe;
use bitlife_run::Result;

/// A longer gap between two mouse positions means that the camera moved, so no line is drawn.
const MAX_LINE_LENGTH: u64 = 1 << 12;

/// One drag of the mouse. It toggles its first cell, and gives the new state to every cell that it
/// crosses.
#[derive(Debug, Default)]
pub(super) struct Stroke {
    at: (i64, i64),
    alive: bool,
}

impl Stroke {
    pub(super) fn begin(&mut self, universe: &mut Universe, (x, y): (i64, i64)) -> Result<()> {
        *self = Self { at: (x, y), alive: !universe.get(x, y) };
        self.draw_to(universe, (x, y))
    }

    /// Draws a line from the previous position, since a terminal reports only some mouse positions.
    pub(super) fn draw_to(&mut self, universe: &mut Universe, to: (i64, i64)) -> Result<()> {
        let from = std::mem::replace(&mut self.at, to);
        let length = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1));
        let (from, length) = if length > MAX_LINE_LENGTH { (to, 1) } else { (from, length.max(1)) };
        for step in 0..=length {
            let share = step as f64 / length as f64;
            let between = |from: i64, to: i64| from + ((to - from) as f64 * share).round() as i64;
            let (x, y) = (between(from.0, to.0), between(from.1, to.1));
            if universe.grid().contains(x, y) {
                universe.set(x, y, self.alive)?;
            }
        }
        Ok(())
    }
}
