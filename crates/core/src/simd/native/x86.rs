//! Routines for AVX2 and AVX-512.

use iced_x86::Code::*;
use iced_x86::Register::{R8, RCX, RDI, RDX, RSI, YMM0, ZMM0};
use iced_x86::{Encoder, Instruction as Machine, MemoryOperand};
use memmap2::{Mmap, MmapMut};

use super::{Address, Instruction, Operand, Operator, Register};
use crate::simd::Cpu;

/// An instruction set that this CPU has, and that routines can be made for.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    avx512: bool,
}

impl Target {
    pub(crate) fn of(cpu: Cpu) -> Option<Self> {
        matches!(cpu, Cpu::Avx2(_) | Cpu::Avx512(_))
            .then_some(Self { avx512: matches!(cpu, Cpu::Avx512(_)) })
    }

    pub(crate) fn has_three_input_gates(self) -> bool {
        self.avx512
    }

    pub(crate) fn registers(self) -> usize {
        if self.avx512 { 32 } else { 16 }
    }

    pub(super) fn vector_bytes(self) -> usize {
        if self.avx512 { 64 } else { 32 }
    }

    fn register(self, register: Register) -> iced_x86::Register {
        assert!(register < self.registers());
        (if self.avx512 { ZMM0 } else { YMM0 }) + register as u32
    }

    fn memory(self, place: Address) -> MemoryOperand {
        let (argument, offset) = place.address();
        let base = [RDI, RSI, RDX, RCX, R8][argument];
        MemoryOperand::with_base_displ(base, (offset * self.vector_bytes()) as i64)
    }

    fn encode(self, instructions: &[Instruction]) -> Option<Vec<u8>> {
        let mut encoder = Encoder::new(64);
        for &instruction in instructions {
            encoder.encode(&self.translate(instruction)?, 0).ok()?;
        }
        encoder.encode(&Machine::with(Retnq), 0).ok()?;
        Some(encoder.take_buffer())
    }

    fn translate(self, instruction: Instruction) -> Option<Machine> {
        let pick = |avx2, avx512| if self.avx512 { avx512 } else { avx2 };
        let register = |register| self.register(register);
        // The last operand is a register or is in memory.
        macro_rules! build {
            ($with:ident($($first:expr),*; $operand:expr $(; $table:expr)?)) => {
                match $operand {
                    Operand::Register(last) => Machine::$with($($first,)* register(last) $(, $table)?),
                    Operand::Memory(last) => Machine::$with($($first,)* self.memory(last) $(, $table)?),
                }
            };
        }
        let machine = match instruction {
            Instruction::Load(to, from) => {
                let code = pick(VEX_Vmovdqu_ymm_ymmm256, EVEX_Vmovdqu64_zmm_k1z_zmmm512);
                build!(with2(code, register(to); from))
            }
            Instruction::Store(to, from) => {
                let code = pick(VEX_Vmovdqu_ymmm256_ymm, EVEX_Vmovdqu64_zmmm512_k1z_zmm);
                Machine::with2(code, self.memory(to), register(from))
            }
            Instruction::Ones(to) if self.avx512 => {
                return self.translate(Instruction::Three(0xff, to, to, Operand::Register(to)));
            }
            Instruction::Ones(to) => Machine::with3(
                VEX_Vpcmpeqd_ymm_ymm_ymmm256,
                register(to),
                register(to),
                register(to),
            ),
            Instruction::Two(operator, to, a, b) => {
                let code = match operator {
                    Operator::And => {
                        pick(VEX_Vpand_ymm_ymm_ymmm256, EVEX_Vpandq_zmm_k1z_zmm_zmmm512b64)
                    }
                    Operator::NotAnd => {
                        pick(VEX_Vpandn_ymm_ymm_ymmm256, EVEX_Vpandnq_zmm_k1z_zmm_zmmm512b64)
                    }
                    Operator::Or => {
                        pick(VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vporq_zmm_k1z_zmm_zmmm512b64)
                    }
                    Operator::Xor => {
                        pick(VEX_Vpxor_ymm_ymm_ymmm256, EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64)
                    }
                };
                build!(with3(code, register(to), register(a); b))
            }
            Instruction::Three(table, to, b, c) => {
                let code = self.avx512.then_some(EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8)?;
                build!(with4(code, register(to), register(b); c; u32::from(table)))
            }
        };
        machine.ok()
    }
}

/// System V's convention, on any system, lets a routine overwrite every vector register.
type Entry<V> = unsafe extern "sysv64" fn(*mut V, *mut V, *mut V, *mut V, *mut V);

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

/// The machine that runs the tests may lack AVX-512.
#[test]
fn avx512_instructions_have_the_bytes_that_the_gnu_assembler_gives_them() {
    use Instruction::*;
    use Operand::{Memory, Register};
    let answers = [
        (Load(17, Memory(Address::Row(1, 2))), "62e1fe486f4e02"),
        (Load(3, Register(31)), "6291fe486fdf"),
        (Three(0xd4, 17, 3, Memory(Address::Row(2, 1))), "62e3e548254a01d4"),
        (Ones(0), "62f3fd4825c0ff"),
        (Two(Operator::NotAnd, 9, 17, Memory(Address::Spill(192))), "6271f540df8900300000"),
        (Two(Operator::And, 1, 2, Register(24)), "6291ed48dbc8"),
        (Two(Operator::Or, 1, 2, Memory(Address::Row(0, 1))), "62f1ed48eb4f01"),
        (Two(Operator::Xor, 30, 1, Register(9)), "6241f548eff1"),
        (Store(Address::Result, 30), "6241fe487f7000"),
    ];
    for (instruction, expected) in answers {
        let bytes = Target { avx512: true }.encode(&[instruction]).unwrap();
        let bytes: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(bytes, format!("{expected}c3"), "{instruction:?}, and a return");
    }
}
