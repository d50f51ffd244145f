//! Rules as logic circuits that decide a whole vector of cells at once.
//!
//! Conway's rule has a circuit that is compiled into the engines ([`life`]). Every other rule gets a
//! [`General`] circuit, which is made when the rule is first used.
//!
//! In Conway's circuit, the nine cells around a cell are three [`Triple`]s side by side, in any
//! orientation. The engines compute two neighbouring cells together, from four triples, because
//! the middle two serve both:
//!
//! ```text
//!     a  b  c  d
//!     .  .  .  .
//!     .  B  C  .       B is decided by a, b and c;  C by b, c and d
//!     .  .  .  .
//! ```

pub(crate) mod column;
mod count;
mod general;
pub(crate) mod life;
mod netlist;
mod probe;
#[cfg(test)]
mod tests;

use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::Arc;

use crate::simd::{Cpu, Isa, Kernel, Vector, native};
use crate::{CodeGeneration, Rule};
pub(crate) use count::add_to_digits;
pub use general::GateSet;
pub(crate) use general::{Direction, General, Lines};
pub use netlist::Netlist;
pub(crate) use probe::Probe;

/// What gates work on: a vector of cells, or a signal of a [`Netlist`] that is being recorded.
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

/// A rule's circuit, as a kernel gets it. The variant is known where the kernel is inlined, so
/// matching on it costs nothing.
#[derive(Clone, Copy)]
pub(crate) enum Circuit<'a> {
    Life,
    /// For a step from an even and from an odd generation.
    General(&'a [Arc<General>; 2]),
}

/// An algorithm for any instruction set and any circuit. `run` must be `#[inline(always)]`.
pub(crate) trait RuleKernel {
    type Output;

    fn run<I: Isa>(self, isa: I, circuit: Circuit<'_>) -> Self::Output;
}

/// A rule's circuit and an instruction set: all that is needed to run a [`RuleKernel`].
#[derive(Clone, Debug)]
pub(crate) struct Logic {
    pub(crate) cpu: Cpu,
    /// None for Conway's rule.
    general: Option<[Arc<General>; 2]>,
}

impl Logic {
    pub(crate) fn new(
        rule: Rule,
        cpu: Cpu,
        direction: Direction,
        code_generation: CodeGeneration,
    ) -> Self {
        let tables = rule.stored_tables();
        let general = (tables != Rule::LIFE.stored_tables()).then(|| {
            tables.map(|table| General::shared(table, cpu, direction, code_generation, None))
        });
        Self { cpu, general }
    }

    /// The same rule, for a kernel that goes in this direction.
    pub(crate) fn going(&self, direction: Direction) -> Self {
        let turn = |circuits: &[Arc<General>; 2]| circuits.each_ref().map(|it| it.going(direction));
        Self { cpu: self.cpu, general: self.general.as_ref().map(turn) }
    }

    pub(crate) fn is_life(&self) -> bool {
        self.general.is_none()
    }

    /// The circuit's cost, where Conway's is 1.
    pub(crate) fn cost(&self) -> f64 {
        self.general.as_ref().map_or(1.0, |[even, odd]| even.cost.midpoint(odd.cost))
    }

    #[inline]
    pub(crate) fn call<K: RuleKernel>(&self, kernel: K) -> K::Output {
        match &self.general {
            None => self.cpu.call(WithLife(kernel)),
            Some(circuits) => {
                // Another thread may have made the code.
                native::prepare_thread();
                self.cpu.call(WithGeneral(kernel, circuits))
            }
        }
    }
}

struct WithLife<K>(K);

impl<K: RuleKernel> Kernel for WithLife<K> {
    type Output = K::Output;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> K::Output {
        self.0.run(isa, Circuit::Life)
    }
}

struct WithGeneral<'a, K>(K, &'a [Arc<General>; 2]);

impl<K: RuleKernel> Kernel for WithGeneral<'_, K> {
    type Output = K::Output;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> K::Output {
        self.0.run(isa, Circuit::General(self.1))
    }
}
