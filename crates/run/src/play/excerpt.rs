//! A copy of the cells around a window, to show while the board itself is busy.

use bitlife_core::{Engine, Grid, Options, Paste, Rect, Universe};

use crate::error::Result;

/// A part of a board, which can be stepped by itself.
///
/// A board of billions of cells is fast only if it makes many generations in one long pass through
/// memory, and cannot be read meanwhile. An excerpt supplies the pictures in between. What lies outside
/// it reaches one cell further in with each generation, and all the rest is exact.
///
/// ```
/// use bitlife_core::{Grid, Rect, Rule, Soup, Universe};
/// use bitlife_run::Excerpt;
///
/// let mut board = Universe::new(Grid::torus(999, 999)?, Rule::LIFE)?;
/// board.fill(Soup::new(1))?;
/// let (window, mut early, mut late) = (Rect::new(110, 210, 64, 32), [0; 32], [0; 32]);
/// let mut excerpt = Excerpt::new(&board, Rect::new(100, 200, 84, 52))?;
/// excerpt.step_towards(99, window)?;
/// assert_eq!(excerpt.generation(), 10);
/// board.step(10)?;
/// excerpt.read_rect(window, &mut early);
/// board.read_rect(window, &mut late);
/// assert_eq!(early, late);
/// # Ok::<(), bitlife_run::Error>(())
/// ```
#[derive(Debug)]
pub struct Excerpt {
    cells: Universe,
    area: Rect,
    /// The generation at which it was copied.
    first: u64,
}

impl Excerpt {
    /// Copies an area, as far as it is on the board.
    ///
    /// # Errors
    /// If none of it is, or if there is no memory for it.
    pub fn new(board: &Universe, area: Rect) -> Result<Self> {
        let area = area.intersection(board.grid().extent()).unwrap_or_default();
        let (grid, options) =
            (Grid::bounded(area.width, area.height)?, Options::new().engine(Engine::Dense));
        let mut cells = Universe::with_options(grid, board.rule(), &options)?;
        cells.set_generation(board.generation());
        cells.paste(board, Paste::at(grid.extent().x, grid.extent().y).part(area))?;
        Ok(Self { cells, area, first: board.generation() })
    }

    /// The generation that it has reached.
    pub fn generation(&self) -> u64 {
        self.cells.generation()
    }

    /// The last generation in which it has these cells right, if it has them at all.
    fn exact_until(&self, rect: Rect) -> Option<u64> {
        let area = self.area;
        let edges = [
            (area.x, rect.x),
            (area.y, rect.y),
            (rect.right(), area.right()),
            (rect.bottom(), area.bottom()),
        ];
        let margin =
            edges.map(|(low, high)| i128::from(high) - i128::from(low)).into_iter().min()?;
        Some(self.first.saturating_add(margin.try_into().ok()?))
    }

    /// Whether it has these cells right.
    pub fn covers(&self, rect: Rect) -> bool {
        self.exact_until(rect) >= Some(self.generation())
    }

    /// Steps to a generation, or as far as it still covers `rect`.
    ///
    /// # Errors
    /// Those of [`Universe::step`].
    pub fn step_towards(&mut self, generation: u64, rect: Rect) -> Result<()> {
        let last = self.exact_until(rect).unwrap_or(0).min(generation);
        Ok(self.cells.step(last.saturating_sub(self.generation()))?)
    }

    /// As [`Universe::read_rect`], for cells that it [covers](Self::covers).
    pub fn read_rect(&self, rect: Rect, words: &mut [u64]) {
        let own = self.cells.grid().extent();
        let (x, y) = (rect.x - self.area.x + own.x, rect.y - self.area.y + own.y);
        self.cells.read_rect(Rect { x, y, ..rect }, words);
    }
}
