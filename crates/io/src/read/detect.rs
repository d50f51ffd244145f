//! Telling a format from the content. The manual's page on formats lists the same rules.

use std::cell::LazyCell;

use super::pasted::Opening;
use crate::error::excerpt;
use crate::formats::coordinates::List;
use crate::formats::plaintext::{self, Survey};
use crate::formats::{apgcode, matrix, npy, rle, snapshot};
use crate::limits::{LOOK_AHEAD, TITLE_ROWS};
use crate::parse::Parse;
use crate::parse::input::{is_blank, is_line_end};
use crate::parse::notes::{Preamble, Remark};
use crate::{Error, Format, Result, Warning};

/// The parser for a text.
#[derive(Clone, Copy)]
pub(super) enum Syntax {
    Of(Format),
    /// Pairs of numbers without Life 1.06's first line.
    Coordinates,
}

/// Files that people open by mistake, by their first bytes.
const STRANGERS: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip archive, an .npz or a spreadsheet; unpack it, or save it as CSV"),
    (b"\x1f\x8b", "compressed twice; unpack it once"),
    (b"BZh", "compressed with bzip2; unpack it first"),
    (b"\xfd7zXZ", "compressed with xz; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard; unpack it first"),
    (b"\x89PNG", "a PNG image; convert it to PBM"),
    (b"GIF8", "a GIF image; convert it to PBM"),
    (b"\xff\xd8\xff", "a JPEG image; convert it to PBM"),
    (b"\x89HDF", "an HDF5 file; save the array with numpy.save"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "rich text; save it as plain text"),
    (b"@RULE", "a Golly rule file"),
    (b"#MCell", "in MCell's format; save it as RLE"),
    (b"<", "HTML or XML; if it is a saved web page, download the raw file instead"),
    (b"version https://git-lfs", "a Git LFS pointer; fetch the file that it stands for"),
];

/// Passes the marks and the comments at the top, and decides by them and by the text below.
pub(super) fn detect(Parse { input, notes, canvas }: &mut Parse<'_>) -> Result<(Syntax, Preamble)> {
    let (mut preamble, alive) = (Preamble::default(), canvas.overrides().alive);
    if snapshot::is_next(input) {
        return Ok((Syntax::Of(Format::Snapshot), preamble));
    } else if input.starts_with(npy::MAGIC) {
        return Ok((Syntax::Of(Format::Npy), preamble));
    }
    // These are looked for only so often, since that takes a look at much of the text.
    let (mut surveys, mut may_be_pasted) = (0..TITLE_ROWS, true);
    loop {
        preamble.indent = input.skip_blanks();
        if let Some((_, what)) = STRANGERS.iter().find(|(magic, _)| input.starts_with(magic)) {
            return Err(Error::unknown_format(format!("this is not a pattern: it is {what}")));
        }
        let mark = input.peek().map(char::from).filter(|mark| matches!(mark, '#' | '!'));
        if input.end_line() {
            preamble.blank_lines += 1;
        } else if let Some(mark) = mark {
            let may_be_cell = alive.map_or(mark == '#', |alive| mark == '#' || mark == alive);
            if may_be_cell && plaintext::may_be_row(input.peek_line()) && surveys.next().is_some() {
                let survey = Survey::of(input.window(LOOK_AHEAD), preamble.indent, alive);
                let is_row = |survey: Survey| {
                    survey.rows[0].starts_with(mark)
                        && !survey.starts_with_banner(!preamble.remarks.is_empty())
                };
                if survey.is_some_and(is_row) {
                    return Ok((Syntax::Of(Format::Plaintext), preamble));
                }
            }
            let remark = notes.remark(input)?;
            input.end_line();
            if let Some(format) = life_format(&remark)? {
                return Ok((Syntax::Of(format), preamble));
            }
            preamble.remarks.push(remark);
            preamble.blank_lines = 0;
        } else {
            let (location, ahead) = (input.location(), input.window(LOOK_AHEAD));
            let opening = Opening::at_start(first_line(ahead)).map(|opening| (0, opening));
            let syntax = by_text(ahead, &preamble, alive).map_err(|error| error.at(location));
            // A matrix would take the prose and the mark for its titles.
            let may_be_prose = matches!(syntax, Err(_) | Ok(Syntax::Of(Format::Csv)));
            let opening = opening.or_else(|| may_be_prose.then(|| opening_below(ahead))?);
            let Some((skipped, opening)) = opening.filter(|_| may_be_pasted) else {
                return Ok((syntax?, preamble));
            };
            notes
                .warnings
                .extend((skipped > 0).then_some(Warning::TitleRow { line: location.line }));
            input.consume_text(skipped);
            opening.enter(input, notes)?;
            (may_be_pasted, preamble.blank_lines) = (false, 0);
        }
    }
}

