//! The tokens of lists and objects, as JSON, Python, NumPy, MATLAB and C write them.

use super::input::{Input, is_blank, is_line_end};
use crate::error::{Error, Location, Result};
use crate::limits::{LINE_BYTES, VALUE_BYTES};

#[derive(PartialEq)]
pub(crate) enum Token {
    Open(u8),
    /// It holds the opening bracket that matches.
    Close(u8),
    /// A semicolon or a line end, either of which ends a row in MATLAB.
    Break,
    /// A name before `:` or `=`, in lower case.
    Key(String),
    String(String),
    Word(String),
}

/// Reads past a comma and any comments, and then one token.
pub(crate) fn next(input: &mut Input<'_>) -> Result<(Location, Token)> {
    input.skip_blanks();
    if input.eat(b',') {
        input.skip_space();
    }
    if matches!(input.look_ahead(2), [b'#', ..] | [b'/', b'/', ..]) {
        input.skip_while(|byte| !is_line_end(byte));
    }
    let location = input.location();
    let token = match input.peek().ok_or_else(|| Error::truncated("a bracket is not closed"))? {
        _ if input.end_line() || input.eat(b';') => Token::Break,
        open @ (b'[' | b'(' | b'{') if input.eat(open) => Token::Open(open),
        close @ (b']' | b'}') if input.eat(close) => Token::Close(close - 2),
        b')' if input.eat(b')') => Token::Close(b'('),
        quote @ (b'"' | b'\'') => Token::String(string(input, quote).map_err(|e| e.at(location))?),
        _ => Token::Word(word(input)),
    };
    let (Token::String(text) | Token::Word(text)) = &token else { return Ok((location, token)) };
    input.skip_blanks();
    let is_key = input.eat(b':') || input.eat(b'=');
    Ok((location, if is_key { Token::Key(text.to_lowercase()) } else { token }))
}

/// Reads a word, cut off just past the limit on its length. NumPy's `np.int64(5)` gives `5`.
fn word(input: &mut Input<'_>) -> String {
    let ends = |byte: &u8| is_blank(*byte) || b"\r\n,;:=[](){}#".contains(byte);
    let ahead = input.peek_up_to(VALUE_BYTES + 1);
    let start =
        ahead.iter().position(ends).filter(|&at| ahead.starts_with(b"np.") && ahead[at] == b'(');
    let start = start.map_or(0, |at| at + 1);
    let text = ahead[start..].split(ends).next().unwrap_or_default();
    let (length, text) = (start + text.len(), String::from_utf8_lossy(text).into_owned());
    input.consume(length);
    if start > 0 {
        input.eat(b')');
    }
    text
}

/// Reads a string with JSON's escapes.
fn string(input: &mut Input<'_>, quote: u8) -> Result<String> {
    let (mut text, mut is_escaped) = (Vec::new(), false);
    input.consume(1);
    while is_escaped || !input.eat(quote) {
        let byte = input.peek().filter(|&byte| !is_line_end(byte) && text.len() <= LINE_BYTES);
        text.push(byte.ok_or_else(|| input.unexpected("the end of a string of at most 1 MiB"))?);
        is_escaped = !is_escaped && byte == Some(b'\\');
        input.consume(1);
    }
    let unescaped = json_escape::unescape(&text).decode_utf8_lossy();
    unescaped.map(String::from).map_err(|_| Error::malformed("the string has a wrong escape"))
}
