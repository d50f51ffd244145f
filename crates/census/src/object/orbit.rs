//! The phases of a pattern that comes back, alone on the plane.

use bitlife_core::{Grid, Options, Rect, Rule};

use crate::Result;
use crate::cell::{Cell, cells_in, universe_of};

/// An orbit's phases have at most about this many cells in all.
const MOST_CELLS: u64 = 1 << 19;

#[derive(Clone, Debug)]
pub(crate) struct Orbit {
    /// One for each generation of the least period.
    pub(crate) phases: Vec<Vec<Cell>>,
    pub(crate) displacement: Cell,
}

impl Orbit {
    /// There is none unless the cells, which are sorted, come back within `horizon` generations.
    pub(crate) fn of(
        cells: &[Cell],
        horizon: u64,
        rule: Rule,
        options: &Options,
    ) -> Result<Option<Self>> {
        let mut universe = universe_of(cells, Grid::INFINITE, rule, options)?;
        let mut total = 0;
        for period in 1..=horizon {
            universe.step(1)?;
            total += universe.population();
            if universe.population() == 0 || total > MOST_CELLS {
                break;
            }
            if universe.population() != cells.len() as u64 {
                continue;
            }
            let later = cells_in(&universe, Rect::ALL);
            let displacement = later[0] - cells[0];
            if later.iter().zip(cells).all(|(&to, &from)| to == from + displacement) {
                let mut phases = vec![cells.to_vec()];
                for _ in 1..period {
                    universe.step(1)?;
                    let moved = cells_in(&universe, Rect::ALL).into_iter();
                    phases.push(moved.map(|cell| cell - displacement).collect());
                }
                return Ok(Some(Self { phases, displacement }));
            }
        }
        Ok(None)
    }
}
