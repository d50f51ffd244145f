//! Telling the first row of a table's cells from the titles and column names above it.

use super::rows::Rows;
use super::separator::Separator;
use super::value;
use crate::limits::LINE_BYTES;
use crate::parse::input::is_line_end;
use crate::{Error, Location};

/// Whether a line could be a row of a matrix, after the row's name if it has one.
pub(super) fn starts_with_cells(line: &[u8]) -> bool {
    let separator = Separator::of(line);
    let (_, mut fields) = separator.split(line);
    fields.retain(|field| !field.is_empty());
    let is_value = |field: &&[u8]| value::cell(field).is_some() || value::number(field).is_some();
    match &fields[..] {
        _ if separator == Separator::Nothing => true,
        [] => false,
        [first, ..] if separator != Separator::Blanks && value::cell(first).is_some() => true,
        [only] => is_value(only) || matches!(only, [b'0' | b'1', b'0' | b'1', ..]),
        [first, second, rest @ ..] => {
            is_value(second) && (is_value(first) || rest.first().is_some_and(is_value))
        }
    }
}

pub(super) fn is_wide_header(ahead: &[u8]) -> bool {
    let line = ahead.split(|&byte| is_line_end(byte)).next().unwrap_or_default();
    Separator::of(line).split(line).1.len() > 1000
}

/// A line near the top of a table, cut into fields.
pub(super) struct Line<'a> {
    pub(super) location: Location,
    pub(super) separator: Separator,
    /// The empty fields on the left.
    pub(super) margin: usize,
    pub(super) fields: Vec<&'a [u8]>,
    quoted: bool,
    /// Whether it was too long to look at in full.
    cut: bool,
}

/// A line above the cells.
pub(super) struct Title {
    pub(super) location: Location,
    separator: Separator,
    margin: usize,
    fields: usize,
    /// Whether the first name is one that an index column has.
    names_index: bool,
    /// The first field, if the line has cells too and so may be a row with a mistake in it.
    stranger: Option<Vec<u8>>,
}

impl<'a> Line<'a> {
    pub(super) fn new(text: &'a [u8], location: Location) -> Self {
        let separator = Separator::of(text);
        let (margin, mut fields) = separator.split(text);
        let cut = text.len() > LINE_BYTES;
        if cut && fields.len() > 1 {
            fields.pop();
        }
        Self { location, separator, margin, fields, quoted: text.starts_with(b"\""), cut }
    }

    /// The line as a title, if it has words or numbers the columns.
    pub(super) fn title(&self) -> Option<Title> {
        let (&first, rest) = self.fields.split_first()?;
        let is_cell = |field: &&[u8]| value::cell(field).is_some();
        let is_text = |field: &&[u8]| !is_cell(field) && value::number(field).is_none();
        let like_a_row = is_cell(&first) || matches!(first, [b'0' | b'1', ..]);
        let textual = !like_a_row && self.fields.iter().any(is_text);
        let index_names = ["index", "id", "row", "y", "Unnamed: 0"].map(str::as_bytes);
        let suspect = textual && !is_numbering(rest) && rest.iter().any(is_cell);
        (textual || is_numbering(&self.fields)).then(|| Title {
            location: self.location,
            separator: self.separator,
            margin: self.margin,
            fields: self.fields.len(),
            names_index: index_names.iter().any(|name| first.eq_ignore_ascii_case(name)),
            stranger: suspect.then(|| first.to_vec()),
        })
    }
}

/// Whether the names count from 0 or from 1, and get beyond what could be cells.
fn is_numbering(names: &[&[u8]]) -> bool {
    [0, 1].into_iter().any(|first: usize| {
        let counts = (first..).zip(names).all(|(n, name)| value::number(name) == Some(n as f64));
        counts && first + names.len() > 2
    })
}

impl Title {
    /// Whether this is a header that leaves the first field of `row` over, as the row's name.
    pub(super) fn implies_index(&self, row: &Line<'_>) -> bool {
        let Some((name, cells @ [_, ..])) = row.fields.split_first() else { return false };
        let has = |names: usize| row.cut || self.fields == names;
        let set_in = self.margin == row.margin + 1 || self.location.column > row.location.column;
        let unnamed = has(cells.len()) && (set_in || row.quoted || value::cell(name).is_none());
        self.stranger.is_none()
            && (self.separator == row.separator || self.fields == 1)
            && (unnamed || self.names_index && has(cells.len() + 1))
            && cells.iter().take(3).all(|cell| value::cell(cell).is_some())
    }

    /// The error to give if this has cells in it and is as wide as the matrix, or there is none.
    pub(super) fn as_mistaken_row(&self, width: Option<usize>) -> Option<Error> {
        let stranger = self.stranger.as_ref().filter(|_| width.is_none_or(|w| w == self.fields))?;
        Some(Rows::default().not_a_cell(stranger).at(self.location))
    }
}
