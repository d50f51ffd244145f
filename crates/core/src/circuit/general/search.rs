//! Finding a short list of gates for a rule.
//!
//! The task is always to make a signal that tells two sets of cases apart, its *sides*: 1 on one and
//! 0 on the other, either way round. If up to three signals of the pool do that together, a gate or
//! two on them is the answer. If not, a *selector* cuts the cases in half. One half is solved, then
//! the other, and a gate or two joins them. The smaller a part, the fewer cases it cares about, and
//! the more likely it is that signals made for other parts happen to fit.
//!
//! The choices are greedy and partly random, so the search is repeated and the shortest list kept.
//! Its effort is counted and its seed is fixed, so a rule always gets the same list.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use super::list::{Gate, GateList, GateSet, Operator, Signal};
use super::network::{Function, Network, Set};
use super::starts::{self, CELLS};
use crate::cells::bits;
use crate::rule::table::{CASES, Table};
use crate::rule::{Counts, Neighbourhood};

/// Estimated nanoseconds, which are charged to the search's budget: the fixed cost of a subproblem, of
/// one step of filtering candidates, and of checking one candidate.
const PART_EFFORT: u64 = 3000;
const SIFT_EFFORT: u64 = 20;
const CHECK_EFFORT: u64 = 160;

/// Only the first signals of the pool are tried as selectors. Later ones are seldom better.
const SELECTORS: usize = 24;

/// About the information that one gate supplies, in bits.
const GATE_BITS: f32 = 5.0;

/// The pairs of cases, one from each side, that candidates must tell apart before they are checked.
const SAMPLES: usize = 64;

/// The most candidates that are checked for one part.
const MOST_CHECKS: usize = 100;

/// Tries each set of starting signals once, and then the best one again until `effort` is spent.
pub(super) fn gates_for(rule: Table, set: GateSet, effort: u64) -> GateList {
    let around = Neighbourhood::of(rule);
    let mut network = Network::new(set);
    let sums = starts::count(&mut network, around);
    let starts = if Counts::exactly(rule, around).is_some() {
        vec![sums]
    } else {
        // Starting signals may cost more gates than they save. The sums help if the rule is
        // nearly Life-like.
        let mut starts = vec![CELLS.to_vec(), [&CELLS[..], &sums[1..]].concat()];
        starts.extend(rule.is_isotropic().then(|| starts::arrangement(&mut network)));
        starts
    };
    let starts: Vec<_> = starts.iter().map(|pool| Search::new(network.clone(), pool)).collect();

    let attempt = |start: usize, seed: u64| starts[start].clone().run(rule, seed);
    let firsts: Vec<_> = (0..starts.len()).map(|start| attempt(start, 0)).collect();
    let mut spent: u64 = firsts.iter().map(|(_, effort)| effort).sum();
    let lists = firsts.into_iter().map(|(list, _)| list).enumerate();
    let (start, mut best) = lists.min_by_key(|(_, list)| list.size()).expect("there is a start");
    let mut seed = 0;
    while spent < effort && best.size() > 1 {
        seed += 1;
        let (list, effort) = attempt(start, seed);
        spent += effort;
        best = std::cmp::min_by_key(best, list, GateList::size);
    }
    best
}

#[derive(Clone)]
struct Search {
    network: Network,
    /// One case for each combination of values that the first signals of the pool can have.
    cases: Table,
    random: SplitMix64,
    /// How much chance may sway the choice of a selector.
    randomness: f32,
    effort: u64,
}

impl Search {
    fn new(mut network: Network, pool: &[Signal]) -> Self {
        pool.iter().for_each(|&signal| network.share(signal, !Table::EMPTY));
        let mut seen = vec![false; 1 << pool.len()];
        let cases = Table::from_fn(|case| {
            !std::mem::replace(&mut seen[network.values[case] as usize], true)
        });
        Self {
            network,
            cases,
            random: SplitMix64::seed_from_u64(0),
            randomness: 0.0,
            effort: PART_EFFORT,
        }
    }

