//! Counts the clusters that the blocks leave, a cell at a time.
//!
//! A cluster is followed across joined edges, as if the grid's copies tiled the plane. One that does
//! not come back alone may still hold objects, such as a glider that passes a block on a torus. So its
//! live cells are grouped again, by their distances alone.

use std::collections::VecDeque;

use bitlife_core::Universe;

use super::{Places, Tally};
use crate::bitmap::LINK;
use crate::cell::{Cell, corner};
use crate::error::check;
use crate::object::classifier::Classifier;
use crate::tiles::Tiles;
use crate::{Interrupted, Result};

/// A cluster of more live cells is not classified.
const MOST_CELLS: usize = 100_000;

/// The distance that joins cells in each pass. The second holds a pentadecathlon together.
const RADII: [i64; 3] = [LINK as i64, 6, LINK as i64];

/// Returns the clusters that remain unclassified, and their live cells.
pub(super) fn count(
    mut tiles: Tiles,
    live: &Universe,
    classifier: &mut Classifier,
    tally: &mut Tally,
    interrupted: Interrupted<'_>,
) -> Result<(Places, u64)> {
    let mut unclassified = (Places::default(), 0);
    for radius in RADII {
        let mut failed = Tiles::default();
        unclassified = (Places::default(), 0);
        for tile in tiles.corners() {
            while let Some(seed) = tiles.first_in(tile) {
                check(interrupted)?;
                let (cells, count) = take_cluster(&mut tiles, seed, radius, live, &mut failed);
                let objects =
                    if count == cells.len() { classifier.classify(&cells)? } else { None };
                match objects {
                    Some(objects) => objects.into_iter().for_each(|placed| tally.add(placed)),
                    None => {
                        cells
                            .iter()
                            .filter_map(|cell| cell.on(live.grid()))
                            .for_each(|cell| failed.insert(cell));
                        unclassified.0.add(corner(&cells));
                        unclassified.1 += count as u64;
                    }
                }
            }
        }
        tiles = failed;
    }
    Ok(unclassified)
}

/// Removes a cluster from the tiles. Returns its first [`MOST_CELLS`] live cells, and the number of
/// all. The others go to `excess`.
fn take_cluster(
    tiles: &mut Tiles,
    seed: Cell,
    radius: i64,
    live: &Universe,
    excess: &mut Tiles,
) -> (Vec<Cell>, usize) {
    let (mut cells, mut count, mut queue) = (Vec::new(), 0, VecDeque::new());
    tiles.take(seed, seed.x, |cell| queue.push_back((cell, cell)));
    while let Some((position, cell)) = queue.pop_front() {
        if cell.is_alive_in(live) {
            count += 1;
            if count <= MOST_CELLS { cells.push(position) } else { excess.insert(cell) }
        }
        let from = if count <= MOST_CELLS { position } else { cell };
        tiles.take_near(from, radius, live.grid(), &mut |found| queue.push_back(found));
    }
    (cells, count)
}
