//! Reading the pattern. Only listing its live cells, and its digest, take time in proportion to
//! those cells. Everything else visits each distinct square about once.

mod bands;
mod cells;
mod density;
pub(super) mod nodes;
mod overlap;
pub(super) mod population;
