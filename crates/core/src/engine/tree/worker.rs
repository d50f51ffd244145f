//! One thread's part in a leap.
//!
//! Nearly every look-up is a cache miss, so a worker takes some dozens of jobs and tasks through a
//! *round* together, whatever their levels. Each pass of a round prefetches what a later one reads.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;

use super::agenda::Agenda;
use super::buckets::{Buckets, Entry, Value};
use super::leaf::{self, Batch, Leaf};
use super::quad::{Id, LEAF, Quad, Sort};
use super::stamp::Stamp;
use super::store::{Lapse, MEMOS, Squares};
use super::task::{Job, Length, Stage, Task, Waiter};
use crate::cells::bits;
use crate::circuit::Logic;

/// The most tasks that a round starts or goes on with.
pub(super) const MOST_WIDTH: usize = 64;

/// The most quads that a round asks for, for each job of its width.
pub(super) const ASKED: usize = 9 + 4;

/// The most squares of a sort that a round makes, for each job of its width.
pub(super) const MADE: usize = 2;

/// What all workers share.
#[derive(Clone, Copy)]
pub(super) struct Shop<'a> {
    pub(super) squares: Squares<'a>,
    pub(super) memos: [Buckets<'a>; MEMOS],
    pub(super) tasks: &'a [Task],
    pub(super) logic: &'a Logic,
    pub(super) length: Length,
    /// The epoch for the entries that are used.
    pub(super) epoch: u8,
    pub(super) width: usize,
}

/// The `N` quads that a task asks for, and their home buckets.
#[derive(Clone, Copy)]
struct Questions<const N: usize> {
    keys: [Quad; N],
    homes: [usize; N],
    task: u32,
    level: u8,
    lapse: Lapse,
}

impl<const N: usize> Questions<N> {
    /// How many tasks ahead the buckets are prefetched. The memory takes only so many requests at
    /// once, and with more the core would stall rather than work meanwhile.
    const AHEAD: usize = 24 / N + 1;

    /// Adds a task's questions to a list.
    #[inline(always)]
    fn ask(
        list: &mut Vec<Self>,
        shop: &Shop<'_>,
        task: u32,
        level: u8,
        lapse: Lapse,
        keys: [Quad; N],
    ) {
        let index = list.len();
        list.push(Self { keys, homes: [0; N], task, level, lapse });
        if index < Self::AHEAD {
            list[index].prefetch(shop);
        }
    }

    #[inline(always)]
    fn prefetch(&mut self, shop: &Shop<'_>) {
        let memo = shop.memos[self.lapse as usize];
        for place in 0..N {
            self.homes[place] = memo.prefetch(self.keys[place]);
        }
    }

