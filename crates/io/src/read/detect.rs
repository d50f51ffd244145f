//! Telling a format from the content.

use crate::error::excerpt;
use crate::formats::{matrix, rle, snapshot};
use crate::limits::TITLE_ROWS;
use crate::parse::input::{Input, is_blank, is_line_end};
use crate::parse::notes::{Notes, Preamble, Remark};
use crate::{Error, Format, Result};

/// Files that people open by mistake, by their first bytes.
const STRANGERS: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip archive or a spreadsheet; unpack it, or save it as CSV"),
    (b"\x1f\x8b", "compressed twice; unpack it once"),
    (b"BZh", "compressed with bzip2; unpack it first"),
    (b"\xfd7zXZ", "compressed with xz; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard; unpack it first"),
    (b"\x89PNG", "a PNG image; convert it to PBM"),
    (b"GIF8", "a GIF image; convert it to PBM"),
    (b"\xff\xd8\xff", "a JPEG image; convert it to PBM"),
    (b"\x93NUMPY", "a binary NumPy array; save it with numpy.savetxt"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "rich text; save it as plain text"),
    (b"@RULE", "a Golly rule file"),
    (b"#MCell", "in MCell's format; save it as RLE"),
    (b"<", "HTML or XML; if it is a saved web page, download the raw file instead"),
    (b"version https://git-lfs", "a Git LFS pointer; fetch the file that it stands for"),
];

/// Reads the remarks at the top, and decides by them and by the first line below.
pub(super) fn detect(input: &mut Input<'_>, notes: &mut Notes) -> Result<(Format, Preamble)> {
    let mut preamble = Preamble::default();
    if snapshot::is_next(input) {
        return Ok((Format::Snapshot, preamble));
    }
    loop {
        input.skip_blanks();
        if let Some((_, what)) = STRANGERS.iter().find(|(magic, _)| input.starts_with(magic)) {
            return Err(Error::unknown_format(format!("this is not a pattern: it is {what}")));
        }
        if input.end_line() {
            preamble.blank_lines += 1;
        } else if let Some(b'#' | b'!') = input.peek() {
            let remark = notes.remark(input)?;
            input.end_line();
            if let Some(format) = life_format(&remark)? {
                return Ok((format, preamble));
            }
            preamble.remarks.push(remark);
            preamble.blank_lines = 0;
        } else {
            let format = by_first_line(input, &preamble).map_err(|e| e.at(input.location()))?;
            return Ok((format, preamble));
        }
    }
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

fn by_first_line(input: &mut Input<'_>, preamble: &Preamble) -> Result<Format> {
    let ahead = input.window(matrix::LOOK_AHEAD);
    let line = ahead.split(|&byte| is_line_end(byte)).next().unwrap_or_default();
    let marked = |mark| preamble.remarks.iter().any(|remark| remark.mark == mark);
    let is_cell = |byte: &u8| b".Oo*".contains(byte);
    let cells_only = line.iter().all(|byte| is_cell(byte) || is_blank(*byte));
    Ok(match line {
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
        _ if rle::is_header(line) || rle::is_body(line) => Format::Rle,
        [first, ..] if cells_only || is_cell(first) && (marked(b'!') || b".*".contains(first)) => {
            let is_block = |r: &Remark| matches!(r.tag(), Some(('P' | 'p', text)) if text.is_empty() || r.coordinates().is_some());
            if preamble.remarks.iter().any(is_block) { Format::Life105 } else { Format::Plaintext }
        }
        _ if line.contains(&0) => {
            return Err(Error::unknown_format("this is not a pattern: it is binary data"));
        }
        _ if has_pattern_below(ahead) => {
            return Err(Error::malformed(format!(
                "the title {} stands above the pattern; remove it, or start it with \"#\"",
                excerpt(line)
            )));
        }
        _ => matrix::detect(ahead).ok_or_else(|| {
            Error::unknown_format(format!(
                "this is not a pattern in any known format: it starts with {}",
                excerpt(line)
            ))
        })?,
    })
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
