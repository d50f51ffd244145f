//! A run from start to finish: everything that a front end needs except its user interface.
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
//! | do the same for the soups of many seeds | [`Ensemble`] |
//! | name objects, report on them, and run a search with checkpoints | [`objects`] |
//! | load, store and step arrays of numbers, such as NumPy's | [`Arrays`] |
//! | let a person play, rewind and edit it | [`Controller`] and [`Camera`] |
//!
//! This crate prints nothing, reads no arguments and handles no signals. The feature `mpi` adds the
//! module `cluster`, a [`Simulation`] on the ranks of an MPI job. The feature `gpu` adds the module
//! `gpu`, a [`Simulation`] on a graphics card.

#![forbid(unsafe_code)]

mod arrays;
mod batch;
mod caveat;
mod destination;
mod error;
mod host;
pub mod objects;
mod output;
mod play;
mod region;
mod simulation;
mod start;

pub use arrays::Arrays;
pub use arrays::step::Generations;
pub use batch::ensemble::{Ensemble, EnsembleWatcher, Member};
pub use batch::every::{Every, Ratio};
pub use batch::outcome::{Event, Outcome, Stop};
pub use batch::plan::{Checkpoint, Goal, History, Plan};
pub use batch::progress::ProgressEstimator;
pub use batch::recorder::Sample;
pub use batch::survey::HistoryShape;
pub use caveat::Caveat;
pub use destination::Destination;
pub use error::{Error, Result, Task};
pub use host::{Budget, LimitSource, Meter, ParallelWork, Resources, Share};
pub use output::{Output, OutputKind};
pub use play::camera::{Camera, View};
pub use play::controller::Controller;
pub use play::excerpt::Excerpt;
pub use play::follow::Follow;
pub use play::player::Player;
pub use play::speed::Speed;
pub use play::stroke::Pen;
pub use region::Region;
#[cfg(feature = "mpi")]
pub use simulation::cluster;
#[cfg(feature = "gpu")]
pub use simulation::gpu;
pub use simulation::local::Local;
pub use simulation::{EngineInfo, GpuInfo, Simulation, Watcher};
pub use start::input::Input;
pub use start::{Origin, Start};
