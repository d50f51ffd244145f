//! One generation of a pair of rows, as statements on the four words of a strip.
//!
//! The gates see four rows: the last pair, and the new one. A signal that depends only on the last
//! pair was computed when that was new, and is *kept* from then.

use std::collections::{BTreeSet, HashMap};

use bitlife_core::Netlist;

use super::formula;

const WORDS: usize = 4;

/// With more kept signals than this, keeping only the cells saves more registers than it costs gates.
const MOST_KEPT: usize = 7 * WORDS;

/// The number of a node, which is above those of its inputs.
type Signal = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Node {
    Cells {
        row: usize,
        word: usize,
    },
    /// The west neighbours of word 0, from word 3.
    West(Signal),
    /// The east neighbours of word 3, from word 0.
    East(Signal),
    Gate(u8, [Signal; 3]),
}

impl Node {
    fn inputs(&self) -> &[Signal] {
        match self {
            Self::Cells { .. } => &[],
            Self::West(input) | Self::East(input) => std::slice::from_ref(input),
            Self::Gate(_, inputs) => inputs,
        }
    }
}

/// Nodes, each of them once.
#[derive(Debug, Default)]
struct Graph {
    nodes: Vec<Node>,
    /// Whether each depends only on the last pair of rows.
    is_old: Vec<bool>,
    known: HashMap<Node, Signal>,
}

impl Graph {
    fn add(&mut self, node: Node) -> Signal {
        *self.known.entry(node).or_insert_with(|| {
            self.is_old.push(match node {
                Node::Cells { row, .. } => row < 2,
                _ => node.inputs().iter().all(|&input| self.is_old[input]),
            });
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    /// An old signal, computed from the new pair instead.
    fn renewed(&mut self, signal: Signal, done: &mut HashMap<Signal, Signal>) -> Signal {
        if let Some(&renewed) = done.get(&signal) {
            return renewed;
        }
        let node = match self.nodes[signal] {
            Node::Cells { row, word } => Node::Cells { row: row + 2, word },
            Node::West(input) => Node::West(self.renewed(input, done)),
            Node::East(input) => Node::East(self.renewed(input, done)),
            Node::Gate(table, inputs) => {
                Node::Gate(table, inputs.map(|input| self.renewed(input, done)))
            }
        };
        *done.entry(signal).or_insert(self.add(node))
    }

    /// These signals and all that they need, short of the inputs of those that are kept.
    fn needed(&self, signals: &[Signal], is_kept: impl Fn(Signal) -> bool) -> BTreeSet<Signal> {
        let (mut needed, mut open) = (BTreeSet::new(), signals.to_vec());
        while let Some(signal) = open.pop() {
            if needed.insert(signal) && !is_kept(signal) {
                open.extend(self.nodes[signal].inputs());
            }
        }
        needed
    }
}

#[derive(Debug)]
pub(crate) struct Generation {
    graph: Graph,
    /// The upper row's words, and then the lower row's.
    outputs: Vec<Signal>,
    /// Each kept signal, and its value for the next pair.
    kept: Vec<(Signal, Signal)>,
    computed: Vec<Signal>,
}

impl Generation {
    pub(crate) fn new(netlist: &Netlist) -> Self {
        let mut graph = Graph::default();
        let rows = [0, 1, 2, 3].map(|row| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|word| graph.add(Node::Cells { row, word }));
            [graph.add(Node::West(d)), a, b, c, d, graph.add(Node::East(a))]
        });
        let pairs = [0, 1, 2, 3].map(|word| {
            let around = rows.map(|row| [row[word], row[word + 1], row[word + 2]]);
            netlist.apply(around, |table, inputs| graph.add(Node::Gate(table, inputs)))
        });
        let outputs = [0, 1].map(|row| pairs.map(|pair| pair[row])).concat();

        let frontier = |is_kept: &dyn Fn(Signal) -> bool| -> Vec<Signal> {
            graph.needed(&outputs, is_kept).into_iter().filter(|&signal| is_kept(signal)).collect()
        };
        let mut old = frontier(&|signal| graph.is_old[signal]);
        if old.len() > MOST_KEPT {
            old =
                frontier(&|signal| graph.is_old[signal] && graph.nodes[signal].inputs().is_empty());
        }
        let mut done = HashMap::new();
        let kept: Vec<_> =
            old.iter().map(|&signal| (signal, graph.renewed(signal, &mut done))).collect();
        let wanted: Vec<_> =
            kept.iter().map(|&(_, next)| next).chain(outputs.iter().copied()).collect();
        let computed = graph.needed(&wanted, |signal| old.contains(&signal)).into_iter().collect();
        Self { graph, outputs, kept, computed }
    }

    /// The gates and shifts for the eight words of a pair of rows.
    pub(crate) fn operations(&self) -> usize {
        let is_operation = |&&signal: &&Signal| {
            !self.is_kept(signal) && !self.graph.nodes[signal].inputs().is_empty()
        };
        self.computed.iter().filter(is_operation).count()
    }

    /// The signals that stay in registers from one pair of rows to the next.
    pub(crate) fn kept_signals(&self) -> usize {
        self.kept.len()
    }

    fn is_kept(&self, signal: Signal) -> bool {
        self.kept.iter().any(|&(kept, _)| kept == signal)
    }

    /// The variables for what it keeps, whose names start with `name`.
    pub(super) fn declarations(&self, name: &str) -> String {
        self.kept.iter().map(|(signal, _)| format!("var {name}{signal} = 0u;\n")).collect()
    }

    /// A block that replaces the variables `upper` and `lower`.
    pub(super) fn statements(&self, name: &str) -> String {
        let of = |signal: &Signal| format!("s{signal}");
        let values = self.computed.iter().map(|&signal| {
            let value = match self.graph.nodes[signal] {
                _ if self.is_kept(signal) => format!("{name}{signal}"),
                Node::Cells { row, word } => format!("{}[{word}]", ["upper", "lower"][row - 2]),
                Node::West(input) => format!("s{input} << 1u"),
                Node::East(input) => format!("s{input} >> 1u"),
                Node::Gate(table, inputs) => formula::expression(table, inputs.each_ref().map(of)),
            };
            format!("let s{signal} = {value};\n")
        });
        let rows =
            ["upper", "lower"].into_iter().zip(self.outputs.chunks(WORDS)).map(|(row, words)| {
                format!("{row} = vec4({});\n", words.iter().map(of).collect::<Vec<_>>().join(", "))
            });
        let kept = self.kept.iter().map(|(signal, next)| format!("{name}{signal} = s{next};\n"));
        format!("{{\n{}}}\n", values.chain(rows).chain(kept).collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use bitlife_core::{GateSet, Rule};

    use super::*;

    /// 7.5 gates and half a shift for each word, and the two triples and the cells of a row.
    #[test]
    fn conways_rule_takes_eight_operations_and_five_registers_for_each_word() {
        let generation = Generation::new(&Netlist::new(Rule::LIFE, 0, GateSet::ThreeInputs));
        assert_eq!((generation.operations(), generation.kept.len()), (8 * 2 * WORDS, 5 * WORDS));
    }
}
