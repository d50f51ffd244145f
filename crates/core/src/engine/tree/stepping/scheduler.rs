//! Running the workers of a jump, one batch at a time.
//!
//! The tables cannot grow while threads share them. So before a *batch* they get room for all that
//! it may add, and each worker gets numbers for its new squares and tasks. The batch ends when any
//! worker has nearly used up its share.

use super::exchange::WorkExchange;
use super::queue::WorkQueue;
use super::task::{Job, JumpLength, Stage, Task};
use super::worker::{MAX_LOOKUPS, MAX_WIDTH, SharedTables, Worker};
use crate::Error;
use crate::cells::words::{LINE, Words};
use crate::circuit::Logic;
use crate::engine::tree::leaf;
use crate::engine::tree::quad::Id;
use crate::engine::tree::storage::access::Access;
use crate::engine::tree::storage::buckets::{Entry, Value};
use crate::engine::tree::storage::recency::Recency;
use crate::engine::tree::storage::{Advance, ItemCounts, MEMOS, Store};
use crate::executor::Pool;

/// The bounds on the memo entries that one worker may add in a batch. The largest batch takes a few
/// milliseconds.
pub(super) const MIN_QUOTA: usize = 4 * MAX_LOOKUPS;
pub(super) const MAX_QUOTA: usize = 1 << 14;

/// The approximate bytes of a worker's lists for each job in a round.
const ROUND_BYTES: u64 = 1024;

/// The settings of one batch.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub(super) logic: &'a Logic,
    pub(super) pool: &'a Pool,
    pub(super) length: JumpLength,
    /// This must not decrease during a jump.
    pub(super) threads: usize,
    /// The memo entries that each worker may add.
    pub(super) quota: usize,
    pub(super) epoch: u8,
    /// The memory limit for the store and the scheduler together.
    pub(super) budget: u64,
}

/// The work that a batch has done.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WorkDone {
    /// The finished jobs for each kind of square.
    pub(super) jobs: [u64; 2],
    /// The new jobs that advance by less than [`Advance::Full`]. A longer jump would have fewer of
    /// them.
    pub(super) partial: u64,
}

/// The workers and the unfinished work of a jump.
#[derive(Default)]
pub(crate) struct Scheduler {
    workers: Vec<Worker>,
    tasks: Words,
    /// The numbers of the unused tasks that are not assigned to a worker.
    spare_tasks: Vec<u32>,
    /// The greatest width of a round so far.
    width: usize,
    /// The job for the whole pattern, while a jump is unfinished.
    goal: Option<Job>,
}

impl Scheduler {
    pub(crate) fn bytes(&self) -> u64 {
        let tasks = self.tasks.len() / LINE;
        // Besides its cache line, a task takes a place in some lists, and about one queued job.
        let rounds = (self.workers.len() * self.width) as u64 * ROUND_BYTES;
        (tasks * (size_of::<Task>() + size_of::<Job>() + 8)) as u64 + rounds
    }

    /// Starts a jump towards `goal`, or returns the result if it is memoised already. The memo must
    /// have room for one more entry.
    pub(super) fn begin(&mut self, store: &mut Store, goal: Job, epoch: u8) -> Option<Id> {
        let memo = &mut store.memos[goal.advance as usize];
        let buckets = memo.table.buckets();
        match buckets.entry(buckets.home(goal.key), goal.key, Access::Alone) {
            Entry::Found(slot, Value::ABANDONED) => slot.set(Value::PENDING),
            Entry::Found(slot, value) => {
                slot.set_recency(Recency::reused(epoch));
                return value.square();
            }
            Entry::Claimed(claim) => {
                claim.publish(Value::PENDING);
                memo.len += 1;
            }
        }
        self.workers.resize_with(self.workers.len().max(1), Worker::default);
        self.workers[0].queue.add(goal);
        self.goal = Some(goal);
        None
    }

    /// Runs one batch, and returns the goal's result if it is finished.
    pub(super) fn run_batch(
        &mut self,
        store: &mut Store,
        batch: Batch<'_>,
        done: &mut WorkDone,
    ) -> Result<Option<Id>, Error> {
        let width = (batch.quota / MIN_QUOTA).min(MAX_WIDTH);
        self.prepare_batch(store, batch, width)?;

        let threads = batch.threads;
        let access = if threads > 1 { Access::Shared } else { Access::Alone };
        let (squares, memos) = store.share(access);
        let Batch { logic, epoch, length, .. } = batch;
        let tasks = self.tasks.share();
        let shared = SharedTables { squares, memos, tasks, logic, length, epoch, width };
        // Start the workers that have work first: an idle one stops if no other is running.
        let mut busy = 0;
        for index in 0..threads {
            if self.workers[index].queue.len() > 0 {
                self.workers.swap(busy, index);
                busy += 1;
            }
        }
        let exchange = WorkExchange::default();
        let workers = self.workers.iter_mut().take(threads).inspect(|_| exchange.arrive());
        batch.pool.for_each(threads, workers, |worker| {
            let _closing = ClosesOnPanic(&exchange);
            while exchange.balance(&mut worker.queue) {
                if worker.has_room_for_round(width, batch.quota) {
                    worker.round(&shared);
                } else {
                    exchange.close();
                }
            }
        });

        let result =
            self.goal.and_then(|goal| memos[goal.advance as usize].slot(goal.key).get().square());
        self.goal = self.goal.filter(|_| result.is_none());
        self.finish_batch(store, &exchange.leftovers(), done);
        Ok(result)
    }