fn first_line(ahead: &[u8]) -> &[u8] {
    ahead.split(|&byte| is_line_end(byte)).next().unwrap_or_default()
}

/// A mark within some prose, and the bytes before its line.
fn opening_below(ahead: &[u8]) -> Option<(usize, Opening)> {
    let mut start = 0;
    ahead.split_inclusive(|&byte| is_line_end(byte)).find_map(|line| {
        start += line.len();
        Some((start - line.len(), Opening::within(first_line(line))?))
    })
}

fn life_format(remark: &Remark) -> Result<Option<Format>> {
    match remark.life_version() {
        None => Ok(None),
        Some("1.05") => Ok(Some(Format::Life105)),
        Some("1.06") => Ok(Some(Format::Life106)),
        Some(other) => {
            let cause = format!("Life version {} is neither 1.05 nor 1.06", excerpt(other));
            Err(Error::unknown_format(cause).at(remark.location))
        }
    }
}

/// The first rule that holds decides.
fn by_text(ahead: &[u8], preamble: &Preamble, alive: Option<char>) -> Result<Syntax> {
    let line = first_line(ahead);
    let is_cell = |byte: &u8| b".Oo*".contains(byte);
    let is_marked = preamble.remarks.iter().any(|remark| remark.mark == b'!');
    let is_classic = !rle::is_body(line)
        && (line.iter().all(|byte| is_cell(byte) || is_blank(*byte))
            || line
                .first()
                .is_some_and(|first| is_cell(first) && (is_marked || b".*".contains(first))));
    let is_block = |r: &Remark| matches!(r.tag(), Some(('P' | 'p', text)) if text.is_empty() || r.coordinates().is_some());
    let list = LazyCell::new(|| List::survey(ahead));
    let picture = LazyCell::new(|| Survey::of(ahead, preamble.indent, alive));
    let is_picture = |survey: &&Survey| is_picture(survey, list.as_ref(), line, alive);
    Ok(Syntax::Of(match line {
        [] if preamble.remarks.is_empty() => return Err(Error::malformed("the file is empty")),
        [] => return Err(Error::malformed("the file is empty but for comments")),
        [b'[', b'M' | b'm', b'2', b']', ..] => Format::Macrocell,
        [b'P' | b'p', b'1' | b'4'] | [b'P' | b'p', b'1' | b'4', b' ' | b'\t' | b'#', ..] => {
            Format::Pbm
        }
        [b'P', b'2'..=b'7'] | [b'P', b'2'..=b'7', b' ', ..] => {
            let cause = "this is a grey or colour image (PGM or PPM); convert it to PBM";
            return Err(Error::unknown_format(cause));
        }
        _ if rle::is_header(line) => Format::Rle,
        _ if apgcode::is_code(line) => Format::Apgcode,
        _ if is_classic && preamble.remarks.iter().any(is_block) => Format::Life105,
        _ if List::order_above(preamble).is_some() && list.is_some() => {
            return Ok(Syntax::Coordinates);
        }
        _ if picture.iter().any(|survey| is_picture(&survey)) => {
            picture.as_ref().map_or(Format::Plaintext, format_of)
        }
        _ if rle::is_body(line) => Format::Rle,
        _ if is_classic => Format::Plaintext,
        _ if line.contains(&0) => {
            return Err(Error::unknown_format("this is not a pattern: it is binary data"));
        }
        _ if list.as_ref().is_some_and(List::is_no_matrix) => return Ok(Syntax::Coordinates),
        _ if has_pattern_below(ahead) => return Err(titled(line)),
        _ => {
            // The parser of a picture with a mistake in it can say where that is.
            let flawed = Survey::of_first_row(ahead, preamble.indent, alive);
            let flawed = flawed.filter(|survey| {
                is_picture(&survey) && (survey.size.is_some() || survey.has_both_states())
            });
            match (matrix::detect(ahead), flawed) {
                (None, _) if list.is_some() => return Ok(Syntax::Coordinates),
                (table, Some(survey)) if table.is_none() || survey.size.is_some() => {
                    format_of(&survey)
                }
                (Some(format), _) => format,
                _ if Survey::of(&ahead[line.len()..], 0, alive)
                    .is_some_and(|it| it.has_both_states()) =>
                {
                    return Err(titled(line));
                }
                _ => {
                    let line = excerpt(line);
                    return Err(Error::unknown_format(format!(
                        "this is not a pattern in any known format: it starts with {line}"
                    )));
                }
            }
        }
    }))
}

