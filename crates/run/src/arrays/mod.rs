//! Boards as arrays of numbers, such as NumPy's.

pub(crate) mod step;

use bitlife_core::{Board, Engine, Grid, Options, Rect, Rule, Span, Universe};
use bitlife_io::Element;

use crate::error::{Error, Result};

/// A conversion checks for an interruption after about this many cells.
const CELLS_PER_CHECK: usize = 1 << 22;
/// The fixed cost of a row, as a number of cells.
const ROW_OVERHEAD: usize = 256;

/// The element type and the shape of arrays that each hold a rectangle of cells, row by row and
/// without gaps.
///
/// Each method calls `interrupted` many times a second, on the calling thread.
///
/// ```
/// use bitlife_core::{Grid, Options, Rule};
/// use bitlife_io::Element;
/// use bitlife_run::Arrays;
///
/// let arrays = Arrays::new(Element::BYTE, 3, 2);
/// let (grid, options) = (Grid::bounded(3, 2)?, Options::new());
/// let universe = arrays.load(&[1, 1, 0, 1, 0, 0], grid, Rule::LIFE, &options, &|| false)?;
/// assert_eq!(universe.population(), 3);
/// # Ok::<(), bitlife_run::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrays {
    element: Element,
    width: usize,
    height: usize,
}

impl Arrays {
    /// Arrays of `width` columns and `height` rows.
    pub fn new(element: Element, width: usize, height: usize) -> Self {
        Self { element, width, height }
    }

    /// The rectangle that an array covers when it is centred on a grid.
    pub fn area(self) -> Rect {
        Rect::centered(self.width as u64, self.height as u64)
    }

    fn row_bytes(self) -> usize {
        self.width * self.element.size()
    }

    /// Returns a function to call for each row, which checks at intervals for an interruption.
    fn interrupt_check(self, interrupted: &dyn Fn() -> bool) -> impl FnMut() -> Result<()> {
        let mut cells = 0;
        move || {
            cells = cells % CELLS_PER_CHECK + self.width + ROW_OVERHEAD;
            if cells >= CELLS_PER_CHECK && interrupted() { Err(Error::Interrupted) } else { Ok(()) }
        }
    }

    /// Calls `visit` with each row's index and a buffer for its packed cells.
    fn each_row(self, mut visit: impl FnMut(usize, &mut [u64]) -> Result<()>) -> Result<()> {
        let (mut words, length) =
            (Vec::new(), if self.height == 0 { 0 } else { self.width.div_ceil(64) });
        words.try_reserve_exact(length).map_err(std::io::Error::from)?;
        words.resize(length, 0);
        (0..if length == 0 { 0 } else { self.height }).try_for_each(|y| visit(y, &mut words))
    }

    /// A universe with one array's cells in its middle.
    ///
    /// # Errors
    /// [`Error::NotACell`], [`Error::Interrupted`], or if the cells do not fit the grid or the
    /// memory.
    ///
    /// # Panics
    /// If `bytes` does not have the length of one array.
    pub fn load(
        self,
        bytes: &[u8],
        grid: Grid,
        rule: Rule,
        options: &Options,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<Universe> {
        assert_eq!(bytes.len(), self.row_bytes() * self.height, "the bytes must be one array's");
        let (area, mut check_interrupt) = (self.area(), self.interrupt_check(interrupted));
        let mut pack = |y: usize, words: &mut [u64]| {
            check_interrupt()?;
            let packed =
                self.element.pack(&bytes[y * self.row_bytes()..][..self.row_bytes()], words);
            packed.map_err(|x| Error::NotACell { index: y * self.width + x })
        };
        if grid.bounds() == Some(area)
            && options.allows(Engine::Dense)
            && let Ok(mut board) = Board::with_options(grid, rule, options)
        {
            return board.try_fill_with(pack).map(|()| board.into());
        }
        let mut universe = Universe::with_options(grid, rule, options)?;
        self.each_row(|y, words| {
            pack(y, words)?;
            Ok(universe.insert(Span { x: area.x, y: area.y + y as i64, words })?)
        })?;
        Ok(universe)
    }

    /// Fills one array with the cells from (`x`, `y`) on.
    ///
    /// # Errors
    /// [`Error::Interrupted`], if the cells are not all on the grid, or if there is no memory for a
    /// row.
    ///
    /// # Panics
    /// If `bytes` does not have the length of one array.
    pub fn store(
        self,
        universe: &Universe,
        (x, y): (i64, i64),
        bytes: &mut [u8],
        interrupted: &dyn Fn() -> bool,
    ) -> Result<()> {
        assert_eq!(bytes.len(), self.row_bytes() * self.height, "the bytes must be one array's");
        universe.grid().check_region(Rect { x, y, ..self.area() })?;
        let mut check_interrupt = self.interrupt_check(interrupted);
        let mut unpack = |down: usize, words: &[u64]| {
            self.element.unpack(words, &mut bytes[down * self.row_bytes()..][..self.row_bytes()]);
            check_interrupt()
        };
        match universe.as_board() {
            Some(board) if board.grid().extent() == (Rect { x, y, ..self.area() }) => {
                board.try_for_each_row(unpack)
            }
            _ => self.each_row(|down, words| {
                universe.read_words(x, y.saturating_add(down as i64), words);
                unpack(down, words)
            }),
        }
    }
}
