//! Counting a board's parallel work, which shows how far it could scale on a larger machine.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bitlife_core::Executor;

/// The parallel work of some stretch of time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParallelWork {
    /// How often the threads were started together and waited for.
    pub joins: u64,
    /// The time from each start to its join, added up.
    pub time: Duration,
}

/// Counts the parallel work of the boards that [`Resources::metered`](super::Resources::metered)
/// makes. Clones share the counts.
#[derive(Debug, Clone, Default)]
pub struct Meter(Arc<Mutex<ParallelWork>>);

impl Meter {
    /// The work since the last call.
    pub fn take(&self) -> ParallelWork {
        self.update(std::mem::take)
    }

    fn update<T>(&self, change: impl FnOnce(&mut ParallelWork) -> T) -> T {
        change(&mut self.0.lock().expect("no change panics"))
    }
}

#[derive(Debug)]
pub(super) struct Metered<E>(pub(super) E, pub(super) Meter);

impl<E: Executor> Executor for Metered<E> {
    fn threads(&self) -> usize {
        self.0.threads()
    }

    fn run(&self, tasks: usize, task: &(dyn Fn() + Sync)) {
        let began = Instant::now();
        self.0.run(tasks, task);
        self.1
            .update(|work| (work.joins, work.time) = (work.joins + 1, work.time + began.elapsed()));
    }

    fn enter(&self, work: &mut (dyn FnMut() + Send)) {
        self.0.enter(work);
    }

    fn thread_index(&self) -> Option<usize> {
        self.0.thread_index()
    }
}
