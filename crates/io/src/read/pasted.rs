//! What a pattern brings along from a forum or a chat: `[code]` tags, a code fence, "Code: Select all".

use super::warning::Warning;
use crate::error::{Error, Result};
use crate::limits::PASTED_BYTES;
use crate::parse::heading::take_rule;
use crate::parse::input::is_line_end;
use crate::parse::parser::Parse;

/// Where the pattern starts in a line that has an opening mark, and the mark that closes it.
fn opening(line: &[u8]) -> Option<(usize, Option<&'static [u8]>)> {
    let indent = find(line, b"[code]").unwrap_or(line.len() - line.trim_ascii_start().len());
    let line = &line[indent..];
    let starts =
        |mark: &[u8]| line.get(..mark.len()).is_some_and(|it| it.eq_ignore_ascii_case(mark));
    if starts(b"[code]") || starts(b"[code=") {
        Some((indent + find(line, b"]")? + 1, Some(b"[/code]")))
    } else if starts(b"```") {
        // A language may follow, or else the pattern itself.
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

/// If there is an opening mark in the sample, cuts the input down to what the marks
/// enclose. Returns whether there was one.
pub(super) fn unwrap(parse: &mut Parse<'_>) -> Result<bool> {
    let sample = parse.sample;
    let first_mark = |text: &[u8]| {
        let mut next = 0;
        text.split(|&byte| is_line_end(byte)).find_map(|line| {
            let start = next;
            next += line.len() + 1;
            let is_comment = matches!(line.trim_ascii_start(), [b'#' | b'!', ..]);
            opening(line).filter(|_| !is_comment).map(|(end, closing)| (start, end, closing))
        })
    };
    if first_mark(parse.input.window(sample)).is_none() {
        return Ok(false);
    }
    parse.read_top_comments()?;
    let Some((prose, mark, closing)) = first_mark(parse.input.window(sample)) else {
        return Ok(false);
    };
    let titles = String::from_utf8_lossy(parse.input.window(prose)).into_owned();
    titles
        .lines()
        .filter(|line| line.starts_with("Rule"))
        .try_for_each(|line| take_rule(parse, line))?;
    let Parse { input, notes, .. } = parse;
    notes.warnings.extend((prose > 0).then_some(Warning::TitleRow { line: input.location().line }));
    input.consume_text(prose + mark);
    if input.peek_line().trim_ascii().is_empty() {
        input.skip_line();
    }
    let Some(closing) = closing else { return Ok(true) };
    let rest = input.window(PASTED_BYTES + 1);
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
