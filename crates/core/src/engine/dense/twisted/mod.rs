//! Grids whose edges join with a twist or a shift. Their cells are stored inside a *border* of ghost
//! cells, which is filled from the edges before each pass. The kernel then knows nothing of twists.
//!
//! A border of k cells lasts for k generations, since the ghosts evolve as their originals do.
//! There are two exceptions. Ghosts in a mirror need a rule that is the same in a mirror, so other
//! rules get passes of one generation. And a sphere or a cross-surface is not flat at its corners,
//! so these are stepped a generation at a time on a small board of their own:
//!
//! ```text
//!     A . . . B
//!     . . . . .   --->   A B      each 2k × 2k, of which the outer k × k come back
//!     C . . . D          C D
//! ```

mod ghosts;

use self::ghosts::Ghosts;
use crate::Board;
use crate::engine::dense::step::schedule::{MAX_DEPTH, Schedule};
use crate::engine::dense::storage::layout::Layout;
use crate::engine::dense::storage::tally::OwnBits;
use crate::{Changes, Error, Grid, Options, Rule, Topology};

/// A border is no wider than this part of the shorter side.
const SIDE_OVER_BORDER: usize = 16;

/// A narrower border than this does not pay for stepping the corners apart.
const LEAST_WITH_CORNERS: usize = 8;

#[derive(Default)]
pub(crate) struct Border {
    /// The most generations in a pass.
    depth: usize,
    ghosts: Ghosts,
    corners: Option<Box<Board>>,
}

/// The width of the border to the left and right, and above and below.
#[derive(Clone, Copy)]
pub(crate) struct Inset {
    pub(crate) x: usize,
    pub(crate) y: usize,
}

impl Inset {
    /// Only twisted or shifted edges get a border. Those on the left and right cost two more trips
    /// through memory.
    pub(crate) fn new(grid: Grid, width: usize) -> Self {
        Self {
            x: if grid.has_twisted_sides() { width } else { 0 },
            y: if grid.is_twisted() { width } else { 0 },
        }
    }

    /// For a grid with this shorter side.
    pub(crate) fn best(grid: Grid, side: usize) -> Self {
        let width = match side / SIDE_OVER_BORDER {
            ..LEAST_WITH_CORNERS if has_corners(grid) => 1,
            width => width.clamp(1, MAX_DEPTH),
        };
        Self::new(grid, width)
    }
}

impl Border {
    pub(crate) fn new(board: &Board, rule: Rule) -> Result<Self, Error> {
        let topology = board.grid.topology();
        let mirrors = topology != Topology::Torus;
        let is_anisotropic = || !rule.stored_tables()[0].is_isotropic();
        let depth =
            if board.inset.y > 1 && mirrors && is_anisotropic() { 1 } else { board.inset.y };
        let ghosts = Ghosts::new(board, depth)?;
        let mut corners = None;
        if depth > 1 && has_corners(board.grid) {
            let (side, cpu) = (4 * depth, board.cells.cpu);
            let grid = Grid::new(topology, side as u64, side as u64)?;
            let layout = Layout::best(side + 2, side + 2, cpu.lanes());
            let schedule = Schedule::new(&layout, 1);
            let options = Options::new().code_generation(board.options.get_code_generation());
            corners = Some(Box::new(Board::build(grid, rule, &options, cpu, layout, schedule)?));
        }
        Ok(Self { depth, ghosts, corners })
    }
}

fn has_corners(grid: Grid) -> bool {
    matches!(grid.topology(), Topology::Cross | Topology::Sphere)
}

impl Board {
    /// The generations that share one trip through memory, at the most.
    pub(crate) fn pass_depth(&self) -> usize {
        let depth = self.stepper.schedule.depth;
        if self.inset.y == 0 { depth } else { depth.min(self.border.depth) }
    }

    pub(crate) fn step_twisted(&mut self, generations: u64, counted: Option<&OwnBits>) -> Changes {
        let mut border = std::mem::take(&mut self.border);
        let (mut done, mut changes) = (0, Changes::default());
        for passes_left in (1..=generations.div_ceil(border.depth as u64)).rev() {
            let depth = (generations - done).div_ceil(passes_left) as usize;
            let generation = self.generation.wrapping_add(done);
            let mut corners = border.corners.as_deref_mut().filter(|_| depth > 1);
            if let Some(corners) = &mut corners {
                corners.copy_corners(self, 2 * depth);
                corners.generation = generation % 2;
                corners.step(depth as u64);
            }
            border.ghosts.fill(self, depth);
            let Self { stepper, cells, options, .. } = self;
            changes = stepper.advance(cells, &options.pool, generation, depth as u64, counted);
            if let Some(corners) = corners {
                self.copy_corners(corners, depth);
            }
            done += depth as u64;
        }
        // Ghosts spread by a cell in each generation, and under literal B0 they are born anywhere.
        let reach =
            if self.rule.is_literal_b0() { u64::MAX } else { generations.saturating_mul(2) };
        Ghosts::clear(self, reach.min(self.inset.y as u64) as usize);
        self.border = border;
        changes
    }

    /// Copies a square from each corner of another board.
    fn copy_corners(&mut self, from: &Self, side: usize) {
        let ends = |own: usize, other: usize| {
            (0..side).flat_map(move |i| [(i, i), (own - 1 - i, other - 1 - i)])
        };
        for (y, from_y) in ends(self.height(), from.height()) {
            for (x, from_x) in ends(self.width(), from.width()) {
                self.set(x, y, from.get(from_x, from_y));
            }
        }
    }
}
