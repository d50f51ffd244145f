//! Drawing with a pointer.

use bitlife_core::{Rect, Universe};

use crate::error::Result;

/// A longer gap between two positions means that the camera moved, so no line is drawn.
const MAX_LINE_LENGTH: u64 = 1 << 12;

/// What a stroke does to the cells that it crosses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pen {
    /// It toggles its first cell, and gives the others the same state.
    Toggle,
    /// It kills them.
    Erase,
}

/// One drag of the pointer.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stroke {
    from: (i64, i64),
    to: (i64, i64),
    alive: bool,
}

impl Stroke {
    pub(super) fn begin(universe: &Universe, (x, y): (i64, i64), pen: Pen) -> Self {
        Self { from: (x, y), to: (x, y), alive: pen == Pen::Toggle && !universe.get(x, y) }
    }

    /// Its next line. A pointer reports only some of its positions.
    pub(super) fn continued(self, to: (i64, i64)) -> Self {
        let line = Self { from: self.to, to, ..self };
        if line.length() > MAX_LINE_LENGTH { Self { from: to, ..line } } else { line }
    }

    fn length(self) -> u64 {
        self.from.0.abs_diff(self.to.0).max(self.from.1.abs_diff(self.to.1))
    }

    /// The rectangle around its line, as far as that is on the grid.
    pub(super) fn bounds(self, universe: &Universe) -> Option<Rect> {
        let Self { from, to, .. } = self;
        let (width, height) = (from.0.abs_diff(to.0) + 1, from.1.abs_diff(to.1) + 1);
        Rect::new(from.0.min(to.0), from.1.min(to.1), width, height)
            .intersection(universe.grid().extent())
    }

    pub(super) fn draw(self, universe: &mut Universe) -> Result<()> {
        let length = self.length().max(1);
        for step in 0..=length {
            let share = step as f64 / length as f64;
            let between = |from: i64, to: i64| from + ((to - from) as f64 * share).round() as i64;
            let (x, y) = (between(self.from.0, self.to.0), between(self.from.1, self.to.1));
            if universe.grid().contains(x, y) {
                universe.set(x, y, self.alive)?;
            }
        }
        Ok(())
    }
}
