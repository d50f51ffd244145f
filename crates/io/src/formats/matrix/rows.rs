//! Collects a matrix's cells, and checks that its rows have the same width.

use super::fields;
use super::list::{Item, RowSink};
use crate::error::{Error, Location, Result, excerpt};
use crate::formats::plaintext::alphabet::{Alphabet, looks_dead};
use crate::limits::VALUE_BYTES;
use crate::parse::canvas::Canvas;
use crate::parse::input::Input;
use crate::parse::packer::RowPacker;
use crate::parse::preamble::StatedSize;

#[derive(Default)]
pub(super) struct Matrix {
    packer: RowPacker,
    /// The live value that the caller has named.
    alive: Option<char>,
    /// For cells that are characters in strings.
    alphabet: Alphabet,
    /// The live value of a spreadsheet whose dead cells are blank. Its rows may be of any length.
    pub(super) mark: Option<char>,
    /// The width and height of a board that is flattened into one row.
    pub(super) flattened: Option<(u64, u64)>,
    pub(super) width: Option<u64>,
    /// The rows finished.
    pub(super) height: u64,
    /// The cells in the unfinished row.
    pub(super) column: u64,
}

impl Matrix {
    pub(super) fn new(alive: Option<char>) -> Self {
        let alphabet = Alphabet::new(alive);
        Self { alive: alive.filter(|&alive| alive != '1'), alphabet, ..Self::default() }
    }

    pub(super) fn add_value(&mut self, text: &[u8], canvas: &mut Canvas<'_>) -> Result<()> {
        let is = |live: char| fields::symbol(text).is_some_and(|it| it.eq_ignore_ascii_case(&live));
        let alive = match (self.mark.or(self.alive), fields::cell(text)) {
            _ if text.len() > VALUE_BYTES => None,
            (None, cell) | (Some('1'), cell @ Some(true)) => cell,
            (Some(live), _) if is(live) => Some(true),
            _ if self.mark.is_some() => fields::unquoted(text).is_empty().then_some(false),
            (Some('0'), cell) => cell.map(|_| false),
            (Some('2'..='9'), Some(true)) => None,
            (_, cell) => cell.or(fields::symbol(text).filter(|&it| looks_dead(it)).map(|_| false)),
        };
        self.push(alive.ok_or_else(|| self.not_a_cell(text))?, canvas)
    }

    pub(super) fn push(&mut self, alive: bool, canvas: &mut Canvas<'_>) -> Result<()> {
        self.column += 1;
        self.packer.cell(alive, canvas)?;
        match self.flattened {
            Some((width, _)) if self.column.is_multiple_of(width) => self.packer.next_row(canvas),
            _ => Ok(()),
        }
    }

    fn not_a_cell(&self, text: &[u8]) -> Error {
        let place = format!("value {} of row {}", self.column + 1, self.height + 1);
        let found = fields::unquoted(text);
        let (rows, number) = (self.height as f64, fields::number(text));
        let expected = match (self.mark, number) {
            _ if text.len() > VALUE_BYTES => {
                return Error::limit(format!("{place} is over the limit of {VALUE_BYTES} bytes"));
            }
            (Some(mark), _) => &format!("{mark} or blank"),
            _ if found.is_empty() => "0 or 1; it is empty, but other dead cells are written out",
            _ if text.starts_with(b"...") => "0 or 1; the printout leaves cells out",
            (_, Some(n)) if self.column == 0 && n >= rows => "0 or 1; remove any index or size",
            (_, None) if self.column == 0 && rows > 0.0 => {
                "0 or 1; remove any footer or names of rows"
            }
            _ => "0 or 1",
        };
        Error::malformed(format!("{place} is {}, not {expected}", excerpt(found)))
    }

    /// Declares a board of the matrix's size, which must match the `stated` size if there is one.
    pub(super) fn finish(&self, stated: Option<StatedSize>, canvas: &mut Canvas<'_>) -> Result<()> {
        let (width, height) = self.flattened.unwrap_or((self.width.unwrap_or(0), self.height));
        self.alphabet.check_decided()?;
        match stated {
            _ if width == 0 || self.height == 0 => Err(Error::malformed("the matrix is empty")),
            Some(([a, b], location)) if ![[width, height], [height, width]].contains(&[a, b]) => {
                let cause = format!("the size is given as {a} by {b}, but is {height} by {width}");
                Err(Error::malformed(cause).at(location))
            }
            _ => canvas.declared.set_board(width, height),
        }
    }
}

impl RowSink for Matrix {
    fn read_digits(
        &mut self,
        input: &mut Input<'_>,
        separator: u8,
        canvas: &mut Canvas<'_>,
    ) -> Result<()> {
        if self.mark.or(self.alive).is_some() || self.flattened.is_some() {
            return Ok(());
        }
        let ahead = input.look_ahead(3);
        let is_padded = ahead.get(2) == Some(&b' ');
        let values = ahead.chunks_exact(2 + usize::from(is_padded));
        let is_plain =
            |it: &&[u8]| it[0] | 1 == b'1' && it[1] == separator && (!is_padded || it[2] == b' ');
        let count = self.packer.pack_with(canvas, |partial, words| {
            values.take_while(is_plain).map(|it| partial.push((it[0] & 1).into(), 1, words)).count()
        })?;
        input.consume((2 + usize::from(is_padded)) * count);
        self.column += count as u64;
        Ok(())
    }

    fn add(&mut self, item: Item<'_>, canvas: &mut Canvas<'_>) -> Result<()> {
        let row = match item {
            Item::Value("", text) => return self.add_value(text.as_bytes(), canvas),
            Item::Text(row) => row,
            _ => return Err(Error::malformed("expected a row in the matrix's own brackets")),
        };
        self.alphabet.expect_blanks(row);
        for symbol in row.chars().filter(|&symbol| symbol != '\u{fe0f}') {
            let alive = self.alphabet.is_alive(symbol)?;
            let cause = || format!("expected {}, found {symbol:?}", self.alphabet.describe());
            self.push(alive.ok_or_else(|| Error::malformed(cause()))?, canvas)?;
        }
        Ok(())
    }

    fn end_row(&mut self, _: Location, canvas: &mut Canvas<'_>) -> Result<()> {
        let (found, width) = (self.column, *self.width.get_or_insert(self.column));
        if self.flattened.is_some_and(|(width, height)| self.height > 0 || found != width * height)
        {
            return Err(Error::malformed("a flattened board is one row, as long as its header"));
        } else if found != width && self.mark.is_none() {
            let (row, cells) = (self.height + 1, if found == 1 { "cell" } else { "cells" });
            let cause = format!("row {row} has {found} {cells}, but row 1 has {width}");
            return Err(Error::malformed(cause));
        }
        (self.column, self.height, self.width) = (0, self.height + 1, Some(width.max(found)));
        self.packer.next_row(canvas)
    }
}
