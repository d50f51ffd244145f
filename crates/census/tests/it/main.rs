//! The crate through its public API.

mod census;
mod far_ships;
mod fate;
mod identify;
mod reference;
mod search;
