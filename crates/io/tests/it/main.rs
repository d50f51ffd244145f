//! The crate's behaviour, through its public interface.

mod errors;
mod fuzz;
mod matrices;
mod model;
mod picture;
mod placement;
mod reading;
mod round_trip;
mod safe_file;
mod snapshot;
mod stats;
mod trees;
mod writing;
