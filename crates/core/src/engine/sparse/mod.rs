//! The sparse engine: tiles that exist only where there is life, and sleep where it repeats.
//!
//! A step writes over a [`tile`]'s buffer of two generations ago. If that changes nothing, the next
//! step would change nothing either, so a tile is visited only when the last step changed a cell
//! that it reads. Still lifes and blinkers therefore cost nothing.
//!
//! A board that is full of ash becomes a [`table`] of all its tiles, and advances in [`sweep`]s.

mod births;
mod digest;
mod edit;
mod novelty;
mod population;
mod read;
mod reserve;
mod rim;
mod step;
mod store;
mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod tile;
mod tile_set;
mod visit;

use crate::circuit::{Direction, Logic};
use crate::{Error, Grid, Options, Rect, Rule};
use population::PopulationCache;
pub(crate) use reserve::most_tiles;
use rim::Rim;
pub use store::TILE_BYTES;
use store::{BUFFER_BYTES, NONE, Store};
use tile::TilePosition;
use tile_set::{TileSet, TileWord};
use visit::Pending;

/// The rows of a tile, which is one word wide.
pub(crate) const TILE_ROWS: u64 = tile::ROWS as u64;

/// The fixed cost of a generation, and the cost of making a tile, counted in visits to tiles.
pub(crate) const VISITS_PER_GENERATION: u64 = 2;
const VISITS_PER_NEW_TILE: u64 = 20;

/// The tiles that it takes to cover a rectangle, if they start at its corner.
pub(crate) fn tiles_of(rect: Rect) -> u64 {
    rect.width.div_ceil(64).saturating_mul(rect.height.div_ceil(TILE_ROWS))
}

pub(crate) struct Plane {
    pub(crate) grid: Grid,
    pub(crate) rule: Rule,
    pub(crate) options: Options,
    pub(crate) logic: Logic,
    generation: u64,
    /// The buffers that hold the current generation.
    phase: usize,
    store: Store,
    rim: Rim,
    /// The tiles that [`Rim::meets`].
    on_rim: TileSet,
    /// The work for the next generation.
    pending: Pending,
    /// During a sweep, the tiles that are awake in its odd steps.
    woken_later: TileSet,
    /// Tiles that were edited since the last step, and since the one before. Such a tile must stay
    /// awake until both of its buffers have been computed again.
    edited: [TileSet; 2],
    /// The steps until `edited` is empty.
    steps_with_edits: u8,
    /// The tiles that rectangles have cleared since the last step, wholly or in part.
    cleared: usize,
    /// Reused in each generation: the tiles that are awake, and what the other threads find.
    tile_words: Vec<TileWord>,
    others_pending: Vec<Pending>,
    population: PopulationCache,
    /// For [`Plane::novelty`].
    fingerprints: Vec<u16>,
    /// The tiles that were awake in the last generation.
    awake: usize,
    /// The visits to tiles so far, except in the generations just after an edit.
    visits: u64,
    /// All work so far, counted in visits.
    pub(crate) work: u64,
    compacted: Compaction,
    /// The part of the memory limit that the tiles must leave alone.
    reserved: u64,
    /// The threads that the last generation used.
    pub(crate) threads: usize,
    pub(crate) touched_edge: bool,
}

/// The counts just after the last compaction.
#[derive(Clone, Copy, Default)]
struct Compaction {
    visits: u64,
    tiles: usize,
}

impl Plane {
    pub(crate) fn new(grid: Grid, rule: Rule, options: &Options) -> Result<Self, Error> {
        let rule = rule.on(grid);
        if rule.is_literal_b0() {
            return Err(Error::LiteralB0NeedsDense);
        }
        let mut plane = Self {
            grid,
            rule,
            options: options.clone(),
            logic: Logic::new(rule, options.cpu()?, Direction::Down, options.get_code_generation()),
            generation: 0,
            phase: 0,
            store: Store::new()?,
            rim: Rim::new(grid),
            on_rim: TileSet::default(),
            pending: Pending::default(),
            woken_later: TileSet::default(),
            edited: Default::default(),
            steps_with_edits: 0,
            cleared: 0,
            tile_words: Vec::new(),
            others_pending: Vec::new(),
            population: PopulationCache::default(),
            fingerprints: Vec::new(),
            awake: 0,
            visits: 0,
            work: 0,
            compacted: Compaction::default(),
            reserved: 0,
            threads: 1,
            touched_edge: false,
        };
        plane.fit_tile_sets();
        Ok(plane)
    }

