//! [`Universe`], the one type for every grid and every engine.
//!
//! `read`, `edit`, `rows`, `paste`, `copy`, `combine`, `step` and `counting` pass each operation to
//! the engine in use.
//! `auto` chooses that engine from the `costs` of its work and their measured `pace`, and `convert`
//! moves the cells to it.

mod auto;
#[cfg(test)]
mod code_tests;
mod combine;
#[cfg(test)]
mod combine_tests;
mod convert;
mod copy;
mod costs;
mod counting;
pub(crate) mod cycle;
mod edit;
#[cfg(test)]
mod edit_tests;
mod pace;
mod paste;
mod read;
mod rows;
mod step;
#[cfg(test)]
mod tests;

use std::fmt;

use crate::engine::sparse::Plane;
use crate::{Backend, Board, Changes, Engine, Error, Grid, Options, Rule, Tree};
use auto::Choice;
use auto::repeat::Repeat;
use convert::AddressReservation;
use pace::Pace;
pub use step::Progress;

/// A grid starts dense if that takes no more than this many bytes.
const SMALL_BOARD_BYTES: u64 = 16 << 20;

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
pub struct Universe {
    state: State,
    pace: Pace,
    /// The slices since the last edit or change of engine, and the last one's seconds per generation.
    slices: u32,
    last_rate: f64,
    choice: Choice,
    repeat: Repeat,
    /// The bytes of the limit that the sparse engine leaves unused so that a board can replace it,
    /// or 0.
    room_for_board: u64,
    reservation: AddressReservation,
    /// Whether a large grid started sparse only because it was empty, and may go dense as it is
    /// filled.
    filling: bool,
    /// Whether an earlier engine saw a live cell on a dead edge.
    touched_edge: bool,
    /// Whether each step counts the changes of its last generation, and the last step's.
    is_counting: bool,
    changes: Option<Changes>,
}

enum State {
    Dense(Box<Board>),
    Sparse(Box<Plane>),
    Tree(Box<Tree>),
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
    /// [`Error::UnsupportedBackend`] or [`Error::LiteralB0NeedsDense`]; where HashLife is required,
    /// [`Error::NeedsInfinitePlane`]; and where the dense engine is, [`Error::NeedsFiniteGrid`],
    /// [`Error::Memory`] or [`Error::Allocation`].
    pub fn with_options(grid: Grid, rule: Rule, options: &Options) -> Result<Self, Error> {
        match options.engine {
            Engine::HashLife if grid != Grid::INFINITE => return Err(Error::NeedsInfinitePlane),
            Engine::HashLife => return Tree::new(rule, options, 0).map(Self::from),
            _ => {}
        }
        let board_bytes =
            Board::memory_needed(grid, options).filter(|_| options.engine == Engine::Auto);
        let cheap = SMALL_BOARD_BYTES.min(options.memory_limit());
        if options.engine == Engine::Dense
            || board_bytes.is_some_and(|bytes| bytes <= cheap || rule.is_literal_b0())
        {
            return Board::with_options(grid, rule, options).map(Self::from);
        }
        let mut universe = Self::of(State::Sparse(Box::new(Plane::new(grid, rule, options)?)));
        let room = board_bytes.filter(|&bytes| options.allow(bytes).is_ok());
        universe.keep_room_for_board(room.unwrap_or(0));
        Ok(Self { filling: true, ..universe })
    }

    fn of(state: State) -> Self {
        Self {
            state,
            pace: Pace::default(),
            slices: 0,
            last_rate: 0.0,
            choice: Choice::default(),
            repeat: Repeat::default(),
            room_for_board: 0,
            reservation: AddressReservation::default(),
            filling: false,
            touched_edge: false,
            is_counting: false,
            changes: None,
        }
    }

    /// The tree, if HashLife is the engine in use at the moment.
    pub fn as_tree(&self) -> Option<&Tree> {
        if let State::Tree(tree) = &self.state { Some(tree) } else { None }
    }

    /// The board, if the dense engine is the one in use at the moment.
    pub fn as_board(&self) -> Option<&Board> {
        if let State::Dense(board) = &self.state { Some(board) } else { None }
    }

    /// The size and the topology.
    pub fn grid(&self) -> Grid {
        match &self.state {
            State::Dense(board) => board.grid(),
            State::Sparse(plane) => plane.grid,
            State::Tree(_) => Grid::INFINITE,
        }
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        match &self.state {
            State::Dense(board) => board.rule(),
            State::Sparse(plane) => plane.rule,
            State::Tree(tree) => tree.rule,
        }
    }

    /// The generation number.
    pub fn generation(&self) -> u64 {
        match &self.state {
            State::Dense(board) => board.generation(),
            State::Sparse(plane) => plane.generation(),
            State::Tree(tree) => tree.generation,
        }
    }

    /// Renumbers the current generation. The cells stay as they are.
    pub fn set_generation(&mut self, generation: u64) {
        // Under a rule that alternates, the same cells have another future at another parity.
        self.repeat = Repeat::default();
        self.renumber(generation);
    }

    fn renumber(&mut self, generation: u64) {
        match &mut self.state {
            State::Dense(board) => board.set_generation(generation),
            State::Sparse(plane) => plane.set_generation(generation),
            State::Tree(tree) => tree.generation = generation,
        }
    }

    /// The engine in use at the moment; never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        match self.state {
            State::Dense(_) => Engine::Dense,
            State::Sparse(_) => Engine::Sparse,
            State::Tree(_) => Engine::HashLife,
        }
    }

    /// The instruction set in use.
    pub fn backend(&self) -> Backend {
        match &self.state {
            State::Dense(board) => board.backend(),
            State::Sparse(plane) => plane.logic.cpu.backend(),
            State::Tree(tree) => tree.logic.cpu.backend(),
        }
    }

    /// The threads that the last generation used: fewer than the executor has, if it was too
    /// little work to gain.
    pub fn threads(&self) -> usize {
        match &self.state {
            State::Dense(board) => board.threads(),
            State::Sparse(plane) => plane.threads,
            State::Tree(tree) => tree.threads,
        }
    }

    /// The bytes that count against [`Options::max_memory`].
    pub fn memory_used(&self) -> u64 {
        match &self.state {
            State::Dense(board) => board.memory_used(),
            State::Sparse(plane) => plane.memory_used(),
            State::Tree(tree) => tree.memory_used(),
        }
    }

    /// The bytes that code which reads the cells, such as a writer of files, may take for its own
    /// tables: what the memory limit leaves, and at least 4 MiB.
    pub fn scratch_memory(&self) -> u64 {
        self.options().scratch_beside(self.memory_used())
    }

    /// Whether a live cell has been on a dead edge before, during or after a step. Until then, the
    /// pattern has evolved as it would on the infinite plane.
    pub fn touched_edge(&self) -> bool {
        self.touched_edge
            || match &self.state {
                State::Dense(board) => board.touched_edge(),
                State::Sparse(plane) => plane.touched_edge,
                State::Tree(_) => false,
            }
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        match &self.state {
            State::Dense(board) => board.options(),
            State::Sparse(plane) => &plane.options,
            State::Tree(tree) => &tree.options,
        }
    }
}

/// The same cells, with the board's top left cell at that of [`Grid::bounds`]. Nothing is copied.
impl From<Board> for Universe {
    fn from(board: Board) -> Self {
        Self::of(State::Dense(Box::new(board)))
    }
}

/// The same cells on the infinite plane. Nothing is copied.
impl From<Tree> for Universe {
    fn from(tree: Tree) -> Self {
        Self::of(State::Tree(Box::new(tree)))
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
