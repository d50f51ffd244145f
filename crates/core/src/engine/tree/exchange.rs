//! How the workers of a shift pass work to those that have none.
//!
//! A worker without work waits only for workers that are running. So an executor may as well run
//! them one after the other.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::agenda::Agenda;
use super::sync::Backoff;
use crate::executor::lock;

/// An agenda shorter than this is done sooner than it is shared.
const LEAST_SHARED: usize = 8;

#[derive(Default)]
#[repr(align(128))]
pub(super) struct Exchange {
    offer: Mutex<Agenda>,
    offered: AtomicBool,
    busy: AtomicUsize,
    waiting: AtomicUsize,
    closed: AtomicBool,
}

impl Exchange {
    /// Counts a worker that is about to run.
    pub(super) fn arrive(&self) {
        self.busy.fetch_add(1, Relaxed);
    }

    /// Ends the shift for all.
    pub(super) fn close(&self) {
        self.closed.store(true, Relaxed);
    }

    /// Evens out the work after a round, and returns whether this worker is to do another.
    pub(super) fn trade(&self, agenda: &mut Agenda) -> bool {
        let work = agenda.len();
        if work >= LEAST_SHARED && self.waiting.load(Relaxed) > 0 && !self.offered.load(Relaxed) {
            let mut offer = lock(&self.offer);
            agenda.split_into(&mut offer);
            self.offered.store(offer.len() > 0, Relaxed);
        }
        !self.closed.load(Relaxed) && (work > 0 || self.wait_for_offer(agenda))
    }

    fn wait_for_offer(&self, agenda: &mut Agenda) -> bool {
        self.waiting.fetch_add(1, Relaxed);
        self.busy.fetch_sub(1, Relaxed);
        let mut backoff = Backoff::default();
        while agenda.len() == 0 {
            if self.offered.load(Relaxed) {
                let mut offer = lock(&self.offer);
                if offer.len() > 0 {
                    self.arrive();
                    std::mem::swap(agenda, &mut offer);
                    self.offered.store(false, Relaxed);
                }
            } else if self.closed.load(Relaxed) || self.busy.load(Relaxed) == 0 {
                break;
            } else {
                backoff.wait();
            }
        }
        self.waiting.fetch_sub(1, Relaxed);
        agenda.len() > 0
    }

    /// What was offered and not taken.
    pub(super) fn leftovers(self) -> Agenda {
        std::mem::take(&mut lock(&self.offer))
    }
}
