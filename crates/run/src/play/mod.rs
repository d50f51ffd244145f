//! Interactive use: playing and rewinding a universe, and choosing which cells a window shows.

pub(crate) mod camera;
pub(crate) mod follow;
mod history;
pub(crate) mod player;
pub(crate) mod speed;
