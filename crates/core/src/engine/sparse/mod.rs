//! The sparse engine: tiles that exist only where there is life, and sleep where it repeats.
//!
//! A step writes over a [`tile`]'s buffer of two generations ago. If that changes nothing, the next
//! step would change nothing either, so a tile is visited only when the last step changed a cell
//! that it reads. Still lifes and blinkers therefore cost nothing.

mod census;
mod digest;
mod edit;
mod marks;
mod read;
mod rim;
mod room;
mod step;
mod store;
mod tile;
mod visit;

use crate::circuit::{Direction, Logic};
use crate::{Error, Grid, Options, Rect, Rule};
use census::Census;
use marks::{Bunch, Marks};
use rim::Rim;
pub(crate) use room::most_tiles;
pub use store::TILE_BYTES;
use store::{BUFFER_BYTES, NONE, Store};
use tile::Place;
use visit::Outcome;

/// The rows of a tile, which is one word wide.
pub(crate) const TILE_ROWS: u64 = tile::ROWS as u64;

/// A generation is as much work as this many visits, besides its own.
pub(crate) const VISITS_PER_GENERATION: u64 = 2;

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
    on_rim: Marks,
    /// What the next generation must attend to.
    agenda: Outcome,
    /// Tiles that were edited since the last step, and since the one before. Until both of a
    /// tile's buffers are computed again, they say nothing about what repeats.
    edited: [Marks; 2],
    /// The steps until `edited` is empty.
    edits_last: u8,
    /// The tiles that rectangles have cleared since the last step, wholly or in part.
    cleared: usize,
    /// Room for a generation's work, and for what the other threads find.
    bunches: Vec<Bunch>,
    outcomes: Vec<Outcome>,
    census: Census,
    /// The visits to tiles so far.
    pub(crate) visits: u64,
    /// Those, and [`VISITS_PER_GENERATION`] for each generation that was not skipped.
    pub(crate) work: u64,
    swept: Sweep,
    /// The part of the memory limit that the tiles must leave alone.
    reserved: u64,
    /// The threads that the last generation used.
    pub(crate) threads: usize,
    pub(crate) touched_edge: bool,
}

/// How things stood after the last sweep.
#[derive(Clone, Copy, Default)]
struct Sweep {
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
            on_rim: Marks::default(),
            agenda: Outcome::default(),
            edited: Default::default(),
            edits_last: 0,
            cleared: 0,
            bunches: Vec::new(),
            outcomes: Vec::new(),
            census: Census::default(),
            visits: 0,
            work: 0,
            swept: Sweep::default(),
            reserved: 0,
            threads: 1,
            touched_edge: false,
        };
        plane.fit_marks();
        Ok(plane)
    }

    pub(crate) fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self {
            store: self.store.try_clone()?,
            options: self.options.clone(),
            logic: self.logic.clone(),
            on_rim: self.on_rim.clone(),
            agenda: self.agenda.clone(),
            edited: self.edited.clone(),
            bunches: Vec::new(),
            outcomes: Vec::new(),
            census: self.census.clone(),
            ..*self
        })
    }

    /// Leaves so much of the memory limit to something else.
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
        // Rules that alternate are now out of step with what the sleeping tiles repeat.
        if self.rule.alternates() && (generation ^ self.generation) & 1 == 1 {
            self.wake_all();
        }
        self.generation = generation;
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.store.bytes() + size_of_val(&*self.agenda.rim_changes) as u64
    }

    /// With the reserve, and the list of the tiles that are yet to be made.
    fn memory_claimed(&self) -> u64 {
        self.memory_used() + self.reserved + size_of_val(&*self.agenda.missing) as u64
    }

    pub(crate) fn tiles(&self) -> usize {
        self.store.len()
    }

    /// Frees the buffers of the generation before, until the next step. Only for the infinite plane,
    /// since on a finite grid they also hold ghosts.
    pub(crate) fn fold(&mut self) {
        self.store.fold(1 - self.phase);
        self.wake_all();
    }

    /// Fails early if so many tiles cannot fit, or not [folded](Self::fold) beside `other` bytes.
    pub(crate) fn check_room(&self, tiles: u128, other: u64) -> Result<(), Error> {
        let tiles = u32::try_from(tiles).or(Err(Error::Allocation { needed: u64::MAX }))?;
        let bytes = u64::from(tiles) * TILE_BYTES;
        self.options.allow(bytes.max(bytes - u64::from(tiles) * BUFFER_BYTES + other))
    }

    fn word_of(&self, row: usize) -> usize {
        tile::word_of(row, self.logic.cpu.lanes())
    }

    /// The tile at a place, made if need be. That may renumber all the others.
    fn tile_at(&mut self, place: Place) -> Result<usize, Error> {
        let found = self.store.find(place);
        if found != NONE {
            return Ok(found);
        }
        let needed = |plane: &Self| plane.memory_claimed() + TILE_BYTES;
        if self.options.allow(needed(self)).is_err() {
            // Go on only with some room to spare, or every new tile would cost a sweep.
            self.sweep();
            self.options.allow(needed(self) + self.memory_used() / 32)?;
        }
        self.create(place)
    }

    /// Adds a tile, whatever the memory limit.
    fn create(&mut self, place: Place) -> Result<usize, Error> {
        let tile = self.store.create(place)?;
        if tile % 64 == 0 {
            self.fit_marks();
        }
        self.on_rim.marker().mark_if(tile, self.rim.meets(place));
        Ok(tile)
    }

    fn marks(&mut self) -> [&mut Marks; 4] {
        let [newer, older] = &mut self.edited;
        [&mut self.on_rim, &mut self.agenda.woken, newer, older]
    }

    fn fit_marks(&mut self) {
        let tiles = self.store.len();
        self.marks().into_iter().for_each(|marks| marks.fit(tiles));
        self.census.fit(tiles);
    }

    /// Frees the tiles that are empty and asleep, unless the system refuses the memory for that work.
    fn sweep(&mut self) {
        let pending = [&self.agenda.woken, &self.edited[0], &self.edited[1]];
        let old = self.store.compact(|tile| pending.iter().any(|marks| marks.has(tile)));
        if let Some(old) = old {
            self.marks().into_iter().for_each(|marks| marks.renumber(&old));
            self.census.restart(old.len());
        }
        self.agenda.rim_changes.shrink_to_fit();
        self.agenda.missing.shrink_to_fit();
        self.swept = Sweep { visits: self.visits, tiles: self.store.len() };
    }
}
