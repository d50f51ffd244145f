//! Gathers a matrix's cells, and holds its rows to one width.

use super::value;
use crate::error::excerpt;
use crate::limits::VALUE_BYTES;
use crate::parse::canvas::Canvas;
use crate::parse::input::{Input, is_line_end};
use crate::parse::pen::Pen;
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Rows {
    pen: Pen,
    /// The first row's.
    pub(super) width: Option<u64>,
    /// The rows finished.
    pub(super) height: u64,
    /// The cells in the unfinished row.
    pub(super) column: u64,
}

impl Rows {
    /// Reads the digits that each have `separator` after them: all but the end of a usual row.
    pub(super) fn read_plain(
        &mut self,
        input: &mut Input<'_>,
        separator: u8,
        canvas: &mut Canvas<'_>,
    ) -> Result<()> {
        let (pairs, _) = input.look(2).as_chunks();
        let count = self.pen.draw(canvas, |tip, words| {
            let plain =
                pairs.iter().take_while(|&&[digit, next]| digit | 1 == b'1' && next == separator);
            plain.map(|[digit, _]| tip.push((digit & 1).into(), 1, words)).count()
        })?;
        input.consume(2 * count);
        self.column += count as u64;
        Ok(())
    }

    /// Reads one value, which ends before a line end or a byte that `ends` it.
    pub(super) fn read_value(
        &mut self,
        input: &mut Input<'_>,
        ends: impl Fn(u8) -> bool,
        canvas: &mut Canvas<'_>,
    ) -> Result<()> {
        let text = peek_value(input, ends);
        let (length, cell) = (text.len(), value::cell(text));
        let alive = cell.filter(|_| length <= VALUE_BYTES).ok_or_else(|| self.not_a_cell(text))?;
        input.consume(length);
        self.push(alive, canvas)
    }

    pub(super) fn push(&mut self, alive: bool, canvas: &mut Canvas<'_>) -> Result<()> {
        self.column += 1;
        self.pen.cell(alive, canvas)
    }

    pub(super) fn not_a_cell(&self, text: &[u8]) -> Error {
        let place = format!("value {} of row {}", self.column + 1, self.height + 1);
        let counts_rows = |n| [self.height as f64, self.height as f64 + 1.0].contains(&n);
        let hint = match value::number(text) {
            _ if text.trim_ascii().is_empty() => {
                return Error::malformed(format!("{place} is empty; write dead cells as 0"));
            }
            _ if text.len() > VALUE_BYTES => {
                return Error::limit(format!("{place} is over the limit of {VALUE_BYTES} bytes"));
            }
            _ if text.starts_with(b"...") => "; the printout leaves cells out, so save it in full",
            Some(n) if self.column == 0 && self.height > 0 && counts_rows(n) => {
                "; if the first column is an index, remove it"
            }
            Some(_) if self.column < 2 && self.height == 0 => {
                "; if the row is a size or a title, remove it"
            }
            None if self.column == 0 => {
                "; if it is a row name, a header row or a footer, remove it"
            }
            _ => "",
        };
        let text = excerpt(value::unquoted(text));
        Error::malformed(format!("{place} is {text}, not 0 or 1{hint}"))
    }

    pub(super) fn end_row(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        let (found, width) = (self.column, *self.width.get_or_insert(self.column));
        if found != width {
            let (row, cells) = (self.height + 1, if found == 1 { "cell" } else { "cells" });
            let cause = format!("row {row} has {found} {cells}, but row 1 has {width}");
            return Err(Error::malformed(cause));
        }
        (self.column, self.height) = (0, self.height + 1);
        self.pen.next_row(canvas)
    }

    pub(super) fn finish(self, canvas: &mut Canvas<'_>) -> Result<()> {
        match self.width {
            None | Some(0) => Err(Error::malformed("the matrix is empty")),
            Some(width) => canvas.declared.set_board(width, self.height),
        }
    }
}

/// The next value, cut off a little beyond the longest allowed. Quotes protect separators.
pub(super) fn peek_value<'a>(input: &'a mut Input<'_>, ends: impl Fn(u8) -> bool) -> &'a [u8] {
    let ahead = input.window(VALUE_BYTES + 1);
    &ahead[..value_length(ahead, ends)]
}

pub(super) fn value_length(text: &[u8], ends: impl Fn(u8) -> bool) -> usize {
    let mut quoted = false;
    let is_end = |&byte: &u8| {
        quoted ^= byte == b'"';
        is_line_end(byte) || !quoted && ends(byte)
    };
    text.iter().position(is_end).unwrap_or(text.len())
}
