//! Where cells are: rectangles, grids and their edges, and rotations and reflections.

pub(crate) mod grid;
pub(crate) mod orientation;
pub(crate) mod rect;
