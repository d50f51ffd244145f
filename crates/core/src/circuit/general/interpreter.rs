//! Running a list of gates where there is no machine code for it.
//!
//! The interpreter is an accumulator machine. Each instruction works on [`CHUNK`] vectors, which
//! spreads the cost of decoding it, and the accumulator stays in registers. The other signals wait
//! in *slots*. The adders that count a cell's neighbours are most of a Life-like rule's gates, so
//! they are compiled in, and their results are in the first slots when the instructions start.

use arrayvec::ArrayVec;

use super::list::{Gate, GateList, GateSet, Operator, Signal};
use super::network::Network;
use super::{Lines, starts};
use crate::circuit::Triple;
use crate::rule::Neighbourhood;
use crate::simd::{Isa, Kernel, Vector};

/// The vectors in the accumulator: half of x86-64's registers.
const CHUNK: usize = 8;

/// More than any program has. The search shares at most 64 signals besides the 60 that it starts
/// from, and each of its 24 levels leaves at most three waiting.
const MOST_SLOTS: usize = 256;

/// The first slots hold the signals of [`starts::count`], of which the first is the cell itself.
const COUNT_SLOTS: usize = 5;

/// The nine cells come next, if the program reads any but the middle one.
const CELL_SLOTS: usize = 9;

type Slot = u8;

#[derive(Clone, Copy, Debug)]
enum Instruction {
    Load(Slot),
    Store(Slot),
    Ones,
    And(Slot),
    Or(Slot),
    Xor(Slot),
    /// The slot, and the complement of the accumulator.
    NotAnd(Slot),
    /// The accumulator, and the complement of the slot.
    AndNot(Slot),
}

/// Instructions that leave a cell's next state in the accumulator.
#[derive(Debug)]
pub(super) struct Program {
    instructions: Vec<Instruction>,
    reads_counts: bool,
    reads_cells: bool,
    slots: usize,
}

impl Program {
    /// The program for a list of two-input gates for one cell.
    pub(super) fn new(list: &GateList) -> Self {
        let (inputs, output) = (input_slots(list), list.outputs[0]);
        let mut readers = vec![0; inputs.len()];
        readers[output] = 1;
        for signal in (0..=output).rev() {
            if readers[signal] > 0 && inputs[signal].is_none() {
                list.gates[signal].inputs().iter().for_each(|&input| readers[input] += 1);
            }
        }
        let reads = |slots: std::ops::Range<usize>| {
            let read = inputs.iter().zip(&readers).filter(|&(_, &readers)| readers > 0);
            read.filter_map(|(slot, _)| *slot).any(|slot| slots.contains(&slot.into()))
        };
        let reads_counts = reads(1..COUNT_SLOTS);
        let reads_cells = !reads_counts || reads(COUNT_SLOTS..COUNT_SLOTS + CELL_SLOTS);
        let slots = COUNT_SLOTS + if reads_cells { CELL_SLOTS } else { 0 };
        let program = Self { instructions: Vec::new(), reads_counts, reads_cells, slots };
        let mut compiler =
            Compiler { gates: &list.gates, slots: inputs, readers, free: Vec::new(), program };
        compiler.compute(output);
        compiler.program
    }

    /// About the time that a vector takes, where Conway's compiled circuit takes 1.
    pub(super) fn cost(&self) -> f64 {
        let inputs = usize::from(self.reads_counts) + usize::from(self.reads_cells);
        inputs as f64 + self.instructions.len() as f64 / 10.0
    }
}

/// For each gate, the slot that has its signal before the first instruction, if any does.
fn input_slots(list: &GateList) -> Vec<Option<Slot>> {
    let mut network = Network::new(GateSet::TwoInputs);
    let inputs = [&starts::count(&mut network, Neighbourhood::Moore)[..], &starts::CELLS].concat();
    let first = network.gates.len();
    let slot = |gate: &Gate| {
        let signal = network.add(gate.rewired(|input| first + input));
        let is_same = |&input: &Signal| network.tables[input] == network.tables[signal];
        inputs.iter().position(is_same).map(|slot| slot as Slot)
    };
    list.gates.iter().map(slot).collect()
}

