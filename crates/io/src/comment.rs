//! Comments, and the two ways in which formats mark a name and an author.

use std::io::Write;

use crate::error::{Error, Result};
use crate::limits::{COMMENT_BYTES, COMMENT_LINES};

/// One line of what a file says about its pattern.
///
/// Readers return single lines with no control characters but tabs. Writers accept any text:
/// they split it into lines and drop other control characters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Comment {
    /// The pattern's name.
    Name(String),
    /// Who found or made it.
    Author(String),
    /// Anything else.
    Text(String),
}

/// Longer comments are split, because Golly reads the rest of a line over 10,000 bytes as cells.
const WRITTEN_LINE_BYTES: usize = 8000;

/// The most memory that comments of this size take. There may be three copies at once: the line
/// that was read, the `Comment`, and a snapshot's header.
pub(crate) fn memory_of(bytes: usize, lines: usize) -> u64 {
    3 * bytes as u64 + 256 * lines as u64
}

impl Comment {
    /// The text, without the tag or label that marks a name or an author.
    pub fn text(&self) -> &str {
        match self {
            Self::Name(text) | Self::Author(text) | Self::Text(text) => text,
        }
    }

    /// The most memory that the comment takes while it is read or written.
    #[doc(hidden)]
    pub fn memory_needed(&self) -> u64 {
        memory_of(self.text().len(), 1)
    }

    /// Reads what follows the `#` of a line such as `#N name`, `#O author` or `#C text`.
    pub(crate) fn from_tagged(line: &str) -> Self {
        match split_tag(line) {
            Some(('N', name)) => Self::Name(name.trim_start().into()),
            Some(('O', author)) => Self::Author(author.trim_start().into()),
            Some(('C' | 'c', text)) => Self::Text(text.into()),
            Some(('D', text)) => Self::from_labelled(text),
            _ => Self::from_labelled(without_one_space(line)),
        }
    }

    /// Reads `Name: name`, `Author: author` or any text.
    pub(crate) fn from_labelled(line: &str) -> Self {
        match line.split_once(':') {
            Some((label, name)) if label.trim().eq_ignore_ascii_case("name") => {
                Self::Name(name.trim_start().into())
            }
            Some((label, author)) if label.trim().eq_ignore_ascii_case("author") => {
                Self::Author(author.trim_start().into())
            }
            _ => Self::Text(line.into()),
        }
    }

    /// The text as printable lines that are short enough for every reader to keep them as comments.
    pub(crate) fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for line in self.text().replace("\r\n", "\n").replace('\r', "\n").split('\n').map(printable)
        {
            let mut rest = line.as_str();
            while rest.len() > WRITTEN_LINE_BYTES {
                let cut = (0..=WRITTEN_LINE_BYTES).rfind(|&at| rest.is_char_boundary(at));
                let (start, tail) = rest.split_at(cut.unwrap_or(rest.len()));
                lines.push(start.into());
                rest = tail;
            }
            lines.push(rest.into());
        }
        lines
    }
}

/// Checks the limits on the comments as they would be written, so that the file can be read back.
pub(crate) fn check_limits(comments: &[Comment]) -> Result<()> {
    let lines = comments.iter().flat_map(Comment::lines);
    let (lines, bytes) = lines.fold((0, 0), |(lines, bytes), line| (lines + 1, bytes + line.len()));
    if bytes > COMMENT_BYTES || lines > COMMENT_LINES { Err(over_limits()) } else { Ok(()) }
}

pub(crate) fn over_limits() -> Error {
    Error::limit(format!(
        "the comments are over the limit of {COMMENT_BYTES} bytes or {COMMENT_LINES} lines"
    ))
}

/// Splits what follows a `#` into a one-letter tag and its text, unless it begins with a word.
pub(crate) fn split_tag(line: &str) -> Option<(char, &str)> {
    let tag = line.chars().next().filter(char::is_ascii_alphabetic)?;
    let rest = &line[1..];
    (!rest.starts_with(char::is_alphabetic)).then(|| (tag, without_one_space(rest)))
}

pub(crate) fn without_one_space(text: &str) -> &str {
    text.strip_prefix([' ', '\t']).unwrap_or(text)
}

/// The text without control characters, tabs aside, and without trailing space.
pub(crate) fn printable(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.trim_end().into();
    }
    let mut kept: String = text.chars().filter(|&c| c == '\t' || !c.is_control()).collect();
    kept.truncate(kept.trim_end().len());
    kept
}

/// Writes `#N name`, `#O author` and `#C text`.
pub(crate) fn write_tagged(out: &mut impl Write, comments: &[Comment]) -> Result<()> {
    write_marked(out, comments, "#", ["N ", "O ", "C "])
}

/// Writes `Name: name`, `Author: author` and bare text, each after `prefix`.
pub(crate) fn write_labelled(
    out: &mut impl Write,
    prefix: &str,
    comments: &[Comment],
) -> Result<()> {
    write_marked(out, comments, prefix, ["Name: ", "Author: ", ""])
}

fn write_marked(
    out: &mut impl Write,
    comments: &[Comment],
    prefix: &str,
    [name, author, text]: [&str; 3],
) -> Result<()> {
    for comment in comments {
        let mark = match comment {
            Comment::Name(_) => name,
            Comment::Author(_) => author,
            Comment::Text(_) => text,
        };
        for line in comment.lines() {
            writeln!(out, "{}", format!("{prefix}{mark}{line}").trim_end())?;
        }
    }
    Ok(())
}
