//! Takes the measurements: timed samples of a board, and the hardware's limits.

pub(crate) mod roofline;
pub(crate) mod series;
pub(crate) mod timing;
