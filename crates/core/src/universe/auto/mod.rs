//! The choice of engine under [`Engine::Auto`].
//!
//! The engine in use is timed. Now and then a *look* at the pattern [estimates](estimate) the other
//! engine's time, and the difference adds up to the *regret*: what staying has lost so far. The
//! engine changes when the generations ahead would repay the change, and the regret has reached what
//! earlier changes have lost. So wrong estimates cost a bounded share of the run.
//!
//! HashLife's time is known only by trying it. Its estimate is a hope, from how often the tiles
//! repeat, and each failed trial halves the trust in that. A trial has a *stake*: it ends when it has
//! lost as much as it was hoped to save.

mod edit;
mod estimate;
pub(super) mod repeat;
mod sample;
#[cfg(test)]
mod tests;

use self::estimate::{Estimate, Target};
use super::pace::USUAL_SECONDS;
use super::{State, Universe, costs};
use crate::{Engine, Grid};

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

/// A tree that takes less than this many times as long as the other engine may lose this many stakes,
/// since it gets faster as it learns.
const NEARLY_AHEAD: f64 = 3.0;

/// The most seconds that an engine's savings excuse later, when it has become the slower one.
const MOST_CREDIT: f64 = 2.5;

/// Looks take at most this share of the time, and come at most this often as a pattern ages.
const LOOK_SHARE: f64 = 0.03;
const AGE_PER_LOOK: f64 = 16.0;

/// They may take this share while a tree is losing.
const DOUBTFUL_LOOK_SHARE: f64 = 0.1;

/// The generations in which every new tile is visited, and most sleeping ones fall asleep.
const WARM_UP: u64 = 4;

/// The seconds before the first look.
const FIRST_LOOK: f64 = 5e-4;

/// Seconds of stepping, and the generations that they made.
#[derive(Clone, Copy, Debug, Default)]
struct Stretch {
    seconds: f64,
    generations: f64,
}

/// What the choice remembers, also from one step to the next. All times are in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Choice {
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
    pub(super) too_many_tiles: Option<f64>,
    /// The generations to come that still belong to a change of engine, since new tiles all wake.
    pub(super) warm_up: u64,
}

impl Choice {
    pub(super) fn note_edit(&mut self) {
        self.age = 0.0;
    }

    pub(super) fn note_step(&mut self, generations: u64) {
        self.earlier_generations += generations as f64;
    }

