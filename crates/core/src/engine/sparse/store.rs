//! The tiles that exist, and how they are found: by a hash map and links, or in a [`Table`].

use rustc_hash::FxHashMap;

use super::table::{TABLE_TILE_BYTES, Table};
use super::tile::{Buffer, ROWS, TilePosition};
use super::visit::Neighbours;
use crate::Error;
use crate::cells::words::Words;

/// The number of a tile that is always empty, and stands in for every tile that does not exist.
pub(super) const NONE: usize = 0;

/// The bytes that the sparse engine counts against a memory limit for each *tile*: 64 × 16 cells with
/// life in or near them. The figure may differ between releases.
// Its buffers, links and place, and at the most its share of the map and the marks.
#[doc(hidden)]
pub const TILE_BYTES: u64 = 400;

/// The part of [`TILE_BYTES`] that one buffer takes.
pub(super) const BUFFER_BYTES: u64 = size_of::<Buffer>() as u64;

pub(super) struct Store {
    /// For each phase, every tile's buffer.
    pub(super) cells: [Words; 2],
    /// With a table, no tile is ever added or dropped, and the next three fields are not used.
    pub(super) table: Option<Table>,
    /// For each phase, every tile's [`TilePosition::neighbours`].
    links: [Vec<[u32; 3]>; 2],
    places: Vec<TilePosition>,
    numbers: FxHashMap<TilePosition, u32>,
    /// A phase whose buffers are all empty, and take no memory.
    freed_phase: Option<usize>,
}

impl Store {
    pub(super) fn new() -> Result<Self, Error> {
        Ok(Self {
            cells: [Words::zeroed(ROWS)?, Words::zeroed(ROWS)?],
            table: None,
            links: [vec![[0; 3]], vec![[0; 3]]],
            places: vec![TilePosition::default()],
            numbers: FxHashMap::default(),
            freed_phase: None,
        })
    }

    /// The empty tiles of a table, with phase 1 [freed](Self::free_phase).
    pub(super) fn of_table(table: Table) -> Result<Self, Error> {
        let cells = [Words::zeroed(table.start_of(table.rows) * ROWS)?, Words::default()];
        Ok(Self { cells, table: Some(table), freed_phase: Some(1), ..Self::new()? })
    }

    pub(super) fn try_clone(&self) -> Result<Self, Error> {
        fn copy<T: Copy>(items: &[T]) -> Option<Vec<T>> {
            let mut copy = Vec::new();
            copy.try_reserve_exact(items.len()).ok()?;
            copy.extend_from_slice(items);
            Some(copy)
        }
        let attempt = || {
            let mut numbers = FxHashMap::default();
            numbers.try_reserve(self.numbers.len()).ok()?;
            numbers.extend(&self.numbers);
            Some(Self {
                cells: [self.cells[0].try_clone().ok()?, self.cells[1].try_clone().ok()?],
                table: self.table,
                links: [copy(&self.links[0])?, copy(&self.links[1])?],
                places: copy(&self.places)?,
                numbers,
                freed_phase: self.freed_phase,
            })
        };
        attempt().ok_or(Error::Allocation { needed: self.bytes() })
    }

    /// The number of tiles, with [`NONE`].
    pub(super) fn len(&self) -> usize {
        self.table.map_or(self.places.len(), |table| table.start_of(table.rows))
    }

    pub(super) fn bytes(&self) -> u64 {
        let each = if self.table.is_some() { TABLE_TILE_BYTES } else { TILE_BYTES };
        each * self.len() as u64 - self.freed_bytes()
    }

    /// What [`restore_phase`](Self::restore_phase) would take.
    pub(super) fn freed_bytes(&self) -> u64 {
        self.freed_phase.map_or(0, |_| BUFFER_BYTES * self.len() as u64)
    }

    /// Empties the buffers of a phase, and frees them.
    pub(super) fn free_phase(&mut self, phase: usize) {
        (self.cells[phase], self.freed_phase) = (Words::default(), Some(phase));
    }

    pub(super) fn restore_phase(&mut self) -> Result<(), Error> {
        if let Some(phase) = self.freed_phase {
            (self.cells[phase], self.freed_phase) = (Words::zeroed(self.len() * ROWS)?, None);
        }
        Ok(())
    }

    /// The phases that have buffers.
    fn phases(&self) -> impl Iterator<Item = usize> + use<> {
        let freed_phase = self.freed_phase;
        (0..2).filter(move |&phase| freed_phase != Some(phase))
    }

    pub(super) fn find(&self, place: TilePosition) -> usize {
        match self.table {
            Some(table) => table.find(place),
            None => self.numbers.get(&place).map_or(NONE, |&tile| tile as usize),
        }
    }

    #[inline(always)]
    pub(super) fn place(&self, tile: usize) -> TilePosition {
        self.table.map_or_else(|| self.places[tile], |table| table.place(tile))
    }

    /// The numbers of a tile's [`TilePosition::neighbours`].
    #[inline(always)]
    pub(super) fn links(&self, phase: usize, tile: usize) -> [usize; 3] {
        match self.table {
            Some(table) => table.place(tile).neighbours(phase).map(|place| table.find(place)),
            None => self.links[phase][tile].map(|link| link as usize),
        }
    }

    /// The buffers that a step from this phase reads, those that it writes, and the way between them.
    pub(super) fn for_step(&mut self, phase: usize) -> (&[Buffer], &mut [Buffer], Neighbours<'_>) {
        let [even, odd] = self.cells.each_mut().map(|words| words.as_chunks_mut().0);
        let (cells, next) = if phase == 0 { (even, odd) } else { (odd, even) };
        let linked = Neighbours::Linked { links: &self.links[phase], places: &self.places };
        (cells, next, self.table.map_or(linked, Neighbours::Table))
    }

