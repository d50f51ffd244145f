//! Single cells, and lists of them in reading order.

use std::convert::Infallible;
use std::ops::{Add, Sub};

use bitlife_core::{Engine, Grid, Options, Rect, Rule, Span, Universe};

use crate::Result;

/// A position, or a move. Cells sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub(crate) y: i64,
    pub(crate) x: i64,
}

impl Cell {
    pub(crate) const ORIGIN: Self = Self::new(0, 0);

    pub(crate) const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// The generations that light takes for this move.
    pub(crate) fn reach(self) -> u64 {
        self.x.unsigned_abs().max(self.y.unsigned_abs())
    }

    /// The cell on the grid that this position stands for.
    pub(crate) fn on(self, grid: Grid) -> Option<Self> {
        grid.wrap(self.x, self.y).map(Self::from)
    }

    pub(crate) fn is_alive_in(self, universe: &Universe) -> bool {
        universe.get(self.x, self.y)
    }

    /// The cells up to `radius` away, with this one, in reading order.
    pub(crate) fn around(self, radius: i64) -> impl Iterator<Item = Self> {
        (-radius..=radius)
            .flat_map(move |y| (-radius..=radius).map(move |x| self + Self::new(x, y)))
    }
}

impl From<(i64, i64)> for Cell {
    fn from((x, y): (i64, i64)) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for (i64, i64) {
    fn from(cell: Cell) -> Self {
        (cell.x, cell.y)
    }
}

/// Sums saturate, since the ends of the plane are further apart than an `i64` can tell.
impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x.saturating_add(other.x), self.y.saturating_add(other.y))
    }
}

impl Sub for Cell {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x.saturating_sub(other.x), self.y.saturating_sub(other.y))
    }
}

/// The positions of a word's set bits, lowest first.
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros().into());
        word &= word.wrapping_sub(1);
        bit
    })
}

pub(crate) fn for_each_span(universe: &Universe, within: Rect, mut visit: impl FnMut(Span<'_>)) {
    let Ok(()) = universe.try_for_each_span::<Infallible>(within, |span| {
        visit(span);
        Ok(())
    });
}

pub(crate) fn cells_in(universe: &Universe, within: Rect) -> Vec<Cell> {
    let mut cells = Vec::new();
    for_each_span(universe, within, |span| cells.extend(span.cells().map(Cell::from)));
    cells
}

/// The cells of `universe` that are dead in `other`, after that has been moved.
pub(crate) fn cells_not_in(universe: &Universe, other: &Universe, moved: Cell) -> Vec<Cell> {
    let (mut cells, mut words) = (Vec::new(), Vec::new());
    for_each_span(universe, Rect::ALL, |span| {
        let from = Cell::new(span.x, span.y) - moved;
        words.resize(span.words.len(), 0);
        other.read_words(from.x, from.y, &mut words);
        words.iter_mut().zip(span.words).for_each(|(word, own)| *word = own & !*word);
        cells.extend(Span { words: &words, ..span }.cells().map(Cell::from));
    });
    cells
}

pub(crate) fn bounds(cells: &[Cell]) -> Rect {
    cells.iter().map(|cell| Rect::new(cell.x, cell.y, 1, 1)).reduce(Rect::union).unwrap_or_default()
}

/// The top left cell of the bounding box.
pub(crate) fn corner(cells: &[Cell]) -> Cell {
    let rect = bounds(cells);
    Cell::new(rect.x, rect.y)
}

/// Sorts the cells and moves their corner to the origin. Returns where the corner was.
pub(crate) fn normalise(cells: &mut [Cell]) -> Cell {
    let corner = corner(cells);
    cells.iter_mut().for_each(|cell| *cell = *cell - corner);
    cells.sort_unstable();
    corner
}

/// The options for a small pattern that is stepped on the side.
pub(crate) fn side_options(options: &Options) -> Options {
    options.clone().engine(Engine::Sparse).single_threaded()
}

pub(crate) fn universe_of(
    cells: &[Cell],
    grid: Grid,
    rule: Rule,
    options: &Options,
) -> Result<Universe> {
    let mut universe = Universe::with_options(grid, rule, options)?;
    for run in cells.chunk_by(|a, b| a.y == b.y && a.x >> 6 == b.x >> 6) {
        let word = run.iter().fold(0, |word, cell| word | 1 << (cell.x & 63));
        universe.insert(Span { x: run[0].x & !63, y: run[0].y, words: &[word] })?;
    }
    Ok(universe)
}
