//! The state that every format's `read` function works on.

use super::canvas::Canvas;
use super::input::Input;
use super::notes::{Notes, Remark};
use crate::b0::{B0, LITERAL_B0};
use crate::error::{Error, Location, Result};
use crate::format::Format;
use crate::limits::LOOK_AHEAD;

/// What a format's parser works on.
pub(crate) struct Parse<'a> {
    pub(crate) input: Input<'a>,
    pub(crate) notes: Notes,
    pub(crate) canvas: Canvas<'a>,
    /// The bytes that tell the format: the comments at the top, the next line, and [`LOOK_AHEAD`] more.
    pub(crate) sample: usize,
    /// A parser of a format without a signature sets this once the text has what marks that format.
    pub(crate) is_recognised: bool,
}

impl<'a> Parse<'a> {
    pub(crate) fn new(input: Input<'a>, canvas: Canvas<'a>) -> Self {
        Self {
            input,
            notes: Notes::new(canvas.memory_limit()),
            canvas,
            sample: LOOK_AHEAD,
            is_recognised: false,
        }
    }

    /// A parse of `input` with the same settings, whose cells go nowhere.
    pub(crate) fn trial(&self, input: Input<'a>) -> Self {
        Self { sample: self.sample, ..Self::new(input, self.canvas.discarding()) }
    }

    /// Goes on with one of several readings only if the caller has named the format.
    pub(crate) fn assume(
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
    pub(crate) fn top_remarks(&mut self) -> Result<Vec<Remark>> {
        let mut remarks = Vec::new();
        self.input.skip_space();
        while matches!(self.input.peek(), Some(b'#' | b'!')) {
            remarks.push(self.notes.remark(&mut self.input)?);
            self.input.skip_space();
        }
        Ok(remarks)
    }

    /// Reads the `#` and `!` lines at the top, and keeps them all as comments.
    pub(crate) fn read_top_comments(&mut self) -> Result<()> {
        self.top_remarks()?.iter().for_each(|remark| self.notes.keep(remark));
        Ok(())
    }

    /// Keeps a remark of one of Golly's formats as a comment, unless it says how to apply B0.
    pub(crate) fn keep_remark(&mut self, remark: &Remark) {
        match remark.mark == b'#' && remark.text == LITERAL_B0 {
            true => self.canvas.declared.b0 = B0::Literal,
            false => self.notes.keep(remark),
        }
    }

    /// Passes space and `#` lines, which go to `take`, and returns whether anything else follows.
    pub(crate) fn next_data(
        &mut self,
        mut take: impl FnMut(&mut Self, &Remark) -> Result<()>,
    ) -> Result<bool> {
        self.input.skip_space();
        while self.input.peek() == Some(b'#') {
            let remark = self.notes.remark(&mut self.input)?;
            take(self, &remark)?;
            self.input.skip_space();
        }
        Ok(self.input.peek().is_some())
    }

    /// The same, where every `#` line is a comment.
    pub(crate) fn skip_comments(&mut self) -> Result<bool> {
        self.next_data(|parse, remark| {
            parse.notes.keep(remark);
            Ok(())
        })
    }
}
