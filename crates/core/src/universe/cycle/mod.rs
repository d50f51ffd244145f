//! Finding the cycle that a universe settles into.
//!
//! Fingerprints of past generations only *suggest* a repeat. The period and the displacement come
//! from running a copy on and comparing its cells with the original's.

mod compare;
mod history;

use std::ops::ControlFlow;

use crate::{Error, Universe};
use history::History;

/// How a universe repeats itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cycle {
    period: u64,
    displacement: (i64, i64),
    dead: bool,
}

impl Cycle {
    const DEAD: Self = Self { period: 1, displacement: (0, 0), dead: true };

    /// The least number of generations after which the same cells return. It is 1 for a still life
    /// and for a dead universe.
    pub fn period(self) -> u64 {
        self.period
    }

    /// How far the cells move in one period, as `(dx, dy)`. It is 0 along a finite side.
    pub fn displacement(self) -> (i64, i64) {
        self.displacement
    }

    /// Whether no cell is alive, and none will be born.
    pub fn is_dead(self) -> bool {
        self.dead
    }
}

/// Steps a universe until it repeats itself.
///
/// A small pattern stops at its first repeat. A large or long-lived one is sampled, and runs past
/// its first repeat by at most 128 generations plus the greater of 1,024 and an eighth of the run.
/// Any period is found. The finder keeps about a megabyte at most, and makes one copy of the
/// universe while it confirms a repeat.
///
/// ```
/// use bitlife_core::{CycleFinder, Grid, Rule, Universe};
///
/// let mut glider = Universe::new(Grid::INFINITE, Rule::LIFE)?;
/// for (x, y) in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)] {
///     glider.set(x, y, true)?;
/// }
/// let mut finder = CycleFinder::new(&glider, u64::MAX)?;
/// let cycle = finder.advance(&mut glider, 1000, || false)?.expect("a glider repeats");
/// assert_eq!((cycle.period(), cycle.displacement()), (4, (1, 1)));
/// assert_eq!(glider.generation(), 4);
/// # Ok::<(), bitlife_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CycleFinder {
    max_memory: u64,
    /// Generations stepped since the search began.
    elapsed: u64,
    history: History,
}

impl CycleFinder {
    /// Begins a search. The universe and its copy may take `max_memory` bytes together.
    ///
    /// # Errors
    /// [`Error::Memory`] if there is no room for the copy.
    pub fn new(universe: &Universe, max_memory: u64) -> Result<Self, Error> {
        // A tree or a table can make room when the time comes.
        if universe.as_tree().is_none() && !universe.is_table() {
            universe.check_room_for_copy(max_memory)?;
        }
        Ok(Self { max_memory, elapsed: 0, history: History::default() })
    }

    /// Steps `universe` by `generations`, or by fewer if it finds the cycle or `interrupted`
    /// returns true.
    ///
    /// Call it again to go on: where the search ends does not depend on how it is split into
    /// calls. Once the cycle is found, further calls return it without stepping.
    ///
    /// # Errors
    /// Those of [`Universe::step`], and [`Error::Memory`] if there is no longer room for the copy.
    pub fn advance(
        &mut self,
        universe: &mut Universe,
        generations: u64,
        interrupted: impl Fn() -> bool,
    ) -> Result<Option<Cycle>, Error> {
        let end = self.elapsed.saturating_add(generations);
        loop {
            if self.elapsed == self.history.due() {
                let Some(fingerprint) = compare::fingerprint(universe)? else {
                    return Ok(Some(Cycle::DEAD));
                };
                if let Some(gap) = self.history.generations_since(fingerprint) {
                    let cycle = self.confirm(universe, gap, &interrupted)?;
                    if cycle.is_some() || interrupted() {
                        return Ok(cycle);
                    }
                }
                self.history.record(fingerprint, || universe.population());
            }
            if self.elapsed == end || interrupted() {
                return Ok(None);
            }
            let before = universe.generation();
            let stepped = universe.step_watched(end.min(self.history.due()) - self.elapsed, |_| {
                break_if(&interrupted)
            });
            self.elapsed += universe.generation() - before;
            stepped?;
        }
    }

    /// Tries each divisor of `gap` as the period, the least first.
    fn confirm(
        &self,
        universe: &mut Universe,
        gap: u64,
        interrupted: impl Fn() -> bool,
    ) -> Result<Option<Cycle>, Error> {
        let mut copy = universe.copy_within(self.max_memory)?;
        // Only the parity matters to a rule, and a small number cannot overflow in the copy.
        let start = universe.generation() % 2;
        copy.set_generation(start);
        for period in divisors(gap) {
            copy.step_watched(start + period - copy.generation(), |_| break_if(&interrupted))?;
            if interrupted() {
                return Ok(None);
            }
            if let Some(displacement) = universe.displacement_to(&copy)? {
                return Ok(Some(Cycle { period, displacement, dead: false }));
            }
        }
        Ok(None)
    }
}

fn break_if(interrupted: impl Fn() -> bool) -> ControlFlow<()> {
    if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// The divisors of `n`, in increasing order.
fn divisors(n: u64) -> impl Iterator<Item = u64> {
    let small = (1..=n.isqrt()).filter(move |&d| n.is_multiple_of(d));
    let large = small.clone().rev().filter(move |&d| d * d != n).map(move |d| n / d);
    small.chain(large)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Grid, Rule};

    #[test]
    fn divisors_come_once_each_in_increasing_order() {
        for n in 1..200 {
            assert!(divisors(n).eq((1..=n).filter(|d| n % d == 0)), "{n}");
        }
    }

    #[test]
    fn a_fingerprint_that_collides_is_not_taken_for_a_cycle() {
        let mut r_pentomino = Universe::new(Grid::INFINITE, Rule::LIFE).unwrap();
        for (x, y) in [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)] {
            r_pentomino.set(x, y, true).unwrap();
        }
        let mut later = r_pentomino.clone();
        later.step(6).unwrap();

        let mut finder = CycleFinder::new(&r_pentomino, u64::MAX).unwrap();
        finder.history.record(compare::fingerprint(&later).unwrap().unwrap(), || 5);
        assert_eq!(finder.advance(&mut r_pentomino, 20, || false).unwrap(), None);
        assert_eq!(r_pentomino.generation(), 20);
    }
}
