//! Many small boards of one grid, stepped side by side.
//!
//! Each bit of a vector belongs to another board, and a vector holds the same cell of them all. So a
//! cell's neighbours are whole vectors, nothing is shifted, and no bit is wasted on a narrow board.
//! The vectors lie column by column, inside a ring of ghosts that is filled before each generation.
//!
//! There is only one copy of the boards. A generation writes each column two places to the west of
//! where it was, over one that is no longer needed, and the next goes back to the east:
//!
//! ```text
//!     . . g 0 1 2 3 g        an even generation; g is a column of ghosts
//!     g 0 1 2 3 g . .        an odd one
//! ```

#[cfg(test)]
mod tests;
mod transpose;

use std::ops::{ControlFlow, Range};

use self::transpose::{Load, Store};
use crate::cells::words::Words;
use crate::circuit::{Circuit, Direction, Lines, Logic, RuleKernel, column};
use crate::simd::{Cpu, Isa, Kernel, Vector};
use crate::{Error, Grid, Options, Rule};

/// How many columns a generation moves the boards by.
const SHIFT: usize = 2;

/// About this many vectors are computed between two calls of a watcher.
const VECTORS_PER_SLICE: usize = 1 << 22;

/// Steps many small boards at once, each in one bit of the CPU's vectors.
///
/// Its time hardly depends on the number of boards, up to its [`capacity`](Self::capacity).
///
/// ```
/// use std::ops::ControlFlow;
///
/// use bitlife_core::{Batch, Grid, Options, Rule};
///
/// // Two boards of 3 × 3 cells, each with its middle row alive.
/// let mut cells = [0b000_111_000 << 9 | 0b000_111_000];
/// let mut batch = Batch::new(Grid::bounded(3, 3)?, Rule::LIFE, &Options::new())?;
/// let ended = batch.step(&mut cells, &[1, 2], &mut || ControlFlow::Continue(()));
/// assert!(ended.is_continue());
/// assert_eq!(cells, [0b000_111_000 << 9 | 0b010_010_010]);
/// # Ok::<(), bitlife_core::Error>(())
/// ```
pub struct Batch {
    logic: Logic,
    shape: Shape,
    /// The place of each ghost, and of the cell that it copies unless it is beyond a dead edge.
    ghosts: Vec<(usize, Option<usize>)>,
    /// The boards that are being stepped, and each board at its own last generation.
    running: Words,
    finished: Words,
}

/// Where the cells are among the vectors.
#[derive(Clone, Copy, Debug)]
struct Shape {
    width: usize,
    height: usize,
    /// The vectors in a column, with its ghosts. Rows are computed in pairs.
    length: usize,
}

impl Shape {
    /// The place of a cell or a ghost, counted from the top left ghost.
    #[inline(always)]
    fn place(self, x: isize, y: isize) -> usize {
        (x + 1) as usize * self.length + (y + 1) as usize
    }

    fn vectors(self) -> usize {
        (self.width + 2) * self.length
    }

    /// The vectors that hold the boards at this generation.
    fn at(self, generation: u64) -> Range<usize> {
        let start = if generation.is_multiple_of(2) { SHIFT * self.length } else { 0 };
        start..start + self.vectors()
    }
}

impl Batch {
    /// Room for boards on this grid. It takes about two vectors for each cell, and uses one thread.
    ///
    /// # Errors
    /// [`Error::NeedsFiniteGrid`], [`Error::UnsupportedBackend`], [`Error::Memory`] or
    /// [`Error::Allocation`].
    pub fn new(grid: Grid, rule: Rule, options: &Options) -> Result<Self, Error> {
        Self::on(options.cpu()?, grid, rule, options)
    }

    fn on(cpu: Cpu, grid: Grid, rule: Rule, options: &Options) -> Result<Self, Error> {
        let bounds = grid.bounds().ok_or(Error::NeedsFiniteGrid { what: "a batch" })?;
        let (columns, length) =
            (bounds.width + 2 + SHIFT as u64, bounds.height.next_multiple_of(2) + 2);
        let words = (columns * length).saturating_mul(cpu.lanes() as u64);
        let needed = words.saturating_mul(2 * size_of::<u64>() as u64);
        options.allow(needed)?;
        let words = usize::try_from(words).or(Err(Error::Allocation { needed }))?;
        let (running, finished) = (Words::zeroed(words)?, Words::zeroed(words)?);

        let (width, height) = (bounds.width as isize, bounds.height as isize);
        let shape =
            Shape { width: width as usize, height: height as usize, length: length as usize };
        let sides = (0..height).flat_map(|y| [(-1, y), (width, y)]);
        let ring = (-1..=width).flat_map(|x| [(x, -1), (x, height)]).chain(sides);
        let ghosts = ring.map(|(x, y)| {
            let source = grid.wrap(bounds.x + x as i64, bounds.y + y as i64);
            let place = |(x, y)| shape.place((x - bounds.x) as isize, (y - bounds.y) as isize);
            (shape.place(x, y), source.map(place))
        });
        let logic = Logic::new(rule.on(grid), cpu, Direction::Down, options.get_code_generation());
        Ok(Self { logic, shape, ghosts: ghosts.collect(), running, finished })
    }

