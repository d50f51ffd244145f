//! One board in bands of rows, a band for each rank of an MPI job.
//!
//! ```
//! use bitlife_core::{Board, Grid, Rule, Soup};
//! use bitlife_mpi::{Band, Part};
//!
//! // Each of three ranks makes only its own rows, and together they hold the whole soup.
//! let grid = Grid::torus(1000, 700)?;
//! let mut population = 0;
//! for rank in 0..3 {
//!     let mut band = Band::new(grid, Rule::LIFE, &Part::new(rank, 3))?;
//!     band.fill(Soup::new(7));
//!     population += band.population();
//! }
//! let mut whole = Board::new(grid, Rule::LIFE)?;
//! whole.fill(Soup::new(7));
//! assert_eq!(population, whole.population());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Band`] steps by trading rows over a [`Network`], and needs no MPI. The `mpi` feature adds
//! `World`, the ranks of a job, and `Cluster`, through which rank 0 drives every band as if it
//! held the whole board.

#[cfg(feature = "mpi")]
mod aligned;
mod band;
#[cfg(feature = "mpi")]
mod cluster;
mod error;
mod load;
#[cfg(feature = "mpi")]
mod member;
mod network;
mod part;
#[cfg(feature = "mpi")]
mod relay;
#[cfg(feature = "mpi")]
mod request;
mod scratch;
mod seam;
#[cfg(feature = "mpi")]
mod world;

pub use band::Band;
#[cfg(feature = "mpi")]
pub use cluster::Cluster;
pub use error::{Error, Result};
pub use network::{Network, Side, Trade};
pub use part::Part;
#[cfg(feature = "mpi")]
pub use world::World;
