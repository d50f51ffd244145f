//! The accounts of [the choice of engine](super), and its decisions. Nothing here sees a cell.

use super::estimate::{Estimate, Target};
use crate::Engine;

/// HashLife is hoped to save at least this share of the time, so that it is tried now and then.
const LEAST_SAVING: f64 = 0.03;

/// Trials may stake in advance this share of the time ahead, up to seconds that nobody would notice.
const ADVANCE_SHARE: f64 = 0.25;
const MOST_ADVANCE: f64 = 0.015;

/// They may stake what is hoped for beyond that, up to these seconds.
const MOST_HOPED: f64 = 0.05;

/// A trial may lose the time of this many changes of engine, since a tree's first jumps are slow.
const TRIAL_CHANGES: f64 = 2.0;

/// No trial is worth starting with fewer seconds than this to lose.
const LEAST_TRIAL: f64 = 3e-4;

/// A tree gets faster as it learns. So if it takes less than `NEARLY_AHEAD` times as long as the
/// other engine, it may lose `GRACE` seconds more than its stake.
const NEARLY_AHEAD: f64 = 3.0;
const GRACE: f64 = 0.04;

/// The most seconds that an engine's savings excuse later, when it has become the slower one.
const MOST_CREDIT: f64 = 2.5;

/// Looks take at most this share of the time, and come at most this often as a pattern ages.
const LOOK_SHARE: f64 = 0.03;
const AGE_PER_LOOK: f64 = 16.0;

/// They may take this share while a tree is losing.
const DOUBTFUL_LOOK_SHARE: f64 = 0.1;

/// The seconds before the first look.
pub(super) const FIRST_LOOK: f64 = 5e-4;

/// Seconds of stepping, and the generations that they made.
#[derive(Clone, Copy, Debug, Default)]
struct Stretch {
    seconds: f64,
    generations: f64,
}

/// What the choice remembers, also from one step to the next. All times are in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Choice {
    /// The generations of the steps before this one.
    earlier_generations: f64,
    /// The time since the last edit or change of engine.
    age: f64,
    since_look: Stretch,
    /// The time before the last look that had made no generation yet, in a tree's long jump.
    unfinished: f64,
    look_time: f64,
    /// What the last look found, if there was one: the other engine, if any can take the cells.
    other: Option<Option<Estimate>>,
    /// It is negative while the engine in use is ahead.
    regret: f64,
    /// What changes of engine and failed trials have taken.
    lost: f64,
    /// The regret at which a tree is given up.
    stake: f64,
    failed_trials: i32,
    /// A tree with this many occupied tiles is near the size at which the sparse engine ran out of
    /// memory.
    pub(crate) too_many_tiles: Option<f64>,
    /// The generations to come that still belong to a change of engine, since new tiles all wake.
    pub(crate) warm_up: u64,
}

impl Choice {
    pub(crate) fn note_edit(&mut self) {
        self.age = 0.0;
    }

    pub(crate) fn note_step(&mut self, generations: u64) {
        self.earlier_generations += generations as f64;
    }

    pub(crate) fn note_slice(&mut self, seconds: f64, generations: u64) {
        if self.warm_up > 0 {
            self.warm_up = self.warm_up.saturating_sub(generations);
            self.lost += seconds;
            return;
        }
        self.age += seconds;
        self.since_look.seconds += seconds;
        self.since_look.generations += generations as f64;
    }

    /// Records a change of engine that took `seconds`, whether or not it succeeded.
    pub(super) fn note_change(&mut self, from: Engine, seconds: f64) {
        if from == Engine::HashLife {
            self.lost += self.regret.max(0.0);
            self.failed_trials += 1;
            // If the change has failed, the tree starts its jump again, and must get further.
            self.stake = 2.0 * self.stake.max(self.age);
        }
        self.lost += seconds;
        (self.age, self.regret, self.other) = (0.0, 0.0, None);
        (self.since_look, self.unfinished, self.look_time) = (Stretch::default(), 0.0, 0.0);
    }

    /// Records that an engine has run out of memory, so that it is not tried again soon.
    pub(crate) fn note_lack_of_memory(&mut self, engine: Engine) {
        self.note_change(engine, self.age);
    }

    /// Lowers the hope for a tree, whose rate is a share of `rate`, to what can be trusted.
    pub(super) fn with_trust(&self, other: Estimate, rate: f64) -> Estimate {
        if other.target != Target::Tree || rate == 0.0 {
            return other;
        }
        // A few repeats save nothing, since a tree computes new cells more slowly.
        let hope = (1.0 - other.rate / rate).powi(3) * 0.5_f64.powi(self.failed_trials);
        Estimate { rate: rate * (1.0 - hope.max(LEAST_SAVING)), ..other }
    }

