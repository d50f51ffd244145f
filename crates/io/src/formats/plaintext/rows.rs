//! One line of a picture.

use super::alphabet::{self, Alphabet};
use crate::error::{Error, Result};
use crate::parse::canvas::Canvas;
use crate::parse::input::Input;
use crate::parse::packer::RowPacker;
use crate::parse::parser::Parser;

/// What the blanks in a picture mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Spacing {
    /// Blanks only indent the rows.
    #[default]
    Packed,
    /// One blank separates neighbouring cells.
    Spaced,
    /// Blanks are the dead cells.
    Blank,
}

pub(crate) struct RowReader {
    pub(crate) alphabet: Alphabet,
    spacing: Spacing,
}

impl RowReader {
    pub(crate) fn new(spacing: Spacing, alive: Option<char>) -> Self {
        Self { alphabet: Alphabet::new(alive), spacing }
    }

    /// Checks that a row starts at the margin. If blanks are cells any indentation is allowed,
    /// except with a tab, whose width is unknown.
    pub(crate) fn check_indent(&self, indent: u64, margin: u64, has_tab: bool) -> Result<()> {
        if indent == margin || self.spacing == Spacing::Blank && !has_tab {
            return Ok(());
        }
        Err(self.stray_blank("the rows are indented unevenly"))
    }

    fn stray_blank(&self, cause: &str) -> Error {
        match (self.alphabet.dead.unwrap_or('.'), self.alphabet.alive) {
            (dead, None) => alphabet::undecided(dead, ' '),
            (dead, _) => Error::malformed(format!("{cause}; write dead cells as \"{dead}\"")),
        }
    }

    /// Reads from a row's first cell to the end of its line, and returns the number of trailing
    /// blanks.
    pub(crate) fn read_row(
        &mut self,
        Parser { input, canvas, .. }: &mut Parser<'_>,
        packer: &mut RowPacker,
    ) -> Result<u64> {
        loop {
            let location = input.location();
            let (symbol, bytes) = input.peek_char();
            let alive = self.alphabet.is_alive(symbol).map_err(|error| error.at(location))?;
            packer
                .cell(alive.ok_or_else(|| input.unexpected(&self.alphabet.describe()))?, canvas)?;
            input.consume(bytes);
            if self.spacing != Spacing::Spaced {
                self.read_ascii(input, packer, canvas)?;
            }
            while let (selector, bytes) = input.peek_char()
                && alphabet::is_selector(selector)
            {
                input.consume(bytes);
            }

            let (location, has_tab) = (input.location(), input.peek() == Some(b'\t'));
            match (input.skip_blanks(), self.spacing) {
                (blanks, _) if input.at_line_end() => return Ok(blanks),
                (0, Spacing::Packed | Spacing::Blank) | (1, Spacing::Spaced) => {}
                (blanks, Spacing::Blank) if !has_tab => packer.run(false, blanks, canvas)?,
                (_, Spacing::Packed) => {
                    return Err(self.stray_blank("a row has a space in it").at(location));
                }
                _ => return Err(self.stray_blank("a row is spaced unevenly").at(location)),
            }
        }
    }

    /// The fast path: reads cells that are ASCII characters, up to the end of the buffer.
    fn read_ascii(
        &self,
        input: &mut Input<'_>,
        packer: &mut RowPacker,
        canvas: &mut Canvas<'_>,
    ) -> Result<()> {
        let code = |symbol: Option<char>| symbol.filter(char::is_ascii).map_or(u32::MAX, u32::from);
        let (dead, alive, text) =
            (code(self.alphabet.dead), code(self.alphabet.alive), input.look_ahead(1));
        let count = packer.pack_with(canvas, |partial, words| {
            let codes = text.iter().map(|&byte| u32::from(byte));
            let cells = codes.take_while(|&code| (code == dead) | (code == alive));
            cells.map(|code| partial.push((code == alive).into(), 1, words)).count()
        })?;
        input.consume(count);
        Ok(())
    }
}
