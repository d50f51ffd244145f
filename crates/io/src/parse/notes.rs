//! The comments and warnings that are collected while a file is read.

use bitlife_core::Rule;

use super::input::Input;
use crate::comment::{Comment, memory_of, over_limits, printable, split_tag};
use crate::error::{Error, Location, Result};
use crate::limits::{COMMENT_BYTES, COMMENT_LINES, RULE_BYTES};
use crate::read::warning::Warning;

/// The most bytes that a mark such as `#D Author: ` adds to a comment.
const MARK_BYTES: usize = 16;
/// The most lines of directives, such as `#R`, that a writer adds to the comments.
const DIRECTIVES: usize = 16;

/// Comments may always take this much memory, even under a lower limit.
const FREE_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) comments: Vec<Comment>,
    pub(crate) warnings: Vec<Warning>,
    bytes: usize,
    lines: usize,
    memory_limit: u64,
}

/// A line that starts with `#` or `!`: a comment, or a directive in some format.
pub(crate) struct MarkedLine {
    pub(crate) location: Location,
    pub(crate) mark: u8,
    /// What follows the mark.
    pub(crate) text: String,
}

impl Notes {
    pub(crate) fn new(memory_limit: u64) -> Self {
        Self { memory_limit: memory_limit.max(FREE_BYTES), ..Self::default() }
    }

    /// Reads the rest of the line as a comment's text.
    pub(crate) fn text(&mut self, input: &mut Input<'_>) -> Result<String> {
        let location = input.location();
        let line = printable(&input.take_line()?);
        self.count(line.len()).map_err(|error| error.at(location))?;
        Ok(line)
    }

    /// Reads the marked line that comes next, but not its line end.
    pub(crate) fn read_marked(&mut self, input: &mut Input<'_>) -> Result<MarkedLine> {
        let (location, mark) = (input.location(), input.peek().unwrap_or_default());
        input.consume(1);
        Ok(MarkedLine { location, mark, text: self.text(input)? })
    }

    /// Reads the marked line that comes next, and keeps it as a comment.
    pub(crate) fn read_comment(&mut self, input: &mut Input<'_>) -> Result<()> {
        let marked = self.read_marked(input)?;
        self.keep(&marked);
        Ok(())
    }

    pub(crate) fn keep(&mut self, marked: &MarkedLine) {
        self.comments.push(match marked.mark {
            b'#' => Comment::from_tagged(&marked.text),
            _ => Comment::from_labelled(&marked.text),
        });
    }

    /// Stops counting a line against the limits, for a directive that may occur any number of
    /// times.
    pub(crate) fn forget(&mut self, marked: &MarkedLine) {
        self.bytes -= marked.text.len();
        self.lines -= 1;
    }

    /// Counts a line of this length, and fails as soon as the comments are sure to pass their
    /// limits.
    pub(crate) fn count(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        self.lines += 1;
        let slack = MARK_BYTES * self.lines + RULE_BYTES * DIRECTIVES;
        if self.bytes > COMMENT_BYTES + slack || self.lines > COMMENT_LINES + DIRECTIVES {
            return Err(over_limits());
        }
        if memory_of(self.bytes, self.lines) > self.memory_limit {
            return Err(Error::limit(format!(
                "the comments pass the memory limit of {} bytes",
                self.memory_limit
            )));
        }
        Ok(())
    }
}

impl MarkedLine {
    /// Splits `line`, which must start with `#` or `!`, into its mark and its text.
    pub(crate) fn new(location: Location, line: &str) -> Self {
        Self { location, mark: line.as_bytes()[0], text: line[1..].into() }
    }

    /// Whether it starts a block of Life 1.05.
    pub(crate) fn is_block(&self) -> bool {
        matches!(self.tag(), Some(('P' | 'p', text)) if text.is_empty() || self.coordinates().is_some())
    }

    /// The letter and the trimmed text of a line such as `#P 3 4`.
    pub(crate) fn tag(&self) -> Option<(char, &str)> {
        split_tag(&self.text).filter(|_| self.mark == b'#').map(|(tag, text)| (tag, text.trim()))
    }

    /// The rule on a `#R` or `#r` line. Old RLE files have coordinates there instead, which give
    /// `None`.
    pub(crate) fn rule(&self) -> Option<&str> {
        let rest = self.text.strip_prefix(['R', 'r']).filter(|_| self.mark == b'#')?;
        let is_rule = match rest.starts_with([' ', '\t']) {
            true => self.coordinates().is_none(),
            // Without a space this may be a comment, such as `#Random`.
            false if rest.contains(' ') => false,
            false if rest.contains('/') => true,
            false => {
                let is_word = rest.bytes().all(|byte| byte.is_ascii_alphabetic());
                (!is_word || rest.starts_with("MAP")) && Rule::parse_with_grid(rest).is_ok()
            }
        };
        is_rule.then(|| rest.trim())
    }

    /// The two numbers after the tag.
    pub(crate) fn coordinates(&self) -> Option<(i64, i64)> {
        let mut numbers = self.tag()?.1.split([' ', '\t', ',']).filter(|part| !part.is_empty());
        let pair = (numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?);
        numbers.next().is_none().then_some(pair)
    }
}

/// The version in what follows the `#` of a line such as `#Life 1.06`.
pub(crate) fn life_version(marked: &str) -> Option<&str> {
    let (word, version) = marked.trim_start().split_at_checked(4)?;
    let version = version.trim();
    let numeric = version.starts_with("1.0") && !version.contains(' ');
    (word.eq_ignore_ascii_case("life") && numeric).then_some(version)
}
