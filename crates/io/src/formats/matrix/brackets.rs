//! A matrix in brackets, as JSON, Python, NumPy, MATLAB or C write it.

use super::rows::Rows;
use super::value;
use crate::limits::LOOK_AHEAD;
use crate::parse::Parse;
use crate::parse::input::{Input, is_blank, is_line_end};
use crate::parse::notes::Preamble;
use crate::{Error, Result, Warning};

#[derive(Clone, Copy)]
pub(super) struct Start {
    pub(super) offset: usize,
    open: u8,
    close: u8,
    /// Whether one pair of brackets holds the rows' own. If not, rows just follow each other.
    nested: bool,
}

/// Finds the first bracket of the matrix, after any label such as `board = np.array(`.
pub(super) fn find_start(ahead: &[u8]) -> Option<Start> {
    let find = |[open, close]: [u8; 2], nested: bool| {
        let opens = |&offset: &usize| {
            let inside = skip_notes(&ahead[offset + 1..]);
            let first = inside.split(|&byte| ends_value(byte) || is_line_end(byte)).next();
            let is_value = |text| value::cell(text).is_some() || value::number(text).is_some();
            if nested { inside.first() == Some(&open) } else { first.is_some_and(is_value) }
        };
        let mut brackets = (0..ahead.len()).filter(|&offset| ahead[offset] == open).take(64);
        brackets.find(opens).map(|offset| Start { offset, open, close, nested })
    };
    let bare = Start { offset: 0, open: b'[', close: b']', nested: false };
    find(*b"[]", true)
        .or_else(|| find(*b"{}", true))
        .or_else(|| find(*b"()", true))
        .or_else(|| find(*b"[]", false))
        .or_else(|| {
            let empty = matches!(skip_notes(ahead.strip_prefix(b"[")?), [] | [b']', ..]);
            empty.then_some(bare)
        })
}

/// The text after any space and comments.
fn skip_notes(mut text: &[u8]) -> &[u8] {
    loop {
        text = text.trim_ascii_start();
        if !text.starts_with(b"#") && !text.starts_with(b"//") {
            return text;
        }
        text = &text[text.iter().take_while(|&&byte| !is_line_end(byte)).count()..];
    }
}

fn ends_value(byte: u8) -> bool {
    is_blank(byte) || b",;[](){}#/".contains(&byte)
}

pub(crate) fn read(parse: &mut Parse<'_>, preamble: Preamble) -> Result<()> {
    preamble.remarks.iter().for_each(|remark| parse.notes.keep(remark));
    let ahead = parse.input.window(LOOK_AHEAD);
    let start = find_start(ahead).ok_or_else(|| Error::malformed("the matrix is empty"))?;
    let label = ahead[..start.offset].to_vec();
    if label.trim_ascii().iter().any(|&byte| byte == b',' || is_line_end(byte) && label[0] != b'{')
    {
        parse.notes.warnings.push(Warning::IgnoredText { line: parse.input.location().line });
    }
    parse.input.consume_text(start.offset + usize::from(start.nested));

    let mut rows = Rows::default();
    loop {
        skip_gap(&mut parse.input);
        if parse.input.eat(start.open) {
            read_row(parse, start, &mut rows)?;
        } else if !start.nested || parse.input.eat(start.close) {
            break;
        } else {
            let (open, close) = (char::from(start.open), char::from(start.close));
            return Err(parse.input.unexpected(&format!("\"{open}\" or \"{close}\"")));
        }
        skip_gap(&mut parse.input);
        parse.input.eat(b',');
    }
    read_ending(parse)?;
    rows.finish(&mut parse.canvas)
}

/// Passes space and comments.
fn skip_gap(input: &mut Input<'_>) {
    input.skip_space();
    while matches!(input.look(2), [b'#', ..] | [b'/', b'/', ..]) {
        input.skip_while(|byte| !is_line_end(byte));
        input.skip_space();
    }
}

/// Reads to the closing bracket. In MATLAB's notation a `;` or a bare line end starts a new row.
fn read_row(
    Parse { input, canvas, .. }: &mut Parse<'_>,
    start: Start,
    rows: &mut Rows,
) -> Result<()> {
    let height = rows.height;
    loop {
        rows.read_plain(input, b',', canvas)?;
        skip_gap(input);
        match input.peek() {
            None => return Err(Error::truncated(format!("row {} is not closed", rows.height + 1))),
            Some(byte) if byte == start.close => {
                if rows.column > 0 || rows.height == height {
                    rows.end_row(canvas)?;
                }
                input.consume(1);
                return Ok(());
            }
            Some(byte) if byte == start.open => {
                return Err(Error::malformed("the matrix has more than two dimensions"));
            }
            Some(byte) if byte != b',' && ends_value(byte) => {
                return Err(input.unexpected("0 or 1"));
            }
            Some(_) => rows.read_value(input, ends_value, canvas)?,
        }
        input.skip_blanks();
        if !start.nested && (input.eat(b';') || input.at_line_end()) {
            rows.end_row(canvas)?;
        }
        skip_gap(input);
        input.eat(b',');
    }
}

/// Reads what follows the matrix: the end of its label, such as `, dtype=int8)`, or other text.
fn read_ending(Parse { input, notes, .. }: &mut Parse<'_>) -> Result<()> {
    let mut warned = false;
    loop {
        skip_gap(input);
        match input.peek() {
            None => return Ok(()),
            Some(b'[') => return Err(Error::malformed("more brackets follow the matrix")),
            Some(b')' | b'}' | b',' | b';' | b'"' | b'\'' | b'`') => input.consume(1),
            Some(b']' | b'0'..=b'9') if !warned => {
                return Err(input.unexpected("nothing after the matrix"));
            }
            Some(_) if input.starts_with(b"dtype") => {
                input.skip_while(|byte| !is_line_end(byte) && byte != b')');
            }
            Some(_) => {
                if !std::mem::replace(&mut warned, true) {
                    notes.warnings.push(Warning::IgnoredText { line: input.location().line });
                }
                input.consume(1);
            }
        }
    }
}
