//! Work sharing: how busy workers pass work to idle ones during a batch.
//!
//! An idle worker waits only while another worker is running. So it cannot deadlock an executor
//! that runs the workers one after the other.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::queue::WorkQueue;
use crate::engine::tree::storage::sync::Backoff;
use crate::executor::lock;

/// A queue shorter than this is finished faster than it can be shared.
const MIN_SHARED_WORK: usize = 8;

#[derive(Default)]
#[repr(align(128))]
pub(super) struct WorkExchange {
    offer: Mutex<WorkQueue>,
    offered: AtomicBool,
    busy: AtomicUsize,
    waiting: AtomicUsize,
    closed: AtomicBool,
}

impl WorkExchange {
    /// Counts a worker that is about to run.
    pub(super) fn arrive(&self) {
        self.busy.fetch_add(1, Relaxed);
    }

    /// Ends the batch for all workers.
    pub(super) fn close(&self) {
        self.closed.store(true, Relaxed);
    }

    /// Called between rounds. Offers half of the queue if a worker is idle, or waits for an offer
    /// if the queue is empty. Returns whether to run another round.
    pub(super) fn balance(&self, queue: &mut WorkQueue) -> bool {
        let work = queue.len();
        if work >= MIN_SHARED_WORK && self.waiting.load(Relaxed) > 0 && !self.offered.load(Relaxed)
        {
            let mut offer = lock(&self.offer);
            queue.split_into(&mut offer);
            self.offered.store(offer.len() > 0, Relaxed);
        }
        !self.closed.load(Relaxed) && (work > 0 || self.wait_for_offer(queue))
    }

    fn wait_for_offer(&self, queue: &mut WorkQueue) -> bool {
        self.waiting.fetch_add(1, Relaxed);
        self.busy.fetch_sub(1, Relaxed);
        let mut backoff = Backoff::default();
        while queue.len() == 0 {
            if self.offered.load(Relaxed) {
                let mut offer = lock(&self.offer);
                if offer.len() > 0 {
                    self.arrive();
                    std::mem::swap(queue, &mut offer);
                    self.offered.store(false, Relaxed);
                }
            } else if self.closed.load(Relaxed) || self.busy.load(Relaxed) == 0 {
                break;
            } else {
                backoff.wait();
            }
        }
        self.waiting.fetch_sub(1, Relaxed);
        queue.len() > 0
    }

    /// The work that was offered and not taken.
    pub(super) fn leftovers(self) -> WorkQueue {
        std::mem::take(&mut lock(&self.offer))
    }
}
