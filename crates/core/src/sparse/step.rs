//! A generation: settle what the last one left to do, then visit the tiles that are awake.

use super::Plane;
use super::marks::Run;
use super::store::NONE;
use super::tile::{Place, ROWS};
use super::visit::{Generation, Outcome, Visits};
use crate::{Error, Topology};

/// A thread needs this many tiles in a generation to gain more than it costs to join.
const LEAST_THREAD_TILES: usize = 1000;

impl Plane {
    /// Advances to generation `end`, or until each thread has spent `slice`, or on an error to the
    /// last generation that could be completed.
    pub(crate) fn advance(&mut self, end: u64, slice: u64) -> Result<(), Error> {
        if self.store.folded_bytes() > 0 {
            self.options.allow(self.memory_used() + self.store.folded_bytes())?;
            self.store.unfold()?;
        }
        let (pool, mut result) = (self.options.pool.clone(), Ok(()));
        let until = self.cost.saturating_add(slice * self.threads as u64);
        let unfinished = |plane: &Self| plane.generation < end && plane.cost <= until;
        while unfinished(self) && result.is_ok() {
            let entered = self.threads > 1;
            pool.enter(self.threads, || {
                while unfinished(self) && result.is_ok() && (entered || self.threads == 1) {
                    result = self.prepare().map(|()| self.step(end));
                }
            });
        }
        let mut changed = self.agenda.rim_changes.iter().flat_map(|change| change.cells());
        self.touched_edge = self.touched_edge || changed.any(|cell| self.is_on_dead_edge(cell));
        result
    }

    fn is_on_dead_edge(&self, (x, y): (i64, i64)) -> bool {
        self.grid.topology() == Topology::Bounded && self.get(x, y)
    }

    /// Makes the tiles that the next generation needs. After an error it can be called again.
    fn prepare(&mut self) -> Result<(), Error> {
        // A sweep costs as much as some tens of visits to every tile, and uses only one thread.
        let tiles = self.store.len();
        let visits = (self.visits - self.swept.visits) / self.threads as u64;
        let grown = tiles.saturating_sub(self.swept.tiles);
        if grown > 128 && (grown > tiles / 2 || grown > tiles / 8 && visits > 256 * tiles as u64)
            || visits > 2048 * tiles.max(64) as u64
        {
            self.sweep();
        }
        while let Some(&change) = self.agenda.rim_changes.last() {
            for (x, y) in change.cells() {
                let alive = self.get(x, y);
                if alive && self.rim.is_limit((x, y)) {
                    return Err(Error::CoordinateLimit);
                }
                self.touched_edge |= alive && self.grid.topology() == Topology::Bounded;
                self.rim.for_each_ghost((x, y), |ghost| self.set_ghost(ghost, alive))?;
            }
            self.agenda.rim_changes.pop();
        }
        if self.edits_last > 0 {
            for word in 0..self.store.len().div_ceil(64) {
                let run =
                    Run { word, tiles: self.edited[0].word(word) | self.edited[1].word(word) };
                run.numbers().for_each(|tile| self.wake_readers(tile, [true; 3]));
            }
        }
        while let Some(&place) = self.agenda.missing.last() {
            let tile = self.tile_at(place)?;
            self.agenda.woken.mark(tile);
            self.agenda.missing.pop();
        }
        Ok(())
    }

    fn set_ghost(&mut self, (x, y): (i64, i64), alive: bool) -> Result<(), Error> {
        if self.get(x, y) != alive {
            let (place, bit, row) = Place::of(x, y, self.phase);
            let (tile, word) = (self.tile_at(place)?, self.word_of(row));
            self.store.buffer_mut(self.phase, tile)[word] ^= 1 << bit;
            let (side, end) =
                if self.phase == 0 { (bit < 2, row < 2) } else { (bit >= 62, row >= ROWS - 2) };
            self.wake_readers(tile, [side, end, side && end]);
        }
        Ok(())
    }

    /// Wakes a tile, and those wanted of the three that are about to read it.
    fn wake_readers(&mut self, tile: usize, wanted: [bool; 3]) {
        self.agenda.woken.mark(tile);
        let last = 1 - self.phase;
        for way in (0..3).filter(|&way| wanted[way]) {
            match self.store.links[last][tile][way] as usize {
                NONE => self.agenda.missing.push(self.store.places[tile].neighbours(last)[way]),
                reader => self.agenda.woken.mark(reader),
            }
        }
    }

    /// One generation; or all of them up to `end`, if every tile sleeps.
    fn step(&mut self, end: u64) {
        let after_edits = self.edits_last > 0;
        if after_edits {
            self.edits_last -= 1;
            self.edited.swap(0, 1);
            self.edited[0].drain(|_| {});
        }
        let (stale, mut awake) = (self.census.stale(1 - self.phase), 0);
        self.runs.clear();
        self.agenda.woken.drain(|run| {
            awake += run.tiles.count_ones() as usize;
            stale.add(run);
            self.runs.push(run);
        });
        let generations = if awake == 0 { end - self.generation } else { 1 };
        self.threads = self.options.pool.threads_for(awake / LEAST_THREAD_TILES);
        self.visit(awake);
        // What edits wake says nothing about the pattern's activity.
        let visits = if after_edits { awake.min(1) } else { awake };
        self.visits += visits as u64;
        self.cost += super::generation_cost(&self.logic, visits as f64) as u64;
        self.generation += generations;
        self.phase ^= (generations % 2) as usize;
        if awake == 0 && self.visits - self.swept.visits > 4 * self.store.len().max(1024) as u64 {
            self.sweep();
        }
    }

    fn visit(&mut self, awake: usize) {
        let (tiles, [even, odd]) = (self.store.len(), &mut self.store.cells);
        let (cells, next) = if self.phase == 0 { (even, odd) } else { (odd, even) };
        let generation = Generation {
            phase: self.phase,
            odd: self.generation % 2 == 1,
            cells,
            links: &self.store.links[self.phase],
            places: &self.store.places,
            rim: &self.rim,
            on_rim: &self.on_rim,
        };
        let (mut runs, mut next) = (&self.runs[..], next.as_chunks_mut().0);
        if self.threads == 1 {
            let next = &mut next[runs.first().map_or(0, |run| 64 * run.word)..];
            return self.logic.call(Visits { generation, runs, next, outcome: &mut self.agenda });
        }

        // Each thread takes consecutive runs, and so a part of the buffers that is its alone.
        self.outcomes.resize_with(self.threads - 1, Outcome::default);
        let (mut taken, mut first) = (0, 0);
        let outcomes = [&mut self.agenda].into_iter().chain(&mut self.outcomes);
        let shares = outcomes.zip(1..).filter_map(|(outcome, share)| {
            let goal = awake * share / self.threads;
            let wanted = |run: &&Run| {
                (taken < goal).then(|| taken += run.tiles.count_ones() as usize).is_some()
            };
            let count = runs.iter().take_while(wanted).count();
            let runs = runs.split_off(..count)?;
            let (start, end) = (64 * runs.first()?.word, tiles.min(64 * (runs.last()?.word + 1)));
            let next = &mut next.split_off_mut(..end - first)?[start - first..];
            first = end;
            outcome.woken.fit(tiles);
            Some(Visits { generation, runs, next, outcome })
        });
        self.options.pool.for_each(self.threads, shares, |visits| self.logic.call(visits));
        for outcome in &mut self.outcomes {
            outcome.woken.drain(|run| self.agenda.woken.add(run));
            self.agenda.missing.append(&mut outcome.missing);
            self.agenda.rim_changes.append(&mut outcome.rim_changes);
        }
    }
}
