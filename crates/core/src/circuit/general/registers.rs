//! From a list of gates to instructions: which signal is in which register, and when.
//!
//! This is Belady's algorithm: the signal that gives up its register is the one needed last.

use super::list::{Gate, GateList, Operator, Signal};
use crate::simd::native::{Address, Instruction, Operand, Register};

/// The instructions for a line of cells whose vectors lie `stride` apart. The last output goes to
/// [`Address::Result`]. The output line may be the same memory as the input line `overwritten`.
pub(super) fn allocate(
    list: &GateList,
    registers: usize,
    stride: usize,
    overwritten: usize,
) -> Vec<Instruction> {
    let steps = steps(list, stride);
    let mut uses = vec![Vec::new(); list.gates.len()];
    for (time, step) in steps.iter().enumerate().rev() {
        match *step {
            Step::Compute(signal) => {
                list.gates[signal].inputs().iter().for_each(|&input| uses[input].push(time))
            }
            Step::Write(signal, _) => uses[signal].push(time),
        }
    }
    let address = |gate: &Gate| match *gate {
        Gate::Cell { x, y } => Some(Address::Input(y, x * stride)),
        _ => None,
    };
    let mut allocator = Allocator {
        overwritten,
        held: vec![None; registers],
        addresses: list.gates.iter().map(address).collect(),
        uses,
        spills: 0,
        code: Vec::new(),
    };
    for step in steps {
        match step {
            Step::Compute(signal) => allocator.compute(signal, list.gates[signal]),
            Step::Write(signal, place) => allocator.write(signal, place),
        }
    }
    allocator.code
}

#[derive(Clone, Copy)]
enum Step {
    Compute(Signal),
    Write(Signal, Address),
}

/// An output is written once the next is computed, which is the last to read the cell it replaces.
fn steps(list: &GateList, stride: usize) -> Vec<Step> {
    let (mut steps, mut computed) = (Vec::new(), 0);
    for (column, &output) in list.outputs.iter().enumerate() {
        steps.extend((computed..=output).map(Step::Compute));
        computed = computed.max(output + 1);
        if column > 0 {
            steps.push(Step::Write(list.outputs[column - 1], Address::Output(column * stride)));
        }
    }
    steps.extend(list.outputs.last().map(|&last| Step::Write(last, Address::Result)));
    steps
}

struct Allocator {
    /// The input line that the outputs may replace.
    overwritten: usize,
    /// The signal in each register.
    held: Vec<Option<Signal>>,
    /// Where each signal is in memory.
    addresses: Vec<Option<Address>>,
    /// The steps that are yet to read each signal, the next one last.
    uses: Vec<Vec<usize>>,
    /// The signals spilled so far, each to a place of its own.
    spills: usize,
    code: Vec<Instruction>,
}

impl Allocator {
    fn compute(&mut self, signal: Signal, gate: Gate) {
        let inputs = gate.inputs();
        inputs.iter().for_each(|&input| _ = self.uses[input].pop());
        let to = match gate {
            Gate::Cell { .. } => return,
            Gate::Ones => {
                let to = self.free_register(&[]);
                self.code.push(Instruction::Ones(to));
                to
            }
            Gate::Two(operator, [a, b]) => {
                // Only the last operand can be in memory.
                let is_last_use =
                    |signal| self.register(signal).is_some() && self.uses[signal].is_empty();
                let swap = operator != Operator::NotAnd
                    && (self.register(a).is_none() || is_last_use(b) && !is_last_use(a));
                let (first, second) = if swap { (b, a) } else { (a, b) };
                let (a, b) = (self.fetch(first, inputs), self.operand(second, inputs));
                // SSE2 overwrites the first operand, so any other destination takes a copy.
                let to = if self.uses[first].is_empty() { a } else { self.free_register(&[]) };
                self.code.push(Instruction::Two(operator, to, a, b));
                to
            }
            Gate::Three(table, inputs) => self.three_inputs(table, inputs),
        };
        self.held[to] = Some(signal);
    }

