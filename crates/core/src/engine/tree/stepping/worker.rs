//! The work of one thread in a jump.
//!
//! Nearly every look-up is a cache miss. So a worker processes some dozens of jobs and tasks
//! together, of any levels, in a *round* of several passes. Each pass prefetches what a later one
//! reads. The *width* of a round is the most tasks that it starts or continues.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;

use super::queue::WorkQueue;
use super::task::{Job, JumpLength, Stage, Task, Waiter};
use crate::cells::bits;
use crate::circuit::Logic;
use crate::engine::tree::leaf::{self, Leaf};
use crate::engine::tree::quad::{Id, LEAF, NodeKind, Quad};
use crate::engine::tree::storage::buckets::{Buckets, Entry, Value};
use crate::engine::tree::storage::recency::Recency;
use crate::engine::tree::storage::{Advance, MEMOS, Squares};

/// The greatest width of a round.
pub(super) const MAX_WIDTH: usize = 64;

/// The most look-ups in a round, per unit of its width.
pub(super) const MAX_LOOKUPS: usize = 9 + 4;

/// The most new squares of each kind in a round, per unit of its width.
pub(super) const MAX_NEW_SQUARES: usize = 2;

/// The tables and settings that all workers share during a batch.
#[derive(Clone, Copy)]
pub(super) struct SharedTables<'a> {
    pub(super) squares: Squares<'a>,
    pub(super) memos: [Buckets<'a>; MEMOS],
    pub(super) tasks: &'a [Task],
    pub(super) logic: &'a Logic,
    pub(super) length: JumpLength,
    /// The current epoch, which is recorded in each entry that is used.
    pub(super) epoch: u8,
    pub(super) width: usize,
}

/// The `N` quads that a task looks up, and their home buckets.
#[derive(Clone, Copy)]
struct Lookups<const N: usize> {
    keys: [Quad; N],
    homes: [usize; N],
    task: u32,
    level: u8,
    advance: Advance,
}

impl<const N: usize> Lookups<N> {
    /// How many tasks ahead the buckets are prefetched. A core can have about 24 memory requests in
    /// flight, and stalls if it makes more.
    const AHEAD: usize = 24 / N + 1;

    /// Adds a task's look-ups to a list, and prefetches them if they are near its start.
    #[inline(always)]
    fn push_to(
        list: &mut Vec<Self>,
        shared: &SharedTables<'_>,
        task: u32,
        level: u8,
        advance: Advance,
        keys: [Quad; N],
    ) {
        let index = list.len();
        list.push(Self { keys, homes: [0; N], task, level, advance });
        if index < Self::AHEAD {
            list[index].prefetch(shared);
        }
    }

    #[inline(always)]
    fn prefetch(&mut self, shared: &SharedTables<'_>) {
        let memo = shared.memos[self.advance as usize];
        for place in 0..N {
            self.homes[place] = memo.prefetch(self.keys[place]);
        }
    }

    /// Copies the results that a fast look-up finds into the task, without branching. An empty quad
    /// has an empty result. Returns a bit for each result that is still missing.
    #[inline(always)]
    fn copy_known_results(&self, shared: &SharedTables<'_>) -> u64 {
        let (task, memo) = (&shared.tasks[self.task as usize], shared.memos[self.advance as usize]);
        let (mut open, mut missing) = (0, 0);
        for place in (0..N).rev() {
            let key = self.keys[place];
            let (slot, value, found) = memo.peek(self.homes[place], key);
            let value =
                select_unpredictable(found & slot.was_used_in(shared.epoch), value, Value::PENDING);
            let value = select_unpredictable(key.is_empty(), Value::of(Id::EMPTY), value);
            task.set(place, value);
            open = 2 * open + u32::from(value.square().is_none());
            missing += u32::from(value.square().is_none());
        }
        // No other thread knows of this task yet.
        task.missing.store(missing, Relaxed);
        open.into()
    }
}

#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker {
    pub(super) queue: WorkQueue,
    /// Unused numbers for new squares of each [`NodeKind`], and for tasks, that only this worker
    /// may use.
    pub(super) free_squares: [Vec<Id>; 2],
    pub(super) free_tasks: Vec<u32>,
    /// The entries that it has added to each memo in this batch.
    pub(super) added: [usize; MEMOS],
    /// The jobs of each [`NodeKind`] that it has finished in this batch.
    pub(super) finished: [u64; 2],
    /// These buffers are empty between rounds.
    nines: Vec<Lookups<9>>,
    fours: Vec<Lookups<4>>,
    joins: Vec<(Job, Quad)>,
    new_leaves: Vec<(Job, Quad, Leaf)>,
    lanes: Box<leaf::Batch>,
}

impl Worker {
    /// Whether another round is sure to stay within the free numbers, and within `quota` new
    /// entries.
    pub(super) fn has_room_for_round(&self, width: usize, quota: usize) -> bool {
        self.added.iter().sum::<usize>() + MAX_LOOKUPS * width <= quota
            && self.free_tasks.len() >= width
            && self.free_squares.iter().all(|free| free.len() >= MAX_NEW_SQUARES * width)
    }

