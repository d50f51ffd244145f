//! A matrix with one row on each line, as spreadsheets, pandas, R and `numpy.savetxt` write it.

use super::axes::axes;
use super::fields::{self, Separator, starts_comment};
use super::header::TableHeader;
use super::list::RowSink;
use super::rows::Matrix;
use crate::error::{Error, ErrorKind, Result};
use crate::format::Format;
use crate::formats::plaintext::alphabet::looks_dead;
use crate::limits::{LOOK_AHEAD, VALUE_BYTES};
use crate::parse::input::{Input, is_line_end};
use crate::parse::parser::Parser;
use crate::parse::preamble::sample;
use crate::read::warning::Warning;

struct Table {
    matrix: Matrix,
    separator: Separator,
    /// The number of fields before a row's cells. They are empty, except that the last may be an
    /// index.
    margin: usize,
    is_indexed: bool,
}

pub(crate) fn read(parser: &mut Parser<'_>) -> Result<Format> {
    // Two pairs are never a size: `1 1` is a row of cells, and `1 2` is a header of column numbers.
    let header = TableHeader::read(parser, |size| size != [1, 1])?;
    let (index, given) = (header.index_column(), parser.canvas.overrides().clone());
    let TableHeader { mut preamble, separator, first_row, names } = header;
    if let Some((_, location)) = preamble.size.take_if(|(size, _)| *size == [1, 2]) {
        preamble.titles.push((location, String::new()));
    }
    let (is_sheet, after_index) = (separator.suits_spreadsheet(), index.map_or(0, |at| at + 1));
    let sample = sample(&mut parser.input);
    // The sample may end just after a separator.
    let cut = usize::from(sample.len() == LOOK_AHEAD && !sample[LOOK_AHEAD - 1].is_ascii_digit());
    let lines = sample[..sample.len() - cut].split(|&byte| is_line_end(byte));
    let rows: Vec<_> = lines.map(|it| separator.split(it)).filter(|row| row.len() > 1).collect();
    let holds_cells =
        |at: usize| rows.iter().all(|row| row.get(at).is_some_and(|it| fields::cell(it).is_some()));
    let is_index_cells = rows.len() > 2 && index.is_some_and(holds_cells);

    // Only a spreadsheet may mark its cells with other characters. Otherwise the text is a picture.
    let mut matrix = Matrix::new(given.alive.filter(|_| is_sheet));
    let values: Vec<_> =
        rows.iter().flat_map(|row| row.iter().skip(after_index)).copied().collect();
    matrix.mark = mark(&values, given.alive).filter(|_| is_sheet);
    let is_cells = |field: &Vec<u8>| fields::is_value(field) || fields::is_mostly_digits(field);
    parser.is_recognised = (matrix.mark.is_some() || first_row.iter().any(is_cells))
        && (axes(&names).is_none()
            || names.iter().skip(after_index).filter(|it| !it.is_empty()).count() > 2)
        && (given.alive != Some('0') || is_sheet);
    if is_index_cells {
        return Err(Error::malformed("the index column holds cells; remove the header"));
    }
    let has_blanks = |title: &str| {
        title.trim().len() == 1 || fields::split(title).iter().skip(1).any(|it| it.is_empty())
    };
    for (location, _) in
        preamble.titles.iter().filter(|it| matrix.mark.is_some() && has_blanks(&it.1))
    {
        parser.require_named_format(
            Format::Csv,
            "this may be a title, or a row with a mistake; remove or correct it",
            *location,
        )?;
    }
    // A flattened board has numbered column names, and one row with all of the board's cells.
    let is_numbered =
        matches!(&names[..], [_, _, .., last] if last.last().is_some_and(u8::is_ascii_digit));
    let cells = names.len().saturating_sub(after_index) as u64;
    matrix.flattened = given.size.filter(|&(w, h)| is_numbered && w.checked_mul(h) == Some(cells));

    let empty = first_row.iter().take_while(|it| it.is_empty() && matrix.mark.is_none()).count();
    let (margin, is_indexed) = (after_index.max(empty), index.is_some());
    let matrix = Table { matrix, separator, margin, is_indexed }.read_rows(parser)?;
    if is_numbered && matrix.height == 1 && matrix.flattened.is_none() {
        return Err(Error::from(ErrorKind::Flattened { cells }).without_location());
    }
    matrix.finish(preamble.size, &mut parser.canvas)?;
    if preamble.size.is_some() {
        preamble.apply_generation(parser)?;
    }
    preamble.warn_of_titles(parser);
    parser.notes.warnings.extend(index.map(|_| Warning::IndexColumn));
    Ok(if preamble.size.is_some() { Format::Board } else { Format::Csv })
}

