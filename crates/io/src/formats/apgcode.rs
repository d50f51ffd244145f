//! An apgcode, such as `xq4_153`: Catagolue's name for a still life, an oscillator or a spaceship.
//!
//! After the `_` come strips of five rows, with `z` between them. Each of `0` to `v` is a column of
//! a strip, with the top cell in its lowest bit. `w` and `x` are two and three empty columns, and
//! `y` followed by a base-36 digit `n` is `4 + n` of them.

use crate::error::{Error, Result};
use crate::parse::parser::Parser;
use crate::read::warning::Warning;

const STRIP_ROWS: i128 = 5;

/// The kind (`s`, `p` or `q`), its number, and the length of this prefix with its `_`.
fn prefix(line: &[u8]) -> Option<(u8, u64, usize)> {
    let [b'x', kind @ (b's' | b'p' | b'q'), rest @ ..] = line else { return None };
    let digits = &rest[..rest.iter().position(|&byte| byte == b'_')?];
    Some((*kind, str::from_utf8(digits).ok()?.parse().ok()?, digits.len() + 3))
}

pub(crate) fn is_code(line: &[u8]) -> bool {
    prefix(line).is_some_and(|(.., length)| {
        line[length..].trim_ascii_end().iter().all(u8::is_ascii_alphanumeric)
    })
}

pub(crate) fn read(parser: &mut Parser<'_>) -> Result<()> {
    parser.read_top_comments()?;
    let Parser { input, canvas, .. } = parser;
    let (kind, number, length) =
        prefix(input.peek_line()).ok_or_else(|| input.unexpected("an apgcode"))?;
    input.consume(length);
    canvas.start()?;
    let (mut x, mut top, mut population) = (0, 0, 0);
    let digit =
        |byte: Option<u8>| char::from(byte.filter(|byte| !byte.is_ascii_uppercase())?).to_digit(36);
    while let Some(byte) = input.peek().filter(u8::is_ascii_alphanumeric) {
        let column =
            digit(Some(byte)).ok_or_else(|| input.unexpected("a digit or a lower-case letter"))?;
        input.consume(1);
        match byte {
            b'w' => x += 2,
            b'x' => x += 3,
            b'y' => {
                x += 4 + i128::from(
                    digit(input.peek()).ok_or_else(|| input.unexpected("a count after y"))?,
                );
                input.consume(1);
            }
            b'z' => (x, top) = (0, top + STRIP_ROWS),
            _ => {
                (0..STRIP_ROWS).try_for_each(|row| {
                    canvas.put(x, top + row, &[u64::from(column >> row & 1)])
                })?;
                (x, population) = (x + 1, population + u64::from(column.count_ones()));
            }
        }
    }
    if kind == b's' && population != number || kind != b's' && population == 0 {
        let promised = if kind == b's' { number.to_string() } else { "some".into() };
        return Err(Error::malformed(format!(
            "the apgcode promises {promised} live cells, but has {population}"
        )));
    }
    if parser.skip_comments()? {
        if !is_code(parser.input.peek_line()) {
            return Err(parser.input.unexpected("nothing after the apgcode"));
        }
        parser.notes.warnings.push(Warning::MorePatterns);
    }
    Ok(())
}
