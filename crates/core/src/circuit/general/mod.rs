//! The general circuit: any rule as a list of gates, made when the rule is known.
//!
//! ```text
//!   a rule's table --search--> gates for one cell --list--> for a row of cells
//!                                     |                           | registers
//!                                     v                           v
//!                                interpreter              simd::native: machine code
//! ```
//!
//! Without machine code, a Life-like rule takes a shortcut past the search: see [`life_like`].
//!
//! Everything here goes along three *lines* of vectors. For the dense engine those are rows of the
//! board. The other engines and small boards go down the board, and so get the gates of the
//! transposed rule.

mod interpreter;
mod life_like;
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
use crate::simd::{Cpu, Isa, Vector};
use interpreter::Interpret;
use life_like::{StepLifeLike, Terms};
pub use list::GateSet;
pub(super) use list::{Gate, GateList, Operator, Signal};
pub(super) use network::INPUTS;

/// One routine computes at most `MOST_WIDTH` vectors and, if more than one, has at most
/// `MOST_ROUTINE_GATES` gates. Wider routines share more gates, but must fit the CPU's cache of
/// decoded instructions.
const MOST_WIDTH: usize = 32;
const MOST_ROUTINE_GATES: usize = 800;

/// The circuits that a thread caches, since a program makes many boards under one rule.
const CACHED: usize = 32;

/// Which way an engine goes over its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    /// West to east. The three lines are rows of the board, top first, and their vectors lie
    /// two apart. The output may replace the top one.
    Across,
    /// North to south. The lines hold the cells to the west, the cells themselves and those to the
    /// east, in consecutive vectors. The output may replace the middle one.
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

/// Three input lines and an output line, each as the index of its first vector.
#[derive(Clone, Copy)]
pub(crate) struct Lines {
    pub(crate) inputs: [usize; 3],
    /// Either apart from the inputs, or the one that the [`Direction`] lets it replace.
    pub(crate) output: usize,
    /// The vectors in each line, at least three. The first and the last are not computed.
    pub(crate) length: usize,
}

/// The circuit of one rule, for one instruction set and one direction.
#[derive(Debug)]
pub(crate) struct General {
    rule: Table,
    cpu: Cpu,
    direction: Direction,
    code_generation: CodeGeneration,
    code: Code,
    /// About as many operations as a vector takes, where Conway's circuit is 1.
    pub(super) cost: f64,
}

#[derive(Debug)]
enum Code {
    /// Routine `i` computes 2ⁱ vectors, with these gates for each.
    Native(Vec<Routine>, GateList),
    LifeLike(Terms),
    Interpreted(GateList),
}

impl General {
    pub(super) fn shared(
        rule: Table,
        cpu: Cpu,
        direction: Direction,
        code_generation: CodeGeneration,
        known_gates: Option<&GateList>,
    ) -> Arc<Self> {
        thread_local! {
            static RECENT: RefCell<VecDeque<Arc<General>>> = const { RefCell::new(VecDeque::new()) };
        }
        RECENT.with_borrow_mut(|recent| {
            let index = recent.iter().position(|old| {
                (old.rule, old.cpu, old.direction, old.code_generation)
                    == (rule, cpu, direction, code_generation)
            });
            let circuit = index.and_then(|index| recent.remove(index)).unwrap_or_else(|| {
                Arc::new(Self::new(rule, cpu, direction, code_generation, known_gates))
            });
            recent.push_front(circuit.clone());
            recent.truncate(CACHED);
            circuit
        })
    }

    /// The same rule's circuit for going in this direction.
    pub(super) fn going(&self, direction: Direction) -> Arc<Self> {
        let is_symmetric = self.rule.after(table::transposed) == self.rule;
        let gates = match &self.code {
            Code::Native(_, gates) if is_symmetric => Some(gates),
            _ => None,
        };
        Self::shared(self.rule, self.cpu, direction, self.code_generation, gates)
    }

    fn new(
        rule: Table,
        cpu: Cpu,
        direction: Direction,
        code_generation: CodeGeneration,
        known_gates: Option<&GateList>,
    ) -> Self {
        let rule_along_lines =
            if direction == Direction::Down { rule.after(table::transposed) } else { rule };
        let target = Target::of(cpu).filter(|_| code_generation == CodeGeneration::Allowed);
        let native =
            target.and_then(|target| compile(rule_along_lines, target, direction, known_gates));
        let (code, cost) =
            native.unwrap_or_else(|| without_machine_code(rule_along_lines, direction));
        Self { rule, cpu, direction, code_generation, code, cost }
    }

    /// Computes one generation of a line. The circuit's direction is passed again so that it is a
    /// constant where this is inlined.
    #[inline(always)]
    pub(crate) fn step<I: Isa>(
        &self,
        isa: I,
        direction: Direction,
        vectors: &mut [I::Vector],
        lines: Lines,
    ) {
        debug_assert_eq!(direction, self.direction);
        let stride = direction.stride();
        let routines = match &self.code {
            Code::Native(routines, _) => routines,
            &Code::LifeLike(terms) => {
                let words = Vector::words_mut(vectors);
                return match direction {
                    Direction::Across => isa.call(StepLifeLike::<2> { terms, words, lines }),
                    Direction::Down => isa.call(StepLifeLike::<1> { terms, words, lines }),
                };
            }
            Code::Interpreted(list) => {
                let words = Vector::words_mut(vectors);
                return isa.call(Interpret { list, words, lines, stride });
            }
        };
        let Lines { mut inputs, mut output, length } = lines;
        let (mut left, mut spills) = (length - 2, Spills::new());
        // A call's last output is written late, since the next call reads the input it replaces.
        let mut delayed = vectors[output];
        for (index, routine) in routines.iter().enumerate().rev() {
            while left >= 1 << index {
                let last = routine.call(vectors, inputs, output, &mut spills);
                vectors[output] = std::mem::replace(&mut delayed, last);
                let step = stride << index;
                inputs = [inputs[0] + step, inputs[1] + step, inputs[2] + step];
                (output, left) = (output + step, left - (1 << index));
            }
            if left == 0 {
                break;
            }
        }
        vectors[output] = delayed;
    }
}

/// The gates for two cells, going down the board, with the dense engine's effort.
pub(super) fn pair_down(rule: Table, set: GateSet) -> GateList {
    let turned = rule.after(table::transposed);
    search::gates_for(turned, set, Direction::Across.effort())
        .repeated(2, turned.after(table::mirrored) == turned)
}

/// There is no code if the system does not allow it.
fn compile(
    rule: Table,
    target: Target,
    direction: Direction,
    known_gates: Option<&GateList>,
) -> Option<(Code, f64)> {
    let (set, conway) = match target.has_three_input_gates() {
        true => (GateSet::ThreeInputs, 12.0),
        false => (GateSet::TwoInputs, 20.0),
    };
    let list =
        known_gates.cloned().unwrap_or_else(|| search::gates_for(rule, set, direction.effort()));
    let mirror = rule.after(table::mirrored) == rule;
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
    Some((Code::Native(routines, list), cost.max(1.0)))
}

fn without_machine_code(rule: Table, direction: Direction) -> (Code, f64) {
    if let Some(terms) = Terms::new(rule) {
        return (Code::LifeLike(terms), 2.0);
    }
    let list = search::gates_for(rule, GateSet::TwoInputs, direction.effort());
    let cost = 1.0 + list.gates.len() as f64 / 8.0;
    (Code::Interpreted(list), cost)
}
