//! Copying a tree's pattern into another tree: in its place, or moved and turned.
//!
//! Each new square is a *window* on four of the old ones, at the same offset modulo its side.
//! Equal fours give equal windows, so the time depends only on the distinct squares.

use rustc_hash::FxHashMap;

use super::Tree;
use super::leaf::{self, SIDE};
use super::memory::Budget;
use super::quad::{Id, LEAF, Quad};
use crate::geometry::orientation::Motion;
use crate::{Error, Orientation, Rect};

struct Mover<'a> {
    from: &'a Tree,
    to: &'a mut Tree,
    motion: Motion,
    /// Where a window starts within its four squares, modulo their side.
    offset: [u64; 2],
    known: FxHashMap<Quad, Id>,
}

/// A copy of the pattern, without what the tree remembers of its future.
impl Clone for Tree {
    fn clone(&self) -> Self {
        self.try_clone().expect("there is memory for a copy of the tree")
    }
}

impl Tree {
    pub(crate) fn try_clone(&self) -> Result<Self, Error> {
        let mut copy = Self::new(self.rule, &self.options, 0)?;
        // As for any clone, only the system can refuse the memory.
        let budget = std::mem::replace(&mut copy.budget, Budget::new(u64::MAX, 0));
        let root = copy.import(self, Motion::default(), self.level)?;
        let (level, logic, generation) = (self.level, self.logic.clone(), self.generation);
        Ok(Self { root, level, logic, generation, budget, ..copy })
    }

    /// The same pattern with the middle of its bounding box at (0, 0): a box of `w` × `h` cells
    /// starts at (−⌊`w`/2⌋, −⌊`h`/2⌋).
    ///
    /// # Errors
    /// [`Error::Memory`] or [`Error::Allocation`] if the two trees do not fit together.
    pub fn centered(&self) -> Result<Self, Error> {
        let mut copy = Self::new(self.rule, &self.options, self.memory_used())?;
        copy.generation = self.generation;
        if let Some(live) = self.bounding_box() {
            let middle = Rect::centered(live.width, live.height);
            let motion = Motion::placing(live, Orientation::Identity, middle.x, middle.y);
            let level = self.level.max(Self::level_around(middle));
            let root = copy.import(self, motion, level)?;
            copy.plant(root, level)?;
        }
        copy.set_reserve(0);
        Ok(copy)
    }

    /// What a root of this level, no less than the other tree's, would hold of that tree's pattern
    /// after the move.
    pub(super) fn import(&mut self, from: &Self, motion: Motion, level: u32) -> Result<Id, Error> {
        let ((x, y), (left, top)) = (Self::corner_at(level), from.corner());
        let [x, y] = motion.inverse().corner([x.into(), y.into()], [1 << level; 2]);
        let corner = [x - i128::from(left), y - i128::from(top)];
        let offset = corner.map(|at| at as u64);
        self.with_table(|to| {
            Mover { from, to, motion, offset, known: FxHashMap::default() }.square(corner, level)
        })
    }
}

impl Mover<'_> {
    /// The copy of a square that is no smaller than the old root, and starts so far from its corner.
    fn square(&mut self, [x, y]: [i128; 2], level: u32) -> Result<Id, Error> {
        let meets_root = |at: i128| -(1 << level) < at && at < 1 << self.from.level;
        if !meets_root(x) || !meets_root(y) {
            return Ok(Id::EMPTY);
        }
        if level > self.from.level {
            let half = 1 << (level - 1);
            return self.join(|mover, column, row| {
                mover.square([x + half * column as i128, y + half * row as i128], level - 1)
            });
        }
        let mut four = [Id::EMPTY; 4];
        four[usize::from(x < 0) + 2 * usize::from(y < 0)] = self.from.root;
        self.window(Quad::new(four), level)
    }

    fn window(&mut self, four: Quad, level: u32) -> Result<Id, Error> {
        // A window that is not moved shows only the first.
        let unmoved = self.offset.map(|at| at << (64 - level)) == [0, 0];
        let four = if unmoved { Quad([four.0[0] & u64::from(u32::MAX), 0]) } else { four };
        if four.is_empty() {
            return Ok(Id::EMPTY);
        }
        // Four leaves seldom come together again, and their window is soon made.
        if level == LEAF && !unmoved {
            return self.leaf(four);
        }
        if let Some(&known) = self.known.get(&four) {
            return Ok(known);
        }
        let ([x, y], store) = (self.offset, &self.from.store);
        let window = if level == LEAF {
            self.leaf(four)?
        } else {
            let nine = Quad::windows(four.ids().map(|node| store.quad(node)));
            let first = (3 * (y >> (level - 1) & 1) + (x >> (level - 1) & 1)) as usize;
            self.join(|mover, column, row| mover.window(nine[first + 3 * row + column], level - 1))?
        };
        self.to.remember(&mut self.known, four, window)
    }

    fn leaf(&mut self, four: Quad) -> Result<Id, Error> {
        let [x, y] = self.offset.map(|at| at as usize % SIDE);
        let cells = leaf::window(four.ids().map(|id| self.from.store.leaf(id)), x, y);
        self.to.intern(&leaf::turned(cells, self.motion))
    }

    /// The node of the copies of four quarters, each in the place that the turn gives it.
    fn join(
        &mut self,
        quarter: impl Fn(&mut Self, usize, usize) -> Result<Id, Error>,
    ) -> Result<Id, Error> {
        let Motion { transposes, negates, .. } = self.motion;
        let mut quarters = [Id::EMPTY; 4];
        for (column, row) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let (x, y) = if transposes { (row, column) } else { (column, row) };
            let place = (x ^ usize::from(negates[0])) + 2 * (y ^ usize::from(negates[1]));
            quarters[place] = quarter(self, column, row)?;
        }
        self.to.join(Quad::new(quarters))
    }
}