    /// The most boards in one [`step`](Self::step): from 128 to 512, by the back end.
    pub fn capacity(options: &Options) -> usize {
        64 * options.cpu().unwrap_or_else(|_| Cpu::best()).lanes()
    }

    /// Advances each board from generation 0 by its own number of `generations`.
    ///
    /// `cells` has one board after another, row by row, with the lowest bit first and no gaps. `watch`
    /// is called many times a second. If it breaks, so does the step, and `cells` stay as they were.
    ///
    /// # Panics
    /// If there are more boards than its capacity, or `cells` is too short for them.
    pub fn step(
        &mut self,
        cells: &mut [u64],
        generations: &[u64],
        watch: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (shape, cpu, boards) = (self.shape, self.logic.cpu, generations.len());
        assert!(boards <= 64 * cpu.lanes(), "there are too many boards");
        assert!(boards * shape.width * shape.height <= 64 * cells.len(), "there are too few cells");
        let words_at = |generation| {
            let vectors = shape.at(generation);
            vectors.start * cpu.lanes()..vectors.end * cpu.lanes()
        };
        cpu.call(Load { shape, boards, cells, vectors: &mut self.running[words_at(0)] });

        let mut stops = generations.to_vec();
        stops.sort_unstable();
        stops.dedup();
        let (slice, mut now) = (VECTORS_PER_SLICE.div_ceil(shape.vectors()) as u64, 0);
        for &stop in &stops {
            while now < stop {
                if now > 0 && now.is_multiple_of(slice) {
                    watch()?;
                }
                let generations = now..stop.min((now - now % slice).saturating_add(slice));
                now = generations.end;
                let (ghosts, vectors) = (&self.ghosts[..], &mut self.running[..]);
                self.logic.call(Advance { shape, ghosts, vectors, generations });
            }
            if stops.len() > 1 {
                let mask = &transpose::mask(cpu.lanes(), generations.iter().map(|&it| it == stop));
                cpu.call(Keep { mask, from: &self.running[words_at(now)], to: &mut self.finished });
            }
        }
        let vectors = if stops.len() > 1 { &self.finished } else { &self.running[words_at(now)] };
        cpu.call(Store { shape, boards, vectors, cells });
        ControlFlow::Continue(())
    }
}

impl std::fmt::Debug for Batch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Batch").field("shape", &self.shape).finish_non_exhaustive()
    }
}

struct Advance<'a> {
    shape: Shape,
    ghosts: &'a [(usize, Option<usize>)],
    vectors: &'a mut [u64],
    /// The numbers of the generations to step from.
    generations: Range<u64>,
}

impl RuleKernel for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, circuit: Circuit<'_>) {
        let (shape @ Shape { width, length, .. }, vectors) =
            (self.shape, isa.vectors_mut(self.vectors));
        for generation in self.generations {
            let (now, next) = (shape.at(generation).start, shape.at(generation + 1).start);
            for &(ghost, source) in self.ghosts {
                vectors[now + ghost] =
                    if let Some(source) = source { vectors[now + source] } else { isa.splat(0) };
            }
            for column in 0..width {
                let x = if next < now { column } else { width - 1 - column };
                let (west, output) = (now + x * length, next + (x + 1) * length);
                match circuit {
                    Circuit::Life => {
                        let places = [west..west + 3 * length, output..output + length];
                        let [three, output] =
                            vectors.get_disjoint_mut(places).expect("they are apart");
                        column::step_life_between(three, output);
                    }
                    Circuit::General(circuits) => {
                        let inputs = [west, west + length, west + 2 * length];
                        let lines = Lines { inputs, output, length };
                        circuits[generation as usize % 2].step(
                            isa,
                            Direction::Down,
                            vectors,
                            lines,
                        );
                    }
                }
            }
        }
    }
}

/// Copies the boards whose bits are set in the mask.
struct Keep<'a> {
    mask: &'a [u64],
    from: &'a [u64],
    to: &'a mut [u64],
}

impl Kernel for Keep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let mask = isa.load(self.mask);
        for (to, &from) in isa.vectors_mut(self.to).iter_mut().zip(isa.vectors(self.from)) {
            *to = mask.select(from, *to);
        }
    }
}
