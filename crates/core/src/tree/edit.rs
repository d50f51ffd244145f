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

/// The first column of a leaf, and the cells to change in one of its rows.
type Piece = (i64, u32);

/// So many leaves of a row share one walk from the root.
const PIECES: usize = 32;

/// What the pieces of one walk have in common.
#[derive(Clone, Copy)]
struct Change {
    /// The root's first column.
    left: i64,
    /// The row, from the root's first.
    y: u64,
    alive: bool,
    settled: [usize; 2],
}

impl Tree {
    /// Sets a cell of the plane.
    pub(crate) fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<(), Error> {
        if self.get(x, y) == alive {
            return Ok(());
        }
        self.change(&[(x & !31, 1 << (x & 31))], y, alive)
    }

    /// Sets the cells that are live in a span, which all lie on the plane.
    pub(crate) fn set_span(&mut self, span: Span<'_>, alive: bool) -> Result<(), Error> {
        let (mut pieces, mut count) = ([(0, 0); PIECES], 0);
        for (n, word) in span.aligned(0) {
            if count + 2 > PIECES {
                self.change(&pieces[..std::mem::take(&mut count)], span.y, alive)?;
            }
            for (x, cells) in [(64 * n, word as u32), (64 * n + 32, (word >> 32) as u32)] {
                pieces[count] = (x, cells);
                count += usize::from(cells != 0);
            }
        }
        self.change(&pieces[..count], span.y, alive)
    }

    /// Sets pieces of a row, which are in order from the left.
    fn change(&mut self, pieces: &[Piece], y: i64, alive: bool) -> Result<(), Error> {
        let (Some(&(first, _)), Some(&(last, _))) = (pieces.first(), pieces.last()) else {
            return Ok(());
        };
        self.abandon_leap();
        let level =
            self.level.max(Self::level_around(Rect::new(first, y, last.abs_diff(first) + 1, 1)));
        // Each path after the first has nodes of its own from where it leaves the one before.
        let forks = pieces
            .windows(2)
            .map(|pair| ((pair[0].0 ^ pair[1].0) as u64).ilog2().min(level - 1) - LEAF);
        let nodes = 5 * (level - self.level) + level - LEAF + forks.sum::<u32>();
        let room = [nodes as usize, pieces.len()];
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
        let change = Change { left, y: y.abs_diff(top), alive, settled };
        self.root = self.changed(self.root, self.level, pieces, &change);
        Ok(())
    }

    fn changed(&mut self, square: Id, level: u32, pieces: &[Piece], change: &Change) -> Id {
        let sort = if level == LEAF { Sort::Leaf } else { Sort::Node };
        let is_draft = square.index() >= change.settled[sort as usize];
        let draft = if is_draft { square } else { self.store.shelves[sort as usize].issue() };
        let empty = if level == LEAF {
            if !is_draft {
                *self.store.leaf_mut(draft) = *self.store.leaf(square);
            }
            let (leaf, row) = (self.store.leaf_mut(draft), change.y as usize % SIDE);
            let cells = u64::from(pieces[0].1) << (row % 2 * SIDE);
            leaf[row / 2] =
                if change.alive { leaf[row / 2] | cells } else { leaf[row / 2] & !cells };
            !change.alive && *leaf == Leaf::default()
        } else {
            let mut quarters = self.store.quarters(square);
            let is_west = |&(x, _): &Piece| x.abs_diff(change.left) >> (level - 1) & 1 == 0;
            let (west, east) = pieces.split_at(pieces.partition_point(is_west));
            let half = 2 * (change.y >> (level - 1) & 1) as usize;
            for (quarter, pieces) in quarters[half..].iter_mut().zip([west, east]) {
                if !pieces.is_empty() {
                    *quarter = self.changed(*quarter, level - 1, pieces, change);
                }
            }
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
