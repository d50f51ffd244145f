//! How much memory the tree takes, and when it collects garbage.

use super::leaf::Leaf;
use super::quad::{Id, Quad};
use super::stamp::{self, EPOCHS};
use super::store::{MEMOS, Room};
use super::{Census, Crew, Tree};
use crate::{Error, Options};

/// The first collection comes at this many bytes, and each later one at half as many more, up to
/// the limit. So a long run takes all the memory only after it has used it well.
const FIRST_COLLECTION: u64 = 1 << 30;

/// Where they stop growing if there is no limit, unless a leap needs more.
const LAST_COLLECTION: u64 = 4 << 30;

/// The share of the free memory in which a collection keeps entries.
const KEPT_SHARE: f64 = 0.4;

/// The cost of collecting a byte.
const COLLECTION_COST: f64 = 0.4;

#[derive(Clone, Debug)]
pub(super) struct Budget {
    limit: u64,
    /// The part of the limit that something else takes.
    reserved: u64,
    /// The part that the table of an edit in progress takes.
    pub(super) table: u64,
    /// The bytes at which the next collection comes, if the limit does not come first.
    threshold: u64,
    pub(super) epoch: u8,
    /// The bytes in use when it began.
    epoch_began: u64,
}

impl Budget {
    pub(super) fn new(limit: u64, reserved: u64) -> Self {
        Self { limit, reserved, table: 0, threshold: FIRST_COLLECTION, epoch: 0, epoch_began: 0 }
    }

    fn most(&self) -> u64 {
        self.limit.saturating_sub(self.reserved).saturating_sub(self.table)
    }

    /// Fails unless the tree may take this many bytes.
    pub(super) fn allow(&self, needed: u64) -> Result<(), Error> {
        Error::check_memory(needed, self.most()).map_err(|error| self.explain(error))
    }

    /// What a leap may take before it collects.
    pub(super) fn bytes(&self) -> u64 {
        self.threshold.min(self.most())
    }

    /// Lets a leap take more, if the limit allows.
    pub(super) fn raise(&mut self) -> bool {
        let raised = self.threshold < self.most();
        self.threshold = self.threshold.saturating_mul(if raised { 2 } else { 1 });
        raised
    }

    /// Starts a new epoch if enough was added in this one.
    pub(super) fn note_use(&mut self, bytes: u64) {
        if bytes > self.epoch_began + self.bytes() / EPOCHS {
            (self.epoch, self.epoch_began) = (stamp::next_epoch(self.epoch), bytes);
        }
    }

    /// An error of the store's, in terms of the whole limit.
    pub(super) fn explain(&self, error: Error) -> Error {
        let Error::Memory { needed, limit } = error else { return error };
        Error::Memory {
            needed: self.limit.saturating_add(needed.saturating_sub(limit)),
            limit: self.limit,
        }
    }
}

impl Tree {
    /// Leaves so much of the memory limit to something else.
    pub(crate) fn set_reserve(&mut self, bytes: u64) {
        self.budget.reserved = bytes;
    }

    /// Only for another memory limit, which the tree fits.
    pub(crate) fn set_options(&mut self, options: Options) {
        (self.budget.limit, self.options) = (options.memory_limit(), options);
    }

    /// Makes room outside a leap, without a collection, which would renumber the squares.
    pub(super) fn reserve(&mut self, room: Room) -> Result<(), Error> {
        let budget = self.budget.most().saturating_sub(self.crew.bytes());
        let reserved = self.store.reserve(room, budget, &self.options.pool);
        reserved.map_err(|error| self.budget.explain(error))
    }

    pub(super) fn join(&mut self, quad: Quad) -> Result<Id, Error> {
        self.reserve(Room::for_squares([1, 0])).map(|()| self.store.join(quad))
    }

    pub(super) fn intern(&mut self, leaf: &Leaf) -> Result<Id, Error> {
        self.reserve(Room::for_squares([0, 1])).map(|()| self.store.intern(leaf))
    }

    /// Frees all but the pattern's own squares, even their indexes.
    pub(crate) fn strip(&mut self) {
        self.abandon_leap();
        self.crew = Crew::default();
        self.sweep(0.0);
    }

    /// Collects garbage, and divides the budget among the tables as they have been filling. A leap
    /// can go on afterwards. After collections that failed to make room, it keeps less.
    /// Returns the share of the budget that could not be freed.
    pub(super) fn collect(&mut self, failures: u8) -> Result<f64, Error> {
        let (before, crew) = (self.store.filled(), self.crew.bytes());
        let needed =
            self.sweep(if failures < 2 { KEPT_SHARE / f64::from(1 + failures) } else { 0.0 })
                + crew;
        let Budget { limit, threshold, .. } = self.budget;
        if limit != u64::MAX || threshold < LAST_COLLECTION {
            self.budget.threshold = threshold.saturating_add(threshold / 2);
        }

        let kept = self.store.filled();
        let demand = |before: usize, kept: usize| before.saturating_sub(kept) + before / 8;
        let mut demand = Room {
            squares: std::array::from_fn(|i| demand(before.squares[i], kept.squares[i])),
            entries: std::array::from_fn(|i| demand(before.entries[i], kept.entries[i])),
        };
        // Every memo needs room for a shift, however little it then takes.
        let least = demand.entries.iter().sum::<usize>() / 32;
        demand.entries[..MEMOS - 1].iter_mut().for_each(|entries| *entries += least);
        // A little is left for the tables that turn out to need more.
        let free = self.budget.bytes().saturating_sub(self.store.bytes_for(kept) + crew);
        let scale = (free - free / 16) as f64 / self.store.bytes_for(demand).max(1) as f64;
        // What has filled so little of the budget is no guide to the rest of it.
        let scaled = |count: usize| (count as f64 * scale.min(8.0)) as usize;
        let spare =
            Room { squares: demand.squares.map(scaled), entries: demand.entries.map(scaled) };
        self.store.rebuild(spare, &self.options.pool)?;
        Ok(needed as f64 / self.budget.bytes().max(1) as f64)
    }

    /// Returns the memory of the squares that are needed.
    fn sweep(&mut self, share: f64) -> u64 {
        self.settle();
        self.census = Census::default();
        self.cost += (COLLECTION_COST * self.store.bytes() as f64) as u64;
        let budget = self.budget.bytes().saturating_sub(self.crew.bytes());
        let epochs = stamp::excess(self.budget.epoch);
        let roots = [self.root, self.root_before_edit];
        let collected = self.store.collect(roots, &mut self.crew, budget, share, epochs);
        [self.root, self.root_before_edit] = collected.roots;
        self.budget.epoch = stamp::next_epoch(self.budget.epoch - epochs);
        self.budget.epoch_began = self.store.bytes_for(self.store.filled());
        collected.needed
    }

    /// Takes it that the system has no more memory than it has given, and leaves it some for the rest
    /// of the program.
    pub(super) fn heed_refusal(&mut self) {
        let used = self.memory_used() / 8 * 7;
        self.budget.reserved = self.budget.reserved.max(self.budget.limit.saturating_sub(used));
    }
}
