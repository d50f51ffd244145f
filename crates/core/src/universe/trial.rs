//! Choosing between the sparse engine and HashLife on the infinite plane.
//!
//! The sparse engine's cost per generation is known. HashLife's is not known until it is tried. So
//! a *trial* gives the tree a *budget*: a small share of the estimated cost of the whole run. The
//! tree's work is subtracted from that, and for each generation that it makes, what the sparse
//! engine would have spent is added. The tree stays in use while the balance is positive. All costs
//! are counted, and none is timed.

use super::step::SLICE_COST;
use super::{State, Universe, costs};
use crate::engine::sparse::{TILE_BYTES, VISITS_PER_GENERATION};
use crate::{Error, Tree};

/// All failed trials together may waste this fraction of the run's cost.
const MAX_WASTED_SHARE: f64 = 0.06;

/// A trial starts with this fraction of what may still be wasted.
const INITIAL_SHARE: f64 = 0.7;
/// It gets the rest too if the tree costs at most this many times as much as the sparse engine.
const PROMISING_RATIO: f64 = 2.5;

/// The cost of the rest of a run is only an estimate. So a budget is at most the sum of this, half
/// of what the run cost before the trial, and the cost of a few conversions.
const BASE_BUDGET: f64 = 2e7;

/// The cost per generation counts as rising if it is this many times its average so far.
const RISING_RATIO: f64 = 1.4;
/// If it is rising, the rest of the run is estimated at up to this many times the present cost.
const MAX_GROWTH: f64 = 1.8;

/// A trial needs a budget of at least this, plus the cost of `MIN_CONVERSIONS` conversions, since
/// the first jumps of a chaotic pattern cost as much as several conversions. A conversion is
/// the change of engine, there and back.
const MIN_BUDGET: f64 = 3e5;
const MIN_CONVERSIONS: f64 = 4.0;

/// If a pattern fills the plane, the cost of converting it grows faster than the budget. So once
/// the conversions cost this many times `MIN_BUDGET`, half the usual budget is enough for a first
/// trial.
const EARLY_TRIAL_RATIO: f64 = 1.0;

/// The cost of moving a tile to a tree, and back.
const TO_TREE_COST: f64 = 500.0;
const FROM_TREE_COST: f64 = 500.0;

/// The highest balance that a tree can build up, unless its budget was higher. So it leaves soon
/// after a pattern turns chaotic.
const MAX_BALANCE: f64 = 2.5e9;

/// The sparse engine's tile visits per generation: estimated for each leaf that changes, and at
/// most for each tile that has a live cell.
const VISITS_PER_LEAF: f64 = 2.0;
const VISITS_PER_TILE: f64 = 1.5;

/// The cost of finding out whether one distinct leaf changes.
const ESTIMATE_COST: f64 = 300.0;

/// While its balance is positive, the tree works for this many times the cost of an estimate before
/// it makes the next.
const ESTIMATE_INTERVAL: f64 = 32.0;

/// The first slices are this short, so that a trial can come early.
const MIN_SLICE_COST: f64 = 5e4;

#[derive(Clone, Debug, Default)]
pub(super) struct Trial {
    /// The generations so far, and their cost on either engine.
    generations: f64,
    spent: f64,
    /// The cost that failed trials have wasted.
    wasted: f64,
    /// The next trial waits until `spent` has reached this.
    due: f64,
    /// The tree's account, while HashLife is in use.
    account: Option<Account>,
}

/// How the tree's cost compares with what the sparse engine would have spent.
#[derive(Clone, Copy, Debug)]
struct Account {
    budget: f64,
    /// The cost of all that the tree has done.
    worked: f64,
    /// The balance when the last estimate was made.
    opening_balance: f64,
    estimate: SparseEstimate,
    /// The generations since that estimate, and their cost.
    generations: f64,
    cost: f64,
}

impl Account {
    fn new(budget: f64, balance: f64, estimate: SparseEstimate) -> Self {
        let opening_balance = balance.min(budget.max(MAX_BALANCE));
        Self { budget, worked: 0.0, opening_balance, estimate, generations: 0.0, cost: 0.0 }
    }

    fn balance(&self) -> f64 {
        self.opening_balance + self.generations * self.estimate.sparse_cost - self.cost
    }
}

/// An estimate of what the pattern would take on the sparse engine.
#[derive(Clone, Copy, Debug)]
struct SparseEstimate {
    /// The cost per generation.
    sparse_cost: f64,
    tiles: f64,
    /// The cost of making this estimate.
    cost: f64,
}

impl SparseEstimate {
    fn of(tree: &Tree) -> Self {
        let ((active, distinct), tiles) = (tree.activity(), tree.tiles() as f64);
        let visits = (VISITS_PER_LEAF * active as f64).min(VISITS_PER_TILE * tiles);
        let sparse_cost = costs::of_visit(&tree.logic) * (visits + VISITS_PER_GENERATION as f64);
        Self { sparse_cost, tiles, cost: ESTIMATE_COST * (distinct + 16) as f64 }
    }
}

impl Trial {
    fn is_rising(&self, sparse_cost: f64) -> bool {
        self.generations > 32.0 && sparse_cost * self.generations > RISING_RATIO * self.spent
    }

    /// The budget for a trial, if a generation costs `sparse_cost` on the sparse engine, `left`
    /// generations remain, and changing the engine costs `conversion`.
    fn budget(&self, sparse_cost: f64, left: u64, conversion: f64) -> f64 {
        // A cost that is above its average so far is assumed to keep rising for a while.
        let growth = if self.is_rising(sparse_cost) {
            (1.0 + left as f64 / self.generations / 2.0).min(MAX_GROWTH)
        } else {
            1.0
        };
        let allowance =
            MAX_WASTED_SHARE * (self.spent + growth * sparse_cost * left as f64) - self.wasted;
        let before = self.spent - self.account.map_or(0.0, |account| account.worked);
        INITIAL_SHARE
            * allowance.min(before / 2.0 + BASE_BUDGET + 2.0 * MIN_CONVERSIONS * conversion)
    }