    /// As [`find`](Self::find), but with no look-up if the place is just east of a tile in its row.
    #[inline(always)]
    pub(super) fn find_after(&self, west: usize, place: TilePosition) -> usize {
        if let Some(table) = self.table {
            return table.find(place);
        }
        let east = self.links[0][west][0] as usize;
        if east != NONE && self.places[east].x == place.x { east } else { self.find(place) }
    }

    pub(super) fn buffer(&self, phase: usize, tile: usize) -> &Buffer {
        &self.cells[phase].as_chunks().0[tile]
    }

    pub(super) fn buffer_mut(&mut self, phase: usize, tile: usize) -> &mut Buffer {
        &mut self.cells[phase].as_chunks_mut().0[tile]
    }

    /// Kills a tile's cells in both phases.
    pub(super) fn empty(&mut self, tile: usize) {
        self.phases().for_each(|phase| *self.buffer_mut(phase, tile) = [0; ROWS]);
    }

    /// Allocates room for `more` tiles, so that [creating](Self::create) them cannot fail.
    #[inline]
    pub(super) fn allocate(&mut self, more: u64) -> Result<(), Error> {
        let tiles = more.saturating_add(self.len() as u64);
        let refused = || Error::Allocation { needed: tiles.saturating_mul(TILE_BYTES) };
        let (tiles, more) = (u32::try_from(tiles).map_err(|_| refused())? as usize, more as usize);
        self.places.try_reserve(more).map_err(|_| refused())?;
        self.links
            .iter_mut()
            .try_for_each(|links| links.try_reserve(more))
            .map_err(|_| refused())?;
        for phase in self.phases() {
            self.cells[phase].allocate(tiles * ROWS).map_err(|_| refused())?;
        }
        self.numbers.try_reserve(more).map_err(|_| refused())
    }

    /// Frees most of the room that no tile has taken.
    pub(super) fn shrink(&mut self) {
        if self.table.is_none() {
            self.truncate(self.len());
        }
    }

    /// Adds an empty tile where there is none.
    pub(super) fn create(&mut self, place: TilePosition) -> Result<usize, Error> {
        self.allocate(1)?;
        let (tile, number) = (self.len(), self.len() as u32);
        self.phases().try_for_each(|phase| self.cells[phase].reserve((tile + 1) * ROWS))?;
        self.phases().for_each(|phase| self.cells[phase].grow(ROWS));
        self.numbers.insert(place, number);
        self.places.push(place);
        for phase in 0..2 {
            let links = place.neighbours(phase).map(|neighbour| self.find(neighbour) as u32);
            self.links[phase].push(links);
            for (way, &neighbour) in
                links.iter().enumerate().filter(|&(_, &link)| link as usize != NONE)
            {
                self.links[1 - phase][neighbour as usize][way] = number;
            }
        }
        Ok(tile)
    }

    /// Drops the empty tiles that are not wanted, and puts the rest in reading order, which keeps
    /// neighbours close in memory and on one thread. Returns each tile's old number, or
    /// changes nothing if the system has no memory for the numbers.
    pub(super) fn compact(&mut self, wanted: impl Fn(usize) -> bool) -> Option<Vec<u32>> {
        let occupied = |tile| self.phases().any(|phase| *self.buffer(phase, tile) != [0; ROWS]);
        let kept =
            |&tile: &u32| tile as usize == NONE || wanted(tile as usize) || occupied(tile as usize);
        let (mut old, mut new) = (Vec::new(), Vec::new());
        old.try_reserve_exact(self.len()).and(new.try_reserve_exact(self.len())).ok()?;
        old.extend((0..self.len() as u32).filter(kept));
        old[1..].sort_unstable_by_key(|&tile| self.places[tile as usize]);

        // The tiles that are dropped get the last numbers.
        new.resize(self.len(), u32::MAX);
        old.iter().zip(0..).for_each(|(&tile, number)| new[tile as usize] = number);
        let dropped = new.iter_mut().filter(|number| **number == u32::MAX);
        dropped.zip(old.len() as u32..).for_each(|(dropped, number)| *dropped = number);
        let renumbered =
            |tile: u32| Some(new[tile as usize]).filter(|&new| (new as usize) < old.len());
        for link in self.links.iter_mut().flatten().flatten() {
            *link = renumbered(*link).unwrap_or(NONE as u32);
        }
        self.numbers.retain(|_, tile| renumbered(*tile).map(|new| *tile = new).is_some());
        for tile in 0..new.len() {
            while new[tile] as usize != tile {
                let other = new[tile] as usize;
                self.swap(tile, other);
                new.swap(tile, other);
            }
        }
        self.truncate(old.len());
        Some(old)
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.places.swap(a, b);
        self.links.iter_mut().for_each(|links| links.swap(a, b));
        self.phases().for_each(|phase| self.cells[phase].as_chunks_mut::<ROWS>().0.swap(a, b));
    }

    fn truncate(&mut self, tiles: usize) {
        self.places.truncate(tiles);
        self.places.shrink_to(2 * tiles);
        self.phases().for_each(|phase| self.cells[phase].truncate(tiles * ROWS));
        for links in &mut self.links {
            links.truncate(tiles);
            links.shrink_to(2 * tiles);
        }
        // This allocates, so it comes when the others have freed their memory.
        self.numbers.shrink_to(2 * tiles);
    }
}
