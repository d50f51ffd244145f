//! Copying and pasting cells between universes.

use super::edit::is_huge;
use super::{State, Universe};
use crate::cells::patch::Patch;
use crate::cells::span::SpanVisitor;
use crate::cells::transform::SpanTransform;
use crate::engine::sparse::TILE_BYTES;
use crate::geometry::orientation::Motion;
use crate::{Engine, Error, Paste, Rect, Tree};

/// The most tiles that the cells of one tile can overlap after a move: 2 × 5, if it is rotated.
const MAX_TILES_PER_MOVED_TILE: u64 = 10;

impl Universe {
    /// A universe like this one, but with only the live cells in a rectangle. They keep their
    /// places.
    ///
    /// # Errors
    /// [`Error::Memory`] or [`Error::Allocation`].
    pub fn copy_rect(&self, rect: Rect) -> Result<Self, Error> {
        let mut copy = match self.state {
            State::Tree(_) => Tree::new(self.rule(), self.options(), 0)?.into(),
            _ => Self::with_options(self.grid(), self.rule(), self.options())?,
        };
        copy.set_generation(self.generation());
        copy.paste(self, Paste::at(rect.x, rect.y).part(rect))?;
        Ok(copy)
    }

    /// Pastes the cells of another universe, whatever its grid, rule and engine.
    ///
    /// What sticks out over a joined edge comes in at the edge that it joins, by up to a whole
    /// width or height. A tree goes into the infinite plane without being expanded.
    ///
    /// ```
    /// use bitlife_core::{Grid, Orientation, Paste, Rect, Rule, Universe};
    ///
    /// let mut row = Universe::new(Grid::INFINITE, Rule::LIFE)?;
    /// row.fill_rect(Rect::new(0, 0, 3, 1))?;
    /// let mut torus = Universe::new(Grid::torus(10, 10)?, Rule::LIFE)?;
    /// torus.paste(&row, Paste::at(2, 3).orientation(Orientation::Rotate90))?;
    /// assert_eq!(torus.live_cells().collect::<Vec<_>>(), [(2, -5), (2, 3), (2, 4)]);
    /// # Ok::<(), bitlife_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Outside`] for a live cell that finds no place on the grid, [`Error::TooManyCells`]
    /// for a tree that would have to be expanded, [`Error::Memory`] or [`Error::Allocation`]. No
    /// cell changes.
    pub fn paste(&mut self, source: &Self, paste: Paste) -> Result<(), Error> {
        let Some(chosen) = paste.part.or_else(|| source.bounding_box()) else { return Ok(()) };
        let Some(part) = chosen.intersection(source.grid().extent()) else { return Ok(()) };
        let motion = Motion::placing(chosen, paste.orientation, paste.x, paste.y);
        let pieces = self.grid().wrap_rect(motion.rect(part)).into_iter();
        let pieces: Vec<_> =
            pieces.map(|(piece, wrap)| (motion.inverse().rect(piece), motion.then(wrap))).collect();
        let placed = pieces.iter().map(|&(piece, _)| piece);
        let lost = placed.fold(vec![part], |rest, piece| {
            rest.into_iter().flat_map(|rect| rect.without(piece)).collect()
        });
        if let Some((x, y)) = lost.into_iter().find_map(|rect| source.any_live_cell(rect)) {
            let (x, y) = motion.cell(x, y);
            return Err(Error::Outside { x, y });
        }

        if let State::Tree(tree) = &source.state {
            if is_huge(part) && tree.tiles() > self.memory_used().div_ceil(TILE_BYTES).into() {
                self.try_tree();
            }
            // Listing a small part of a tree is faster than copying the whole tree.
            let by_nodes = is_huge(part) || paste.part.is_none();
            if let (State::Tree(own), true) = (&mut self.state, by_nodes) {
                // The plane has no edges, so there is at most one piece.
                let mut parts = pieces.iter().map(|&(piece, _)| motion.rect(piece));
                return parts.try_for_each(|part| own.paste(tree, motion, part, paste.blend));
            }
            if is_huge(part) {
                self.check_room_to_expand(source, part)?;
            }
        }
        let parts: Vec<_> = pieces.iter().map(|&(piece, motion)| motion.rect(piece)).collect();
        let spans = |engine: Engine, visit: SpanVisitor<'_, Error>| {
            pieces.iter().try_for_each(|&(piece, motion)| {
                let mut transform = SpanTransform::new(motion, engine, &mut *visit);
                source.try_for_each_span(piece, |span| transform.push(span))?;
                transform.flush()
            })
        };
        let tiles = match &source.state {
            State::Sparse(plane) => Some(plane.tiles() as u64),
            State::Tree(tree) if is_huge(part) => tree.tiles().try_into().ok(),
            _ => None,
        };
        let most_tiles =
            tiles.map(|tiles| tiles.saturating_mul(MAX_TILES_PER_MOVED_TILE * parts.len() as u64));
        self.patch(Patch { most_tiles, ..Patch::new(&parts, paste.blend, &spans) })
    }

    /// Fails early if the cells in `part` of a tree could not be held by this universe's engine.
    fn check_room_to_expand(&mut self, source: &Self, part: Rect) -> Result<(), Error> {
        let copy = source.copy_rect(part)?;
        let Some(tree) = copy.as_tree() else { return Ok(()) };
        tree.check_listable()?;
        match &self.state {
            State::Sparse(plane) => plane
                .check_room(tree.tiles(), 0)
                .or_else(|error| if self.try_dense() { Ok(()) } else { Err(error) }),
            _ => Ok(()),
        }
    }

    fn any_live_cell(&self, within: Rect) -> Option<(i64, i64)> {
        match self.as_tree() {
            Some(tree) => tree.any_live_cell(within),
            None => {
                self.try_for_each_span(within, |span| span.cells().next().map_or(Ok(()), Err)).err()
            }
        }
    }

    /// Changes to HashLife if that is allowed and fits, and says whether it is now in use.
    pub(super) fn try_tree(&mut self) -> bool {
        self.engine() == Engine::HashLife || self.may_use_tree() && self.make_tree().is_ok()
    }
}
