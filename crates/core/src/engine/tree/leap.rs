//! Stepping in leaps.
//!
//! The pattern stands at a complete generation only between leaps. So their length follows their
//! cost: it grows while they are cheap, and a leap that costs far too much, or does not fit the
//! memory, is abandoned for shorter ones. These find its finished answers in the memos.

use super::Tree;
use super::crew::{Done, LEAST_QUOTA, MOST_QUOTA, Shift};
use super::quad::{Id, Sort};
use super::store::{Lapse, MEMOS, Room};
use super::task::{Job, Length};
use crate::{COORDINATE_LIMIT, Error};

/// The cost of a job of nodes, and of one of leaves under Conway's rule.
const NODE_COST: u64 = 180;
const LEAF_COST: f64 = 520.0;

/// What a leap should cost.
const LEAP_COST: u64 = 600_000_000;

/// The cost at which a leap is abandoned, as a multiple of that.
const OVERRUN: u64 = 6;

/// The shortest leap that is chosen, and the longest, as powers of two. One shorter than a leaf's
/// reach would cost no less.
const LEAST_STRIDE: u32 = 4;
const MOST_STRIDE: u32 = 62;

/// A leap calls in the other threads when it, or the one before, has cost this much.
const THREADED_COST: u64 = 1_000_000;

/// The memory that the tables need for each entry of a shift's quota, times 16: a shift should not
/// claim more than a sixteenth of the budget.
const QUOTA_BYTES: u64 = 16 * 160;

/// A shift with a smaller quota is over before its threads have started.
const LEAST_THREADED_QUOTA: u64 = 512;

/// A leap is long enough when no more than one part in so many of its cost is for stopping short.
const OVERHEAD: u64 = 8;

/// The shares of the memory that a leap may need before a shorter one is tried, and at all.
const CRAMPED: f64 = 0.7;
const FULL: f64 = 0.95;

/// So many collections in a row, with no work between them, show that there is no more room.
const MOST_SHORTAGES: u8 = 4;

/// A leap that forgets what it has just found can take exponentially long. With so many collections
/// in it the next is no longer, a shorter one is tried, and the shortest is given up.
const MANY_COLLECTIONS: u16 = 16;
const TOO_MANY_COLLECTIONS: u16 = 128;
const MOST_COLLECTIONS: u16 = 512;

#[derive(Clone, Copy, Debug)]
struct Leap {
    length: Length,
    /// That of its answer.
    level: u32,
    /// The tree's cost when it began, and the cost of its partial jobs.
    began: u64,
    overhead: u64,
    collections: u16,
    /// The answer, once it has come.
    answer: Option<Id>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pace {
    leap: Option<Leap>,
    /// The longest leap to take, as a power of two; none before the first.
    stride: Option<u32>,
    last_cost: u64,
    /// The times that memory has run out since the last shift.
    shortages: u8,
    /// The lengths that the memo of [`Lapse::Part`] and the last memo are for.
    parts: [Length; 2],
    /// Collects garbage after every shift.
    #[cfg(test)]
    pub(super) restless: bool,
}

impl Tree {
    /// Works towards generation `end` until it is there or has spent `slice`, and may leave a leap
    /// unfinished. Leaps aim to cost no more than `patience`.
    pub(crate) fn advance(&mut self, end: u64, slice: u64, patience: u64) -> Result<(), Error> {
        let patience = patience.min(LEAP_COST);
        let (pool, until) = (self.options.pool.clone(), self.cost.saturating_add(slice));
        let mut result = Ok(());
        let unfinished = |tree: &Self| tree.generation < end && tree.cost <= until;
        while unfinished(self) && result.is_ok() {
            let entered = self.threads > 1;
            pool.enter(self.threads, || {
                while unfinished(self) && result.is_ok() && (entered || self.threads == 1) {
                    result = self.shift(end, patience).or_else(|error| self.make_room(error));
                }
            });
        }
        result
    }

