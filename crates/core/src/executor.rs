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

    /// Calls `work` with each worker and its index, in parallel. The executor's nth thread takes the
    /// nth worker, unless another thread has taken that first.
    pub(crate) fn run_workers<W: Send>(&self, workers: Vec<W>, work: &(dyn Fn(usize, W) + Sync)) {
        let Some(executor) = self.0.as_ref().filter(|_| workers.len() > 1) else {
            return workers.into_iter().enumerate().for_each(|(index, it)| work(index, it));
        };
        let slots: Vec<_> = workers.into_iter().map(|worker| Mutex::new(Some(worker))).collect();
        executor.run(slots.len(), &|| {
            let home = executor.thread_index().unwrap_or(0) % slots.len();
            let claim = |index: usize| Some((index, lock(&slots[index]).take()?));
            if let Some((index, worker)) = (home..slots.len()).chain(0..home).find_map(claim) {
                work(index, worker);
            }
        });
    }

    /// Calls `work` with every item. The executor's nth thread starts on the nth share, and then
    /// steals from the ends of the others.
    pub(crate) fn share_out<I: DoubleEndedIterator + Send>(
        &self,
        shares: impl Iterator<Item = I>,
        work: impl Fn(I::Item) + Sync,
    ) {
        let shares: Vec<_> = shares.map(Queue::new).collect();
        self.run_workers(vec![(); shares.len()], &|index, ()| {
            from_fn(|| shares[index].next()).for_each(&work);
            for other in shares[index..].iter().chain(&shares[..index]) {
                from_fn(|| other.next_back()).for_each(&work);
            }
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
        let pool = Pool::new(Backwards::default());
        pool.run_workers(vec!['a', 'b', 'c'], &|index, worker| lock(&taken).push((index, worker)));
        assert_eq!(*lock(&taken), [(2, 'c'), (1, 'b'), (0, 'a')]);

        let items = Mutex::new(Vec::new());
        pool.share_out([0..2, 10..12, 20..22].into_iter(), |item| lock(&items).push(item));
        assert_eq!(*lock(&items), [20, 21, 1, 0, 11, 10]);
    }
}
