//! Boards as arrays of numbers, such as NumPy's.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use bitlife_core::{Board, Engine, Grid, Options, Rect, Rule, Span, Universe};
use bitlife_io::Element;

use crate::error::{Error, Result};

/// A conversion asks whether it is interrupted once in about so many cells, and counts so many more
/// for each row.
const CELLS_PER_LOOK: usize = 1 << 22;
const CELLS_FOR_A_ROW: usize = 256;

/// A batch with fewer bytes and cell updates than this is done before threads have woken.
const LEAST_SHARED_BYTES: usize = 1 << 15;
const LEAST_SHARED_UPDATES: u64 = 1 << 22;

/// How often the caller of a batch asks whether it is interrupted.
const POLL: Duration = Duration::from_millis(50);

/// The layout of arrays that each hold a rectangle of cells, row by row and without gaps.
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
    /// Arrays of so many columns and rows.
    pub fn new(element: Element, width: usize, height: usize) -> Self {
        Self { element, width, height }
    }

    /// The cells that an array stands for when it is in the middle of a grid.
    pub fn area(self) -> Rect {
        Rect::centered(self.width as u64, self.height as u64)
    }

    fn row_bytes(self) -> usize {
        self.width * self.element.size()
    }

    /// Visits each row with its number and room for its packed cells.
    fn each_row<Row>(
        self,
        rows: impl Iterator<Item = Row>,
        interrupted: &dyn Fn() -> bool,
        mut visit: impl FnMut(usize, Row, &mut [u64]) -> Result<()>,
    ) -> Result<()> {
        if self.height == 0 {
            return Ok(());
        }
        let (mut words, mut cells) = (Vec::new(), 0);
        words.try_reserve_exact(self.width.div_ceil(64)).map_err(std::io::Error::from)?;
        words.resize(self.width.div_ceil(64), 0);
        rows.enumerate().try_for_each(|(y, row)| {
            cells += self.width + CELLS_FOR_A_ROW;
            if cells > CELLS_PER_LOOK {
                cells = 0;
                (!interrupted()).then_some(()).ok_or(Error::Interrupted)?;
            }
            visit(y, row, &mut words)
        })
    }

    /// A universe with one array's cells in its middle.
    ///
    /// # Errors
    /// [`Error::NotACell`], [`Error::Interrupted`], or if the cells do not fit the grid or the memory.
    ///
    /// # Panics
    /// If the bytes are not those of one array.
    pub fn load(
        self,
        bytes: &[u8],
        grid: Grid,
        rule: Rule,
        options: &Options,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<Universe> {
        assert_eq!(bytes.len(), self.row_bytes() * self.height, "the bytes must be one array's");
        let area = self.area();
        let read = |take: &mut dyn FnMut(usize, &[u64]) -> Result<()>| {
            self.each_row(bytes.chunks(self.row_bytes().max(1)), interrupted, |y, row, words| {
                self.element
                    .pack(row, words)
                    .map_err(|x| Error::NotACell { index: y * self.width + x })?;
                take(y, words)
            })
        };
        if grid.bounds() == Some(area)
            && options.allows(Engine::Dense)
            && let Ok(mut board) = Board::with_options(grid, rule, options)
        {
            read(&mut |y, words| {
                board.write_words(y, words);
                Ok(())
            })?;
            return Ok(board.into());
        }
        let mut universe = Universe::with_options(grid, rule, options)?;
        read(&mut |y, words| {
            Ok(universe.insert(Span { x: area.x, y: area.y + y as i64, words })?)
        })?;
        Ok(universe)
    }

    /// Fills one array with the cells from (`x`, `y`) on. Those off the grid are dead.
    ///
    /// # Errors
    /// [`Error::Interrupted`], or if there is no memory for a row.
    ///
    /// # Panics
    /// If the bytes are not those of one array.
    pub fn store(
        self,
        universe: &Universe,
        (x, y): (i64, i64),
        bytes: &mut [u8],
        interrupted: &dyn Fn() -> bool,
    ) -> Result<()> {
        assert_eq!(bytes.len(), self.row_bytes() * self.height, "the bytes must be one array's");
        self.each_row(bytes.chunks_mut(self.row_bytes().max(1)), interrupted, |down, row, words| {
            universe.read_words(x, y.saturating_add(down as i64), words);
            self.element.unpack(words, row);
            Ok(())
        })
    }

    /// Steps each of a batch of arrays, which are whole boards of this grid, into the same place in `after`.
    /// The threads of the options share out the boards.
    ///
    /// # Errors
    /// Those of [`load`](Self::load). `after` may then be partly written.
    ///
    /// # Panics
    /// Unless both are the bytes of the same number of arrays.
    pub fn step(
        self,
        (before, after): (&[u8], &mut [u8]),
        (grid, rule): (Grid, Rule),
        generations: u64,
        options: &Options,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<()> {
        assert_eq!(before.len(), after.len(), "the two batches must be as long");
        let each = (self.row_bytes() * self.height).max(1);
        let mut boards = before.chunks(each).zip(after.chunks_mut(each)).enumerate();
        // With a board for each thread, they have no help to give one another.
        let alone = options.clone().single_threaded();
        let own = if boards.len() < options.get_threads() { options } else { &alone };
        let step = |(number, (before, after)): (usize, _), interrupted: &dyn Fn() -> bool| {
            let mut universe =
                self.load(before, grid, rule, own, interrupted).map_err(|error| match error {
                    Error::NotACell { index } => {
                        Error::NotACell { index: index + number * self.width * self.height }
                    }
                    error => error,
                })?;
            universe.step_watched(generations, |_| {
                if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            if universe.generation() < generations || number > 0 && interrupted() {
                return Err(Error::Interrupted);
            }
            self.store(&universe, (self.area().x, self.area().y), after, interrupted)
        };
        let is_small = before.len() < LEAST_SHARED_BYTES
            && generations.saturating_mul(before.len() as u64) < LEAST_SHARED_UPDATES;
        if boards.len() == 1 || options.get_threads() == 1 || is_small {
            return boards.try_for_each(|board| step(board, interrupted));
        }
        share_out(boards, step, options, interrupted)
    }
}

/// Does the work on the threads of the options until the first error, while this one only watches.
fn share_out<I: ExactSizeIterator + Send>(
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
        let (working, watch) = mpsc::channel::<()>();
        thread::Builder::new().spawn_scoped(scope, || {
            let _working = working;
            options.in_parallel(items, work);
        })?;
        while watch.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout) {
            if interrupted() {
                fail(Error::Interrupted);
            }
        }
        std::io::Result::Ok(())
    })?;
    failure.into_inner().map_or(Ok(()), Err)
}
