//! Edits of any size, a node at a time. Each builds a second square as large as the root, lays it
//! over the root, and takes the result for the new root. So an edit that fails changes nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Tree;
use super::copy::remember;
use super::leaf;
use super::quad::{Id, LEAF, Quad};
use crate::orientation::Motion;
use crate::{Blend, Error, Rect, bits};

/// What the live cells of the upper square do to the lower one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Add,
    Kill,
    Toggle,
    /// All other cells die.
    Keep,
}

/// The columns and the rows of a rectangle, from a square's top left cell: `[first, end]` of each.
type Sides = [[i128; 2]; 2];

impl Tree {
    /// Sets every cell of a part of the plane.
    pub(crate) fn set_rect(&mut self, part: Rect, alive: bool) -> Result<(), Error> {
        let level = if alive { self.level.max(Self::level_around(part)) } else { self.level };
        self.rebuild(level, |tree, root| {
            let solid = tree.solid(part, level)?;
            tree.overlay(root, solid, level, if alive { Effect::Add } else { Effect::Kill })
        })
    }

    /// Pastes what the move takes from another tree to a part of the plane.
    pub(crate) fn paste(
        &mut self,
        source: &Self,
        motion: Motion,
        part: Rect,
        blend: Blend,
    ) -> Result<(), Error> {
        let level = self.level.max(source.level).max(Self::level_around(part));
        self.rebuild(level, |tree, mut root| {
            let (moved, solid) = (tree.import(source, motion, level)?, tree.solid(part, level)?);
            let pasted = tree.overlay(moved, solid, level, Effect::Keep)?;
            if blend == Blend::Replace {
                root = tree.overlay(root, solid, level, Effect::Kill)?;
            }
            let effect = if blend == Blend::Toggle { Effect::Toggle } else { Effect::Add };
            tree.overlay(root, pasted, level, effect)
        })
    }

    /// Widens the root to a level, and replaces it with what `edit` makes of it. If memory runs out,
    /// it tries once more without the memos and the garbage.
    fn rebuild(
        &mut self,
        level: u32,
        edit: impl Fn(&mut Self, Id) -> Result<Id, Error>,
    ) -> Result<(), Error> {
        let attempt = |tree: &mut Self| {
            let mut quad = tree.store.quad(tree.root);
            for _ in tree.level..level {
                quad = tree.widen(quad)?;
            }
            let root = tree.join(quad)?;
            edit(tree, root).and_then(|root| tree.plant(root, level))
        };
        self.abandon_leap();
        self.settle();
        attempt(self).or_else(|_| {
            self.strip();
            attempt(self)
        })
    }

    /// The root of this level in which exactly the cells of a rectangle are alive.
    fn solid(&mut self, rect: Rect, level: u32) -> Result<Id, Error> {
        let (left, top) = Self::corner_at(level);
        let from = |corner: i64, ends: [i64; 2]| ends.map(|at| i128::from(at) - i128::from(corner));
        let sides = [from(left, [rect.x, rect.right()]), from(top, [rect.y, rect.bottom()])];
        self.solid_square(sides, level, &mut FxHashMap::default())
    }

    /// A level has at most nine distinct squares: four corners, four sides and the inside.
    fn solid_square(
        &mut self,
        sides: Sides,
        level: u32,
        known: &mut FxHashMap<(Sides, u32), Id>,
    ) -> Result<Id, Error> {
        let sides @ [[x, right], [y, bottom]] =
            sides.map(|ends| ends.map(|at| at.clamp(0, 1 << level)));
        if x == right || y == bottom {
            return Ok(Id::EMPTY);
        }
        if let Some(&square) = known.get(&(sides, level)) {
            return Ok(square);
        }
        let square = if level == LEAF {
            let cells = bits::within(0, x as i64, right as i64) as u32;
            let row = |row: usize| if (y..bottom).contains(&(row as i128)) { cells } else { 0 };
            self.intern(&leaf::from_rows(row))?
        } else {
            let [nw, ne, sw, se] = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|quarter: [i128; 2]| {
                let moved = |axis: usize| sides[axis].map(|at| at - (quarter[axis] << (level - 1)));
                self.solid_square([moved(0), moved(1)], level - 1, known)
            });
            self.join(Quad::new([nw?, ne?, sw?, se?]))?
        };
        remember(known, (sides, level), square)
    }

    fn overlay(&mut self, lower: Id, upper: Id, level: u32, effect: Effect) -> Result<Id, Error> {
        self.overlay_square([lower, upper], level, effect, &mut FxHashMap::default())
    }

    fn overlay_square(
        &mut self,
        pair @ [lower, upper]: [Id; 2],
        level: u32,
        effect: Effect,
        known: &mut FxHashMap<[Id; 2], Id>,
    ) -> Result<Id, Error> {
        if lower.is_empty() || upper.is_empty() {
            return Ok(match effect {
                Effect::Add | Effect::Toggle => lower.max(upper),
                Effect::Kill => lower,
                Effect::Keep => Id::EMPTY,
            });
        }
        if let Some(&square) = known.get(&pair) {
            return Ok(square);
        }
        let square = if level == LEAF {
            let [lower, upper] = pair.map(|leaf| *self.store.leaf(leaf));
            self.intern(&std::array::from_fn(|j| match effect {
                Effect::Add => lower[j] | upper[j],
                Effect::Kill => lower[j] & !upper[j],
                Effect::Toggle => lower[j] ^ upper[j],
                Effect::Keep => lower[j] & upper[j],
            }))?
        } else {
            let [mut quarters, upper] = pair.map(|node| self.store.quarters(node));
            for (quarter, upper) in quarters.iter_mut().zip(upper) {
                *quarter = self.overlay_square([*quarter, upper], level - 1, effect, known)?;
            }
            self.join(Quad::new(quarters))?
        };
        remember(known, pair, square)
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

    /// Compares four squares of a level in each tree. A pair that was met before was equal, or the
    /// comparison would have ended there.
    fn same_quads(
        &self,
        other: &Self,
        [own, others]: [Quad; 2],
        level: u32,
        met: &mut FxHashSet<(Id, Id)>,
    ) -> bool {
        own.ids().into_iter().zip(others.ids()).all(|(a, b)| {
            if a.is_empty() || b.is_empty() {
                a == b
            } else if level == LEAF {
                self.store.leaf(a) == other.store.leaf(b)
            } else {
                let quads = [self.store.quad(a), other.store.quad(b)];
                !met.insert((a, b)) || self.same_quads(other, quads, level - 1, met)
            }
        })
    }
}
