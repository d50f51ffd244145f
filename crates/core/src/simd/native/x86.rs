//! Routines for SSE2, AVX2 and AVX-512.
//!
//! Every instruction here has the same form, which volume 2 of Intel's manual describes:
//!
//! ```text
//!     prefixes | opcode | ModRM | displacement, if in memory | truth table, if any
//! ```

use memmap2::{Mmap, MmapMut};

use super::{Address, Instruction, Operand, Operator, Register};
use crate::simd::Cpu;

/// The registers in which System V passes the six arguments: rdi, rsi, rdx, rcx, r8 and r9.
const ARGUMENTS: [u8; 6] = [7, 6, 2, 1, 8, 9];

const RET: u8 = 0xc3;

/// An opcode, with the number of its table (1 is 0F, 3 is 0F 3A) and of its implied prefix
/// (1 is 66, 2 is F3).
#[derive(Clone, Copy)]
struct Opcode {
    table: u8,
    prefix: u8,
    byte: u8,
}

const VMOVDQU_LOAD: Opcode = Opcode { table: 1, prefix: 2, byte: 0x6f };
const VMOVDQU_STORE: Opcode = Opcode { table: 1, prefix: 2, byte: 0x7f };
const VPCMPEQD: Opcode = Opcode { table: 1, prefix: 1, byte: 0x76 };
const VPAND: Opcode = Opcode { table: 1, prefix: 1, byte: 0xdb };
const VPANDN: Opcode = Opcode { table: 1, prefix: 1, byte: 0xdf };
const VPOR: Opcode = Opcode { table: 1, prefix: 1, byte: 0xeb };
const VPXOR: Opcode = Opcode { table: 1, prefix: 1, byte: 0xef };
const VPTERNLOG: Opcode = Opcode { table: 3, prefix: 1, byte: 0x25 };

/// An instruction set that this CPU has, and that routines can be made for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Target(Set);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Set {
    Sse2,
    Avx2,
    Avx512,
}

/// SSE2's instructions overwrite their first operand. This register is kept for copies of it.
const SPARE: Register = 15;

impl Target {
    pub(crate) fn of(cpu: Cpu) -> Option<Self> {
        match cpu {
            Cpu::Portable(_) => Some(Self(Set::Sse2)),
            Cpu::Avx2(_) => Some(Self(Set::Avx2)),
            Cpu::Avx512(_) => Some(Self(Set::Avx512)),
            #[cfg(test)]
            Cpu::Software512(_) => None,
        }
    }

    pub(crate) fn has_three_input_gates(self) -> bool {
        self.0 == Set::Avx512
    }

    pub(crate) fn registers(self) -> usize {
        match self.0 {
            Set::Sse2 => SPARE,
            Set::Avx2 => 16,
            Set::Avx512 => 32,
        }
    }

    pub(super) fn vector_bytes(self) -> usize {
        match self.0 {
            Set::Sse2 => 16,
            Set::Avx2 => 32,
            Set::Avx512 => 64,
        }
    }

    /// The bytes of a function. There are none if the instruction set lacks one of its gates.
    fn encode(self, instructions: &[Instruction]) -> Option<Vec<u8>> {
        let mut code = Vec::new();
        instructions.iter().try_for_each(|&instruction| self.emit(&mut code, instruction))?;
        code.push(RET);
        Some(code)
    }

    fn emit(self, code: &mut Vec<u8>, instruction: Instruction) -> Option<()> {
        // An instruction with two operands has register 0 in the place of the second.
        match instruction {
            Instruction::Load(to, from) => self.emit_operation(code, VMOVDQU_LOAD, to, 0, from),
            Instruction::Store(to, from) => {
                self.emit_operation(code, VMOVDQU_STORE, from, 0, Operand::Memory(to))
            }
            Instruction::Ones(to) if self.0 == Set::Avx512 => {
                self.emit(code, Instruction::Three(0xff, to, to, Operand::Register(to)))?
            }
            Instruction::Ones(to) => {
                self.emit_operation(code, VPCMPEQD, to, to, Operand::Register(to))
            }
            Instruction::Two(operator, to, a, b) if self.0 == Set::Sse2 && to != a => {
                let is_second = matches!(b, Operand::Register(b) if b == to);
                let work = if is_second { SPARE } else { to };
                self.emit(code, Instruction::Load(work, Operand::Register(a)))?;
                self.emit(code, Instruction::Two(operator, work, work, b))?;
                if is_second {
                    self.emit(code, Instruction::Load(to, Operand::Register(work)))?;
                }
            }
            Instruction::Two(operator, to, a, b) => {
                let opcode = match operator {
                    Operator::And => VPAND,
                    Operator::NotAnd => VPANDN,
                    Operator::Or => VPOR,
                    Operator::Xor => VPXOR,
                };
                self.emit_operation(code, opcode, to, a, b)
            }
            Instruction::Three(table, to, b, c) => {
                self.emit_operation(code, (self.0 == Set::Avx512).then_some(VPTERNLOG)?, to, b, c);
                code.push(table);
            }
        }
        Some(())
    }

