//! Every limit on input and output. The manual's page on formats lists the same.

/// Bytes in a comment, a header or a title row. Lines of cells may be of any length.
pub(crate) const LINE_BYTES: usize = 1 << 20;

/// Bytes in all of a file's comments, without their marks.
pub(crate) const COMMENT_BYTES: usize = 16 << 20;

/// Lines in all of a file's comments, as text formats write them: long ones in pieces.
pub(crate) const COMMENT_LINES: usize = 1 << 18;

/// Bytes after the first line that are used to detect the format.
pub(crate) const LOOK_AHEAD: usize = 64 << 10;

/// Bytes of blank rows that are skipped to find the first cells.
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

/// A format that writes every dead cell may always write this many cells.
pub(crate) const MAX_CELLS_WRITTEN: u128 = 1 << 30;

/// Beyond [`MAX_CELLS_WRITTEN`], at least one cell in this many must be alive.
pub(crate) const MAX_SPARSITY: u128 = 1024;
