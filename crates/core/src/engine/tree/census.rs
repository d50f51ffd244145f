//! Sums over the whole pattern, which count each distinct square once.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::Tree;
use super::leaf::{self, Batch, Leaf};
use super::quad::{Id, LEAF, Sort};
use super::store::Store;
use crate::Error;
use crate::engine::sparse::TILE_BYTES;
use crate::executor::lock;

/// The tiles that may be listed whatever the memory limit, and where there is none.
const ALWAYS_LISTED: u64 = 1 << 24;
const LISTED_WITHOUT_LIMIT: u64 = 1 << 28;

/// The sums that are known.
#[derive(Default)]
pub(super) struct Sums {
    /// For each node: 0 if its sum is not known, one more than the sum, or [`LARGE`].
    notes: Vec<u64>,
    /// The sums that do not fit there.
    large: FxHashMap<Id, u128>,
}

const LARGE: u64 = u64::MAX;

impl Sums {
    fn new(store: &Store) -> Self {
        Self { notes: vec![0; store.shelf(Sort::Node).len], large: FxHashMap::default() }
    }

    /// Makes room for the nodes that are new.
    fn fit(&mut self, store: &Store) {
        if self.notes.is_empty() {
            // Fresh zeros take no memory or time until they are touched.
            *self = Self::new(store);
        }
        let nodes = store.shelf(Sort::Node);
        if nodes.len > self.notes.capacity() {
            self.notes.reserve_exact(nodes.capacity() - self.notes.len());
        }
        self.notes.resize(nodes.len, 0);
    }

    /// The sum of what `count` gives for the four leaves of each of the lowest nodes below this.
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
        match self.notes[node.index()] {
            0 => {}
            LARGE => return self.large[&node],
            note => return (note - 1).into(),
        }
        let quarters = store.quarters(node);
        let sum: u128 = if level == LEAF + 1 {
            count(quarters).into()
        } else {
            quarters.into_iter().map(|quarter| self.of(store, quarter, level - 1, count)).sum()
        };
        self.notes[node.index()] = sum.saturating_add(1).try_into().unwrap_or(LARGE);
        if self.notes[node.index()] == LARGE {
            self.large.insert(node, sum);
        }
        sum
    }
}

/// The populations that are known. They last until the squares are renumbered.
#[derive(Default)]
pub(super) struct Census(Mutex<Sums>);

impl Census {
    /// Forgets the population of a draft that changes.
    pub(super) fn forget(&mut self, node: Id) {
        let known = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(note) = known.notes.get_mut(node.index()) {
            *note = 0;
        }
    }

    pub(super) fn clear(&self) {
        *lock(&self.0) = Sums::default();
    }
}

impl Tree {
    pub(super) fn populations(&self) -> MutexGuard<'_, Sums> {
        let mut known = lock(&self.census.0);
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

    /// The tiles of 64 × 16 cells that hold life. Listing the cells takes time in proportion.
    pub fn tiles(&self) -> u128 {
        let occupied = |leaf: Id| {
            let halves = self.store.leaf(leaf).chunks(leaf::WORDS / 2);
            halves.fold(0, |bits, half| bits << 1 | u32::from(half.iter().any(|&word| word != 0)))
        };
        self.make_room_for_notes();
        Sums::new(&self.store).of(&self.store, self.root, self.level, &mut |leaves| {
            let [nw, ne, sw, se] = leaves.map(occupied);
            ((nw | ne) << 2 | sw | se).count_ones().into()
        })
    }

    /// Checks that the live cells can be listed in a reasonable time. They can wherever the sparse
    /// engine could hold them within the memory limit, or within 100 GB if there is none.
    ///
    /// # Errors
    /// [`Error::TooManyCells`].
    pub fn check_listable(&self) -> Result<(), Error> {
        // The sparse engine's tiles lie otherwise, and may be only half as many.
        let limit = match self.options.memory_limit() {
            u64::MAX => 2 * LISTED_WITHOUT_LIMIT,
            bytes => (2 * (bytes / TILE_BYTES)).clamp(ALWAYS_LISTED, 1 << 36),
        };
        if self.population() <= limit.into() || self.tiles() <= limit.into() {
            return Ok(());
        }
        Err(Error::TooManyCells { population: self.population(), limit })
    }

    /// The leaves, counted wherever they appear, whose inner cells differ two generations on.
    /// Also returns how many distinct leaves there are.
    pub(crate) fn activity(&self) -> (u128, u64) {
        const INNER: u64 = 0x3fff_fffc_3fff_fffc;
        let mut batch = Box::<Batch>::default();
        let mut is_active = |cells: &Leaf| {
            for (quarter, leaf) in leaf::surrounded(cells).iter().enumerate() {
                batch.put(0, quarter, |j| leaf[j]);
            }
            batch.advance(&self.logic, 2, self.generation % 2 == 1);
            let later = batch.take(0);
            (1..leaf::WORDS - 1).any(|j| (later[j] ^ cells[j]) & INNER != 0)
        };
        self.make_room_for_notes();
        // 0 if not known, and else one more than the answer.
        let (mut known, mut distinct) = (vec![0_u8; self.store.shelf(Sort::Leaf).len], 0);
        let active = Sums::new(&self.store).of(&self.store, self.root, self.level, &mut |leaves| {
            let mut count = |leaf: Id| {
                if known[leaf.index()] == 0 {
                    distinct += 1;
                    known[leaf.index()] = 1 + u8::from(is_active(self.store.leaf(leaf)));
                }
                u64::from(known[leaf.index()] - 1)
            };
            leaves.into_iter().map(&mut count).sum()
        });
        (active, distinct)
    }
}
