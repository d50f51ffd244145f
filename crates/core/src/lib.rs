//! Conway's Game of Life and every other rule of two states: bit-packed, vectorised and exact.
//!
//! ```
//! use bitlife_core::{Grid, Rule, Soup, Universe};
//!
//! let mut universe = Universe::new(Grid::torus(1024, 1024)?, Rule::LIFE)?;
//! universe.fill(Soup::new(42))?;
//! universe.step(1000)?;
//! println!("{} cells are alive", universe.population());
//! # Ok::<(), bitlife_core::Error>(())
//! ```
//!
//! - [`Universe`] is the way in. It takes any [`Grid`], the infinite plane included, and changes by
//!   itself between computing every cell, computing only where something happens, and HashLife.
//!   It has what an editor needs: rectangles, [pasting](Universe::paste) and a change of rule.
//! - [`Tree`] is how HashLife holds a pattern, with ways in and out that never list its cells.
//! - [`Board`] is the dense engine alone, indexed like a matrix, for callers with rows of their own.
//! - [`Batch`] steps hundreds of small boards at once.
//! - [`step_matrix`] advances a plain matrix of integers in place.
//!
//! This crate starts no threads and opens no files. `bitlife-par` lends it threads through
//! [`Options::executor`], and `bitlife-io` reads and writes patterns. The feature `serde`
//! makes rules, grids, rectangles, soups and universes serialisable.

mod cells;
mod circuit;
mod engine;
mod error;
mod executor;
mod geometry;
mod matrix;
mod options;
#[cfg(test)]
mod reference;
mod rule;
#[cfg(feature = "serde")]
mod serialize;
mod simd;
mod universe;

/// The version of `bitvec` that [`Board::read_row`] and [`Board::write_row`] use.
pub use bitvec;
pub use cells::bytes::{pack_cells, unpack_cells};
pub use cells::changes::Changes;
pub use cells::digest::Digest;
pub use cells::paste::{Blend, Paste};
pub use cells::soup::Soup;
pub use cells::span::Span;
pub use circuit::{GateSet, Netlist};
pub use engine::batch::Batch;
pub use engine::dense::Board;
pub use engine::ribbon::{Accelerator, Ribbon};
pub use engine::sparse::TILE_BYTES;
pub use engine::tree::{Node, Tree};
pub use error::Error;
pub use executor::Executor;
pub use geometry::grid::{Grid, Topology};
pub use geometry::orientation::Orientation;
pub use geometry::rect::{COORDINATE_LIMIT, Rect};
pub use matrix::step_matrix;
pub use options::{Clock, CodeGeneration, Engine, Options};
pub use rule::Rule;
pub use simd::backend::Backend;
pub use simd::return_large_blocks_when_freed;
pub use universe::cycle::{Cycle, CycleFinder};
pub use universe::{Progress, Universe};
