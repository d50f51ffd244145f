//! One type for every grid and both engines.

mod access;
mod auto;
#[cfg(test)]
mod tests;

use std::fmt;

use crate::sparse::Plane;
use crate::{Backend, Board, Engine, Error, Grid, Options, Rule};
use auto::Review;

/// Cells on any grid, finite or not, advanced by whichever engine is faster at the moment.
///
/// Coordinates are signed, as in Golly: x grows to the right and y downwards, and (0, 0) is the
/// middle of a finite grid, whose cells are [`Grid::bounds`].
///
/// ```
/// use bitlife_core::{Grid, Rule, Universe};
///
/// let mut universe = Universe::new(Grid::INFINITE, Rule::LIFE)?;
/// for (x, y) in [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)] {
///     universe.set(x, y, true)?; // the R-pentomino
/// }
/// universe.step(1103)?;
/// assert_eq!(universe.population(), 116);
/// # Ok::<(), bitlife_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Universe {
    state: State,
    review: Review,
    /// Whether the sparse engine is only the first guess for a large grid.
    filling: bool,
    /// Whether an earlier engine saw a live cell on a dead edge.
    touched_edge: bool,
}

#[derive(Clone)]
enum State {
    Dense(Box<Board>),
    Sparse(Box<Plane>),
}

impl Universe {
    /// An empty universe at generation 0, with the default [`Options`].
    ///
    /// # Errors
    /// As for [`Universe::with_options`].
    pub fn new(grid: Grid, rule: Rule) -> Result<Self, Error> {
        Self::with_options(grid, rule, &Options::new())
    }

    /// An empty universe at generation 0.
    ///
    /// # Errors
    /// [`Error::UnsupportedBackend`] or [`Error::LiteralB0NeedsDense`]; and where the dense engine
    /// is required, [`Error::NeedsFiniteGrid`], [`Error::Memory`] or [`Error::Allocation`].
    pub fn with_options(grid: Grid, rule: Rule, options: &Options) -> Result<Self, Error> {
        let board_bytes =
            Board::memory_needed(grid, options).filter(|_| options.engine == Engine::Auto);
        let cheap = auto::CHEAP_BOARD.min(options.memory_limit());
        if options.engine == Engine::Dense
            || board_bytes.is_some_and(|bytes| bytes <= cheap || rule.is_literal_b0())
        {
            return Board::with_options(grid, rule, options).map(Self::from);
        }
        let mut plane = Plane::new(grid, rule, options)?;
        plane.reserved = board_bytes.filter(|&bytes| options.allow(bytes).is_ok()).unwrap_or(0);
        let state = State::Sparse(Box::new(plane));
        Ok(Self { state, review: Review::new(grid), filling: true, touched_edge: false })
    }

    /// Advances by this many generations.
    ///
    /// # Errors
    /// [`Error::Memory`] or [`Error::Allocation`] when the pattern outgrows the memory,
    /// [`Error::CoordinateLimit`], or [`Error::GenerationLimit`]. The universe then holds the last
    /// complete [`generation`](Self::generation).
    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        let end = self.generation().checked_add(generations).ok_or(Error::GenerationLimit)?;
        let Some(bounds) = self.choice() else { return self.step_to(end) };
        while self.generation() < end {
            if self.review.wait == 0 {
                self.review(bounds);
            }
            // Only a step that goes well past the review is cut at it, since short steps are slower.
            let (start, left) = (self.generation(), end - self.generation());
            let length =
                if left / 2 < self.review.wait.max(32) { left } else { self.review.wait.max(32) };
            self.step_to(start + length)
                .or_else(|error| self.try_dense().then_some(()).ok_or(error))?;
            self.review.wait = self.review.wait.saturating_sub(length);
            self.review.elapsed = self.review.elapsed.saturating_add(self.generation() - start);
        }
        Ok(())
    }

    fn step_to(&mut self, end: u64) -> Result<(), Error> {
        match &mut self.state {
            State::Dense(board) => {
                board.step(end - board.generation());
                Ok(())
            }
            State::Sparse(plane) => plane.step_to(end),
        }
    }

    /// The size and the topology.
    pub fn grid(&self) -> Grid {
        match &self.state {
            State::Dense(board) => board.grid(),
            State::Sparse(plane) => plane.grid,
        }
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        match &self.state {
            State::Dense(board) => board.rule(),
            State::Sparse(plane) => plane.rule,
        }
    }

    /// The generation number.
    pub fn generation(&self) -> u64 {
        match &self.state {
            State::Dense(board) => board.generation(),
            State::Sparse(plane) => plane.generation(),
        }
    }

    /// Renumbers the current generation. The cells stay as they are.
    pub fn set_generation(&mut self, generation: u64) {
        match &mut self.state {
            State::Dense(board) => board.set_generation(generation),
            State::Sparse(plane) => plane.set_generation(generation),
        }
    }

    /// The engine in use at the moment; never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        match self.state {
            State::Dense(_) => Engine::Dense,
            State::Sparse(_) => Engine::Sparse,
        }
    }

    /// The instruction set in use.
    pub fn backend(&self) -> Backend {
        match &self.state {
            State::Dense(board) => board.backend(),
            State::Sparse(plane) => plane.logic.cpu.backend(),
        }
    }

    /// The threads that the last generation used: fewer than the executor has, if it was too
    /// little work to gain.
    pub fn threads(&self) -> usize {
        match &self.state {
            State::Dense(board) => board.threads(),
            State::Sparse(plane) => plane.threads,
        }
    }

    /// The bytes that count against [`Options::max_memory`].
    pub fn memory_used(&self) -> u64 {
        match &self.state {
            State::Dense(board) => board.memory_used(),
            State::Sparse(plane) => plane.memory_used(),
        }
    }

    /// Whether a live cell has been on a dead edge, in a generation stepped from or to.
    /// Until then, the pattern has evolved as it would on the infinite plane.
    pub fn touched_edge(&self) -> bool {
        self.touched_edge
            || match &self.state {
                State::Dense(board) => board.touched_edge(),
                State::Sparse(plane) => plane.touched_edge,
            }
    }

    /// Calls `part` with each number below `parts`, on the executor's threads.
    /// This lets code that reads a universe in parallel share its pool.
    pub fn run_parts(&self, parts: usize, part: impl Fn(usize) + Sync) {
        let pool = &self.options().pool;
        pool.for_each(pool.threads_for(parts), 0..parts, part);
    }

    fn options(&self) -> &Options {
        match &self.state {
            State::Dense(board) => board.options(),
            State::Sparse(plane) => &plane.options,
        }
    }
}

/// The same cells, with the board's top left cell at that of [`Grid::bounds`]. Nothing is copied.
impl From<Board> for Universe {
    fn from(board: Board) -> Self {
        Self {
            review: Review::new(board.grid()),
            state: State::Dense(Box::new(board)),
            filling: false,
            touched_edge: false,
        }
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("grid", &format_args!("{}", self.grid()))
            .field("rule", &self.rule())
            .field("generation", &self.generation())
            .field("engine", &self.engine())
            .finish_non_exhaustive()
    }
}
