//! A file with rows in brackets: the text before and after them, and the list or object itself.

use super::axes::axes;
use super::fields::split;
use super::list::{Rows, read_list};
use super::object;
use crate::error::{Error, Result};
use crate::parse::heading::{Heading, Kind, Size, take_rule};
use crate::parse::parser::Parse;
use crate::read::warning::Warning;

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
