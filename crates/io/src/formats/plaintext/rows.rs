//! One line of a picture.

use super::alphabet::{self, Alphabet};
use crate::error::{Error, Result};
use crate::parse::canvas::Canvas;
use crate::parse::input::Input;
use crate::parse::parser::Parse;
use crate::parse::pen::Pen;

/// What the blanks in a picture are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Spacing {
    /// Only a margin.
    #[default]
    Packed,
    /// One stands between each two cells.
    Spaced,
    /// They are the dead cells.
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

    /// Where blanks are cells any indentation will do, unless it has a tab, whose width is unknown.
    pub(crate) fn check_indent(&self, indent: u64, margin: u64, has_tab: bool) -> Result<()> {
        if indent == margin || self.spacing == Spacing::Blank && !has_tab {
            return Ok(());
        }
        Err(self.stray_blank("the rows are indented unevenly"))
    }

    fn stray_blank(&self, fault: &str) -> Error {
        match (self.alphabet.dead.unwrap_or('.'), self.alphabet.alive) {
            (dead, None) => alphabet::undecided(dead, ' '),
            (dead, _) => Error::malformed(format!("{fault}; write dead cells as \"{dead}\"")),
        }
    }

    /// Reads from a row's first cell to the end of its line, and returns the blanks after its last.
    pub(crate) fn read_row(
        &mut self,
        Parse { input, canvas, .. }: &mut Parse<'_>,
        pen: &mut Pen,
    ) -> Result<u64> {
        loop {
            let location = input.location();
            let (symbol, bytes) = input.peek_char();
            let alive = self.alphabet.is_alive(symbol).map_err(|error| error.at(location))?;
            pen.cell(alive.ok_or_else(|| input.unexpected(&self.alphabet.describe()))?, canvas)?;
            input.consume(bytes);
            if self.spacing != Spacing::Spaced {
                self.read_ascii(input, pen, canvas)?;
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
                (blanks, Spacing::Blank) if !has_tab => pen.run(false, blanks, canvas)?,
                (_, Spacing::Packed) => {
                    return Err(self.stray_blank("a row has a space in it").at(location));
                }
                _ => return Err(self.stray_blank("a row is spaced unevenly").at(location)),
            }
        }
    }

    /// Reads the cells that are one byte each, as far as the buffer goes: nearly all of a usual row.
    fn read_ascii(
        &self,
        input: &mut Input<'_>,
        pen: &mut Pen,
        canvas: &mut Canvas<'_>,
    ) -> Result<()> {
        let code = |symbol: Option<char>| symbol.filter(char::is_ascii).map_or(u32::MAX, u32::from);
        let (dead, alive, text) =
            (code(self.alphabet.dead), code(self.alphabet.alive), input.look(1));
        let count = pen.draw(canvas, |tip, words| {
            let codes = text.iter().map(|&byte| u32::from(byte));
            let cells = codes.take_while(|&code| (code == dead) | (code == alive));
            cells.map(|code| tip.push((code == alive).into(), 1, words)).count()
        })?;
        input.consume(count);
        Ok(())
    }
}
