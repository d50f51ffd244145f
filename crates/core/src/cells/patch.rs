//! An edit of many cells, which an engine makes wholly or not at all.

use crate::cells::span::SpanVisitor;
use crate::{Blend, Engine, Error, Rect};

/// Visits the same cells each time, in spans that suit the engine. It fails only if the visitor does.
pub(crate) type Spans<'a> = &'a dyn Fn(Engine, SpanVisitor<'_, Error>) -> Result<(), Error>;

/// New cells for some parts of the grid.
#[derive(Clone, Copy)]
pub(crate) struct Patch<'a> {
    /// They hold all the live cells of the spans. [`Blend::Replace`] clears them first.
    pub(crate) parts: &'a [Rect],
    pub(crate) blend: Blend,
    pub(crate) spans: Spans<'a>,
    /// The spans have life in no more tiles than this, if a bound is known besides the parts' size.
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
