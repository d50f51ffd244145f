//! Finding the memory for an edit before any cell changes.
//!
//! If the most tiles that the edit could need would fit, their memory is allocated and left untouched.
//! Otherwise a first pass over its spans makes the tiles that it does need, and leaves them empty.

use super::rim::Change;
use super::store::NONE;
use super::tile::TilePosition;
use super::{Plane, TILE_BYTES, TILE_ROWS};
use crate::cells::patch::{Patch, Spans};
use crate::{Engine, Error, Rect, Span};

const CHANGE_BYTES: u64 = size_of::<Change>() as u64;

/// The most tiles that a patch can have life in.
pub(crate) fn most_tiles(patch: &Patch<'_>) -> u64 {
    let tiles = |part: &Rect| (part.width / 64 + 2).saturating_mul(part.height / TILE_ROWS + 2);
    let covered = patch.parts.iter().map(tiles).fold(0, u64::saturating_add);
    covered.min(patch.most_tiles.unwrap_or(u64::MAX))
}

impl Plane {
    #[inline]
    pub(super) fn reserve_for_span(&mut self, span: Span<'_>) -> Result<(), Error> {
        let words = span.words.len() as u64 + 1;
        if self.allocate(words, words) {
            return Ok(());
        }
        self.make_tiles(&|_, visit| visit(span), u64::MAX)
    }

    pub(super) fn reserve_for_patch(&mut self, patch: &Patch<'_>) -> Result<(), Error> {
        if patch.most_tiles == Some(0) {
            return Ok(());
        }
        // A word on the rim may change when it is cleared, and again when it is drawn.
        let rim_words = patch.parts.iter().map(|&part| self.rim.words_in(part).saturating_mul(2));
        let missing =
            patch.parts.iter().map(|&part| self.most_missing(part)).fold(0, u64::saturating_add);
        if self.allocate(missing.min(most_tiles(patch)), rim_words.fold(0, u64::saturating_add)) {
            return Ok(());
        }
        self.make_tiles(patch.spans, u64::MAX)
    }

    /// The most tiles that a part of the grid lacks. Those that it has are counted if that is quick.
    fn most_missing(&self, part: Rect) -> u64 {
        let first = TilePosition::of(part.x, part.y, self.phase).0;
        let last = TilePosition::of(part.right() - 1, part.bottom() - 1, self.phase).0;
        let covered = (last.x.abs_diff(first.x) + 1).saturating_mul(last.y.abs_diff(first.y) + 1);
        if covered < self.store.len() as u64 / 8 {
            return covered;
        }
        let is_inside = |place: &TilePosition| {
            (first.x..=last.x).contains(&place.x) && (first.y..=last.y).contains(&place.y)
        };
        covered
            - (NONE + 1..self.store.len())
                .map(|tile| self.store.place(tile))
                .filter(is_inside)
                .count() as u64
    }

    /// Allocates `tiles` more tiles if they and `changes` more changes on the rim fit, and says
    /// whether it did.
    #[inline]
    fn allocate(&mut self, tiles: u64, changes: u64) -> bool {
        let tiles = if self.is_table() { 0 } else { tiles };
        let more =
            tiles.saturating_mul(TILE_BYTES).saturating_add(changes.saturating_mul(CHANGE_BYTES));
        if more.saturating_add(self.memory_used() + self.reserved) > self.options.memory_limit() {
            return false;
        }
        tiles == 0 || self.store.allocate(tiles).inspect_err(|_| self.store.shrink()).is_ok()
    }

    /// Makes the tiles that the spans have life in, unless all tiles would take more than `most` bytes.
    /// After an error, [`Self::free_empty_tiles_if_over`] frees those that it has made.
    pub(crate) fn make_tiles(&mut self, spans: Spans<'_>, most: u64) -> Result<(), Error> {
        let reserved = self.reserved;
        let made = spans(Engine::Sparse, &mut |span| {
            self.make_tiles_of(span)?;
            let needed = self.memory_used();
            if needed > most { Err(Error::Memory { needed, limit: most }) } else { Ok(()) }
        });
        self.reserved = reserved;
        self.cleared += usize::from(made.is_err());
        made
    }

    /// Also adds to the reserve what the span's changes on the rim will take.
    fn make_tiles_of(&mut self, span: Span<'_>) -> Result<(), Error> {
        let (y, mut tile) = (TilePosition::of(0, span.y, self.phase).0.y, NONE);
        for (x, cells) in span.aligned(self.phase as i64) {
            let place = TilePosition { x, y };
            tile = self.store.find_after(tile, place);
            if tile == NONE {
                tile = self.tile_at(place)?;
            }
            // A compaction keeps the empty tiles that are marked as edited.
            self.note_edit(tile);
            if self.on_rim.has(tile) && self.rim.has_any(place.corner(self.phase).0, span.y, cells)
            {
                self.reserved += CHANGE_BYTES;
                self.options.allow(self.memory_used() + self.reserved)?;
            }
        }
        Ok(())
    }
}
