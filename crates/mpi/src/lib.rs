//! One board in bands of rows, a band for each rank of an MPI job.
//!
//! ```
//! use bitlife_core::{Board, Grid, Rule, Soup};
//! use bitlife_mpi::{Band, RankConfig};
//!
//! // Each of three ranks makes only its own rows, and together they hold the whole soup.
//! let grid = Grid::torus(1000, 700)?;
//! let mut population = 0;
//! for rank in 0..3 {
//!     let mut band = Band::new(grid, Rule::LIFE, &RankConfig::new(rank, 3))?;
//!     band.fill(Soup::new(7));
//!     population += band.population();
//! }
//! let mut whole = Board::new(grid, Rule::LIFE)?;
//! whole.fill(Soup::new(7));
//! assert_eq!(population, whole.population());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Band`] steps by exchanging rows with its neighbours over a [`Network`], and needs no MPI.
//! The `mpi` feature adds `World`, the ranks of a job, and `Cluster`, through which rank 0 drives
//! every band as if it held the whole board.

mod band;
#[cfg(feature = "mpi")]
mod cluster;
mod error;

pub use band::Band;
pub use band::config::RankConfig;
pub use band::network::{Network, Side, Transfer};
#[cfg(feature = "mpi")]
pub use cluster::{Cluster, world::World};
pub use error::{Error, Result};
