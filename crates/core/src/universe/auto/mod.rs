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
//!
//! [`choice`] keeps those accounts. [`edit`] changes the engine for an edit, and [`repeat`] skips
//! whole periods.

mod choice;
mod edit;
mod estimate;
pub(super) mod repeat;
mod sample;
#[cfg(test)]
mod tests;

pub(super) use self::choice::Choice;
use self::choice::FIRST_LOOK;
use self::estimate::{Estimate, Target};
use super::pace::USUAL_SECONDS;
use super::{State, Universe, costs};
use crate::{Engine, Grid};

/// The generations in which every new tile is visited, and most sleeping ones fall asleep.
const WARM_UP: u64 = 4;

impl Universe {
    /// Whether the grid and the options leave two engines to choose from.
    pub(super) fn has_choice(&self) -> bool {
        self.options().engine == Engine::Auto
            && (self.grid().bounds().is_some() || self.grid() == Grid::INFINITE)
    }

    /// Looks at the pattern if that is due, and changes the engine if that pays with `left`
    /// generations of the step to go.
    pub(super) fn choose_engine(&mut self, left: u64) {
        // A tree is judged as if its unfinished jump were about to end.
        let pending = self.as_tree().map_or(0.0, |tree| tree.jump_length() as f64);
        let engine = self.engine();
        let due = self.choice.rate_if_due(engine, pending);
        let Some(rate) = due.or_else(|| self.rate_of_large_new_plane()) else { return };
        let (other, look_time) = self.timed(0.0, |it| it.estimate_other_engine(rate));
        let other = other.map(|other| self.choice.with_trust(other, rate));
        self.choice.note_look(engine, other, look_time);
        let Some(other) = other else { return };
        let horizon = self.choice.horizon(left);
        let is_worth_it = match (engine, other.target) {
            (Engine::HashLife, _) => self.choice.should_leave_tree(other, rate, pending, horizon),
            (_, Target::Tree) => self.choice.should_try_tree(other, rate, horizon),
            _ => self.choice.should_change(other, rate, horizon),
        };
        if is_worth_it {
            self.change_engine(other);
        }
    }

    /// The first steps of many new tiles take as long as making a tree of them does. So such a plane
    /// gets a look before its first step, with this guess at its seconds for each generation.
    fn rate_of_large_new_plane(&self) -> Option<f64> {
        let (State::Sparse(plane), true) = (&self.state, self.choice.is_new()) else { return None };
        let rate = USUAL_SECONDS * costs::of_visit(&plane.logic) * plane.tiles() as f64;
        (rate > FIRST_LOOK && plane.grid == Grid::INFINITE).then_some(rate)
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
