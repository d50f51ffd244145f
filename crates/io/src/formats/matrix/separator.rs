//! What stands between the values of a table.

use super::rows::value_length;
use super::value;
use crate::parse::input::is_blank;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    /// Each digit is a cell.
    Nothing,
    Blanks,
    Byte(u8),
}

impl Separator {
    /// A comma beside a semicolon or a tab is a decimal comma, unless the tab only pads it.
    pub(super) fn of(line: &[u8]) -> Self {
        let line = line.trim_ascii();
        let padded = line.windows(2).any(|pair| pair == b",\t");
        let mut candidates =
            [b';', b'|', b'\t', b','].into_iter().filter(|&b| b != b'\t' || !padded);
        match candidates.find(|&candidate| value_length(line, |b| b == candidate) < line.len()) {
            Some(byte) => Self::Byte(byte),
            None if line.len() > 1 && line.iter().all(|byte| b"01".contains(byte)) => Self::Nothing,
            None => Self::Blanks,
        }
    }

    pub(super) fn ends(self, byte: u8) -> bool {
        match self {
            Self::Byte(separator) => byte == separator,
            _ => is_blank(byte),
        }
    }

    /// The fields from the first to the last that is not empty, and how many lie before them.
    pub(super) fn split(self, mut line: &[u8]) -> (usize, Vec<&[u8]>) {
        let (mut margin, mut fields) = (0, Vec::new());
        while !line.is_empty() {
            let (field, rest) = line.split_at(value_length(line, |byte| self.ends(byte)));
            match value::unquoted(field) {
                [] if field.is_empty() && self == Self::Blanks => {}
                [] if fields.is_empty() => margin += 1,
                field => fields.push(field),
            }
            line = rest.get(1..).unwrap_or_default();
        }
        fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |at| at + 1));
        (margin, fields)
    }
}
