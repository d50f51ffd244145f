//! Runs many small soups, and counts the objects that they leave.
//!
//! `soup` makes them. Each thread is a `worker`, which runs them in its `arena` with the help of
//! `area` and `ships`. What it finds goes into the `totals`, and from there into a `report`.

mod area;
mod arena;
pub(crate) mod report;
mod ships;
pub(crate) mod soup;
mod totals;
mod worker;

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bitlife_core::{Options, Rule};

use self::soup::{SoupName, Symmetry};
use self::totals::Totals;
use self::worker::Worker;
use crate::Result;
use crate::error::refuse_b0;

/// A thread takes at most this many soups at a time.
const BATCH: u64 = 64;

/// The lifespans of the candidates for the longest-lived are worked out when there are this many.
const MOST_CANDIDATES: usize = 1 << 16;

/// A search of apgsearch's soups. Its results depend only on which soups it has run.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use bitlife_census::{Search, Symmetry};
/// use bitlife_core::{Options, Rule};
///
/// let mut search = Search::new("k_test", Symmetry::C1, Rule::LIFE, &Options::new())?;
/// search.run(0..100, &|_| ControlFlow::Continue(()))?;
/// for object in &search.report().objects[..3] {
///     println!("{} of {}, as in {}", object.count, object.apgcode, object.samples[0]);
/// }
/// # Ok::<(), bitlife_census::Error>(())
/// ```
#[derive(Debug)]
pub struct Search {
    soups: Soups,
    rule: Rule,
    options: Options,
    totals: Totals,
    /// They are kept between runs, with what they have learnt.
    workers: Vec<Worker>,
}

#[derive(Debug)]
struct Soups {
    prefix: String,
    symmetry: Symmetry,
}

impl Soups {
    fn name(&self, number: u64) -> SoupName {
        SoupName { symmetry: self.symmetry, id: format!("{}{number}", self.prefix) }
    }
}

impl Search {
    /// A search with no soups yet. It uses the threads and the back end of the options.
    ///
    /// # Errors
    /// [`Error::B0`](crate::Error::B0), or a back end that the CPU lacks.
    pub fn new(prefix: &str, symmetry: Symmetry, rule: Rule, options: &Options) -> Result<Self> {
        refuse_b0(rule)?;
        // A limit on memory must not decide which soups settle.
        let options = options.clone().max_memory(u64::MAX);
        let workers = vec![Worker::new(rule, &options)?];
        Ok(Self {
            soups: Soups { prefix: prefix.into(), symmetry },
            rule,
            options,
            totals: Totals::default(),
            workers,
        })
    }

    /// How many of these soups are not counted yet.
    pub fn missing(&self, soups: Range<u64>) -> u64 {
        self.totals.missing(soups).iter().map(|range| range.end - range.start).sum()
    }

    /// Runs those of the soups that are not counted yet.
    ///
    /// The threads call `watch` many times a second, one at a time, with the number of soups that this
    /// call has counted. If it returns `Break`, they stop after the soups that they are running.
    ///
    /// # Errors
    /// If the system refuses memory. What has been counted is kept.
    pub fn run(
        &mut self,
        soups: Range<u64>,
        watch: &(dyn Fn(u64) -> ControlFlow<()> + Sync),
    ) -> Result<()> {
        let threads = self
            .options
            .get_threads()
            .min(self.missing(soups.clone()).try_into().unwrap_or(usize::MAX));
        while self.workers.len() < threads {
            self.workers.push(Worker::new(self.rule, &self.options)?);
        }
        let mut queue = self.totals.missing(soups);
        queue.reverse();
        let run = Run {
            soups: &self.soups,
            threads: self.workers.len() as u64,
            stop: AtomicBool::new(false),
            shared: Mutex::new(Shared {
                queue,
                counted: 0,
                totals: &mut self.totals,
                result: Ok(()),
            }),
            watch,
        };
        self.options
            .in_parallel(self.workers.iter_mut(), |worker| run.attempt(|| run.count_soups(worker)));
        run.lock().totals.candidates.sort_unstable();
        self.options.in_parallel(self.workers.iter(), |worker| {
            run.attempt(|| run.measure_candidates(worker))
        });
        run.lock().result.clone()
    }
}

struct Run<'a> {
    soups: &'a Soups,
    threads: u64,
    stop: AtomicBool,
    shared: Mutex<Shared<'a>>,
    watch: &'a (dyn Fn(u64) -> ControlFlow<()> + Sync),
}

struct Shared<'a> {
    /// The soups that no thread has taken, the first last.
    queue: Vec<Range<u64>>,
    counted: u64,
    totals: &'a mut Totals,
    result: Result<()>,
}

impl<'a> Run<'a> {
    /// Ignores poisoning, since the panic that caused it reaches the caller anyway.
    fn lock(&self) -> MutexGuard<'_, Shared<'a>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn attempt(&self, work: impl FnOnce() -> Result<()>) {
        if let Err(error) = work() {
            self.stop.store(true, Relaxed);
            self.lock().result = Err(error);
        }
    }

    /// The batches get smaller towards the end, so that the threads finish together.
    fn next_batch(&self) -> Option<Range<u64>> {
        let queue = &mut self.lock().queue;
        let Range { start, end } = queue.pop().filter(|_| !self.stop.load(Relaxed))?;
        let split = start + ((end - start) / (2 * self.threads)).clamp(1, BATCH);
        queue.extend((split < end).then_some(split..end));
        Some(start..split)
    }

    fn count_soups(&self, worker: &mut Worker) -> Result<()> {
        while let Some(batch) = self.next_batch() {
            let mut first = batch.start;
            for number in batch.clone() {
                let was_fast = worker.run(&self.soups.name(number), number);
                let done = first..number + u64::from(was_fast.is_ok());
                if was_fast != Ok(true) || done.end == batch.end {
                    first = done.end;
                    self.report(worker, done)?;
                    was_fast?;
                    if self.stop.load(Relaxed) {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn report(&self, worker: &mut Worker, soups: Range<u64>) -> Result<()> {
        let mut shared = self.lock();
        shared.counted += soups.end - soups.start;
        shared.totals.add_range(soups);
        worker.report(shared.totals);
        if (self.watch)(shared.counted).is_break() {
            self.stop.store(true, Relaxed);
        }
        if shared.totals.candidates.len() < MOST_CANDIDATES {
            return Ok(());
        }
        let mut candidates = std::mem::take(&mut shared.totals.candidates);
        drop(shared);
        candidates.sort_unstable();
        self.measure(worker, || candidates.pop())
    }

    fn measure_candidates(&self, worker: &Worker) -> Result<()> {
        self.measure(worker, || self.lock().totals.candidates.pop())
    }

    /// Works out the lifespans that may be among the longest. The likeliest soups must come first.
    fn measure(&self, worker: &Worker, mut next: impl FnMut() -> Option<(u64, u64)>) -> Result<()> {
        while let Some((generation, soup)) = next() {
            let would_list = self.lock().totals.would_list(generation);
            if would_list && let Some(lifespan) = worker.lifespan(&self.soups.name(soup))? {
                self.lock().totals.add_lifespan(lifespan, soup);
            }
        }
        Ok(())
    }
}
