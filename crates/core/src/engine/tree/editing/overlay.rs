//! Edits of any size, done on whole nodes. Each builds a second square as large as the root, and
//! overlays a rectangle of it on the root. The result becomes the new root only when it is
//! complete, so an edit that fails changes nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cells::bits;
use crate::engine::tree::Tree;
use crate::engine::tree::leaf;
use crate::engine::tree::quad::{Id, LEAF, Quad};
use crate::geometry::orientation::Motion;
use crate::{Blend, Error, Rect};

/// A non-empty rectangle within a square, as its distances from the square's edges:
/// `[[left, right], [top, bottom]]`.
type Margins = [[u64; 2]; 2];

struct Overlay<'a> {
    tree: &'a mut Tree,
    blend: Blend,
    /// A level has at most nine distinct margins: four corners, four sides and the inside.
    known: FxHashMap<([Id; 2], Margins), Id>,
}

impl Tree {
    /// Sets every cell of a part of the plane.
    pub(crate) fn set_rect(&mut self, part: Rect, alive: bool) -> Result<(), Error> {
        let level = if alive { self.level.max(Self::level_around(part)) } else { self.level };
        self.replace_root(level, &|tree, root| {
            let cells = tree.intern_leaf(&[bits::all(alive); _])?;
            let solid =
                (LEAF..level).try_fold(cells, |id, _| tree.intern_node(Quad::new([id; 4])))?;
            tree.overlay([root, solid], level, part, Blend::Replace)
        })
    }

    /// Pastes `source`, moved by `motion`, into the rectangle `part`.
    pub(crate) fn paste(
        &mut self,
        source: &Self,
        motion: Motion,
        part: Rect,
        blend: Blend,
    ) -> Result<(), Error> {
        let level = self.level.max(source.level).max(Self::level_around(part));
        self.replace_root(level, &|tree, root| {
            let moved = tree.import(source, motion, level)?;
            tree.overlay([root, moved], level, part, blend)
        })
    }

    /// Widens the root to `level`, and replaces it with the result of `edit`. If memory runs out,
    /// it frees the memos and the garbage and tries once more.
    pub(super) fn replace_root(
        &mut self,
        level: u32,
        edit: &dyn Fn(&mut Self, Id) -> Result<Id, Error>,
    ) -> Result<(), Error> {
        let attempt = |tree: &mut Self| {
            let mut quad = tree.store.quad(tree.root);
            for _ in tree.level..level {
                quad = tree.widen(quad)?;
            }
            let root = tree.intern_node(quad)?;
            edit(tree, root).and_then(|root| tree.set_root(root, level))
        };
        self.abandon_jump();
        self.intern_drafts();
        attempt(self).or_else(|_| {
            self.drop_caches();
            attempt(self)
        })
    }

    /// Overlays the rectangle `part` of `pair[1]` on `pair[0]`. Both are placed like a root of
    /// `level`.
    fn overlay(
        &mut self,
        pair: [Id; 2],
        level: u32,
        part: Rect,
        blend: Blend,
    ) -> Result<Id, Error> {
        let (left, top) = Self::corner_at(level);
        let margins = |corner: i64, ends: [i64; 2]| {
            let [first, end] =
                ends.map(|at| (i128::from(at) - i128::from(corner)).clamp(0, 1 << level));
            (first < end).then(|| [first as u64, ((1 << level) - end) as u64])
        };
        let (Some(columns), Some(rows)) =
            (margins(left, [part.x, part.right()]), margins(top, [part.y, part.bottom()]))
        else {
            return Ok(pair[0]);
        };
        self.with_table(|tree| {
            Overlay { tree, blend, known: FxHashMap::default() }.square(
                pair,
                level,
                [columns, rows],
            )
        })
    }

    /// Whether another tree has the same live cells.
    pub(crate) fn same_cells(&self, other: &Self) -> bool {
        let level = self.level.min(other.level);
        let Some((own, others)) = self.middle_at(level).zip(other.middle_at(level)) else {
            return false;
        };
        self.same_quads(other, [own, others], level - 1, &mut FxHashSet::default())
    }

    /// The quarters that the root would have at a lower level, if they hold the whole pattern.
    fn middle_at(&self, level: u32) -> Option<Quad> {
        (level..self.level).try_fold(self.store.quad(self.root), |quad, _| self.narrowed(quad))
    }

    /// Compares four squares of `level` in each tree. A pair in `seen` is known to be equal, since
    /// a difference ends the comparison.
    fn same_quads(
        &self,
        other: &Self,
        [own, others]: [Quad; 2],
        level: u32,
        seen: &mut FxHashSet<(Id, Id)>,
    ) -> bool {
        own.ids().into_iter().zip(others.ids()).all(|(a, b)| {
            if a.is_empty() || b.is_empty() {
                a == b
            } else if level == LEAF {
                self.store.leaf(a) == other.store.leaf(b)
            } else {
                let quads = [self.store.quad(a), other.store.quad(b)];
                !seen.insert((a, b)) || self.same_quads(other, quads, level - 1, seen)
            }
        })
    }
}

impl Overlay<'_> {
    fn square(&mut self, pair: [Id; 2], level: u32, margins: Margins) -> Result<Id, Error> {
        let ([lower, upper], replaces) = (pair, self.blend == Blend::Replace);
        if upper == if replaces { lower } else { Id::EMPTY } {
            return Ok(lower);
        }
        if margins == [[0; 2]; 2] && (replaces || lower.is_empty()) {
            return Ok(upper);
        }
        if level == LEAF {
            return self.leaf(pair, margins);
        }
        if let Some(&square) = self.known.get(&(pair, margins)) {
            return Ok(square);
        }
        let [mut quarters, upper] = pair.map(|node| self.tree.store.quarters(node));
        let [columns, rows] = margins.map(|margins| halves(margins, 1 << (level - 1)));
        for (i, quarter) in quarters.iter_mut().enumerate() {
            if let (Some(columns), Some(rows)) = (columns[i % 2], rows[i / 2]) {
                *quarter = self.square([*quarter, upper[i]], level - 1, [columns, rows])?;
            }
        }
        let square = self.tree.intern_node(Quad::new(quarters))?;
        self.tree.memoize(&mut self.known, (pair, margins), square)
    }

    fn leaf(&mut self, [lower, upper]: [Id; 2], margins: Margins) -> Result<Id, Error> {
        let [columns, rows] = margins.map(|[before, after]| u32::MAX << before & u32::MAX >> after);
        let part = leaf::from_rows(|y| columns * (rows >> y & 1));
        let (mut cells, upper) = (*self.tree.store.leaf(lower), self.tree.store.leaf(upper));
        for ((cells, upper), part) in cells.iter_mut().zip(upper).zip(part) {
            *cells = match self.blend {
                Blend::Add => *cells | upper & part,
                Blend::Replace => *cells & !part | upper & part,
                Blend::Toggle => *cells ^ upper & part,
            };
        }
        self.tree.intern_leaf(&cells)
    }
}

/// The margins along one axis in each half of a square, if the rectangle meets that half.
fn halves([before, after]: [u64; 2], half: u64) -> [Option<[u64; 2]>; 2] {
    [
        (before < half).then_some([before, after.saturating_sub(half)]),
        (after < half).then_some([before.saturating_sub(half), after]),
    ]
}
