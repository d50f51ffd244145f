//! The three ways to store and step cells. No engine knows of another; `universe` chooses among them.
//!
//! | engine | stores | computes |
//! |---|---|---|
//! | `dense` | a bit for every cell of a finite board | every cell |
//! | `sparse` | tiles, where there is life | the tiles that change |
//! | `tree` | each distinct square once (HashLife) | each distinct square once |
//!
//! `batch` and `ribbon` step cells that the caller keeps: many small boards, and windows of a search.

pub(crate) mod batch;
pub(crate) mod dense;
pub(crate) mod ribbon;
pub(crate) mod sparse;
pub(crate) mod tree;
