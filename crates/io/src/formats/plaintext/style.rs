//! Guessing from a picture's first lines how it is drawn.

use super::alphabet::{is_classic, is_selector, is_visible, looks_dead};
use super::rows::Spacing;
use crate::parse::input::is_blank_char;
use crate::parse::preamble::LineKind;

/// A line's distinct characters, if it could be a row: there are at most two, or all are among
/// `.Oo*`.
fn symbols_of(line: &str) -> Option<Vec<char>> {
    let mut symbols = Vec::new();
    for symbol in drawn(line) {
        if !symbols.contains(&symbol) {
            symbols.push(symbol);
            (is_visible(symbol) && (symbols.len() <= 2 || symbols.iter().copied().all(is_classic)))
                .then_some(())?;
        }
    }
    Some(symbols)
}

/// A line's characters without blanks and variation selectors.
fn drawn(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(|&symbol| !is_blank_char(symbol) && !is_selector(symbol))
}

/// The two commonest characters of a text, and whether they make up two thirds of it, as in a row.
fn commonest(text: &str) -> (Vec<char>, bool) {
    let mut symbols: Vec<_> = drawn(text).take(4096).collect();
    symbols.sort_unstable();
    let mut runs: Vec<_> = symbols.chunk_by(char::eq).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    let (count, two) = (runs.len(), &runs[..runs.len().min(2)]);
    (
        two.iter().map(|run| run[0]).collect(),
        count < 5 && 3 * two.concat().len() >= 2 * symbols.len(),
    )
}

/// Classifies a line as a comment, a title or a row. A row with a typing mistake is still a row.
pub(super) fn kind(line: &str, alive: Option<char>) -> LineKind {
    let is_row = commonest(line).1;
    let is_word = |it: char| it.is_alphanumeric() && !looks_dead(it) && Some(it) != alive;
    let is_note = |rest: &str| {
        rest.trim_start().starts_with(is_word)
            && (!rest.contains(['#', '.']) || rest.find(' ') == Some(1))
    };
    let word = line.split_whitespace().next().unwrap_or_default();
    let starts_like_row = word.contains("..") || word.len() > 3 && symbols_of(word).is_some();
    let is_name = symbols_of(line).is_none()
        && word.chars().all(|it| it.is_ascii_alphabetic() && !"OXox".contains(it));
    let mut rest = line.trim_start().chars();
    match rest.next() {
        Some('!') if alive != Some('!') => LineKind::Comment,
        Some('#') if !is_row || is_note(rest.as_str()) => LineKind::Comment,
        // A title starts with a word. A short one such as `Tub` counts only if it has no `O` or `X`
        // in it.
        Some(first) if first.is_alphanumeric() && !starts_like_row && (!is_row || is_name) => {
            LineKind::Title
        }
        _ => LineKind::Other,
    }
}

#[derive(Default)]
pub(super) struct Style {
    /// The characters besides blanks, in the order in which they come.
    pub(super) symbols: Vec<char>,
    pub(super) rows: usize,
    pub(super) spacing: Spacing,
    /// The indentation of the first row. If blanks are cells, it is the smallest indentation of any
    /// row.
    pub(super) margin: u64,
    /// Whether blanks that are taken for cells could as well stand between cells.
    pub(super) may_be_spaced: bool,
}

impl Style {
    /// Examines the rows in `sample`, skipping any with a stray character. `size` is from the size
    /// line.
    pub(super) fn of(sample: &str, alive: Option<char>, size: Option<[u64; 2]>) -> Self {
        let lines = sample.split(['\r', '\n']).map(|line| line.trim_end_matches(is_blank_char));
        let lines = lines.filter(|line| !line.is_empty() && kind(line, alive) != LineKind::Comment);
        let indent =
            |row: &str| row.chars().take_while(|&symbol| is_blank_char(symbol)).count() as u64;
        // Start with the lines that are most likely rows: those that do not start with `#`, and
        // that use the commonest characters.
        let (mut lines, usual): (Vec<_>, _) = (lines.collect(), commonest(sample).0);
        lines.sort_by_cached_key(|line| {
            (
                line.trim_start().starts_with('#'),
                !usual.first().is_some_and(|&it| line.contains(it)),
                !drawn(line).all(|it| usual.contains(&it)),
            )
        });
        let (mut symbols, mut rows) = (Vec::new(), Vec::new());
        for line in lines {
            if let Some(all) = symbols_of(&(String::from_iter(&symbols) + line)) {
                symbols = all;
                rows.push(line);
            }
        }

        let margin = rows.iter().map(|row| indent(row)).min().unwrap_or(0);
        // Each character of each row, with its column from the margin.
        let placed = || {
            rows.iter().flat_map(|row| {
                (0_u64..).zip(row.chars().filter(|&c| !is_selector(c)).skip(margin as usize))
            })
        };
        let in_even_columns = placed().any(|(_, symbol)| is_blank_char(symbol))
            && placed().all(|(column, symbol)| column % 2 == 0 || is_blank_char(symbol));
        let is_spaced = in_even_columns
            && placed().all(|(column, symbol)| column % 2 == 1 || !is_blank_char(symbol));
        let only_alive = matches!(symbols[..], [symbol] if alive.map_or(!looks_dead(symbol), |alive| alive == symbol));
        let width = margin + placed().map(|(column, _)| column + 1).max().unwrap_or(0);
        let is_too_wide = size.is_some_and(|size| {
            size.iter().all(|&side| side < width)
                || !size.contains(&width) && size.contains(&width.div_ceil(2))
        });
        let spacing = match (is_spaced, only_alive) {
            (true, true) if is_too_wide => Spacing::Spaced,
            (_, true) => Spacing::Blank,
            (true, false) => Spacing::Spaced,
            (false, false) => Spacing::Packed,
        };
        Self {
            symbols,
            rows: rows.len(),
            spacing,
            margin: if spacing == Spacing::Blank {
                margin
            } else {
                rows.first().map_or(0, |row| indent(row))
            },
            may_be_spaced: spacing == Spacing::Blank
                && in_even_columns
                && size.is_none()
                && rows.iter().any(|row| drawn(row).count() > 1),
        }
    }

    /// Whether the characters are a picture's, rather than a matrix's, a list's or those of prose.
    pub(super) fn is_picture(&self, alive: Option<char>, has_titles: bool) -> bool {
        let has = |symbols: &str| self.symbols.iter().any(|&symbol| symbols.contains(symbol));
        let is_named =
            alive.is_some_and(|alive| self.symbols.contains(&alive) && !(alive == '1' && has("0")));
        let is_drawing = self
            .symbols
            .iter()
            .any(|&symbol| !symbol.is_ascii_digit() && !"|[](){}\"!".contains(symbol))
            || has("0") && has("23456789");
        let is_line = self.symbols.len() == 1 && (self.rows == 1 || looks_dead(self.symbols[0]));
        (is_named || is_drawing) && !has(",;") && !(has_titles && is_line && !has("O"))
    }
}
