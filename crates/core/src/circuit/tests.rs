//! Conway's circuit on every input.

use super::*;

/// Cell `i` of the 3 × 4 window in case `n` is bit `i` of `n`; the cases go down the vectors' bits.
struct Cases<'a>(&'a [Vec<u64>]);

impl Kernel for Cases<'_> {
    type Output = [Vec<u64>; 2];

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> Self::Output {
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
            for (output, next) in outputs.iter_mut().zip(life::pair(triples)) {
                output.extend(Vector::words(&[next]));
            }
        }
        outputs
    }
}

#[test]
fn conways_circuit_is_right_for_every_input() {
    let column = |test: &dyn Fn(u32) -> bool| -> Vec<u64> {
        let word = |word: u32| (0..64).map(|bit| u64::from(test(64 * word + bit)) << bit).sum();
        (0..4096 / 64).map(word).collect()
    };
    let inputs: Vec<_> = (0..12).map(|cell| column(&|case| case >> cell & 1 == 1)).collect();
    let lives = |block: u32| {
        matches!((block >> 4 & 1, (block & 0b111_101_111).count_ones()), (_, 3) | (1, 2))
    };
    let expected = [0, 3].map(|shift| column(&|case| lives(case >> shift)));
    for cpu in Cpu::all() {
        assert_eq!(cpu.call(Cases(&inputs)), expected, "{cpu:?}");
    }
}

#[test]
fn conways_rule_takes_its_compiled_circuit_in_any_notation() {
    let is_life = |text: &str| {
        let rule = text.parse::<Rule>().unwrap().with_emulated_b0();
        Logic::new(rule, Cpu::best(), Direction::Down, CodeGeneration::Allowed).is_life()
    };
    let map =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    for life in [map, "B3/S2aceikn3", "B0123478/S01234678"] {
        assert!(is_life(life), "{life}");
    }
    assert!(!is_life("B36/S23"));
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
    if let Some(expected) = crate::reference::setting!("BITLIFE_EXPECT_BACKENDS") {
        assert_eq!(tested.join(","), expected);
    }
}
