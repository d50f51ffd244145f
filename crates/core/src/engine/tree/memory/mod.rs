//! The tree's memory budget, and when it collects garbage.

mod collect;
pub(super) mod scratch;

use crate::engine::tree::Tree;
use crate::engine::tree::leaf::Leaf;
use crate::engine::tree::quad::{Id, Quad};
use crate::engine::tree::stepping::scheduler::Scheduler;
use crate::engine::tree::storage::recency::{self, EPOCHS};
use crate::engine::tree::storage::{ItemCounts, MEMOS};
use crate::{Error, Options};

/// The first collection comes at this many bytes. The threshold then grows by half after each, up
/// to the limit, so only a long run takes all the memory.
const FIRST_COLLECTION: u64 = 1 << 30;

/// Without a memory limit the threshold stops growing here, unless a jump needs more.
const LAST_COLLECTION: u64 = 4 << 30;

/// The fraction of the free memory that a collection may fill with old memo entries.
const KEPT_SHARE: f64 = 0.4;

/// The cost of collecting a byte.
const COLLECTION_COST: f64 = 0.4;

#[derive(Clone, Debug)]
pub(super) struct Budget {
    limit: u64,
    /// The part of the limit that is left for something outside the tree.
    reserved: u64,
    /// The part that the memo table of an edit in progress takes.
    pub(super) table: u64,
    /// The bytes at which the next collection comes, if the limit does not come first.
    threshold: u64,
    pub(super) epoch: u8,
    /// The bytes that were in use when the epoch began.
    epoch_began: u64,
}

impl Budget {
    pub(super) fn new(limit: u64, reserved: u64) -> Self {
        Self { limit, reserved, table: 0, threshold: FIRST_COLLECTION, epoch: 0, epoch_began: 0 }
    }

    fn available(&self) -> u64 {
        self.limit.saturating_sub(self.reserved).saturating_sub(self.table)
    }

    /// Fails unless the tree may take this many bytes.
    pub(super) fn allow(&self, needed: u64) -> Result<(), Error> {
        Error::check_memory(needed, self.available()).map_err(|error| self.restate(error))
    }

    /// The bytes that a jump may use before it collects garbage.
    pub(super) fn bytes(&self) -> u64 {
        self.threshold.min(self.available())
    }

    /// Doubles the threshold if it is below the limit, and returns whether it did.
    pub(super) fn raise(&mut self) -> bool {
        let raised = self.threshold < self.available();
        self.threshold = self.threshold.saturating_mul(if raised { 2 } else { 1 });
        raised
    }

    /// Takes the `bytes` now in use, and starts a new epoch if they have grown enough in this one.
    pub(super) fn note_use(&mut self, bytes: u64) {
        if bytes > self.epoch_began + self.bytes() / EPOCHS {
            (self.epoch, self.epoch_began) = (recency::next_epoch(self.epoch), bytes);
        }
    }

    /// Restates a memory error about a part of the budget in terms of the whole limit.
    pub(super) fn restate(&self, error: Error) -> Error {
        let Error::Memory { needed, limit } = error else { return error };
        Error::Memory {
            needed: self.limit.saturating_add(needed.saturating_sub(limit)),
            limit: self.limit,
        }
    }
}

impl Tree {
    /// Leaves `bytes` of the memory limit for something else.
    pub(crate) fn set_reserve(&mut self, bytes: u64) {
        self.budget.reserved = bytes;
    }

    /// Replaces the options. Only the memory limit may differ, and the tree must fit the new one.
    pub(crate) fn set_options(&mut self, options: Options) {
        (self.budget.limit, self.options) = (options.memory_limit(), options);
    }

    /// Reserves room between batches. It never collects garbage, which would renumber the squares.
    pub(super) fn reserve(&mut self, room: ItemCounts) -> Result<(), Error> {
        let budget = self.budget.available().saturating_sub(self.scheduler.bytes());
        let reserved = self.store.reserve(room, budget, &self.options.pool);
        reserved.map_err(|error| self.budget.restate(error))
    }

