//! The public API, used from outside.

mod cycle;
mod editing;
mod failed_edits;
mod grids;
mod hashlife;
mod matrix;
mod memory;
mod pinned;
mod rows;
mod rules;
#[cfg(feature = "serde")]
mod serde;
mod soups;
mod traits;

/// With a clock that stands still, the choice of engine is repeatable.
fn untimed() -> bitlife_core::Options {
    bitlife_core::Options::new().clock(|| std::time::Duration::ZERO)
}