fn format_of(picture: &Survey) -> Format {
    if picture.size.is_some() { Format::Board } else { Format::Plaintext }
}

/// Whether rows of few characters are a picture, rather than RLE, a matrix or a list.
fn is_picture(
    survey: &Survey,
    list: Option<&List>,
    first_line: &[u8],
    alive: Option<char>,
) -> bool {
    let has = |symbols: &str| survey.symbols.iter().any(|&symbol| symbols.contains(symbol));
    let is_binary = survey.symbols.iter().all(|symbol| matches!(symbol, '0' | '1'));
    let is_table = survey.rows.iter().all(|row| matrix::is_row(row.as_bytes()));
    match (survey.size, list) {
        _ if alive.is_some_and(|alive| {
            survey.symbols.contains(&alive) && !(alive == '1' && has("0"))
        }) =>
        {
            true
        }
        // To a list, rows that start with `#` are comments.
        (Some(_), Some(list)) if list.cells == 1 && has("#") => true,
        // A size line above two columns of 0 and 1 is one only if it is right.
        (Some(size), Some(list)) => {
            is_binary && [[2, list.cells - 1], [list.cells - 1, 2]].contains(&size)
        }
        (Some(_), None) => is_binary || !is_table,
        (None, list) => {
            let is_rle = rle::is_body(first_line) && (has("!") || has("oAxy") && has("$123456789"));
            list.is_none() && !is_table && !is_rle && !"[({".contains(survey.symbols[0])
        }
    }
}

fn titled(title: &[u8]) -> Error {
    let title = excerpt(title);
    Error::malformed(format!(
        "the title {title} stands above the pattern; remove it, or start it with \"#\""
    ))
}

/// Whether one of the next few lines could only be the start of a pattern.
fn has_pattern_below(ahead: &[u8]) -> bool {
    let lines = ahead.split(|&byte| is_line_end(byte)).map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty()).skip(1).take(TITLE_ROWS).any(|line| {
        let is_row = line.iter().all(|byte| b".O*".contains(byte)) && line.contains(&b'O');
        let starts = [&b"#Life 1.0"[..], b"#CXRLE", b"[M2]", b"!Name:"];
        starts.iter().any(|start| line.starts_with(start))
            || matches!(line, b"P1" | b"P4")
            || rle::is_header(line)
            || is_row && line.len() > 1
    })
}
