//! The top of a table: its titles, the names of its columns, and how its rows are laid out.

use std::collections::HashSet;

use super::axes::axes;
use super::fields::{self, Separator, is_value, split, starts_comment};
use crate::error::{Error, Result, excerpt};
use crate::limits::LOOK_AHEAD;
use crate::parse::parser::Parser;
use crate::parse::preamble::{LineKind, Preamble, next_line};

pub(crate) struct TableHeader {
    pub(crate) preamble: Preamble,
    pub(crate) separator: Separator,
    /// The fields of the first row that is not blank.
    pub(crate) first_row: Vec<Vec<u8>>,
    /// The name above each field, if the last title is laid out like the rows.
    pub(crate) names: Vec<Vec<u8>>,
}

/// Whether the fields are column names: they name both axes, or they count up from 0 or 1 to a
/// number that cannot be a cell.
fn are_names(fields: &[&[u8]]) -> bool {
    let filled = fields.iter().filter(|field| !field.is_empty());
    // The first field may be the name of the index column, so it need not be a number.
    let numbers = filled.enumerate().map(|(at, field)| (at, fields::number(field)));
    let numbers: Vec<_> = numbers.filter(|&first| first != (0, None)).map(|(_, it)| it).collect();
    let counts = |first: usize| (first..).zip(&numbers).all(|(n, &it)| it == Some(n as f64));
    axes(fields).is_some() || (counts(0) || counts(1)) && numbers.len() > 2
}

/// Enough of a line to tell what it is.
fn start_of(line: &str) -> &str {
    line.char_indices().nth(LOOK_AHEAD).map_or(line, |(end, _)| &line[..end])
}

fn kind(preamble: &Preamble, line: &str) -> LineKind {
    let line = start_of(line);
    let (fields, above) = (split(line), preamble.titles.last().map(|(_, title)| split(title)));
    let filled: Vec<_> = fields.iter().copied().filter(|field| !field.is_empty()).collect();
    let is_mark = |field: &&[u8]| fields::symbol(field).is_some() && *field == filled[0];
    let is_row = fields.len() > 1 && filled.iter().all(is_mark)
        || 2 * filled.iter().filter(|field| is_value(field)).count() > filled.len()
        || filled.first().is_some_and(|first| is_value(first))
        || fields::is_mostly_digits(line.trim().as_bytes());
    // A title may be underlined.
    let is_text =
        line.contains(char::is_alphabetic) || above.is_some() && !line.contains(['0', '1']);
    match line.trim() {
        text if above.as_ref().is_some_and(|it| axes(it).is_some()) && !text.starts_with("# ") => {
            LineKind::Other
        }
        text if text.starts_with('!') || starts_comment(text.as_bytes()) => LineKind::Comment,
        _ if above.is_some_and(|above| are_names(&above)) => LineKind::Other,
        _ if are_names(&fields) || is_text && !is_row => LineKind::Title,
        _ => LineKind::Other,
    }
}

impl TableHeader {
    /// Reads up to the first row. A pair of numbers is a size if `is_size` agrees.
    pub(crate) fn read(parser: &mut Parser<'_>, is_size: fn([u64; 2]) -> bool) -> Result<Self> {
        let preamble = Preamble::read(parser, kind, is_size)?;
        let line = next_line(&mut parser.input).or_else(|| parser.input.lines(0).next());
        let line = line.unwrap_or_default().text;
        let line = if preamble.titles.is_empty() { start_of(&line) } else { &line };
        // Rows of coordinates may have free text in other columns, so guess the separator from
        // their header.
        let title = preamble.titles.last().map(|(_, title)| title.as_str());
        let named = title.filter(|title| axes(&split(title)).is_some());
        let separator = Separator::of(named.unwrap_or(line).as_bytes());
        let row = separator.split(line.as_bytes());
        let is_alike = |title: &str| Separator::of(title.as_bytes()) == separator;

        // Refuse a title that looks like a row with a typing mistake, instead of skipping it.
        let in_row: HashSet<_> = row.iter().filter(|_| !preamble.titles.is_empty()).collect();
        let is_cell =
            |field: &&[u8]| !field.is_empty() && (is_value(field) || in_row.contains(field));
        for (location, title) in &preamble.titles {
            let fields = split(title);
            let is_row = is_alike(title) && fields.len() == row.len() && fields.iter().any(is_cell);
            let stray = fields.iter().find(|field| !field.is_empty() && !is_cell(field));
            let is_digits = separator == Separator::Nothing
                && title.trim().len() == row[0].len()
                && !title.contains(char::is_lowercase);
            if let Some(stray) =
                stray.filter(|_| (is_row || is_digits) && !are_names(&fields)).map(excerpt)
            {
                parser.is_recognised =
                    is_digits || separator.suits_spreadsheet() || row.iter().any(|it| is_value(it));
                let cause = format!(
                    "this row has {stray} in it; correct it, or remove it if it is a title"
                );
                return Err(Error::malformed(cause).at(*location));
            }
        }

        // `numpy.savetxt` puts the names in a comment.
        let comment =
            preamble.names().find(|it| axes(&split(it)).is_some() && split(it).len() == row.len());
        let title =
            title.filter(|it| is_alike(it) || split(it).len() == 1 || are_names(&split(it)));
        let mut names = named.or(comment).or(title).map(split).unwrap_or_default();
        // R and pandas may leave out the field above the names of the rows.
        let indent = |line: &str| line.len() - line.trim_start().len();
        let is_indented = title.is_some_and(|title| indent(title) > indent(line));
        if names.len() + 1 == row.len()
            && title.is_some()
            && (is_indented || line.starts_with('"') || !is_value(row[0]))
        {
            names.insert(0, b"");
        }
        let owned = |fields: Vec<&[u8]>| fields.into_iter().map(Vec::from).collect();
        Ok(Self { names: owned(names), first_row: owned(row), separator, preamble })
    }

    /// The column that names the rows, if there is one.
    pub(super) fn index_column(&self) -> Option<usize> {
        let column = self.first_row.iter().position(|field| !field.is_empty())?;
        let [name, next, ..] = self.names.get(column..)? else { return None };
        let is_index = matches!(
            &name.to_ascii_lowercase()[..],
            b"" | b"index" | b"id" | b"row" | b"y" | b"unnamed: 0"
        );
        (is_index && !next.is_empty() && self.names.len() == self.first_row.len()).then_some(column)
    }
}
