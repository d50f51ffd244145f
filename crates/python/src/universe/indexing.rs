//! `u[y, x]`, which reads and writes a finite board as if it were its array.

use bitlife_core::{Blend, Paste, Rect};
use numpy::prelude::*;
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyTuple};

use super::Universe;
use crate::arguments::Region;
use crate::array::as_array;
use crate::errors::Raise;

/// What an index selects along one axis.
struct Selection<'py> {
    /// The cells that it spans, from the board's edge.
    start: i64,
    length: u64,
    /// The index of the same cells in an array of just that span.
    within: Bound<'py, PyAny>,
}

impl<'py> Selection<'py> {
    fn new(index: &Bound<'py, PyAny>, side: u64) -> PyResult<Self> {
        let py = index.py();
        let not_negative = |index: i64| match index {
            0.. => Ok(index),
            _ => Err(PyIndexError::new_err(format!(
                "u[y, x] counts from the top left corner, so {index} is no index; get(x, y) and set(x, y) count from the middle"
            ))),
        };
        if let Ok(slice) = index.cast::<PySlice>() {
            for end in ["start", "stop"] {
                slice.getattr(end)?.extract::<Option<i64>>()?.map(not_negative).transpose()?;
            }
            let slice = slice.indices(side as isize)?;
            let last = slice.start + (slice.slicelength.max(1) as isize - 1) * slice.step;
            let length =
                if slice.slicelength == 0 { 0 } else { slice.start.abs_diff(last) as u64 + 1 };
            let within = py.get_type::<PySlice>().call1((py.None(), py.None(), slice.step))?;
            return Ok(Self { start: slice.start.min(last).max(0) as i64, length, within });
        }
        match not_negative(index.extract()?)? {
            start if (start as u64) < side => {
                Ok(Self { start, length: 1, within: 0_u8.into_pyobject(py)?.into_any() })
            }
            start => Err(PyIndexError::new_err(format!(
                "index {start} is beyond a side of {side} cells"
            ))),
        }
    }
}

impl Universe {
    /// The rectangle that an index spans, and the index of the same cells in that rectangle's array.
    fn select<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<(Rect, Bound<'py, PyTuple>)> {
        let Some(board) = self.cells.grid().bounds() else {
            return Err(PyTypeError::new_err(
                "u[y, x] counts from a board's top left corner, and this grid has none; use get(x, y), set(x, y) or to_numpy(region)",
            ));
        };
        let (y, x): (Bound<'py, PyAny>, Bound<'py, PyAny>) = index.extract().map_err(|_| {
            PyTypeError::new_err("a universe takes two indices, as in u[y, x] or u[y, :]")
        })?;
        let (y, x) = (Selection::new(&y, board.height)?, Selection::new(&x, board.width)?);
        let span = Rect::new(board.x + x.start, board.y + y.start, x.length, y.length);
        Ok((span, PyTuple::new(index.py(), [y.within, x.within])?))
    }
}

#[pymethods]
impl Universe {
    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (span, within) = self.select(index)?;
        self.to_numpy(index.py(), Some(Region(span)), None)?.get_item(within)
    }

    fn __setitem__(
        this: &Bound<'_, Self>,
        index: &Bound<'_, PyAny>,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let (py, (span, within), value) =
            (this.py(), this.try_borrow()?.select(index)?, as_array(value)?);
        // The array has the value's own type, so that a 2 or a 0.5 stays what it is and is refused.
        let cells =
            this.try_borrow()?.to_numpy(py, Some(Region(span)), Some(value.dtype().as_any()))?;
        cells.set_item(within, value)?;
        if span.is_empty() {
            return Ok(());
        }
        let (source, target) =
            (Self::from_numpy(&this.get_type(), &cells, None)?, &mut *this.try_borrow_mut()?);
        let paste =
            Paste::at(span.x, span.y).part(source.cells.grid().extent()).blend(Blend::Replace);
        py.detach(|| target.cells.paste(&source.cells, paste)).raise()
    }
}