    /// A list for the rule, and the effort that it took. Seed 0 is the greediest.
    fn run(mut self, rule: Table, seed: u64) -> (GateList, u64) {
        self.random = SplitMix64::seed_from_u64(seed);
        self.randomness = (seed % 4) as f32 * 0.1;
        let solved = self.solve(rule, self.cases);
        let network = &mut self.network;
        let mut output =
            solved.unwrap_or_else(|| network.add(Gate::Two(Operator::Xor, [CELLS[4]; 2])));
        if rule.get(0) {
            let ones = network.add(Gate::Ones);
            output = network.add(Gate::Two(Operator::Xor, [output, ones]));
        }
        assert_eq!(network.tables[output], rule, "the gates compute another rule");
        (GateList::needed(&network.gates, output), self.effort)
    }

    /// A signal that equals `target`, or its complement, in these cases. None if that is constant.
    fn solve(&mut self, target: Table, cases: Table) -> Option<Signal> {
        let sides = [cases & !target, cases & target];
        if sides.iter().any(|side| side.is_empty()) {
            return None;
        }
        self.effort += PART_EFFORT;
        let function = self.look_in_pool(sides).unwrap_or_else(|| self.divide(target, cases));
        Some(self.network.build(function, self.cases))
    }

    fn divide(&mut self, target: Table, cases: Table) -> Function {
        let (selector, [first, second]) = self.halves(target, cases);
        let inputs = match self.solve(target, first) {
            None => {
                let rest = self.solve(target, second).unwrap_or(selector);
                // A three-input gate can take in one that has only two.
                match self.network.gates[rest] {
                    Gate::Three(_, [a, b, c]) if b == c => [selector, a, b],
                    _ => [selector, rest, rest],
                }
            }
            Some(guess) => {
                let (target, cases) = self.remainder(target, guess, [first, second]);
                [selector, guess, self.solve(target, cases).unwrap_or(guess)]
            }
        };
        let sides = [cases & !target, cases & target];
        self.network.function(inputs, sides).expect("the halves decide the whole")
    }

    /// The selector that leaves the least to find out, and the halves that it makes, the easier first.
    fn halves(&mut self, target: Table, cases: Table) -> (Signal, [Table; 2]) {
        let (all, all_ones) = (cases.len(), (cases & target).len());
        let mut best = (f32::INFINITY, 0, false);
        for &selector in self.network.pool.iter().take(SELECTORS) {
            let half = cases & self.network.tables[selector];
            let (size, ones) = (half.len(), (half & target).len());
            let (on, off) = (information(ones, size), information(all_ones - ones, all - size));
            let chance = self.random.next_u32() as f32 / u32::MAX as f32;
            let score = (on + off + 1.0) * (1.0 + self.randomness * chance);
            if 0 < size && size < all && score < best.0 {
                best = (score, selector, on < off);
            }
        }
        let (_, selector, on_first) = best;
        let on = cases & self.network.tables[selector];
        (selector, if on_first { [on, cases ^ on] } else { [cases ^ on, on] })
    }

    /// What is left to solve in the second half, given the signal that solves the first.
    fn remainder(
        &self,
        target: Table,
        guess: Signal,
        [first, second]: [Table; 2],
    ) -> (Table, Table) {
        let guess = self.network.tables[guess];
        let errors =
            if ((guess ^ target) & first).is_empty() { guess ^ target } else { !guess ^ target };
        // Where one of its values is never wrong, the guess needs no correction.
        let doubtful = [second & guess, second & !guess]
            .into_iter()
            .filter(|&part| !(part & errors).is_empty());
        let corrections = (errors, doubtful.fold(Table::EMPTY, |all, part| all | part));
        // Choosing between two signals takes three two-input gates, and correcting one only two.
        let extra = if self.network.set == GateSet::TwoInputs { GATE_BITS } else { 0.0 };
        let left =
            |(target, cases): (Table, Table)| information((target & cases).len(), cases.len());
        if left((target, second)) + extra < left(corrections) {
            (target, second)
        } else {
            corrections
        }
    }

