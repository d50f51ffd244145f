//! Rules as logic circuits that decide a whole vector of cells at once.
//!
//! Conway's rule and twenty other well-known ones have a [`Circuit`] that is compiled into the
//! engines. Every other rule gets the [`General`] circuit.
//!
//! For a compiled circuit, the nine cells around a cell are three [`Triple`]s side by side, in any
//! orientation. The engines compute two neighbouring cells together, from four triples, because
//! the middle two serve both:
//!
//! ```text
//!     a  b  c  d
//!     .  .  .  .
//!     .  B  C  .       B is decided by a, b and c;  C by b, c and d
//!     .  .  .  .
//! ```

mod count;
mod general;
mod known;
mod life;
mod netlist;
mod probe;
#[cfg(test)]
mod tests;

use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::Arc;

use crate::simd::{Cpu, Isa, Kernel, Vector, native};
use crate::{CodeGeneration, Rule};
pub use general::GateSet;
pub(crate) use general::{Direction, General};
use known::Known;
use life::Life;
pub use netlist::Netlist;
pub(crate) use probe::Probe;

/// What gates work on: a vector of cells, or a [`Netlist`] in the making.
pub(crate) trait Wire:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Whether it has [`Wire::three`].
    const THREE_INPUTS: bool;

    /// As [`Vector::gate`].
    fn three<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self;
}

impl<V: Vector> Wire for V {
    const THREE_INPUTS: bool = V::THREE_INPUT_GATES;

    #[inline(always)]
    fn three<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        V::gate::<TABLE>(a, b, c)
    }
}

/// The live count of three cells in a line, and the middle one of them.
#[derive(Clone, Copy)]
pub(crate) struct Triple<V> {
    low: V,
    high: V,
    /// The count is 1 or 2.
    mixed: V,
    cell: V,
}

impl<V: Wire> Triple<V> {
    #[inline(always)]
    pub(crate) fn new(before: V, cell: V, after: V) -> Self {
        if V::THREE_INPUTS {
            // The second gate takes `low` for an input that it may then overwrite.
            let low = V::three::<0x96>(before, cell, after);
            let high = V::three::<0xd4>(before, after, low);
            Self { low, high, mixed: low ^ high, cell }
        } else {
            let low = (before ^ cell) ^ after;
            let mixed = (before ^ cell) | (cell ^ after);
            Self { low, high: low ^ mixed, mixed, cell }
        }
    }
}

/// A Life-like rule as gates in Rust.
pub(crate) trait Circuit: Copy {
    /// Whether the circuit is so short that a loop around it gains from being unrolled.
    const UNROLL: bool = false;

    /// The next states of the middle cells of the second and the third triple.
    fn pair<V: Vector>(&self, triples: [Triple<V>; 4]) -> [V; 2];
}

/// A cell, and the count of its block of nine: `ones + 2 * (two + also_two) + 4 * four`.
#[derive(Clone, Copy)]
struct Block<V> {
    cell: V,
    ones: V,
    two: V,
    also_two: V,
    four: V,
}

impl<V: Vector> Block<V> {
    /// The block of `cell`, the middle of `b` or `c`; `outer` is the triple on its other side.
    #[inline(always)]
    fn new(outer: Triple<V>, b: Triple<V>, c: Triple<V>, cell: V) -> Self {
        let (ones, two) = add(b.low, c.low, outer.low);
        let (also_two, four) = add(b.high, c.high, outer.high);
        Self { cell, ones, two, also_two, four }
    }
}

/// A full adder: the sum and the carry. Gates on `b` and `c` alone serve both cells of a pair.
#[inline(always)]
fn add<V: Vector>(b: V, c: V, outer: V) -> (V, V) {
    if V::THREE_INPUT_GATES {
        (V::gate::<0x96>(outer, b, c), V::gate::<0xe8>(outer, b, c))
    } else {
        ((b ^ c) ^ outer, (b & c) | ((b ^ c) & outer))
    }
}

/// A rule's circuit, as a kernel gets it. The variant is known where the kernel is inlined, so
/// matching on it costs nothing.
#[derive(Clone, Copy)]
pub(crate) enum Gates<'a, C> {
    Compiled(C),
    /// For a step from an even and from an odd generation.
    General(&'a [Arc<General>; 2]),
}

/// An algorithm for any instruction set and any circuit. `run` must be `#[inline(always)]`.
pub(crate) trait RuleKernel {
    type Output;

    fn run<I: Isa, C: Circuit>(self, isa: I, gates: Gates<'_, C>) -> Self::Output;
}

/// The best circuit for a rule, on an instruction set.
#[derive(Clone, Debug)]
pub(crate) struct Logic {
    pub(crate) cpu: Cpu,
    choice: Choice,
}

#[derive(Clone, Debug)]
enum Choice {
    Life,
    Known(Known),
    General([Arc<General>; 2]),
}

impl Logic {
    pub(crate) fn new(
        rule: Rule,
        cpu: Cpu,
        direction: Direction,
        generation: CodeGeneration,
    ) -> Self {
        let tables @ [even, odd] = rule.stored_tables();
        let choice = if tables == Rule::LIFE.stored_tables() {
            Choice::Life
        } else if let Some(known) = Known::find(even).filter(|_| even == odd) {
            Choice::Known(known)
        } else {
            Choice::General(tables.map(|table| General::shared(table, cpu, direction, generation)))
        };
        Self { cpu, choice }
    }

    pub(crate) fn is_compiled(&self) -> bool {
        !matches!(self.choice, Choice::General(_))
    }

    /// The circuit's cost, where Conway's is 1.
    pub(crate) fn cost(&self) -> f64 {
        match &self.choice {
            Choice::Life => 1.0,
            Choice::Known(_) => 1.3,
            Choice::General([even, odd]) => even.cost.midpoint(odd.cost),
        }
    }

    #[inline]
    pub(crate) fn call<K: RuleKernel>(&self, kernel: K) -> K::Output {
        match &self.choice {
            Choice::Life => self.cpu.call(Compiled(kernel, Life)),
            Choice::Known(known) => known.call(self.cpu, kernel),
            Choice::General(circuits) => {
                // Another thread may have made the code.
                native::prepare_thread();
                self.cpu.call(Listed(kernel, circuits))
            }
        }
    }
}

/// A kernel with a compiled circuit.
struct Compiled<K, C>(K, C);

impl<K: RuleKernel, C: Circuit> Kernel for Compiled<K, C> {
    type Output = K::Output;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> K::Output {
        self.0.run(isa, Gates::Compiled(self.1))
    }
}

/// A kernel with general circuits.
struct Listed<'a, K>(K, &'a [Arc<General>; 2]);

impl<K: RuleKernel> Kernel for Listed<'_, K> {
    type Output = K::Output;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> K::Output {
        self.0.run(isa, Gates::<Life>::General(self.1))
    }
}
