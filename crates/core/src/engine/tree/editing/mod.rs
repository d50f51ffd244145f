//! Changing the pattern: a span at a time ([`draw`]), a rectangle of any size ([`overlay`]), or by
//! copying another tree ([`copy`]).

mod combine;
mod copy;
pub(super) mod draw;
mod overlay;
