//! The HashLife engine: a quadtree that stores equal squares once, and memoises what they become.
//!
//! A square of level `n` has 2ⁿ cells on a side. A [`leaf`] holds 32 × 32 cells, and an *inner
//! node* (or just *node*) holds the numbers of its four quarters. Four squares of level `n`
//! determine the square in their middle for 2ⁿ⁻¹ generations, and a hash table, the *memo*, keeps
//! that result:
//!
//! ```text
//!     +-------+-------+
//!     |   +---+---+   |          +-------+
//!     +---+---+---+---+    ->    | later |
//!     |   +---+---+   |          +-------+
//!     +-------+-------+
//! ```
//!
//! | folder | job |
//! |---|---|
//! | [`storage`] | the squares and the memos, in hash tables that threads share |
//! | [`stepping`] | advancing the pattern in jumps, on any number of threads |
//! | [`memory`] | the memory budget and garbage collection |
//! | [`editing`] | drawing, filling, pasting and copying |
//! | [`reading`] | cells, spans, sums and lists of nodes |

mod editing;
mod leaf;
mod memory;
mod quad;
mod reading;
mod stepping;
mod storage;
#[cfg(test)]
mod tests;

use std::fmt;

use crate::circuit::{Direction, Logic};
use crate::{Error, Options, Rect, Rule};
use memory::Budget;
use quad::{Id, LEAF, Quad};
pub use reading::nodes::Node;
use reading::population::PopulationCache;
use stepping::JumpState;
use stepping::scheduler::Scheduler;
use storage::Store;

/// The least level of the root, at which its quarters are still inner nodes.
const MIN_ROOT_LEVEL: u32 = LEAF + 2;

/// The cells of the infinite plane as HashLife holds them: each distinct square once.
///
/// A tree can hold far more cells than could ever be listed. So it can be built, listed and counted
/// in time that depends only on its distinct squares. To step it, convert it to a
/// [`Universe`](crate::Universe).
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
    /// A square of `level` around the pattern. As in Golly, its south-east quarter starts at (0,
    /// 1).
    root: Id,
    level: u32,
    /// An earlier root that a collection must [keep](Self::keeping_root), or empty.
    kept_root: Id,
    store: Store,
    /// If there are [drafts](editing::draw), the index of the first draft of each kind.
    first_drafts: Option<[usize; 2]>,
    population_cache: PopulationCache,
    budget: Budget,
    jumps: JumpState,
    scheduler: Scheduler,
    /// The work done so far, in units of about a nanosecond on one thread.
    pub(crate) cost: u64,
    /// The threads that the last jump used.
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
            level: MIN_ROOT_LEVEL,
            kept_root: Id::EMPTY,
            store: Store::new()?,
            first_drafts: None,
            population_cache: PopulationCache::default(),
            budget: Budget::new(options.memory_limit(), reserved),
            jumps: JumpState::default(),
            scheduler: Scheduler::default(),
            cost: 0,
            threads: 1,
        })
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.store.bytes() + self.scheduler.bytes()
    }

    /// The root's top left cell.
    fn corner(&self) -> (i64, i64) {
        Self::corner_at(self.level)
    }

    fn corner_at(level: u32) -> (i64, i64) {
        let corner = -1 << (level - 1);
        (corner, corner + 1)
    }

    /// The least level of a root that contains `part`.
    fn level_around(part: Rect) -> u32 {
        let ends = [part.x, part.right() - 1, part.y - 1, part.bottom() - 2];
        // A root covers -2^(level - 1)..2^(level - 1).
        65 - ends.into_iter().fold(0, |bits, end| bits | (end ^ end >> 63)).leading_zeros()
    }

    pub(crate) fn set_rule(&mut self, rule: Rule) -> Result<(), Error> {
        let rule = rule.with_emulated_b0();
        self.drop_caches();
        (self.rule, self.logic) = (
            rule,
            Logic::new(rule, self.logic.cpu, Direction::Down, self.options.get_code_generation()),
        );
        self.jumps = JumpState::default();
        Ok(())
    }

    /// Does some work, and returns the root and the level from before it. That root's squares are
    /// interned first, so the work cannot change them.
    fn keeping_root<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> ((Id, u32), T) {
        self.intern_drafts();
        self.kept_root = self.root;
        let (level, result) = (self.level, work(self));
        ((std::mem::take(&mut self.kept_root), level), result)
    }

    /// Four squares of the next level, which are empty but for these four in their middle.
    fn widen(&mut self, quad: Quad) -> Result<Quad, Error> {
        let [nw, ne, sw, se] = quad.surrounded();
        Ok(Quad::new([
            self.intern_node(nw)?,
            self.intern_node(ne)?,
            self.intern_node(sw)?,
            self.intern_node(se)?,
        ]))
    }

    /// The reverse of [`widen`](Self::widen), if the four nodes are empty but for their middle.
    fn narrowed(&self, quad: Quad) -> Option<Quad> {
        let quarters = quad.ids().map(|node| self.store.quad(node));
        Some(Quad::windows(quarters)[4]).filter(|middle| middle.surrounded() == quarters)
    }

    /// Makes `root` the root, after shrinking it for as long as only its middle has live cells.
    fn set_root(&mut self, mut root: Id, mut level: u32) -> Result<(), Error> {
        while level > MIN_ROOT_LEVEL
            && let Some(middle) = self.narrowed(self.store.quad(root))
        {
            (root, level) = (self.intern_node(middle)?, level - 1);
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
