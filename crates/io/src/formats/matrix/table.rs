//! A matrix with one row on each line, as spreadsheets, pandas, R and `numpy.savetxt` write it.

use super::rows::{Rows, peek_value};
use super::separator::Separator;
use super::titles::{Line, Title};
use super::value::{self, error_value};
use crate::limits::TITLE_ROWS;
use crate::parse::Parse;
use crate::parse::input::{is_blank, is_line_end};
use crate::parse::notes::Preamble;
use crate::{Error, Result, Warning};

/// How every row is laid out, going by the first.
struct Layout {
    separator: Separator,
    /// The empty fields on the left.
    margin: usize,
    indexed: bool,
    /// Whether there is an index, and it has held only 0 and 1 so far.
    index_is_cells: bool,
    /// The column of the text in which rows start, if an indentation could be empty fields.
    indentation: Option<u64>,
}

/// The runs of rows on consecutive lines.
#[derive(Default)]
struct Blocks {
    count: u64,
    /// The rows of the first block and of the latest, and whether those between were as the first.
    first: u64,
    latest: u64,
    uneven: bool,
    last_line: u64,
}

impl Blocks {
    fn add_row(&mut self, line: u64) {
        if self.count == 0 || line > self.last_line + 1 {
            self.uneven |= self.latest != self.first;
            (self.count, self.latest) = (self.count + 1, 0);
        }
        (self.latest, self.last_line) = (self.latest + 1, line);
        self.first += u64::from(self.count == 1);
    }

    /// Blocks of one row are a table with a blank line after each.
    fn warning(&self) -> Option<Warning> {
        let are_boards =
            self.count > 1 && self.first > 1 && !self.uneven && self.latest == self.first;
        are_boards.then_some(Warning::EqualBlocks { blocks: self.count, rows: self.first })
    }
}

pub(crate) fn read(parse: &mut Parse<'_>, preamble: Preamble) -> Result<()> {
    let mut rows = Rows::default();
    for remark in &preamble.remarks {
        let line = [&[remark.mark], remark.text.as_bytes()].concat();
        refuse_error_value(&line, &rows).map_err(|error| error.at(remark.location))?;
        parse.notes.keep(remark);
    }
    let mut layout = read_titles(parse)?;
    let mut blocks = Blocks::default();
    while next_line(parse, &rows)? {
        if layout.indentation.is_some_and(|column| column != parse.input.location().column) {
            return Err(Error::malformed("the rows are indented unevenly; write dead cells as 0"));
        }
        match layout.separator {
            Separator::Nothing => read_digits(parse, &mut rows)?,
            _ => read_fields(parse, &mut layout, &mut rows)?,
        }
        if rows.column > 0 {
            rows.end_row(&mut parse.canvas)?;
            blocks.add_row(parse.input.location().line);
        }
    }
    if layout.index_is_cells && rows.height > 2 {
        return Err(Error::malformed(
            "the header row makes the first column an index, but it holds cells; remove the header",
        ));
    }
    parse.notes.warnings.extend(blocks.warning());
    rows.finish(&mut parse.canvas)
}

/// Passes blank lines and comments, and returns whether anything else follows.
fn next_line(Parse { input, notes, .. }: &mut Parse<'_>, rows: &Rows) -> Result<bool> {
    input.skip_space();
    while input.peek() == Some(b'#') {
        refuse_error_value(input.window(16), rows)?;
        notes.read_comment(input)?;
        input.skip_space();
    }
    Ok(input.peek().is_some())
}

fn refuse_error_value(ahead: &[u8], rows: &Rows) -> Result<()> {
    error_value(ahead).map_or(Ok(()), |value| Err(rows.not_a_cell(value.as_bytes())))
}

/// Passes the lines above the first row of cells.
fn read_titles(parse: &mut Parse<'_>) -> Result<Layout> {
    let mut titles: Vec<Title> = Vec::new();
    let mistake = |titles: &[Title], width| titles.iter().find_map(|t| t.as_mistaken_row(width));
    while next_line(parse, &Rows::default())? {
        let location = parse.input.location();
        let line = Line::new(parse.input.peek_line(), location);
        // Rows with names look like titles, but they line up with the header above them.
        let indexed = titles.last().is_some_and(|header| header.implies_index(&line));
        match line.title().filter(|_| !indexed) {
            Some(_) if titles.len() == TITLE_ROWS => {
                let cause = format!("more than {TITLE_ROWS} title rows stand above the matrix");
                return Err(mistake(&titles, None).unwrap_or(Error::limit(cause)));
            }
            Some(title) => titles.push(title),
            None if line.fields.is_empty() => {}
            None => {
                let Line { separator, margin, ref fields, .. } = line;
                mistake(&titles, Some(fields.len())).map_or(Ok(()), Err)?;
                let skipped = titles.iter().map(|t| Warning::TitleRow { line: t.location.line });
                parse.notes.warnings.extend(skipped.chain(indexed.then_some(Warning::IndexColumn)));
                let tabbed = separator == Separator::Byte(b'\t')
                    || separator == Separator::Blanks && fields.len() == 1;
                let indentation = tabbed.then_some(location.column);
                return Ok(Layout {
                    separator,
                    margin,
                    indexed,
                    index_is_cells: indexed,
                    indentation,
                });
            }
        }
        parse.input.skip_while(|byte| !is_line_end(byte));
    }
    Err(mistake(&titles, None).unwrap_or(Error::malformed("the matrix is empty below its title")))
}

fn read_digits(Parse { input, canvas, .. }: &mut Parse<'_>, rows: &mut Rows) -> Result<()> {
    while let Some(digit @ (b'0' | b'1')) = input.peek() {
        rows.push(digit == b'1', canvas)?;
        input.consume(1);
    }
    input.skip_blanks();
    if input.at_line_end() { Ok(()) } else { Err(input.unexpected("0 or 1")) }
}

/// Reads a line of fields. A line of separators alone is no row.
fn read_fields(
    Parse { input, canvas, .. }: &mut Parse<'_>,
    layout: &mut Layout,
    rows: &mut Rows,
) -> Result<()> {
    let separator = layout.separator;
    let ends = |byte| separator.ends(byte) || byte == b'#';
    let usual = if let Separator::Byte(byte) = separator { byte } else { b' ' };
    let (mut empty, mut margin, mut index) = (0, layout.margin, layout.indexed);
    loop {
        if empty == margin && !index {
            rows.read_plain(input, usual, canvas)?;
            if rows.column > 0 {
                (empty, margin) = (0, 0);
            }
        }
        input.skip_while(|byte| is_blank(byte) && separator != Separator::Byte(byte));
        if input.peek().is_none_or(|byte| is_line_end(byte) || byte == b'#') {
            refuse_error_value(input.window(16), rows)?;
            input.skip_while(|byte| !is_line_end(byte));
            return Ok(());
        }
        let field = peek_value(input, ends);
        let length = field.len();
        if value::unquoted(field).is_empty() {
            empty += 1;
            input.consume(length);
        } else if empty > margin {
            return Err(rows.not_a_cell(b""));
        } else if empty < margin {
            return Err(Error::malformed(
                "the first row starts with an empty value; remove it if it is a header, or write 0",
            ));
        } else if std::mem::take(&mut index) {
            layout.index_is_cells &= value::cell(field).is_some();
            (empty, margin) = (0, 0);
            input.consume(length);
        } else {
            (empty, margin) = (0, 0);
            rows.read_value(input, ends, canvas)?;
        }
        input.eat(usual);
    }
}
