//! Boards as arrays of numbers, such as NumPy's.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use bitlife_core::{Board, Engine, Grid, Options, Rect, Rule, Span, Universe};
use bitlife_io::Element;

use crate::error::{Error, Result};

/// A conversion checks for an interruption after about this many cells.
const CELLS_PER_CHECK: usize = 1 << 22;
/// The fixed cost of a row, as a number of cells.
const ROW_OVERHEAD: usize = 256;

/// A batch below both of these sizes is done sooner than threads could wake up.
const MIN_PARALLEL_BYTES: usize = 1 << 15;
const MIN_PARALLEL_UPDATES: u64 = 1 << 22;

/// How often the caller of a batch asks whether it is interrupted.
const POLL: Duration = Duration::from_millis(50);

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

    /// Steps each array in `before`, which is a whole board of `grid`, and writes the result to the
    /// same place in `after`. The boards are divided among the threads of `options`.
    ///
    /// # Errors
    /// Those of [`load`](Self::load). `after` may then be partly written.
    ///
    /// # Panics
    /// If `before` and `after` differ in length, or do not hold a whole number of arrays.
    pub fn step(
        self,
        (before, after): (&[u8], &mut [u8]),
        (grid, rule): (Grid, Rule),
        generations: u64,
        options: &Options,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<()> {
        assert_eq!(before.len(), after.len(), "the two batches must be as long");
        let board_bytes = (self.row_bytes() * self.height).max(1);
        let mut boards = before.chunks(board_bytes).zip(after.chunks_mut(board_bytes)).enumerate();
        // With at least as many boards as threads, each board runs on one thread.
        let single_threaded = options.clone().single_threaded();
        let per_board =
            if boards.len() < options.get_threads() { options } else { &single_threaded };
        let step = |(number, (before, after)): (usize, _), interrupted: &dyn Fn() -> bool| {
            let mut universe = self.load(before, grid, rule, per_board, interrupted).map_err(
                |error| match error {
                    Error::NotACell { index } => {
                        Error::NotACell { index: index + number * self.width * self.height }
                    }
                    error => error,
                },
            )?;
            universe.step_watched(generations, |_| {
                if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            if universe.generation() < generations || number > 0 && interrupted() {
                return Err(Error::Interrupted);
            }
            self.store(&universe, (self.area().x, self.area().y), after, interrupted)
        };
        let is_small = before.len() < MIN_PARALLEL_BYTES
            && generations.saturating_mul(before.len() as u64) < MIN_PARALLEL_UPDATES;
        if boards.len() == 1 || options.get_threads() == 1 || is_small {
            return boards.try_for_each(|board| step(board, interrupted));
        }
        run_in_parallel(boards, step, options, interrupted)
    }
}

/// Does the work on the threads of `options` until the first error. The calling thread only polls
/// `interrupted`.
fn run_in_parallel<I: ExactSizeIterator + Send>(
    items: I,
    work: impl Fn(I::Item, &dyn Fn() -> bool) -> Result<()> + Sync,
    options: &Options,
    interrupted: &dyn Fn() -> bool,
) -> Result<()> {
    let (stopped, failure) = (AtomicBool::new(false), OnceLock::new());
    let fail = |error| {
        let _ = failure.set(error);
        stopped.store(true, Relaxed);
    };
    let work = |item| {
        if !stopped.load(Relaxed) {
            work(item, &|| stopped.load(Relaxed)).unwrap_or_else(fail);
        }
    };
    thread::scope(|scope| {
        let (working, finished) = mpsc::channel::<()>();
        thread::Builder::new().spawn_scoped(scope, || {
            let _working = working;
            options.in_parallel(items, work);
        })?;
        while finished.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout) {
            if interrupted() {
                fail(Error::Interrupted);
            }
        }
        std::io::Result::Ok(())
    })?;
    failure.into_inner().map_or(Ok(()), Err)
}
