//! A set of cells anywhere, packed in tiles.

use bitlife_core::{Grid, Rect, Universe};
use rustc_hash::FxHashMap;

use crate::cell::{Cell, ones};

pub(crate) const TILE_ROWS: usize = 16;

/// Reading this many columns of a dense board takes about as long as starting to read.
const DENSE_GAP: u64 = 4096;

pub(crate) type Tile = [u64; TILE_ROWS];

/// Each tile by its top left cell.
#[derive(Debug, Default)]
pub(crate) struct Tiles(pub(crate) FxHashMap<Cell, Tile>);

/// The top left cell of a cell's tile.
pub(crate) fn tile_of(cell: Cell) -> Cell {
    Cell::new(cell.x & -64, cell.y & -(TILE_ROWS as i64))
}

/// The tiles with a cell within `radius` of this one, which is at most 8. Some may come twice.
pub(crate) fn near(cell: Cell, radius: i64, grid: Grid) -> impl Iterator<Item = Cell> {
    let corners =
        [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(|(x, y)| cell + Cell::new(x * radius, y * radius));
    let is_inside = corners.iter().all(|it| grid.contains(it.x, it.y));
    let all = (!is_inside).then(|| cell.around(radius)).into_iter().flatten();
    all.chain(corners).filter_map(move |it| it.on(grid)).map(tile_of)
}

/// Shows `visit` each of these tiles, which are in order. A dense board is much faster to read in long
/// rows, so tiles that are side by side are read together.
pub(crate) fn read_each(universe: &Universe, corners: &[Cell], mut visit: impl FnMut(Cell, Tile)) {
    let (gap, mut words) = (if universe.as_board().is_some() { DENSE_GAP } else { 64 }, Vec::new());
    for run in corners.chunk_by(|a, b| a.y == b.y && b.x.abs_diff(a.x) <= gap) {
        let column = |corner: Cell| (corner.x - run[0].x) as usize / 64;
        let stride = column(run[run.len() - 1]) + 1;
        words.resize(stride * TILE_ROWS, 0);
        universe.read_rect(
            Rect::new(run[0].x, run[0].y, 64 * stride as u64, TILE_ROWS as u64),
            &mut words,
        );
        run.iter().for_each(|&corner| {
            visit(corner, std::array::from_fn(|y| words[y * stride + column(corner)]))
        });
    }
}

fn row_of(cell: Cell) -> usize {
    cell.y as usize % TILE_ROWS
}

impl Tiles {
    pub(crate) fn insert(&mut self, cell: Cell) {
        self.0.entry(tile_of(cell)).or_default()[row_of(cell)] |= 1 << (cell.x & 63);
    }

    pub(crate) fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(corner, rows)| _ = self.add(corner, rows));
    }

    /// Removes the cells from `first` to `last` of one row, which are at most 64, and shows them to
    /// `visit`.
    pub(crate) fn take(&mut self, first: Cell, last: i64, mut visit: impl FnMut(Cell)) {
        for left in (first.x & -64..=last).step_by(64) {
            let Some(tile) = self.0.get_mut(&tile_of(Cell::new(left, first.y))) else { continue };
            let wanted = !0 << (first.x - left).max(0) & !0 >> (63 - (last - left).min(63));
            let taken = tile[row_of(first)] & wanted;
            tile[row_of(first)] ^= taken;
            ones(taken).for_each(|bit| visit(Cell::new(left + bit, first.y)));
        }
    }

    /// Removes the cells within `radius`. `found` gets each one's position on the plane, and the cell of the grid that it stands for.
    pub(crate) fn take_near(
        &mut self,
        from: Cell,
        radius: i64,
        grid: Grid,
        found: &mut dyn FnMut((Cell, Cell)),
    ) {
        let (first, last) = (from - Cell::new(radius, radius), from + Cell::new(radius, radius));
        if grid.contains(first.x, first.y) && grid.contains(last.x, last.y) {
            (first.y..=last.y)
                .for_each(|y| self.take(Cell { y, ..first }, last.x, |cell| found((cell, cell))));
            return;
        }
        // The nearest come first, since a small grid has a cell at several positions.
        let rings = (1..=radius).flat_map(|ring| {
            from.around(ring).filter(move |&it| (it - from).reach() == ring as u64)
        });
        for (position, cell) in rings.filter_map(|position| Some((position, position.on(grid)?))) {
            self.take(cell, cell.x, |cell| found((position, cell)));
        }
    }

    /// Adds the live cells of some tiles, which are in order.
    pub(crate) fn add_from(&mut self, universe: &Universe, corners: &[Cell]) {
        read_each(universe, corners, |corner, rows| _ = self.add(corner, rows));
    }

    /// Returns the cells that are new.
    pub(crate) fn add(&mut self, corner: Cell, rows: Tile) -> Tile {
        let own = self.0.entry(corner).or_default();
        std::array::from_fn(|y| {
            let new = rows[y] & !own[y];
            own[y] |= new;
            new
        })
    }

    pub(crate) fn corners(&self) -> Vec<Cell> {
        let mut corners: Vec<_> = self.0.keys().copied().collect();
        corners.sort_unstable();
        corners
    }

    /// The first cell of the tile at `corner`.
    pub(crate) fn first_in(&self, corner: Cell) -> Option<Cell> {
        let (word, y) = self.0[&corner].into_iter().zip(0..).find(|&(word, _)| word != 0)?;
        Some(corner + Cell::new(word.trailing_zeros().into(), y))
    }
}