    /// The instruction overwrites its first operand, and only its last can be in memory.
    fn three_inputs(&mut self, table: u8, inputs: [Signal; 3]) -> Register {
        let absent = inputs.map(|input| self.register(input).is_none());
        let needed = [0, 1, 2].map(|i| absent[i] || !self.uses[inputs[i]].is_empty());
        let mut order = [0, 1, 2];
        order.sort_by_key(|&i| (needed[i], absent[i]));
        // Where no register can be overwritten, one input is copied, and it may as well be loaded.
        if needed[order[0]] && absent[order[1]] {
            order.swap(0, 1);
        }
        let [a, b, c] = order.map(|index| inputs[index]);
        let (b, c) = (self.fetch(b, &inputs), self.operand(c, &inputs));
        let from = self.register(a).map_or_else(|| self.in_memory(a), Operand::Register);
        let to = match from {
            Operand::Register(register) if self.uses[a].is_empty() => register,
            from => {
                let to = self.free_register(&inputs);
                self.code.push(Instruction::Load(to, from));
                to
            }
        };
        let old_row =
            |row: usize| (0..3).map(|i| (row >> (2 - i) & 1) << (2 - order[i])).sum::<usize>();
        let table = (0..8).map(|row| (table >> old_row(row) & 1) << row).sum();
        self.code.push(Instruction::Three(table, to, b, c));
        to
    }

    fn write(&mut self, signal: Signal, place: Address) {
        self.uses[signal].pop();
        // An output that is only a cell may be needed after that cell is overwritten.
        if let Address::Output(offset) = place
            && let replaced = Some(Address::Input(self.overwritten, offset))
            && let Some(cell) = self.addresses.iter().position(|&address| address == replaced)
            && !self.uses[cell].is_empty()
        {
            self.fetch(cell, &[signal]);
            self.addresses[cell] = None;
        }
        let from = self.fetch(signal, &[]);
        self.code.push(Instruction::Store(place, from));
    }

    fn register(&self, signal: Signal) -> Option<Register> {
        self.held.iter().position(|&held| held == Some(signal))
    }

    /// When a register's signal is read next.
    fn next_use(&self, register: Register) -> usize {
        self.held[register]
            .and_then(|signal| self.uses[signal].last().copied())
            .unwrap_or(usize::MAX)
    }

    /// The register that is needed last, of those that hold none of these signals.
    fn least_needed(&self, kept: &[Signal]) -> Register {
        let others = (0..self.held.len())
            .filter(|&register| self.held[register].is_none_or(|s| !kept.contains(&s)));
        others.max_by_key(|&register| self.next_use(register)).expect("there are enough registers")
    }

    /// Frees a register, and spills its signal if that is still needed and is nowhere else.
    fn free_register(&mut self, kept: &[Signal]) -> Register {
        let register = self.least_needed(kept);
        if let Some(signal) = self.held[register].take()
            && !self.uses[signal].is_empty()
            && self.addresses[signal].is_none()
        {
            let place = Address::Spill(self.spills);
            self.spills += 1;
            self.addresses[signal] = Some(place);
            self.code.push(Instruction::Store(place, register));
        }
        register
    }

    /// The register of a signal, which is loaded if need be.
    fn fetch(&mut self, signal: Signal, kept: &[Signal]) -> Register {
        self.register(signal).unwrap_or_else(|| {
            let (to, from) = (self.free_register(kept), self.in_memory(signal));
            self.code.push(Instruction::Load(to, from));
            self.held[to] = Some(signal);
            to
        })
    }

    /// A signal stays in memory unless it is needed again sooner than some register's.
    fn operand(&mut self, signal: Signal, kept: &[Signal]) -> Operand {
        let soon = |&next: &usize| next < self.next_use(self.least_needed(kept));
        if self.register(signal).is_some() || self.uses[signal].last().is_some_and(soon) {
            Operand::Register(self.fetch(signal, kept))
        } else {
            self.in_memory(signal)
        }
    }

    fn in_memory(&self, signal: Signal) -> Operand {
        Operand::Memory(self.addresses[signal].expect("a signal is in a register or in memory"))
    }
}
