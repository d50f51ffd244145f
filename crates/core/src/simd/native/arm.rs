//! Routines for NEON.

use dynasmrt::aarch64::Aarch64Relocation;
use dynasmrt::mmap::{ExecutableBuffer, MutableBuffer};
use dynasmrt::{DynasmApi, VecAssembler, dynasm};

use super::{Address, Instruction, Operand, Operator, Register};
use crate::simd::Cpu;

/// The register that an operand in memory is loaded into.
const SPARE: u8 = 31;

/// An instruction set that this CPU has, and that routines can be made for.
#[derive(Clone, Copy)]
pub(crate) struct Target(());

impl Target {
    pub(crate) fn of(cpu: Cpu) -> Option<Self> {
        // Apple's other systems kill any app that runs new code.
        let forbidden = cfg!(all(target_vendor = "apple", not(target_os = "macos")));
        (matches!(cpu, Cpu::Neon(_)) && !forbidden).then_some(Self(()))
    }

    pub(crate) fn has_three_input_gates(self) -> bool {
        false
    }

    /// All but the spare one, and 8 to 15, which a function must preserve.
    pub(crate) fn registers(self) -> usize {
        23
    }

    pub(super) fn vector_bytes(self) -> usize {
        16
    }

    fn register(self, register: Register) -> u8 {
        assert!(register < self.registers());
        (if register < 8 { register } else { register + 8 }) as u8
    }

    /// The base register of an address, and its offset in bytes.
    fn memory(self, place: Address) -> (u8, u32) {
        let (argument, offset) = place.argument_and_offset();
        (argument as u8, (offset * self.vector_bytes()) as u32)
    }

    /// The register of an operand, which is loaded into `spare` if it is in memory.
    fn operand(self, code: &mut Assembler, operand: Operand, spare: u8) -> u8 {
        match operand {
            Operand::Register(register) => self.register(register),
            Operand::Memory(place) => {
                let (base, offset) = self.memory(place);
                dynasm!(code; .arch aarch64; ldr Q(spare), [XSP(base), offset]);
                spare
            }
        }
    }

    fn emit(self, code: &mut Assembler, instruction: Instruction) -> Option<()> {
        match instruction {
            Instruction::Load(to, from) => {
                let to = self.register(to);
                let from = self.operand(code, from, to);
                if from != to {
                    dynasm!(code; .arch aarch64; orr V(to).B16, V(from).B16, V(from).B16);
                }
            }
            Instruction::Store(to, from) => {
                let ((base, offset), from) = (self.memory(to), self.register(from));
                dynasm!(code; .arch aarch64; str Q(from), [XSP(base), offset]);
            }
            Instruction::Ones(to) => {
                let to = self.register(to);
                dynasm!(code; .arch aarch64; cmeq V(to).B16, V(to).B16, V(to).B16);
            }
            Instruction::Two(operator, to, a, b) => {
                let (to, a, b) =
                    (self.register(to), self.register(a), self.operand(code, b, SPARE));
                match operator {
                    Operator::And => {
                        dynasm!(code; .arch aarch64; and V(to).B16, V(a).B16, V(b).B16)
                    }
                    Operator::NotAnd => {
                        dynasm!(code; .arch aarch64; bic V(to).B16, V(b).B16, V(a).B16)
                    }
                    Operator::Or => dynasm!(code; .arch aarch64; orr V(to).B16, V(a).B16, V(b).B16),
                    Operator::Xor => {
                        dynasm!(code; .arch aarch64; eor V(to).B16, V(a).B16, V(b).B16)
                    }
                }
            }
            Instruction::Three(..) => return None,
        }
        Some(())
    }
}

type Assembler = VecAssembler<Aarch64Relocation>;

type Entry<V> = unsafe extern "C" fn(*mut V, *mut V, *mut V, *mut V, *mut V, *mut V);

#[derive(Debug)]
pub(super) struct Code(ExecutableBuffer);

impl Code {
    pub(super) fn new(target: Target, instructions: &[Instruction]) -> Option<Self> {
        let mut code = Assembler::new(0);
        instructions.iter().try_for_each(|&instruction| target.emit(&mut code, instruction))?;
        dynasm!(code; .arch aarch64; ret);
        let bytes = code.finalize().ok()?;
        let mut pages = MutableBuffer::new(bytes.len()).ok()?;
        pages.set_len(bytes.len());
        pages.copy_from_slice(&bytes);
        let pages = pages.make_exec().ok()?;
        flush_instruction_cache(&pages).then_some(Self(pages))
    }

    #[inline(always)]
    pub(super) fn entry<V>(&self) -> Entry<V> {
        // SAFETY: the pages are executable, and start with a function of this convention.
        unsafe { std::mem::transmute(self.0.as_ptr()) }
    }
}

/// Makes new code visible to every core's instruction fetches, and says whether it could.
#[cfg(not(windows))]
fn flush_instruction_cache(code: &[u8]) -> bool {
    dynasmrt::cache_control::synchronize_icache(code);
    true
}

/// The same through the system. `dynasmrt` reads `CTR_EL0`, which is an illegal instruction there.
#[cfg(windows)]
fn flush_instruction_cache(code: &[u8]) -> bool {
    use windows_sys::Win32::System::Diagnostics::Debug::FlushInstructionCache;
    use windows_sys::Win32::System::Threading::GetCurrentProcess;
    // SAFETY: the range is mapped in this process, and the call changes none of it.
    unsafe { FlushInstructionCache(GetCurrentProcess(), code.as_ptr().cast(), code.len()) != 0 }
}
