//! One generation of the sparse engine, in two parts.
//!
//! 1. `prepare` does all that needs memory, and so can fail: it updates the ghosts, wakes the tiles
//!    around edits, and makes the tiles that life is about to spread into. No cell of the grid changes.
//! 2. `step` visits the tiles that are awake. It cannot fail, so a generation is never half made.

use super::Plane;
use super::store::NONE;
use super::tile::{self, TilePosition};
use super::tile_set::TileWord;
use super::visit::{Generation, Pending, Visits};
use crate::{Error, Topology};

/// A thread needs this many tiles in a generation to gain more than it costs to join.
const LEAST_THREAD_TILES: usize = 1000;

/// A [compaction](Plane::compact) costs as much as some tens of visits to every tile, and uses only
/// one thread. It is due when more than this many tiles are new, and they are more than half of all.
const LEAST_NEW_TILES: usize = 128;

/// If only more than an eighth of the tiles are new, it is due after this many visits for each tile.
const VISITS_WHILE_GROWING: u64 = 256;

/// It is always due after this many visits for each tile, to free what a pattern has left behind.
const VISITS_AT_MOST: u64 = 2048;

/// When every tile has fallen asleep, it is due after this many visits for each tile.
const VISITS_BEFORE_SLEEP: u64 = 4;

/// A compaction also has a fixed cost. So fewer tiles than this count as this many: while some are
/// awake, and when all are asleep.
const LEAST_COUNTED: usize = 64;
const LEAST_COUNTED_ASLEEP: usize = 1024;

impl Plane {
    /// Advances to generation `end`, or until it has done `slice` of [work](Self::work).
    /// After an error, the plane holds the last generation that could be completed.
    pub(crate) fn advance(&mut self, end: u64, slice: u64) -> Result<(), Error> {
        self.free_empty_tiles_if_over(self.store.len() / 4);
        self.cleared = 0;
        if self.store.freed_bytes() > 0 {
            self.options.allow(self.memory_used() + self.store.freed_bytes())?;
            self.store.restore_phase()?;
        }
        let (pool, mut result) = (self.options.pool.clone(), Ok(()));
        let until = self.work.saturating_add(slice);
        let unfinished = |plane: &Self| plane.generation < end && plane.work <= until;
        while unfinished(self) && result.is_ok() {
            // Many short generations are cheaper from inside the pool. A run that starts on one
            // thread leaves the inner loop when it first wants more, and then enters the pool.
            let entered = self.threads > 1;
            pool.enter(self.threads, || {
                while unfinished(self) && result.is_ok() && (entered || self.threads == 1) {
                    result = self.prepare();
                    if result.is_ok() && !self.try_sweep(end - self.generation) {
                        self.step(end);
                    }
                }
            });
        }
        // The last generation's changes on the rim have not been through `prepare` yet.
        let mut changed = self.pending.rim_changes.iter().flat_map(|change| change.cells());
        self.touched_edge = self.touched_edge || changed.any(|cell| self.is_on_dead_edge(cell));
        result
    }

    fn is_on_dead_edge(&self, (x, y): (i64, i64)) -> bool {
        self.grid.topology() == Topology::Bounded && self.get(x, y)
    }

    fn compaction_is_due(&self) -> bool {
        let tiles = self.store.len();
        let visits = (self.visits - self.compacted.visits) / self.threads as u64;
        let new = tiles.saturating_sub(self.compacted.tiles);
        let growing = new > tiles / 8 && visits > VISITS_WHILE_GROWING * tiles as u64;
        new > LEAST_NEW_TILES && (new > tiles / 2 || growing)
            || visits > VISITS_AT_MOST * tiles.max(LEAST_COUNTED) as u64
    }

    /// Gets ready for a step. Each item leaves its list only once it is done, so after an error this
    /// can be called again.
    fn prepare(&mut self) -> Result<(), Error> {
        if !self.is_table() && self.compaction_is_due() {
            self.compact();
        }
        while let Some(&change) = self.pending.rim_changes.last() {
            for (x, y) in change.cells() {
                let alive = self.get(x, y);
                if alive && self.rim.is_limit((x, y)) {
                    return Err(Error::CoordinateLimit);
                }
                self.touched_edge |= alive && self.grid.topology() == Topology::Bounded;
                self.rim.for_each_ghost((x, y), |ghost| self.set_ghost(ghost, alive))?;
            }
            self.pending.rim_changes.pop();
        }
        if self.steps_with_edits > 0 && self.wake_around_edits().is_err() {
            self.compact();
            self.wake_around_edits()?;
        }
        while let Some(&place) = self.pending.missing.last() {
            let tile = self.tile_at(place)?;
            self.pending.woken.mark(tile);
            self.pending.missing.pop();
        }
        Ok(())
    }

