//! The general circuit against the rule's own answer for each cell: as a list, interpreted and as
//! machine code.

use proptest::prelude::*;

use super::list::Gate;
use super::*;
use crate::CodeGeneration::{Allowed, Forbidden};
use crate::cells::words::Words;
use crate::reference::{fewer_neighbours_rule, lopsided_rule, numbered_rule, seeded};
use crate::simd::Kernel;
use crate::simd::native::{Address, Instruction, Operand};
use crate::{Rule, Soup};

/// Every kind of rule, and those that need no gate or read no cell.
fn any_general_rule() -> impl Strategy<Value = Rule> {
    let hensel = "B0?(1[ce])?2-?[aceikn]{2}3-?[aceijknqry]{4}4[aceijknqrtwyz]{5}/S2-?[aceikn]3-?[aceijknqry]{3}";
    let copy =
        |(x, y, inverted): (usize, usize, bool)| Rule::from_fn(|cells| cells[y][x] != inverted);
    let rules = prop_oneof![
        4 => (0..1u32 << 18).prop_map(numbered_rule),
        2 => fewer_neighbours_rule(),
        2 => hensel.prop_map(|text| text.parse().unwrap()),
        2 => lopsided_rule(),
        3 => (0..3usize, 0..3usize, any::<bool>()).prop_map(copy),
        1 => any::<bool>().prop_map(|alive| Rule::from_fn(|_| alive)),
    ];
    rules.prop_map(Rule::with_literal_b0)
}

fn evaluate(list: &GateList, cells: [[bool; 3]; 3]) -> bool {
    let mut signals: Vec<bool> = Vec::new();
    for gate in &list.gates {
        signals.push(match *gate {
            Gate::Cell { x, y } => cells[y][x],
            Gate::Ones => true,
            Gate::Two(operator, [a, b]) => operator.apply(signals[a], signals[b]),
            Gate::Three(table, inputs) => {
                table >> inputs.iter().fold(0, |row, &input| 2 * row + u8::from(signals[input])) & 1
                    == 1
            }
        });
    }
    signals[list.outputs[0]]
}

struct StepRow<'a>(&'a General, &'a mut [u64], Lines);

impl Kernel for StepRow<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        self.0.step(isa, self.0.direction, isa.vectors_mut(self.1), self.2);
    }
}

/// Steps a soup, in place if the seed is odd. Only the middle of the output line may change.
fn check_row(rule: Rule, circuit: &General, length: usize, seed: u64) {
    let (lanes, direction) = (circuit.cpu.lanes(), circuit.direction);
    let (starts, stride, in_place) = match direction {
        Direction::Across => ([0, 1, 2 * length, 2 * length + 1], 2, 0),
        Direction::Down => ([2 * length, 0, length, 3 * length], 1, 1),
    };
    let target = if seed % 2 == 1 { in_place } else { 3 };
    let mut words = Words::zeroed(4 * length * lanes).unwrap();
    Soup::new(seed).row(0, &mut words);
    let (before, mut expected) = (words.to_vec(), words.to_vec());
    for (along, lane) in (1..length - 1).flat_map(|along| (0..lanes).map(move |lane| (along, lane)))
    {
        let word =
            |row: usize, step: usize| (starts[row] + (along + step - 1) * stride) * lanes + lane;
        let cell =
            |x, y| before[if direction == Direction::Across { word(y, x) } else { word(x, y) }];
        let lives =
            |bit: u32| rule.lives([0, 1, 2].map(|y| [0, 1, 2].map(|x| cell(x, y) >> bit & 1 == 1)));
        expected[word(target, 1)] = (0..64).map(|bit| u64::from(lives(bit)) << bit).sum();
    }
    circuit.cpu.call(StepRow(
        circuit,
        &mut words,
        Lines { inputs: [starts[0], starts[1], starts[2]], output: starts[target], length },
    ));
    assert!(words[..] == expected, "{rule} on {:?}, {direction:?}, for {length}", circuit.cpu);
}