    /// Drops an unfinished leap. The pattern stands where the last one ended.
    pub(crate) fn abandon_leap(&mut self) {
        self.crew.abandon(&mut self.store);
        self.pace.leap = None;
    }

    fn shift(&mut self, end: u64, patience: u64) -> Result<(), Error> {
        let mut leap = match self.pace.leap {
            Some(leap) => leap,
            None if self.root.is_empty() => {
                self.generation = end;
                return Ok(());
            }
            None => self.begin_leap(end, patience)?,
        };
        if leap.answer.is_none() {
            self.work(&mut leap)?;
        }
        let (generations, cost) = (leap.length.generations, self.cost - leap.began);
        let patience = patience.max(OVERHEAD * leap.overhead);
        self.pace.leap = None;
        if let Some(answer) = leap.answer {
            let before = (self.root, self.level);
            self.plant(answer, leap.level)?;
            self.generation += generations;
            if (self.root, self.level) == before && generations % 2 == 0 {
                self.generation = end - (end - self.generation) % generations;
            }
            self.adapt_stride(leap, cost, patience);
        } else {
            self.pace.leap = Some(leap);
            if cost > OVERRUN * patience.max(self.pace.last_cost) {
                self.shorten(2);
            }
        }
        self.pace.shortages = 0;
        #[cfg(test)]
        if self.pace.restless {
            self.collect(0)?;
        }
        Ok(())
    }

    fn work(&mut self, leap: &mut Leap) -> Result<(), Error> {
        let used = self.store.bytes_for(self.store.filled());
        self.budget.note_use(used);
        // Small quotas keep a small pattern small.
        let quota = self.budget.bytes() / QUOTA_BYTES;
        if self.pace.last_cost.max(self.cost - leap.began) >= THREADED_COST {
            let shares = (quota / LEAST_THREADED_QUOTA) as usize;
            self.threads = self.threads.max(self.options.pool.threads_for(shares));
        }
        let least = if self.threads > 1 { LEAST_THREADED_QUOTA } else { 0 };
        let quota = (quota.min(used / 256) / self.threads as u64).max(least) as usize;
        #[cfg(test)]
        let quota = if self.pace.restless { 0 } else { quota };
        #[cfg(test)]
        if self.pace.restless {
            self.threads = self.options.pool.threads_for(usize::MAX);
        }
        let shift = Shift {
            logic: &self.logic,
            pool: &self.options.pool,
            length: leap.length,
            threads: self.threads,
            quota: quota.clamp(LEAST_QUOTA, MOST_QUOTA),
            epoch: self.budget.epoch,
            budget: self.budget.bytes(),
        };
        let mut done = Done::default();
        let answer = self.crew.work(&mut self.store, shift, &mut done);
        leap.answer = answer.map_err(|error| self.budget.explain(error))?;
        leap.overhead += done.partial * NODE_COST;
        self.cost += done.jobs[Sort::Node as usize] * NODE_COST
            + (done.jobs[Sort::Leaf as usize] as f64 * LEAF_COST * self.logic.cost()) as u64;
        Ok(())
    }

    fn begin_leap(&mut self, end: u64, patience: u64) -> Result<Leap, Error> {
        self.settle();
        self.threads = 1;
        let first_cost = self.store.shelf(Sort::Leaf).len as u64 * 2 * LEAF_COST as u64;
        let stride = *self.pace.stride.get_or_insert(LEAST_STRIDE + growth(first_cost, patience));
        // Under a rule that alternates, the memos are for even generations.
        let odd = self.rule.alternates() && self.generation % 2 == 1;
        let most = if odd { 1 } else { (end - self.generation).min(1 << stride) };
        let length = Length { generations: self.within_coordinates(most)?, odd };

        if self.pace.parts[0] != length {
            self.pace.parts.swap(0, 1);
            self.store.memos.swap(Lapse::Part as usize, MEMOS - 1);
        }
        if self.pace.parts[0] != length {
            self.pace.parts[0] = length;
            self.store.memos[Lapse::Part as usize] = Default::default();
        }

        // The answer must hold the root, and all that light can reach from there.
        let level = (self.level - 1).max(length.generations.next_power_of_two().ilog2()) + 2;
        let mut key = self.store.quad(self.root);
        for _ in self.level - 1..level {
            key = self.widen(key)?;
        }
        let mut room = Room::default();
        room.entries[Lapse::Part as usize] = 1;
        self.reserve(room)?;
        let goal = Job { key, level: level as u8, lapse: Lapse::Part };
        let answer = self.crew.begin(&mut self.store, goal, self.budget.epoch);
        let leap = Leap { length, level, began: self.cost, overhead: 0, collections: 0, answer };
        self.cost += u64::from(level) * NODE_COST;
        // An answer is not kept across a collection, but asked for again.
        self.pace.leap = answer.is_none().then_some(leap);
        Ok(leap)
    }

