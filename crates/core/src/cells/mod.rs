//! Cells in bulk, in forms that belong to no engine: packed rows, soups, edits and digests.

pub(crate) mod bits;
pub(crate) mod bytes;
pub(crate) mod changes;
pub(crate) mod digest;
pub(crate) mod paste;
pub(crate) mod patch;
pub(crate) mod soup;
pub(crate) mod span;
pub(crate) mod transform;
pub(crate) mod words;
