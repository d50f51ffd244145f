//! The workers of a leap, and their shifts.
//!
//! Before a *shift*, the tables are given room for all that it may add, and each worker gets numbers
//! for its new squares and tasks. The shift ends when one of them runs short.

use super::access::Access;
use super::agenda::Agenda;
use super::buckets::{Entry, Value};
use super::exchange::Exchange;
use super::quad::{Id, Sort};
use super::stamp::Stamp;
use super::store::{Lapse, Room, Store};
use super::task::{Job, Length, Stage, Task};
use super::worker::{ASKED, MOST_WIDTH, Shop, Worker};
use crate::Error;
use crate::cells::words::{LINE, Words};
use crate::circuit::Logic;
use crate::executor::Pool;

/// The bounds on the entries that a worker may add in a shift. The most take a few milliseconds.
pub(super) const LEAST_QUOTA: usize = 4 * ASKED;
pub(super) const MOST_QUOTA: usize = 1 << 14;

/// About the memory of a worker's lists for a round, for each job of its width.
const ROUND_BYTES: u64 = 1024;

/// What a shift may use.
#[derive(Clone, Copy)]
pub(super) struct Shift<'a> {
    pub(super) logic: &'a Logic,
    pub(super) pool: &'a Pool,
    pub(super) length: Length,
    /// No fewer than in the shift before, if that was of the same leap.
    pub(super) threads: usize,
    /// The entries that each worker may add.
    pub(super) quota: usize,
    pub(super) epoch: u8,
    /// The bytes for the store and the crew together.
    pub(super) budget: u64,
}

/// What a shift has done.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Done {
    /// The jobs of each [`Sort`].
    pub(super) jobs: [u64; 2],
    /// Those that advance by less than they could, which a longer leap would have fewer of.
    pub(super) partial: u64,
}

#[derive(Default)]
pub(super) struct Crew {
    workers: Vec<Worker>,
    tasks: Words,
    /// The numbers of the unused tasks that no worker has.
    spare_tasks: Vec<u32>,
    /// The greatest width of a round so far.
    width: usize,
    /// The job that the leap is for.
    goal: Option<Job>,
}

impl Crew {
    pub(super) fn bytes(&self) -> u64 {
        let tasks = self.tasks.len() / LINE;
        // Besides its line, a task has a place in some lists, and about one job waits for each.
        let rounds = (self.workers.len() * self.width) as u64 * ROUND_BYTES;
        (tasks * (size_of::<Task>() + size_of::<Job>() + 8)) as u64 + rounds
    }

    /// Takes on a job, unless its answer is in the memo, which has room for it.
    pub(super) fn begin(&mut self, store: &mut Store, goal: Job, epoch: u8) -> Option<Id> {
        let memo = &mut store.memos[goal.lapse as usize];
        let buckets = memo.table.buckets();
        match buckets.entry(buckets.home(goal.key), goal.key, Access::Alone) {
            Entry::Found(slot, Value::ABANDONED) => slot.set(Value::PENDING),
            Entry::Found(slot, value) => {
                slot.stamp(Stamp::reused(epoch));
                return value.square();
            }
            Entry::Claimed(claim) => {
                claim.publish(Value::PENDING);
                memo.len += 1;
            }
        }
        self.workers.resize_with(self.workers.len().max(1), Worker::default);
        self.workers[0].agenda.add(goal);
        self.goal = Some(goal);
        None
    }

    /// Works a shift, and returns the goal's answer if that has come.
    pub(super) fn work(
        &mut self,
        store: &mut Store,
        shift: Shift<'_>,
        done: &mut Done,
    ) -> Result<Option<Id>, Error> {
        let width = (shift.quota / LEAST_QUOTA).min(MOST_WIDTH);
        self.supply(store, shift, width)?;

        let threads = shift.threads;
        let access = if threads > 1 { Access::Shared } else { Access::Alone };
        let (squares, memos) = store.share(access);
        let Shift { logic, epoch, length, .. } = shift;
        let tasks = self.tasks.share();
        let shop = Shop { squares, memos, tasks, logic, length, epoch, width };
        // Those with work go first, so that the others have someone to wait for.
        let mut busy = 0;
        for index in 0..threads {
            if self.workers[index].agenda.len() > 0 {
                self.workers.swap(busy, index);
                busy += 1;
            }
        }
        let exchange = Exchange::default();
        let workers = self.workers.iter_mut().take(threads).inspect(|_| exchange.arrive());
        shift.pool.for_each(threads, workers, |worker| {
            let _closing = ClosesOnPanic(&exchange);
            while exchange.trade(&mut worker.agenda) {
                if worker.has_supplies(width, shift.quota) {
                    worker.round(&shop);
                } else {
                    exchange.close();
                }
            }
        });

        let answer =
            self.goal.and_then(|goal| memos[goal.lapse as usize].slot(goal.key).get().square());
        self.goal = self.goal.filter(|_| answer.is_none());
        self.take_stock(store, &exchange.leftovers(), done);
        Ok(answer)
    }

