//! The dense engine: one bit for every cell, stepped in place.
//!
//! | module | job |
//! |---|---|
//! | [`storage`] | where each cell is in memory, and converting rows to and from that order |
//! | [`step`] | generations, on a torus or between dead edges |
//! | [`twisted`] | the other grids, by way of a border around the board |
//! | [`access`], [`edit`] | reading and changing cells |
//! | [`compare`] | births and deaths, and combining two boards |

mod access;
mod compare;
mod edit;
mod step;
mod storage;
#[cfg(test)]
mod tests;
mod twisted;

use std::fmt;

use crate::circuit::{Direction, Logic};
use crate::simd::Cpu;
use crate::{Backend, Changes, Error, Grid, Options, Rule, Topology};
use step::Stepper;
use step::row_ends::Edges;
pub(crate) use step::schedule::MAX_DEPTH;
use step::schedule::Schedule;
use storage::Cells;
use storage::layout::Layout;
use storage::tally::OwnBits;
use twisted::{Border, Inset};

/// A writer's copy of one row counts against the memory limit only beyond this size.
const UNCOUNTED_ROW_BYTES: u64 = 1 << 20;

/// A finite grid at one bit per cell, every one of which is computed in every generation.
///
/// A board is indexed like a matrix: (0, 0) is its top left cell, and a position outside it is a
/// bug that panics. For an infinite or mostly idle grid, use a [`Universe`](crate::Universe).
///
/// ```
/// use bitlife_core::{Board, Grid, Rule};
///
/// let mut board = Board::new(Grid::bounded(5, 5)?, Rule::LIFE)?;
/// for x in 1..4 {
///     board.set(x, 2, true);
/// }
/// board.step(1);
/// assert_eq!(board.live_cells().collect::<Vec<_>>(), [(2, 1), (2, 2), (2, 3)]);
/// # Ok::<(), bitlife_core::Error>(())
/// ```
pub struct Board {
    grid: Grid,
    rule: Rule,
    generation: u64,
    options: Options,
    cells: Cells,
    stepper: Stepper,
    /// The threads that the schedule was offered. The memory limit may allow fewer.
    offered_threads: usize,
    inset: Inset,
    border: Border,
}

impl Board {
    /// An empty board at generation 0, with the default [`Options`].
    ///
    /// # Errors
    /// [`Error::NeedsFiniteGrid`], or [`Error::Allocation`].
    pub fn new(grid: Grid, rule: Rule) -> Result<Self, Error> {
        Self::with_options(grid, rule, &Options::new())
    }

    /// An empty board at generation 0.
    ///
    /// # Errors
    /// [`Error::NeedsFiniteGrid`], [`Error::UnsupportedBackend`], [`Error::Memory`] or
    /// [`Error::Allocation`].
    pub fn with_options(grid: Grid, rule: Rule, options: &Options) -> Result<Self, Error> {
        let cpu = options.cpu()?;
        let (layout, schedule) = Self::layout_and_schedule(grid, cpu, options)
            .ok_or(Error::NeedsFiniteGrid { what: "the dense engine" })?;
        options.allow(Self::bytes(&layout, &schedule))?;
        Self::build(grid, rule, options, cpu, layout, schedule)
    }

    fn build(
        grid: Grid,
        rule: Rule,
        options: &Options,
        cpu: Cpu,
        layout: Layout,
        schedule: Schedule,
    ) -> Result<Self, Error> {
        let edges = if grid.topology() == Topology::Bounded { Edges::Dead } else { Edges::Wrapped };
        let mut board = Self {
            grid,
            rule,
            generation: 0,
            options: options.clone(),
            cells: Cells::new(layout, cpu)?,
            stepper: Stepper::new(
                &layout,
                schedule,
                Logic::new(rule, cpu, Direction::Across, options.get_code_generation()),
                edges,
            )?,
            offered_threads: Schedule::threads_for(&layout, &options.pool),
            inset: Inset {
                x: (layout.width - grid.extent().width as usize) / 2,
                y: (layout.height - grid.extent().height as usize) / 2,
            },
            border: Border::default(),
        };
        board.border = Border::new(&board, rule)?;
        Ok(board)
    }

