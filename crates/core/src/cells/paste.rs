//! Where and how one universe is pasted into another.

use crate::{Orientation, Rect};

/// What a paste does to the cells that are there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// The pasted live cells become alive, and the others stay as they are.
    #[default]
    Add,
    /// The whole rectangle is copied, its dead cells too.
    Replace,
    /// Each pasted live cell changes the state of the one beneath it.
    Toggle,
}

/// The choices of [`Universe::paste`](crate::Universe::paste).
///
/// By default the live cells' bounding box is added as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Paste {
    pub(crate) x: i64,
    pub(crate) y: i64,
    pub(crate) part: Option<Rect>,
    pub(crate) orientation: Orientation,
    pub(crate) blend: Blend,
}

impl Paste {
    /// Puts the top left cell of the pasted rectangle, once it is turned, at (`x`, `y`).
    pub fn at(x: i64, y: i64) -> Self {
        Self { x, y, part: None, orientation: Orientation::default(), blend: Blend::default() }
    }

    /// Pastes this rectangle of the source, as far as it is on the source's grid.
    pub fn part(self, part: Rect) -> Self {
        Self { part: Some(part), ..self }
    }

    /// Turns or mirrors the rectangle.
    pub fn orientation(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }

    /// Combines the cells in this way.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }
}
