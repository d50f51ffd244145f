//! Stepping in *jumps*, each of which advances the whole pattern by many generations at once.
//!
//! The pattern is at a complete generation only between jumps, so a jump should not take long.
//! Jumps get longer while they are cheap. One that costs far too much, or does not fit in memory,
//! is abandoned for shorter ones, which reuse its finished results from the memos.
//!
//! Costs are counted, in units of about a nanosecond on one thread. A jump is divided into
//! [`task`]s, which [`worker`]s run in batches under the [`scheduler`].

mod exchange;
mod queue;
pub(super) mod scheduler;
mod task;
mod worker;

use crate::engine::tree::Tree;
use crate::engine::tree::quad::{Id, NodeKind};
use crate::engine::tree::storage::{Advance, ItemCounts, MEMOS};
use crate::{COORDINATE_LIMIT, Error};
use scheduler::{Batch, MAX_QUOTA, MIN_QUOTA, WorkDone};
use task::{Job, JumpLength};

/// The cost of one job on inner nodes, and of one on leaves under Conway's rule.
const NODE_COST: u64 = 180;
const LEAF_COST: f64 = 520.0;

/// The highest target for the cost of one jump.
const MAX_JUMP_COST: u64 = 600_000_000;

/// A jump is abandoned when it has cost this many times its target.
const MAX_OVERRUN: u64 = 6;

/// The shortest and the longest jump that are chosen, as powers of two. A jump shorter than
/// `leaf::REACH` would cost no less.
const MIN_LOG_LENGTH: u32 = 4;
const MAX_LOG_LENGTH: u32 = 62;

/// A jump starts to use all threads when it, or the previous jump, has cost this much.
const MIN_THREADED_COST: u64 = 1_000_000;

/// The memory budget per entry of a batch's quota. An entry needs about 160 bytes of the tables,
/// and a batch should reserve at most a sixteenth of the budget.
const QUOTA_BYTES: u64 = 16 * 160;

/// A batch with a smaller quota is over before its threads have started.
const MIN_THREADED_QUOTA: u64 = 512;

/// Partial jobs are the fixed overhead of a jump. Its target cost is at least this many times that
/// overhead.
const COST_PER_OVERHEAD: u64 = 8;

/// If a jump needs more than the first fraction of the memory, a shorter one is tried. Above the
/// second it cannot continue.
const TIGHT_SHARE: f64 = 0.7;
const FULL_SHARE: f64 = 0.95;

/// After this many garbage collections with no work between them, memory counts as exhausted.
const MAX_OOM_COUNT: u8 = 4;

/// A jump whose results keep being collected can take exponentially long. So after this many
/// collections in one jump, the next jump is no longer.
const MANY_COLLECTIONS: u16 = 16;
/// After this many, a shorter jump is tried.
const TOO_MANY_COLLECTIONS: u16 = 128;
/// After this many, even the shortest jump fails.
const MAX_COLLECTIONS: u16 = 512;

#[derive(Clone, Copy, Debug)]
struct Jump {
    length: JumpLength,
    /// The level of its result.
    level: u32,
    /// The tree's total cost when the jump began.
    start_cost: u64,
    /// The cost of its partial jobs.
    overhead: u64,
    collections: u16,
    /// The result, once it is finished.
    result: Option<Id>,
}

/// The jump in progress, and what decides the length of the next.
#[derive(Clone, Debug, Default)]
pub(super) struct JumpState {
    current: Option<Jump>,
    /// The longest jump to take, as a power of two, or `None` before the first.
    max_log_length: Option<u32>,
    last_cost: u64,
    /// How often memory has run out since the last successful batch.
    oom_count: u8,
    /// The jump lengths for which the memo of [`Advance::Partial`] and the spare memo are valid.
    memo_lengths: [JumpLength; 2],
    /// Makes tests run the smallest batches on all threads, and collect garbage after each.
    #[cfg(test)]
    pub(super) stress_gc: bool,
}

impl Tree {
    /// Works towards generation `end`, and stops early after spending `slice_cost`, even in the
    /// middle of a jump. Each jump aims to cost at most `target_cost`.
    pub(crate) fn advance(
        &mut self,
        end: u64,
        slice_cost: u64,
        target_cost: u64,
    ) -> Result<(), Error> {
        let target_cost = target_cost.min(MAX_JUMP_COST);
        let (pool, until) = (self.options.pool.clone(), self.cost.saturating_add(slice_cost));
        let mut result = Ok(());
        let unfinished = |tree: &Self| tree.generation < end && tree.cost <= until;
        while unfinished(self) && result.is_ok() {
            let entered = self.threads > 1;
            pool.enter(self.threads, || {
                while unfinished(self) && result.is_ok() && (entered || self.threads == 1) {
                    result =
                        self.continue_jump(end, target_cost).or_else(|error| self.recover(error));
                }
            });
        }
        result
    }

