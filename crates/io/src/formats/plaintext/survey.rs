//! Whether the start of a text is a picture, and how that is laid out.

use super::alphabet::{is_classic, is_selector, is_visible, looks_dead};
use super::heading::Heading;
use super::rows::Spacing;
use crate::limits::LOOK_AHEAD;
use crate::parse::input::is_blank_char;

#[derive(Default)]
pub(crate) struct Survey {
    /// The characters besides blanks, in the order in which they come.
    pub(crate) symbols: Vec<char>,
    /// The rows that were looked at.
    pub(crate) rows: Vec<String>,
    /// The two numbers of a size line.
    pub(crate) size: Option<[u64; 2]>,
    pub(super) spacing: Spacing,
    /// The blanks before the first row, or where blanks are cells before the leftmost live one.
    pub(super) margin: u64,
    /// Whether blanks that are taken for cells could as well stand between cells.
    pub(super) may_be_spaced: bool,
    /// Whether a blank line follows the first.
    is_first_apart: bool,
}

/// Whether a line that starts like a comment has few enough characters for a row.
pub(crate) fn may_be_row(line: &[u8]) -> bool {
    symbols_of([&*String::from_utf8_lossy(line)]).is_some()
}

/// The characters of a picture: at most two, or any of plaintext's.
fn symbols_of<'a>(rows: impl IntoIterator<Item = &'a str>) -> Option<Vec<char>> {
    let mut symbols = Vec::new();
    for symbol in rows.into_iter().flat_map(str::chars) {
        if !symbols.contains(&symbol) && !is_blank_char(symbol) && !is_selector(symbol) {
            symbols.push(symbol);
            (is_visible(symbol) && (symbols.len() <= 2 || symbols.iter().copied().all(is_classic)))
                .then_some(())?;
        }
    }
    Some(symbols).filter(|symbols| !symbols.is_empty())
}

impl Survey {
    /// Looks at all the rows ahead, of which the first has lost `indent` blanks. Lines that start
    /// with `#` are rows if that makes a picture, and otherwise comments.
    pub(crate) fn of(ahead: &[u8], indent: u64, alive: Option<char>) -> Option<Self> {
        Self::of_rows(ahead, indent, alive, usize::MAX)
    }

    /// Looks only at the first row, for a picture that has a mistake further down.
    pub(crate) fn of_first_row(ahead: &[u8], indent: u64, alive: Option<char>) -> Option<Self> {
        Self::of_rows(ahead, indent, alive, 1)
    }

    pub(super) fn at_best(ahead: &[u8], indent: u64, alive: Option<char>) -> Self {
        let survey =
            Self::of(ahead, indent, alive).or_else(|| Self::of_first_row(ahead, indent, alive));
        survey.unwrap_or(Self { margin: indent, ..Self::default() })
    }

    fn of_rows(ahead: &[u8], indent: u64, alive: Option<char>, most: usize) -> Option<Self> {
        let heading = Heading::of(ahead);
        let text = String::from_utf8_lossy(&ahead[heading.bytes..]);
        // The look ahead may end within a character.
        let text = if ahead.len() == LOOK_AHEAD {
            text.trim_end_matches(char::REPLACEMENT_CHARACTER)
        } else {
            &text
        };
        let lost =
            [if heading.bytes == 0 { indent } else { 0 }].into_iter().chain(std::iter::repeat(0));
        let lines = text.split(['\r', '\n']).zip(lost).filter_map(|(line, lost)| {
            let row = line.trim_start_matches(is_blank_char);
            let indent = lost + line[..line.len() - row.len()].chars().count() as u64;
            let is_comment = row.starts_with('!') && alive != Some('!');
            (!row.is_empty() && !is_comment).then(|| (indent, row.trim_end_matches(is_blank_char)))
        });
        let (symbols, rows) = [true, false].into_iter().find_map(|hashes| {
            let rows = lines.clone().filter(|(_, row)| hashes || !row.starts_with('#')).take(most);
            Some((symbols_of(rows.clone().map(|(_, row)| row))?, rows.collect::<Vec<_>>()))
        })?;

        let margin = rows.iter().map(|&(indent, _)| indent).min()?;
        // Each character of each row, with its column from the margin.
        let placed = || {
            rows.iter().flat_map(|&(indent, row)| {
                (indent - margin..).zip(row.chars().filter(|&c| !is_selector(c)))
            })
        };
        let has_gaps = placed().any(|(_, symbol)| is_blank_char(symbol));
        let in_even_columns =
            has_gaps && placed().all(|(column, symbol)| column % 2 == 0 || is_blank_char(symbol));
        let is_spaced = in_even_columns
            && placed().all(|(column, symbol)| column % 2 == 1 || !is_blank_char(symbol));
        let only_alive = matches!(symbols[..], [symbol] if alive.map_or(!looks_dead(symbol), |alive| alive == symbol));
        let width = margin + placed().map(|(column, _)| column + 1).max()?;
        let too_wide = heading.size.is_some_and(|size| {
            size.iter().all(|&side| side < width)
                || !size.contains(&width) && size.contains(&width.div_ceil(2))
        });
        let spacing = match (is_spaced, only_alive) {
            (true, true) if too_wide => Spacing::Spaced,
            (_, true) => Spacing::Blank,
            (true, false) => Spacing::Spaced,
            (false, false) => Spacing::Packed,
        };
        let may_be_spaced = spacing == Spacing::Blank && in_even_columns && heading.size.is_none();
        let margin = if spacing == Spacing::Blank { margin } else { rows[0].0 };
        let is_first_apart = text.lines().nth(1).is_some_and(|line| line.trim().is_empty());
        let rows = rows.into_iter().map(|(_, row)| row.to_owned()).collect();
        Some(Self {
            symbols,
            rows,
            size: heading.size,
            spacing,
            margin,
            may_be_spaced,
            is_first_apart,
        })
    }

    /// Whether the first row is rather a part of the comments: it is nothing but `#`, above rows of one
    /// other width, and either stands apart from them or has the only `#`.
    pub(crate) fn starts_with_banner(&self, is_below_comment: bool) -> bool {
        let is_plain = |row: &&String| row.chars().all(|symbol| symbol == '#');
        let others = || self.rows.iter().filter(|row| !is_plain(row));
        let Some(width) = others().next().map(|row| row.chars().count()) else { return false };
        is_plain(&&self.rows[0])
            && self.rows[0].len() != width
            && self.spacing != Spacing::Blank
            && others().all(|row| row.chars().count() == width)
            && (is_below_comment || self.is_first_apart || others().all(|row| !row.contains('#')))
    }

    /// Whether it has a dead character and another one.
    pub(crate) fn has_both_states(&self) -> bool {
        matches!(self.symbols[..], [a, b] if looks_dead(a) != looks_dead(b))
    }
}
