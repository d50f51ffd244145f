//! A grid of styled characters, which is sent to the terminal as its difference from the last one.

use std::io::{self, Write};

use crossterm::cursor::MoveTo;
use crossterm::queue;
use crossterm::style::{
    Attribute, Color, Colors, ContentStyle, SetAttribute, SetAttributes, SetColors,
};
use unicode_width::UnicodeWidthChar;

/// The number of columns that [`Buffer::put`] uses for `text`.
pub(super) fn width(text: &str) -> usize {
    text.chars().filter_map(char::width).sum()
}

#[derive(Clone, Debug, PartialEq)]
struct Cell {
    /// `None` in the second column of a wide character.
    symbol: Option<char>,
    /// Characters of no width that follow the symbol, such as combining accents.
    marks: String,
    style: ContentStyle,
}

impl Cell {
    fn new(symbol: Option<char>, style: ContentStyle) -> Self {
        Self { symbol, marks: String::new(), style }
    }
}

#[derive(Debug, Default)]
pub(super) struct Buffer {
    pub(super) columns: usize,
    pub(super) rows: usize,
    /// The column and row of the cursor, or `None` to hide it.
    pub(super) cursor: Option<(usize, usize)>,
    cells: Vec<Cell>,
}

impl Buffer {
    /// A buffer of unstyled spaces.
    pub(super) fn new(columns: usize, rows: usize) -> Self {
        let cells = vec![Cell::new(Some(' '), ContentStyle::new()); columns * rows];
        Self { columns, rows, cursor: None, cells }
    }

    /// Writes `text` from column `x` of row `y`, cut off at the buffer's edges, and returns the
    /// column after it. Control characters are dropped.
    pub(super) fn put(&mut self, mut x: usize, y: usize, text: &str, style: ContentStyle) -> usize {
        let Some(row) = self.cells.chunks_mut(self.columns.max(1)).nth(y) else { return x };
        let mut previous: Option<usize> = None;
        for (symbol, width) in text.chars().filter_map(|symbol| Some((symbol, symbol.width()?))) {
            if width == 0 {
                previous.into_iter().for_each(|previous| row[previous].marks.push(symbol));
                continue;
            }
            if x + width > row.len() {
                break;
            }
            // Erase the rest of a wide character that is partly overwritten.
            if row[x].symbol.is_none() {
                row[x - 1] = Cell::new(Some(' '), row[x - 1].style);
            }
            if let Some(next) = row.get_mut(x + width) {
                next.symbol.get_or_insert(' ');
            }
            row[x..x + width].fill(Cell::new(None, style));
            row[x].symbol = Some(symbol);
            (previous, x) = (Some(x), x + width);
        }
        x
    }

    /// Fills row `y` with spaces, from column `x` to its end.
    pub(super) fn fill(&mut self, x: usize, y: usize, style: ContentStyle) {
        self.put(x, y, &" ".repeat(self.columns), style);
    }

    /// Writes the cells that differ from those of `shown`, which has the same size.
    pub(super) fn write_changes(&self, shown: &Self, out: &mut impl Write) -> io::Result<()> {
        let (mut style, mut cursor) = (ContentStyle::new(), None);
        let changed = self.cells.iter().enumerate().filter(|&(at, cell)| *cell != shown.cells[at]);
        for (at, cell) in changed {
            let Some(symbol) = cell.symbol else { continue };
            let (x, y) = (at % self.columns, at / self.columns);
            if cursor != Some((x, y)) {
                queue!(out, MoveTo(x as u16, y as u16))?;
            }
            if cell.style.attributes != style.attributes {
                queue!(out, SetAttribute(Attribute::Reset), SetAttributes(cell.style.attributes))?;
                style = ContentStyle { attributes: cell.style.attributes, ..ContentStyle::new() };
            }
            if cell.style != style {
                style = cell.style;
                let [foreground, background] = [style.foreground_color, style.background_color]
                    .map(|color| color.unwrap_or(Color::Reset));
                queue!(out, SetColors(Colors::new(foreground, background)))?;
            }
            write!(out, "{symbol}{}", cell.marks)?;
            cursor = Some((x + 1, y));
        }
        queue!(out, SetAttribute(Attribute::Reset))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_and_accents_keep_their_columns_when_cut_off_or_overwritten() {
        let (mut terminal, mut shown) = (vt100::Parser::new(1, 6, 0), Buffer::new(6, 1));
        for (writes, expected) in [
            (&[(0, "e\u{301}生命ゲ")][..], "e\u{301}生命"),
            (&[(0, "生命ゲ"), (1, "ab")], " ab ゲ"),
            (&[(1, "生\x1b命x"), (9, "y")], " 生命x"),
        ] {
            let (mut buffer, mut bytes) = (Buffer::new(6, 1), Vec::new());
            for &(x, text) in writes {
                buffer.put(x, 0, text, ContentStyle::new());
            }
            buffer.write_changes(&shown, &mut bytes).unwrap();
            terminal.process(&bytes);
            assert_eq!(terminal.screen().contents().trim_end(), expected);
            shown = buffer;
        }
    }
}
