//! NumPy's arrays as the bytes that [`Arrays`] reads and writes.

use bitlife_io::Element;
use bitlife_run::{Arrays, Error};
use numpy::prelude::*;
use numpy::{PyArrayDescr, PyArrayDyn, PyUntypedArray, dtype};
use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFloat, PyInt, PySequence, PyString, PyTuple};

use crate::errors::{exception, invalid};
use crate::settings::available_memory;
use crate::strided;
use crate::universe::Universe;

/// A new array of at least this size is first compared with the free memory, since the system may
/// overcommit memory and kill the process later.
const LARGE_BYTES: u128 = 256 << 20;

/// Cells in C order, without gaps.
pub(crate) struct Array<'py> {
    pub(crate) array: Bound<'py, PyUntypedArray>,
    element: Element,
}

/// Converts a value to an array, as `numpy.asarray` does.
pub(crate) fn as_array<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyUntypedArray>> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    match value.cast_exact::<PyUntypedArray>() {
        Ok(array) => Ok(array.clone()),
        Err(_) => {
            check_convertible(value, 0)?;
            Ok(AS_ARRAY.import(value.py(), "numpy", "asarray")?.call1((value,))?.cast_into()?)
        }
    }
}

/// Refuses a `Universe` or a masked array, also inside lists, since a plain array would lose its
/// rule or its mask.
fn check_convertible(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<()> {
    /// The deepest nesting that is checked, since a list may hold itself.
    const LEVELS: usize = 8;
    if value.is_instance_of::<PyInt>() || value.is_instance_of::<PyFloat>() || depth == LEVELS {
        Ok(())
    } else if value.is_instance_of::<Universe>() {
        Err(PyTypeError::new_err(
            "a Universe has its own rule and grid, which an array lacks; use its step or copy, or give its to_numpy()",
        ))
    } else if let Ok(items) = value.cast::<PySequence>()
        && !value.is_instance_of::<PyString>()
    {
        items.try_iter()?.try_for_each(|item| check_convertible(&item?, depth + 1))
    } else if let Some(mask) = value.getattr_opt(intern!(value.py(), "_mask"))?
        && mask.call_method0("any")?.is_truthy()?
    {
        Err(invalid("some cells are masked; say what they are, as in board.filled(0)"))
    } else {
        Ok(())
    }
}

/// The element type of a dtype, or `None` for floats of more than 8 bytes, whose padding may hold
/// anything.
fn element(descr: &Bound<'_, PyArrayDescr>) -> PyResult<Option<Element>> {
    match (descr.kind(), descr.itemsize()) {
        (b'b', _) => Ok(Some(Element::BOOLEAN)),
        (b'i' | b'u', 1) => Ok(Some(Element::BYTE)),
        (b'i' | b'u' | b'f', _) => {
            Ok(descr.getattr(intern!(descr.py(), "str"))?.extract::<&str>()?.parse().ok())
        }
        _ => Err(PyTypeError::new_err(format!(
            "cells must be Booleans, integers or floats, not {descr}"
        ))),
    }
}

/// The dtype of an argument, which is uint8 by default.
pub(crate) fn descr<'py>(
    py: Python<'py>,
    given: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyArrayDescr>> {
    given.map_or_else(|| Ok(dtype::<u8>(py)), |given| PyArrayDescr::new(py, given))
}

pub(crate) fn check_memory(shape: &[usize], item_bytes: usize) -> PyResult<()> {
    let bytes =
        shape.iter().fold(item_bytes as u128, |bytes, &side| bytes.saturating_mul(side as u128));
    if bytes >= LARGE_BYTES && bytes > available_memory().min(isize::MAX as u64).into() {
        let sides: Vec<_> = shape.iter().map(usize::to_string).collect();
        return Err(PyMemoryError::new_err(format!(
            "an array of shape ({}) needs {bytes} bytes, which is more than is free",
            sides.join(", ")
        )));
    }
    Ok(())
}

impl<'py> Array<'py> {
    /// The array itself, or a copy if it is not contiguous in C order or has no supported element
    /// type.
    pub(crate) fn of(array: &Bound<'py, PyUntypedArray>) -> PyResult<Self> {
        let (descr, py) = (array.dtype(), array.py());
        let element = element(&descr)?;
        if let Some(element) = element.filter(|_| array.is_c_contiguous()) {
            return Ok(Self { array: array.clone(), element });
        }
        check_memory(array.shape(), descr.itemsize())?;
        let copy = match element {
            Some(_) if array.is_aligned() && matches!(array.ndim(), 2 | 3) => {
                let copy = Self::empty(array.shape(), &descr)?;
                return strided::copy(array, &copy.array).map(|()| copy);
            }
            Some(_) => array.call_method0("copy")?,
            // 0 and 1 stay, and all else becomes 2.
            None => {
                let differs = |value: u8| {
                    array.call_method1("__ne__", (value,))?.call_method1("view", (dtype::<u8>(py),))
                };
                differs(0)?.mul(differs(1)?.add(1)?)?
            }
        };
        Self::of(&copy.cast_into()?)
    }

    /// A new array whose elements are not initialised.
    pub(crate) fn empty(shape: &[usize], descr: &Bound<'py, PyArrayDescr>) -> PyResult<Self> {
        static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let py = descr.py();
        let stored = if element(descr)?.is_some() { descr } else { &dtype::<u8>(py) };
        check_memory(shape, descr.itemsize())?;
        Self::of(
            &EMPTY
                .import(py, "numpy", "empty")?
                .call1((PyTuple::new(py, shape)?, stored))?
                .cast_into()?,
        )
    }

    /// The filled array, converted to the dtype that was passed to [`empty`](Self::empty).
    pub(crate) fn finish(self, descr: &Bound<'py, PyArrayDescr>) -> PyResult<Bound<'py, PyAny>> {
        match self.array.dtype().itemsize() == descr.itemsize() {
            true => Ok(self.array.into_any()),
            false => self.array.call_method1("astype", (descr,)),
        }
    }

    /// The element type and the size of its last two axes. Any others count its boards.
    pub(crate) fn boards(&self) -> PyResult<Arrays> {
        match *self.array.shape() {
            [.., height, width] => Ok(Arrays::new(self.element, width, height)),
            _ => Err(self.wrong_axes()),
        }
    }

    /// The same, for an array that must be a single board.
    pub(crate) fn board(&self) -> PyResult<Arrays> {
        if self.array.ndim() == 2 { self.boards() } else { Err(self.wrong_axes()) }
    }

    fn wrong_axes(&self) -> PyErr {
        invalid(format!("a board has 2 axes, [y, x]; this array has {}", self.array.ndim()))
    }

    pub(crate) fn bytes(&self) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
        let py = self.array.py();
        match self.array.cast() {
            Ok(bytes) => Ok(bytes.clone()),
            Err(_) => {
                Ok(self.array.call_method1(intern!(py, "view"), (dtype::<u8>(py),))?.cast_into()?)
            }
        }
    }
}

/// The exception for an error in reading `array`. For a value that is not a cell, it gives the
/// position.
pub(crate) fn exception_for(array: &Bound<'_, PyUntypedArray>, error: &Error) -> PyErr {
    let &Error::NotACell { index, .. } = error else { return exception(error) };
    let shape = array.shape();
    let place = (0..shape.len())
        .map(|axis| index / shape[axis + 1..].iter().product::<usize>() % shape[axis]);
    let place: Vec<_> = place.collect();
    match array.call_method1("item", (index,)) {
        Ok(value) => invalid(format!(
            "board{place:?} is {value}, which is neither 0 nor 1; for all but 0 to be alive, pass board != 0"
        )),
        Err(error) => error,
    }
}