    /// Takes the answers that lie ready, without a branch. An empty quad's is empty.
    /// Returns a bit for each question that is still open.
    #[inline(always)]
    fn take_known_answers(&self, shop: &Shop<'_>) -> u64 {
        let (task, memo) = (&shop.tasks[self.task as usize], shop.memos[self.lapse as usize]);
        let (mut open, mut missing) = (0, 0);
        for place in (0..N).rev() {
            let key = self.keys[place];
            let (slot, value, found) = memo.peek(self.homes[place], key);
            let value =
                select_unpredictable(found & slot.is_stamped(shop.epoch), value, Value::PENDING);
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
    pub(super) agenda: Agenda,
    /// Numbers for this worker alone to give to new squares of each [`Sort`], and to tasks.
    pub(super) free_squares: [Vec<Id>; 2],
    pub(super) free_tasks: Vec<u32>,
    /// The entries that it has added to each memo, and its jobs of each [`Sort`], since they were
    /// last collected.
    pub(super) added: [usize; MEMOS],
    pub(super) solved: [u64; 2],
    /// The rest is empty between rounds.
    nines: Vec<Questions<9>>,
    fours: Vec<Questions<4>>,
    joins: Vec<(Job, Quad)>,
    new_leaves: Vec<(Job, Quad, Leaf)>,
    batch: Box<Batch>,
}

impl Worker {
    /// Whether another round is sure to stay within the numbers, and within so many entries.
    pub(super) fn has_supplies(&self, width: usize, entries: usize) -> bool {
        self.added.iter().sum::<usize>() + ASKED * width <= entries
            && self.free_tasks.len() >= width
            && self.free_squares.iter().all(|free| free.len() >= MADE * width)
    }

    pub(super) fn round(&mut self, shop: &Shop<'_>) {
        let continued = self.agenda.ready.len().min(shop.width);
        self.continue_tasks(shop, continued);
        self.start_tasks(shop, shop.width - continued);
        self.advance_leaves(shop);
        let (mut nines, mut fours) =
            (std::mem::take(&mut self.nines), std::mem::take(&mut self.fours));
        self.answer(shop, &mut nines);
        self.announce_leaves(shop);
        self.answer(shop, &mut fours);
        (self.nines, self.fours) = (nines, fours);
        self.finish_jobs(shop);
    }

    fn start_tasks(&mut self, shop: &Shop<'_>, most: usize) {
        // New tasks would only add to a backlog of leaves.
        let backlog = self.agenda.leaves.iter().any(|jobs| jobs.len() > 2 * MADE * shop.width);
        for _ in 0..if backlog { 0 } else { most } {
            let Some(job) = self.agenda.take_node_job() else { break };
            let [nw, ne, sw, se] = job.key.ids();
            let quad = |node| shop.squares.quad(node);
            let windows = Quad::windows([quad(nw), quad(ne), quad(sw), quad(se)]);
            if job.lapse == Lapse::Still {
                self.prepare_join(shop, job, windows[4]);
                continue;
            }
            let number = self.free_tasks.pop().expect("a round starts only with supplies");
            let task = &shop.tasks[number as usize];
            task.begin(job);
            task.enter(Stage::Nine);
            Questions::ask(
                &mut self.nines,
                shop,
                number,
                job.level - 1,
                job.halves(shop.length.generations)[0],
                windows,
            );
        }
    }

    fn continue_tasks(&mut self, shop: &Shop<'_>, most: usize) {
        for _ in 0..most {
            let Some(number) = self.agenda.ready.pop() else { break };
            let task = &shop.tasks[number as usize];
            let (job, a) = (task.job(), |place| task.get(place).square_unchecked());
            if task.stage() == Stage::Nine {
                let quad = |i| Quad::new([a(i), a(i + 1), a(i + 3), a(i + 4)]);
                let quads = [quad(0), quad(1), quad(3), quad(4)];
                task.enter(Stage::Four);
                Questions::ask(
                    &mut self.fours,
                    shop,
                    number,
                    job.level - 1,
                    job.halves(shop.length.generations)[1],
                    quads,
                );
            } else {
                self.prepare_join(shop, job, Quad::new([a(0), a(1), a(2), a(3)]));
                task.enter(Stage::Unused);
                self.free_tasks.push(number);
            }
        }
    }

    #[inline(always)]
    fn prepare_join(&mut self, shop: &Shop<'_>, job: Job, quarters: Quad) {
        shop.squares.node_index.prefetch(quarters);
        shop.memos[job.lapse as usize].prefetch(job.key);
        self.joins.push((job, quarters));
    }

    /// Brute-forces whole vectors of leaves, or any that there are if nothing else is left to do.
    fn advance_leaves(&mut self, shop: &Shop<'_>) {
        let (lanes, index) = (shop.logic.cpu.lanes(), shop.squares.leaf_index);
        let idle = self.nines.is_empty() && self.fours.is_empty() && self.joins.is_empty();
        let lengths = [leaf::REACH, (shop.length.generations % u64::from(leaf::REACH)) as u32, 0];
        for (jobs, generations) in self.agenda.leaves.iter_mut().zip(lengths) {
            if jobs.is_empty() {
                continue;
            }
            let whole = jobs.len() >> lanes.trailing_zeros() << lanes.trailing_zeros();
            let wanted = if idle || jobs.len() > MADE * shop.width { jobs.len() } else { whole };
            let first = jobs.len() - wanted.min(MADE * shop.width - self.new_leaves.len());
            for jobs in jobs[first..].chunks(lanes) {
                for (lane, job) in jobs.iter().enumerate() {
                    for (quarter, leaf) in job.key.ids().into_iter().enumerate() {
                        self.batch.put(lane, quarter, shop.squares.leaf(leaf));
                    }
                }
                self.batch.advance(shop.logic, generations, shop.length.odd);
                for (lane, &job) in jobs.iter().enumerate() {
                    let leaf = self.batch.take(lane);
                    let key = leaf::key(&leaf);
                    index.prefetch(key);
                    self.new_leaves.push((job, key, leaf));
                }
            }
            jobs.truncate(first);
        }
    }

    /// Prefetches the old leaves that the new ones will be compared with.
    fn announce_leaves(&self, shop: &Shop<'_>) {
        let index = shop.squares.leaf_index;
        for &(_, key, _) in &self.new_leaves {
            let (_, value, found) = index.peek(index.home(key), key);
            shop.squares.prefetch_leaf(select_unpredictable(
                found,
                value.square_unchecked(),
                Id::EMPTY,
            ));
        }
    }

    fn answer<const N: usize>(&mut self, shop: &Shop<'_>, list: &mut Vec<Questions<N>>) {
        for index in 0..list.len() {
            if let Some(coming) = list.get_mut(index + Questions::<N>::AHEAD) {
                coming.prefetch(shop);
            }
            let questions @ &Questions { task, level, lapse, .. } = &list[index];
            let open = questions.take_known_answers(shop);
            if open == 0 {
                self.agenda.ready.push(task);
            }
            for place in bits::ones(open) {
                let job = Job { key: questions.keys[place], level, lapse };
                self.wait_for(shop, job, questions.homes[place], Waiter::new(task, place));
            }
        }
        list.clear();
    }

    /// Puts a task on the list for a job's answer, and the job on the agenda if it is new.
    #[inline(always)]
    fn wait_for(&mut self, shop: &Shop<'_>, job: Job, home: usize, waiter: Waiter) {
        let (access, task) = (shop.squares.access, &shop.tasks[waiter.task() as usize]);
        match shop.memos[job.lapse as usize].entry(home, job.key, access) {
            Entry::Claimed(claim) => {
                task.set(waiter.place(), Value::PENDING);
                claim.publish(waiter.list());
                self.added[job.lapse as usize] += 1;
            }
            Entry::Found(slot, mut value) => loop {
                if let Some(answer) = value.square() {
                    // The entry has overflowed its bucket, has an old stamp, or has only just come.
                    if !slot.is_stamped(shop.epoch) {
                        slot.stamp(Stamp::reused(shop.epoch));
                    }
                    return self.deliver(shop, waiter, answer);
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
        self.add_job(shop, job);
    }

    #[inline(always)]
    fn add_job(&mut self, shop: &Shop<'_>, job: Job) {
        if u32::from(job.level) == LEAF {
            job.key.ids().into_iter().for_each(|leaf| shop.squares.prefetch_leaf(leaf));
        } else {
            job.key.ids().into_iter().for_each(|node| shop.squares.prefetch_node(node));
        }
        self.agenda.add(job);
    }

    fn finish_jobs(&mut self, shop: &Shop<'_>) {
        for index in 0..self.joins.len() {
            let (job, quarters) = self.joins[index];
            let node = shop.squares.join(quarters, self.fresh(Sort::Node));
            self.publish(shop, job, Sort::Node, node);
        }
        for index in 0..self.new_leaves.len() {
            let (job, key, ref leaf) = self.new_leaves[index];
            let leaf = shop.squares.intern(leaf, key, self.fresh(Sort::Leaf));
            self.publish(shop, job, Sort::Leaf, leaf);
        }
        self.solved[Sort::Node as usize] += self.joins.len() as u64;
        self.solved[Sort::Leaf as usize] += self.new_leaves.len() as u64;
        self.joins.clear();
        self.new_leaves.clear();
    }

    #[inline(always)]
    fn fresh(&self, sort: Sort) -> Id {
        *self.free_squares[sort as usize].last().expect("a round starts only with supplies")
    }

    /// Puts a job's answer in the memo, and hands it to the tasks that wait for it.
    #[inline(always)]
    fn publish(&mut self, shop: &Shop<'_>, job: Job, sort: Sort, answer: Id) {
        let used = usize::from(answer == self.fresh(sort));
        let free = &mut self.free_squares[sort as usize];
        free.truncate(free.len() - used);

        let slot = shop.memos[job.lapse as usize].slot(job.key);
        slot.stamp(Stamp::made(shop.epoch));
        let mut list = slot.swap(Value::of(answer), shop.squares.access);
        while let Some(waiter) = Waiter::first(list) {
            list = shop.tasks[waiter.task() as usize].get(waiter.place());
            self.deliver(shop, waiter, answer);
        }
    }

    #[inline(always)]
    fn deliver(&mut self, shop: &Shop<'_>, waiter: Waiter, answer: Id) {
        let task = &shop.tasks[waiter.task() as usize];
        task.set(waiter.place(), Value::of(answer));
        let complete = shop.squares.access.count_down(&task.missing);
        let ready = &mut self.agenda.ready;
        ready.push(waiter.task());
        ready.truncate(ready.len() - usize::from(!complete));
    }
}
