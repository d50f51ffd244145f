//! A rectangle of a source, as a source of its own.

use bitlife_core::{Grid, Rect, Rule, Span};

use super::source::Source;
use crate::error::Result;

/// The cells of a source within a rectangle. It holds no copy of them.
pub struct Cropped<'a> {
    source: &'a dyn Source,
    region: Rect,
    grid: Grid,
    /// Where the region is on that grid.
    place: Rect,
    population: u64,
    bounding_box: Option<Rect>,
}

impl<'a> Cropped<'a> {
    /// The cells keep their grid and their places.
    ///
    /// # Errors
    /// If the source fails. It is read once, to count the cells.
    pub fn in_place(source: &'a dyn Source, region: Rect) -> Result<Self> {
        Self::new(source, region, source.grid(), region)
    }

    /// The rectangle becomes a board with dead edges, which a matrix or an image then covers exactly.
    ///
    /// # Errors
    /// If no board has that size, or the source fails.
    pub fn as_board(source: &'a dyn Source, region: Rect) -> Result<Self> {
        let grid = Grid::bounded(region.width, region.height)?;
        Self::new(source, region, grid, grid.extent())
    }

    fn new(source: &'a dyn Source, region: Rect, grid: Grid, place: Rect) -> Result<Self> {
        let cropped = Self { source, region, grid, place, population: 0, bounding_box: None };
        let (mut population, mut bounding_box) = (0, None::<Rect>);
        cropped.for_each_span(Rect::ALL, &mut |span| {
            population += span.population();
            bounding_box = bounding_box.into_iter().chain(span.bounding_box()).reduce(Rect::union);
            Ok(())
        })?;
        Ok(Self { population, bounding_box, ..cropped })
    }
}

impl Source for Cropped<'_> {
    fn rule(&self) -> Rule {
        self.source.rule()
    }

    fn grid(&self) -> Grid {
        self.grid
    }

    fn generation(&self) -> u64 {
        self.source.generation()
    }

    fn population(&self) -> u64 {
        self.population
    }

    fn bounding_box(&self) -> Option<Rect> {
        self.bounding_box
    }

    fn for_each_span(
        &self,
        within: Rect,
        visit: &mut dyn FnMut(Span<'_>) -> Result<()>,
    ) -> Result<()> {
        let Some(part) = within.intersection(self.place) else { return Ok(()) };
        let (dx, dy) =
            (self.place.x.wrapping_sub(self.region.x), self.place.y.wrapping_sub(self.region.y));
        let part = Rect { x: part.x.wrapping_sub(dx), y: part.y.wrapping_sub(dy), ..part };
        self.source.for_each_span(part, &mut |span| {
            visit(Span { x: span.x.wrapping_add(dx), y: span.y.wrapping_add(dy), ..span })
        })
    }
}

impl std::fmt::Debug for Cropped<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cropped").field("region", &self.region).finish_non_exhaustive()
    }
}
