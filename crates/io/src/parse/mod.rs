//! What every format's parser is built from. Bytes pass from an [`Input`] through the parser, which
//! draws with a [`Pen`](pen::Pen) on a [`Canvas`], which places the cells and hands them to the
//! [`Sink`](crate::Sink).

pub(crate) mod canvas;
pub(crate) mod input;
pub(crate) mod notes;
pub(crate) mod outline;
pub(crate) mod pen;
pub(crate) mod placement;
mod spool;
pub(crate) mod states;

use self::canvas::Canvas;
use self::input::Input;
use self::notes::{Notes, Remark};
use crate::Result;

/// What a format's parser works on.
pub(crate) struct Parse<'a> {
    pub(crate) input: Input<'a>,
    pub(crate) notes: Notes,
    pub(crate) canvas: Canvas<'a>,
}

impl Parse<'_> {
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
