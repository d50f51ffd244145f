//! Stripping the markup that comes with a pattern copied from a forum or a chat: `[code]` tags, a
//! code fence, or "Code: Select all".

use super::warning::Warning;
use crate::error::{Error, Result};
use crate::limits::PASTED_BYTES;
use crate::parse::input::is_line_end;
use crate::parse::parser::Parser;
use crate::parse::preamble::apply_rule_in_prose;

/// If the line has an opening mark, returns the offset after it, and the mark that closes it.
fn opening(line: &[u8]) -> Option<(usize, Option<&'static [u8]>)> {
    let indent = find(line, b"[code]").unwrap_or(line.len() - line.trim_ascii_start().len());
    let line = &line[indent..];
    let starts =
        |mark: &[u8]| line.get(..mark.len()).is_some_and(|it| it.eq_ignore_ascii_case(mark));
    if starts(b"[code]") || starts(b"[code=") {
        Some((indent + find(line, b"]")? + 1, Some(b"[/code]")))
    } else if starts(b"```") {
        // The fence is followed by the name of a language, or by the pattern itself.
        let is_language = line[3..].trim_ascii().iter().all(u8::is_ascii_alphabetic);
        Some((indent + if is_language { line.len() } else { 3 }, Some(b"```")))
    } else if starts(b"code:") {
        let all = find(line, b"all").filter(|&at| at <= "code: \u{a0}select \u{a0}".len())?;
        Some((indent + all + 3, None))
    } else {
        None
    }
}

fn find(text: &[u8], mark: &[u8]) -> Option<usize> {
    text.windows(mark.len()).position(|window| window.eq_ignore_ascii_case(mark))
}

/// If the sample has an opening mark, limits the input to the text between the marks. Returns
/// whether it had one.
pub(super) fn strip_marks(parser: &mut Parser<'_>) -> Result<bool> {
    let sample_len = parser.sample_len;
    let first_mark = |text: &[u8]| {
        let mut next = 0;
        text.split(|&byte| is_line_end(byte)).find_map(|line| {
            let start = next;
            next += line.len() + 1;
            let is_comment = matches!(line.trim_ascii_start(), [b'#' | b'!', ..]);
            opening(line).filter(|_| !is_comment).map(|(end, closing)| (start, end, closing))
        })
    };
    if first_mark(parser.input.peek_up_to(sample_len)).is_none() {
        return Ok(false);
    }
    parser.read_top_comments()?;
    let Some((prose, mark, closing)) = first_mark(parser.input.peek_up_to(sample_len)) else {
        return Ok(false);
    };
    let titles = String::from_utf8_lossy(parser.input.peek_up_to(prose)).into_owned();
    titles
        .lines()
        .filter(|line| line.starts_with("Rule"))
        .try_for_each(|line| apply_rule_in_prose(parser, line))?;
    let Parser { input, notes, .. } = parser;
    notes.warnings.extend((prose > 0).then_some(Warning::TitleRow { line: input.location().line }));
    input.consume_text(prose + mark);
    if input.peek_line().trim_ascii().is_empty() {
        input.skip_line();
    }
    let Some(closing) = closing else { return Ok(true) };
    let rest = input.peek_up_to(PASTED_BYTES + 1);
    if rest.len() > PASTED_BYTES {
        return Err(Error::limit(format!(
            "a text in code marks is over the limit of {PASTED_BYTES} bytes; remove the marks"
        )));
    }
    if let Some(end) = find(rest, closing) {
        notes
            .warnings
            .extend(first_mark(&rest[end + closing.len()..]).map(|_| Warning::MorePatterns));
        input.end_after(end);
    }
    Ok(true)
}
