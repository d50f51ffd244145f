//! Taking bands through their passes on many threads, without a join between passes.
//!
//! A band is *ready* for its next stage once its neighbours have finished the stage before. Each
//! worker goes down its own share of the bands, stage after stage, and takes any other ready band
//! when none of its own is. So a slow thread holds up only the bands near its own, and a worker
//! waits only for work that has already begun.

use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;
use std::{hint, thread};

use crate::executor::Pool;

/// How often a worker looks again at the band that is next in its order, before it takes another.
/// Going on in order saves computing a halo.
const PATIENT_TRIES: u32 = 200;

/// After this many fruitless looks, a worker sleeps between them instead of only yielding its core.
const WAKEFUL_TRIES: u32 = 5000;
const SLEEP: Duration = Duration::from_micros(100);

/// Twice the stages that a band has finished, plus one while a worker has it.
#[derive(Default)]
#[repr(align(128))]
struct Progress(AtomicU64);

pub(super) struct Pipeline {
    stages: u64,
    bands: Vec<Progress>,
    /// For each band, the others that it exchanges rows with.
    pub(super) neighbours: Vec<Vec<usize>>,
    /// Set if a worker panics, since its band would be waited for in vain.
    abandoned: AtomicBool,
}

impl Pipeline {
    pub(super) fn new(stages: u64, neighbours: Vec<Vec<usize>>) -> Self {
        let bands = neighbours.iter().map(|_| Progress::default()).collect();
        Self { stages, bands, neighbours, abandoned: AtomicBool::new(false) }
    }

    /// Calls `work` with a worker, a band and a stage, for every stage of every band.
    pub(super) fn run<W: Send>(
        &self,
        pool: &Pool,
        workers: Vec<W>,
        work: &(dyn Fn(&mut W, usize, u64) + Sync),
    ) {
        let (bands, count) = (self.bands.len(), workers.len());
        pool.run_workers(workers, &|index, mut worker| {
            let _guard = AbandonOnPanic(&self.abandoned);
            let share = index * bands / count..(index + 1) * bands / count;
            while let Some((band, stage)) = self.take(&share) {
                work(&mut worker, band, stage);
                self.bands[band].0.store(2 * (stage + 1), Release);
            }
        });
    }

    /// The stage that a band does next, unless it is at work or finished.
    fn next_stage(&self, band: usize) -> Option<u64> {
        let progress = self.bands[band].0.load(Acquire);
        (progress.is_multiple_of(2) && progress / 2 < self.stages).then_some(progress / 2)
    }

    fn is_ready(&self, band: usize, stage: u64) -> bool {
        self.neighbours[band].iter().all(|&other| self.bands[other].0.load(Acquire) >= 2 * stage)
    }

    /// The first of the bands that are furthest behind, and its stage.
    fn earliest(
        &self,
        bands: impl Iterator<Item = usize>,
        is_wanted: impl Fn(usize, u64) -> bool,
    ) -> Option<(usize, u64)> {
        let idle = bands.filter_map(|band| Some((band, self.next_stage(band)?)));
        idle.filter(|&(band, stage)| is_wanted(band, stage)).min_by_key(|&(_, stage)| stage)
    }

    /// Waits for a ready band and claims it. There is none once every band has begun its last stage.
    fn take(&self, share: &Range<usize>) -> Option<(usize, u64)> {
        let is_ready = |band, stage| self.is_ready(band, stage);
        // Another share's last bands are those that its own worker would reach last.
        let others = (0..share.start).rev().chain((share.end..self.bands.len()).rev());
        let mut tries = 0_u32;
        loop {
            let in_order = self.earliest(share.clone(), |_, _| true);
            let found = match in_order {
                Some((band, stage)) if is_ready(band, stage) => in_order,
                // In the first stages, the neighbour's thread may not even have woken.
                Some((_, 2..)) if tries < PATIENT_TRIES => None,
                _ => self.earliest(share.clone().chain(others.clone()), is_ready),
            };
            if let Some((band, stage)) = found {
                let progress = &self.bands[band].0;
                if progress.compare_exchange(2 * stage, 2 * stage + 1, AcqRel, Relaxed).is_ok() {
                    return found;
                }
                continue;
            }
            let has_begun_last = |band: &Progress| band.0.load(Relaxed) + 1 >= 2 * self.stages;
            if in_order.is_none() && self.bands.iter().all(has_begun_last)
                || self.abandoned.load(Relaxed)
            {
                return None;
            }
            tries = tries.saturating_add(1);
            match tries {
                ..=PATIENT_TRIES => hint::spin_loop(),
                WAKEFUL_TRIES.. => thread::sleep(SLEEP),
                _ => thread::yield_now(),
            }
        }
    }
}

struct AbandonOnPanic<'a>(&'a AtomicBool);

impl Drop for AbandonOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(thread::panicking(), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Condvar, Mutex};

    use super::*;
    use crate::reference::Scoped;

    fn ring(bands: usize) -> Vec<Vec<usize>> {
        (0..bands).map(|band| vec![(band + bands - 1) % bands, (band + 1) % bands]).collect()
    }

    #[test]
    #[cfg_attr(target_family = "wasm", ignore = "it needs threads")]
    fn a_stalled_thread_of_64_holds_up_only_the_bands_near_its_own() {
        let (bands, stages) = (128, 6);
        // While band 0 is in its second stage, a band at distance d can finish d + 1 stages.
        let possible: Vec<_> =
            (0..bands).map(|band| (1 + band.min(bands - band) as u64).min(stages)).collect();
        let (finished, changed) = (Mutex::new(vec![0; bands]), Condvar::new());
        let work = |(): &mut (), band: usize, stage: u64| {
            let mut now = finished.lock().unwrap();
            if (band, stage) == (0, 1) {
                let minute = Duration::from_secs(60);
                now = changed.wait_timeout_while(now, minute, |now| *now != possible).unwrap().0;
                assert_eq!(*now, possible);
            }
            assert!(now[band] == stage && ring(bands)[band].iter().all(|&it| now[it] >= stage));
            now[band] += 1;
            changed.notify_all();
        };
        Pipeline::new(stages, ring(bands)).run(&Pool::new(Scoped(64)), vec![(); 64], &work);
        assert_eq!(finished.into_inner().unwrap(), vec![stages; bands]);
    }

    #[test]
    #[should_panic = "a scoped thread panicked"]
    fn a_panic_in_one_worker_ends_the_others() {
        let work = |(): &mut (), band, stage| assert_ne!((band, stage), (1, 1));
        Pipeline::new(9, ring(4)).run(&Pool::new(Scoped(2)), vec![(); 2], &work);
    }
}
