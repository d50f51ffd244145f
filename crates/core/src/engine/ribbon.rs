//! Steps rows that the caller has cut out of its own cells.
//!
//! The rows are dealt to the lanes in equal runs, so that a row's neighbours are in the same lane of
//! the vectors before and after it. Only the ends of a run look into another lane.
//!
//! ```text
//!     vector 0:   0  4   8  12
//!     vector 1:   1  5   9  13        sixteen rows in four lanes
//!     vector 2:   2  6  10  14
//!     vector 3:   3  7  11  15
//! ```

use crate::circuit::{Circuit, Direction, Logic, RuleKernel, column};
use crate::simd::{Cpu, Isa, Kernel, MAX_LANES, Vector};
use crate::{Error, Options, Rule};

/// Advances a column of rows that are 64 cells wide, under a rule without B0.
///
/// Nothing is known of the cells around the column. So each generation spoils one more cell from
/// each side and from each end. Several windows can be stacked, if each has such margins.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Ribbon {
    logic: Logic,
    words: Vec<u64>,
}

impl Ribbon {
    /// The number of rows must be a multiple of this, which is twice the most lanes.
    pub const ROW_MULTIPLE: usize = 2 * MAX_LANES;

    /// # Errors
    /// [`Error::UnsupportedBackend`].
    pub fn new(rule: Rule, options: &Options) -> Result<Self, Error> {
        let logic =
            Logic::new(rule, options.cpu()?, Direction::Down, options.get_code_generation());
        Ok(Self { logic, words: Vec::new() })
    }

    pub fn accelerator(&self) -> Accelerator {
        Accelerator(self.logic.cpu)
    }

    /// Advances the first `length` rows. There must be [`Self::ROW_MULTIPLE`] more, of any value.
    pub fn advance(&mut self, rows: &mut [u64], length: usize, generations: usize) {
        let needed = 3 * (length + MAX_LANES * (generations + 5));
        if self.words.len() < needed {
            self.words.resize(needed, 0);
        }
        let aligned = self.words.as_ptr().align_offset(size_of::<[u64; MAX_LANES]>());
        self.logic.call(Advance { rows, length, generations, words: &mut self.words[aligned..] });
    }
}

/// Runs plain code with the back end's instructions, as far as that code is inlined into `work`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Accelerator(Cpu);

impl Accelerator {
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.call(Plain(work))
    }
}

struct Plain<F>(F);

impl<T, F: FnOnce() -> T> Kernel for Plain<F> {
    type Output = T;

    #[inline(always)]
    fn run<I: Isa>(self, _: I) -> T {
        self.0()
    }
}

struct Advance<'a> {
    rows: &'a mut [u64],
    length: usize,
    generations: usize,
    words: &'a mut [u64],
}

impl RuleKernel for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, circuit: Circuit<'_>) {
        let lanes = I::Vector::LANES;
        let run = self.length.max(1).div_ceil(2 * lanes) * 2;
        let (rows, vectors) = (&mut self.rows[..run * lanes], isa.vectors_mut(self.words));
        // Conway's circuit moves the rows up by one in each generation.
        let mut top = self.generations + 1;
        for (y, vector) in vectors[top..][..run].iter_mut().enumerate() {
            let mut words = [0; MAX_LANES];
            (0..lanes).for_each(|lane| words[lane] = rows[lane * run + y]);
            *vector = isa.load(&words);
        }
        for _ in 0..self.generations {
            let framed = &mut vectors[top - 1..];
            let (first, last) = (framed[1], framed[run]);
            (framed[0], framed[run + 1]) = (last.lanes_up(last), first.lanes_down(first));
            match circuit {
                Circuit::Life => {
                    column::step_life(&mut framed[..run + 2]);
                    top -= 1;
                }
                Circuit::General([circuit, _]) => {
                    column::step_general(isa, circuit, framed, run + 2, run + 2);
                }
            }
        }
        let words = Vector::words(&vectors[top..][..run]);
        for (lane, rows) in rows.chunks_exact_mut(run).enumerate() {
            for (row, words) in rows.iter_mut().zip(words.chunks_exact(lanes)) {
                *row = words[lane];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::CodeGeneration;
    use crate::reference::{Cells, Join, World, any_rule, seeded};

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn the_cells_within_the_margins_are_the_references(
            rule in any_rule().prop_filter("B0", |rule| !rule.is_emulated_b0()),
            rows in prop::collection::vec(any::<u64>(), 0..70), generations in 0..8_usize,
        ) {
            let cells_of = |rows: &[u64], margin: usize| -> Cells {
                let inside = (margin..rows.len().saturating_sub(margin)).flat_map(|y| (margin..64 - margin).map(move |x| (y, x)));
                inside.filter(|&(y, x)| rows[y] >> x & 1 == 1).map(|(y, x)| (y as i64, x as i64)).collect()
            };
            let world = World { width: 64, height: 70, join: Join::Dead };
            let mut expected = (0..generations).fold(cells_of(&rows, 0), |cells, _| world.step(rule, 0, &cells));
            let (margin, height) = (generations as i64, rows.len() as i64);
            expected.retain(|(y, x)| (margin..height - margin).contains(y) && (margin..64 - margin).contains(x));
            for cpu in Cpu::all() {
                let logic = Logic::new(rule, cpu, Direction::Down, CodeGeneration::Allowed);
                let mut stepped = [&rows[..], &[!0; Ribbon::ROW_MULTIPLE]].concat();
                Ribbon { logic, words: Vec::new() }.advance(&mut stepped, rows.len(), generations);
                prop_assert_eq!(&cells_of(&stepped[..rows.len()], generations), &expected);
            }
        }
    }
}
