//! Other architectures have no routines.

use super::Instruction;
use crate::simd::Cpu;

#[derive(Clone, Copy)]
pub(crate) enum Target {}

impl Target {
    pub(crate) fn of(_: Cpu) -> Option<Self> {
        None
    }

    pub(crate) fn has_three_input_gates(self) -> bool {
        match self {}
    }

    pub(crate) fn registers(self) -> usize {
        match self {}
    }

    pub(super) fn vector_bytes(self) -> usize {
        match self {}
    }
}

#[derive(Debug)]
pub(super) enum Code {}

impl Code {
    pub(super) fn new(target: Target, _: &[Instruction]) -> Option<Self> {
        match target {}
    }

    pub(super) fn entry<V>(&self) -> unsafe fn(*mut V, *mut V, *mut V, *mut V, *mut V, *mut V) {
        match *self {}
    }
}
