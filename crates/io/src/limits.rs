//! Every limit on input and output. The manual's page on formats lists the same.

/// Bytes in a comment, a header or a title row. Lines of cells may be of any length.
pub(crate) const LINE_BYTES: usize = 1 << 20;

/// Bytes in all of a file's comments, without their marks.
pub(crate) const COMMENT_BYTES: usize = 16 << 20;

/// Lines in all of a file's comments, as text formats write them: long ones in pieces.
pub(crate) const COMMENT_LINES: usize = 1 << 18;

/// Bytes below the first line that tell the format.
pub(crate) const LOOK_AHEAD: usize = 64 << 10;

/// Bytes of blank rows that are passed to find the first cells.
pub(crate) const BLANK_BYTES: usize = 8 << 20;

/// Bytes after a `[code]` tag or a code fence.
pub(crate) const PASTED_BYTES: usize = 4 << 20;

/// Bytes in a rule with its grid suffix.
pub(crate) const RULE_BYTES: usize = 200;

/// The largest repeat count in RLE: the width of the whole plane.
pub(crate) const RUN_LENGTH: u64 = 1 << 63;

/// Lines of titles above the cells.
pub(crate) const TITLE_ROWS: usize = 16;

/// Bytes in one value of a matrix.
pub(crate) const VALUE_BYTES: usize = 256;

/// Levels in a macrocell tree.
pub(crate) const TREE_DEPTH: u16 = 4096;

/// The memory that a pattern may expand to when the caller names no limit.
pub(crate) const DEFAULT_MEMORY: u64 = 16 << 30;

/// Cells that a format which spells out dead cells always writes.
pub(crate) const SPELT_OUT_CELLS: u128 = 1 << 30;

/// Beyond [`SPELT_OUT_CELLS`], such a format needs one live cell in this many.
pub(crate) const SPELT_OUT_SPARSITY: u128 = 1024;
