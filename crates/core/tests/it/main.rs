//! The public API, used from outside.

mod cycle;
mod grids;
mod hashlife;
mod matrix;
mod memory;
mod pinned;
mod rows;
mod rules;
mod soups;
mod traits;
