//! The population, counted again only in the tiles that were visited or edited since it was asked for.

use std::sync::{Mutex, PoisonError};

use super::tile_set::TileSet;
use crate::executor::lock;

#[derive(Default)]
pub(super) struct PopulationCache(Mutex<[Counts; 2]>);

/// The counts of one phase.
#[derive(Clone, Default)]
struct Counts {
    stale: TileSet,
    tiles: Vec<u16>,
    total: u64,
}

impl PopulationCache {
    fn phases(&mut self) -> &mut [Counts; 2] {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// The tiles whose count in a phase may be out of date.
    pub(super) fn stale(&mut self, phase: usize) -> &mut TileSet {
        &mut self.phases()[phase].stale
    }

    /// [`stale`](Self::stale) for both phases.
    pub(super) fn all_stale(&mut self) -> [&mut TileSet; 2] {
        self.phases().each_mut().map(|counts| &mut counts.stale)
    }

    pub(super) fn fit(&mut self, tiles: usize) {
        self.phases().iter_mut().for_each(|counts| counts.stale.fit(tiles));
    }

    /// Forgets every count, when the tiles are renumbered.
    pub(super) fn restart(&mut self, tiles: usize) {
        for counts in self.phases() {
            *counts = Counts::default();
            counts.stale.fit(tiles);
            (0..tiles).for_each(|tile| counts.stale.mark(tile));
        }
    }

    pub(super) fn total(&self, phase: usize, tiles: usize, count: impl Fn(usize) -> u64) -> u64 {
        let Counts { stale, tiles: counts, total } = &mut lock(&self.0)[phase];
        counts.resize(tiles, 0);
        stale.drain(|tile_word| {
            for tile in tile_word.numbers() {
                let new = count(tile);
                *total = *total + new - u64::from(std::mem::replace(&mut counts[tile], new as u16));
            }
        });
        *total
    }
}

impl Clone for PopulationCache {
    fn clone(&self) -> Self {
        Self(Mutex::new(lock(&self.0).clone()))
    }
}