    /// Up to `most` generations, in none but the last of which can a cell be on the outermost
    /// row or column of the coordinates.
    fn within_coordinates(&self, most: u64) -> Result<u64, Error> {
        if (1 << (self.level - 1)) + u128::from(most) < COORDINATE_LIMIT as u128 - 2 {
            return Ok(most);
        }
        let Some(live) = self.bounding_box() else { return Ok(most) };
        let reach = [-live.x, -live.y, live.right(), live.bottom()].into_iter().max();
        match COORDINATE_LIMIT.abs_diff(reach.unwrap_or(0)) {
            0 => Err(Error::CoordinateLimit),
            room if room >= most => Ok(most),
            room => Ok(1 << room.ilog2()),
        }
    }

    fn adapt_stride(&mut self, leap: Leap, cost: u64, patience: u64) {
        let generations = leap.length.generations;
        let Pace { stride: Some(stride), .. } = &mut self.pace else { return };
        if cost > 3 * patience {
            *stride = (generations / 2).max(1 << LEAST_STRIDE).ilog2();
        } else if generations == 1 << *stride && leap.collections < MANY_COLLECTIONS {
            *stride = MOST_STRIDE.min(*stride + growth(cost, patience));
        }
        self.pace.last_cost = cost;
    }

    /// Abandons the leap for one that is halved so many times, unless it is as short as leaps get.
    fn shorten(&mut self, halvings: u32) -> bool {
        let generations = self.pace.leap.map_or(0, |leap| leap.length.generations);
        let long = generations > 1 << LEAST_STRIDE;
        if long {
            self.pace.stride = Some((generations.ilog2() - halvings).max(LEAST_STRIDE));
            self.abandon_leap();
        }
        long
    }

    /// Answers a lack of memory with ever stronger measures, and at last passes it on.
    fn make_room(&mut self, error: Error) -> Result<(), Error> {
        match error {
            Error::Memory { .. } => {}
            Error::Allocation { .. } => self.heed_refusal(),
            _ => return Err(error),
        }
        let Ok(needed) = self.collect(self.pace.shortages) else { return self.give_up(error) };
        self.pace.shortages += 1;
        self.pace.leap.iter_mut().for_each(|leap| leap.collections += 1);
        let collections = self.pace.leap.map_or(0, |leap| leap.collections);
        let stuck =
            needed > FULL || self.pace.shortages > MOST_SHORTAGES || collections > MOST_COLLECTIONS;
        let cramped = stuck || needed > CRAMPED || collections > TOO_MANY_COLLECTIONS;
        if cramped && (self.budget.raise() || self.shorten(1)) {
            self.pace.shortages = 0;
        } else if stuck {
            return self.give_up(error);
        }
        Ok(())
    }

    fn give_up(&mut self, error: Error) -> Result<(), Error> {
        // After a refusal the memos may not be whole, so they go unsearched.
        (self.crew, self.pace, self.store.memos) = Default::default();
        self.strip();
        Err(error)
    }
}

/// How many times to double a leap of this cost. A pattern that grows in two dimensions may cost
/// four times as much for each.
fn growth(cost: u64, patience: u64) -> u32 {
    (2 * patience / cost.max(1)).max(1).ilog2().div_ceil(2).min(4)
}
