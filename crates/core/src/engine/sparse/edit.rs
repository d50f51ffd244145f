//! Changing a plane's cells and its rule.

use super::store::NONE;
use super::tile::{ROWS, TilePosition};
use super::tile_set::TileWord;
use super::{Plane, most_tiles};
use crate::cells::bits;
use crate::cells::patch::Patch;
use crate::circuit::{Direction, Logic};
use crate::{Blend, Engine, Error, Rect, Rule, Span};

/// After an edit of at most this many tiles, unused capacity is kept for the next edit.
const SMALL_EDIT_TILES: u64 = 1024;

impl Plane {
    /// Sets a cell of the grid.
    pub(crate) fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<(), Error> {
        if self.get(x, y) == alive {
            return Ok(());
        }
        let (place, bit, row) = TilePosition::of(x, y, self.phase);
        let tile = self.tile_at(place)?;
        self.toggle(tile, row, 1 << bit);
        Ok(())
    }

    /// Adds the live cells of a span, which all lie on the grid, or fails and changes none.
    pub(crate) fn insert(&mut self, span: Span<'_>) -> Result<(), Error> {
        self.reserve_for_span(span)?;
        self.draw(span, Blend::Add)
    }

    /// Makes the whole edit, or fails and changes no cell.
    pub(crate) fn patch(&mut self, patch: &Patch<'_>) -> Result<(), Error> {
        self.free_empty_tiles_if_over(self.store.len() / 2);
        self.reserve_for_patch(patch)?;
        patch.cleared().iter().for_each(|&part| self.clear(part));
        (patch.spans)(Engine::Sparse, &mut |span| self.draw(span, patch.blend))?;
        if most_tiles(patch) > SMALL_EDIT_TILES {
            self.store.shrink();
        }
        Ok(())
    }

    /// Adds or toggles the live cells of a span. It cannot fail once its memory is [reserved](super::reserve).
    fn draw(&mut self, span: Span<'_>, blend: Blend) -> Result<(), Error> {
        let (TilePosition { y, .. }, _, row) = TilePosition::of(0, span.y, self.phase);
        let (word, mut tile) = (self.word_of(row), NONE);
        let stays_alive = bits::all(blend != Blend::Toggle);
        for (x, cells) in span.aligned(self.phase as i64) {
            tile = self.store.find_after(tile, TilePosition { x, y });
            if tile == NONE {
                tile = self.create(TilePosition { x, y })?;
            }
            let old = self.store.buffer(self.phase, tile)[word];
            self.toggle(tile, row, cells & !(old & stays_alive));
        }
        Ok(())
    }

    /// Kills the cells in a part of the grid.
    fn clear(&mut self, part: Rect) {
        for tile in self.tiles_in(part) {
            self.cleared += 1;
            let (x, top) = self.store.place(tile).corner(self.phase);
            let columns = bits::within(x, part.x, part.right());
            let rows = bits::within(top, part.y, part.bottom()) & bits::low(ROWS);
            if (columns, rows) == (!0, bits::low(ROWS)) && !self.on_rim.has(tile) {
                *self.store.buffer_mut(self.phase, tile) = [0; ROWS];
                self.note_edit(tile);
                continue;
            }
            for row in bits::ones(rows) {
                let old = self.store.buffer(self.phase, tile)[self.word_of(row)];
                self.toggle(tile, row, old & columns);
            }
        }
    }

    /// Frees the tiles that are empty now, if more than `tiles` may have been cleared. They would
    /// otherwise stay until steps had shown that nothing comes back to life in them.
    pub(crate) fn free_empty_tiles_if_over(&mut self, tiles: usize) -> bool {
        if self.cleared <= tiles || self.is_table() {
            return false;
        }
        // The buffers on the rim hold ghosts, and the old states that changes are found from.
        let all = self.population() == 0;
        for tile in 1..self.store.len() {
            if all || !self.on_rim.has(tile) && *self.store.buffer(self.phase, tile) == [0; ROWS] {
                self.store.empty(tile);
                (0..2).for_each(|phase| self.population.stale(phase).mark(tile));
            }
        }
        if all {
            self.pending.rim_changes.clear();
        }
        // Waking all that remain finds every tile that is needed again.
        self.pending.missing.clear();
        self.edited
            .iter_mut()
            .chain([&mut self.pending.woken])
            .for_each(|marks| marks.drain(|_| {}));
        self.compact();
        self.wake_all();
        self.cleared = 0;
        true
    }

    pub(crate) fn set_rule(&mut self, rule: Rule) -> Result<(), Error> {
        if rule.is_literal_b0() {
            return Err(Error::LiteralB0NeedsDense);
        }
        (self.rule, self.logic) = (
            rule,
            Logic::new(rule, self.logic.cpu, Direction::Down, self.options.get_code_generation()),
        );
        self.wake_all();
        Ok(())
    }

    /// Wakes every tile, after a change that may stop any of them from repeating.
    pub(super) fn wake_all(&mut self) {
        for word in 0..self.store.len().div_ceil(64) {
            let tiles = bits::within(64 * word as i64, 1, self.store.len() as i64);
            self.edited[0].add(TileWord { word, tiles });
            self.population.stale(self.phase).add(TileWord { word, tiles });
        }
        self.steps_with_edits = 2;
    }

    #[inline(always)]
    fn toggle(&mut self, tile: usize, row: usize, cells: u64) {
        let word = self.word_of(row);
        self.store.buffer_mut(self.phase, tile)[word] ^= cells;
        if self.on_rim.has(tile) {
            let (x, top) = self.store.place(tile).corner(self.phase);
            self.rim.note(x, top + row as i64, cells, &mut self.pending.rim_changes);
        }
        self.note_edit(tile);
    }

    #[inline(always)]
    pub(super) fn note_edit(&mut self, tile: usize) {
        self.edited[0].mark(tile);
        self.steps_with_edits = 2;
        self.population.stale(self.phase).mark(tile);
    }
}
