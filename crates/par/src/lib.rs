//! Runs bitlife's engines on rayon's threads.
//!
//! ```
//! use bitlife_core::{Grid, Options, Rule, Soup, Universe};
//! use bitlife_par::Threads;
//!
//! let options = Options::new().executor(Threads::current());
//! let mut universe = Universe::with_options(Grid::torus(4096, 4096)?, Rule::LIFE, &options)?;
//! universe.fill(Soup::new(42))?;
//! universe.step(100)?;
//! # Ok::<(), bitlife_core::Error>(())
//! ```
//!
//! The dense engine gives each thread bands of rows, the sparse engine a range of active tiles, and
//! HashLife some of the nodes whose results are not yet cached. Filling, counting and the digest
//! are parallel too. Work that is too small to benefit stays on the calling thread, and the cells
//! are the same for every number of threads.

use std::num::NonZeroUsize;
use std::sync::{Arc, OnceLock};
use std::{fmt, process};

use bitlife_core::Executor;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// Rayon's threads, for [`Options::executor`](bitlife_core::Options::executor). Clones share them.
///
/// A pool of its own also works in a forked process, where it starts new threads.
#[derive(Clone, Debug, Default)]
pub struct Threads(Option<Arc<OwnPool>>);

#[derive(Debug)]
struct OwnPool {
    threads: NonZeroUsize,
    prepare: Option<Prepare>,
    started: OnceLock<ProcessPool>,
}

/// The threads of one process. A forked child inherits the pool without them, and starts its own.
#[derive(Debug)]
struct ProcessPool {
    process: u32,
    /// `None` if the system refused to start the threads.
    pool: Option<ThreadPool>,
    /// The pool that a forked child starts in place of this one.
    child: Box<OnceLock<Self>>,
}

impl ProcessPool {
    fn new(pool: Option<ThreadPool>) -> Self {
        // WebAssembly has no threads, and `process::id` panics there.
        Self { process: pool.as_ref().map_or(0, |_| process::id()), pool, child: Box::default() }
    }

    /// Whether the pool belongs to a parent process, so that its threads do not exist here.
    fn is_inherited(&self) -> bool {
        let is_outside = |pool: &ThreadPool| pool.current_thread_index().is_none();
        self.pool.as_ref().is_some_and(is_outside) && self.process != process::id()
    }
}

impl Drop for ProcessPool {
    fn drop(&mut self) {
        if self.is_inherited() {
            // Stopping threads takes locks that they may have held at the fork.
            std::mem::forget(self.pool.take());
        }
    }
}

impl OwnPool {
    fn get(&self) -> Option<&ThreadPool> {
        let mut slot = &self.started;
        loop {
            let started = slot
                .get_or_init(|| ProcessPool::new(start(self.threads, self.prepare.clone()).ok()));
            if !started.is_inherited() {
                return started.pool.as_ref();
            }
            slot = &started.child;
        }
    }
}

/// The function that each new thread calls first.
#[derive(Clone)]
struct Prepare(Arc<dyn Fn(usize) + Send + Sync>);

impl fmt::Debug for Prepare {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Prepare")
    }
}

/// The system would not start the threads.
#[derive(Debug)]
pub struct Error {
    threads: NonZeroUsize,
    source: rayon_core::ThreadPoolBuildError,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot start {} threads", self.threads)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.source)
    }
}

impl Threads {
    /// The pool that the caller is in at each call: inside [`install`](ThreadPool::install) that
    /// pool, and otherwise the global one. This is the default.
    pub fn current() -> Self {
        Self(None)
    }

    /// A new pool of this many threads.
    ///
    /// # Errors
    /// If the system refuses to start them.
    pub fn new(threads: NonZeroUsize) -> Result<Self, Error> {
        let started = OnceLock::from(ProcessPool::new(Some(start(threads, None)?)));
        Ok(Self(Some(Arc::new(OwnPool { threads, prepare: None, started }))))
    }

    /// A new pool whose threads start only when there is work for them. If the system then
    /// refuses, the calling thread does that work.
    pub fn on_demand(threads: NonZeroUsize) -> Self {
        Self(Some(Arc::new(OwnPool { threads, prepare: None, started: OnceLock::new() })))
    }

    /// Like [`on_demand`](Self::on_demand), but each thread first calls `prepare` with its index,
    /// for example to pin itself to a core. A thread works on the same part of a board in every
    /// step.
    pub fn on_demand_with(
        threads: NonZeroUsize,
        prepare: impl Fn(usize) + Send + Sync + 'static,
    ) -> Self {
        let prepare = Some(Prepare(Arc::new(prepare)));
        Self(Some(Arc::new(OwnPool { threads, prepare, started: OnceLock::new() })))
    }

    /// Runs `work` on a thread of the pool. Returns `None`, without running it, if the pool could
    /// not be started.
    fn run_in_pool(&self, work: impl FnOnce() + Send) -> Option<()> {
        match &self.0 {
            None => rayon_core::scope(|_| work()),
            Some(own) => own.get()?.install(work),
        }
        Some(())
    }
}

fn start(threads: NonZeroUsize, prepare: Option<Prepare>) -> Result<ThreadPool, Error> {
    let builder = ThreadPoolBuilder::new().num_threads(threads.get());
    builder
        .thread_name(|index| format!("bitlife-{index}"))
        .start_handler(move |index| prepare.iter().for_each(|prepare| prepare.0(index)))
        .build()
        .map_err(|source| Error { threads, source })
}

/// Runs `task` `tasks` times, forking as a binary tree so that waking many threads takes
/// logarithmic time.
fn fork(tasks: usize, task: &(dyn Fn() + Sync)) {
    match tasks {
        0 => {}
        1 => task(),
        _ => {
            rayon_core::join(|| fork(tasks / 2, task), || fork(tasks - tasks / 2, task));
        }
    }
}

impl Executor for Threads {
    fn threads(&self) -> usize {
        match &self.0 {
            None => rayon_core::current_num_threads(),
            Some(own) if own.started.get().is_some_and(|it| it.pool.is_none()) => 1,
            Some(own) => own.threads.get(),
        }
    }

    fn run(&self, tasks: usize, task: &(dyn Fn() + Sync)) {
        if self.run_in_pool(|| fork(tasks, task)).is_none() {
            (0..tasks).for_each(|_| task());
        }
    }

    fn enter(&self, work: &mut (dyn FnMut() + Send)) {
        if self.run_in_pool(&mut *work).is_none() {
            work();
        }
    }

    fn thread_index(&self) -> Option<usize> {
        rayon_core::current_thread_index()
    }
}
