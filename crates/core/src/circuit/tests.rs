//! Every compiled circuit on every input.

use super::*;

/// Cell `i` of the 3 × 4 window in case `n` is bit `i` of `n`; the cases go down the vectors' bits.
struct Cases<'a>(&'a [Vec<u64>]);

impl RuleKernel for Cases<'_> {
    type Output = [Vec<u64>; 2];

    #[inline(always)]
    fn run<I: Isa, C: Circuit>(self, isa: I, gates: Gates<'_, C>) -> Self::Output {
        let Gates::Compiled(circuit) = gates else { panic!("the rule has no compiled circuit") };
        let mut outputs = [Vec::with_capacity(64), Vec::with_capacity(64)];
        for at in (0..self.0[0].len()).step_by(I::Vector::LANES) {
            let mut triples = [Triple::new(isa.splat(0), isa.splat(0), isa.splat(0)); 4];
            for (triple, line) in triples.iter_mut().zip(self.0.chunks(3)) {
                *triple = Triple::new(
                    isa.load(&line[0][at..]),
                    isa.load(&line[1][at..]),
                    isa.load(&line[2][at..]),
                );
            }
            for (output, next) in outputs.iter_mut().zip(circuit.pair(triples)) {
                output.extend(Vector::words(&[next]));
            }
        }
        outputs
    }
}

/// Checks each rule on these windows.
fn check(windows: &[u32], rules: impl Iterator<Item = Rule>) {
    let column = |test: &dyn Fn(u32) -> bool| -> Vec<u64> {
        let word = |cases: &[u32]| {
            cases.iter().rev().fold(0, |word, &case| word << 1 | u64::from(test(case)))
        };
        windows.chunks(64).map(word).collect()
    };
    let inputs: Vec<_> = (0..12).map(|cell| column(&|case| case >> cell & 1 == 1)).collect();
    // For each of the two cells, the cases in which it has each state and each neighbour count.
    let situations = [0, 3].map(|shift| {
        let situation =
            |case: u32| (case >> shift >> 4 & 1) * 9 + (case >> shift & 0b111_101_111).count_ones();
        (0..18).map(|wanted| column(&|case| situation(case) == wanted)).collect::<Vec<_>>()
    });
    assert!(situations.iter().flatten().all(|cases| cases.iter().any(|&word| word != 0)));
    let cpus = Cpu::all();
    for rule in rules {
        let expected = situations.each_ref().map(|situations| {
            let lives = |n: u8| if n < 9 { rule.births(n) } else { rule.survives(n - 9) };
            let word = |k: usize| {
                (0..18)
                    .filter(|&n| lives(n))
                    .fold(0, |word, n| word | situations[usize::from(n)][k])
            };
            (0..inputs[0].len()).map(word).collect::<Vec<u64>>()
        });
        for &cpu in &cpus {
            assert_eq!(
                Logic::new(rule, cpu, Direction::Across, CodeGeneration::Allowed)
                    .call(Cases(&inputs)),
                expected,
                "{rule} on {cpu:?}"
            );
        }
    }
}

#[test]
fn every_compiled_circuit_is_right_for_every_input() {
    let known = Known::ALL.iter().map(|(_, table)| {
        let case = |cells: [[bool; 3]; 3]| {
            cells.as_flattened().iter().fold(0, |case, &cell| 2 * case + usize::from(cell))
        };
        Rule::from_fn(|cells| table.get(case(cells)))
    });
    check(&(0..4096).collect::<Vec<_>>(), known.chain([Rule::LIFE]));
}

#[test]
fn a_rule_in_disguise_takes_its_compiled_circuit() {
    let choice = |text: &str| {
        Logic::new(
            text.parse::<Rule>().unwrap().with_emulated_b0(),
            Cpu::best(),
            Direction::Down,
            CodeGeneration::Allowed,
        )
        .choice
    };
    let map =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    for life in [map, "B3/S2aceikn3", "B0123478/S01234678"] {
        assert!(matches!(choice(life), Choice::Life), "{life}");
    }
    assert!(matches!(choice("B36aceikn/S23"), Choice::Known(Known::HighLife)));
}

/// Continuous integration names the back ends that it is there to test, so that none is skipped in silence.
#[test]
fn the_expected_back_ends_are_the_ones_tested() {
    let name = |cpu: Cpu| match cpu {
        Cpu::Software512(_) => "software512".to_owned(),
        _ => cpu.backend().to_string(),
    };
    let tested: Vec<_> = Cpu::all().into_iter().map(name).collect();
    assert!(crate::Backend::available().all(|backend| tested.contains(&backend.to_string())));
    if let Ok(expected) = std::env::var("BITLIFE_EXPECT_BACKENDS") {
        assert_eq!(tested.join(","), expected);
    }
}