    /// The cheapest function of up to three signals of the pool that tells the sides apart.
    fn look_in_pool(&mut self, sides: [Table; 2]) -> Option<Function> {
        let (mut values, mut count) = ([0; CASES], 0);
        for side in sides {
            for case in side.cases() {
                values[count] = self.network.values[case];
                count += 1;
            }
        }
        let values = values[..count].split_at(sides[0].len() as usize);
        let mut pick = |side: &[Set]| side[self.random.next_u32() as usize % side.len()];
        // For each pair of cases, the signals that differ between them.
        let samples: [Set; SAMPLES] = std::array::from_fn(|_| pick(values.0) ^ pick(values.1));
        let mut sieve = Sieve { network: &self.network, sides, best: None, checks: 0, sifts: 0 };
        for signals in 1..=3 {
            sieve.choose(&samples, !0, [0; 3], signals, signals);
        }
        self.effort += sieve.sifts * SIFT_EFFORT + sieve.checks as u64 * CHECK_EFFORT;
        sieve.best
    }
}

/// The bits that it takes to say which `ones` of `cases` cases are 1.
fn information(ones: u32, cases: u32) -> f32 {
    let weight = |count: u32| count as f32 * (count.max(1) as f32).log2();
    weight(cases) - weight(ones) - weight(cases - ones)
}

/// Finds a few signals of the pool of which at least one differs in every sampled pair of cases.
struct Sieve<'a> {
    network: &'a Network,
    sides: [Table; 2],
    best: Option<Function>,
    checks: usize,
    sifts: u64,
}

impl Sieve<'_> {
    /// Chooses the last `left` of `count` signals, for the pairs that are not yet told apart.
    fn choose(
        &mut self,
        pairs: &[Set],
        mut allowed: Set,
        mut chosen: [Signal; 3],
        count: usize,
        left: usize,
    ) {
        let least_gates =
            if self.network.set == GateSet::TwoInputs { count - 1 } else { count.min(2) - 1 };
        let done = |sieve: &Self| {
            sieve.checks >= MOST_CHECKS || sieve.best.is_some_and(|best| best.gates <= least_gates)
        };
        let options = match left {
            1 => common(pairs, 0, allowed),
            _ => pairs
                .iter()
                .map(|pair| pair & allowed)
                .min_by_key(|pair| pair.count_ones())
                .unwrap_or(0),
        };
        for option in bits::ones(options) {
            if done(self) {
                return;
            }
            allowed &= !(1 << option);
            chosen[count - left..].fill(self.network.pool[option]);
            self.sifts += 1;
            match left {
                1 => self.check(chosen),
                2 => {
                    for last in bits::ones(common(pairs, 1 << option, allowed) & self.whole_pool())
                    {
                        chosen[count - 1..].fill(self.network.pool[last]);
                        self.check(chosen);
                    }
                }
                _ => {
                    let (mut rest, mut length) = ([0; SAMPLES], 0);
                    for &pair in pairs {
                        rest[length] = pair;
                        length += usize::from(pair >> option & 1 == 0);
                    }
                    self.sifts += 10;
                    self.choose(&rest[..length], allowed, chosen, count, left - 1);
                }
            }
        }
    }

    fn whole_pool(&self) -> Set {
        bits::low(self.network.pool.len())
    }

    fn check(&mut self, inputs: [Signal; 3]) {
        self.checks += 1;
        let found = self.network.function(inputs, self.sides);
        self.best = self.best.into_iter().chain(found).min_by_key(|function| function.gates);
    }
}

/// The allowed signals that differ in every pair in which the chosen one does not.
#[inline]
fn common(pairs: &[Set], chosen: Set, mut allowed: Set) -> Set {
    for pairs in pairs.chunks(16) {
        for pair in pairs {
            allowed &= if pair & chosen == 0 { *pair } else { !0 };
        }
        if allowed == 0 {
            break;
        }
    }
    allowed
}
