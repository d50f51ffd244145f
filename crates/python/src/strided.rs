//! Copying an array of any strides into C order.
//!
//! NumPy's own copy cannot be interrupted. It also releases the interpreter's lock. If a daemon
//! thread tries to take the lock back while Python exits, Python ends the thread in a way that
//! aborts Rust code.

use numpy::ndarray::{Axis, Ix3, s};
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyUntypedArray, dtype};
use pyo3::prelude::*;

use crate::errors::invalid;
use crate::signals::interruptibly;

/// The array is copied in square tiles of this side, whose rows and columns both stay in the cache.
const TILE: usize = 128;

/// Both arrays must be aligned, and have the same shape of 2 or 3 axes and the same dtype of 1, 2,
/// 4 or 8 bytes.
pub(crate) fn copy(
    from: &Bound<'_, PyUntypedArray>,
    to: &Bound<'_, PyUntypedArray>,
) -> PyResult<()> {
    match from.dtype().itemsize() {
        1 => copy_as::<u8>(from, to),
        2 => copy_as::<u16>(from, to),
        4 => copy_as::<u32>(from, to),
        _ => copy_as::<u64>(from, to),
    }
}

fn copy_as<'py, T: Element + Copy>(
    from: &Bound<'py, PyUntypedArray>,
    to: &Bound<'py, PyUntypedArray>,
) -> PyResult<()> {
    let py = from.py();
    let view = |array: &Bound<'py, PyUntypedArray>| -> PyResult<Bound<'py, PyArrayDyn<T>>> {
        Ok(array.call_method1("view", (dtype::<T>(py),))?.cast_into()?)
    };
    let (reading, mut writing) = (view(from)?.try_readonly()?, view(to)?.try_readwrite()?);
    let (mut from, mut to) = (reading.as_array(), writing.as_array_mut());
    if from.ndim() == 2 {
        (from, to) = (from.insert_axis(Axis(0)), to.insert_axis(Axis(0)));
    }
    let (from, mut to) = (
        from.into_dimensionality::<Ix3>().map_err(invalid)?,
        to.into_dimensionality::<Ix3>().map_err(invalid)?,
    );
    let (boards, height, width) = from.dim();
    interruptibly(py, |interrupted| {
        let rows = (0..boards).flat_map(|board| (0..height).step_by(TILE).map(move |y| (board, y)));
        for (board, y) in rows.take_while(|_| !interrupted()) {
            for x in (0..width).step_by(TILE) {
                let tile = s![board, y..height.min(y + TILE), x..width.min(x + TILE)];
                to.slice_mut(tile).assign(&from.slice(tile));
            }
        }
    })
}