struct Compiler<'a> {
    gates: &'a [Gate],
    /// The slot of each signal that has one.
    slots: Vec<Option<Slot>>,
    /// How many gates are yet to read each signal.
    readers: Vec<usize>,
    free: Vec<Slot>,
    program: Program,
}

impl Compiler<'_> {
    /// Adds the instructions that bring a signal into the accumulator.
    fn compute(&mut self, signal: Signal) {
        if let Some(slot) = self.slots[signal] {
            return self.program.instructions.push(Instruction::Load(slot));
        }
        match self.gates[signal] {
            Gate::Two(operator, inputs) => self.compute_gate(operator, inputs),
            Gate::Ones => self.program.instructions.push(Instruction::Ones),
            Gate::Cell { .. } | Gate::Three(..) => {
                unreachable!("it is an input, or not in the set")
            }
        }
        if self.readers[signal] > 1 {
            self.store(signal);
        }
    }

    fn compute_gate(&mut self, operator: Operator, [a, b]: [Signal; 2]) {
        if self.slots[a].is_none() && self.slots[b].is_none() {
            self.compute(b);
            self.store(b);
        }
        let swapped = self.slots[b].is_none();
        let (computed, stored) = if swapped { (b, a) } else { (a, b) };
        self.compute(computed);
        let slot = self.slots[stored].expect("one input is in a slot");
        self.program.instructions.push(match operator {
            Operator::And => Instruction::And(slot),
            Operator::Or => Instruction::Or(slot),
            Operator::Xor => Instruction::Xor(slot),
            Operator::NotAnd if swapped => Instruction::AndNot(slot),
            Operator::NotAnd => Instruction::NotAnd(slot),
        });
        for input in [a, b] {
            self.readers[input] -= 1;
            self.free.extend(self.slots[input].filter(|_| self.readers[input] == 0));
        }
    }

    /// Gives the signal in the accumulator a slot, unless it has one.
    fn store(&mut self, signal: Signal) {
        if self.slots[signal].is_none() {
            let slot = self.free.pop().unwrap_or_else(|| {
                self.program.slots += 1;
                Slot::try_from(self.program.slots - 1).expect("there are enough slots")
            });
            self.slots[signal] = Some(slot);
            self.program.instructions.push(Instruction::Store(slot));
        }
    }
}

/// [`General::step`](super::General::step) for lines whose vectors lie `STRIDE` apart.
pub(super) struct Interpret<'a, const STRIDE: usize> {
    pub(super) program: &'a Program,
    pub(super) words: &'a mut [u64],
    pub(super) lines: Lines,
}

impl<const STRIDE: usize> Kernel for Interpret<'_, STRIDE> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let Self { program, words, lines: Lines { inputs, output, length } } = self;
        let (vectors, zero) = (isa.vectors_mut(words), isa.splat(0));
        let mut slots = ArrayVec::<_, MOST_SLOTS>::new();
        slots.extend(std::iter::repeat_n([zero; CHUNK], program.slots));
        // A chunk's last output is written late, since the next chunk reads the input it replaces.
        let mut delayed = vectors[output];
        for first in (0..length - 2).step_by(CHUNK) {
            let (width, at) = ((length - 2 - first).min(CHUNK), first * STRIDE);
            let mut padded;
            let lines: [&[I::Vector]; 3] = if width == CHUNK {
                [&vectors[inputs[0] + at..], &vectors[inputs[1] + at..], &vectors[inputs[2] + at..]]
            } else {
                padded = [[zero; 2 * (CHUNK + 2)]; 3];
                for (padded, start) in padded.iter_mut().zip(inputs) {
                    let length = (width + 1) * STRIDE + 1;
                    padded[..length].copy_from_slice(&vectors[start + at..][..length]);
                }
                [&padded[0], &padded[1], &padded[2]]
            };
            fill_input_slots::<_, STRIDE>(program, lines, &mut slots);
            let results = execute(&program.instructions, &mut slots, zero);
            let line = &mut vectors[output + at..][..=width * STRIDE];
            line[0] = delayed;
            for (x, &result) in results.iter().enumerate() {
                match (x + 1).cmp(&width) {
                    std::cmp::Ordering::Less => line[(x + 1) * STRIDE] = result,
                    std::cmp::Ordering::Equal => delayed = result,
                    std::cmp::Ordering::Greater => break,
                }
            }
        }
        vectors[output + (length - 2) * STRIDE] = delayed;
    }
}