    /// Wakes the edited tiles and their readers. It fails if even the list of those that are missing
    /// passes the memory limit.
    fn wake_around_edits(&mut self) -> Result<(), Error> {
        let listed = self.pending.missing.len();
        for word in 0..self.store.len().div_ceil(64) {
            let tile_word =
                TileWord { word, tiles: self.edited[0].word(word) | self.edited[1].word(word) };
            if let Some(table) = self.store.table {
                table.wake_with_readers(tile_word, self.phase, &mut self.pending.woken);
                continue;
            }
            tile_word.numbers().for_each(|tile| self.wake_readers(tile, [true; 3]));
            if self.pending.missing.len() > listed {
                let allowed = self.options.allow(self.memory_claimed());
                allowed.inspect_err(|_| self.pending.missing.truncate(listed))?;
            }
        }
        Ok(())
    }

    fn set_ghost(&mut self, (x, y): (i64, i64), alive: bool) -> Result<(), Error> {
        if self.get(x, y) != alive {
            let (place, bit, row) = TilePosition::of(x, y, self.phase);
            let (tile, word) = (self.tile_at(place)?, self.word_of(row));
            self.store.buffer_mut(self.phase, tile)[word] ^= 1 << bit;
            self.wake_readers(tile, tile::is_read(self.phase, bit, row));
        }
        Ok(())
    }

    /// Wakes a tile, and of the three neighbours that read it in the next step those that are `wanted`:
    /// the one beside it, the one above or below, and the diagonal one. A missing one is noted.
    fn wake_readers(&mut self, tile: usize, wanted: [bool; 3]) {
        self.pending.woken.mark(tile);
        let last = 1 - self.phase;
        for way in (0..3).filter(|&way| wanted[way]) {
            match self.store.links(last, tile)[way] {
                NONE if self.is_table() => {}
                NONE => self.pending.missing.push(self.store.place(tile).neighbours(last)[way]),
                reader => self.pending.woken.mark(reader),
            }
        }
    }

    /// Makes one generation. If every tile sleeps, nothing will ever change but the phase, so it jumps
    /// to generation `end` instead.
    fn step(&mut self, end: u64) {
        let after_edits = self.steps_with_edits > 0;
        if after_edits {
            self.steps_with_edits -= 1;
            self.edited.swap(0, 1);
            self.edited[0].drain(|_| {});
        }
        let (stale, mut awake) = (self.population.stale(1 - self.phase), 0);
        self.tile_words.clear();
        self.pending.woken.drain(|tile_word| {
            awake += tile_word.tiles.count_ones() as usize;
            stale.add(tile_word);
            self.tile_words.push(tile_word);
        });
        let generations = if awake == 0 { end - self.generation } else { 1 };
        self.threads = self.options.pool.threads_for(awake / LEAST_THREAD_TILES);
        self.visit(awake);
        // What edits wake says nothing about the pattern's activity.
        let visits = if after_edits { awake.min(1) } else { awake };
        (self.awake, self.visits) = (awake, self.visits + visits as u64);
        self.work += awake as u64 + super::VISITS_PER_GENERATION;
        self.generation += generations;
        self.phase ^= (generations % 2) as usize;
        let due = VISITS_BEFORE_SLEEP * self.store.len().max(LEAST_COUNTED_ASLEEP) as u64;
        if awake == 0 && self.visits - self.compacted.visits > due {
            self.compact();
        }
    }

    /// Computes the `awake` tiles, which are in `tile_words`.
    fn visit(&mut self, awake: usize) {
        let (tiles, (cells, next, neighbours)) =
            (self.store.len(), self.store.for_step(self.phase));
        let generation = Generation {
            phase: self.phase,
            odd: self.generation % 2 == 1,
            first: 0,
            cells,
            neighbours,
            rim: &self.rim,
            on_rim: &self.on_rim,
        };
        let (mut tile_words, mut next) = (&self.tile_words[..], next);
        if self.threads == 1 {
            let next = &mut next[tile_words.first().map_or(0, |tile_word| 64 * tile_word.word)..];
            return self.logic.call(Visits::new(generation, tile_words, next, &mut self.pending));
        }

        // Each thread takes consecutive words with an equal share of the tiles. So the buffers that
        // it writes are one slice, which no other thread touches.
        self.others_pending.resize_with(self.threads - 1, Pending::default);
        let (mut taken, mut first) = (0, 0);
        let others_pending = [&mut self.pending].into_iter().chain(&mut self.others_pending);
        let shares = others_pending.zip(1..).filter_map(|(pending, share)| {
            let goal = awake * share / self.threads;
            let wanted = |tile_word: &&TileWord| {
                (taken < goal).then(|| taken += tile_word.tiles.count_ones() as usize).is_some()
            };
            let count = tile_words.iter().take_while(wanted).count();
            let tile_words = tile_words.split_off(..count)?;
            let (start, end) =
                (64 * tile_words.first()?.word, tiles.min(64 * (tile_words.last()?.word + 1)));
            let next = &mut next.split_off_mut(..end - first)?[start - first..];
            first = end;
            pending.woken.fit(tiles);
            Some(Visits::new(generation, tile_words, next, pending))
        });
        self.options.pool.for_each(self.threads, shares, |visits| self.logic.call(visits));
        for pending in &mut self.others_pending {
            pending.woken.drain(|tile_word| self.pending.woken.add(tile_word));
            self.pending.missing.append(&mut pending.missing);
            self.pending.rim_changes.append(&mut pending.rim_changes);
        }
    }
}
