//! The Python package's compiled module. Its doc comments are the package's docstrings, and
//! `python/bitlife/_bitlife.pyi` has its types.

#![cfg(feature = "python")]

mod arguments;
mod array;
mod buffer;
mod ensemble;
mod errors;
mod functions;
mod json;
mod measures;
mod search;
mod settings;
mod signals;
mod strided;
mod universe;

#[pyo3::pymodule]
mod _bitlife {
    #[pymodule_export]
    use crate::ensemble::ensemble;
    #[pymodule_export]
    use crate::functions::{load, patterns, step};
    #[pymodule_export]
    use crate::search::{merge_searches, search};
    #[pymodule_export]
    use crate::universe::{Animation, Universe};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
