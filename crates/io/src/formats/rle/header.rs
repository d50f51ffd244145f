//! What stands above the cells of RLE: `#` lines and `x = 3, y = 3, rule = B3/S23`.

use bitlife_core::Rule;

use crate::error::{Error, Location, Result, excerpt};
use crate::limits::RULE_BYTES;
use crate::parse::input::{Input, is_blank_char, is_line_end};
use crate::parse::notes::MarkedLine;
use crate::parse::parser::Parser;
use crate::parse::placement::{Anchor, Declared};

/// If this many bytes look like runs, they are taken for cells even without a `$` or a `!`.
const CELLS_AHEAD: usize = 256;

/// Whether the line starts with a header's key and `=`. `x = [[0, 1]]` is a matrix.
pub(crate) fn is_header(line: &[u8]) -> bool {
    let Some(equals) = line.iter().position(|&byte| byte == b'=') else { return false };
    let key = String::from_utf8_lossy(&line[..equals]);
    let value = line[equals + 1..]
        .split(|byte| b"!,".contains(byte))
        .next()
        .unwrap_or_default()
        .trim_ascii();
    let is_key = ["x", "y", "rule"].iter().any(|known| key.trim().eq_ignore_ascii_case(known));
    is_key && !value.is_empty() && !value.iter().any(|byte| b"[({".contains(byte))
}

/// Reads up to the first cell, and returns the width and height declared, or 0.
pub(super) fn read(parser: &mut Parser<'_>) -> Result<(u64, u64)> {
    let mut header = Fields::default();
    for marked in parser.top_marked_lines()? {
        header.apply_marked_line(parser, &marked)?;
    }
    while parser.next_data(|parser, marked| header.apply_marked_line(parser, marked))?
        && is_header(parser.input.peek_line())
    {
        header.read_line(parser)?;
    }
    if let Some((rule, location)) = header.rule.or(header.rule_from_comment) {
        parser.canvas.set_rule(&rule).map_err(|error| error.at(location))?;
    }
    if let Anchor::Sized(..) = parser.canvas.declared.anchor {
        parser.canvas.declared.anchor = Anchor::Sized(header.width, header.height);
    }
    Ok((header.width, header.height))
}

#[derive(Default)]
struct Fields {
    width: u64,
    height: u64,
    /// The header's rule, and that of a `#r` line. Only the last of each counts, as in Golly.
    rule: Option<(String, Location)>,
    rule_from_comment: Option<(String, Location)>,
}

impl Fields {
    fn apply_marked_line(&mut self, parser: &mut Parser<'_>, marked: &MarkedLine) -> Result<()> {
        let extended = marked.text.split_at_checked("CXRLE".len());
        if let Some((_, pairs)) = extended.filter(|(word, _)| word.eq_ignore_ascii_case("CXRLE")) {
            read_extension(pairs, &mut parser.canvas.declared)
                .map_err(|e| e.at(marked.location))?;
        } else if let Some(rule) = marked.rule().filter(|rule| is_meant_as_rule(rule, marked)) {
            self.rule_from_comment = Some((rule.into(), marked.location));
        } else {
            parser.keep_golly_comment(marked);
        }
        Ok(())
    }

    fn read_line(&mut self, Parser { input, .. }: &mut Parser<'_>) -> Result<()> {
        loop {
            while input.skip_blanks() + input.skip_while(|byte| matches!(byte, b',' | b';')) > 0 {}
            if input.at_line_end() || is_cells(input.peek_up_to(CELLS_AHEAD)) {
                return Ok(());
            }
            let ahead = input.peek_up_to(8).iter().take_while(|byte| byte.is_ascii_alphabetic());
            let key: Vec<u8> = ahead.map(u8::to_ascii_lowercase).collect();
            if !matches!(&key[..], b"x" | b"y" | b"rule") {
                return Err(input.unexpected("x, y or rule in the header"));
            }
            input.consume(key.len());
            input.skip_blanks();
            if !input.eat(b'=') {
                return Err(input.unexpected("\"=\" in the header"));
            }
            input.skip_blanks();
            match &key[..] {
                b"x" => self.width = side(input, "the width")?,
                b"y" => self.height = side(input, "the height")?,
                _ => {
                    let (location, line) = (input.location(), input.peek_line());
                    let Some(length) = before_cells(line) else {
                        self.rule = Some((rule_text(&input.take_line()?).into(), location));
                        continue;
                    };
                    self.rule = Some((
                        rule_text(&String::from_utf8_lossy(&line[..length])).into(),
                        location,
                    ));
                    input.consume(length);
                }
            }
        }
    }
}

