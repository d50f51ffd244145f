//! Skipping the rest of a long step, once a finite grid repeats itself.
//!
//! The population is compared at regular *probes* with that of an earlier generation, the *anchor*,
//! which moves on at ever longer intervals. If the populations agree the digests are compared, and if
//! those agree a copy of the cells is kept and compared after as many generations again. Only that
//! last comparison is trusted.

use crate::universe::{State, Universe};
use crate::{Digest, Engine};

/// The generations between two probes are a multiple of this, and so of the common periods.
const LEAST_STRIDE: u64 = 840;

/// Probes take at most this share of the time, and are at least this many seconds apart.
const PROBE_SHARE: f64 = 0.02;
const LEAST_INTERVAL: f64 = 2e-4;

/// A probe, a digest or a copy is made only if the rest of the step is this many times as long.
const LEAST_GAIN: u64 = 32;

/// About the seconds that a digest takes for each byte of the cells.
const DIGEST_TIME_PER_BYTE: f64 = 5e-10;

/// What is known about the cells' repeating. An edit makes all of it void.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Repeat {
    /// An even number of generations after which the cells are known to return.
    period: Option<u64>,
    anchor: Option<Anchor>,
    /// How often the stride between probes has been doubled.
    doublings: u32,
    /// The generations and the seconds since the last probe.
    since_probe: (u64, f64),
}

#[derive(Clone, Copy, Debug)]
struct Anchor {
    population: u64,
    digest: Option<Digest>,
    /// The generations since the anchor, and those after which it moves on.
    distance: u64,
    limit: u64,
}

/// A copy of the cells, which are expected to return at generation `due`.
pub(crate) struct Candidate {
    copy: Universe,
    due: u64,
}

impl Repeat {
    fn stride(&self) -> u64 {
        LEAST_STRIDE << self.doublings.min(50)
    }

    pub(crate) fn note_slice(&mut self, seconds: f64, generations: u64) {
        self.since_probe =
            (self.since_probe.0.saturating_add(generations), self.since_probe.1 + seconds);
    }
}

impl Universe {
    /// Probes or skips if that is due, on the way to generation `end`. Returns the generation at
    /// which to call it again.
    pub(crate) fn skip_repeats(&mut self, end: u64, candidate: &mut Option<Candidate>) -> u64 {
        let generation = self.generation();
        if let Some(Candidate { copy, .. }) = candidate.take_if(|it| it.due == generation) {
            self.repeat.period = (copy == *self).then(|| generation - copy.generation());
        }
        if let Some(period) = self.repeat.period {
            self.renumber(end - (end - generation) % period);
            return end;
        }
        // Sleeping tiles skip by themselves, and a short step has nothing to skip.
        let is_asleep = matches!(&self.state, State::Sparse(plane) if plane.is_asleep());
        let may_skip = self.options().engine == Engine::Auto && self.grid().bounds().is_some();
        if let Some(candidate) = candidate {
            return candidate.due;
        }
        if !may_skip || is_asleep || (end - generation) / LEAST_GAIN < self.repeat.stride() {
            self.repeat = Repeat::default();
            return end;
        }
        if self.repeat.since_probe.0 >= self.repeat.stride() {
            *candidate = self.probe(end - generation);
        }
        let next_probe = generation + self.repeat.stride() - self.repeat.since_probe.0;
        candidate.as_ref().map_or(next_probe, |candidate| candidate.due)
    }

    fn probe(&mut self, left: u64) -> Option<Candidate> {
        let (generations, seconds) = std::mem::take(&mut self.repeat.since_probe);
        let time_left = seconds / generations as f64 * left as f64;
        let digest_time = DIGEST_TIME_PER_BYTE * self.memory_used() as f64;
        let may_look_closely = time_left > LEAST_GAIN as f64 * (digest_time + seconds);
        let (distance, probe_time) =
            self.timed(0.0, |it| it.compare_with_anchor(generations, may_look_closely));
        if seconds < LEAST_INTERVAL.max(probe_time / PROBE_SHARE) {
            self.repeat.doublings += 1;
        }
        let distance = distance.filter(|&distance| distance < left / 2)?;
        // Moving cells leave empty tiles behind, which may double a plane's memory for a while.
        let may_grow = self.engine() == Engine::Sparse && !self.is_table();
        let needed = self.memory_used() * if may_grow { 3 } else { 2 } + self.room_for_board;
        self.options().allow(needed).ok()?;
        Some(Candidate { copy: self.try_clone().ok()?, due: self.generation() + distance })
    }

    /// Returns the generations since the anchor, if the cells seem to be the same as then.
    fn compare_with_anchor(&mut self, generations: u64, may_digest: bool) -> Option<u64> {
        let population = self.population();
        let mut moved = Anchor { population, digest: None, distance: 0, limit: 0 };
        if let Some(anchor) = &self.repeat.anchor {
            let anchor = Anchor { distance: anchor.distance + generations, ..*anchor };
            moved.digest = (may_digest && population == anchor.population).then(|| self.digest());
            if moved.digest.is_some() && moved.digest == anchor.digest {
                self.repeat.anchor = None;
                return Some(anchor.distance);
            }
            if anchor.distance >= anchor.limit {
                moved.limit = anchor.distance.saturating_add(anchor.distance / 2);
            } else if anchor.digest.is_none() && moved.digest.is_some() {
                moved.limit = anchor.limit;
            } else {
                moved = anchor;
            }
        }
        self.repeat.anchor = Some(moved);
        None
    }
}
