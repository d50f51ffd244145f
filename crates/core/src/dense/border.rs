//! Twisted grids. Their cells are stored inside a *border* of ghosts, which is filled from the edges
//! before each pass; the kernel then needs to know nothing of twists.
//!
//! A border of k cells lasts for k generations, since the ghosts evolve as the cells behind them do.
//! There are two exceptions. Ghosts in a mirror need a rule that is the same in a mirror, so other
//! rules get passes of one generation. And a sphere or a cross-surface is not flat at its corners,
//! so these are stepped a generation at a time on a small board of their own:
//!
//! ```text
//!     A . . . B
//!     . . . . .   --->   A B      each 2k × 2k, of which the outer k × k come back
//!     C . . . D          C D
//! ```

use super::Board;
use super::layout::Layout;
use super::plan::{MAX_DEPTH, Plan};
use super::transpose::Window;
use crate::{Error, Grid, Options, Topology};

/// A border is no wider than this part of the shorter side.
const SIDE_OVER_BORDER: usize = 16;

/// A narrower border than this does not pay for stepping the corners apart.
const LEAST_WITH_CORNERS: usize = 8;

/// The words of ghosts that a thread looks up at a time.
const CHUNK_WORDS: usize = 256;

#[derive(Clone, Default)]
pub(super) struct Border {
    /// The most generations in a pass.
    depth: usize,
    /// The lines of ghosts above and below, one after another. Then those to the left and right,
    /// with a word of each line for 64 rows before the next.
    ghosts: Vec<u64>,
    corners: Option<Box<Board>>,
}

impl Border {
    /// The width of a grid's border.
    pub(super) fn width(grid: Grid, side: usize) -> usize {
        match side / SIDE_OVER_BORDER {
            _ if !grid.is_twisted() => 0,
            ..LEAST_WITH_CORNERS if has_corners(grid) => 1,
            width => width.clamp(1, MAX_DEPTH),
        }
    }

    pub(super) fn new(board: &Board) -> Result<Self, Error> {
        let (topology, layout) = (board.grid.topology(), &board.cells.layout);
        let mirrors = topology != Topology::Torus;
        let is_lopsided = || !board.rule.stored_tables()[0].is_isotropic();
        let depth = if board.inset > 1 && mirrors && is_lopsided() { 1 } else { board.inset };
        let ghosts = vec![0; 2 * depth * (layout.width.div_ceil(64) + layout.height.div_ceil(64))];
        let mut corners = None;
        if depth > 1 && has_corners(board.grid) {
            let (side, cpu) = (4 * depth, board.cells.cpu);
            let grid = Grid::new(topology, side as u64, side as u64)?;
            let layout = Layout::best(side + 2, side + 2, cpu.lanes());
            let plan = Plan::new(&layout, 1);
            corners =
                Some(Box::new(Board::build(grid, board.rule, &Options::new(), cpu, layout, plan)?));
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
        let depth = self.stepper.plan.depth;
        if self.inset == 0 { depth } else { depth.min(self.border.depth) }
    }

    pub(super) fn step_twisted(&mut self, generations: u64) {
        let mut border = std::mem::take(&mut self.border);
        let mut done = 0;
        for passes_left in (1..=generations.div_ceil(border.depth as u64)).rev() {
            let depth = (generations - done).div_ceil(passes_left) as usize;
            let generation = self.generation.wrapping_add(done);
            let mut corners = border.corners.as_deref_mut().filter(|_| depth > 1);
            if let Some(corners) = &mut corners {
                corners.copy_corners(self, 2 * depth);
                corners.generation = generation % 2;
                corners.step(depth as u64);
            }
            let ghosts = self.look_up_ghosts(&mut border.ghosts, depth);
            self.write_border(depth, Some(ghosts));
            self.stepper.advance(&mut self.cells, &self.options.pool, generation, depth as u64);
            if let Some(corners) = corners {
                self.copy_corners(corners, depth);
            }
            done += depth as u64;
        }
        // Ghosts spread by a cell in each generation, and literal B0 bears them anywhere.
        let reach =
            if self.rule.is_literal_b0() { u64::MAX } else { generations.saturating_mul(2) };
        self.write_border(reach.min(self.inset as u64) as usize, None);
        self.border = border;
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

    /// The stored place of each of `2 * depth` lines of ghosts, across a stored side of this length.
    fn line(&self, index: usize, depth: usize, length: usize) -> usize {
        if index < depth { self.inset - depth + index } else { length - self.inset + index - depth }
    }

    fn look_up_ghosts<'a>(&self, room: &'a mut [u64], depth: usize) -> &'a [u64] {
        let Layout { width, height, .. } = self.cells.layout;
        let (lines, row_words) = (2 * depth, width.div_ceil(64));
        let ghosts = &mut room[..lines * (row_words + height.div_ceil(64))];
        let chunks = ghosts.chunks_mut(CHUNK_WORDS).enumerate();
        self.options.pool.for_each(self.threads(), chunks, |(chunk, words)| {
            for (word, index) in words.iter_mut().zip(chunk * CHUNK_WORDS..) {
                *word = match index.checked_sub(lines * row_words) {
                    None => {
                        let y = self.line(index / row_words, depth, height);
                        self.ghost_word(64 * (index % row_words), width, depth, |x| (x, y))
                    }
                    Some(index) => {
                        let x = self.line(index % lines, depth, width);
                        self.ghost_word(64 * (index / lines), height, depth, |y| (x, y))
                    }
                };
            }
        });
        ghosts
    }

