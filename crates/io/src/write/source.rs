//! Where writers get their cells.

use bitlife_core::{Grid, Rect, Rule, Span, Tree, Universe};

use crate::error::Result;

/// Cells that can be streamed out: a [`Universe`], or a board that is held elsewhere.
pub trait Source {
    /// The rule.
    fn rule(&self) -> Rule;

    /// The grid.
    fn grid(&self) -> Grid;

    /// The generation that the cells are in.
    fn generation(&self) -> u64;

    /// The number of live cells, or `u64::MAX` if there are more. Only a universe can have more:
    /// see [`Universe::exact_population`].
    fn population(&self) -> u64;

    /// The smallest rectangle around the live cells, if there are any.
    fn bounding_box(&self) -> Option<Rect>;

    /// Visits the live cells in `within` as disjoint spans, row by row and from left to right.
    ///
    /// A span may hold words of dead cells, and no live cell outside `within`. One writer may
    /// make several calls.
    ///
    /// # Errors
    ///
    /// The first error of `visit`, or the source's own failure to get its cells.
    fn for_each_span(
        &self,
        within: Rect,
        visit: &mut dyn FnMut(Span<'_>) -> Result<()>,
    ) -> Result<()>;

    /// The universe, if this source is one. Writers can then use its threads and its tree.
    fn as_universe(&self) -> Option<&Universe> {
        None
    }
}

/// The source's tree, if HashLife holds it.
pub(crate) fn tree_of(source: &dyn Source) -> Option<&Tree> {
    source.as_universe()?.as_tree()
}

/// The bytes that a writer's tables may take. Only a universe has a limit.
pub(crate) fn scratch_memory(source: &dyn Source) -> u64 {
    source.as_universe().map_or(u64::MAX, Universe::scratch_memory)
}

impl Source for Universe {
    fn rule(&self) -> Rule {
        self.rule()
    }

    fn grid(&self) -> Grid {
        self.grid()
    }

    fn generation(&self) -> u64 {
        self.generation()
    }

    fn population(&self) -> u64 {
        self.population()
    }

    fn bounding_box(&self) -> Option<Rect> {
        self.bounding_box()
    }

    fn for_each_span(
        &self,
        within: Rect,
        visit: &mut dyn FnMut(Span<'_>) -> Result<()>,
    ) -> Result<()> {
        self.try_for_each_span(within, visit)
    }

    fn as_universe(&self) -> Option<&Universe> {
        Some(self)
    }
}