    /// Grows the tables for a batch, and gives each worker its numbers for new squares and tasks.
    fn prepare_batch(
        &mut self,
        store: &mut Store,
        batch: Batch<'_>,
        width: usize,
    ) -> Result<(), Error> {
        self.workers.resize_with(self.workers.len().max(batch.threads), Worker::default);
        self.width = self.width.max(width);
        // Usually at most a quarter of the jobs make a new square, and few tasks are open at once.
        let (squares, tasks) = (batch.quota / 4, (batch.quota / 16).max(4 * width));
        for worker in &mut self.workers {
            self.spare_tasks.extend(worker.free_tasks.drain(tasks.min(worker.free_tasks.len())..));
        }
        let lacking = |have: &dyn Fn(&Worker) -> usize, wanted: usize| -> usize {
            self.workers[..batch.threads]
                .iter()
                .map(|worker| wanted.saturating_sub(have(worker)))
                .sum()
        };
        let entries = batch.threads * batch.quota;
        let generations = batch.length.generations;
        let full = if generations < leaf::REACH.into() { 0 } else { entries };
        let room = ItemCounts {
            squares: [0, 1].map(|kind| lacking(&|worker| worker.free_squares[kind].len(), squares)),
            entries: [full, entries, entries, 0],
        };
        let lacking_tasks = lacking(&|worker| worker.free_tasks.len(), tasks);
        if lacking_tasks > self.spare_tasks.len() {
            let old = (self.tasks.len() / LINE).max(1);
            let new = old + lacking_tasks + old / 4;
            let needed = store.bytes() + self.bytes() + 8 * (LINE * (new - old)) as u64;
            if needed > batch.budget || new > Task::MAX_COUNT {
                return Err(Error::Memory { needed, limit: batch.budget });
            }
            self.tasks.resize(new * LINE)?;
            self.spare_tasks.extend((old as u32..new as u32).rev());
        }
        store.reserve(room, batch.budget.saturating_sub(self.bytes()), batch.pool)?;

        for worker in &mut self.workers[..batch.threads] {
            let rest = self.spare_tasks.len() - (tasks - worker.free_tasks.len());
            worker.free_tasks.extend(self.spare_tasks.drain(rest..));
            for (free, arena) in worker.free_squares.iter_mut().zip(&mut store.arenas) {
                // Use the numbers in ascending order, so that consecutive squares are adjacent.
                let kept = free.len();
                free.extend((kept..squares).map(|_| arena.allocate()));
                free[kept..].reverse();
                let added = free.len() - kept;
                free.rotate_right(added);
            }
        }
        Ok(())
    }

    /// Adds up the workers' counts after a batch, and requeues the work that none of them took.
    fn finish_batch(&mut self, store: &mut Store, leftovers: &WorkQueue, done: &mut WorkDone) {
        self.workers[0].queue.append(leftovers);
        for worker in &mut self.workers {
            for advance in 0..MEMOS {
                let added = std::mem::take(&mut worker.added[advance]);
                store.memos[advance].len += added;
                done.partial += if advance == Advance::Full as usize { 0 } else { added as u64 };
            }
            for (total, finished) in done.jobs.iter_mut().zip(&mut worker.finished) {
                *total += std::mem::take(finished);
            }
        }
    }

    /// Replaces each square that the unfinished jobs need with `visit(square)`, and takes back the
    /// workers' numbers for new squares.
    pub(crate) fn visit_squares(&mut self, mut visit: impl FnMut(Id) -> Id) {
        self.tasks.share::<Task>().iter().for_each(|task| task.visit_squares(&mut visit));
        self.workers.iter_mut().for_each(|worker| worker.free_squares = Default::default());
        let jobs = self.workers.iter_mut().flat_map(|worker| worker.queue.jobs_mut());
        jobs.chain(&mut self.goal).for_each(|job| job.key = job.key.map(&mut visit));
    }

    /// Drops the unfinished jobs. The finished results stay in the memos.
    pub(super) fn abandon(&mut self, store: &mut Store) {
        if self.goal.take().is_none() {
            return;
        }
        let memos = store.share(Access::Alone).1;
        let forget = |job: Job| memos[job.advance as usize].slot(job.key).set(Value::ABANDONED);
        for (task, number) in self.tasks.share::<Task>().iter().zip(0..) {
            if task.stage() != Stage::Unused {
                forget(task.job());
                task.enter(Stage::Unused);
                self.spare_tasks.push(number);
            }
        }
        for worker in &mut self.workers {
            std::mem::take(&mut worker.queue).jobs().for_each(forget);
        }
    }
}

/// Keeps the other workers from waiting for one that has panicked.
struct ClosesOnPanic<'a>(&'a WorkExchange);

impl Drop for ClosesOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.close();
        }
    }
}
