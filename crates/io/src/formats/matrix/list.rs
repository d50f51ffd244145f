//! A list of rows in brackets.

use crate::error::{Error, Location, Result};
use crate::parse::canvas::Canvas;
use crate::parse::input::Input;
use crate::parse::parser::Parse;
use crate::parse::tokens::{self, Token};

/// A part of a row.
pub(crate) enum Item<'a> {
    /// The row is in another kind of bracket than its list, as a point would be. This comes first.
    Tuple,
    /// With its key, which may be empty.
    Value(&'a str, &'a str),
    /// The whole row as a string.
    Text(&'a str),
}

/// What the rows mean: those of a matrix, or a cell each.
pub(crate) trait Rows {
    /// May read the digits that each have a separator after them: all but the end of a usual row.
    fn read_plain(&mut self, _: &mut Input<'_>, _: u8, _: &mut Canvas<'_>) -> Result<()> {
        Ok(())
    }
    /// Takes the names of the axes from a line above the brackets.
    fn name(&mut self, _: &[&[u8]]) {}
    fn add(&mut self, item: Item<'_>, canvas: &mut Canvas<'_>) -> Result<()>;
    fn end_row(&mut self, location: Location, canvas: &mut Canvas<'_>) -> Result<()>;
}

/// Reads a list of rows or of strings, or rows that follow each other. A bracket comes next.
pub(super) fn read_list(
    Parse { input, canvas, .. }: &mut Parse<'_>,
    rows: &mut dyn Rows,
) -> Result<()> {
    let (mut open, mut key, mut row_depth, mut is_in_row) =
        (Vec::new(), String::new(), None, false);
    loop {
        if is_in_row && key.is_empty() && input.eat(b',') {
            input.skip_blanks();
            rows.read_plain(input, b',', canvas)?;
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
        let fault = |cause: &str| Err(Error::malformed(cause).at(location));
        match token {
            Token::Open(_) if is_in_row || open.len() == 2 => {
                return fault("there are more than two dimensions");
            }
            Token::Open(bracket) => open.push(bracket),
            Token::Close(bracket) if open.pop() != Some(bracket) => {
                return fault("the brackets do not match");
            }
            Token::Close(bracket) if open.is_empty() => {
                let next = input.window(64).iter().find(|byte| !b" \t\r\n,".contains(byte));
                if row_depth != Some(1) || next != Some(&bracket) {
                    return Ok(());
                }
            }
            Token::Close(_) if !was_in_row => return fault("a row of the matrix is empty"),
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
                return fault("expected a row in brackets");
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
