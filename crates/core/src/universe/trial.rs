//! Choosing between the sparse engine and HashLife on the infinite plane.
//!
//! The sparse engine's cost for a generation, its *price*, is known. HashLife's is not known until
//! it is tried. So a *trial* gives it a *stake*: a small share of what the whole run would cost.
//! The tree pays for its work out of that, and earns the price of each generation that it makes.
//! It stays for as long as it has something left. All costs are counted, and none is timed.

use super::step::SLICE;
use super::{State, Universe, costs};
use crate::engine::sparse::{TILE_BYTES, VISITS_PER_GENERATION};
use crate::{Error, Tree};

/// The trials together may lose this share of the run's cost.
const SHARE: f64 = 0.06;

/// A trial starts with this part of what is left of that. It gets the rest if its generations cost
/// no more than so many times their price.
const FIRST_PART: f64 = 0.7;
const PROMISING: f64 = 2.5;

/// The price of the rest of a run is only a guess. So however high it is, a stake is no more than
/// half of what the run cost before the trial, and this, and a few conversions.
const FIRST_STAKE: f64 = 2e7;

/// A price so many times its average is rising, and the rest of the run may average so many times it.
const RISING: f64 = 1.4;
const MOST_GROWTH: f64 = 1.8;

/// The least stake with which a tree could show anything: this, and the cost of so many conversions,
/// since the first leaps of a chaotic pattern cost several.
const LEAST_STAKE: f64 = 3e5;
const LEAST_CONVERSIONS: f64 = 4.0;

/// A pattern that fills the plane grows dearer to convert faster than its stake grows. So once its
/// conversions are this part of the least stake, half the stake is enough for a first trial.
const LAST_CHANCE: f64 = 1.0;

/// The cost of moving a tile to a tree, and back.
const TO_TREE: f64 = 500.0;
const FROM_TREE: f64 = 500.0;

/// The most that a tree can save up, unless its stake was more. Chaos soon uses this up.
const MOST_SAVINGS: f64 = 2.5e9;

/// The sparse engine's visits in a generation, for each leaf that changes, and at the most for each
/// tile with life in it.
const VISITS_PER_LEAF: f64 = 2.0;
const VISITS_PER_TILE: f64 = 1.5;

/// The cost of finding out whether one distinct leaf changes.
const QUOTE_COST: f64 = 300.0;

/// The tree works so many times as long as a quote takes before the next, unless it is losing.
const QUOTE_INTERVAL: f64 = 32.0;

/// The first slices are this short, so that a trial can come early.
const LEAST_SLICE: f64 = 5e4;

#[derive(Clone, Debug, Default)]
pub(super) struct Trial {
    /// The generations so far, and their cost on either engine.
    generations: f64,
    spent: f64,
    /// What the trials have lost.
    lost: f64,
    /// What the run must have cost before the next.
    due: f64,
    /// The tree's, while it is at work.
    account: Option<Account>,
}

#[derive(Clone, Copy, Debug)]
struct Account {
    stake: f64,
    /// The cost of all that the tree has done.
    worked: f64,
    /// What was left at the last quote.
    savings: f64,
    quote: Quote,
    /// The generations since, and their cost.
    generations: f64,
    cost: f64,
}

impl Account {
    fn new(stake: f64, savings: f64, quote: Quote) -> Self {
        let savings = savings.min(stake.max(MOST_SAVINGS));
        Self { stake, worked: 0.0, savings, quote, generations: 0.0, cost: 0.0 }
    }

    fn balance(&self) -> f64 {
        self.savings + self.generations * self.quote.price - self.cost
    }
}

/// What the pattern would take on the sparse engine.
#[derive(Clone, Copy, Debug)]
struct Quote {
    price: f64,
    tiles: f64,
    /// The cost of finding that out.
    cost: f64,
}

impl Quote {
    fn of(tree: &Tree) -> Self {
        let ((active, distinct), tiles) = (tree.activity(), tree.tiles() as f64);
        let visits = (VISITS_PER_LEAF * active as f64).min(VISITS_PER_TILE * tiles);
        let price = costs::of_visit(&tree.logic) * (visits + VISITS_PER_GENERATION as f64);
        Self { price, tiles, cost: QUOTE_COST * (distinct + 16) as f64 }
    }
}

impl Trial {
    fn is_rising(&self, price: f64) -> bool {
        self.generations > 32.0 && price * self.generations > RISING * self.spent
    }