    /// The generations of the unfinished jump, or 0.
    pub(crate) fn jump_length(&self) -> u64 {
        self.jumps.current.map_or(0, |jump| jump.length.generations)
    }

    /// Drops the unfinished jump, if any. The pattern stays at the end of the last complete one.
    pub(crate) fn abandon_jump(&mut self) {
        self.scheduler.abandon(&mut self.store);
        self.jumps.current = None;
    }

    /// Does one batch of the current jump, starting a jump first and finishing it afterwards as
    /// needed.
    fn continue_jump(&mut self, end: u64, target_cost: u64) -> Result<(), Error> {
        let mut jump = match self.jumps.current {
            Some(jump) => jump,
            None if self.root.is_empty() => {
                self.generation = end;
                return Ok(());
            }
            None => self.begin_jump(end, target_cost)?,
        };
        if jump.result.is_none() {
            self.run_batch(&mut jump)?;
        }
        let (generations, cost) = (jump.length.generations, self.cost - jump.start_cost);
        let target_cost = target_cost.max(COST_PER_OVERHEAD * jump.overhead);
        self.jumps.current = None;
        if let Some(result) = jump.result {
            let before = (self.root, self.level);
            self.set_root(result, jump.level)?;
            self.generation += generations;
            // A pattern that came back unchanged will do so after every further jump.
            if (self.root, self.level) == before && generations % 2 == 0 {
                self.generation = end - (end - self.generation) % generations;
            }
            self.adapt_length(jump, cost, target_cost);
        } else {
            self.jumps.current = Some(jump);
            if cost > MAX_OVERRUN * target_cost.max(self.jumps.last_cost) {
                self.shorten(2);
            }
        }
        self.jumps.oom_count = 0;
        #[cfg(test)]
        if self.jumps.stress_gc {
            self.collect(0)?;
        }
        Ok(())
    }

    fn run_batch(&mut self, jump: &mut Jump) -> Result<(), Error> {
        let used = self.store.bytes_for(self.store.filled());
        self.budget.note_use(used);
        // The quota follows the memory in use, so that a small pattern reserves little.
        let quota = self.budget.bytes() / QUOTA_BYTES;
        if self.jumps.last_cost.max(self.cost - jump.start_cost) >= MIN_THREADED_COST {
            let shares = (quota / MIN_THREADED_QUOTA) as usize;
            self.threads = self.threads.max(self.options.pool.threads_for(shares));
        }
        let least = if self.threads > 1 { MIN_THREADED_QUOTA } else { 0 };
        let quota = (quota.min(used / 256) / self.threads as u64).max(least) as usize;
        #[cfg(test)]
        let quota = if self.jumps.stress_gc { 0 } else { quota };
        #[cfg(test)]
        if self.jumps.stress_gc {
            self.threads = self.options.pool.threads_for(usize::MAX);
        }
        let batch = Batch {
            logic: &self.logic,
            pool: &self.options.pool,
            length: jump.length,
            threads: self.threads,
            quota: quota.clamp(MIN_QUOTA, MAX_QUOTA),
            epoch: self.budget.epoch,
            budget: self.budget.bytes(),
        };
        let mut done = WorkDone::default();
        let result = self.scheduler.run_batch(&mut self.store, batch, &mut done);
        jump.result = result.map_err(|error| self.budget.restate(error))?;
        jump.overhead += done.partial * NODE_COST;
        self.cost += done.jobs[NodeKind::Inner as usize] * NODE_COST
            + (done.jobs[NodeKind::Leaf as usize] as f64 * LEAF_COST * self.logic.cost()) as u64;
        Ok(())
    }