    pub(super) fn note_slice(&mut self, seconds: f64, generations: u64) {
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
    pub(super) fn note_lack_of_memory(&mut self, engine: Engine) {
        self.note_change(engine, self.age);
    }

    /// Lowers the hope for a tree, whose rate is a share of `rate`, to what can be trusted.
    fn with_trust(&self, other: Estimate, rate: f64) -> Estimate {
        if other.target != Target::Tree || rate == 0.0 {
            return other;
        }
        // A few repeats save nothing, since a tree computes new cells more slowly.
        let hope = (1.0 - other.rate / rate).powi(3) * 0.5_f64.powi(self.failed_trials);
        Estimate { rate: rate * (1.0 - hope.max(LEAST_SAVING)), ..other }
    }

    fn note_look(&mut self, engine: Engine, other: Option<Estimate>, look_time: f64) {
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
    fn should_change(&self, other: Estimate, rate: f64, horizon: f64) -> bool {
        self.regret >= self.lost && (rate - other.rate) * horizon > 2.0 * other.change
    }

    /// Also sets the trial's stake.
    fn should_try_tree(&mut self, tree: Estimate, rate: f64, horizon: f64) -> bool {
        let (gain, least_stake) = ((rate - tree.rate) * horizon, least_stake(tree));
        let advance = (ADVANCE_SHARE * rate * horizon).min(MOST_ADVANCE)
            + (gain - LEAST_SAVING * rate * horizon).min(MOST_HOPED);
        let allowance = self.regret + advance - self.lost - 2.0 * tree.change;
        self.stake = least_stake.max(allowance);
        let is_promising = self.failed_trials == 0 && tree.rate < rate / 2.0;
        is_promising && gain > tree.change
            || allowance >= self.lost.max(least_stake) && gain + advance > least_stake
    }

    fn should_leave_tree(
        &mut self,
        tiles: Estimate,
        rate: f64,
        pending: f64,
        horizon: f64,
    ) -> bool {
        self.stake = self.stake.max(least_stake(tiles));
        let stakes = if rate < NEARLY_AHEAD * tiles.rate { NEARLY_AHEAD } else { 1.0 };
        self.regret - tiles.rate * pending > stakes * self.stake
            && (rate - tiles.rate) * horizon > tiles.change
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

    pub(super) fn time_to_look(&self) -> f64 {
        let interval = (self.look_time / LOOK_SHARE).max(self.age / AGE_PER_LOOK).max(FIRST_LOOK);
        interval - self.since_look.seconds
    }

    /// The time that one of HashLife's jumps should take. Longer ones are more efficient, but no
    /// change is possible before their end.
    pub(super) fn jump_time(&self) -> f64 {
        ((self.stake - self.regret_now()).max(self.stake) + self.age) / 4.0
    }
}

fn least_stake(other: Estimate) -> f64 {
    TRIAL_CHANGES * other.change + LEAST_TRIAL
}

impl Universe {
    /// Whether the grid and the options leave two engines to choose from.
    pub(super) fn has_choice(&self) -> bool {
        self.options().engine == Engine::Auto
            && (self.grid().bounds().is_some() || self.grid() == Grid::INFINITE)
    }

    /// Looks at the pattern if that is due, and changes the engine if that pays with `left`
    /// generations of the step to go.
    pub(super) fn choose_engine(&mut self, left: u64) {
        let Some(rate) = self.rate_if_look_is_due() else { return };
        let (other, look_time) = self.timed(0.0, |it| it.estimate_other_engine(rate));
        let (engine, pending) = (self.engine(), self.pending_generations());
        let other = other.map(|other| self.choice.with_trust(other, rate));
        self.choice.note_look(engine, other, look_time);
        let Some(other) = other else { return };
        // A caller who takes short steps is likely to run as many generations again.
        let horizon = (left as f64).max(self.choice.earlier_generations);
        let is_worth_it = match (engine, other.target) {
            (Engine::HashLife, _) => self.choice.should_leave_tree(other, rate, pending, horizon),
            (_, Target::Tree) => self.choice.should_try_tree(other, rate, horizon),
            _ => self.choice.should_change(other, rate, horizon),
        };
        if is_worth_it {
            self.change_engine(other);
        }
    }

    /// The generations of an unfinished jump. A tree is judged as if that were about to end.
    fn pending_generations(&self) -> f64 {
        self.as_tree().map_or(0.0, |tree| tree.jump_length() as f64)
    }

    /// The present engine's seconds for each generation, if it is time for a look.
    fn rate_if_look_is_due(&self) -> Option<f64> {
        let (choice, pending) = (&self.choice, self.pending_generations());
        let Stretch { seconds, generations } = choice.since_look;
        let is_due = match (&self.state, choice.other) {
            (State::Tree(_), None) => true,
            (State::Tree(_), Some(Some(other)))
                if choice.regret_now() - other.rate * pending > choice.stake =>
            {
                choice.look_time < DOUBTFUL_LOOK_SHARE * seconds
            }
            (State::Tree(_), _) => choice.time_to_look() <= 0.0 && seconds > choice.age / 4.0,
            // The first steps of many new tiles take as long as making a tree of them does.
            (State::Sparse(plane), None) if generations == 0.0 && choice.lost == 0.0 => {
                let rate = USUAL_SECONDS * costs::of_visit(&plane.logic) * plane.tiles() as f64;
                return (rate > FIRST_LOOK && plane.grid == Grid::INFINITE).then_some(rate);
            }
            _ => choice.time_to_look() <= 0.0,
        };
        is_due.then(|| (choice.unfinished + seconds) / (generations + pending).max(1.0))
    }

    fn change_engine(&mut self, Estimate { target, change, .. }: Estimate) {
        let from = self.engine();
        // A change that does not fit the memory leaves the engine as it is.
        let (_, seconds) = self.timed(change, |universe| match target {
            Target::Board => universe.make_dense(),
            Target::Table => universe.make_table(),
            Target::Tiles => universe.make_sparse(),
            Target::Tree => universe.make_tree(),
        });
        self.choice.note_change(from, seconds);
        self.choice.warm_up = if self.engine() == Engine::Sparse { WARM_UP } else { 0 };
    }
}
