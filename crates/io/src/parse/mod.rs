//! The parts that the parsers of all formats share.
//!
//! ```text
//! bytes -> Input -> a format's `read` -> RowPacker -> Canvas -> Sink
//!          buffers   recognises cells    packs them   places
//!                                        into words   them
//! ```

pub(crate) mod canvas;
pub(crate) mod input;
pub(crate) mod node_list;
pub(crate) mod notes;
pub(crate) mod packer;
pub(crate) mod parser;
pub(crate) mod placement;
pub(crate) mod preamble;
mod spool;
pub(crate) mod states;
pub(crate) mod tokens;
