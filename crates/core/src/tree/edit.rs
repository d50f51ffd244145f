//! Changing cells.
//!
//! A square is shared, so an edit copies the path down to its leaf. The copies are *drafts*: they
//! are in no index and have one parent, so later edits change them in place. Before the next leap
//! they are *settled* into the index.

use super::access::Access;
use super::leaf::{self, Leaf, SIDE};
use super::quad::{Id, LEAF, Quad, Sort};
use super::store::Room;
use super::{Store, Tree};
use crate::{Error, Rect, Span};

/// A change to one row of a leaf.
#[derive(Clone, Copy)]
struct Change {
    /// The leaf's first column and the row, from the root's corner.
    x: u64,
    y: u64,
    cells: u32,
    alive: bool,
}

impl Tree {
    /// Sets a cell of the plane.
    pub(crate) fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<(), Error> {
        if self.get(x, y) == alive {
            return Ok(());
        }
        self.change(x & !31, y, 1 << (x & 31), alive)
    }

    /// Sets the cells that are live in a span, which all lie on the plane.
    pub(crate) fn set_span(&mut self, span: Span<'_>, alive: bool) -> Result<(), Error> {
        for (n, word) in span.aligned(0) {
            for (x, cells) in [(64 * n, word as u32), (64 * n + 32, (word >> 32) as u32)] {
                if cells != 0 {
                    self.change(x, span.y, cells, alive)?;
                }
            }
        }
        Ok(())
    }

    fn change(&mut self, x: i64, y: i64, cells: u32, alive: bool) -> Result<(), Error> {
        self.abandon_leap();
        let level = self.level.max(Self::level_around(Rect::new(x, y, 1, 1)));
        let room = [(5 * (level - self.level) + level - LEAF) as usize, 1];
        if self.reserve(Room::for_squares(room)).is_err() {
            // Go on only with some room to spare, or every edit would cost a collection.
            self.strip();
            let filled = self.store.filled().squares;
            self.reserve(Room::for_squares([0, 1].map(|sort| room[sort] + filled[sort] / 16)))?;
        }
        let settled = *self.settled.get_or_insert(self.store.filled().squares);
        while self.level < level {
            let quarters = self.store.quad(self.root).surrounded();
            let quarters = quarters.map(|quad| self.store.draft_node(quad));
            (self.root, self.level) = (self.store.draft_node(Quad::new(quarters)), self.level + 1);
        }
        let (left, top) = self.corner();
        let change = Change { x: x.abs_diff(left), y: y.abs_diff(top), cells, alive };
        self.root = self.changed(self.root, self.level, change, settled);
        Ok(())
    }

    fn changed(&mut self, square: Id, level: u32, change: Change, settled: [usize; 2]) -> Id {
        let sort = if level == LEAF { Sort::Leaf } else { Sort::Node };
        let is_draft = square.index() >= settled[sort as usize];
        let draft = if is_draft { square } else { self.store.shelves[sort as usize].issue() };
        let empty = if level == LEAF {
            if !is_draft {
                *self.store.leaf_mut(draft) = *self.store.leaf(square);
            }
            let (leaf, row) = (self.store.leaf_mut(draft), change.y as usize % SIDE);
            let cells = u64::from(change.cells) << (row % 2 * SIDE);
            leaf[row / 2] =
                if change.alive { leaf[row / 2] | cells } else { leaf[row / 2] & !cells };
            !change.alive && *leaf == Leaf::default()
        } else {
            let mut quarters = self.store.quarters(square);
            let which = (change.y >> (level - 1) & 1) * 2 + (change.x >> (level - 1) & 1);
            let quarter = &mut quarters[which as usize];
            *quarter = self.changed(*quarter, level - 1, change, settled);
            self.store.set_quad(draft, Quad::new(quarters));
            self.census.forget(draft);
            quarters == [Id::EMPTY; 4]
        };
        if empty { Id::EMPTY } else { draft }
    }

    /// Puts the drafts in the index, or replaces them with the equal squares that are there.
    pub(super) fn settle(&mut self) {
        if let Some(settled) = self.settled.take() {
            self.root = self.store.settle(self.root, settled);
        }
    }
}

impl Store {
    fn draft_node(&mut self, quad: Quad) -> Id {
        if quad.is_empty() {
            return Id::EMPTY;
        }
        let draft = self.shelves[Sort::Node as usize].issue();
        self.set_quad(draft, quad);
        draft
    }

    fn settle(&mut self, square: Id, settled: [usize; 2]) -> Id {
        if square.index() < settled[square.sort() as usize] {
            square
        } else if square.sort() == Sort::Leaf {
            let cells = *self.leaf(square);
            self.share(Access::Alone).0.intern(&cells, leaf::key(&cells), square)
        } else {
            let quad =
                Quad::new(self.quarters(square).map(|quarter| self.settle(quarter, settled)));
            self.share(Access::Alone).0.join(quad, square)
        }
    }
}
