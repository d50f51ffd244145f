//! The public API, used from outside.

mod cycle;
