//! Setting cells and drawing spans.
//!
//! Squares are shared, so an edit copies the path from the root to its leaf. The copies are
//! *drafts*: they are in no index and have one parent, so later edits can change them in place.
//! Before the next jump they are interned like other squares.

use crate::cells::patch::Patch;
use crate::engine::tree::Tree;
use crate::engine::tree::leaf::{self, Leaf, SIDE};
use crate::engine::tree::quad::{Id, LEAF, NodeKind, Quad};
use crate::engine::tree::storage::access::Access;
use crate::engine::tree::storage::{ItemCounts, Store};
use crate::{Blend, Engine, Error, Rect, Span};

/// The first column of a leaf, and the cells to change in one of its rows.
type Piece = (i64, u32);

/// The most leaves of one row that are changed in one descent from the root.
const MAX_PIECES: usize = 32;

/// A longer span may be drawn in chunks of this many words, with garbage collections between them.
/// Then its drafts need not all fit at once, and many may turn out to be equal.
const CHUNK_WORDS: usize = 256;

/// A rectangle counts as small if neither side is longer than this.
const SMALL_SIDE: u64 = 256;

/// The parameters of one descent from the root.
#[derive(Clone, Copy)]
struct Change {
    /// The root's first column.
    left: i64,
    /// The row, counted from the top of the root.
    y: u64,
    toggles: bool,
    first_drafts: [usize; 2],
}

