//! The signals that the search for a rule's gates starts from.

use super::list::{Gate, GateSet, Operator, Signal};
use super::network::{INPUTS, Network};
use crate::rule::Neighbourhood;

/// A network's first signals.
pub(super) const CELLS: [Signal; 9] = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/// Adds adders, and returns a few signals that tell the cell and its number of live neighbours.
pub(super) fn count(network: &mut Network, around: Neighbourhood) -> Vec<Signal> {
    let [nw, n, ne, w, cell, e, sw, s, se] = CELLS;
    let (first, second) = match around {
        Neighbourhood::VonNeumann => return [&[cell, e][..], &add(network, [n, s, w])].concat(),
        Neighbourhood::Hexagonal => ([nw, w, n], [s, e, se]),
        // A column's sum serves three cells.
        Neighbourhood::Moore => {
            let columns = [[nw, w, sw], [n, cell, s], [ne, e, se]].map(|column| {
                let [low, high] = add(network, column);
                match network.set {
                    GateSet::TwoInputs => [low, network.add(Gate::Two(Operator::Xor, [low, high]))],
                    GateSet::ThreeInputs => [low, high],
                }
            });
            (columns.map(|column| column[0]), columns.map(|column| column[1]))
        }
    };
    [&[cell][..], &add(network, first), &add(network, second)].concat()
}

/// Two signals that tell how many of three are 1. The first says whether that is odd. The second is
/// the carry, or with two-input gates whether the three differ, which takes a gate less.
fn add(network: &mut Network, inputs @ [a, b, c]: [Signal; 3]) -> [Signal; 2] {
    if network.set == GateSet::ThreeInputs {
        return [0x96, 0xe8].map(|table| network.add(Gate::Three(table, inputs)));
    }
    let mut gate = |operator, a, b| network.add(Gate::Two(operator, [a, b]));
    let (first, last) = (gate(Operator::Xor, a, b), gate(Operator::Xor, b, c));
    [gate(Operator::Xor, a, last), gate(Operator::Or, first, last)]
}

/// Adds gates, and returns signals that tell the cell and the Hensel letter of its neighbours, but
/// not which way those are turned. That leaves an isotropic rule 102 cases of the 512.
pub(super) fn arrangement(network: &mut Network) -> Vec<Signal> {
    use Operator::{And, Or, Xor};
    let [nw, n, ne, w, cell, e, sw, s, se] = CELLS;
    let (edges, corners) = (cross(network, [n, s, w, e]), cross(network, [nw, se, ne, sw]));

    // Two more tell how the edges lie among the corners. One is whether an odd number of live
    // corners touch a live edge, counted for each edge: n(nw + ne) + s(sw + se) + …, factored.
    let (upright, level) = (two(network, Xor, [n, s]), two(network, Xor, [w, e]));
    let terms = [[upright, nw, ne], [level, nw, sw], [corners[0], s, e]];
    let terms = terms.map(|inputs| three(network, And, Xor, inputs));
    let touching = three(network, Xor, Xor, terms);

    // The other is whether three neighbours in succession are alive.
    let mut three_in_a_row = None;
    for [before, corner, edge, after] in
        [[w, nw, n, ne], [n, ne, e, se], [e, se, s, sw], [s, sw, w, nw]]
    {
        let flanked = three(network, And, Or, [corner, before, after]);
        three_in_a_row = Some(match three_in_a_row {
            None => two(network, And, [flanked, edge]),
            Some(earlier) => three(network, Or, And, [earlier, flanked, edge]),
        });
    }
    [cell, touching].into_iter().chain(three_in_a_row).chain(edges).chain(corners).collect()
}

/// Four signals that tell the shape of two pairs of opposite cells: whether an odd number live,
/// one of each pair, just one whole pair, and all four.
fn cross(network: &mut Network, [a, opposite, b, c]: [Signal; 4]) -> [Signal; 4] {
    use Operator::{And, Xor};
    [(Xor, Xor), (And, Xor), (Xor, And), (And, And)].map(|(between, within)| {
        let first = two(network, within, [a, opposite]);
        three(network, between, within, [first, b, c])
    })
}

/// `outer(a, inner(b, c))`.
fn three(
    network: &mut Network,
    outer: Operator,
    inner: Operator,
    [a, b, c]: [Signal; 3],
) -> Signal {
    if network.set == GateSet::ThreeInputs {
        let [first, second, third] = INPUTS;
        return network.add(Gate::Three(outer.apply(first, inner.apply(second, third)), [a, b, c]));
    }
    let rest = two(network, inner, [b, c]);
    two(network, outer, [a, rest])
}

/// A gate, which is added unless it is there already.
fn two(network: &mut Network, operator: Operator, inputs: [Signal; 2]) -> Signal {
    let gate = Gate::Two(operator, inputs);
    network.gates.iter().position(|&old| old == gate).unwrap_or_else(|| network.add(gate))
}
