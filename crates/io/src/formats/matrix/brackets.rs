//! A file with rows in brackets: the text before and after them, and the list or object itself.

use super::axes::axes;
use super::fields::split;
use super::list::{RowSink, read_list};
use super::object;
use crate::error::{Error, Result};
use crate::parse::parser::Parser;
use crate::parse::preamble::{LineKind, Preamble, StatedSize, apply_rule_in_prose};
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

fn kind(line: &str) -> LineKind {
    match line.trim_start() {
        text if text.starts_with(['#', '!']) => LineKind::Comment,
        text if text.contains(char::is_alphabetic) && start(text).is_none() => LineKind::Title,
        _ => LineKind::Other,
    }
}

/// Whether the first line that is neither a comment nor a title has an opening bracket.
pub(crate) fn come_first(parser: &mut Parser<'_>) -> bool {
    let mut lines = parser.input.lines(0).take_while(|line| line.start < parser.sample_len);
    lines
        .find(|line| kind(&line.text) == LineKind::Other)
        .is_some_and(|line| start(&line.text).is_some())
}

/// Reads a whole file into `rows`, and returns the size if it states one.
pub(crate) fn read(parser: &mut Parser<'_>, rows: &mut dyn RowSink) -> Result<Option<StatedSize>> {
    let preamble = Preamble::read(parser, |_, line| kind(line), |_| true)?;
    preamble.warn_of_titles(parser);
    if let Some(names) = preamble.names().map(split).find(|names| axes(names).is_some()) {
        rows.name(&names);
    }
    parser.input.skip_space();
    let label = parser.input.peek_line().utf8_chunks().next().and_then(|line| start(line.valid()));
    let label = label.ok_or_else(|| parser.input.unexpected("a bracket"))?;
    let is_call = parser.input.peek_up_to(label).contains(&b'(');
    parser.input.consume(label);
    let size = match object::is_next(&mut parser.input) {
        true => object::read(parser, rows)?,
        false => read_list(parser, rows).map(|()| None)?,
    };
    // The rest of a call, such as `, dtype=int8)`.
    parser.input.skip_space();
    let line = parser.input.peek_line().split(|&byte| byte == b'[').next().unwrap_or_default();
    let rest = line
        .split_inclusive(|&byte| byte == b')')
        .take_while(|part| is_call && !part.starts_with(b"."));
    let rest = rest.map(<[u8]>::len).sum();
    parser.input.consume(rest);
    parser.input.eat(b';');
    while parser.skip_comments()? {
        let (location, line) = (parser.input.location(), parser.notes.text(&mut parser.input)?);
        if kind(&line) == LineKind::Other || line.starts_with('.') {
            return Err(
                Error::malformed("more brackets, values or calls follow the cells").at(location)
            );
        }
        apply_rule_in_prose(parser, &line)?;
        parser.notes.warnings.push(Warning::IgnoredText { line: location.line });
    }
    Ok(size.or(preamble.size))
}