    pub(super) fn round(&mut self, shared: &SharedTables<'_>) {
        let continued = self.queue.ready.len().min(shared.width);
        self.continue_tasks(shared, continued);
        self.start_tasks(shared, shared.width - continued);
        self.advance_leaves(shared);
        let (mut nines, mut fours) =
            (std::mem::take(&mut self.nines), std::mem::take(&mut self.fours));
        self.look_up(shared, &mut nines);
        self.prefetch_old_leaves(shared);
        self.look_up(shared, &mut fours);
        (self.nines, self.fours) = (nines, fours);
        self.finish_jobs(shared);
    }

    fn start_tasks(&mut self, shared: &SharedTables<'_>, most: usize) {
        // New tasks would only add to a backlog of leaves.
        let backlog =
            self.queue.leaves.iter().any(|jobs| jobs.len() > 2 * MAX_NEW_SQUARES * shared.width);
        for _ in 0..if backlog { 0 } else { most } {
            let Some(job) = self.queue.take_node_job() else { break };
            let [nw, ne, sw, se] = job.key.ids();
            let quad = |node| shared.squares.quad(node);
            let windows = Quad::windows([quad(nw), quad(ne), quad(sw), quad(se)]);
            if job.advance == Advance::Zero {
                self.prepare_join(shared, job, windows[4]);
                continue;
            }
            let number =
                self.free_tasks.pop().expect("a round starts only with enough free numbers");
            let task = &shared.tasks[number as usize];
            task.begin(job);
            task.enter(Stage::Nine);
            let advance = job.halves(shared.length.generations)[0];
            Lookups::push_to(&mut self.nines, shared, number, job.level - 1, advance, windows);
        }
    }

    fn continue_tasks(&mut self, shared: &SharedTables<'_>, most: usize) {
        for _ in 0..most {
            let Some(number) = self.queue.ready.pop() else { break };
            let task = &shared.tasks[number as usize];
            let (job, a) = (task.job(), |place| task.get(place).square_unchecked());
            if task.stage() == Stage::Nine {
                let quad = |i| Quad::new([a(i), a(i + 1), a(i + 3), a(i + 4)]);
                let quads = [quad(0), quad(1), quad(3), quad(4)];
                task.enter(Stage::Four);
                let advance = job.halves(shared.length.generations)[1];
                Lookups::push_to(&mut self.fours, shared, number, job.level - 1, advance, quads);
            } else {
                self.prepare_join(shared, job, Quad::new([a(0), a(1), a(2), a(3)]));
                task.enter(Stage::Unused);
                self.free_tasks.push(number);
            }
        }
    }

    #[inline(always)]
    fn prepare_join(&mut self, shared: &SharedTables<'_>, job: Job, quarters: Quad) {
        shared.squares.node_index.prefetch(quarters);
        shared.memos[job.advance as usize].prefetch(job.key);
        self.joins.push((job, quarters));
    }

    /// Computes jobs on leaves by brute force. It waits for enough jobs to fill a vector, unless
    /// there is nothing else to do.
    fn advance_leaves(&mut self, shared: &SharedTables<'_>) {
        let (lanes, index) = (shared.logic.cpu.lanes(), shared.squares.leaf_index);
        let idle = self.nines.is_empty() && self.fours.is_empty() && self.joins.is_empty();
        let lengths = [leaf::REACH, (shared.length.generations % u64::from(leaf::REACH)) as u32, 0];
        for (jobs, generations) in self.queue.leaves.iter_mut().zip(lengths) {
            if jobs.is_empty() {
                continue;
            }
            let whole = jobs.len() >> lanes.trailing_zeros() << lanes.trailing_zeros();
            let wanted = if idle || jobs.len() > MAX_NEW_SQUARES * shared.width {
                jobs.len()
            } else {
                whole
            };
            let first =
                jobs.len() - wanted.min(MAX_NEW_SQUARES * shared.width - self.new_leaves.len());
            for jobs in jobs[first..].chunks(lanes) {
                for (lane, job) in jobs.iter().enumerate() {
                    for (quarter, leaf) in job.key.ids().into_iter().enumerate() {
                        self.lanes.put(lane, quarter, shared.squares.leaf(leaf));
                    }
                }
                self.lanes.advance(shared.logic, generations, shared.length.odd);
                for (lane, &job) in jobs.iter().enumerate() {
                    let leaf = self.lanes.take(lane);
                    let key = leaf::key(&leaf);
                    index.prefetch(key);
                    self.new_leaves.push((job, key, leaf));
                }
            }
            jobs.truncate(first);
        }
    }

    /// Prefetches the old leaves that the new ones will be compared with.
    fn prefetch_old_leaves(&self, shared: &SharedTables<'_>) {
        let index = shared.squares.leaf_index;
        for &(_, key, _) in &self.new_leaves {
            let (_, value, found) = index.peek(index.home(key), key);
            shared.squares.prefetch_leaf(select_unpredictable(
                found,
                value.square_unchecked(),
                Id::EMPTY,
            ));
        }
    }