    pub(crate) fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self {
            store: self.store.try_clone()?,
            options: self.options.clone(),
            logic: self.logic.clone(),
            on_rim: self.on_rim.clone(),
            pending: self.pending.clone(),
            woken_later: self.woken_later.clone(),
            edited: self.edited.clone(),
            tile_words: Vec::new(),
            others_pending: Vec::new(),
            population: self.population.clone(),
            fingerprints: Vec::new(),
            ..*self
        })
    }

    /// Leaves `bytes` of the memory limit to something else.
    pub(crate) fn set_reserve(&mut self, bytes: u64) {
        self.reserved = bytes;
    }

    #[cfg(test)]
    pub(crate) fn on(mut self, cpu: crate::simd::Cpu) -> Self {
        self.logic =
            Logic::new(self.rule, cpu, Direction::Down, self.options.get_code_generation());
        self
    }

    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    pub(crate) fn set_generation(&mut self, generation: u64) {
        // Under a rule that alternates, a sleeping tile repeats only while the parity stays.
        if self.rule.alternates() && (generation ^ self.generation) & 1 == 1 {
            self.wake_all();
        }
        self.generation = generation;
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.store.bytes() + size_of_val(&*self.pending.rim_changes) as u64
    }

    /// The memory used, plus the reserve and the list of the tiles that are yet to be made.
    fn memory_claimed(&self) -> u64 {
        self.memory_used() + self.reserved + size_of_val(&*self.pending.missing) as u64
    }

    pub(crate) fn tiles(&self) -> usize {
        self.store.len()
    }

    /// Whether no cell will ever change again, except to and fro between the two phases.
    pub(crate) fn is_asleep(&self) -> bool {
        self.awake == 0 && self.steps_with_edits == 0
    }

    /// Frees the buffers of the generation before, until the next step. Their ghosts go with their
    /// cells, so that step finds all that is on the rim to be a change.
    pub(crate) fn free_old_buffers(&mut self) {
        self.store.free_phase(1 - self.phase);
        self.wake_all();
    }

    /// Fails unless `tiles` tiles fit the memory limit: alone, and beside `other` bytes while they
    /// have [one buffer](Self::free_old_buffers) each.
    pub(crate) fn check_room(&self, tiles: u128, other: u64) -> Result<(), Error> {
        if self.is_table() {
            return Ok(());
        }
        let tiles = u32::try_from(tiles).or(Err(Error::Allocation { needed: u64::MAX }))?;
        let bytes = u64::from(tiles) * TILE_BYTES;
        self.options.allow(bytes.max(bytes - u64::from(tiles) * BUFFER_BYTES + other))
    }

    fn word_of(&self, row: usize) -> usize {
        tile::word_of(row, self.logic.cpu.lanes())
    }

    /// The tile at a place, made if need be. That may renumber all the others.
    fn tile_at(&mut self, place: TilePosition) -> Result<usize, Error> {
        let found = self.store.find(place);
        if found != NONE {
            return Ok(found);
        }
        let needed = |plane: &Self| plane.memory_claimed() + TILE_BYTES;
        if self.options.allow(needed(self)).is_err() {
            // Go on only with some room to spare, or every new tile would cost a compaction.
            self.compact();
            self.options.allow(needed(self) + self.memory_used() / 32)?;
        }
        self.create(place)
    }

    /// Adds a tile, whatever the memory limit.
    fn create(&mut self, place: TilePosition) -> Result<usize, Error> {
        let tile = self.store.create(place)?;
        self.work += VISITS_PER_NEW_TILE;
        if tile % 64 == 0 {
            self.fit_tile_sets();
        }
        self.on_rim.marker().mark_if(tile, self.rim.meets(place));
        Ok(tile)
    }

    fn tile_sets(&mut self) -> [&mut TileSet; 5] {
        let [newer, older] = &mut self.edited;
        [&mut self.on_rim, &mut self.pending.woken, &mut self.woken_later, newer, older]
    }

    fn fit_tile_sets(&mut self) {
        let tiles = self.store.len();
        self.tile_sets().into_iter().for_each(|marks| marks.fit(tiles));
        self.population.fit(tiles);
    }

    /// Frees the tiles that are empty and asleep, and sorts the rest. It does nothing if the system
    /// has no memory for that.
    fn compact(&mut self) {
        if self.is_table() {
            return;
        }
        let pending = [&self.pending.woken, &self.edited[0], &self.edited[1]];
        let old = self.store.compact(|tile| pending.iter().any(|marks| marks.has(tile)));
        if let Some(old) = old {
            self.tile_sets().into_iter().for_each(|marks| marks.renumber(&old));
            self.population.restart(old.len());
        }
        self.pending.rim_changes.shrink_to_fit();
        self.pending.missing.shrink_to_fit();
        self.compacted = Compaction { visits: self.visits, tiles: self.store.len() };
    }
}
