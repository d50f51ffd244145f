//! The interface through which other crates provide threads.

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

    /// Calls `work` once, on a thread from which many short calls of [`run`](Self::run) are cheap.
    fn enter(&self, work: &mut (dyn FnMut() + Send)) {
        work();
    }

    /// Which of its threads is calling, counted from 0. Where this is known, a band of a board
    /// stays with one thread, and so in that thread's caches and memory node.
    fn thread_index(&self) -> Option<usize> {
        None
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

    fn thread_index(&self) -> Option<usize> {
        (**self).thread_index()
    }
}

/// An executor, or the calling thread alone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pool(Option<Arc<dyn Executor>>);

impl Pool {
    pub(crate) fn new(executor: impl Executor + 'static) -> Self {
        Self(Some(Arc::new(executor)))
    }

    /// How many threads to use for work that is worth dividing into at most `shares` parts.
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

    /// Runs `work` once for each worker, in parallel, with work stealing. The executor's nth thread
    /// takes the nth worker and the items of the nth share, unless another thread has taken that
    /// worker first. After its own items, a worker steals from the ends of the other shares. There
    /// must be a worker for every share.
    pub(crate) fn share_out<W: Send, I: DoubleEndedIterator + Send>(
        &self,
        mut workers: impl ExactSizeIterator<Item = W>,
        shares: impl Iterator<Item = I>,
        work: impl Fn(W, &mut dyn Iterator<Item = I::Item>) + Sync,
    ) {
        let (Some(executor), 2..) = (&self.0, workers.len()) else {
            return work(workers.next().expect("there is a worker"), &mut shares.flatten());
        };
        let slots = workers
            .zip(shares)
            .map(|(worker, share)| (Mutex::new(Some(worker)), Queue::new(share)));
        let slots: Vec<_> = slots.collect();
        executor.run(slots.len(), &|| {
            let home = executor.thread_index().unwrap_or(0) % slots.len();
            let from = |first: usize| (first..slots.len()).chain(0..first);
            let claim = |index: usize| Some((index, lock(&slots[index].0).take()?));
            let Some((index, worker)) = from(home).find_map(claim) else { return };
            let own = from_fn(|| slots[index].1.next());
            let last_of = |other: usize| {
                let share = &slots[other].1;
                from_fn(|| share.next_back())
            };
            work(worker, &mut own.chain(from(index).skip(1).flat_map(last_of)));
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

    /// Runs `work`, which will make many short parallel calls on `threads` threads.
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

/// Locks a mutex and ignores poisoning, since the panic that caused it reaches the caller anyway.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;

    /// Simulates three threads that start one after another, in reverse order.
    #[derive(Debug, Default)]
    struct Backwards(AtomicUsize);

    impl Executor for Backwards {
        fn threads(&self) -> usize {
            3
        }

        fn run(&self, tasks: usize, task: &(dyn Fn() + Sync)) {
            for index in (0..tasks).rev() {
                self.0.store(index, Relaxed);
                task();
            }
        }

        fn thread_index(&self) -> Option<usize> {
            Some(self.0.load(Relaxed))
        }
    }

    #[test]
    fn a_thread_starts_on_its_own_share_whenever_it_comes() {
        let taken = Mutex::new(Vec::new());
        let shares = [0..2, 10..12, 20..22].into_iter();
        Pool::new(Backwards::default()).share_out(0..3, shares, |worker, items| {
            lock(&taken).push((worker, Vec::from_iter(items.take(worker + 1))));
        });
        assert_eq!(*lock(&taken), [(2, vec![20, 21, 1]), (1, vec![10, 11]), (0, vec![0])]);
    }
}
