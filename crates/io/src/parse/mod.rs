//! The parts that the parsers of all formats share.
//!
//! ```text
//! bytes -> Input -> a format's `read` -> RowPacker -> Canvas -> Sink
//!          buffers   recognises cells    packs them   places
//!                                        into words   them
//! ```

pub(crate) mod canvas;
pub(crate) mod heading;
pub(crate) mod input;
pub(crate) mod notes;
pub(crate) mod outline;
pub(crate) mod parser;
pub(crate) mod pen;
pub(crate) mod placement;
mod spool;
pub(crate) mod states;
pub(crate) mod tokens;
