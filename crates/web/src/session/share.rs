//! Keeps watching from slowing a run that has no time to spare.

use bitlife_run::Controller;
use web_time::Instant;

/// A recurring task gets one part of the time for every `RUN_PARTS` that the run gets.
#[derive(Debug, Default)]
pub(super) struct TimeShare<const RUN_PARTS: u32> {
    not_before: Option<Instant>,
}

impl<const RUN_PARTS: u32> TimeShare<RUN_PARTS> {
    pub(super) fn allows(&self, controller: &Controller) -> bool {
        !controller.player().idle_time().is_zero() || self.not_before <= Some(Instant::now())
    }

    pub(super) fn spend<T>(&mut self, task: impl FnOnce() -> T) -> T {
        let (began, done) = (Instant::now(), task());
        self.not_before = Some(Instant::now() + RUN_PARTS * began.elapsed());
        done
    }
}
