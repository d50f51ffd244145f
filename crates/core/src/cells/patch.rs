//! An edit of many cells, which an engine makes wholly or not at all.

use crate::cells::span::SpanVisitor;
use crate::{Blend, Engine, Error, Rect};

/// Produces the spans of a patch, cut to suit the given engine. It may be called more than once,
/// gives the same cells each time, and fails only if the visitor does.
pub(crate) type Spans<'a> = &'a dyn Fn(Engine, SpanVisitor<'_, Error>) -> Result<(), Error>;

/// New cells for some parts of the grid.
#[derive(Clone, Copy)]
pub(crate) struct Patch<'a> {
    /// Rectangles that contain all live cells of the spans. [`Blend::Replace`] clears them first.
    pub(crate) parts: &'a [Rect],
    pub(crate) blend: Blend,
    pub(crate) spans: Spans<'a>,
    /// An upper bound on the tiles in which the spans have live cells, if one is known that does
    /// not follow from the size of `parts`.
    pub(crate) most_tiles: Option<u64>,
}

impl<'a> Patch<'a> {
    pub(crate) fn new(parts: &'a [Rect], blend: Blend, spans: Spans<'a>) -> Self {
        Self { parts, blend, spans, most_tiles: None }
    }

    pub(crate) fn clearing(parts: &'a [Rect]) -> Self {
        Self { parts, blend: Blend::Replace, spans: &|_, _| Ok(()), most_tiles: Some(0) }
    }

    /// The parts to clear before the spans are drawn.
    pub(crate) fn cleared(&self) -> &'a [Rect] {
        if self.blend == Blend::Replace { self.parts } else { &[] }
    }
}