    /// A clone, unless the system has no memory for it.
    ///
    /// # Errors
    /// [`Error::Allocation`].
    pub fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self {
            options: self.options.clone(),
            cells: Cells { words: self.cells.words.try_clone()?, ..self.cells },
            stepper: self.stepper.try_clone()?,
            border: Border::new(self, self.rule)?,
            ..*self
        })
    }

    /// The bytes that a board on this grid needs, stepping included; none unless the grid is finite.
    pub fn memory_needed(grid: Grid, options: &Options) -> Option<u64> {
        let (layout, schedule) = Self::layout_and_schedule(
            grid,
            options.cpu().unwrap_or_else(|_| Cpu::best()),
            options,
        )?;
        Some(Self::bytes(&layout, &schedule))
    }

    fn layout_and_schedule(grid: Grid, cpu: Cpu, options: &Options) -> Option<(Layout, Schedule)> {
        let (width, height) = (grid.width()? as usize, grid.height()? as usize);
        let inset = Inset::best(grid, width.min(height));
        let layout = Layout::best(width + 2 * inset.x, height + 2 * inset.y, cpu.lanes());
        Some((layout, Self::schedule(&layout, options)))
    }

    /// The schedule for as many threads as are useful, or for fewer if their halos would pass the
    /// memory limit. A small board likewise goes without its two copies if they do not fit.
    fn schedule(layout: &Layout, options: &Options) -> Schedule {
        let mut schedule = Schedule::new(layout, Schedule::threads_for(layout, &options.pool));
        while schedule.threads > 1 && options.allow(Self::bytes(layout, &schedule)).is_err() {
            schedule = Schedule::new(layout, schedule.threads / 2);
        }
        schedule.is_small &= options.allow(Self::bytes(layout, &schedule)).is_ok();
        schedule
    }

    fn bytes(layout: &Layout, schedule: &Schedule) -> u64 {
        let row = 8 * layout.stride() as u64;
        // A writer of files holds a copy of one row.
        let copy = row.saturating_sub(UNCOUNTED_ROW_BYTES);
        layout.rows as u64 * row + 8 * Stepper::scratch_words(layout, schedule) as u64 + copy
    }

    /// Advances by this many generations, in place. On one thread it allocates nothing, and on several
    /// only a short list of their work, unless their number has changed.
    ///
    /// Up to 32 generations share one trip through memory, so on a board that is larger than the
    /// caches one call for many generations is faster than a call for each.
    ///
    /// # Panics
    /// If the generation number would pass [`u64::MAX`].
    pub fn step(&mut self, generations: u64) {
        self.advance(generations, None);
    }

    /// Returns the changes among the `counted` bits. It can count only a single generation.
    fn advance(&mut self, generations: u64, counted: Option<&OwnBits>) -> Changes {
        let end =
            self.generation.checked_add(generations).expect("the generation number overflows");
        let (layout, pool) = (self.cells.layout, self.options.pool.clone());
        // An executor may stand for whichever pool the caller is in.
        let offered = Schedule::threads_for(&layout, &pool);
        if std::mem::replace(&mut self.offered_threads, offered) != offered {
            self.stepper.reschedule(&layout, Self::schedule(&layout, &self.options));
        }
        let mut changes = Changes::default();
        if self.inset.y == 0 {
            let Self { stepper, cells, generation, .. } = self;
            changes = stepper.advance(cells, &pool, *generation, generations, counted);
        } else {
            pool.enter(self.threads(), || changes = self.step_twisted(generations, counted));
        }
        self.generation = end;
        changes
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.cells.layout.width - 2 * self.inset.x
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.cells.layout.height - 2 * self.inset.y
    }

    /// The size and the topology.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Changes the rule. The cells and the generation stay as they are.
    ///
    /// # Errors
    /// [`Error::Allocation`] on a twisted grid, and nothing changes.
    pub fn set_rule(&mut self, rule: Rule) -> Result<(), Error> {
        self.border = Border::new(self, rule)?;
        let code_generation = self.options.get_code_generation();
        self.stepper.set_logic(Logic::new(
            rule,
            self.cells.cpu,
            Direction::Across,
            code_generation,
        ));
        self.rule = rule;
        Ok(())
    }

    /// The instruction set in use.
    pub fn backend(&self) -> Backend {
        self.cells.cpu.backend()
    }

    /// The threads that a step uses: fewer than the executor has, if the board is too small for more.
    pub fn threads(&self) -> usize {
        self.stepper.schedule.threads
    }

    /// The generation number.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Renumbers the current generation. The cells stay as they are.
    pub fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
    }

    /// Whether a live cell has been on a dead edge, in a generation stepped from or to.
    /// Until then, the board has evolved as it would on the infinite plane.
    pub fn touched_edge(&self) -> bool {
        !self.stepper.watching
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes the memory limit to one that the board fits. The other options must be the same.
    pub(crate) fn set_options(&mut self, options: Options) {
        self.options = options;
    }

    pub(crate) fn logic(&self) -> &Logic {
        &self.stepper.logic
    }

    pub(crate) fn memory_used(&self) -> u64 {
        Self::bytes(&self.cells.layout, &self.stepper.schedule)
    }
}

/// Panics if there is no memory for the clone, where [`Board::try_clone`] fails.
impl Clone for Board {
    fn clone(&self) -> Self {
        self.try_clone().expect("there is memory for a copy of the board")
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Board")
            .field("grid", &format_args!("{}", self.grid))
            .field("rule", &self.rule)
            .field("generation", &self.generation)
            .finish_non_exhaustive()
    }
}

/// Boards are equal when their grids, rules and cells are, whatever their generation numbers.
impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        (self.grid, self.rule) == (other.grid, other.rule) && self.same_cells(other)
    }
}

impl Eq for Board {}
