//! Rows in brackets.

use super::fields::split;
use super::object;
use super::tokens::{self, Token};
use crate::formats::coordinates::axes;
use crate::parse::Parse;
use crate::parse::canvas::Canvas;
use crate::parse::heading::{Heading, Kind, Size, take_rule};
use crate::parse::input::Input;
use crate::{Error, Location, Result, Warning};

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

/// Where the data starts in a line, after any label such as `int board[][] = ` or `np.array(`.
/// Brackets around nothing but words, as in `My board [draft]`, are prose.
pub(crate) fn start(line: &str) -> Option<usize> {
    let (at, _) = line.match_indices(['[', '(', '{']).find(|&(at, bracket)| {
        bracket == "{" || !line[..at].ends_with(|c: char| c.is_alphanumeric() || c == ']')
    })?;
    let inside = line[at + 1..].trim_start();
    let is_prose = inside.starts_with(char::is_alphabetic) && !inside.contains([',', ':', '(']);
    (!is_prose || inside.starts_with(['T', 't', 'F', 'f'])).then_some(at)
}

fn kind(line: &str) -> Kind {
    match line.trim_start() {
        text if text.starts_with(['#', '!']) => Kind::Comment,
        text if text.contains(char::is_alphabetic) && start(text).is_none() => Kind::Title,
        _ => Kind::Other,
    }
}

/// Whether brackets open before any other line without letters.
pub(crate) fn are_ahead(parse: &mut Parse<'_>) -> bool {
    let mut lines = parse.input.lines(0).take_while(|line| line.start < parse.sample);
    lines
        .find(|line| kind(&line.text) == Kind::Other)
        .is_some_and(|line| start(&line.text).is_some())
}

/// Reads a whole file into `rows`, and returns the size if it states one.
pub(crate) fn read(parse: &mut Parse<'_>, rows: &mut dyn Rows) -> Result<Option<Size>> {
    let heading = Heading::read(parse, |_, line| kind(line), |_| true)?;
    heading.warn_of_titles(parse);
    if let Some(names) = heading.names().map(split).find(|names| axes(names).is_some()) {
        rows.name(&names);
    }
    parse.input.skip_space();
    let label = parse.input.peek_line().utf8_chunks().next().and_then(|line| start(line.valid()));
    let label = label.ok_or_else(|| parse.input.unexpected("a bracket"))?;
    let is_call = parse.input.window(label).contains(&b'(');
    parse.input.consume(label);
    let size = match object::is_next(&mut parse.input) {
        true => object::read(parse, rows)?,
        false => read_list(parse, rows).map(|()| None)?,
    };
    // The rest of a call, such as `, dtype=int8)`.
    parse.input.skip_space();
    let line = parse.input.peek_line().split(|&byte| byte == b'[').next().unwrap_or_default();
    let rest = line
        .split_inclusive(|&byte| byte == b')')
        .take_while(|part| is_call && !part.starts_with(b"."));
    let rest = rest.map(<[u8]>::len).sum();
    parse.input.consume(rest);
    parse.input.eat(b';');
    while parse.skip_comments()? {
        let (location, line) = (parse.input.location(), parse.notes.text(&mut parse.input)?);
        if kind(&line) == Kind::Other || line.starts_with('.') {
            return Err(
                Error::malformed("more brackets, values or calls follow the cells").at(location)
            );
        }
        take_rule(parse, &line)?;
        parse.notes.warnings.push(Warning::IgnoredText { line: location.line });
    }
    Ok(size.or(heading.size))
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