    fn begin_jump(&mut self, end: u64, target_cost: u64) -> Result<Jump, Error> {
        self.intern_drafts();
        self.threads = 1;
        let first_cost = self.store.arena(NodeKind::Leaf).len as u64 * 2 * LEAF_COST as u64;
        let first_length = MIN_LOG_LENGTH + doublings(first_cost, target_cost);
        let max_log_length = *self.jumps.max_log_length.get_or_insert(first_length);
        // Under a rule that alternates, the memos are for even generations.
        let odd = self.rule.alternates() && self.generation % 2 == 1;
        let generations = if odd { 1 } else { (end - self.generation).min(1 << max_log_length) };
        let length = JumpLength { generations: self.within_coordinates(generations)?, odd };

        // Partial results depend on the length. Use the spare memo if it matches, or else a new one.
        if self.jumps.memo_lengths[0] != length {
            self.jumps.memo_lengths.swap(0, 1);
            self.store.memos.swap(Advance::Partial as usize, MEMOS - 1);
        }
        if self.jumps.memo_lengths[0] != length {
            self.jumps.memo_lengths[0] = length;
            self.store.memos[Advance::Partial as usize] = Default::default();
        }

        // The result must contain the root, widened by one cell for each generation.
        let level = (self.level - 1).max(length.generations.next_power_of_two().ilog2()) + 2;
        let mut key = self.store.quad(self.root);
        for _ in self.level - 1..level {
            key = self.widen(key)?;
        }
        let mut room = ItemCounts::default();
        room.entries[Advance::Partial as usize] = 1;
        self.reserve(room)?;
        let goal = Job { key, level: level as u8, advance: Advance::Partial };
        let result = self.scheduler.begin(&mut self.store, goal, self.budget.epoch);
        let jump =
            Jump { length, level, start_cost: self.cost, overhead: 0, collections: 0, result };
        self.cost += u64::from(level) * NODE_COST;
        // A collection would invalidate a stored result. If one comes, look the result up again.
        self.jumps.current = result.is_none().then_some(jump);
        Ok(jump)
    }

    /// Shortens a jump of `generations` so that no cell can reach the outermost row or column of
    /// the coordinates before its last generation.
    fn within_coordinates(&self, generations: u64) -> Result<u64, Error> {
        if (1 << (self.level - 1)) + u128::from(generations) < COORDINATE_LIMIT as u128 - 2 {
            return Ok(generations);
        }
        let Some(live) = self.bounding_box() else { return Ok(generations) };
        let reach = [-live.x, -live.y, live.right(), live.bottom()].into_iter().max();
        match COORDINATE_LIMIT.abs_diff(reach.unwrap_or(0)) {
            0 => Err(Error::CoordinateLimit),
            room if room >= generations => Ok(generations),
            room => Ok(1 << room.ilog2()),
        }
    }

    fn adapt_length(&mut self, jump: Jump, cost: u64, target_cost: u64) {
        let generations = jump.length.generations;
        let JumpState { max_log_length: Some(max_log_length), .. } = &mut self.jumps else {
            return;
        };
        if cost > 3 * target_cost {
            *max_log_length = (generations / 2).max(1 << MIN_LOG_LENGTH).ilog2();
        } else if generations == 1 << *max_log_length && jump.collections < MANY_COLLECTIONS {
            *max_log_length = MAX_LOG_LENGTH.min(*max_log_length + doublings(cost, target_cost));
        }
        self.jumps.last_cost = cost;
    }

    /// Abandons the jump, and halves its length `halvings` times for the next. Returns false, and
    /// does nothing, if it already has the least length.
    fn shorten(&mut self, halvings: u32) -> bool {
        let generations = self.jumps.current.map_or(0, |jump| jump.length.generations);
        let long = generations > 1 << MIN_LOG_LENGTH;
        if long {
            self.jumps.max_log_length = Some((generations.ilog2() - halvings).max(MIN_LOG_LENGTH));
            self.abandon_jump();
        }
        long
    }

    /// Handles an error. For a lack of memory it collects garbage, then raises the budget or
    /// shortens the jump, and returns the error only when none of that helps.
    fn recover(&mut self, error: Error) -> Result<(), Error> {
        match error {
            Error::Memory { .. } => {}
            Error::Allocation { .. } => self.lower_limit_after_oom(),
            _ => return Err(error),
        }
        let Ok(needed) = self.collect(self.jumps.oom_count) else { return self.give_up(error) };
        self.jumps.oom_count += 1;
        self.jumps.current.iter_mut().for_each(|jump| jump.collections += 1);
        let collections = self.jumps.current.map_or(0, |jump| jump.collections);
        let stuck = needed > FULL_SHARE
            || self.jumps.oom_count > MAX_OOM_COUNT
            || collections > MAX_COLLECTIONS;
        let tight = stuck || needed > TIGHT_SHARE || collections > TOO_MANY_COLLECTIONS;
        if tight && (self.budget.raise() || self.shorten(1)) {
            self.jumps.oom_count = 0;
        } else if stuck {
            return self.give_up(error);
        }
        Ok(())
    }

    fn give_up(&mut self, error: Error) -> Result<(), Error> {
        // After a failed allocation the memos may be inconsistent, so drop them without a search.
        (self.scheduler, self.jumps, self.store.memos) = Default::default();
        self.drop_caches();
        Err(error)
    }
}

/// How many times to double the length after a jump of this cost. For a pattern that grows in two
/// dimensions, each doubling may cost four times as much.
fn doublings(cost: u64, target_cost: u64) -> u32 {
    (2 * target_cost / cost.max(1)).max(1).ilog2().div_ceil(2).min(4)
}
