//! The general circuit: any rule as a list of gates, made when the rule is known.
//!
//! ```text
//!   a rule's table --search--> gates for one cell --list--> for a row of cells
//!                                     |                           | registers
//!                                     v                           v
//!                                interpreter              simd::native: machine code
//! ```
//!
//! Everything here sees three *rows* of vectors, and goes along them. The dense engine's rows are
//! the board's. The other engines go down the board, and so get the gates of the transposed rule.

mod interpreter;
mod list;
mod network;
mod registers;
mod search;
mod starts;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use crate::CodeGeneration;
use crate::rule::table::{self, Table};
use crate::simd::native::{Routine, Spills, Target};
use crate::simd::{Cpu, Isa};
use interpreter::Interpret;
pub use list::GateSet;
pub(super) use list::{Gate, GateList, Operator, Signal};
pub(super) use network::INPUTS;

/// More than any list has. Cutting the cases by one cell after another takes at most 64 parts of 4
/// gates and 63 joins of 3.
const MOST_GATES: usize = 512;

/// The most vectors that one call of machine code computes, and the most gates that it has for
/// several. The more there are, the more the vectors share; but the code should stay decoded.
const MOST_WIDTH: usize = 16;
const MOST_ROUTINE_GATES: usize = 400;

/// The circuits that a thread remembers, since a program makes many boards under one rule.
const REMEMBERED: usize = 16;

/// Which way an engine goes over its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    /// West to east. The three rows are the board's, top first, and their vectors lie two apart.
    /// The result replaces the top one.
    Across,
    /// North to south. The three hold the cells to the west, the cells themselves and those to the
    /// east, in consecutive vectors. The result replaces the middle one.
    Down,
}

impl Direction {
    const fn stride(self) -> usize {
        match self {
            Self::Across => 2,
            Self::Down => 1,
        }
    }

    /// About the nanoseconds to spend on the search. Ten times as many save a gate in twenty,
    /// which only the dense engine would notice.
    const fn effort(self) -> u64 {
        match self {
            Self::Across => 3_000_000,
            Self::Down => 500_000,
        }
    }

    const fn overwritten(self) -> usize {
        match self {
            Self::Across => 0,
            Self::Down => 1,
        }
    }
}

#[derive(Debug)]
pub(crate) struct General {
    rule: Table,
    cpu: Cpu,
    direction: Direction,
    generation: CodeGeneration,
    code: Code,
    /// About as many operations as a vector takes, where Conway's circuit is 1.
    pub(super) cost: f64,
}

#[derive(Debug)]
enum Code {
    /// Routine `i` computes 2ⁱ vectors.
    Native(Vec<Routine>),
    Interpreted(GateList),
}

impl General {
    pub(super) fn shared(
        rule: Table,
        cpu: Cpu,
        direction: Direction,
        generation: CodeGeneration,
    ) -> Arc<Self> {
        thread_local! {
            static RECENT: RefCell<VecDeque<Arc<General>>> = const { RefCell::new(VecDeque::new()) };
        }
        RECENT.with_borrow_mut(|recent| {
            let index = recent.iter().position(|old| {
                (old.rule, old.cpu, old.direction, old.generation)
                    == (rule, cpu, direction, generation)
            });
            let known = index.and_then(|index| recent.remove(index));
            let circuit =
                known.unwrap_or_else(|| Arc::new(Self::new(rule, cpu, direction, generation)));
            recent.push_front(circuit.clone());
            recent.truncate(REMEMBERED);
            circuit
        })
    }

    fn new(rule: Table, cpu: Cpu, direction: Direction, generation: CodeGeneration) -> Self {
        let seen = if direction == Direction::Down { rule.after(table::transposed) } else { rule };
        let target = Target::of(cpu).filter(|_| generation == CodeGeneration::Allowed);
        let native = target.and_then(|target| compile(seen, target, direction));
        let (code, cost) = native.unwrap_or_else(|| interpret(seen, direction));
        Self { rule, cpu, direction, generation, code, cost }
    }

    /// One generation of all but the first and the last of `length` vectors, which must be at
    /// least three. The three rows begin at the vectors `starts`, and lie as the circuit's
    /// direction says. That is passed again so that it is a constant where this is inlined.
    #[inline(always)]
    pub(crate) fn step_row<I: Isa>(
        &self,
        isa: I,
        direction: Direction,
        vectors: &mut [I::Vector],
        starts: [usize; 3],
        length: usize,
    ) {
        debug_assert_eq!(direction, self.direction);
        let routines = match &self.code {
            Code::Native(routines) => routines,
            Code::Interpreted(list) => {
                let words = crate::simd::Vector::words_mut(vectors);
                return isa.call(Interpret { list, direction, words, starts, length });
            }
        };
        let (mut starts, mut left, mut spills) = (starts, length - 2, Spills::new());
        let mut target = starts[direction.overwritten()];
        // The next call still reads the vector that a call's last output replaces.
        let mut held = vectors[target];
        for (index, routine) in routines.iter().enumerate().rev() {
            while left >= 1 << index {
                let last = routine.call(vectors, starts, &mut spills);
                vectors[target] = std::mem::replace(&mut held, last);
                let step = direction.stride() << index;
                starts = [starts[0] + step, starts[1] + step, starts[2] + step];
                (target, left) = (target + step, left - (1 << index));
            }
            if left == 0 {
                break;
            }
        }
        vectors[target] = held;
    }
}

/// The gates for two cells, going down the board, with the dense engine's effort.
pub(super) fn pair_down(rule: Table, set: GateSet) -> GateList {
    let seen = rule.after(table::transposed);
    search::gates_for(seen, set, Direction::Across.effort())
        .repeated(2, seen.after(table::mirrored) == seen)
}

/// There is no code if the system does not allow it.
fn compile(rule: Table, target: Target, direction: Direction) -> Option<(Code, f64)> {
    let (set, conway) = match target.has_three_input_gates() {
        true => (GateSet::ThreeInputs, 12.0),
        false => (GateSet::TwoInputs, 20.0),
    };
    let (list, mirror) =
        (search::gates_for(rule, set, direction.effort()), rule.after(table::mirrored) == rule);
    let (mut routines, mut cost) = (Vec::new(), 0.0);
    for width in (0..=MOST_WIDTH.ilog2()).map(|power| 1 << power) {
        let row = list.repeated(width, mirror);
        if width > 1 && row.size() > MOST_ROUTINE_GATES {
            break;
        }
        let code = registers::allocate(
            &row,
            target.registers(),
            direction.stride(),
            direction.overwritten(),
        );
        routines.push(Routine::new(target, &code)?);
        cost = code.len() as f64 / width as f64 / conway;
    }
    Some((Code::Native(routines), cost.max(1.0)))
}

fn interpret(rule: Table, direction: Direction) -> (Code, f64) {
    let list = search::gates_for(rule, GateSet::TwoInputs, direction.effort());
    let cost = 1.0 + list.gates.len() as f64 / 8.0;
    (Code::Interpreted(list), cost)
}
