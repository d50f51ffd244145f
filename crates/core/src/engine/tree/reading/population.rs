//! The population and other sums over the pattern, computed once for each distinct square.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::Error;
use crate::engine::sparse::TILE_BYTES;
use crate::engine::tree::Tree;
use crate::engine::tree::leaf::{self, Leaf};
use crate::engine::tree::quad::{Id, LEAF, NodeKind};
use crate::engine::tree::storage::Store;
use crate::executor::lock;

/// A tree is listable up to this many tiles, however low the memory limit is.
const MIN_LISTABLE_TILES: u64 = 1 << 24;
/// The tiles that the sparse engine is assumed to be able to hold if there is no memory limit.
const DEFAULT_SPARSE_TILES: u64 = 1 << 28;

/// A memoised sum for each inner node.
#[derive(Default)]
pub(super) struct Sums {
    /// For each node: 0 if its sum is not known, [`LARGE`] if it is in `large`, and otherwise the
    /// sum plus one.
    small: Vec<u64>,
    /// The sums that do not fit in a `u64`.
    large: FxHashMap<Id, u128>,
}

const LARGE: u64 = u64::MAX;

impl Sums {
    fn new(store: &Store) -> Self {
        Self { small: vec![0; store.arena(NodeKind::Inner).len], large: FxHashMap::default() }
    }

    /// Grows to cover the nodes that were added since the last call.
    fn fit(&mut self, store: &Store) {
        if self.small.is_empty() {
            // A new zeroed allocation costs no memory or time until it is touched.
            *self = Self::new(store);
        }
        let nodes = store.arena(NodeKind::Inner);
        if nodes.len > self.small.capacity() {
            self.small.reserve_exact(nodes.capacity() - self.small.len());
        }
        self.small.resize(nodes.len, 0);
    }

    /// The sum of `count` over every group of four sibling leaves below `node`.
    fn of(
        &mut self,
        store: &Store,
        node: Id,
        level: u32,
        count: &mut impl FnMut([Id; 4]) -> u64,
    ) -> u128 {
        if node.is_empty() {
            return 0;
        }
        match self.small[node.index()] {
            0 => {}
            LARGE => return self.large[&node],
            sum => return (sum - 1).into(),
        }
        let quarters = store.quarters(node);
        let sum: u128 = if level == LEAF + 1 {
            count(quarters).into()
        } else {
            quarters.into_iter().map(|quarter| self.of(store, quarter, level - 1, count)).sum()
        };
        self.small[node.index()] = sum.saturating_add(1).try_into().unwrap_or(LARGE);
        if self.small[node.index()] == LARGE {
            self.large.insert(node, sum);
        }
        sum
    }
}

/// The populations of inner nodes. They are valid until a garbage collection renumbers the squares.
#[derive(Default)]
pub(crate) struct PopulationCache(Mutex<Sums>);

impl PopulationCache {
    /// Forgets the population of a draft node that is being changed.
    pub(crate) fn forget(&mut self, node: Id) {
        let known = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(sum) = known.small.get_mut(node.index()) {
            *sum = 0;
        }
    }

    pub(crate) fn clear(&self) {
        *lock(&self.0) = Sums::default();
    }
}

impl Tree {
    pub(super) fn populations(&self) -> MutexGuard<'_, Sums> {
        let mut known = lock(&self.population_cache.0);
        known.fit(&self.store);
        known
    }

    pub(super) fn population_of(&self, square: Id, level: u32, known: &mut Sums) -> u128 {
        let count = |leaf: Id| self.logic.cpu.count_ones(self.store.leaf(leaf));
        if level == LEAF {
            return count(square).into();
        }
        known.of(&self.store, square, level, &mut |leaves| leaves.into_iter().map(count).sum())
    }

    pub(crate) fn population(&self) -> u128 {
        self.population_of(self.root, self.level, &mut self.populations())
    }

    /// The number of tiles of 64 × 16 cells that have a live cell. Listing the cells takes time in
    /// proportion to it.
    pub fn tiles(&self) -> u128 {
        let occupied = |leaf: Id| {
            let halves = self.store.leaf(leaf).chunks(leaf::WORDS / 2);
            halves.fold(0, |bits, half| bits << 1 | u32::from(half.iter().any(|&word| word != 0)))
        };
        self.make_room_for_walk();
        Sums::new(&self.store).of(&self.store, self.root, self.level, &mut |leaves| {
            let [nw, ne, sw, se] = leaves.map(occupied);
            ((nw | ne) << 2 | sw | se).count_ones().into()
        })
    }

    /// Checks that the live cells can be listed in a reasonable time. That is so if the sparse
    /// engine could hold them within the memory limit, or within 100 GB if there is no limit.
    ///
    /// # Errors
    /// [`Error::TooManyCells`].
    pub fn check_listable(&self) -> Result<(), Error> {
        // The sparse engine aligns its tiles differently, and may need only half as many.
        let limit = match self.options.memory_limit() {
            u64::MAX => 2 * DEFAULT_SPARSE_TILES,
            bytes => (2 * (bytes / TILE_BYTES)).clamp(MIN_LISTABLE_TILES, 1 << 36),
        };
        if self.population() <= limit.into() || self.tiles() <= limit.into() {
            return Ok(());
        }
        Err(Error::TooManyCells { population: self.population(), limit })
    }

    /// Returns the number of places in the pattern whose leaf has different inner cells two
    /// generations later.
    pub(crate) fn activity(&self) -> u128 {
        const INNER: u64 = 0x3fff_fffc_3fff_fffc;
        let mut lanes = Box::<leaf::Batch>::default();
        let mut is_active = |cells: &Leaf| {
            for (quarter, leaf) in leaf::surrounded(cells).iter().enumerate() {
                lanes.put(0, quarter, |j| leaf[j]);
            }
            lanes.advance(&self.logic, 2, self.generation % 2 == 1);
            let later = lanes.take(0);
            (1..leaf::WORDS - 1).any(|j| (later[j] ^ cells[j]) & INNER != 0)
        };
        self.make_room_for_walk();
        // For each leaf: 0 if it is not known yet, 1 if it is inactive, and 2 if it is active.
        let mut known = vec![0_u8; self.store.arena(NodeKind::Leaf).len];
        Sums::new(&self.store).of(&self.store, self.root, self.level, &mut |leaves| {
            let mut count = |leaf: Id| {
                if known[leaf.index()] == 0 {
                    known[leaf.index()] = 1 + u8::from(is_active(self.store.leaf(leaf)));
                }
                u64::from(known[leaf.index()] - 1)
            };
            leaves.into_iter().map(&mut count).sum()
        })
    }
}
