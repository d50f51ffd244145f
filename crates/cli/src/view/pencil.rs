//! Drawing with the mouse.

use bitlife_core::Universe;
use bitlife_run::Result;

/// A longer gap is no movement of the hand, but of the camera.
const LONGEST_LINE: u64 = 1 << 12;

/// A stroke changes the state of its first cell, and gives that state to every cell that it crosses.
#[derive(Debug, Default)]
pub(super) struct Pencil {
    at: (i64, i64),
    alive: bool,
}

impl Pencil {
    pub(super) fn touch(&mut self, universe: &mut Universe, (x, y): (i64, i64)) -> Result<()> {
        *self = Self { at: (x, y), alive: !universe.get(x, y) };
        self.draw_to(universe, (x, y))
    }

    /// A terminal reports only some of the places on the way, so this draws the line between two.
    pub(super) fn draw_to(&mut self, universe: &mut Universe, to: (i64, i64)) -> Result<()> {
        let from = std::mem::replace(&mut self.at, to);
        let length = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1));
        let (from, length) = if length > LONGEST_LINE { (to, 1) } else { (from, length.max(1)) };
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