/// Upper bounds on what drawing a span needs.
#[derive(Clone, Copy)]
struct Needs {
    /// The level of the root.
    level: u32,
    /// The new drafts of each [`NodeKind`].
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
        if span.words.len() <= CHUNK_WORDS {
            return self.draw_whole(span, Blend::Add);
        }
        let Some(needs) = self.needs(span) else { return Ok(()) };
        if self.reserve(ItemCounts::for_squares(needs.drafts)).is_err() {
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

    /// If the rectangle is small, reserves all the memory that adding cells to it could take, and
    /// returns whether that worked. Such an edit cannot fail, so it needs no rollback and can
    /// change earlier drafts in place.
    fn reserve_for_small(&mut self, part: Rect) -> bool {
        if part.width.max(part.height) > SMALL_SIDE {
            return false;
        }
        let leaves = ((part.width >> LEAF) + 2) * ((part.height >> LEAF) + 2);
        let level = self.level.max(Self::level_around(part));
        let nodes = leaves + u64::from(4 * (level - LEAF) + 5 * (level - self.level));
        // Twice, because each span reserves its own worst case on top of what is already used.
        self.reserve(ItemCounts::for_squares([nodes, leaves].map(|drafts| 2 * drafts as usize)))
            .is_ok()
    }

    /// Runs an edit, and restores the old root if it fails.
    fn all_or_nothing(
        &mut self,
        edit: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (old_root, edited) = self.keeping_root(edit);
        edited.inspect_err(|_| (self.root, self.level) = old_root)
    }

    /// Adds or toggles the live cells of a span. After an error, some may have changed.
    pub(crate) fn draw(&mut self, span: Span<'_>, blend: Blend) -> Result<(), Error> {
        span.words.chunks(CHUNK_WORDS).enumerate().try_for_each(|(part, words)| {
            let x = span.x.saturating_add((64 * CHUNK_WORDS * part) as i64);
            self.draw_whole(Span { x, words, ..span }, blend)
        })
    }

    /// Like [`draw`](Self::draw), but reserves all its memory first, so it changes all cells or
    /// none.
    fn draw_whole(&mut self, span: Span<'_>, blend: Blend) -> Result<(), Error> {
        let Some(Needs { level, drafts }) = self.needs(span) else { return Ok(()) };
        if self.reserve(ItemCounts::for_squares(drafts)).is_err() {
            // Ask for some spare room too, or every later edit would cost a garbage collection.
            self.drop_caches();
            let filled = self.store.filled().squares;
            self.reserve(ItemCounts::for_squares(
                [0, 1].map(|kind| drafts[kind] + filled[kind] / 16),
            ))?;
        }
        self.change(span, blend, level);
        Ok(())
    }

    /// `None` if the span has no live cell.
    fn needs(&self, span: Span<'_>) -> Option<Needs> {
        let (first, last) = span.extent()?;
        let around = Self::level_around(Rect::new(first, span.y, last.abs_diff(first) + 1, 1));
        let level = self.level.max(around);
        // The cells lie in one row of squares on each level. A word overlaps at most three leaves.
        let meeting = 3 * span.words.iter().filter(|&&word| word != 0).count();
        let leaves = ((last >> LEAF).abs_diff(first >> LEAF) + 1).min(meeting as u64) as usize;
        let (height, row) = ((level - LEAF) as usize, last.abs_diff(first) >> LEAF);
        let nodes = (row + 2 * height as u64).min((leaves * height) as u64) as usize;
        // If a descent leaves its path empty, the next one makes new drafts for that path.
        let paths = leaves / (MAX_PIECES - 1) * height;
        let widening = 5 * (level - self.level) as usize;
        Some(Needs { level, drafts: [nodes + paths + widening, leaves] })
    }

    /// Draws a span, in room that was reserved for what it [needs](Self::needs).
    fn change(&mut self, span: Span<'_>, blend: Blend, level: u32) {
        self.abandon_jump();
        let first_drafts = *self.first_drafts.get_or_insert(self.store.filled().squares);
        while self.level < level {
            let quarters = self.store.quad(self.root).surrounded();
            let quarters = quarters.map(|quad| self.store.draft_node(quad));
            (self.root, self.level) = (self.store.draft_node(Quad::new(quarters)), self.level + 1);
        }
        let (left, top) = self.corner();
        let change =
            Change { left, y: span.y.abs_diff(top), toggles: blend == Blend::Toggle, first_drafts };
        let (mut pieces, mut count) = ([(0, 0); MAX_PIECES], 0);
        for (n, word) in span.aligned(0) {
            if count + 2 > MAX_PIECES {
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

    /// Returns the square with `pieces` of one row changed. They are sorted from left to right.
    fn changed(&mut self, square: Id, level: u32, pieces: &[Piece], change: &Change) -> Id {
        let kind = if level == LEAF { NodeKind::Leaf } else { NodeKind::Inner };
        let is_draft = square.index() >= change.first_drafts[kind as usize];
        let draft = if is_draft { square } else { self.store.arenas[kind as usize].allocate() };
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
            self.population_cache.forget(draft);
            quarters == [Id::EMPTY; 4]
        };
        if empty { Id::EMPTY } else { draft }
    }

    /// Adds each draft to the index, or replaces it with an equal square that is already there.
    pub(in crate::engine::tree) fn intern_drafts(&mut self) {
        if let Some(first_drafts) = self.first_drafts.take() {
            self.root = self.store.intern_drafts(self.root, first_drafts);
        }
    }
}

impl Store {
    fn draft_node(&mut self, quad: Quad) -> Id {
        if quad.is_empty() {
            return Id::EMPTY;
        }
        let draft = self.arenas[NodeKind::Inner as usize].allocate();
        self.set_quad(draft, quad);
        draft
    }

    fn intern_drafts(&mut self, square: Id, first_drafts: [usize; 2]) -> Id {
        if square.index() < first_drafts[square.kind() as usize] {
            square
        } else if square.kind() == NodeKind::Leaf {
            let cells = *self.leaf(square);
            self.share(Access::Alone).0.intern_leaf(&cells, leaf::key(&cells), square)
        } else {
            let quad = Quad::new(
                self.quarters(square).map(|quarter| self.intern_drafts(quarter, first_drafts)),
            );
            self.share(Access::Alone).0.intern_node(quad, square)
        }
    }
}