    pub(super) fn note_look(&mut self, engine: Engine, other: Option<Estimate>, look_time: f64) {
        // The other engine's time is assumed to have changed evenly since the last look.
        let before = self.other.flatten().or(other).map_or(0.0, |before| before.rate);
        self.other = Some(other.map(|now| Estimate { rate: now.rate.midpoint(before), ..now }));
        let least = if engine == Engine::HashLife { -MOST_CREDIT } else { 0.0 };
        self.regret = self.regret_now().max(least);
        let Stretch { seconds, generations } = self.since_look;
        self.unfinished = if generations == 0.0 { self.unfinished + seconds } else { 0.0 };
        (self.other, self.since_look, self.look_time) =
            (Some(other), Stretch::default(), look_time);
    }

    /// Between dense and sparse, for `horizon` more generations that now take `rate` each.
    pub(super) fn should_change(&self, other: Estimate, rate: f64, horizon: f64) -> bool {
        self.regret >= self.lost && (rate - other.rate) * horizon > 2.0 * other.change
    }

    /// Also sets the trial's stake.
    pub(super) fn should_try_tree(&mut self, tree: Estimate, rate: f64, horizon: f64) -> bool {
        let (gain, least_stake) = ((rate - tree.rate) * horizon, least_stake(tree));
        let advance = (ADVANCE_SHARE * rate * horizon).min(MOST_ADVANCE)
            + (gain - LEAST_SAVING * rate * horizon).min(MOST_HOPED);
        let allowance = self.regret + advance - self.lost - 2.0 * tree.change;
        self.stake = least_stake.max(allowance);
        let is_promising = self.failed_trials == 0 && tree.rate < rate / 2.0;
        is_promising && gain > tree.change
            || allowance >= self.lost.max(least_stake) && gain + advance > least_stake
    }

    pub(super) fn should_leave_tree(
        &mut self,
        tiles: Estimate,
        rate: f64,
        pending: f64,
        horizon: f64,
    ) -> bool {
        // A pattern that began as a tree has had no stake set for it.
        if self.stake == 0.0 {
            self.stake = least_stake(tiles) + MOST_ADVANCE;
        }
        let grace = if rate < NEARLY_AHEAD * tiles.rate { GRACE } else { 0.0 };
        self.regret - tiles.rate * pending > self.stake + grace
            && (rate - tiles.rate) * horizon > tiles.change
    }

    /// The generations that a choice is made for, with `left` of the step to go. A caller who takes
    /// short steps is likely to run as many generations again.
    pub(super) fn horizon(&self, left: u64) -> f64 {
        (left as f64).max(self.earlier_generations)
    }

    /// Whether nothing has been stepped or estimated yet.
    pub(super) fn is_new(&self) -> bool {
        self.other.is_none() && self.since_look.generations == 0.0 && self.lost == 0.0
    }

    /// The engine's seconds for each generation, if it is time for a look. `pending` generations
    /// are in an unfinished jump.
    pub(super) fn rate_if_due(&self, engine: Engine, pending: f64) -> Option<f64> {
        let Stretch { seconds, generations } = self.since_look;
        let is_losing = |other: Estimate| self.regret_now() - other.rate * pending > self.stake;
        let is_due = match (engine, self.other) {
            (Engine::HashLife, None) => true,
            (Engine::HashLife, Some(Some(other))) if is_losing(other) => {
                self.look_time < DOUBTFUL_LOOK_SHARE * seconds
            }
            (Engine::HashLife, _) => self.time_to_look() <= 0.0 && seconds > self.age / 4.0,
            _ => self.time_to_look() <= 0.0,
        };
        is_due.then(|| (self.unfinished + seconds) / (generations + pending).max(1.0))
    }

    /// The regret, with the time since the last look.
    fn regret_now(&self) -> f64 {
        let Stretch { seconds, generations } = self.since_look;
        match self.other {
            None => self.regret,
            Some(None) => -MOST_CREDIT,
            Some(Some(other)) => {
                (self.regret + seconds - other.rate * generations).max(-MOST_CREDIT)
            }
        }
    }

    pub(crate) fn time_to_look(&self) -> f64 {
        let interval = (self.look_time / LOOK_SHARE).max(self.age / AGE_PER_LOOK).max(FIRST_LOOK);
        interval - self.since_look.seconds
    }

    /// The time that one of HashLife's jumps should take. Longer ones are more efficient, but no
    /// change is possible before their end.
    pub(crate) fn jump_time(&self) -> f64 {
        ((self.stake - self.regret_now()).max(self.stake) + self.age) / 4.0
    }
}

fn least_stake(other: Estimate) -> f64 {
    TRIAL_CHANGES * other.change + LEAST_TRIAL
}
