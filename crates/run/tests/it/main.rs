//! The crate's behaviour, through its public interface.

mod controller;
mod plan;
mod player;
