//! The seam through which other crates lend their threads.

use std::fmt::Debug;
use std::iter::from_fn;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Something that can run a function on several threads at once.
///
/// This crate starts no threads. `bitlife-par` implements this trait for rayon; implement it to
/// use another pool. Results never depend on the executor.
pub trait Executor: Debug + Send + Sync {
    /// The number of threads worth dividing work among.
    fn threads(&self) -> usize;

    /// Calls `task` `tasks` times, in parallel where it can, and returns when all have returned.
    /// No call waits for one that has not started, so they may as well run one after the other.
    fn run(&self, tasks: usize, task: &(dyn Fn() + Sync));

    /// Calls `work` once, on a thread from which many short [`run`](Self::run)s are cheap.
    fn enter(&self, work: &mut (dyn FnMut() + Send)) {
        work();
    }
}

impl<E: Executor + ?Sized> Executor for Arc<E> {
    fn threads(&self) -> usize {
        (**self).threads()
    }

    fn run(&self, tasks: usize, task: &(dyn Fn() + Sync)) {
        (**self).run(tasks, task);
    }

    fn enter(&self, work: &mut (dyn FnMut() + Send)) {
        (**self).enter(work);
    }
}

/// An executor, or the calling thread alone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pool(Option<Arc<dyn Executor>>);

impl Pool {
    pub(crate) fn new(executor: impl Executor + 'static) -> Self {
        Self(Some(Arc::new(executor)))
    }

    /// The threads to use on work that is worth dividing into `shares` parts at the most.
    pub(crate) fn threads_for(&self, shares: usize) -> usize {
        match &self.0 {
            Some(executor) if shares > 1 => executor.threads().clamp(1, shares),
            _ => 1,
        }
    }

    /// Hands each item to one of `threads` threads, without allocating.
    pub(crate) fn for_each<I: Iterator + Send>(
        &self,
        threads: usize,
        items: I,
        work: impl Fn(I::Item) + Sync,
    ) {
        if let (Some(executor), 2..) = (&self.0, threads) {
            let queue = Queue::new(items);
            executor.run(threads, &|| from_fn(|| queue.next()).for_each(&work));
        } else {
            items.for_each(work);
        }
    }

    /// Gives each worker a thread and the items of a share, in order. A worker that runs out goes
    /// on with the last items of the others. There must be a worker for every share.
    pub(crate) fn share_out<W: Send, I: DoubleEndedIterator + Send>(
        &self,
        mut workers: impl ExactSizeIterator<Item = W> + Send,
        shares: impl Iterator<Item = I>,
        work: impl Fn(W, &mut dyn Iterator<Item = I::Item>) + Sync,
    ) {
        if workers.len() == 1 {
            return work(workers.next().expect("there is one"), &mut shares.flatten());
        }
        let shares: Vec<_> = shares.map(Queue::new).collect();
        self.for_each(workers.len(), workers.take(shares.len()).enumerate(), |(index, worker)| {
            let own = from_fn(|| shares[index].next());
            let others = shares[index + 1..].iter().chain(&shares[..index]);
            work(worker, &mut own.chain(others.flat_map(|share| from_fn(|| share.next_back()))));
        });
    }

    /// Combines the results of `work` on every item, in any order.
    pub(crate) fn reduce<I: Iterator + Send, T: Send>(
        &self,
        threads: usize,
        items: I,
        work: impl Fn(I::Item) -> T + Sync,
        combine: impl Fn(T, T) -> T + Sync,
    ) -> Option<T> {
        let total = Mutex::new(None);
        self.for_each(threads, items, |item| {
            let part = work(item);
            let mut total = lock(&total);
            *total = total.take().into_iter().chain([part]).reduce(&combine);
        });
        total.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `work`, which will use `threads` threads many times over.
    pub(crate) fn enter(&self, threads: usize, mut work: impl FnMut() + Send) {
        match (&self.0, threads) {
            (Some(executor), 2..) => executor.enter(&mut work),
            _ => work(),
        }
    }
}

/// Items that several threads take from, each the next when it is free. The alignment keeps the
/// locks of neighbouring shares off one cache line.
#[repr(align(128))]
struct Queue<I>(Mutex<I>);

impl<I: Iterator> Queue<I> {
    fn new(items: I) -> Self {
        Self(Mutex::new(items))
    }

    fn next(&self) -> Option<I::Item> {
        lock(&self.0).next()
    }

    fn next_back(&self) -> Option<I::Item>
    where
        I: DoubleEndedIterator,
    {
        lock(&self.0).next_back()
    }
}

/// Locks a mutex. A panic that poisoned it is already on its way to the caller.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
