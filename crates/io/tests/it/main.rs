//! The crate's behaviour, through its public interface.

mod ambiguity;
mod classics;
mod errors;
mod fuzz;
mod matrices;
mod model;
mod npy;
#[cfg(feature = "pictures")]
mod picture;
mod placement;
mod reading;
mod round_trip;
mod safe_file;
mod snapshot;
#[cfg(feature = "plots")]
mod stats;
mod trees;
mod typed_text;
mod writing;
