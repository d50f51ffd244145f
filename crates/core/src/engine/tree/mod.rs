//! The HashLife engine: a quadtree in which equal squares are one, and remember their future.
//!
//! A square of level `n` has 2ⁿ cells on a side. A [`leaf`] holds its 32 × 32 cells, and a *node* the
//! numbers of its four quarters. Four squares of level `n` decide the one in their middle for
//! 2ⁿ⁻¹ generations, and a *memo* keeps that answer:
//!
//! ```text
//!     +-------+-------+
//!     |   +---+---+   |          +-------+
//!     +---+---+---+---+    ->    | later |
//!     |   +---+---+   |          +-------+
//!     +-------+-------+
//! ```
//!
//! The [`store`] has the squares and the memos, in hash [`table`]s. A step is a series of
//! [`leap`]s, each of which asks for the answer to the whole pattern. What the memos lack is a
//! [`task`] for a [`worker`] of the [`crew`]. When memory is full, [`collect`] makes room.

mod access;
mod agenda;
mod bands;
mod buckets;
mod census;
mod collect;
mod copy;
mod crew;
mod density;
mod edit;
mod exchange;
mod leaf;
mod leap;
mod memory;
mod nodes;
mod overlay;
mod quad;
mod read;
mod scratch;
mod stamp;
mod store;
mod sync;
mod table;
mod task;
#[cfg(test)]
mod tests;
mod worker;

use std::fmt;

use crate::circuit::{Direction, Logic};
use crate::{Error, Options, Rect, Rule};
use census::Census;
use crew::Crew;
use leap::Pace;
use memory::Budget;
pub use nodes::Node;
use quad::{Id, LEAF, Quad};
use store::Store;

/// The least level of the root. Its quarters are then nodes too.
const LEAST_ROOT: u32 = LEAF + 2;

/// The cells of the infinite plane as HashLife holds them: each distinct square once.
///
/// A tree can hold far more cells than could ever be listed, so it has ways in and out whose time
/// depends only on the distinct squares. To step it, make it a [`Universe`](crate::Universe).
///
/// ```
/// use bitlife_core::{Node, Options, Rule, Tree, Universe};
///
/// // A block in each 8 × 8 of a square that is 2^50 cells wide.
/// let mut nodes = vec![Node::Leaf(0x0303)];
/// nodes.extend((4..=50).map(|level| Node::Branch(level, [u32::from(level) - 3; 4])));
/// let mut universe = Universe::from(Tree::from_nodes(&nodes, Rule::LIFE, &Options::new())?);
/// universe.step(1_000_000_000)?;
/// assert_eq!(universe.exact_population(), 1 << 96);
/// # Ok::<(), bitlife_core::Error>(())
/// ```
pub struct Tree {
    pub(crate) rule: Rule,
    pub(crate) options: Options,
    pub(crate) logic: Logic,
    pub(crate) generation: u64,
    /// A square of `level` around the pattern. As in Golly, its south-east quarter starts at (0, 1).
    root: Id,
    level: u32,
    /// What an edit goes back to if it fails, which a collection must keep. Otherwise it is empty.
    root_before_edit: Id,
    store: Store,
    /// If there are [drafts](edit), the squares of each sort that came before them.
    settled: Option<[usize; 2]>,
    census: Census,
    budget: Budget,
    pace: Pace,
    crew: Crew,
    /// The work so far, in about the nanoseconds that it takes on one thread.
    pub(crate) cost: u64,
    /// The threads that the last leap used.
    pub(crate) threads: usize,
}

impl Tree {
    /// An empty plane that leaves `reserved` bytes of the memory limit alone.
    pub(crate) fn new(rule: Rule, options: &Options, reserved: u64) -> Result<Self, Error> {
        let rule = rule.with_emulated_b0();
        Ok(Self {
            rule,
            options: options.clone(),
            logic: Logic::new(rule, options.cpu()?, Direction::Down, options.get_code_generation()),
            generation: 0,
            root: Id::EMPTY,
            level: LEAST_ROOT,
            root_before_edit: Id::EMPTY,
            store: Store::new()?,
            settled: None,
            census: Census::default(),
            budget: Budget::new(options.memory_limit(), reserved),
            pace: Pace::default(),
            crew: Crew::default(),
            cost: 0,
            threads: 1,
        })
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.store.bytes() + self.crew.bytes()
    }

    /// The root's top left cell.
    fn corner(&self) -> (i64, i64) {
        Self::corner_at(self.level)
    }

    fn corner_at(level: u32) -> (i64, i64) {
        let corner = -1 << (level - 1);
        (corner, corner + 1)
    }

    /// The least level of a root that holds a part of the plane.
    fn level_around(part: Rect) -> u32 {
        let ends = [part.x, part.right() - 1, part.y - 1, part.bottom() - 2];
        // A root reaches from -2^(level - 1) to one less than its negative.
        65 - ends.into_iter().fold(0, |bits, end| bits | (end ^ end >> 63)).leading_zeros()
    }

    pub(crate) fn set_rule(&mut self, rule: Rule) -> Result<(), Error> {
        let rule = rule.with_emulated_b0();
        self.strip();
        (self.rule, self.logic) = (
            rule,
            Logic::new(rule, self.logic.cpu, Direction::Down, self.options.get_code_generation()),
        );
        self.pace = Pace::default();
        Ok(())
    }

    /// Four squares of the next level, which are empty but for these four in their middle.
    fn widen(&mut self, quad: Quad) -> Result<Quad, Error> {
        let [nw, ne, sw, se] = quad.surrounded();
        Ok(Quad::new([self.join(nw)?, self.join(ne)?, self.join(sw)?, self.join(se)?]))
    }

    /// The reverse of [`widen`](Self::widen), if the four nodes are empty but for their middle.
    fn narrowed(&self, quad: Quad) -> Option<Quad> {
        let quarters = quad.ids().map(|node| self.store.quad(node));
        Some(Quad::windows(quarters)[4]).filter(|middle| middle.surrounded() == quarters)
    }

    /// Makes this square the root, without the empty rings around its middle.
    fn plant(&mut self, mut root: Id, mut level: u32) -> Result<(), Error> {
        while level > LEAST_ROOT
            && let Some(middle) = self.narrowed(self.store.quad(root))
        {
            (root, level) = (self.join(middle)?, level - 1);
        }
        (self.root, self.level) = (root, level);
        Ok(())
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tree")
            .field("rule", &self.rule)
            .field("generation", &self.generation)
            .finish_non_exhaustive()
    }
}