    /// The 64 ghosts from `first` on, in a line of this length. `at` gives each one's stored place.
    fn ghost_word(
        &self,
        first: usize,
        length: usize,
        depth: usize,
        at: impl Fn(usize) -> (usize, usize),
    ) -> u64 {
        let extent = self.grid.extent();
        let (left, top) = (extent.x - self.inset as i64, extent.y - self.inset as i64);
        let behind = |bit: usize| {
            let (x, y) = at(first + bit);
            let (x, y) = self.grid.behind(left + x as i64, top + y as i64).expect("all edges join");
            (x - left, y - top)
        };
        let cell = |(x, y): (i64, i64)| u64::from(self.cells.get(x as usize, y as usize));
        // Away from the corners, the cells behind most words lie in a line too.
        if first >= self.inset && first + 64 + self.inset <= length {
            let [start, second, end] = [0, 1, 63].map(behind);
            if end == (start.0 + 63 * (second.0 - start.0), start.1 + 63 * (second.1 - start.1)) {
                let (x, y) = start.min(end);
                let mut word = [0];
                match start.1 == end.1 {
                    true => self.cells.read(
                        y as usize,
                        Window { start: x as usize, length: 64 },
                        &mut word,
                    ),
                    false => word[0] = self.cells.column_word(x as usize, y as usize),
                }
                return if start < end { word[0] } else { word[0].reverse_bits() };
            }
        }
        let needed = self.inset - depth..length - self.inset + depth;
        let bits = (0..64).filter(|bit| needed.contains(&(first + bit)));
        bits.map(|bit| cell(behind(bit)) << bit).sum()
    }

    /// Writes so many lines of ghosts on each side, or clears them.
    fn write_border(&mut self, depth: usize, ghosts: Option<&[u64]>) {
        let Layout { width, height, .. } = self.cells.layout;
        let (lines, row_words) = (2 * depth, width.div_ceil(64));
        let mut columns = arrayvec::ArrayVec::<usize, { 2 * MAX_DEPTH }>::new();
        columns.extend((0..lines).map(|index| self.line(index, depth, width)));
        let sides = ghosts.map(|ghosts| &ghosts[lines * row_words..]);
        self.cells.write_columns(&self.options.pool, &columns, |line, y| {
            sides.is_some_and(|sides| sides[y / 64 * lines + line] >> (y % 64) & 1 == 1)
        });
        for index in 0..lines {
            let y = self.line(index, depth, height);
            let mut row = self.cells.row_mut(y);
            row.clear();
            if let Some(ghosts) = ghosts {
                row.insert(0, &ghosts[index * row_words..][..row_words]);
            }
        }
    }
}
