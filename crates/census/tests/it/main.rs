//! The crate through its public API.

mod census;
mod fate;
mod identify;
mod reference;
mod search;
