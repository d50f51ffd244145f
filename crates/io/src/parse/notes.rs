//! The comments and warnings that gather while a file is read.

use bitlife_core::Rule;

use super::input::Input;
use crate::comment::{printable, split_tag};
use crate::limits::{COMMENT_BYTES, COMMENT_LINES};
use crate::{Comment, Error, Location, Result, Warning};

#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) comments: Vec<Comment>,
    pub(crate) warnings: Vec<Warning>,
    bytes: usize,
    lines: usize,
}

/// A line that starts with `#` or `!`: a comment, or a directive in some format.
pub(crate) struct Remark {
    pub(crate) location: Location,
    pub(crate) mark: u8,
    /// What follows the mark.
    pub(crate) text: String,
}

/// What stands above the first line that is neither blank nor a remark.
#[derive(Default)]
pub(crate) struct Preamble {
    pub(crate) remarks: Vec<Remark>,
    /// The blank lines below the last remark.
    pub(crate) blank_lines: u64,
}

impl Notes {
    /// Reads the rest of the line as a comment's text.
    pub(crate) fn text(&mut self, input: &mut Input<'_>) -> Result<String> {
        let location = input.location();
        let line = printable(&input.take_line()?);
        self.count(&line).map_err(|error| error.at(location))?;
        Ok(line)
    }

    /// Reads the remark whose mark comes next, but not the end of its line.
    pub(crate) fn remark(&mut self, input: &mut Input<'_>) -> Result<Remark> {
        let (location, mark) = (input.location(), input.peek().unwrap_or_default());
        input.consume(1);
        Ok(Remark { location, mark, text: self.text(input)? })
    }

    /// Reads and keeps the comment whose mark comes next.
    pub(crate) fn read_comment(&mut self, input: &mut Input<'_>) -> Result<()> {
        let remark = self.remark(input)?;
        self.keep(&remark);
        Ok(())
    }

    pub(crate) fn keep(&mut self, remark: &Remark) {
        self.comments.push(match remark.mark {
            b'#' => Comment::from_tagged(&remark.text),
            _ => Comment::from_labelled(&remark.text),
        });
    }

    /// Takes a directive that may recur without end off the count of comments.
    pub(crate) fn forget(&mut self, remark: &Remark) {
        self.bytes -= remark.text.len();
        self.lines -= 1;
    }

    /// Counts a line of comment against the limits.
    pub(crate) fn count(&mut self, line: &str) -> Result<()> {
        self.bytes += line.len();
        self.lines += 1;
        if self.bytes > COMMENT_BYTES || self.lines > COMMENT_LINES {
            return Err(Error::limit(format!(
                "the comments are over the limit of {COMMENT_BYTES} bytes or {COMMENT_LINES} lines"
            )));
        }
        Ok(())
    }
}

impl Remark {
    /// The letter and the trimmed text of a line such as `#P 3 4`.
    pub(crate) fn tag(&self) -> Option<(char, &str)> {
        split_tag(&self.text).filter(|_| self.mark == b'#').map(|(tag, text)| (tag, text.trim()))
    }

    /// The rule on a `#R` or `#r` line. Old RLE files have coordinates there, which are no rule.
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

    /// The version on a line such as `#Life 1.06`.
    pub(crate) fn life_version(&self) -> Option<&str> {
        let (word, version) = self.text.trim_start().split_at_checked(4)?;
        let version = version.trim();
        let numeric = version.starts_with("1.0") && !version.contains(' ');
        (self.mark == b'#' && word.eq_ignore_ascii_case("life") && numeric).then_some(version)
    }
}
