//! A random soup in the middle of a grid, which it may or may not cover.

use bitlife_core::{Grid, Rect, Rule, Soup, Span, Universe};

use crate::args::Size;
use crate::resources::Resources;

#[derive(Debug, Clone, Copy)]
pub(crate) struct PlacedSoup {
    pub(crate) soup: Soup,
    pub(crate) grid: Grid,
    pub(crate) rule: Rule,
    area: Rect,
}

impl PlacedSoup {
    pub(crate) fn new(soup: Soup, size: Size, grid: Grid, rule: Rule) -> Self {
        Self { soup, grid, rule, area: centred(size.width, size.height) }
    }

    pub(crate) fn covers_grid(&self) -> bool {
        self.grid.bounds() == Some(self.area)
    }

    pub(crate) fn fits(&self) -> bool {
        self.on_grid() == self.area
    }

    fn on_grid(&self) -> Rect {
        let clip = |side: u64, limit: Option<u64>| side.min(limit.unwrap_or(side));
        centred(
            clip(self.area.width, self.grid.width()),
            clip(self.area.height, self.grid.height()),
        )
    }

    pub(crate) fn make(&self, resources: &Resources) -> anyhow::Result<Universe> {
        let explain = |error| resources.explain(error);
        let mut universe =
            Universe::with_options(self.grid, self.rule, &resources.options()).map_err(explain)?;
        if self.covers_grid() {
            universe.fill(self.soup).map_err(explain)?;
        } else {
            let needed = self.on_grid().width.div_ceil(8) * self.on_grid().height;
            if needed > resources.max_memory {
                return Err(resources.shortage(needed));
            }
            self.try_for_each_row(Rect::ALL, |span| universe.insert(span)).map_err(explain)?;
        }
        Ok(universe)
    }

    /// Visits the part of the soup that is on the grid and in `within`.
    pub(crate) fn try_for_each_row<E>(
        &self,
        within: Rect,
        mut visit: impl FnMut(Span<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(part) = self.on_grid().intersection(within) else { return Ok(()) };
        let (start, end) = (part.x.abs_diff(self.area.x), part.right().abs_diff(self.area.x));
        let mut row = vec![0; end.div_ceil(64) as usize];
        let (first, last) = (start as usize / 64, row.len() - 1);
        for y in part.y..part.bottom() {
            self.soup.row(y.abs_diff(self.area.y), &mut row);
            row[first] &= u64::MAX << (start % 64);
            row[last] &= u64::MAX >> (end.wrapping_neg() % 64);
            visit(Span { x: self.area.x + 64 * first as i64, y, words: &row[first..] })?;
        }
        Ok(())
    }
}

fn centred(width: u64, height: u64) -> Rect {
    Rect::new(-((width / 2) as i64), -((height / 2) as i64), width, height)
}
