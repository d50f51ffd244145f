//! Splitting a table's lines into fields, and parsing their values.

use crate::parse::input::{is_blank, is_line_end};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Separator {
    /// Each digit is a cell.
    Nothing,
    Blanks,
    Byte(u8),
}

impl Separator {
    /// Guesses a line's separator. A semicolon or a tab wins over a comma, which is then a decimal
    /// comma. The exception is a tab that follows a comma as padding.
    pub(crate) fn of(line: &[u8]) -> Self {
        let inner = line.trim_ascii();
        let is_digits = inner.len() > 1 && inner.iter().all(|byte| b"01".contains(byte));
        let padded = inner.windows(2).any(|pair| pair == b",\t");
        let mut candidates =
            [b';', b'|', b'\t', b','].into_iter().filter(|&b| b != b'\t' || !padded);
        match candidates.find(|&candidate| value_length(inner, |b| b == candidate) < inner.len()) {
            Some(byte) => Self::Byte(byte),
            None if is_digits => Self::Nothing,
            None if line.contains(&b'\t') && !inner.contains(&b' ') => Self::Byte(b'\t'),
            None => Self::Blanks,
        }
    }

    /// Whether a spreadsheet could have written it.
    pub(super) fn suits_spreadsheet(self) -> bool {
        matches!(self, Self::Byte(b',' | b';' | b'\t'))
    }

    /// Whether a byte is a blank that only pads a field.
    pub(super) fn pads(self, byte: u8) -> bool {
        is_blank(byte) && self != Self::Byte(byte)
    }

    /// The length of the field at the start of `text`, without any comment after it.
    pub(super) fn field_length(self, text: &[u8]) -> usize {
        let ends = |byte| if let Self::Byte(own) = self { byte == own } else { is_blank(byte) };
        let length = value_length(text, ends);
        let is_comment = |&at: &usize| is_blank(text[at - 1]) && starts_comment(&text[at..]);
        (1..length).find(is_comment).unwrap_or(length)
    }

    /// A line's fields without their quotes, up to any comment. Empty ones keep their places.
    pub(crate) fn split(self, mut line: &[u8]) -> Vec<&[u8]> {
        let mut fields = Vec::new();
        while !starts_comment(line) {
            let (field, rest) = line.split_at(self.field_length(line));
            if !field.is_empty() || matches!(self, Self::Byte(_)) {
                fields.push(unquoted(field));
            }
            let [_, after @ ..] = rest else { break };
            line = if starts_comment(rest) { rest } else { after };
        }
        fields
    }
}

/// Whether `text` starts with a comment. A `#` may also be a live cell, or start a spreadsheet's
/// error value.
pub(crate) fn starts_comment(text: &[u8]) -> bool {
    let errors = ["DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!", "ERROR!"];
    let Some(rest) = text.strip_prefix(b"#") else { return false };
    let is_mark = matches!(rest, [b',' | b';' | b'\t', ..]);
    !is_mark && !errors.iter().any(|error| rest.starts_with(error.as_bytes()))
}

/// The length up to a line end, or up to a byte outside quotes that `ends` a value.
fn value_length(text: &[u8], ends: impl Fn(u8) -> bool) -> usize {
    let mut quoted = false;
    let is_end = |&byte: &u8| {
        quoted ^= byte == b'"';
        is_line_end(byte) || !quoted && ends(byte)
    };
    text.iter().position(is_end).unwrap_or(text.len())
}

/// The text without surrounding space and quotes.
pub(crate) fn unquoted(text: &[u8]) -> &[u8] {
    fn trim(text: &[u8]) -> &[u8] {
        let text = text.trim_ascii();
        if text.is_ascii() {
            text
        } else {
            str::from_utf8(text).map_or(text, |it| it.trim().as_bytes())
        }
    }
    match trim(text) {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => trim(inner),
        bare => bare,
    }
}

/// Whether a value means alive, if it is 0 or 1 in any notation, or a Boolean.
pub(crate) fn cell(text: &[u8]) -> Option<bool> {
    match unquoted(text) {
        b"0" => Some(false),
        b"1" => Some(true),
        word if word.eq_ignore_ascii_case(b"false") => Some(false),
        word if word.eq_ignore_ascii_case(b"true") => Some(true),
        // "001" is a row of cells, and "1,000" may be a thousand.
        [b'0', b'0'..=b'9', ..] | b"1,000" => None,
        text => number(text).filter(|n| [0.0, 1.0].contains(n)).map(|n| n == 1.0),
    }
}

/// A finite number with a decimal point or comma.
pub(crate) fn number(text: &[u8]) -> Option<f64> {
    let text = str::from_utf8(unquoted(text)).ok()?;
    let number: f64 = text.parse().or_else(|_| text.replace(',', ".").parse()).ok()?;
    number.is_finite().then_some(number)
}

/// The value as a character, if it is exactly one.
pub(super) fn symbol(text: &[u8]) -> Option<char> {
    str::from_utf8(unquoted(text)).ok()?.trim_end_matches('\u{fe0f}').parse().ok()
}

pub(crate) fn is_value(text: &[u8]) -> bool {
    cell(text).is_some() || number(text).is_some()
}

/// Whether a line is a row of digits, perhaps with a mistake in it.
pub(super) fn is_mostly_digits(line: &[u8]) -> bool {
    2 * line.iter().filter(|byte| b"01".contains(byte)).count() > line.len()
}

/// A line's fields, split at the separator that is guessed from this line alone.
pub(crate) fn split(line: &str) -> Vec<&[u8]> {
    Separator::of(line.as_bytes()).split(line.as_bytes())
}
