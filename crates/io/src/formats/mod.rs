//! One module for each format, with its parser and its encoder.

pub(crate) mod apgcode;
pub(crate) mod coordinates;
pub(crate) mod life105;
pub(crate) mod life106;
pub(crate) mod macrocell;
pub(crate) mod matrix;
pub(crate) mod netpbm;
pub(crate) mod npy;
mod packed;
pub(crate) mod plaintext;
pub(crate) mod rle;
pub(crate) mod snapshot;
