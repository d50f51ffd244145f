//! A rule as a list of gates.

use rustc_hash::FxHashMap;

pub(crate) use crate::simd::native::Operator;

/// The output of the gate with this index.
pub(crate) type Signal = usize;

/// The gates that a list may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GateSet {
    /// And, or, exclusive or, and the same with a complement.
    TwoInputs,
    /// Any function of three inputs is one gate.
    ThreeInputs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Gate {
    /// The cell in column `x` and row `y` of the input.
    Cell {
        x: usize,
        y: usize,
    },
    Ones,
    Two(Operator, [Signal; 2]),
    /// Bit `4a + 2b + c` of a truth table.
    Three(u8, [Signal; 3]),
}

impl Gate {
    pub(super) fn inputs(&self) -> &[Signal] {
        match self {
            Self::Cell { .. } | Self::Ones => &[],
            Self::Two(_, inputs) => inputs,
            Self::Three(_, inputs) => inputs,
        }
    }

    /// The same gate on other signals, in a form that equal gates share.
    pub(super) fn rewired(self, signal: impl Fn(Signal) -> Signal) -> Self {
        match self {
            Self::Cell { .. } | Self::Ones => self,
            Self::Two(Operator::NotAnd, inputs) => Self::Two(Operator::NotAnd, inputs.map(signal)),
            Self::Two(operator, inputs) => {
                let [a, b] = inputs.map(signal);
                Self::Two(operator, [a.min(b), a.max(b)])
            }
            Self::Three(table, inputs) => Self::Three(table, inputs.map(signal)),
        }
    }
}

/// Gates that read only earlier ones. Output `i` is the cell in column `i + 1` of the middle row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct GateList {
    pub(crate) gates: Vec<Gate>,
    pub(crate) outputs: Vec<Signal>,
}

impl GateList {
    /// The gates that one output needs, depth first, so that few signals are waiting at any time.
    pub(super) fn needed(gates: &[Gate], output: Signal) -> Self {
        fn copy(gates: &[Gate], old: Signal, new: &mut [Option<Signal>], list: &mut Vec<Gate>) {
            if new[old].is_none() {
                gates[old].inputs().iter().for_each(|&input| copy(gates, input, new, list));
                list.push(gates[old].rewired(|input| new[input].expect("it was just copied")));
                new[old] = Some(list.len() - 1);
            }
        }
        let mut list = Vec::new();
        copy(gates, output, &mut vec![None; gates.len()], &mut list);
        Self { outputs: vec![list.len() - 1], gates: list }
    }

    /// The operations that it takes, besides reading cells.
    pub(super) fn size(&self) -> usize {
        self.gates.iter().filter(|gate| !matches!(gate, Gate::Cell { .. })).count()
    }

    /// A list for one cell, repeated for `width` cells in a row. A gate that they have in common
    /// is there once. With `mirror`, every other cell has west and east exchanged, so that two
    /// neighbours have the same gates on the two columns between them.
    pub(super) fn repeated(&self, width: usize, mirror: bool) -> Self {
        let (mut wide, mut known) = (Self::default(), FxHashMap::default());
        for column in 0..width {
            let mut signals: Vec<Signal> = Vec::with_capacity(self.gates.len());
            for &gate in &self.gates {
                let gate = match gate {
                    Gate::Cell { x, y } if mirror && column % 2 == 1 => {
                        Gate::Cell { x: column + 2 - x, y }
                    }
                    Gate::Cell { x, y } => Gate::Cell { x: column + x, y },
                    _ => gate.rewired(|input| signals[input]),
                };
                signals.push(*known.entry(gate).or_insert_with(|| {
                    wide.gates.push(gate);
                    wide.gates.len() - 1
                }));
            }
            wide.outputs.push(signals[self.outputs[0]]);
        }
        wide
    }
}