/// Runs instructions on words, in place. Reading what was never written is a fault.
fn emulate(code: &[Instruction], overwritten: usize, memory: &mut Vec<(Address, u64)>) {
    let mut registers = [None; 32];
    for &instruction in code {
        let read = |operand| match operand {
            Operand::Register(register) => registers[register],
            Operand::Memory(place) => memory.iter().rfind(|old| old.0 == place).map(|old| old.1),
        };
        let (read, held) = (|from| read(from).unwrap(), |from: usize| registers[from].unwrap());
        let (to, word) = match instruction {
            Instruction::Store(place, from) => {
                let place = match place {
                    Address::Output(offset) => Address::Input(overwritten, offset),
                    other => other,
                };
                memory.push((place, held(from)));
                continue;
            }
            Instruction::Load(to, from) => (to, read(from)),
            Instruction::Ones(to) => (to, !0),
            Instruction::Two(operator, to, a, b) => (to, operator.apply(held(a), read(b))),
            Instruction::Three(table, to, b, c) => {
                let inputs = [held(to), held(b), read(c)];
                let row =
                    |bit: u32| inputs.iter().fold(0u64, |row, word| 2 * row + (word >> bit & 1));
                (to, (0..64).map(|bit| u64::from(table >> row(bit) & 1) << bit).sum())
            }
        };
        registers[to] = Some(word);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    /// This needs no CPU that has the instructions, and few registers make it spill.
    #[test]
    fn the_instructions_for_any_machine_are_right(
        rule in any_general_rule(), three: bool, registers in 4..=32usize, width in 1..=MOST_WIDTH,
        overwritten in 0..2usize, rows: [[u64; MOST_WIDTH + 2]; 3],
    ) {
        let table = rule.stored_tables()[0];
        let list = search::gates_for(table, if three { GateSet::ThreeInputs } else { GateSet::TwoInputs }, 0);
        let row = list.repeated(width, table.after(table::mirrored) == table);
        let cells = (0..3).flat_map(|y| (0..width + 2).map(move |x| (Address::Input(y, x), rows[y][x])));
        let mut memory: Vec<_> = cells.collect();
        emulate(&registers::allocate(&row, registers, 1, overwritten), overwritten, &mut memory);
        for x in 1..=width {
            let lives = |bit: u32| rule.lives(rows.map(|row| [x - 1, x, x + 1].map(|x| row[x] >> bit & 1 == 1)));
            let place = if x == width { Address::Result } else { Address::Input(overwritten, x) };
            let expected = (0..64).map(|bit| u64::from(lives(bit)) << bit).sum();
            prop_assert_eq!(memory.iter().rfind(|old| old.0 == place), Some(&(place, expected)));
        }
    }

    #[test]
    fn a_list_of_either_gates_is_right_in_every_case(rule in any_general_rule()) {
        for set in [GateSet::TwoInputs, GateSet::ThreeInputs] {
            let list = search::gates_for(rule.stored_tables()[0], set, Direction::Down.effort());
            for case in 0..512 {
                let cells = [0, 1, 2].map(|y| [0, 1, 2].map(|x| case >> (3 * y + x) & 1 == 1));
                prop_assert_eq!(evaluate(&list, cells), rule.lives(cells));
            }
        }
    }

    #[test]
    fn a_row_is_right_with_and_without_machine_code(
        rule in any_general_rule(), down: bool, length in 3..40usize, seed: u64,
    ) {
        let (table, direction) = (rule.stored_tables()[0], if down { Direction::Down } else { Direction::Across });
        for cpu in Cpu::all() {
            for generation in [Allowed, Forbidden] {
                let circuit = General::new(table, cpu, direction, generation, None);
                let is_native = generation == Allowed && Target::of(cpu).is_some();
                prop_assert_eq!(matches!(circuit.code, Code::Native(..)), is_native);
                check_row(rule, &circuit, length, seed);
            }
        }
    }
}

/// An output that is only a cell outlives the place that it is read from.
#[test]
fn a_rule_that_copies_a_cell_is_right_at_every_width() {
    for (x, y, inverted) in (0..18).map(|index| (index % 3, index / 3 % 3, index >= 9)) {
        let rule = Rule::from_fn(|cells| cells[y][x] != inverted).with_literal_b0();
        for direction in [Direction::Across, Direction::Down] {
            for cpu in Cpu::all() {
                let circuit = General::new(rule.stored_tables()[0], cpu, direction, Allowed, None);
                check_row(rule, &circuit, 2 * MOST_WIDTH + 1, 1);
            }
        }
    }
}

#[test]
fn the_arrangement_s_signals_are_the_same_for_just_the_cases_that_differ_by_a_turn_or_a_mirror() {
    let orbit = |case| {
        let turn = |case| table::mirrored(table::transposed(case));
        let turns = std::iter::successors(Some(case), |&case| Some(turn(case))).take(4);
        turns.map(|case| case.min(table::mirrored(case))).min()
    };
    for set in [GateSet::TwoInputs, GateSet::ThreeInputs] {
        let mut network = network::Network::new(set);
        let signals = starts::arrangement(&mut network);
        let mut orbits = std::collections::HashMap::new();
        for case in 0..512 {
            let values: Vec<_> = signals.iter().map(|&s| network.tables[s].get(case)).collect();
            assert_eq!(*orbits.entry(values).or_insert(orbit(case)), orbit(case));
        }
        assert_eq!(orbits.len(), 102);
    }
}