    /// The stake for a pattern at this price, with so many generations to go.
    fn stake(&self, price: f64, left: u64, conversion: f64) -> f64 {
        // A price that is above its average so far is taken to go on rising for a while.
        let growth = if self.is_rising(price) {
            (1.0 + left as f64 / self.generations / 2.0).min(MOST_GROWTH)
        } else {
            1.0
        };
        let allowance = SHARE * (self.spent + growth * price * left as f64) - self.lost;
        let before = self.spent - self.account.map_or(0.0, |account| account.worked);
        FIRST_PART
            * allowance.min(before / 2.0 + FIRST_STAKE + 2.0 * LEAST_CONVERSIONS * conversion)
    }

    /// Ends a trial that was lost, or a stay that memory cut short.
    pub(super) fn close(&mut self) {
        let stake = self.account.take().map_or(0.0, |it| it.stake - it.balance().min(0.0));
        self.lost += stake;
        self.due = 2.0 * self.spent + stake;
    }
}

impl Universe {
    /// Advances by a slice, and then changes the engine if the other is likely to be faster.
    pub(super) fn slice_of_plane(&mut self, end: u64) -> Result<(), Error> {
        let (first, cost) = (self.generation(), self.cost());
        if let (State::Tree(tree), None) = (&self.state, &self.trial.account) {
            // The tree was there first, so leaving it is the change that must be paid for.
            let quote = Quote::of(tree);
            let conversion = FROM_TREE * quote.tiles;
            let stake =
                self.trial.stake(quote.price, end - first, conversion).max(0.0) + conversion;
            self.trial.account = Some(Account::new(stake, stake, quote));
        }
        let patience = match &self.trial.account {
            Some(account) => (account.balance().max(account.stake) + account.worked) / 4.0,
            None => self.trial.spent / 4.0,
        };
        let patience = patience.max(LEAST_SLICE) as u64;
        self.slice(end, patience.min(SLICE), patience)?;

        let (generations, cost) = ((self.generation() - first) as f64, (self.cost() - cost) as f64);
        self.trial.generations += generations;
        self.trial.spent += cost;
        if let Some(account) = &mut self.trial.account {
            account.generations += generations;
            account.cost += cost;
            account.worked += cost;
        }
        // A leap is judged only when it is over.
        match self.state {
            _ if generations == 0.0 => {}
            State::Tree(_) => self.judge_tree(end),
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

    fn consider_tree(&mut self, price: f64, end: u64) {
        let State::Sparse(plane) = &self.state else { return };
        let tiles = plane.tiles() as f64;
        let conversion = (TO_TREE + FROM_TREE) * tiles;
        let stake = self.trial.stake(price, end - self.generation(), conversion);
        let least = LEAST_CONVERSIONS * conversion + LEAST_STAKE;
        let last_chance = self.trial.lost == 0.0
            && self.trial.is_rising(price)
            && LEAST_CONVERSIONS * conversion > LAST_CHANCE * LEAST_STAKE
            && stake >= least / 2.0;
        if self.trial.spent >= self.trial.due && (stake >= least || last_chance) {
            let stake = stake.max(least);
            self.trial.account = Some(Account::new(
                stake,
                stake - conversion,
                Quote { price, tiles, cost: QUOTE_COST * tiles },
            ));
            if self.make_tree().is_err() {
                self.trial.close();
            }
        }
    }

    fn judge_tree(&mut self, end: u64) {
        let (State::Tree(tree), Some(old)) = (&self.state, self.trial.account) else { return };
        let interval = (QUOTE_INTERVAL * old.quote.cost).max(self.trial.spent / 4.0);
        if old.balance() >= 0.0 && old.cost < interval {
            return;
        }
        let quote @ Quote { price, tiles, .. } = Quote::of(tree);
        // The price is taken to have changed steadily.
        let earned = old.generations * (price - old.quote.price) / 2.0;
        let (mut stake, mut savings) = (old.stake, old.balance() + earned - quote.cost);
        let (left, conversion, rate) =
            (end - tree.generation, FROM_TREE * tiles, old.cost / old.generations);
        // Going on is cheaper than a new trial, which would have to learn everything again.
        if savings < 0.0 && rate < PROMISING * price {
            stake = stake.max(self.trial.stake(price, left, conversion) / FIRST_PART);
            savings += stake - old.stake;
        }
        if savings < 0.0 {
            // A caller who takes short steps is likely to go on for as long again.
            let gain = (rate - price) * (left as f64).max(self.trial.generations);
            // The tiles need room to grow, and the tree forgets all when it tries to leave.
            let room = 2.0 * TILE_BYTES as f64 * tiles <= self.options().memory_limit() as f64;
            if gain > conversion && room && self.make_sparse().is_ok() {
                return self.trial.close();
            }
            savings = (QUOTE_INTERVAL / 4.0 * quote.cost).max(old.worked / 8.0);
        }
        self.trial.account =
            Some(Account { worked: old.worked, ..Account::new(stake, savings, quote) });
    }
}
