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
use crate::cells::patch::Patch;
use crate::{Blend, Engine, Error, Rect, Span};

/// The first column of a leaf, and the cells to change in one of its rows.
type Piece = (i64, u32);

/// So many leaves of a row share one walk from the root.
const PIECES: usize = 32;

/// A longer span may be drawn in parts of so many words, with a collection between them. Its drafts
/// need not fit all at once, since many may turn out equal.
const PART_WORDS: usize = 256;

/// A rectangle with no longer side is small.
const SMALL_SIDE: u64 = 256;

/// What the pieces of one walk have in common.
#[derive(Clone, Copy)]
struct Change {
    /// The root's first column.
    left: i64,
    /// The row, from the root's first.
    y: u64,
    toggles: bool,
    settled: [usize; 2],
}

/// What drawing a span takes at the most.
#[derive(Clone, Copy)]
struct Needs {
    /// The level of the root.
    level: u32,
    /// The drafts of each sort.
    drafts: [usize; 2],
}

impl Tree {
    /// Sets a cell of the plane.
    pub(crate) fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<(), Error> {
        if self.get(x, y) == alive {
            return Ok(());
        }
        self.draw_whole(Span { x, y, words: &[1] }, Blend::Toggle)
    }

    /// Adds the live cells of a span, which all lie on the plane, or fails and changes none.
    pub(crate) fn insert(&mut self, span: Span<'_>) -> Result<(), Error> {
        if span.words.len() <= PART_WORDS {
            return self.draw_whole(span, Blend::Add);
        }
        let Some(needs) = self.needs(span) else { return Ok(()) };
        if self.reserve(Room::for_squares(needs.drafts)).is_err() {
            return self.all_or_nothing(|tree| tree.draw(span, Blend::Add));
        }
        self.change(span, Blend::Add, needs.level);
        Ok(())
    }

    /// Makes the whole edit, or fails and changes no cell.
    pub(crate) fn patch(&mut self, patch: &Patch<'_>) -> Result<(), Error> {
        let edit = |tree: &mut Self| {
            patch.cleared().iter().try_for_each(|&part| tree.set_rect(part, false))?;
            (patch.spans)(Engine::HashLife, &mut |span| tree.draw(span, patch.blend))
        };
        match (patch.blend, patch.parts) {
            (Blend::Add, &[part]) if self.reserve_for_small(part) => edit(self),
            _ => self.all_or_nothing(edit),
        }
    }

    /// Reserves all that adding cells to a small rectangle could take, and says whether it has. Such
    /// an edit needs no way back, so it can change the drafts of the one before in place.
    fn reserve_for_small(&mut self, part: Rect) -> bool {
        if part.width.max(part.height) > SMALL_SIDE {
            return false;
        }
        let leaves = ((part.width >> LEAF) + 2) * ((part.height >> LEAF) + 2);
        let level = self.level.max(Self::level_around(part));
        let nodes = leaves + u64::from(4 * (level - LEAF) + 5 * (level - self.level));
        // Each span asks for its own needs on top of what the others have taken.
        self.reserve(Room::for_squares([nodes, leaves].map(|drafts| 2 * drafts as usize))).is_ok()
    }

    /// Goes back to the present root if the edit fails. Its squares are settled, so they never change.
    fn all_or_nothing(
        &mut self,
        edit: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.settle();
        self.root_before_edit = self.root;
        let (level, edited) = (self.level, edit(self));
        let root = std::mem::take(&mut self.root_before_edit);
        edited.inspect_err(|_| (self.root, self.level) = (root, level))
    }

    /// Adds or toggles the live cells of a span. After an error, some may have changed.
    pub(crate) fn draw(&mut self, span: Span<'_>, blend: Blend) -> Result<(), Error> {
        span.words.chunks(PART_WORDS).enumerate().try_for_each(|(part, words)| {
            let x = span.x.saturating_add((64 * PART_WORDS * part) as i64);
            self.draw_whole(Span { x, words, ..span }, blend)
        })
    }

    /// The same, but it finds all its memory first.
    fn draw_whole(&mut self, span: Span<'_>, blend: Blend) -> Result<(), Error> {
        let Some(Needs { level, drafts }) = self.needs(span) else { return Ok(()) };
        if self.reserve(Room::for_squares(drafts)).is_err() {
            // Go on only with some room to spare, or every edit would cost a collection.
            self.strip();
            let filled = self.store.filled().squares;
            self.reserve(Room::for_squares([0, 1].map(|sort| drafts[sort] + filled[sort] / 16)))?;
        }
        self.change(span, blend, level);
        Ok(())
    }

    /// `None` if the span has no live cell.
    fn needs(&self, span: Span<'_>) -> Option<Needs> {
        let (first, last) = span.extent()?;
        let around = Self::level_around(Rect::new(first, span.y, last.abs_diff(first) + 1, 1));
        let level = self.level.max(around);
        // The cells lie in a row of squares of each level, and a live word meets at most three.
        let meeting = 3 * span.words.iter().filter(|&&word| word != 0).count();
        let leaves = ((last >> LEAF).abs_diff(first >> LEAF) + 1).min(meeting as u64) as usize;
        let (height, row) = ((level - LEAF) as usize, last.abs_diff(first) >> LEAF);
        let nodes = (row + 2 * height as u64).min((leaves * height) as u64) as usize;
        // The path to the root is made again after a walk that has left it empty.
        let paths = leaves / (PIECES - 1) * height;
        let widening = 5 * (level - self.level) as usize;
        Some(Needs { level, drafts: [nodes + paths + widening, leaves] })
    }

    /// Draws a span, in room that was reserved for what it [needs](Self::needs).
    fn change(&mut self, span: Span<'_>, blend: Blend, level: u32) {
        self.abandon_leap();
        let settled = *self.settled.get_or_insert(self.store.filled().squares);
        while self.level < level {
            let quarters = self.store.quad(self.root).surrounded();
            let quarters = quarters.map(|quad| self.store.draft_node(quad));
            (self.root, self.level) = (self.store.draft_node(Quad::new(quarters)), self.level + 1);
        }
        let (left, top) = self.corner();
        let change =
            Change { left, y: span.y.abs_diff(top), toggles: blend == Blend::Toggle, settled };
        let (mut pieces, mut count) = ([(0, 0); PIECES], 0);
        for (n, word) in span.aligned(0) {
            if count + 2 > PIECES {
                self.root =
                    self.changed(self.root, level, &pieces[..std::mem::take(&mut count)], &change);
            }
            for (x, cells) in [(64 * n, word as u32), (64 * n + 32, (word >> 32) as u32)] {
                pieces[count] = (x, cells);
                count += usize::from(cells != 0);
            }
        }
        self.root = self.changed(self.root, level, &pieces[..count], &change);
    }

    /// The square with some pieces of a row changed, which are in order from the left.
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
                if change.toggles { leaf[row / 2] ^ cells } else { leaf[row / 2] | cells };
            change.toggles && leaf[row / 2] == 0 && *leaf == Leaf::default()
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
