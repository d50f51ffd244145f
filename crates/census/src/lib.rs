//! Says what is on a board: when it settles, which objects it leaves, and what soups leave.
//!
//! ```
//! use bitlife_census::{Fate, FateFinder, Until};
//! use bitlife_core::{Grid, Rule, Universe};
//!
//! let mut universe = Universe::new(Grid::INFINITE, Rule::LIFE)?;
//! for (x, y) in [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)] {
//!     universe.set(x, y, true)?; // the R-pentomino
//! }
//! let mut finder = FateFinder::new(&mut universe, Until::Stable, None)?;
//! let fate = finder.advance(&mut universe, u64::MAX, &|| false)?;
//! assert_eq!(fate, Some(Fate::Stable { lifespan: Some(1103) }));
//!
//! let census = finder.census(&mut universe, &|| false)?;
//! let commonest = &census.objects[0];
//! assert_eq!((commonest.object.name, commonest.count), (Some("block"), 8));
//! # Ok::<(), bitlife_census::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | run a pattern until it is stable or repeats | [`FateFinder`] |
//! | count its objects | [`FateFinder::census`] |
//! | describe one object | [`identify`] |
//! | find the ships that have left it | [`FarShips`] |
//! | count the objects of many small soups | [`Search`] |
//!
//! Like `bitlife-core`, it opens no files, and takes its threads from the
//! [`Options`](bitlife_core::Options).

#![forbid(unsafe_code)]

mod bitmap;
mod cell;
mod count;
mod error;
mod far_ships;
mod fate;
mod identify;
mod object;
mod search;
mod tiles;

pub use count::{Census, Counted, MOST_POSITIONS, Unclassified};
pub use error::{Error, Interrupted, Result};
pub use far_ships::FarShips;
pub use fate::growth::Growth;
pub use fate::{Fate, FateFinder, Until};
pub use identify::{Identity, Kind, confirm_period, identify, is_same_shape};
pub use object::Object;
pub use object::names::NAMED_OBJECTS;
pub use search::Search;
pub use search::report::{Ending, Lifespan, Report, Sampled, Unsettled};
pub use search::soup::{SoupName, Symmetry};
