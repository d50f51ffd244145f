//! A dense board on a GPU, through `wgpu`: tori and dead edges, under every rule. All of it needs
//! the feature `gpu`.
//!
//! ```no_run
//! # #[cfg(feature = "gpu")] {
//! use bitlife_core::{Grid, Rule, Soup};
//! use bitlife_gpu::{Board, Gpu};
//! use bitlife_io::{Header, Source};
//!
//! let grid = Grid::torus(65_536, 65_536)?;
//! let (mut board, ()) = Board::load(&Gpu::best()?, u64::MAX, |sink| {
//!     let area = sink.begin(Header::new(Rule::LIFE, grid, 0))?;
//!     Soup::new(42).try_for_each_span(area, area, |span| sink.span(span))
//! })?;
//! board.step(10_000)?;
//! println!("{} cells, digest {}", board.population(), board.digest()?);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Cells stream in through a [`Sink`](bitlife_io::Sink) and out through a
//! [`Source`](bitlife_io::Source), so the host never holds the board.

#![cfg(feature = "gpu")]
#![forbid(unsafe_code)]

mod adapter;
mod board;
mod error;
mod kernel;
mod layout;
mod queue;
mod storage;
#[cfg(test)]
mod tests;
mod transfer;

pub use adapter::Gpu;
pub use board::Board;
pub use error::{Error, Result};
pub use kernel::Tuning;