    /// Does the look-ups in `list`. A task becomes ready, or joins the waiting lists of what it
    /// lacks.
    fn look_up<const N: usize>(&mut self, shared: &SharedTables<'_>, list: &mut Vec<Lookups<N>>) {
        for index in 0..list.len() {
            if let Some(coming) = list.get_mut(index + Lookups::<N>::AHEAD) {
                coming.prefetch(shared);
            }
            let lookups @ &Lookups { task, level, advance, .. } = &list[index];
            let open = lookups.copy_known_results(shared);
            if open == 0 {
                self.queue.ready.push(task);
            }
            for place in bits::ones(open) {
                let job = Job { key: lookups.keys[place], level, advance };
                self.wait_for(shared, job, lookups.homes[place], Waiter::new(task, place));
            }
        }
        list.clear();
    }

    /// Adds `waiter` to the waiting list for a job's result, and queues the job if it is new.
    #[inline(always)]
    fn wait_for(&mut self, shared: &SharedTables<'_>, job: Job, home: usize, waiter: Waiter) {
        let (access, task) = (shared.squares.access, &shared.tasks[waiter.task() as usize]);
        match shared.memos[job.advance as usize].entry(home, job.key, access) {
            Entry::Claimed(claim) => {
                task.set(waiter.place(), Value::PENDING);
                claim.publish(waiter.list());
                self.added[job.advance as usize] += 1;
            }
            Entry::Found(slot, mut value) => loop {
                if let Some(result) = value.square() {
                    // The fast look-up missed this result: it is in an overflow bucket, was last
                    // used in an earlier epoch, or has only just arrived.
                    if !slot.was_used_in(shared.epoch) {
                        slot.set_recency(Recency::reused(shared.epoch));
                    }
                    return self.deliver(shared, waiter, result);
                }
                let abandoned = value == Value::ABANDONED;
                task.set(waiter.place(), if abandoned { Value::PENDING } else { value });
                match slot.replace(value, waiter.list(), access) {
                    true if abandoned => break,
                    true => return,
                    false => value = slot.get(),
                }
            },
        }
        self.add_job(shared, job);
    }

    #[inline(always)]
    fn add_job(&mut self, shared: &SharedTables<'_>, job: Job) {
        if u32::from(job.level) == LEAF {
            job.key.ids().into_iter().for_each(|leaf| shared.squares.prefetch_leaf(leaf));
        } else {
            job.key.ids().into_iter().for_each(|node| shared.squares.prefetch_node(node));
        }
        self.queue.add(job);
    }

    fn finish_jobs(&mut self, shared: &SharedTables<'_>) {
        for index in 0..self.joins.len() {
            let (job, quarters) = self.joins[index];
            let node = shared.squares.intern_node(quarters, self.next_id(NodeKind::Inner));
            self.publish(shared, job, NodeKind::Inner, node);
        }
        for index in 0..self.new_leaves.len() {
            let (job, key, ref leaf) = self.new_leaves[index];
            let leaf = shared.squares.intern_leaf(leaf, key, self.next_id(NodeKind::Leaf));
            self.publish(shared, job, NodeKind::Leaf, leaf);
        }
        self.finished[NodeKind::Inner as usize] += self.joins.len() as u64;
        self.finished[NodeKind::Leaf as usize] += self.new_leaves.len() as u64;
        self.joins.clear();
        self.new_leaves.clear();
    }

    /// The number that the next new square of this kind will get.
    #[inline(always)]
    fn next_id(&self, kind: NodeKind) -> Id {
        *self.free_squares[kind as usize]
            .last()
            .expect("a round starts only with enough free numbers")
    }

    /// Stores a job's result in the memo, and delivers it to the tasks that wait for it.
    #[inline(always)]
    fn publish(&mut self, shared: &SharedTables<'_>, job: Job, kind: NodeKind, result: Id) {
        let used = usize::from(result == self.next_id(kind));
        let free = &mut self.free_squares[kind as usize];
        free.truncate(free.len() - used);

        let slot = shared.memos[job.advance as usize].slot(job.key);
        slot.set_recency(Recency::made(shared.epoch));
        let mut list = slot.swap(Value::of(result), shared.squares.access);
        while let Some(waiter) = Waiter::first(list) {
            list = shared.tasks[waiter.task() as usize].get(waiter.place());
            self.deliver(shared, waiter, result);
        }
    }

    #[inline(always)]
    fn deliver(&mut self, shared: &SharedTables<'_>, waiter: Waiter, result: Id) {
        let task = &shared.tasks[waiter.task() as usize];
        task.set(waiter.place(), Value::of(result));
        let complete = shared.squares.access.count_down(&task.missing);
        let ready = &mut self.queue.ready;
        ready.push(waiter.task());
        ready.truncate(ready.len() - usize::from(!complete));
    }
}
