//! Whether two generations are equal, apart from a translation along the grid's infinite sides.

use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::{Digest, Error, Grid, Rect, Span, Tree, Universe};

/// A hash that is equal for generations that [`Universe::displacement_to`] accepts, or `None` if the universe
/// is dead.
pub(super) fn fingerprint(universe: &Universe) -> Result<Option<u64>, Error> {
    let cells = if let Some(tree) = unlistable(universe) {
        Some(tree.hash_of_shape()?)
    } else if universe.grid().bounds().is_some() {
        let digest = universe.digest();
        (digest != Digest::default() || universe.population() > 0).then(|| digest.into())
    } else {
        Shape::hash(universe)
    };
    // Under a literal B0, an empty board comes back to life.
    let cells = cells.or(universe.rule().is_literal_b0().then_some(0));
    Ok(cells.map(|cells| cells ^ phase(universe)))
}

/// The universe's tree, if it has too many cells to list and must be compared by its nodes.
fn unlistable(universe: &Universe) -> Option<&Tree> {
    universe.as_tree().filter(|tree| tree.check_listable().is_err())
}

impl Universe {
    /// The move along the grid's infinite sides that takes these cells to those of `later`, if there
    /// is one.
    #[doc(hidden)]
    pub fn displacement_to(&self, later: &Self) -> Result<Option<(i64, i64)>, Error> {
        let Some(moved) = likely_move(self, later) else { return Ok(None) };
        let same = match unlistable(self).zip(later.as_tree()) {
            Some((earlier, later)) => earlier.centered()?.same_cells(&later.centered()?),
            // The populations are equal, so no cell is left over.
            None => self.is_found_in(later, moved),
        };
        Ok(same.then_some(moved))
    }
}

/// The only move that the populations and the bounding boxes allow.
fn likely_move(earlier: &Universe, later: &Universe) -> Option<(i64, i64)> {
    if phase(earlier) != phase(later) || earlier.exact_population() != later.exact_population() {
        return None;
    }
    Some(if earlier.grid().bounds().is_some() || earlier.population() == 0 {
        (0, 0)
    } else {
        let (from, to) = (earlier.bounding_box()?, later.bounding_box()?);
        if (from.width, from.height) != (to.width, to.height) {
            return None;
        }
        along_infinite_sides(earlier.grid(), (to.x - from.x, to.y - from.y))
    })
}

/// B0 without S8 stores odd generations inverted, so the same cells are the same state only at
/// the same parity.
fn phase(universe: &Universe) -> u64 {
    if universe.rule().alternates() { universe.generation() % 2 } else { 0 }
}

fn along_infinite_sides(grid: Grid, (x, y): (i64, i64)) -> (i64, i64) {
    (if grid.width().is_none() { x } else { 0 }, if grid.height().is_none() { y } else { 0 })
}

/// Hashes cells relative to the first one, in one pass, however they are cut into spans.
#[derive(Default)]
struct Shape {
    hasher: DefaultHasher,
    /// The row and column of the word that is being assembled in `word`.
    place: (i64, i64),
    word: u64,
}

impl Shape {
    fn hash(universe: &Universe) -> Option<u64> {
        let mut shape = Self::default();
        let mut origin = None;
        let Ok(()) = universe.try_for_each_span::<Infallible>(Rect::ALL, |span: Span<'_>| {
            for (index, &word) in span.words.iter().enumerate().filter(|(_, word)| **word != 0) {
                // Starting at the word's first cell keeps every difference within an `i64`.
                let skipped = word.trailing_zeros();
                let x = span.x + 64 * index as i64 + i64::from(skipped);
                let (left, top) = *origin
                    .get_or_insert_with(|| along_infinite_sides(universe.grid(), (x, span.y)));
                let (row, column) = (span.y - top, x - left);
                let cells = u128::from(word >> skipped) << (column & 63);
                shape.add((row, column >> 6), cells as u64);
                shape.add((row, (column >> 6) + 1), (cells >> 64) as u64);
            }
            Ok(())
        });
        (shape.place, shape.word).hash(&mut shape.hasher);
        origin.map(|_| shape.hasher.finish())
    }

    fn add(&mut self, place: (i64, i64), cells: u64) {
        if cells == 0 {
            return;
        }
        if place != self.place {
            (self.place, self.word).hash(&mut self.hasher);
            (self.place, self.word) = (place, 0);
        }
        self.word |= cells;
    }
}