/// Reads the width or the height. Cells directly after it are refused, because their first count
/// may have merged with the number.
fn side(input: &mut Input<'_>, name: &'static str) -> Result<u64> {
    let side = input.integer(name)?;
    match input.peek() {
        Some(b'b' | b'o' | b'$' | b'.' | b'A') => {
            Err(input.unexpected("a space or a new line between the header and the cells"))
        }
        _ => Ok(side),
    }
}

/// Whether the `text` of a `#R` line was meant as a rule, even one that bitlife cannot run. That
/// must be an error rather than a comment, but `#R` also has other uses in RLE.
fn is_meant_as_rule(text: &str, marked: &MarkedLine) -> bool {
    let has_notation = text.contains(['/', ':'])
        || text.contains(',') && text.contains(|c: char| c.is_ascii_digit());
    Rule::parse_with_grid(text).is_ok()
        || !text.contains(' ') && (marked.text.starts_with('r') || has_notation)
}

/// Whether the rest of a header's line is the cells, as when line ends have become spaces.
fn is_cells(rest: &[u8]) -> bool {
    let is_part = |byte: &&u8| {
        byte.is_ascii_digit() || byte.is_ascii_uppercase() || b"bopxy. \t\xc2\xa0".contains(byte)
    };
    let length = rest.iter().take_while(is_part).count();
    let runs = rest[..length].trim_ascii();
    let is_broken = rest.get(length).is_some_and(|&byte| is_line_end(byte))
        && runs.contains(&b'o')
        && runs.iter().all(|byte| b"0123456789bo".contains(byte));
    is_broken || matches!(rest.get(length), Some(b'$' | b'!')) || length == CELLS_AHEAD
}

/// The length of the rule at the start of `line`, if the cells follow it on the same line.
fn before_cells(line: &[u8]) -> Option<usize> {
    let start = String::from_utf8_lossy(&line[..line.len().min(RULE_BYTES)]);
    let blanks = start.match_indices(is_blank_char).map(|(at, _)| at).filter(|&at| at < line.len());
    let mut ends = blanks.filter(|&at| {
        !start[..at].trim_end().ends_with([',', '&', '/', ':', '=']) || start[..at].ends_with("==")
    });
    ends.find(|&at| {
        let rest = &line[at..line.len().min(at + CELLS_AHEAD)];
        is_cells(&[rest, &b"\n"[..usize::from(rest.len() < CELLS_AHEAD)]].concat())
    })
}

/// Cuts off any `key = value` pairs that other programs put after the rule. The rule itself may
/// contain commas, and a MAP rule may end in `==`.
fn rule_text(rest: &str) -> &str {
    let mut before_equals = rest.match_indices('=').map(|(at, _)| &rest[..at]);
    let before_next_pair = before_equals.find_map(|start| start.rsplit_once(','));
    before_next_pair.map_or(rest, |(rule, _)| rule).trim().trim_end_matches([',', ';'])
}

/// Reads the `Pos=x,y Gen=n` of a `#CXRLE` line.
fn read_extension(pairs: &str, declared: &mut Declared) -> Result<()> {
    let lower = pairs.to_ascii_lowercase();
    let value = |key: &str| {
        let (_, rest) = lower.split_once(key)?;
        let rest = rest.trim_start().strip_prefix('=')?;
        let end = rest.split_once('=').map_or(rest, |(start, _)| start.trim_end());
        let end = if end == rest { end } else { end.trim_end_matches(char::is_alphabetic) };
        Some(end.trim_matches([' ', '\t', ',', ';']))
    };
    if let Some(text) = value("pos") {
        let pair = text.split_once(',');
        let position = pair.and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
        let (x, y) = position.ok_or_else(|| {
            Error::malformed(format!("the position {} is not two 64-bit integers", excerpt(text)))
        })?;
        declared.anchor = Anchor::At(x, y);
    }
    if let Some(text) = value("gen") {
        declared.set_generation(text)?;
    }
    Ok(())
}
