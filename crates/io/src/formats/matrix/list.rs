//! A list of rows in brackets.

use crate::error::{Error, Location, Result};
use crate::parse::canvas::Canvas;
use crate::parse::input::Input;
use crate::parse::parser::Parser;
use crate::parse::tokens::{self, Token};

/// A part of a row.
pub(crate) enum Item<'a> {
    /// The row has a different kind of bracket than its list, as in `[(1, 2)]`, which suggests a
    /// point. This comes before the row's values.
    Tuple,
    /// A key, which may be empty, and a value.
    Value(&'a str, &'a str),
    /// The whole row as a string.
    Text(&'a str),
}

/// Receives the rows, and interprets them: as rows of a matrix, or as the coordinates of one cell
/// each.
pub(crate) trait RowSink {
    /// An optional fast path. It consumes single digits that are each followed by the separator,
    /// which is all of a typical row but its last value.
    fn read_digits(&mut self, _: &mut Input<'_>, _: u8, _: &mut Canvas<'_>) -> Result<()> {
        Ok(())
    }
    /// Takes the names of the axes from a line above the brackets.
    fn name(&mut self, _: &[&[u8]]) {}
    fn add(&mut self, item: Item<'_>, canvas: &mut Canvas<'_>) -> Result<()>;
    fn end_row(&mut self, location: Location, canvas: &mut Canvas<'_>) -> Result<()>;
}

/// Reads a list of rows, a list of strings, or a sequence of bracketed rows. The input must be at
/// an opening bracket.
pub(super) fn read_list(
    Parser { input, canvas, .. }: &mut Parser<'_>,
    rows: &mut dyn RowSink,
) -> Result<()> {
    let (mut open, mut key, mut row_depth, mut is_in_row) =
        (Vec::new(), String::new(), None, false);
    loop {
        if is_in_row && key.is_empty() && input.eat(b',') {
            input.skip_blanks();
            rows.read_digits(input, b',', canvas)?;
            input.skip_space();
            (input.peek() == Some(b','))
                .then(|| rows.add(Item::Value("", ""), canvas))
                .transpose()?;
        }
        let (location, token) = tokens::next(input)?;
        let ends_row = matches!(token, Token::Close(_)) || token == Token::Break && open == b"[";
        let was_in_row = ends_row && std::mem::take(&mut is_in_row);
        if was_in_row {
            rows.end_row(location, canvas).map_err(|error| error.at(location))?;
        }
        let error_here = |cause: &str| Err(Error::malformed(cause).at(location));
        match token {
            Token::Open(_) if is_in_row || open.len() == 2 => {
                return error_here("there are more than two dimensions");
            }
            Token::Open(bracket) => open.push(bracket),
            Token::Close(bracket) if open.pop() != Some(bracket) => {
                return error_here("the brackets do not match");
            }
            Token::Close(bracket) if open.is_empty() => {
                let next = input.peek_up_to(64).iter().find(|byte| !b" \t\r\n,".contains(byte));
                if row_depth != Some(1) || next != Some(&bracket) {
                    return Ok(());
                }
            }
            Token::Close(_) if !was_in_row => return error_here("a row of the matrix is empty"),
            Token::Close(_) | Token::Break => {}
            Token::Key(name) => key = name,
            // The name of a constructor, as in `Point(1, 0)`.
            Token::Word(name)
                if !is_in_row
                    && name.starts_with(char::is_alphabetic)
                    && matches!(input.peek(), Some(b'(' | b'[')) => {}
            Token::String(row)
                if open.len() == 1 && !is_in_row && key.is_empty() && row_depth.is_none() =>
            {
                let added = rows
                    .add(Item::Text(&row), canvas)
                    .and_then(|()| rows.end_row(location, canvas));
                added.map_err(|error| error.at(location))?;
            }
            _ if *row_depth.get_or_insert(open.len()) != open.len() => {
                return error_here("expected a row in brackets");
            }
            Token::String(text) | Token::Word(text) => {
                if !std::mem::replace(&mut is_in_row, true)
                    && !matches!(open[..], [b'['] | [b'[', b'['] | [b'(', b'('] | [b'{', b'{'])
                {
                    rows.add(Item::Tuple, canvas)?;
                }
                rows.add(Item::Value(&std::mem::take(&mut key), &text), canvas)
                    .map_err(|error| error.at(location))?;
            }
        }
    }
}
