//! Copying a tree's pattern, in its place or moved. Each new square is a window on four of the old.

use rustc_hash::FxHashMap;

use super::Tree;
use super::leaf::{self, SIDE};
use super::memory::Budget;
use super::quad::{Id, LEAF, Quad};
use crate::Error;

struct Mover<'a> {
    from: &'a Tree,
    to: Tree,
    /// Where a window starts within its four squares, modulo their side.
    offset: (u64, u64),
    known: FxHashMap<Quad, Id>,
}

/// A copy of the pattern, without what the tree remembers of its future.
impl Clone for Tree {
    fn clone(&self) -> Self {
        let copy = || {
            let mut to = Self::new(self.rule, &self.options, 0)?;
            // As for any clone, only the system can refuse the memory.
            let budget = std::mem::replace(&mut to.budget, Budget::new(u64::MAX, 0));
            let mut mover = Mover { from: self, to, offset: (0, 0), known: FxHashMap::default() };
            let root = mover
                .window(Quad::new([self.root, Id::EMPTY, Id::EMPTY, Id::EMPTY]), self.level)?;
            let (level, logic, generation) = (self.level, self.logic.clone(), self.generation);
            Ok::<_, Error>(Self { root, level, logic, generation, budget, ..mover.to })
        };
        copy().expect("there is memory for a copy of the tree")
    }
}

impl Tree {
    /// The same pattern with the middle of its bounding box at (0, 0): a box of `w` × `h` cells
    /// starts at (−⌊`w`/2⌋, −⌊`h`/2⌋).
    ///
    /// # Errors
    /// [`Error::Memory`] or [`Error::Allocation`] if the two trees do not fit together.
    pub fn centered(&self) -> Result<Self, Error> {
        let mut to = Self::new(self.rule, &self.options, self.memory_used())?;
        to.generation = self.generation;
        if let Some(live) = self.bounding_box() {
            // The new root is twice as large. This is its corner, from the old root's.
            let corner = |first: i64, length: u64| {
                i128::from(first) + i128::from(length / 2) - (1 << (self.level - 1))
            };
            let (x, y) = (corner(live.x, live.width), corner(live.y, live.height));
            let mut mover =
                Mover { from: self, to, offset: (x as u64, y as u64), known: FxHashMap::default() };
            let [nw, ne, sw, se] = [0, 1, 2, 3].map(|i| {
                let (column, row) = ((x >> self.level) + i % 2, (y >> self.level) + i / 2);
                let is_root = |j: i128| column + j % 2 == 0 && row + j / 2 == 0;
                let four = [0, 1, 2, 3].map(|j| if is_root(j) { self.root } else { Id::EMPTY });
                mover.window(Quad::new(four), self.level)
            });
            to = mover.to;
            let root = to.join(Quad::new([nw?, ne?, sw?, se?]))?;
            to.plant(root, self.level + 1)?;
        }
        to.set_reserve(0);
        Ok(to)
    }
}

impl Mover<'_> {
    fn window(&mut self, four: Quad, level: u32) -> Result<Id, Error> {
        // A window that is not moved shows only the first.
        let four =
            if self.offset == (0, 0) { Quad([four.0[0] & u64::from(u32::MAX), 0]) } else { four };
        if four.is_empty() {
            return Ok(Id::EMPTY);
        }
        if let Some(&known) = self.known.get(&four) {
            return Ok(known);
        }
        let ((x, y), store) = (self.offset, &self.from.store);
        let window = if level == LEAF {
            let leaves = four.ids().map(|id| store.leaf(id));
            self.to.intern(&leaf::window(leaves, x as usize % SIDE, y as usize % SIDE))?
        } else {
            let nine = Quad::windows(four.ids().map(|node| store.quad(node)));
            let first = (3 * (y >> (level - 1) & 1) + (x >> (level - 1) & 1)) as usize;
            let mut quarter = |i: usize| self.window(nine[first + i], level - 1);
            let quarters = [quarter(0)?, quarter(1)?, quarter(3)?, quarter(4)?];
            self.to.join(Quad::new(quarters))?
        };
        self.known.insert(four, window);
        Ok(window)
    }
}
