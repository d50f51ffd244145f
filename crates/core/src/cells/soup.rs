//! Random starting states.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::cells::bits;
use crate::cells::digest::{GOLDEN, mix};
use crate::{Error, Rect, Span};

/// A seeded random pattern: each cell is alive with the same probability, independently.
///
/// A seed and a density give the same cells on every machine, thread count and release. The soup
/// starts at a board's top left cell, so a smaller board holds a corner of a larger one's soup.
///
/// ```
/// use bitlife_core::{Board, Grid, Rule, Soup};
///
/// let mut board = Board::new(Grid::torus(100, 37)?, Rule::LIFE)?;
/// board.fill(Soup::new(42).with_density(0.3)?);
/// assert_eq!(board.population(), 1095);
/// # Ok::<(), bitlife_core::Error>(())
/// ```
///
/// # Definition
/// Row `y` draws from xoshiro256++, seeded through SplitMix64 with `mix(mix(seed + G) + y)`, where
/// `mix` and `G` are as for a [`Digest`](crate::Digest). Each word of 64 cells in turn takes one
/// draw for each of the density's first 63 binary digits. A cell becomes the digit of the first
/// draw in which its bit is 1, and is dead if there is none. A word's draws end once all of its
/// cells are decided or the remaining digits are all 0. At density 1 every cell is alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Soup {
    seed: u64,
    /// The density in units of 2⁻⁶³.
    density: u64,
}

const CERTAIN: u64 = 1 << 63;

impl Soup {
    /// The soup of this seed, with half of its cells alive.
    pub const fn new(seed: u64) -> Self {
        Self { seed, density: CERTAIN / 2 }
    }

    /// The soup in which each cell is alive with this probability.
    ///
    /// # Errors
    /// [`Error::Density`] unless the density is between 0 and 1.
    pub fn with_density(self, density: f64) -> Result<Self, Error> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::Density(density));
        }
        Ok(Self { density: (density * CERTAIN as f64) as u64, ..self })
    }

    /// Writes the start of row `y`, counted from the top, into `words`: bit `i` of `words[k]`
    /// is the cell in column `64 * k + i`.
    pub fn row(self, y: u64, words: &mut [u64]) {
        words.iter_mut().zip(self.words(y)).for_each(|(word, cells)| *word = cells);
    }

    /// Visits, row by row, the cells `within` a rectangle of the soup that covers `area`. A row
    /// takes time for all of the area's columns up to the last one that is wanted.
    ///
    /// # Errors
    /// The first that `visit` returns.
    #[doc(hidden)]
    pub fn try_for_each_span<E>(
        self,
        area: Rect,
        within: Rect,
        mut visit: impl FnMut(Span<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(part) = area.intersection(within) else { return Ok(()) };
        let skipped = part.x.abs_diff(area.x) / 64;
        let (x, mut words) = (area.x.wrapping_add_unsigned(64 * skipped), Vec::new());
        (part.y..part.bottom()).try_for_each(|y| {
            let row = (x..part.right())
                .step_by(64)
                .zip(self.words(y.abs_diff(area.y)).skip(skipped as usize));
            words.clear();
            words.extend(row.map(|(x, word)| word & bits::within(x, part.x, part.right())));
            visit(Span { x, y, words: &words })
        })
    }

    /// Row `y`, a word at a time.
    pub(crate) fn words(self, y: u64) -> impl Iterator<Item = u64> {
        let mut random = self.generator(y);
        std::iter::repeat_with(
            move || if self.density == CERTAIN { !0 } else { self.word(&mut random) },
        )
    }

    /// The soup of another seed, with the same density.
    pub const fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The seed.
    pub const fn seed(self) -> u64 {
        self.seed
    }

    /// The probability that a cell is alive.
    pub fn density(self) -> f64 {
        self.density as f64 / CERTAIN as f64
    }

    fn generator(self, y: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(mix(mix(self.seed.wrapping_add(GOLDEN)).wrapping_add(y)))
    }

    /// Compares 64 random fractions with the density, one binary digit at a time, until each is
    /// known to be below it or not. That takes one draw at density ½, and about seven at any other.
    #[inline]
    fn word(self, random: &mut Xoshiro256PlusPlus) -> u64 {
        let (mut alive, mut undecided, mut digits) = (0, !0, self.density << 1);
        while undecided != 0 && digits != 0 {
            let differs = random.next_u64() & undecided;
            alive |= if digits >> 63 == 1 { differs } else { 0 };
            undecided ^= differs;
            digits <<= 1;
        }
        alive
    }
}
