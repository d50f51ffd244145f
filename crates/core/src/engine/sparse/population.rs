//! The population and the births, counted again only in the tiles that were visited or edited since
//! they were asked for.

use std::sync::{Mutex, PoisonError};

use super::tile_set::{TileSet, TileWord};
use crate::executor::lock;

#[derive(Default)]
pub(super) struct PopulationCache(Mutex<[Counts; 2]>);

/// The counts of one phase.
#[derive(Clone, Default)]
struct Counts {
    population: Sum,
    /// Its stale tiles come from those of the population.
    births: Sum,
}

/// A count for each tile, and their total.
#[derive(Clone, Default)]
struct Sum {
    stale: TileSet,
    tiles: Vec<u16>,
    total: u64,
}

impl Sum {
    /// Counts the stale tiles again, and passes them on to `recounted`.
    fn update(
        &mut self,
        tiles: usize,
        count: impl Fn(usize) -> u64,
        mut recounted: impl FnMut(TileWord),
    ) -> u64 {
        let Self { stale, tiles: counts, total } = self;
        counts.resize(tiles, 0);
        stale.drain(|tile_word| {
            for tile in tile_word.numbers() {
                let new = count(tile);
                *total = *total + new - u64::from(std::mem::replace(&mut counts[tile], new as u16));
            }
            recounted(tile_word);
        });
        *total
    }
}

impl PopulationCache {
    fn phases(&mut self) -> &mut [Counts; 2] {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// The tiles whose counts in a phase may be out of date.
    pub(super) fn stale(&mut self, phase: usize) -> &mut TileSet {
        &mut self.phases()[phase].population.stale
    }

    /// [`stale`](Self::stale) for both phases.
    pub(super) fn all_stale(&mut self) -> [&mut TileSet; 2] {
        self.phases().each_mut().map(|counts| &mut counts.population.stale)
    }

    pub(super) fn fit(&mut self, tiles: usize) {
        for Counts { population, births } in self.phases() {
            population.stale.fit(tiles);
            births.stale.fit(tiles);
        }
    }

    /// Forgets every count, when the tiles are renumbered.
    pub(super) fn restart(&mut self, tiles: usize) {
        *self = Self::default();
        self.fit(tiles);
        self.all_stale().into_iter().for_each(|stale| (0..tiles).for_each(|it| stale.mark(it)));
    }

    pub(super) fn total(&self, phase: usize, tiles: usize, count: impl Fn(usize) -> u64) -> u64 {
        let Counts { population, births } = &mut lock(&self.0)[phase];
        population.update(tiles, count, |tile_word| births.stale.add(tile_word))
    }

    /// The [`total`](Self::total) must be up to date.
    pub(super) fn births(&self, phase: usize, tiles: usize, count: impl Fn(usize) -> u64) -> u64 {
        lock(&self.0)[phase].births.update(tiles, count, |_| {})
    }
}

impl Clone for PopulationCache {
    fn clone(&self) -> Self {
        Self(Mutex::new(lock(&self.0).clone()))
    }
}
