//! The state that every format's `read` function works on.

use super::canvas::Canvas;
use super::input::Input;
use super::notes::{MarkedLine, Notes};
use crate::b0::{B0, LITERAL_B0};
use crate::error::{Error, Location, Result};
use crate::format::Format;
use crate::limits::LOOK_AHEAD;

/// What a format's parser works on.
pub(crate) struct Parser<'a> {
    pub(crate) input: Input<'a>,
    pub(crate) notes: Notes,
    pub(crate) canvas: Canvas<'a>,
    /// How many bytes are used to detect the format: the comments at the top, the next line, and
    /// [`LOOK_AHEAD`] more.
    pub(crate) sample_len: usize,
    /// A format without a signature sets this when it finds something typical of itself in the
    /// text.
    pub(crate) is_recognised: bool,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(input: Input<'a>, canvas: Canvas<'a>) -> Self {
        Self {
            input,
            notes: Notes::new(canvas.memory_limit()),
            canvas,
            sample_len: LOOK_AHEAD,
            is_recognised: false,
        }
    }

    /// A parser of `input` with the same settings, which drops its cells. It is for format
    /// detection.
    pub(crate) fn trial(&self, input: Input<'a>) -> Self {
        Self { sample_len: self.sample_len, ..Self::new(input, self.canvas.discarding()) }
    }

    /// For a text that is ambiguous: fails with `cause` unless the caller has named the format.
    pub(crate) fn require_named_format(
        &self,
        format: Format,
        cause: impl Into<String>,
        location: Location,
    ) -> Result<()> {
        match self.canvas.overrides().format {
            Some(_) => Ok(()),
            None => Err(Error::ambiguous(cause, vec![format]).at(location)),
        }
    }

    /// Reads the `#` and `!` lines at the top, and the space after them.
    pub(crate) fn top_marked_lines(&mut self) -> Result<Vec<MarkedLine>> {
        let mut lines = Vec::new();
        self.input.skip_space();
        while matches!(self.input.peek(), Some(b'#' | b'!')) {
            lines.push(self.notes.read_marked(&mut self.input)?);
            self.input.skip_space();
        }
        Ok(lines)
    }

    /// Reads the `#` and `!` lines at the top, and keeps them all as comments.
    pub(crate) fn read_top_comments(&mut self) -> Result<()> {
        self.top_marked_lines()?.iter().for_each(|marked| self.notes.keep(marked));
        Ok(())
    }

    /// Keeps a marked line of one of Golly's formats as a comment, unless it says how to apply B0.
    pub(crate) fn keep_golly_comment(&mut self, marked: &MarkedLine) {
        match marked.mark == b'#' && marked.text == LITERAL_B0 {
            true => self.canvas.declared.b0 = B0::Literal,
            false => self.notes.keep(marked),
        }
    }

    /// Skips space, and hands each `#` line to `take`. Returns whether anything else follows.
    pub(crate) fn next_data(
        &mut self,
        mut take: impl FnMut(&mut Self, &MarkedLine) -> Result<()>,
    ) -> Result<bool> {
        self.input.skip_space();
        while self.input.peek() == Some(b'#') {
            let marked = self.notes.read_marked(&mut self.input)?;
            take(self, &marked)?;
            self.input.skip_space();
        }
        Ok(self.input.peek().is_some())
    }

    /// Like [`next_data`](Self::next_data), and keeps every `#` line as a comment.
    pub(crate) fn skip_comments(&mut self) -> Result<bool> {
        self.next_data(|parser, marked| {
            parser.notes.keep(marked);
            Ok(())
        })
    }
}
