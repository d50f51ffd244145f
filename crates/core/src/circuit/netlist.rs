//! The engines' circuits as plain gates, for code that runs a rule somewhere else.

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::general::{self, Gate, GateList, GateSet, INPUTS, Operator, Signal};
use super::{Triple, Wire, life};
use crate::Rule;

/// A rule as the list of logic gates that the engines run, to build a shader or hardware from.
///
/// It decides two cells, one above the other, which share some gates. It acts on the stored cells,
/// so under a B0 rule it may differ between even and odd generations. The list may change between releases.
///
/// ```
/// use bitlife_core::{GateSet, Netlist, Rule};
///
/// let netlist = Netlist::new(Rule::LIFE, 0, GateSet::ThreeInputs);
/// let blinker = [[0, 0, 0], [0, 0, 0], [1, 1, 1], [0, 0, 0]];
/// assert_eq!(netlist.apply(blinker, |table, [a, b, c]| table >> (4 * a + 2 * b + c) & 1), [1, 1]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Netlist(GateList);

impl Netlist {
    /// The gates for a step from this generation.
    pub fn new(rule: Rule, generation: u64, set: GateSet) -> Self {
        let table = rule.stored_tables()[(generation % 2) as usize];
        Self(match set {
            _ if table != Rule::LIFE.stored_tables()[0] => general::pair_down(table, set),
            GateSet::TwoInputs => record_life::<false>(),
            GateSet::ThreeInputs => record_life::<true>(),
        })
    }

    /// The two middle cells of four rows of three, one generation later.
    ///
    /// `gate` gets a truth table and three signals, and its result is bit `4a + 2b + c` of the table.
    /// A table may ignore any of its inputs.
    pub fn apply<S: Copy>(
        &self,
        rows: [[S; 3]; 4],
        mut gate: impl FnMut(u8, [S; 3]) -> S,
    ) -> [S; 2] {
        let mut signals: Vec<S> = Vec::new();
        for &next in &self.0.gates {
            signals.push(match next {
                // The list runs down the board, so its columns are rows.
                Gate::Cell { x, y } => rows[x][y],
                Gate::Ones => gate(u8::MAX, [rows[1][1]; 3]),
                Gate::Two(operator, [a, b]) => {
                    gate(operator.apply(INPUTS[0], INPUTS[1]), [a, b, b].map(|it| signals[it]))
                }
                Gate::Three(table, inputs) => gate(table, inputs.map(|it| signals[it])),
            });
        }
        [0, 1].map(|cell| signals[self.0.outputs[cell]])
    }
}

fn record_life<const THREE: bool>() -> GateList {
    let gates = RefCell::default();
    let cell = |x, y| Recorded::<THREE>::new(&gates, Gate::Cell { x, y });
    let triples = [0, 1, 2, 3].map(|x| Triple::new(cell(x, 0), cell(x, 1), cell(x, 2)));
    let outputs = life::pair(triples).map(|wire| wire.0).into();
    GateList { gates: gates.take(), outputs }
}

/// A wire that records the gates which it goes through.
#[derive(Clone, Copy)]
struct Recorded<'a, const THREE: bool>(Signal, &'a RefCell<Vec<Gate>>);

impl<'a, const THREE: bool> Recorded<'a, THREE> {
    fn new(gates: &'a RefCell<Vec<Gate>>, gate: Gate) -> Self {
        gates.borrow_mut().push(gate);
        Self(gates.borrow().len() - 1, gates)
    }
}

impl<const THREE: bool> Wire for Recorded<'_, THREE> {
    const THREE_INPUTS: bool = THREE;

    fn three<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        Self::new(a.1, Gate::Three(TABLE as u8, [a.0, b.0, c.0]))
    }
}

impl<const THREE: bool> Not for Recorded<'_, THREE> {
    type Output = Self;

    fn not(self) -> Self {
        Self::new(self.1, Gate::Three(!INPUTS[0], [self.0; 3]))
    }
}

macro_rules! record {
    ($($operator:ident $method:ident $gate:ident),*) => {$(
        impl<const THREE: bool> $operator for Recorded<'_, THREE> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::new(self.1, Gate::Two(Operator::$gate, [self.0, other.0]))
            }
        }
    )*};
}
record!(BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_cells_follow_the_rule_on_every_input() {
        let anisotropic =
            Rule::from_fn(|[[nw, n, _], [_, cell, e], [sw, ..]]| nw & n ^ cell | e & !sw);
        let named = ["Life", "HighLife", "B2-a/S12", "B2/S34H", "B/S", "B012345678/S012345678"];
        for rule in named.map(|name| name.parse().unwrap()).into_iter().chain([anisotropic]) {
            for set in [GateSet::TwoInputs, GateSet::ThreeInputs] {
                let netlist = Netlist::new(rule.with_literal_b0(), 0, set);
                for case in 0..1 << 12 {
                    let rows =
                        [0, 3, 6, 9].map(|row| [0, 1, 2].map(|x| (case >> (row + x) & 1) as u8));
                    let lives = |top: usize| {
                        u8::from(rule.lives([0, 1, 2].map(|y| rows[top + y].map(|cell| cell == 1))))
                    };
                    let found =
                        netlist.apply(rows, |table, [a, b, c]| table >> (4 * a + 2 * b + c) & 1);
                    assert_eq!(found, [lives(0), lives(1)], "{rule} {set:?} {rows:?}");
                }
            }
        }
    }
}
