//! The cells that the last step brought to life. Their earlier states are still in the other phase.

use super::Plane;
use super::tile::{self, Buffer, ROWS};
use crate::simd::{Isa, Kernel};
use crate::{Changes, Error};

impl Plane {
    /// Makes one generation, and counts its changes.
    pub(crate) fn step_counted(&mut self) -> Result<Changes, Error> {
        let earlier = self.population();
        self.advance(self.generation + 1, u64::MAX)?;
        let later = self.population();
        let births = self.population.births(self.phase, self.store.len(), |it| self.births_in(it));
        Ok(Changes::from_births(earlier.into(), later.into(), births.into()))
    }

    fn births_in(&self, tile: usize) -> u64 {
        let old_phase = 1 - self.phase;
        let [side, end, corner] = self.store.links(old_phase, tile);
        let old = [tile, side, end, corner].map(|tile| self.store.buffer(old_phase, tile));
        let mut alive = *self.store.buffer(self.phase, tile);
        if self.on_rim.has(tile) {
            (0..ROWS).for_each(|row| alive[self.word_of(row)] = self.row(tile, row).2);
        }
        self.logic.cpu.call(CountBirths { old_phase, old, alive: &alive })
    }
}

struct CountBirths<'a> {
    old_phase: usize,
    /// The buffers that the step read.
    old: [&'a Buffer; 4],
    alive: &'a Buffer,
}

impl Kernel for CountBirths<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> u64 {
        let old = match self.old_phase {
            0 => tile::unchanged::<I, 0>(isa, self.old),
            _ => tile::unchanged::<I, 1>(isa, self.old),
        };
        self.alive.iter().zip(old).map(|(new, old)| u64::from((new & !old).count_ones())).sum()
    }
}
