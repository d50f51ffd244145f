//! Machine code that is made while the program runs: straight lines of bitwise operations on vectors.
//!
//! A [`Routine`] is safe whatever its [`Instruction`]s are. They can name no register but the
//! vector registers that a call may overwrite, and no memory but the places that each call checks.
//! The code's pages are never writable and executable at once.

#![cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "aarch64")),
    expect(dead_code, reason = "no encoder reads the instructions")
)]

#[cfg(test)]
pub(crate) mod audit;
#[cfg(target_arch = "aarch64")]
#[path = "arm.rs"]
mod encoder;
#[cfg(target_arch = "x86_64")]
#[path = "x86.rs"]
mod encoder;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "none.rs"]
mod encoder;

use std::mem::MaybeUninit;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Vector;
pub(crate) use encoder::Target;

/// The vectors that a routine may spill from registers to memory.
const MOST_SPILLS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    And,
    /// The complement of the first input, and the second.
    NotAnd,
    Or,
    Xor,
}

impl Operator {
    pub(crate) const ALL: [Self; 4] = [Self::And, Self::Or, Self::Xor, Self::NotAnd];

    #[inline(always)]
    pub(crate) fn apply<T>(self, a: T, b: T) -> T
    where
        T: BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>,
    {
        match self {
            Self::And => a & b,
            Self::NotAnd => !a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
        }
    }
}

/// A number below [`Target::registers`].
pub(crate) type Register = usize;

/// A vector in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Address {
    /// `Input(line, offset)` is `offset` vectors from the start of one of the three input lines.
    Input(usize, usize),
    /// The same for the output line.
    Output(usize),
    Spill(usize),
    /// What the call returns.
    Result,
}

impl Address {
    /// Which of a routine's six arguments is its base, and its offset in vectors.
    fn argument_and_offset(self) -> (usize, usize) {
        match self {
            Self::Input(line, offset) => (line, offset),
            Self::Spill(offset) => (3, offset),
            Self::Result => (4, 0),
            Self::Output(offset) => (5, offset),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operand {
    Register(Register),
    Memory(Address),
}

/// The destination comes first.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    Load(Register, Operand),
    Store(Address, Register),
    Ones(Register),
    Two(Operator, Register, Register, Operand),
    /// A truth table as for [`Vector::gate`]. The destination is also the first input.
    #[cfg_attr(target_arch = "aarch64", allow(dead_code, reason = "NEON has no such gate"))]
    Three(u8, Register, Register, Operand),
}

/// Room for what does not fit the registers. Only machine code reads it.
pub(crate) struct Spills<V>(MaybeUninit<[V; MOST_SPILLS]>);

impl<V> Spills<V> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(MaybeUninit::uninit())
    }
}

/// Lets this thread run the routines that it has got from others. On Arm, its core may otherwise
/// run instructions that it fetched before they were written.
#[inline(always)]
pub(crate) fn prepare_thread() {
    #[cfg(target_arch = "aarch64")]
    dynasmrt::cache_control::prepare_for_execution(&[]);
    #[cfg(test)]
    audit::note_barrier();
}

#[derive(Debug)]
pub(crate) struct Routine {
    code: encoder::Code,
    vector_bytes: usize,
    /// The vectors from the start of a line that it may touch.
    reach: usize,
    #[cfg(test)]
    number: u64,
}

impl Routine {
    /// There is none if it spills too much, or if the system forbids new code.
    pub(crate) fn new(target: Target, instructions: &[Instruction]) -> Option<Self> {
        use Instruction::{Load, Store, Three, Two};
        use Operand::Memory;
        let mut reach = 0;
        for instruction in instructions {
            if let Store(place, _)
            | Load(_, Memory(place))
            | Two(.., Memory(place))
            | Three(.., Memory(place)) = *instruction
            {
                match place {
                    Address::Input(0..3, offset @ 0..1024) | Address::Output(offset @ 0..1024) => {
                        reach = reach.max(offset + 1)
                    }
                    Address::Spill(0..MOST_SPILLS) | Address::Result => {}
                    Address::Input(..) | Address::Output(_) | Address::Spill(_) => return None,
                }
            }
        }
        let code = encoder::Code::new(target, instructions)?;
        let routine = Self {
            code,
            vector_bytes: target.vector_bytes(),
            reach,
            #[cfg(test)]
            number: audit::next_number(),
        };
        prepare_thread();
        Some(routine)
    }

    /// Runs on the lines that begin at the indices `inputs` and `output`. A thread that did not
    /// make the routine must first call [`prepare_thread`].
    #[inline(always)]
    pub(crate) fn call<V: Vector>(
        &self,
        vectors: &mut [V],
        inputs: [usize; 3],
        output: usize,
        spills: &mut Spills<V>,
    ) -> V {
        #[cfg(test)]
        audit::note_call(self.number);
        let last = inputs[0].max(inputs[1]).max(inputs[2]).max(output);
        assert!(size_of::<V>() == self.vector_bytes && vectors[last..].len() >= self.reach);
        let (mut result, first) = (vectors[last], vectors.as_mut_ptr());
        // SAFETY: the target proved that the CPU has the instructions. They touch `reach` vectors of
        // each line, which are within the slice, as well as the spills and the result. Any bits are
        // a valid vector.
        unsafe {
            let (top, middle, bottom) =
                (first.add(inputs[0]), first.add(inputs[1]), first.add(inputs[2]));
            let (spills, output) = (spills.0.as_mut_ptr().cast(), first.add(output));
            self.code.entry()(top, middle, bottom, spills, &raw mut result, output);
        }
        result
    }
}