    fn emit_operation(
        self,
        code: &mut Vec<u8>,
        Opcode { table, prefix, byte }: Opcode,
        first: Register,
        second: Register,
        last: Operand,
    ) {
        let (first, second) = (self.register(first), self.register(second));
        let (mode, last, displacement) = match last {
            Operand::Register(register) => (0b11, self.register(register), Vec::new()),
            Operand::Memory(address) => self.memory(address),
        };
        // The prefixes hold the complements of the registers' higher bits.
        let not_bit = |register: u8, bit: u8| !register >> bit & 1;
        let high_bits = not_bit(first, 3) << 7 | not_bit(last, 4) << 6 | not_bit(last, 3) << 5;
        let second_and_prefix = (!second & 0xf) << 3 | 0b100 | prefix;
        if self.0 == Set::Sse2 {
            code.push([0x66, 0xf3][usize::from(prefix) - 1]);
            code.extend((first | last >= 8).then_some(0x40 | first >> 3 << 2 | last >> 3));
            code.push(0x0f);
        } else if self.0 == Set::Avx512 {
            // 512 bits in lanes of 64, and no mask.
            let (high_bits, length) = (high_bits | not_bit(first, 4) << 4, 0x40);
            code.extend([0x62, high_bits | table, 0x80 | second_and_prefix]);
            code.push(length | not_bit(second, 4) << 3);
        } else if last < 8 {
            code.extend([0xc5, high_bits & 0x80 | second_and_prefix]);
        } else {
            code.extend([0xc4, high_bits | table, second_and_prefix]);
        }
        code.extend([byte, mode << 6 | (first & 7) << 3 | last & 7]);
        code.extend(displacement);
    }

    fn register(self, register: Register) -> u8 {
        assert!(register < self.registers().next_power_of_two());
        register as u8
    }

    /// The mode for ModRM, the base register and the displacement.
    fn memory(self, address: Address) -> (u8, u8, Vec<u8>) {
        let (argument, vectors) = address.argument_and_offset();
        let bytes = vectors * self.vector_bytes();
        // AVX-512 counts a short displacement in vectors.
        match i8::try_from(if self.0 == Set::Avx512 { vectors } else { bytes }) {
            Ok(short) => (0b01, ARGUMENTS[argument], short.to_le_bytes().into()),
            Err(_) => (0b10, ARGUMENTS[argument], (bytes as u32).to_le_bytes().into()),
        }
    }
}

/// System V's convention, on any system, lets a routine overwrite every vector register.
type Entry<V> = unsafe extern "sysv64" fn(*mut V, *mut V, *mut V, *mut V, *mut V, *mut V);

#[derive(Debug)]
pub(super) struct Code(Mmap);

impl Code {
    pub(super) fn new(target: Target, instructions: &[Instruction]) -> Option<Self> {
        let bytes = target.encode(instructions)?;
        let mut pages = MmapMut::map_anon(bytes.len()).ok()?;
        pages.copy_from_slice(&bytes);
        pages.make_exec().ok().map(Self)
    }

    #[inline(always)]
    pub(super) fn entry<V>(&self) -> Entry<V> {
        // SAFETY: the pages are executable, and start with a function of this convention.
        unsafe { std::mem::transmute(self.0.as_ptr()) }
    }
}

/// The machine that runs the tests may lack these instruction sets.
#[test]
fn instructions_have_the_bytes_that_the_gnu_assembler_gives_them() {
    use Instruction::*;
    use Operand::{Memory, Register};
    let avx512 = [
        (Load(17, Memory(Address::Input(1, 2))), "62e1fe486f4e02"),
        (Load(3, Register(31)), "6291fe486fdf"),
        (Three(0xd4, 17, 3, Memory(Address::Input(2, 1))), "62e3e548254a01d4"),
        (Ones(0), "62f3fd4825c0ff"),
        (Two(Operator::NotAnd, 9, 17, Memory(Address::Spill(192))), "6271f540df8900300000"),
        (Two(Operator::And, 1, 2, Register(24)), "6291ed48dbc8"),
        (Two(Operator::Or, 1, 2, Memory(Address::Input(0, 1))), "62f1ed48eb4f01"),
        (Two(Operator::Xor, 30, 1, Register(9)), "6241f548eff1"),
        (Store(Address::Result, 30), "6241fe487f7000"),
        (Store(Address::Output(3), 8), "6251fe487f4103"),
    ];
    let avx2 = [
        (Load(9, Memory(Address::Input(1, 3))), "c57e6f4e60"),
        (Ones(15), "c4410576ff"),
        (Two(Operator::NotAnd, 1, 12, Memory(Address::Spill(4))), "c59ddf8980000000"),
        (Two(Operator::Xor, 10, 2, Register(11)), "c4416defd3"),
        (Store(Address::Output(5), 2), "c4c17e7f91a0000000"),
    ];
    let sse2 = [
        (Load(9, Memory(Address::Input(1, 3))), "f3440f6f4e30"),
        (Two(Operator::Xor, 1, 2, Register(11)), "f30f6fca66410fefcb"),
        (Two(Operator::NotAnd, 1, 2, Register(1)), "f3440f6ffa66440fdff9f3410f6fcf"),
    ];
    for (set, answers) in [(Set::Avx512, &avx512[..]), (Set::Avx2, &avx2), (Set::Sse2, &sse2)] {
        for (instruction, expected) in answers {
            let bytes = Target(set).encode(&[*instruction]).unwrap();
            let bytes: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            assert_eq!(bytes, format!("{expected}c3"), "{instruction:?}, and a return");
        }
    }
}