/// The character of the live cells, if `values` come from a sheet that leaves the dead ones blank.
fn mark(values: &[&[u8]], given: Option<char>) -> Option<char> {
    let mark = match values.iter().find(|value| !value.is_empty()) {
        Some(first) if fields::cell(first) != Some(true) => fields::symbol(first)?,
        _ => values.iter().any(|value| value.is_empty()).then_some('1')?,
    };
    let is_alive = mark == '1' || Some(mark) == given || !mark.is_numeric() && !looks_dead(mark);
    (is_alive && values.iter().all(|value| fields::cell(value) != Some(false))).then_some(mark)
}

impl Table {
    fn read_rows(mut self, parser: &mut Parser<'_>) -> Result<Matrix> {
        // `block` has the number of rows above the first blank line, and that line's location. It
        // is cleared if a later blank line breaks the pattern of equal blocks.
        let (mut block, mut gaps, mut last_row) = (None, 0, None);
        while parser.input.peek().is_some() {
            parser.input.skip_while(|byte| self.separator.pads(byte));
            let location = parser.input.location();
            let last = last_row.unwrap_or(location);
            if self.is_at_comment(&mut parser.input) {
                parser.notes.read_comment(&mut parser.input)?;
            } else if !parser.input.at_line_end() {
                let empty_lines = self.matrix.mark.map_or(0..0, |_| last.line + 1..location.line);
                for _ in empty_lines {
                    let cause = "the empty line above this one may or may not be a row of dead cells; give it separators, or remove it";
                    parser.require_named_format(Format::Csv, cause, location)?;
                    self.matrix.end_row(location, &mut parser.canvas)?;
                }
                self.read_fields(parser)?;
            }
            let Matrix { column, width, height, .. } = self.matrix;
            if column > 0 && location.line > last.line + 1 {
                gaps += 1;
                block = if gaps == 1 { Some((height, location)) } else { block };
                block = block.filter(|&(rows, _)| rows * gaps == height);
            }
            if (column, width) == (1, Some(1)) && location.column != last.column {
                return Err(Error::malformed("the indentation is uneven; write dead cells as 0"));
            } else if column > 0 {
                self.matrix.end_row(location, &mut parser.canvas)?;
                last_row = Some(location);
            }
            parser.input.end_line();
        }
        // Blocks of one row are only double spacing.
        let block = block.filter(|&(rows, _)| rows > 1 && rows * (gaps + 1) == self.matrix.height);
        let cause = "gaps cut the table into equal blocks, which may be several boards; keep one, or join them";
        block.map_or(Ok(()), |(_, location)| {
            parser.require_named_format(Format::Csv, cause, location)
        })?;
        Ok(self.matrix)
    }

    fn read_fields(&mut self, Parser { input, canvas, .. }: &mut Parser<'_>) -> Result<()> {
        let usual = if let Separator::Byte(byte) = self.separator { byte } else { b' ' };
        while let (Separator::Nothing, Some(digit @ (b'0' | b'1'))) = (self.separator, input.peek())
        {
            self.matrix.push(digit == b'1', canvas)?;
            input.consume(1);
        }
        let (mut margin, mut has_gap) = (self.margin, false);
        loop {
            if margin == 0 && !has_gap && self.separator != Separator::Nothing {
                self.matrix.read_digits(input, usual, canvas)?;
            }
            self.skip_padding(input);
            let ahead = input.peek_up_to(VALUE_BYTES + 1);
            let field = &ahead[..self.separator.field_length(ahead)];
            let (length, is_empty) = (field.len(), fields::unquoted(field).is_empty());
            if margin > 0 && (is_empty || margin == 1 && self.is_indexed) {
                margin -= 1;
            } else if is_empty && self.matrix.mark.is_none() {
                has_gap = true;
            } else if self.separator == Separator::Nothing {
                return Err(input.unexpected("0 or 1"));
            } else if margin > 0 {
                return Err(Error::malformed("the first row starts with an empty value; write 0"));
            } else {
                // An empty value is an error only if cells follow it.
                self.matrix.add_value(if has_gap { b"" } else { field }, canvas)?;
            }
            input.consume(length);
            self.skip_padding(input);
            if !input.eat(usual) && input.at_line_end() {
                return Ok(());
            }
        }
    }

    fn is_at_comment(&self, input: &mut Input<'_>) -> bool {
        self.matrix.mark != Some('#') && starts_comment(input.peek_up_to(16))
    }

    /// Skips the blanks around a field, and a comment after them.
    fn skip_padding(&self, input: &mut Input<'_>) {
        input.skip_while(|byte| self.separator.pads(byte));
        if self.is_at_comment(input) {
            input.skip_while(|byte| !is_line_end(byte));
        }
    }
}
