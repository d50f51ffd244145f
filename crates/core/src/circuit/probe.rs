//! A loop of nothing but gates, to learn how fast a core can be at all.

use std::hint::black_box;

use crate::simd::{Isa, Kernel, Vector};

/// Enough to keep every unit of a core busy, and few enough for AVX2's registers.
const SIGNALS: usize = 15;

/// Runs this number of rounds, each with a gate for every signal. The output is the number of cells
/// that Conway's circuit decides with as many gates.
pub(crate) struct Probe(pub(crate) u64);

impl Kernel for Probe {
    type Output = f64;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> f64 {
        let mut signals = black_box([isa.splat(1); SIGNALS]);
        let [b, c] = black_box([isa.splat(1); 2]);
        for _ in 0..self.0 {
            // Each gate reads the last round's signals. They differ, so that none cancels another.
            for index in 0..SIGNALS {
                let [own, next] = [signals[index], signals[(index + 1) % SIGNALS]];
                signals[index] = match index % 3 {
                    // Zen 5 runs these at its full rate only while two of the inputs stay the same.
                    _ if I::Vector::THREE_INPUT_GATES => I::Vector::gate::<0xd2>(own, b, c),
                    0 => own ^ next,
                    1 => own & next,
                    _ => own | next,
                };
            }
        }
        black_box(signals);
        let cells = self.0 as f64 * (SIGNALS * 64 * I::Vector::LANES) as f64;
        cells / if I::Vector::THREE_INPUT_GATES { 7.5 } else { 16.5 }
    }
}
