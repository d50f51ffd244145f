//! Where readers put their cells.

use bitlife_core::{Engine, Grid, Options, Rect, Span, Universe};

use crate::error::Result;
use crate::header::Header;

/// A longer run of live cells would take over 100 MB in tiles, so it is stored in a tree.
const TREE_RUN: u64 = 1 << 24;

/// Takes the cells of a file as they are read. See [`Reader::stream`](crate::Reader::stream).
///
/// If reading fails, what the sink has been given must be thrown away.
pub trait Sink {
    /// Called once, before any cells. Returns the window from which the sink wants cells:
    /// [`Rect::ALL`], or a share of the board.
    ///
    /// # Errors
    ///
    /// Any error ends the reading.
    fn begin(&mut self, header: Header) -> Result<Rect>;

    /// Adds live cells. Spans come in any order and may overlap.
    ///
    /// Every live cell is on the grid and in the window. Dead cells may lie outside both.
    ///
    /// # Errors
    ///
    /// Any error ends the reading.
    fn span(&mut self, span: Span<'_>) -> Result<()>;

    /// Offers a long horizontal run of live cells as a rectangle one row high. Returns whether the
    /// sink has stored it. If not, the run is sent as spans, unless those would pass the reader's
    /// memory limit.
    ///
    /// # Errors
    ///
    /// Any error ends the reading.
    fn take_run(&mut self, run: Rect) -> Result<bool> {
        let _ = run;
        Ok(false)
    }
}

/// Where a canvas puts the cells.
pub(crate) enum CanvasTarget<'a> {
    Sink(&'a mut dyn Sink),
    /// A new universe. Unlike other sinks, it can take a tree without expanding it.
    Universe(&'a mut UniverseSink),
}

impl CanvasTarget<'_> {
    pub(crate) fn sink(&mut self) -> &mut dyn Sink {
        match self {
            Self::Sink(sink) => *sink,
            Self::Universe(sink) => *sink,
        }
    }

    /// The universe's memory limit, if it has one.
    pub(crate) fn max_memory(&self) -> Option<u64> {
        if let Self::Universe(sink) = self { sink.options.get_max_memory() } else { None }
    }

    pub(crate) fn set_max_memory(&mut self, bytes: u64) -> Result<()> {
        if let Self::Universe(UniverseSink { options, universe }) = self {
            universe.iter_mut().try_for_each(|universe| universe.set_max_memory(bytes))?;
            *options = options.clone().max_memory(bytes);
        }
        Ok(())
    }
}

/// Builds a universe once the header is known.
pub(crate) struct UniverseSink {
    pub(crate) options: Options,
    pub(crate) universe: Option<Universe>,
}

impl Sink for UniverseSink {
    fn begin(&mut self, header: Header) -> Result<Rect> {
        let universe = Universe::with_options(header.grid, header.rule, &self.options)?;
        self.universe.insert(universe).set_generation(header.generation);
        Ok(Rect::ALL)
    }

    fn span(&mut self, span: Span<'_>) -> Result<()> {
        Ok(self.universe.as_mut().expect("the header comes first").insert(span)?)
    }

    /// Takes only runs that go into a tree, whose memory does not grow with the run's length.
    fn take_run(&mut self, run: Rect) -> Result<bool> {
        let universe = self.universe.as_mut().expect("the header comes first");
        let taken = run.width > TREE_RUN
            && universe.grid() == Grid::INFINITE
            && self.options.allows(Engine::HashLife);
        if taken {
            universe.fill_rect(run)?;
        }
        Ok(taken)
    }
}