#[inline(always)]
fn fill_input_slots<V: Vector, const STRIDE: usize>(
    program: &Program,
    [top, middle, bottom]: [&[V]; 3],
    slots: &mut [[V; CHUNK]],
) {
    let last = (CHUNK + 1) * STRIDE;
    let lines @ [top, middle, bottom] = [&top[..=last], &middle[..=last], &bottom[..=last]];
    let ([cell, odd_ones, mixed_ones, odd_twos, mixed_twos], cells) =
        slots.split_first_chunk_mut().expect("every program has these");
    if program.reads_counts {
        let mut a = Triple::new(top[0], middle[0], bottom[0]);
        let mut b = Triple::new(top[STRIDE], middle[STRIDE], bottom[STRIDE]);
        for x in 0..CHUNK {
            let at = (x + 2) * STRIDE;
            let c = Triple::new(top[at], middle[at], bottom[at]);
            cell[x] = b.cell;
            [odd_ones[x], mixed_ones[x]] = odd_and_mixed(a.low, b.low, c.low);
            [odd_twos[x], mixed_twos[x]] = odd_and_mixed(a.high, b.high, c.high);
            (a, b) = (b, c);
        }
    }
    if program.reads_cells {
        for (index, slot) in cells[..CELL_SLOTS].iter_mut().enumerate() {
            for (x, vector) in slot.iter_mut().enumerate() {
                *vector = lines[index / 3][(x + index % 3) * STRIDE];
            }
        }
        *cell = cells[4];
    }
}

/// Whether an odd number of the three are 1, and whether they differ.
#[inline(always)]
fn odd_and_mixed<V: Vector>(a: V, b: V, c: V) -> [V; 2] {
    [a ^ (b ^ c), (a ^ b) | (b ^ c)]
}

#[inline(always)]
fn execute<V: Vector>(
    instructions: &[Instruction],
    slots: &mut [[V; CHUNK]],
    zero: V,
) -> [V; CHUNK] {
    let mut accumulator = [zero; CHUNK];
    for &instruction in instructions {
        let slot = |slot: Slot| &slots[usize::from(slot)];
        accumulator = match instruction {
            Instruction::Load(from) => *slot(from),
            Instruction::Store(to) => {
                slots[usize::from(to)] = accumulator;
                accumulator
            }
            Instruction::Ones => [!zero; CHUNK],
            Instruction::And(b) => apply(Operator::And, &accumulator, slot(b)),
            Instruction::Or(b) => apply(Operator::Or, &accumulator, slot(b)),
            Instruction::Xor(b) => apply(Operator::Xor, &accumulator, slot(b)),
            Instruction::NotAnd(b) => apply(Operator::NotAnd, &accumulator, slot(b)),
            Instruction::AndNot(a) => apply(Operator::NotAnd, slot(a), &accumulator),
        };
    }
    accumulator
}

#[inline(always)]
fn apply<V: Vector>(operator: Operator, a: &[V; CHUNK], b: &[V; CHUNK]) -> [V; CHUNK] {
    let mut results = *a;
    for x in 0..CHUNK {
        results[x] = operator.apply(a[x], b[x]);
    }
    results
}
