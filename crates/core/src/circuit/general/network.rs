//! A list of gates under construction, with the truth table of every signal.

use std::sync::LazyLock;

use super::list::{Gate, GateSet, Operator, Signal};
use crate::rule::table::{self, CASES, Table};

/// A set of the signals in a network's pool, a bit for each.
pub(super) type Set = u64;

/// The truth tables of the three inputs of a function of three.
pub(crate) const INPUTS: [u8; 3] = [0xf0, 0xcc, 0xaa];

/// Gates under construction. Every signal is 0 when all cells are dead. Any inversion is left to the
/// gate that reads it, so only gates that every instruction set has are needed.
#[derive(Clone)]
pub(super) struct Network {
    pub(super) set: GateSet,
    pub(super) gates: Vec<Gate>,
    pub(super) tables: Vec<Table>,
    /// The signals that later gates may share. There are at most 64, to fit a [`Set`].
    pub(super) pool: Vec<Signal>,
    /// For each case, the signals of the pool that are 1.
    pub(super) values: [Set; CASES],
}

/// A function of up to three signals, as a truth table, and the number of gates that it takes.
#[derive(Clone, Copy)]
pub(super) struct Function {
    pub(super) inputs: [Signal; 3],
    table: u8,
    pub(super) gates: usize,
}

impl Network {
    /// Signal `3y + x` is a cell. The pool is empty.
    pub(super) fn new(set: GateSet) -> Self {
        let cells = (0..9).map(|index| (index % 3, index / 3));
        let table = |(x, y)| Table::from_fn(|case| case & table::cell(x, y) != 0);
        let gates = cells.clone().map(|(x, y)| Gate::Cell { x, y }).collect();
        Self { set, gates, tables: cells.map(table).collect(), pool: Vec::new(), values: [0; _] }
    }

    pub(super) fn add(&mut self, gate: Gate) -> Signal {
        self.tables.push(match gate {
            Gate::Cell { x, y } => self.tables[3 * y + x],
            Gate::Ones => !Table::EMPTY,
            Gate::Two(operator, [a, b]) => operator.apply(self.tables[a], self.tables[b]),
            Gate::Three(table, inputs) => crate::cells::bits::ones(table.into())
                .fold(Table::EMPTY, |any, row| any | self.cases_of_row(inputs, row)),
        });
        self.gates.push(gate);
        self.gates.len() - 1
    }

    /// Offers a signal to later gates, if the pool has room. Only these cases will be looked up.
    pub(super) fn share(&mut self, signal: Signal, cases: Table) {
        if self.pool.len() < Set::BITS as usize {
            let bit = 1 << self.pool.len();
            (self.tables[signal] & cases).cases().for_each(|case| self.values[case] |= bit);
            self.pool.push(signal);
        }
    }

    /// The cases in which three signals select one row of a truth table.
    #[inline]
    fn cases_of_row(&self, [a, b, c]: [Signal; 3], row: usize) -> Table {
        let is = |signal: Signal, bit: usize| {
            if row & bit == 0 { !self.tables[signal] } else { self.tables[signal] }
        };
        is(a, 4) & is(b, 2) & is(c, 1)
    }

    /// The cheapest function of these signals that tells two sets of cases apart, if any does.
    pub(super) fn function(&self, inputs: [Signal; 3], sides: [Table; 2]) -> Option<Function> {
        let mut rows = [0_u8; 2];
        for row in 0..8 {
            let cases = self.cases_of_row(inputs, row);
            for side in 0..2 {
                rows[side] |= u8::from(!(cases & sides[side]).is_empty()) << row;
            }
            if rows[0] & rows[1] != 0 {
                return None;
            }
        }
        let fits = |table: &u8| rows.contains(&(table & (rows[0] | rows[1])));
        let (table, gates) = match self.set {
            GateSet::TwoInputs => {
                FORMULAS.iter().find(|f| fits(&f.table)).map(|f| (f.table, f.gates))?
            }
            GateSet::ThreeInputs => match INPUTS.into_iter().find(fits) {
                Some(table) => (table, 0),
                None => (rows[usize::from(rows[0] & 1)], 1),
            },
        };
        Some(Function { inputs, table, gates })
    }

    /// Adds a function's gates, and shares them.
    pub(super) fn build(&mut self, function: Function, cases: Table) -> Signal {
        let Function { inputs, table, .. } = function;
        if let Some(input) = INPUTS.iter().position(|&input| input == table) {
            return inputs[input];
        }
        let gate = match self.set {
            GateSet::ThreeInputs => Gate::Three(table, inputs),
            GateSet::TwoInputs => {
                let formula = FORMULAS.iter().find(|formula| formula.table == table);
                let Formula { operator, parts, .. } = *formula.expect("every function has one");
                Gate::Two(
                    operator,
                    parts.map(|table| self.build(Function { table, ..function }, cases)),
                )
            }
        };
        let signal = self.add(gate);
        self.share(signal, cases);
        signal
    }
}

/// A function of three inputs as one gate on two simpler functions.
#[derive(Clone, Copy)]
struct Formula {
    table: u8,
    gates: usize,
    operator: Operator,
    parts: [u8; 2],
}

/// The shortest formula for each of the 128 functions that are 0 where all inputs are, shortest first.
static FORMULAS: LazyLock<Vec<Formula>> = LazyLock::new(|| {
    let input = |table| Formula { table, gates: 0, operator: Operator::Or, parts: [table; 2] };
    let (mut formulas, mut known) = (INPUTS.map(input).to_vec(), [false; 256]);
    INPUTS.into_iter().for_each(|table| known[usize::from(table)] = true);
    for gates in 1..=4 {
        let shorter = formulas.clone();
        for a in &shorter {
            for b in shorter.iter().filter(|b| a.gates + b.gates + 1 == gates) {
                for operator in Operator::ALL {
                    let table = operator.apply(a.table, b.table);
                    if !std::mem::replace(&mut known[usize::from(table)], true) {
                        formulas.push(Formula {
                            table,
                            gates,
                            operator,
                            parts: [a.table, b.table],
                        });
                    }
                }
            }
        }
    }
    formulas
});