    pub(super) fn intern_node(&mut self, quad: Quad) -> Result<Id, Error> {
        self.reserve(ItemCounts::for_squares([1, 0])).map(|()| self.store.intern_node(quad))
    }

    pub(super) fn intern_leaf(&mut self, leaf: &Leaf) -> Result<Id, Error> {
        self.reserve(ItemCounts::for_squares([0, 1])).map(|()| self.store.intern_leaf(leaf))
    }

    /// Frees everything except the pattern's own squares: the memos, the garbage and the indexes.
    pub(crate) fn drop_caches(&mut self) {
        self.abandon_jump();
        self.scheduler = Scheduler::default();
        self.sweep(0.0);
    }

    /// Collects garbage, and divides the free budget among the tables in proportion to their recent
    /// growth. An unfinished jump can continue afterwards. It keeps fewer memo entries the more
    /// earlier collections have failed to make room (`failures`). Returns the fraction of the
    /// budget that could not be freed.
    pub(super) fn collect(&mut self, failures: u8) -> Result<f64, Error> {
        let (before, overhead) = (self.store.filled(), self.scheduler.bytes());
        let share = if failures < 2 { KEPT_SHARE / f64::from(1 + failures) } else { 0.0 };
        let needed = self.sweep(share) + overhead;
        let Budget { limit, threshold, .. } = self.budget;
        if limit != u64::MAX || threshold < LAST_COLLECTION {
            self.budget.threshold = threshold.saturating_add(threshold / 2);
        }

        let kept = self.store.filled();
        let demand = |before: usize, kept: usize| before.saturating_sub(kept) + before / 8;
        let mut demand = ItemCounts {
            squares: std::array::from_fn(|i| demand(before.squares[i], kept.squares[i])),
            entries: std::array::from_fn(|i| demand(before.entries[i], kept.entries[i])),
        };
        // Every memo must have room for a batch's quota, even if it hardly grows.
        let least = demand.entries.iter().sum::<usize>() / 32;
        demand.entries[..MEMOS - 1].iter_mut().for_each(|entries| *entries += least);
        // A little is left for the tables that turn out to need more.
        let free = self.budget.bytes().saturating_sub(self.store.bytes_for(kept) + overhead);
        let scale = (free - free / 16) as f64 / self.store.bytes_for(demand).max(1) as f64;
        // If little of the budget was used, do not extrapolate from it by more than eight times.
        let scaled = |count: usize| (count as f64 * scale.min(8.0)) as usize;
        let spare =
            ItemCounts { squares: demand.squares.map(scaled), entries: demand.entries.map(scaled) };
        self.store.rebuild(spare, &self.options.pool)?;
        Ok(needed as f64 / self.budget.bytes().max(1) as f64)
    }

    /// Collects garbage without rebuilding the tables, and keeps memo entries in the fraction
    /// `share` of the free memory. Returns the bytes of the squares that had to be kept.
    fn sweep(&mut self, share: f64) -> u64 {
        self.intern_drafts();
        self.population_cache.clear();
        self.cost += (COLLECTION_COST * self.store.bytes() as f64) as u64;
        let budget = self.budget.bytes().saturating_sub(self.scheduler.bytes());
        let epochs = recency::excess(self.budget.epoch);
        let roots = [self.root, self.kept_root];
        let collected = self.store.collect(roots, &mut self.scheduler, budget, share, epochs);
        [self.root, self.kept_root] = collected.roots;
        self.budget.epoch = recency::next_epoch(self.budget.epoch - epochs);
        self.budget.epoch_began = self.store.bytes_for(self.store.filled());
        collected.needed
    }

    /// After the system has refused an allocation, lowers the limit to 7/8 of the memory in use.
    /// That leaves some for the rest of the program.
    pub(super) fn lower_limit_after_oom(&mut self) {
        let used = self.memory_used() / 8 * 7;
        self.budget.reserved = self.budget.reserved.max(self.budget.limit.saturating_sub(used));
    }
}
