//! The area that a frame must hold.

use bitlife_core::{Grid, Rect};

use crate::write::source::{Source, tree_of};

/// A tree with live cells in more tiles than this counts as huge. Pixels that cut through its nodes
/// could take seconds to draw, and pixels that are whole nodes are a hundred times faster.
const HUGE_TREE_TILES: u128 = 1 << 22;

/// The area in which one or more generations have live cells. See
/// [`Framing::animation_frame`](super::Framing::animation_frame).
#[derive(Clone, Copy, Debug, Default)]
pub struct LiveArea {
    /// The smallest rectangle around the live cells.
    bounds: Option<Rect>,
    /// Whether one of the generations was a huge tree, so that each pixel should be a whole node.
    pub(super) is_huge_tree: bool,
}

impl LiveArea {
    /// The area of the live cells that `source` has now.
    pub fn of(source: &dyn Source) -> Self {
        let is_huge_tree = tree_of(source).is_some_and(|tree| tree.tiles() > HUGE_TREE_TILES);
        Self { bounds: source.bounding_box(), is_huge_tree }
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    /// The same area, but only for the live cells in this rectangle.
    #[must_use]
    pub fn narrowed(self, bounds: Rect) -> Self {
        Self { bounds: Some(bounds), ..self }
    }

    /// Grows the area to hold another.
    pub fn include(&mut self, other: Self) {
        self.bounds = self.bounds.into_iter().chain(other.bounds).reduce(Rect::union);
        self.is_huge_tree |= other.is_huge_tree;
    }

    /// All of a finite side of the grid, and along an infinite one the live cells with a margin.
    pub fn region(&self, grid: Grid, margin: u64) -> Rect {
        let (whole, live) = (grid.extent(), self.bounds.unwrap_or(Rect::new(0, 0, 1, 1)));
        let axis = |side: Option<u64>, edge: i64, start: i64, length: u64| match side {
            Some(side) => (edge, side),
            None => (start - margin as i64, length + 2 * margin),
        };
        let (x, width) = axis(grid.width(), whole.x, live.x, live.width);
        let (y, height) = axis(grid.height(), whole.y, live.y, live.height);
        Rect::new(x, y, width, height)
    }
}