    /// Records that the tree was given up, because it was slower or ran out of memory.
    pub(super) fn give_up_tree(&mut self) {
        let budget = self.account.take().map_or(0.0, |it| it.budget - it.balance().min(0.0));
        self.wasted += budget;
        self.due = 2.0 * self.spent + budget;
    }
}

impl Universe {
    /// Advances by a slice, and then changes the engine if the other is likely to be faster.
    pub(super) fn advance_infinite(&mut self, end: u64) -> Result<(), Error> {
        let (first, cost) = (self.generation(), self.cost());
        if let (State::Tree(tree), None) = (&self.state, &self.trial.account) {
            // The universe started as a tree, so add the cost of leaving it to the budget.
            let estimate = SparseEstimate::of(tree);
            let conversion = FROM_TREE_COST * estimate.tiles;
            let budget = self.trial.budget(estimate.sparse_cost, end - first, conversion).max(0.0)
                + conversion;
            self.trial.account = Some(Account::new(budget, budget, estimate));
        }
        let jump_cost = match &self.trial.account {
            Some(account) => (account.balance().max(account.budget) + account.worked) / 4.0,
            None => self.trial.spent / 4.0,
        };
        let jump_cost = jump_cost.max(MIN_SLICE_COST) as u64;
        self.advance_slice(end, jump_cost.min(SLICE_COST), jump_cost)?;

        let (generations, cost) = ((self.generation() - first) as f64, (self.cost() - cost) as f64);
        self.trial.generations += generations;
        self.trial.spent += cost;
        if let Some(account) = &mut self.trial.account {
            account.generations += generations;
            account.cost += cost;
            account.worked += cost;
        }
        // Decide nothing in the middle of a jump.
        match self.state {
            _ if generations == 0.0 => {}
            State::Tree(_) => self.reconsider_tree(end),
            _ => self.consider_tree(cost / generations, end),
        }
        Ok(())
    }

    fn cost(&self) -> u64 {
        match &self.state {
            State::Dense(_) => 0,
            State::Sparse(plane) => (plane.work as f64 * costs::of_visit(&plane.logic)) as u64,
            State::Tree(tree) => tree.cost,
        }
    }

    /// Starts a trial if one is due and its budget would be large enough.
    fn consider_tree(&mut self, sparse_cost: f64, end: u64) {
        let State::Sparse(plane) = &self.state else { return };
        let tiles = plane.tiles() as f64;
        let conversion = (TO_TREE_COST + FROM_TREE_COST) * tiles;
        let budget = self.trial.budget(sparse_cost, end - self.generation(), conversion);
        let min_budget = MIN_CONVERSIONS * conversion + MIN_BUDGET;
        let early = self.trial.wasted == 0.0
            && self.trial.is_rising(sparse_cost)
            && MIN_CONVERSIONS * conversion > EARLY_TRIAL_RATIO * MIN_BUDGET
            && budget >= min_budget / 2.0;
        if self.trial.spent >= self.trial.due && (budget >= min_budget || early) {
            let budget = budget.max(min_budget);
            self.trial.account = Some(Account::new(
                budget,
                budget - conversion,
                SparseEstimate { sparse_cost, tiles, cost: ESTIMATE_COST * tiles },
            ));
            if self.make_tree().is_err() {
                self.trial.give_up_tree();
            }
        }
    }

    /// Updates the tree's account when that is due, and returns to the sparse engine if it is
    /// overdrawn.
    fn reconsider_tree(&mut self, end: u64) {
        let (State::Tree(tree), Some(old)) = (&self.state, self.trial.account) else { return };
        let interval = (ESTIMATE_INTERVAL * old.estimate.cost).max(self.trial.spent / 4.0);
        if old.balance() >= 0.0 && old.cost < interval {
            return;
        }
        let estimate @ SparseEstimate { sparse_cost, tiles, .. } = SparseEstimate::of(tree);
        // Assume that the sparse cost has changed linearly since the last estimate.
        let earned = old.generations * (sparse_cost - old.estimate.sparse_cost) / 2.0;
        let (mut budget, mut balance) = (old.budget, old.balance() + earned - estimate.cost);
        let (left, conversion, tree_cost) =
            (end - tree.generation, FROM_TREE_COST * tiles, old.cost / old.generations);
        // Continuing is cheaper than a later trial, which would start with empty memos.
        if balance < 0.0 && tree_cost < PROMISING_RATIO * sparse_cost {
            budget = budget.max(self.trial.budget(sparse_cost, left, conversion) / INITIAL_SHARE);
            balance += budget - old.budget;
        }
        if balance < 0.0 {
            // A caller who takes short steps is likely to run as many generations again.
            let gain = (tree_cost - sparse_cost) * (left as f64).max(self.trial.generations);
            // Even a failed conversion drops the memos, so check that the tiles have room to grow.
            let room = 2.0 * TILE_BYTES as f64 * tiles <= self.options().memory_limit() as f64;
            if gain > conversion && room && self.make_sparse().is_ok() {
                return self.trial.give_up_tree();
            }
            balance = (ESTIMATE_INTERVAL / 4.0 * estimate.cost).max(old.worked / 8.0);
        }
        self.trial.account =
            Some(Account { worked: old.worked, ..Account::new(budget, balance, estimate) });
    }
}
