//! The spellings of 0 and 1.

/// The text without surrounding space and quotes.
pub(super) fn unquoted(text: &[u8]) -> &[u8] {
    match text.trim_ascii() {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner.trim_ascii(),
        bare => bare,
    }
}

/// Whether a value means alive, if it is 0 or 1 in any notation, or a Boolean.
pub(super) fn cell(text: &[u8]) -> Option<bool> {
    match unquoted(text) {
        b"0" => Some(false),
        b"1" => Some(true),
        word if word.eq_ignore_ascii_case(b"false") => Some(false),
        word if word.eq_ignore_ascii_case(b"true") => Some(true),
        // "001" is a row of cells that has lost its way, and "1,000" may be a thousand.
        [b'0', b'0'..=b'9', ..] | b"1,000" => None,
        text => number(text).filter(|n| [0.0, 1.0].contains(n)).map(|n| n == 1.0),
    }
}

/// A finite number with a decimal point or comma.
pub(super) fn number(text: &[u8]) -> Option<f64> {
    let text = str::from_utf8(unquoted(text)).ok()?;
    let number: f64 = text.parse().or_else(|_| text.replace(',', ".").parse()).ok()?;
    number.is_finite().then_some(number)
}

/// The spreadsheet's error value with which a text starts. As a comment, it would hide its row.
pub(crate) fn error_value(text: &[u8]) -> Option<&'static str> {
    let values = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#ERROR!"];
    values.into_iter().find(|value| text.starts_with(value.as_bytes()))
}
