//! Copying a pattern from one tree into another, optionally moved, rotated or mirrored.
//!
//! Each new square is a *window* cut from 2 × 2 old squares of its level, always at the same
//! offset. Equal groups of four give equal windows, so the time depends only on the number of
//! distinct squares.

use rustc_hash::FxHashMap;

use crate::engine::tree::Tree;
use crate::engine::tree::leaf::{self, SIDE};
use crate::engine::tree::memory::Budget;
use crate::engine::tree::quad::{Id, LEAF, Quad};
use crate::geometry::orientation::Motion;
use crate::{Error, Orientation, Rect};

struct Copier<'a> {
    from: &'a Tree,
    to: &'a mut Tree,
    motion: Motion,
    /// A window's offset within its four squares is this modulo their side.
    offset: [u64; 2],
    known: FxHashMap<Quad, Id>,
}

/// A copy of the pattern, without HashLife's memoised results.
impl Clone for Tree {
    fn clone(&self) -> Self {
        self.try_clone().expect("there is memory for a copy of the tree")
    }
}

impl Tree {
    pub(crate) fn try_clone(&self) -> Result<Self, Error> {
        let mut copy = Self::new(self.rule, &self.options, 0)?;
        // A clone ignores the memory limit. It fails only if the system refuses the memory.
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
            copy.set_root(root, level)?;
        }
        copy.set_reserve(0);
        Ok(copy)
    }

    /// Copies the pattern of `from`, moved by `motion`, into a square of `level` that is placed
    /// like a root. `level` must be at least that of `from`.
    pub(super) fn import(&mut self, from: &Self, motion: Motion, level: u32) -> Result<Id, Error> {
        let ((x, y), (left, top)) = (Self::corner_at(level), from.corner());
        let [x, y] = motion.inverse().corner([x.into(), y.into()], [1 << level; 2]);
        let corner = [x - i128::from(left), y - i128::from(top)];
        let offset = corner.map(|at| at as u64);
        self.with_table(|to| {
            Copier { from, to, motion, offset, known: FxHashMap::default() }.square(corner, level)
        })
    }
}

impl Copier<'_> {
    /// Copies the square at (`x`, `y`) from the old root's corner. It is at least as large as that
    /// root.
    fn square(&mut self, [x, y]: [i128; 2], level: u32) -> Result<Id, Error> {
        let meets_root = |at: i128| -(1 << level) < at && at < 1 << self.from.level;
        if !meets_root(x) || !meets_root(y) {
            return Ok(Id::EMPTY);
        }
        if level > self.from.level {
            let half = 1 << (level - 1);
            return self.intern_quarters(|copier, column, row| {
                copier.square([x + half * column as i128, y + half * row as i128], level - 1)
            });
        }
        let mut four = [Id::EMPTY; 4];
        four[usize::from(x < 0) + 2 * usize::from(y < 0)] = self.from.root;
        self.window(Quad::new(four), level)
    }

    fn window(&mut self, four: Quad, level: u32) -> Result<Id, Error> {
        // A window with no offset depends only on the north-west square.
        let unmoved = self.offset.map(|at| at << (64 - level)) == [0, 0];
        let four = if unmoved { Quad([four.0[0] & u64::from(u32::MAX), 0]) } else { four };
        if four.is_empty() {
            return Ok(Id::EMPTY);
        }
        // A window on leaves is not memoised: it is cheap, and the same four leaves are rare.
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
            self.intern_quarters(|copier, column, row| {
                copier.window(nine[first + 3 * row + column], level - 1)
            })?
        };
        self.to.memoize(&mut self.known, four, window)
    }

    fn leaf(&mut self, four: Quad) -> Result<Id, Error> {
        let [x, y] = self.offset.map(|at| at as usize % SIDE);
        let cells = leaf::window(four.ids().map(|id| self.from.store.leaf(id)), x, y);
        self.to.intern_leaf(&leaf::turned(cells, self.motion))
    }

    /// Makes a node from the copies of four quarters, each placed where the motion takes it.
    fn intern_quarters(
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
        self.to.intern_node(Quad::new(quarters))
    }
}
