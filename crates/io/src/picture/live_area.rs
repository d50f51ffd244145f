//! The area that a frame must hold.

use bitlife_core::Rect;

use crate::write::source::{Source, tree_of};

/// A tree with live cells in more tiles than this counts as huge. Pixels that cut through its nodes
/// could take seconds to draw, and pixels that are whole nodes are a hundred times faster.
const HUGE_TREE_TILES: u128 = 1 << 22;

/// The area in which one or more generations have live cells. See
/// [`Framing::animation_frame`](super::Framing::animation_frame).
#[derive(Clone, Copy, Debug, Default)]
pub struct LiveArea {
    /// The smallest rectangle around the live cells.
    pub(super) bounds: Option<Rect>,
    /// Whether one of the generations was a huge tree, so that each pixel should be a whole node.
    pub(super) is_huge_tree: bool,
}

impl LiveArea {
    /// The area of the live cells that `source` has now.
    pub fn of(source: &dyn Source) -> Self {
        let is_huge_tree = tree_of(source).is_some_and(|tree| tree.tiles() > HUGE_TREE_TILES);
        Self { bounds: source.bounding_box(), is_huge_tree }
    }

    /// Grows the area to hold the live cells that `source` has now.
    pub fn include(&mut self, source: &dyn Source) {
        let other = Self::of(source);
        self.bounds = self.bounds.into_iter().chain(other.bounds).reduce(Rect::union);
        self.is_huge_tree |= other.is_huge_tree;
    }
}
