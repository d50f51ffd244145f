//! How fast each engine has been found to run on this machine, with these threads and this pattern.

use std::time::Duration;

use crate::{Clock, Engine};

/// The seconds that a unit of [cost](super::costs) is taken to last until a clock has told better.
pub(super) const USUAL_SECONDS: f64 = 1e-9;

/// A measurement counts half as much as a later one after this many seconds of the same engine.
const HALF_LIFE: f64 = 0.05;

/// Measurements of fewer seconds in all fade quickly, since the first ones are mostly cache misses.
const BRIEF: f64 = 2e-4;

/// An engine is slower for about this many seconds at first, while it takes new memory.
const WARM_UP: f64 = 0.01;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    /// For each engine, the recent seconds and their cost.
    measured: [(f64, f64); 3],
}

fn index(engine: Engine) -> usize {
    match engine {
        Engine::Dense => 0,
        Engine::Sparse => 1,
        _ => 2,
    }
}

impl Pace {
    pub(super) fn record(&mut self, engine: Engine, seconds: f64, cost: f64) {
        let (old_seconds, old_cost) = self.measured[index(engine)];
        let weight = HALF_LIFE / (HALF_LIFE + seconds);
        let weight = if old_seconds < BRIEF { weight / 2.0 } else { weight };
        self.measured[index(engine)] = (weight * old_seconds + seconds, weight * old_cost + cost);
    }

    /// The seconds for a unit of cost on this engine, if it has been timed.
    pub(super) fn known(&self, engine: Engine) -> Option<f64> {
        let (seconds, cost) = self.measured[index(engine)];
        (seconds > 0.0 && cost > 0.0).then(|| seconds / cost)
    }

    pub(super) fn is_warm(&self, engine: Engine) -> bool {
        self.measured[index(engine)].0 > WARM_UP
    }

    pub(super) fn of(&self, engine: Engine) -> f64 {
        self.known(engine).unwrap_or(USUAL_SECONDS)
    }
}

pub(super) struct Stopwatch(Option<(Clock, Duration)>);

impl Stopwatch {
    pub(super) fn start(clock: Option<Clock>) -> Self {
        Self(clock.map(|now| (now, now())))
    }

    /// There are none if there is no clock, or if it has not ticked.
    pub(super) fn seconds(&self) -> Option<f64> {
        let (now, began) = self.0?;
        Some(now().saturating_sub(began).as_secs_f64()).filter(|&seconds| seconds > 0.0)
    }
}
