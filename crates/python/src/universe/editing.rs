//! Changing the cells.

use bitlife_core::{Blend, Error, Orientation, Paste, Rect, Soup};
use pyo3::prelude::*;

use super::Universe;
use crate::arguments::{Choice, Parsed, Region, Seed};
use crate::errors::{Raise, exception, invalid};

impl Universe {
    pub(super) fn checked_region(&self, Region(rect): Region) -> PyResult<Rect> {
        self.cells.grid().check_region(rect).map(|()| rect).raise()
    }

    /// Refuses a rectangle that leaves the board.
    pub(super) fn check_shown(&self, region: bitlife_run::Region) -> PyResult<()> {
        let bitlife_run::Region::Exactly(rect) = region else { return Ok(()) };
        self.checked_region(Region(rect)).map(drop)
    }

    /// For a cell off the board, the message gives the board's corners, since NumPy users expect it
    /// to start at (0, 0).
    fn edit_exception(&self, error: Error) -> PyErr {
        match (&error, self.cells.grid().bounds()) {
            (Error::Outside { .. }, Some(board)) => {
                let (right, bottom) = (board.right() - 1, board.bottom() - 1);
                invalid(format!(
                    "{error}, which reaches from ({}, {}) to ({right}, {bottom})",
                    board.x, board.y
                ))
            }
            _ => exception(&error.into()),
        }
    }
}

#[pymethods]
impl Universe {
    /// Whether a cell is alive.
    fn get(&self, x: i64, y: i64) -> PyResult<bool> {
        self.checked_region(Region(Rect::new(x, y, 1, 1))).map(|_| self.cells.get(x, y))
    }

    /// Makes a cell alive or dead.
    ///
    /// >>> u = Universe()
    /// >>> u.set(5, -3)
    /// >>> u.get(5, -3), u.get(-3, 5)
    /// (True, False)
    #[pyo3(signature = (x, y, alive = None), text_signature = "($self, x, y, alive=True)")]
    fn set(&mut self, x: i64, y: i64, alive: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        let alive = match alive {
            Some(value) if value.eq(0)? => false,
            Some(value) if !value.eq(1)? => {
                return Err(invalid(format!("{value:?} is neither 0 nor 1")));
            }
            _ => true,
        };
        self.cells.set(x, y, alive).map_err(|error| self.edit_exception(error))
    }

    /// Kills the cells in a region, or all of them.
    #[pyo3(signature = (region = None))]
    fn clear(&mut self, py: Python<'_>, region: Option<Region>) -> PyResult<()> {
        let rect = region.map_or(Ok(Rect::ALL), |region| self.checked_region(region))?;
        py.detach(|| self.cells.clear_rect(rect)).raise()
    }

    /// Makes the cells in a region alive.
    ///
    /// >>> u = Universe()
    /// >>> u.fill((0, 0, 10, 10))
    /// >>> u.clear((1, 1, 8, 8))
    /// >>> u.crop((0, 0, 10, 5))
    /// >>> u.population
    /// 18
    fn fill(&mut self, py: Python<'_>, region: Region) -> PyResult<()> {
        let rect = self.checked_region(region)?;
        py.detach(|| self.cells.fill_rect(rect)).raise()
    }

    /// Kills the cells outside a region.
    fn crop(&mut self, py: Python<'_>, region: Region) -> PyResult<()> {
        let rect = self.checked_region(region)?;
        py.detach(|| self.cells.crop(rect)).raise()
    }

    /// Replaces the cells in a region with a random soup. seed=None draws a seed, which the attribute
    /// `seed` then has.
    #[pyo3(signature = (region, *, seed = Seed(0), density = 0.5), text_signature = "($self, region, *, seed=0, density=0.5)")]
    fn sow(&mut self, py: Python<'_>, region: Region, seed: Seed, density: f64) -> PyResult<()> {
        let rect = self.checked_region(region)?;
        py.detach(|| self.cells.sow(rect, Soup::new(seed.0).with_density(density)?)).raise()?;
        self.seed = Some(seed.0);
        Ok(())
    }

    /// Pastes a whole array, or the bounding box of a universe, with its top left corner at (x, y).
    ///
    /// The pattern is first oriented: "identity", "rot90", "rot180" or "rot270" (clockwise),
    /// "flip-x", "flip-y", "transpose" or "anti-transpose". The blend "add" keeps the live cells
    /// that are already there, "replace" copies dead cells too, and "toggle" inverts the cells
    /// beneath live ones. A part that crosses a joined edge wraps around, at most once.
    ///
    /// >>> u = Universe.named("glider")
    /// >>> u.paste(Universe.named("glider"), 10, 0, orientation="flip-x")
    /// >>> u.paste([[1, 1], [1, 1]], 0, 20)
    /// >>> u.bounding_box
    /// Rect(x=0, y=0, width=13, height=22)
    #[pyo3(
        signature = (pattern, x, y, *, orientation = Parsed(Orientation::Identity), blend = Choice(Blend::Add)),
        text_signature = "($self, pattern, x, y, *, orientation='identity', blend='add')"
    )]
    fn paste(
        this: &Bound<'_, Self>,
        pattern: &Bound<'_, PyAny>,
        x: i64,
        y: i64,
        orientation: Parsed<Orientation>,
        blend: Choice<Blend>,
    ) -> PyResult<()> {
        let onto = |source: &Self, part: Option<Rect>| {
            let paste = part
                .into_iter()
                .fold(Paste::at(x, y).orientation(orientation.0).blend(blend.0), Paste::part);
            let target = &mut *this.try_borrow_mut()?;
            this.py()
                .detach(|| target.cells.paste(&source.cells, paste))
                .map_err(|error| target.edit_exception(error))
        };
        match pattern.cast::<Self>() {
            Ok(source) if source.is(this) => {
                let copy = source.try_borrow()?.copy(this.py(), None)?;
                onto(&copy, None)
            }
            Ok(source) => onto(&*source.try_borrow()?, None),
            Err(_) => {
                let source = Self::from_numpy(&this.get_type(), pattern, None)?;
                onto(&source, source.cells.grid().bounds())
            }
        }
    }
}
