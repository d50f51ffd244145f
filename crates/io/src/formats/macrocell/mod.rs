//! Golly's macrocell format: a quadtree whose equal squares are written once.
//!
//! A node of level `n` is a square of side 2ⁿ. Its children are numbered by their lines, from 1,
//! in the order north-west, north-east, south-west, south-east; 0 is empty. The root's south-east
//! child starts at (0, 1).

mod read;
mod write;

pub(crate) use self::read::read;
pub(crate) use self::write::write;
