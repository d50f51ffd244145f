//! What a pattern brings along from a forum or a chat: `[code]` tags, a code fence, "Code: Select all".

use crate::limits::PASTED_BYTES;
use crate::parse::input::{Input, is_line_end};
use crate::parse::notes::Notes;
use crate::{Error, Result, Warning};

/// A mark before a pattern.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    /// Where it ends in its line.
    end: usize,
    /// The mark after the pattern.
    closing: Option<&'static [u8]>,
}

fn find(text: &[u8], mark: &[u8]) -> Option<usize> {
    text.windows(mark.len()).position(|window| window.eq_ignore_ascii_case(mark))
}

impl Opening {
    /// The mark with which a line starts.
    pub(super) fn at_start(line: &[u8]) -> Option<Self> {
        let starts = |mark: &[u8]| {
            line.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark))
        };
        let (end, closing): (_, Option<&[u8]>) = if starts(b"[code]") || starts(b"[code=") {
            (find(line, b"]")? + 1, Some(b"[/code]"))
        } else if starts(b"```") {
            // A language may follow, or else the pattern itself.
            let is_language = line[3..].trim_ascii().iter().all(u8::is_ascii_alphabetic);
            (if is_language { line.len() } else { 3 }, Some(b"```"))
        } else if starts(b"code:") {
            (find(line, b"all").filter(|&at| at <= "code: \u{a0}select \u{a0}".len())? + 3, None)
        } else {
            return None;
        };
        Some(Self { end, closing })
    }

    /// The mark in a line of prose, which may lead up to a tag.
    pub(super) fn within(line: &[u8]) -> Option<Self> {
        let start = find(line, b"[code]").unwrap_or(line.len() - line.trim_ascii_start().len());
        Self::at_start(&line[start..]).map(|opening| Self { end: start + opening.end, ..opening })
    }

    /// Passes the mark, whose line comes next, and ends the input at the closing one.
    pub(super) fn enter(self, input: &mut Input<'_>, notes: &mut Notes) -> Result<()> {
        input.consume(self.end);
        if input.peek_line().trim_ascii().is_empty() {
            input.skip_while(|byte| !is_line_end(byte));
            input.end_line();
        }
        let Some(closing) = self.closing else { return Ok(()) };
        let rest = input.window(PASTED_BYTES + 1);
        if rest.len() > PASTED_BYTES {
            return Err(Error::limit(format!(
                "a text in code marks is over the limit of {PASTED_BYTES} bytes; remove the marks"
            )));
        }
        if let Some(end) = find(rest, closing) {
            let mut after = rest[end + closing.len()..].split(|&byte| is_line_end(byte));
            notes.warnings.extend(
                after.any(|line| Self::within(line).is_some()).then_some(Warning::MorePatterns),
            );
            input.end_after(end);
        }
        Ok(())
    }
}
