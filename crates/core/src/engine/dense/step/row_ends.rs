//! The vectors just beyond the ends of a stored row. Only they need their bits shifted.

use crate::engine::dense::storage::layout::{Arrangement, Layout, Mask};
use crate::simd::{Isa, Vector};

/// What lies beyond the edges of the stored rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edges {
    Dead,
    Wrapped,
}

/// The masks that join each strip to its neighbours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowEnds<V> {
    across: bool,
    any_short: bool,
    /// The highest bit of a lane that holds a strip.
    top: u32,
    below_top: V,
    /// The strips that take their western neighbour from another lane, or round the torus.
    carry_east: V,
    carry_west: V,
    short: V,
    after_short: V,
    pub(crate) first_strip: V,
    pub(crate) last_strip: V,
}

impl RowEnds<Mask> {
    pub(crate) fn new(layout: &Layout, edges: Edges) -> Self {
        let top = layout.strips.min(64) as u32 - 1;
        let dead = usize::from(edges == Edges::Dead);
        Self {
            across: layout.arrangement == Arrangement::Across,
            any_short: layout.short_strips > 0,
            top,
            below_top: Mask::default().map(|_| (1 << top) - 1),
            carry_east: layout.strip_mask(dead, layout.strips).map(|strips| strips & 1),
            carry_west: layout.strip_mask(0, layout.strips - dead).map(|strips| strips & 1 << top),
            short: layout.strip_mask(0, layout.short_strips),
            after_short: layout.strip_mask(1, layout.short_strips + 1),
            first_strip: layout.strip_mask(0, 1),
            last_strip: layout.strip_mask(layout.strips - 1, layout.strips),
        }
    }

    #[inline(always)]
    pub(crate) fn load<I: Isa>(&self, isa: I) -> RowEnds<I::Vector> {
        RowEnds {
            across: self.across,
            any_short: self.any_short,
            top: self.top,
            below_top: isa.load(&self.below_top),
            carry_east: isa.load(&self.carry_east),
            carry_west: isa.load(&self.carry_west),
            short: isa.load(&self.short),
            after_short: isa.load(&self.after_short),
            first_strip: isa.load(&self.first_strip),
            last_strip: isa.load(&self.last_strip),
        }
    }
}

impl<V: Vector> RowEnds<V> {
    /// Vector `-i` of a row of `n`, given its vectors `n - i` and `n - i - 1`.
    #[inline(always)]
    pub(crate) fn west(&self, nearer: V, further: V) -> V {
        let strips = if self.any_short { self.short.select(further, nearer) } else { nearer };
        let lane_before = if self.across { strips.lanes_up(strips) } else { strips };
        strips.shl(1) | (lane_before.shr(self.top) & self.carry_east)
    }

    /// Vector `n + i` of a row of `n`, given its vectors `i` and `i + 1`.
    #[inline(always)]
    pub(crate) fn east(&self, nearer: V, further: V) -> V {
        let strips = if self.any_short { self.after_short.select(further, nearer) } else { nearer };
        let lane_after = if self.across { strips.lanes_down(strips) } else { strips };
        (strips.shr(1) & self.below_top) | (lane_after.shl(self.top) & self.carry_west)
    }
}
