//! A run from start to finish: what any front end needs besides its own words and screens.
//!
//! ```
//! use bitlife_core::{Grid, Options, Rect, Rule, Soup};
//! use bitlife_run::{Goal, Local, Output, Plan, Resources, Share, Start, Stop};
//!
//! let folder = tempfile::tempdir()?;
//! let resources = Resources::new(Options::new(), None, Share::WHOLE);
//! let start = Start::soup(Soup::new(7), Rect::centered(16, 16), Grid::INFINITE, Rule::LIFE);
//! let (universe, origin) = start.load(&resources)?;
//!
//! let mut plan = Plan::new(Goal::Advance(1000));
//! plan.outputs.push(Output::new(folder.path().join("ash.rle")));
//! let mut local = Local::new(universe, &|| false);
//! let outcome = plan.carry_out(&mut local, &origin, &mut |event| println!("{event:?}"))?;
//! assert!(matches!(outcome.stop, Stop::Done) && outcome.failures.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | choose the threads and the memory | [`Resources`] |
//! | make the first board from a file, a soup and pasted patterns | [`Start`] |
//! | step it to a goal, with samples, checkpoints and results | [`Plan`], on a [`Simulation`] |
//! | load, store and step arrays of numbers, such as NumPy's | [`Arrays`] |
//! | let a person play, rewind and draw on it | [`Player`] and [`Camera`] |
//!
//! This crate prints nothing, reads no arguments and handles no signals. With the feature `mpi`,
//! the module `cluster` puts the ranks of a job behind the same [`Simulation`], and with `gpu`, the module
//! `gpu` a graphics card.

#![forbid(unsafe_code)]

mod arrays;
mod camera;
mod caveat;
#[cfg(feature = "mpi")]
pub mod cluster;
mod destination;
#[cfg(any(feature = "mpi", feature = "gpu"))]
mod edge;
mod error;
#[cfg(feature = "gpu")]
pub mod gpu;
mod history;
mod local;
mod log;
mod memory;
mod outcome;
mod output;
mod plan;
mod player;
mod recorder;
mod resources;
mod simulation;
mod speed;
mod start;
mod stepper;
mod trend;

pub use arrays::Arrays;
pub use camera::{Camera, View};
pub use caveat::Caveat;
pub use destination::Destination;
pub use error::{Error, Result, Task};
pub use local::Local;
pub use outcome::{Event, Outcome, Stop};
pub use output::{Kind, Output};
pub use plan::{Checkpoint, Goal, Plan};
pub use player::Player;
pub use resources::{Budget, Cap, Resources, Share};
pub use simulation::{Adapter, Machinery, Simulation, Watch};
pub use speed::Speed;
pub use start::{Input, Origin, Start};
pub use trend::Trend;
