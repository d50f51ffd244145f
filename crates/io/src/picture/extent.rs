//! What a frame must hold.

use bitlife_core::Rect;

use crate::Source;
use crate::source::tree_of;

/// A tree with life in more tiles than this is vast. Cutting through its squares could take
/// seconds, where counting whole ones is a hundred times faster.
const VAST_TILES: u128 = 1 << 22;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    /// The least rectangle around the live cells.
    pub(super) live: Option<Rect>,
    /// Whether the pixels had better follow the squares of a tree.
    pub(super) vast: bool,
}

impl Extent {
    pub(super) fn of(source: &dyn Source) -> Self {
        let vast = tree_of(source).is_some_and(|tree| tree.tiles() > VAST_TILES);
        Self { live: source.bounding_box(), vast }
    }

    /// What holds both this and the source.
    pub(super) fn with(self, source: &dyn Source) -> Self {
        let other = Self::of(source);
        let live = self.live.into_iter().chain(other.live).reduce(Rect::union);
        Self { live, vast: self.vast || other.vast }
    }
}
