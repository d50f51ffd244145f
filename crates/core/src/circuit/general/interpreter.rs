//! Running a list of gates where there is no machine code for it.

use arrayvec::ArrayVec;

use super::Lines;
use super::list::{Gate, GateList, Operator};
use crate::simd::{Isa, Kernel, Vector};

/// An upper bound on a list's length. Splitting on six cells gives 64 parts of at most 4 gates, and 63
/// joins of 3.
const MOST_GATES: usize = 512;

/// The words that each gate works on at a time, which spreads the cost of decoding it.
const WORDS: usize = 16;

/// What [`General::step`](super::General::step) does, with a list of two-input gates for one cell.
pub(super) struct Interpret<'a> {
    pub(super) list: &'a GateList,
    pub(super) words: &'a mut [u64],
    pub(super) lines: Lines,
    pub(super) stride: usize,
}

impl Kernel for Interpret<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let Self { list, words, lines: Lines { inputs, output, length }, stride } = self;
        let (vectors, lanes) = (isa.vectors_mut(words), I::Vector::LANES);
        let mut signals = ArrayVec::<Aligned, MOST_GATES>::new();
        // A round's last output is written late, since the next round reads the input it replaces.
        let mut delayed = vectors[output];
        for first in (0..length - 2).step_by(WORDS / lanes) {
            let width = (length - 2 - first).min(WORDS / lanes);
            signals.clear();
            for gate in &list.gates {
                let mut signal = Aligned([0; WORDS]);
                match *gate {
                    Gate::Cell { x, y } => {
                        let row = &vectors[inputs[y] + (first + x) * stride..];
                        for (index, vector) in isa.vectors_mut(&mut signal.0).iter_mut().enumerate()
                        {
                            *vector = row[index.min(width - 1) * stride];
                        }
                    }
                    Gate::Ones => signal.0 = [!0; WORDS],
                    Gate::Two(operator, [a, b]) => {
                        let (a, b) = (isa.vectors(&signals[a].0), isa.vectors(&signals[b].0));
                        apply(operator, isa.vectors_mut(&mut signal.0), a, b);
                    }
                    Gate::Three(..) => unreachable!("the list has two-input gates"),
                }
                signals.push(signal);
            }
            let results = &isa.vectors(&signals[list.outputs[0]].0)[..width];
            for (index, &result) in results.iter().enumerate() {
                vectors[output + (first + index) * stride] =
                    std::mem::replace(&mut delayed, result);
            }
        }
        vectors[output + (length - 2) * stride] = delayed;
    }
}

#[repr(align(64))]
struct Aligned([u64; WORDS]);

/// One branch for all the vectors.
#[inline(always)]
fn apply<V: Vector>(operator: Operator, outputs: &mut [V], a: &[V], b: &[V]) {
    #[inline(always)]
    fn all<V: Vector>(operator: Operator, outputs: &mut [V], a: &[V], b: &[V]) {
        for index in 0..outputs.len() {
            outputs[index] = operator.apply(a[index], b[index]);
        }
    }
    match operator {
        Operator::And => all(Operator::And, outputs, a, b),
        Operator::NotAnd => all(Operator::NotAnd, outputs, a, b),
        Operator::Or => all(Operator::Or, outputs, a, b),
        Operator::Xor => all(Operator::Xor, outputs, a, b),
    }
}
