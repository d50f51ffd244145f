//! The operators `&`, `|`, `^` and `-`, and the distance between two universes.

use bitlife_core::Error;
use pyo3::prelude::*;

use super::Universe;
use crate::errors::Raise;

type Cells = bitlife_core::Universe;

impl Universe {
    fn combined(
        &self,
        py: Python<'_>,
        other: &Self,
        operator: fn(&Cells, &Cells) -> Result<Cells, Error>,
    ) -> PyResult<Self> {
        let cells = py.detach(|| operator(&self.cells, &other.cells)).raise()?;
        Ok(Self::of(cells, Vec::new(), self.config))
    }
}

#[pymethods]
impl Universe {
    /// The number of cells in which two universes of one grid differ. It equals
    /// (self ^ other).population, but builds no third universe.
    ///
    /// >>> soup = Universe.random(64, 64)
    /// >>> damaged = soup.copy()
    /// >>> damaged[0, 0] ^= 1
    /// >>> soup.distance(damaged), (soup ^ damaged).bounding_box
    /// (1, Rect(x=-32, y=-32, width=1, height=1))
    fn distance(&self, py: Python<'_>, other: &Self) -> PyResult<u128> {
        Ok(py.detach(|| self.cells.changes_to(&other.cells)).raise()?.total())
    }

    fn __and__(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        self.combined(py, other, |left, right| left & right)
    }

    fn __or__(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        self.combined(py, other, |left, right| left | right)
    }

    fn __xor__(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        self.combined(py, other, |left, right| left ^ right)
    }

    fn __sub__(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        self.combined(py, other, |left, right| left - right)
    }
}
