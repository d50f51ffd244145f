//! Telling a format from the content.
//!
//! A file that starts with a signature is in that signature's format. Any other text must have
//! exactly one reading: each parser is tried on its start, and none is preferred.

use crate::error::{Error, ErrorKind, Result, excerpt};
use crate::format::Format;
use crate::formats::{self, apgcode, npy, rle, snapshot};
use crate::limits::{LINE_BYTES, LOOK_AHEAD, TITLE_ROWS, VALUE_BYTES};
use crate::parse::heading::next_line;
use crate::parse::input::Input;
use crate::parse::notes::{Notes, Remark, life_version};
use crate::parse::parser::Parse;

/// The formats that need no signature. If none fits, the error is that of the one which got
/// furthest, and of those the last.
const UNSIGNED: [Format; 5] =
    [Format::Coordinates, Format::Json, Format::Csv, Format::Plaintext, Format::Rle];

const IMAGE: &str =
    "an image; convert it to PBM if live cells are black, or to PGM if they are white";

/// Files that people open by mistake, by their first bytes.
const OTHER_FILES: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip archive, an .npz or a spreadsheet; unpack it, or save it as CSV"),
    (b"\x1f\x8b", "compressed twice; unpack it once"),
    (b"BZh", "compressed with bzip2; unpack it first"),
    (b"\xfd7zXZ", "compressed with xz; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard; unpack it first"),
    (b"\x89PNG", IMAGE),
    (b"GIF8", IMAGE),
    (b"\xff\xd8\xff", IMAGE),
    (b"\x89HDF", "an HDF5 file; save the array with numpy.save"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "rich text; save it as plain text"),
    (b"@RULE", "a Golly rule file"),
    (b"#MCell", "in MCell's format; save it as RLE"),
    (b"<", "HTML or XML; if it is a saved web page, download the raw file instead"),
    (b"version https://git-lfs", "a Git LFS pointer; fetch the file that it stands for"),
];

/// Looks at the comments and the first other line, and sets the size of the sample.
pub(super) fn signature_at_top(
    Parse { input, canvas, sample, .. }: &mut Parse<'_>,
) -> Result<Option<Format>> {
    if snapshot::is_next(input) {
        return Ok(Some(Format::Snapshot));
    } else if input.starts_with(npy::MAGIC) {
        return Ok(Some(Format::Npy));
    }
    let start = input.window(LOOK_AHEAD).trim_ascii_start();
    if let Some((_, what)) = OTHER_FILES.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(Error::unknown_format(format!("this is not a pattern: it is {what}")));
    }
    let (location, mut comments) = (input.location(), Notes::new(canvas.memory_limit()));
    let first = next_line(input).map_or(0, |line| line.start);
    let (mut comments_end, mut has_block) = (first, false);
    for line in input.lines(first) {
        let text = line.trimmed();
        // A line that is too long for a title need not be seen whole.
        *sample =
            LOOK_AHEAD + if line.end - line.start > LINE_BYTES { line.start } else { line.end };
        let is_block = has_block && text.chars().all(|cell| ".*Oo".contains(cell));
        if let Some(format) = signature(text)?.or(is_block.then_some(Format::Life105)) {
            return Ok(Some(format));
        } else if !text.starts_with(['#', '!']) || line.start > comments_end + LOOK_AHEAD {
            return Ok(None);
        }
        has_block |= Remark::new(location, text).is_block();
        // Lines without a letter may be the rows of a picture in `#`, and those may be very many.
        if text.contains(char::is_alphabetic) {
            comments.count(line.end - std::mem::replace(&mut comments_end, line.end))?;
        }
    }
    Ok(None)
}

fn signature(line: &str) -> Result<Option<Format>> {
    let word = line.split([' ', '\t', '#']).next().unwrap_or_default();
    let starts =
        |mark: &str| line.get(..mark.len()).is_some_and(|it| it.eq_ignore_ascii_case(mark));
    Ok(Some(match (line.strip_prefix('#').and_then(life_version), word) {
        (Some("1.05"), _) => Format::Life105,
        (Some("1.06"), _) => Format::Life106,
        (Some(other), _) => {
            let cause = format!("Life version {} is neither 1.05 nor 1.06", excerpt(other));
            return Err(Error::unknown_format(cause));
        }
        (_, "P1" | "P4" | "p1" | "p4") => Format::Pbm,
        (_, "P2" | "P5") => Format::Pgm,
        (_, "P3" | "P6" | "P7") => return Err(Error::unknown_format(format!("this is {IMAGE}"))),
        _ if starts("[M2]") => Format::Macrocell,
        _ if starts("#CXRLE") || rle::is_header(line.as_bytes()) => Format::Rle,
        _ if apgcode::is_code(line.as_bytes()) => Format::Apgcode,
        _ => return Ok(None),
    }))
}

/// The one format in which the sample of a text without a signature can be read.
pub(super) fn only_reading(parse: &mut Parse<'_>) -> Result<Format> {
    let (location, sample) = (parse.input.location(), parse.input.window(parse.sample));
    let (sample, is_whole) = (sample.to_vec(), sample.len() < parse.sample);
    if sample.contains(&0) {
        let cause = "this is not a pattern: it is binary data, or text that must be saved as UTF-8";
        return Err(Error::unknown_format(cause));
    }
    let (mut readings, mut unproven, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for format in UNSIGNED {
        let mut trial = parse.trial(Input::from_bytes(sample.clone(), location));
        let result = formats::read(format, &mut trial);
        let unread = trial.input.look(0).len();
        let error = result.err().filter(|error| {
            let is_only_cut_off = !is_whole && unread <= VALUE_BYTES;
            !is_only_cut_off && !matches!(error.kind(), ErrorKind::Ambiguous { .. })
        });
        match (error, trial.is_recognised) {
            (None, true) => readings.push(format),
            (None, false) => unproven.push(format),
            (Some(error), is_recognised) => {
                let counts = is_recognised || matches!(error.kind(), ErrorKind::Limit(_));
                errors.extend(counts.then_some(((is_recognised, sample.len() - unread), error)));
            }
        }
    }
    let lines =
        parse.input.lines(0).take_while(|line| line.start < parse.sample).take(1 + TITLE_ROWS);
    let lines: Vec<_> = lines.map(|line| line.trimmed().to_owned()).collect();
    let start = excerpt(lines.first().ok_or_else(|| Error::malformed("the file is empty"))?);
    // Any text may follow RLE, and `P1` with more on its line may be the name of a row.
    let is_signed =
        |line: &String| matches!(signature(line), Ok(Some(_))) && !line.starts_with("P1 ");
    let no_pattern = format!("this is not a pattern in any known format: it starts with {start}");
    Err(match (&readings[..], errors.into_iter().max_by_key(|&(progress, _)| progress)) {
        _ if readings != [Format::Rle] && lines.iter().any(is_signed) => Error::malformed(format!(
            "the title {start} stands above the pattern; remove it, or start it with \"#\""
        ))
        .at(location),
        (&[format], _) => return Ok(format),
        ([_, ..], _) => Error::ambiguous("the text can be read in more than one way", readings),
        (_, Some((_, error))) => error,
        _ if lines.iter().all(|line| line.starts_with(['#', '!'])) => {
            Error::malformed("the file is empty but for comments")
        }
        _ if unproven.is_empty() => Error::unknown_format(no_pattern).at(location),
        _ => Error::ambiguous(no_pattern, unproven).at(location),
    })
}
