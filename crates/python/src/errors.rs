//! Converts the crates' errors to Python's standard exceptions, and their warnings to Python's
//! warnings.

use std::ffi::CString;
use std::fmt::Display;
use std::io;

use bitlife_io::ErrorKind;
use bitlife_run::{Error, Task};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyOverflowError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

pub(crate) trait Raise<T> {
    fn raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> Raise<T> for Result<T, E> {
    fn raise(self) -> PyResult<T> {
        self.map_err(|error| exception(&error.into()))
    }
}

pub(crate) fn exception(error: &Error) -> PyErr {
    let causes =
        std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    let message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
    match error.root() {
        Error::Core(cause) => engine_exception(cause, message),
        Error::Io(cause) => match cause.kind() {
            ErrorKind::Core(cause) => engine_exception(cause, message),
            ErrorKind::Io(cause) => os_exception(cause, error, message),
            ErrorKind::WhichIsAlive { .. } => {
                invalid(format!("{message}; name the live one with alive="))
            }
            ErrorKind::Ambiguous { formats, .. } => {
                let keywords: Vec<_> =
                    formats.iter().map(|it| format!("format=\"{it}\"")).collect();
                invalid(format!(
                    "{message}; to read it as it stands, give {}",
                    keywords.join(" or ")
                ))
            }
            ErrorKind::NeedsSize(_) | ErrorKind::Flattened { .. } => {
                invalid(format!("{message}; give width and height"))
            }
            _ => invalid(message),
        },
        _ => invalid(message),
    }
}

fn engine_exception(cause: &bitlife_core::Error, message: String) -> PyErr {
    use bitlife_core::Error::*;
    match cause {
        Memory { .. } | Allocation { .. } => PyMemoryError::new_err(message),
        CoordinateLimit | GenerationLimit => PyOverflowError::new_err(message),
        _ => invalid(message),
    }
}

/// Given an error number, Python picks the subclass, such as `FileNotFoundError`.
fn os_exception(cause: &io::Error, error: &Error, message: String) -> PyErr {
    let file = match error {
        Error::During { task: Task::Reading(name), .. } => Some(name.clone()),
        Error::During { task: Task::Writing(Some(path)), .. } => Some(path.display().to_string()),
        _ => None,
    };
    match cause.raw_os_error().filter(|_| cfg!(unix)) {
        Some(number) => {
            let text = cause.to_string().replace(&format!(" (os error {number})"), "");
            PyOSError::new_err((number, text, file))
        }
        None => io::Error::new(cause.kind(), message).into(),
    }
}

pub(crate) fn invalid(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

pub(crate) fn warn(py: Python<'_>, warning: impl Display) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(warning.to_string())?, 1)
}
