//! One board on the ranks of an MPI job. Every rank loads its band, and then rank 0 runs the plan.
//!
//! ```no_run
//! use bitlife_core::{Grid, Options, Rule, Soup};
//! use bitlife_mpi::World;
//! use bitlife_run::cluster::{self, OnCluster};
//! use bitlife_run::{Goal, Plan, Resources, Start};
//!
//! let world = World::join()?;
//! let resources = Resources::new(Options::new(), None, cluster::share(&world));
//! let grid = Grid::torus(1_000_000, 1_000_000)?;
//! let start = Start::soup(Soup::new(0), grid.extent(), grid, Rule::LIFE);
//! let (band, origin) = world.agree(cluster::load(&world, &start, &resources))?;
//! if let Some(mut board) = OnCluster::form(&world, band, &origin, || false)? {
//!     let outcome = Plan::new(Goal::Advance(1000)).carry_out(&mut board, &origin, &mut |_| {})?;
//!     println!("{:?}", outcome.stop);
//! }
//! # Ok::<(), bitlife_run::Error>(())
//! ```

mod chunks;
mod leader;
mod load;

pub use leader::OnCluster;
pub use load::{load, share};
