//! The sparse engine: tiles that exist only where there is life, and sleep where it repeats.
//!
//! A step writes over a [`tile`]'s buffer of two generations ago. If that changes nothing, the next
//! step would change nothing either, so a tile is visited only when the last step changed a cell
//! that it reads. Still lifes and blinkers therefore cost nothing.

mod census;
mod digest;
mod marks;
mod read;
mod rim;
mod step;
mod store;
mod tile;
mod visit;

use crate::circuit::{Direction, Logic};
use crate::{Backend, Error, Grid, Options, Rule, Span};
use census::Census;
use marks::{Marks, Run};
use rim::Rim;
pub(crate) use store::TILE_BYTES;
use store::{BUFFER_BYTES, NONE, Store};
use tile::Place;
use visit::Outcome;

/// The cells of a tile.
pub(crate) const TILE_CELLS: u64 = 64 * tile::ROWS as u64;

/// The cost of a generation besides its visits.
const GENERATION_COST: f64 = 40.0;

/// The cost of computing a tile's cells, and of the rest of a visit, in about nanoseconds.
pub(crate) fn visit_costs(logic: &Logic, backend: Backend) -> (f64, f64) {
    let (cells, rest) = match backend {
        Backend::Avx512 => (3.1, 12.0),
        Backend::Avx2 => (7.7, 12.0),
        _ => (17.0, 25.0),
    };
    (cells * logic.cost(), rest)
}

/// The cost of a generation with so many visits. It is weighed against HashLife's, which gains as
/// much from a back end, so both are counted as on AVX2.
pub(crate) fn generation_cost(logic: &Logic, visits: f64) -> f64 {
    let (cells, rest) = visit_costs(logic, Backend::Avx2);
    GENERATION_COST + (cells + rest) * visits
}

#[derive(Clone)]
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
    /// Room for a generation's work, and for what the other threads find.
    runs: Vec<Run>,
    outcomes: Vec<Outcome>,
    census: Census,
    /// The visits to tiles so far.
    pub(crate) visits: u64,
    /// The cost of the generations so far.
    pub(crate) cost: u64,
    swept: Sweep,
    /// The part of the memory limit that is kept for another engine.
    pub(crate) reserved: u64,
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
        if rule.is_literal_b0() {
            return Err(Error::LiteralB0NeedsDense);
        }
        let mut plane = Self {
            grid,
            rule,
            options: options.clone(),
            logic: Logic::new(rule, options.cpu()?, Direction::Down),
            generation: 0,
            phase: 0,
            store: Store::new()?,
            rim: Rim::new(grid),
            on_rim: Marks::default(),
            agenda: Outcome::default(),
            edited: Default::default(),
            edits_last: 0,
            runs: Vec::new(),
            outcomes: Vec::new(),
            census: Census::default(),
            visits: 0,
            cost: 0,
            swept: Sweep::default(),
            reserved: 0,
            threads: 1,
            touched_edge: false,
        };
        plane.fit_marks();
        Ok(plane)
    }

    #[cfg(test)]
    pub(crate) fn on(mut self, cpu: crate::simd::Cpu) -> Self {
        self.logic = Logic::new(self.rule, cpu, Direction::Down);
        self
    }

    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    pub(crate) fn set_generation(&mut self, generation: u64) {
        // Rules that alternate are now out of step with what the sleeping tiles repeat.
        if self.rule.alternates() && (generation ^ self.generation) & 1 == 1 {
            (1..self.store.len()).for_each(|tile| self.note_edit(tile));
        }
        self.generation = generation;
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.store.bytes() + size_of_val(&*self.agenda.rim_changes) as u64
    }

    pub(crate) fn tiles(&self) -> usize {
        self.store.len()
    }

    /// Frees the buffers of the generation before, until the next step. Only for the infinite plane,
    /// since on a finite grid they also hold ghosts.
    pub(crate) fn fold(&mut self) {
        self.store.fold(1 - self.phase);
        (1..self.store.len()).for_each(|tile| self.note_edit(tile));
    }

    /// Fails early if so many tiles cannot fit, or not [folded](Self::fold) beside `other` bytes.
    pub(crate) fn check_room(&self, tiles: u128, other: u64) -> Result<(), Error> {
        let tiles = u32::try_from(tiles).or(Err(Error::Allocation { needed: u64::MAX }))?;
        let bytes = u64::from(tiles) * TILE_BYTES;
        self.options.allow(bytes.max(bytes - u64::from(tiles) * BUFFER_BYTES + other))
    }

    /// Sets a cell of the grid.
    pub(crate) fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<(), Error> {
        if self.get(x, y) == alive {
            return Ok(());
        }
        let (place, bit, row) = Place::of(x, y, self.phase);
        let tile = self.tile_at(place)?;
        self.toggle(tile, row, 1 << bit);
        Ok(())
    }

    /// Sets the live cells of a span, which all lie on the grid.
    pub(crate) fn insert(&mut self, span: Span<'_>) -> Result<(), Error> {
        let (Place { y, .. }, _, row) = Place::of(0, span.y, self.phase);
        let (word, mut tile) = (self.word_of(row), NONE);
        for (x, cells) in span.aligned(self.phase as i64) {
            // Following the link to the east spares most look-ups.
            tile = self.store.links[0][tile][0] as usize;
            if tile == NONE || self.store.places[tile].x != x {
                tile = self.tile_at(Place { x, y })?;
            }
            self.toggle(tile, row, cells & !self.store.buffer(self.phase, tile)[word]);
        }
        Ok(())
    }

    #[inline]
    fn toggle(&mut self, tile: usize, row: usize, cells: u64) {
        let word = self.word_of(row);
        self.store.buffer_mut(self.phase, tile)[word] ^= cells;
        if self.on_rim.has(tile) {
            let (x, top) = self.store.places[tile].corner(self.phase);
            self.rim.note(x, top + row as i64, cells, &mut self.agenda.rim_changes);
        }
        self.note_edit(tile);
    }

    fn note_edit(&mut self, tile: usize) {
        self.edited[0].mark(tile);
        self.edits_last = 2;
        self.census.stale(self.phase).mark(tile);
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
        let needed = |plane: &Self| plane.memory_used() + plane.reserved + TILE_BYTES;
        if self.options.allow(needed(self)).is_err() {
            // Go on only with some room to spare, or every new tile would cost a sweep.
            self.sweep();
            self.options.allow(needed(self) + self.memory_used() / 32)?;
        }
        let tile = self.store.create(place)?;
        if tile % 64 == 0 {
            self.fit_marks();
        }
        self.on_rim.pen().mark_if(tile, self.rim.meets(place));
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

    /// Frees the tiles that are empty and asleep.
    fn sweep(&mut self) {
        let pending = [&self.agenda.woken, &self.edited[0], &self.edited[1]];
        let old = self.store.compact(|tile| pending.iter().any(|marks| marks.has(tile)));
        self.marks().into_iter().for_each(|marks| marks.renumber(&old));
        self.census.restart(old.len());
        self.agenda.rim_changes.shrink_to_fit();
        self.agenda.missing.shrink_to_fit();
        self.swept = Sweep { visits: self.visits, tiles: old.len() };
    }
}
