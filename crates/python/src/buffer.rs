//! Files that are written to memory.

use std::io::{self, Write};

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::errors::Raise;
use crate::settings::available_memory;
use crate::signals::interruptibly;

/// An in-memory output that returns an error, rather than aborting, when memory runs out.
pub(crate) struct Buffer<'a> {
    bytes: Vec<u8>,
    limit: u64,
    pub(crate) interrupted: &'a dyn Fn() -> bool,
}

impl Write for Buffer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.bytes.len() + bytes.len()) as u64 > self.limit || (self.interrupted)() {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.bytes.try_reserve(bytes.len())?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns what `write` writes, as Python `bytes`, and its result.
pub(crate) fn write_to_bytes<T: Send>(
    py: Python<'_>,
    write: impl FnOnce(&mut Buffer<'_>) -> bitlife_run::Result<T> + Send,
) -> PyResult<(Bound<'_, PyBytes>, T)> {
    let written = interruptibly(py, |interrupted| {
        // Leave room for Python's copy, and for a string decoded from it.
        let mut buffer = Buffer { bytes: Vec::new(), limit: available_memory() / 3, interrupted };
        write(&mut buffer).map(|result| (buffer.bytes, result))
    });
    let (bytes, result) = written?.raise()?;
    let copy = PyBytes::new_with(py, bytes.len(), |copy| {
        copy.copy_from_slice(&bytes);
        Ok(())
    });
    Ok((copy?, result))
}
