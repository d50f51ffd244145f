//! Interactive use: playing, rewinding and editing a universe, and choosing which cells a window shows.

pub(crate) mod camera;
pub(crate) mod controller;
mod edit;
pub(crate) mod excerpt;
pub(crate) mod follow;
mod history;
mod pace;
pub(crate) mod player;
pub(crate) mod speed;
pub(crate) mod stroke;
mod study;
mod undo;