    fn supply(&mut self, store: &mut Store, shift: Shift<'_>, width: usize) -> Result<(), Error> {
        self.workers.resize_with(self.workers.len().max(shift.threads), Worker::default);
        self.width = self.width.max(width);
        // A job in four makes a new square, or fewer, and few tasks are open at once.
        let (squares, tasks) = (shift.quota / 4, (shift.quota / 16).max(4 * width));
        for worker in &mut self.workers {
            self.spare_tasks.extend(worker.free_tasks.drain(tasks.min(worker.free_tasks.len())..));
        }
        let lacking = |have: &dyn Fn(&Worker) -> usize, wanted: usize| -> usize {
            self.workers[..shift.threads]
                .iter()
                .map(|worker| wanted.saturating_sub(have(worker)))
                .sum()
        };
        let entries = shift.threads * shift.quota;
        let generations = shift.length.generations;
        let full = if generations < super::leaf::REACH.into() { 0 } else { entries };
        let room = Room {
            squares: [0, 1].map(|sort| lacking(&|worker| worker.free_squares[sort].len(), squares)),
            entries: [full, entries, entries, 0],
        };
        let lacking_tasks = lacking(&|worker| worker.free_tasks.len(), tasks);
        if lacking_tasks > self.spare_tasks.len() {
            let old = (self.tasks.len() / LINE).max(1);
            let new = old + lacking_tasks + old / 4;
            let needed = store.bytes() + self.bytes() + 8 * (LINE * (new - old)) as u64;
            if needed > shift.budget || new > Task::MOST {
                return Err(Error::Memory { needed, limit: shift.budget });
            }
            self.tasks.resize(new * LINE)?;
            self.spare_tasks.extend((old as u32..new as u32).rev());
        }
        store.reserve(room, shift.budget.saturating_sub(self.bytes()), shift.pool)?;

        for worker in &mut self.workers[..shift.threads] {
            let rest = self.spare_tasks.len() - (tasks - worker.free_tasks.len());
            worker.free_tasks.extend(self.spare_tasks.drain(rest..));
            for (free, shelf) in worker.free_squares.iter_mut().zip(&mut store.shelves) {
                // Squares that are made one after the other then lie side by side.
                let kept = free.len();
                free.extend((kept..squares).map(|_| shelf.issue()));
                free[kept..].reverse();
                let added = free.len() - kept;
                free.rotate_right(added);
            }
        }
        Ok(())
    }

    fn take_stock(&mut self, store: &mut Store, leftovers: &Agenda, done: &mut Done) {
        self.workers[0].agenda.append(leftovers);
        for worker in &mut self.workers {
            for lapse in [Lapse::Full, Lapse::Part, Lapse::Still].map(|lapse| lapse as usize) {
                let added = std::mem::take(&mut worker.added[lapse]);
                store.memos[lapse].len += added;
                done.partial += if lapse == Lapse::Full as usize { 0 } else { added as u64 };
            }
            for sort in [Sort::Node, Sort::Leaf].map(|sort| sort as usize) {
                done.jobs[sort] += std::mem::take(&mut worker.solved[sort]);
            }
        }
    }

    /// Replaces each square that the unfinished jobs need with what `visit` gives, and takes back
    /// the numbers for new squares.
    pub(super) fn visit_squares(&mut self, mut visit: impl FnMut(Id) -> Id) {
        self.tasks.share::<Task>().iter().for_each(|task| task.visit_squares(&mut visit));
        self.workers.iter_mut().for_each(|worker| worker.free_squares = Default::default());
        let jobs = self.workers.iter_mut().flat_map(|worker| worker.agenda.jobs_mut());
        jobs.chain(&mut self.goal).for_each(|job| job.key = job.key.map(&mut visit));
    }

    /// Drops the unfinished jobs. The answers that were found stay in the memos.
    pub(super) fn abandon(&mut self, store: &mut Store) {
        if self.goal.take().is_none() {
            return;
        }
        let memos = store.share(Access::Alone).1;
        let forget = |job: Job| memos[job.lapse as usize].slot(job.key).set(Value::ABANDONED);
        for (task, number) in self.tasks.share::<Task>().iter().zip(0..) {
            if task.stage() != Stage::Unused {
                forget(task.job());
                task.enter(Stage::Unused);
                self.spare_tasks.push(number);
            }
        }
        for worker in &mut self.workers {
            std::mem::take(&mut worker.agenda).jobs().for_each(forget);
        }
    }
}

/// Keeps the other workers from waiting for one that has panicked.
struct ClosesOnPanic<'a>(&'a Exchange);

impl Drop for ClosesOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.close();
        }
    }
}
