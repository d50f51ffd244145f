//! Writing a file: the [`writer`] checks the limits and calls a format's encoder. That
//! [scans](scan) the cells of a [`source`], and puts its bytes in the [`output`] buffer.

pub(crate) mod cropped;
pub(crate) mod history;
pub(crate) mod output;
pub(crate) mod scan;
pub(crate) mod source;
pub(crate) mod writer;
