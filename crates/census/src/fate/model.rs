//! A stable pattern as parts that each come back, so that any generation can be worked out.

use bitlife_core::{Grid, Rect, Universe};

use crate::cell::{Cell, cells_in, cells_not_in};
use crate::error::step;
use crate::{Interrupted, Result};

/// Cells that come back together: stationary ones, or ships of one velocity.
#[derive(Debug)]
pub(crate) struct Part {
    /// Ships on a torus are held on the plane.
    pub(crate) cells: Universe,
    pub(crate) period: u64,
    pub(crate) displacement: Cell,
    /// The generation at which the pattern has these cells just where they are.
    pub(super) time: i128,
}

impl Part {
    pub(super) fn new(mut cells: Universe, period: u64, displacement: Cell) -> Self {
        let time = cells.generation().into();
        // Only the parity matters to a rule, and a small number cannot overflow.
        cells.set_generation(cells.generation() % 2);
        Self { cells, period, displacement, time }
    }

    /// The part that these cells are, if their period divides `multiple`.
    pub(super) fn find(
        cells: Universe,
        multiple: u64,
        interrupted: Interrupted<'_>,
    ) -> Result<Option<Self>> {
        let mut part = Self::new(cells, multiple, Cell::ORIGIN);
        let (mut later, mut done) = (super::past::copy_of(&part.cells)?, 0);
        for period in divisors(multiple) {
            step(&mut later, period - std::mem::replace(&mut done, period), interrupted)?;
            if let Some(displacement) = part.cells.displacement_to(&later)? {
                (part.period, part.displacement) = (period, displacement.into());
                return Ok(Some(part));
            }
        }
        Ok(None)
    }

    /// Steps to the phase of generation `time`. Returns how far the cells must be moved.
    pub(crate) fn seek(&mut self, time: u64, interrupted: Interrupted<'_>) -> Result<Cell> {
        let (period, first) = (i128::from(self.period), self.cells.generation());
        let stepped = step(
            &mut self.cells,
            (i128::from(time) - self.time).rem_euclid(period) as u64,
            interrupted,
        );
        self.time += i128::from(self.cells.generation() - first);
        let [x, y] = self.moved_at(time.into());
        stepped.map(|()| Cell::new(x as i64, y as i64))
    }

    /// How far it is from its present place at a time, as if it moved evenly.
    pub(super) fn moved_at(&self, time: i128) -> [i128; 2] {
        [self.displacement.x, self.displacement.y]
            .map(|d| i128::from(d) * (time - self.time) / i128::from(self.period))
    }

    pub(super) fn moves_with(&self, other: &Self) -> bool {
        let scaled = |part: &Self, by: u64| {
            [part.displacement.x, part.displacement.y].map(|it| i128::from(it) * i128::from(by))
        };
        scaled(self, other.period) == scaled(other, self.period)
    }

    /// No cell of any phase is further than this from a present cell that has moved evenly.
    pub(super) fn slack(&self) -> i128 {
        i128::from(self.period) + i128::from(self.displacement.reach())
    }
}

/// The divisors of `n`, in increasing order.
pub(super) fn divisors(n: u64) -> Vec<u64> {
    let small = (1..=n.isqrt()).filter(|&d| n.is_multiple_of(d));
    let mut all: Vec<_> = small.flat_map(|d| [d, n / d]).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Before the lifespan, the model and the run differ.
#[derive(Debug)]
pub(crate) struct Model {
    pub(crate) parts: Vec<Part>,
}

impl Model {
    pub(super) fn population(&mut self, time: u64, interrupted: Interrupted<'_>) -> Result<u128> {
        let each = self
            .parts
            .iter_mut()
            .map(|part| part.seek(time, interrupted).map(|_| part.cells.exact_population()));
        each.sum()
    }

    /// Whether the universe is the model, at the universe's generation.
    pub(super) fn matches(
        &mut self,
        universe: &Universe,
        interrupted: Interrupted<'_>,
    ) -> Result<bool> {
        let (time, population) = (universe.generation(), universe.exact_population());
        if self.population(time, interrupted)? != population {
            return Ok(false);
        }
        match &mut self.parts[..] {
            _ if population == 0 => Ok(true),
            [part] if part.cells.grid() == universe.grid() => {
                let moved = part.seek(time, interrupted)?;
                Ok(part.cells.displacement_to(universe)? == Some(moved.into()))
            }
            [first, others @ ..] if first.displacement == Cell::ORIGIN => {
                // The first part may be too large to list.
                let listed = cells_of(others, universe, Rect::ALL, interrupted)?;
                let is_extra =
                    |cell: &Cell| cell.is_alive_in(universe) && !cell.is_alive_in(&first.cells);
                Ok(listed.is_sorted_by(|a, b| a < b)
                    && listed.iter().all(is_extra)
                    && cells_not_in(&first.cells, universe, Cell::ORIGIN).is_empty())
            }
            _ => self.matches_within(universe, Rect::ALL, interrupted),
        }
    }

    /// On a finite grid, the rectangle must be everything.
    pub(super) fn matches_within(
        &mut self,
        universe: &Universe,
        within: Rect,
        interrupted: Interrupted<'_>,
    ) -> Result<bool> {
        Ok(cells_of(&mut self.parts, universe, within, interrupted)? == cells_in(universe, within))
    }
}

/// The cells of some parts at the universe's generation, in order.
fn cells_of(
    parts: &mut [Part],
    universe: &Universe,
    within: Rect,
    interrupted: Interrupted<'_>,
) -> Result<Vec<Cell>> {
    let mut all = Vec::new();
    for part in parts {
        let moved = part.seek(universe.generation(), interrupted)?;
        let corner = Cell::new(within.x, within.y) - moved;
        let cells = cells_in(&part.cells, Rect { x: corner.x, y: corner.y, ..within });
        all.extend(cells.into_iter().map(|cell| wrapped(cell + moved, universe.grid())));
    }
    // This sort makes use of the runs.
    all.sort();
    Ok(all)
}

/// Ships are followed over the edges of a plain torus only, which can be crossed any number of times.
pub(super) fn wrapped(cell: Cell, grid: Grid) -> Cell {
    cell.on(grid).unwrap_or(cell)
}

pub(super) fn is_plain_torus(grid: Grid) -> bool {
    grid.bounds().is_some_and(|bounds| Grid::torus(bounds.width, bounds.height) == Ok(grid))
}
