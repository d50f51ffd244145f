//! Detecting a file's format from its content.
//!
//! A file that starts with a signature is in that signature's format. For any other text, each
//! parser is tried on a sample from the start, and exactly one must accept it.

use crate::error::{Error, ErrorKind, Result, excerpt};
use crate::format::Format;
use crate::formats::{self, apgcode, npy, rle, snapshot};
use crate::limits::{LINE_BYTES, LOOK_AHEAD, TITLE_ROWS, VALUE_BYTES};
use crate::parse::input::Input;
use crate::parse::notes::{MarkedLine, Notes, life_version};
use crate::parse::parser::Parser;
use crate::parse::preamble::next_line;

/// The formats that need no signature. If none fits, the error of the parser that got furthest is
/// reported. On a tie, the later one in this list wins.
const WITHOUT_SIGNATURE: [Format; 5] =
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

/// Looks for a signature in the comments at the top and in the first line after them. It also sets
/// the length of the parser's sample.
pub(super) fn by_signature(
    Parser { input, canvas, sample_len, .. }: &mut Parser<'_>,
) -> Result<Option<Format>> {
    if snapshot::is_next(input) {
        return Ok(Some(Format::Snapshot));
    } else if input.starts_with(npy::MAGIC) {
        return Ok(Some(Format::Npy));
    }
    let start = input.peek_up_to(LOOK_AHEAD).trim_ascii_start();
    if let Some((_, what)) = OTHER_FILES.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(Error::unknown_format(format!("this is not a pattern: it is {what}")));
    }
    let (location, mut comments) = (input.location(), Notes::new(canvas.memory_limit()));
    let first = next_line(input).map_or(0, |line| line.start);
    let (mut comments_end, mut has_block) = (first, false);
    for line in input.lines(first) {
        let text = line.trimmed();
        // The sample need not hold all of a line that is too long to be a title.
        *sample_len =
            LOOK_AHEAD + if line.end - line.start > LINE_BYTES { line.start } else { line.end };
        let is_block = has_block && text.chars().all(|cell| ".*Oo".contains(cell));
        if let Some(format) = signature(text)?.or(is_block.then_some(Format::Life105)) {
            return Ok(Some(format));
        } else if !text.starts_with(['#', '!']) || line.start > comments_end + LOOK_AHEAD {
            return Ok(None);
        }
        has_block |= MarkedLine::new(location, text).is_block();
        // A line without a letter may be a row of a picture drawn in `#`, so it does not count
        // against the limit on comments.
        if text.contains(char::is_alphabetic) {
            comments.count(line.end - std::mem::replace(&mut comments_end, line.end))?;
        }
    }
    Ok(None)
}

/// The format that a line announces. One that bitlife does not read is an error.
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

/// Tries each parser on the sample, and returns the only format that accepts it.
pub(super) fn by_trying_parsers(parser: &mut Parser<'_>) -> Result<Format> {
    let (location, sample) = (parser.input.location(), parser.input.peek_up_to(parser.sample_len));
    let (sample, is_whole) = (sample.to_vec(), sample.len() < parser.sample_len);
    if sample.contains(&0) {
        let cause = "this is not a pattern: it is binary data, or text that must be saved as UTF-8";
        return Err(Error::unknown_format(cause));
    }
    // `unconfirmed` has the formats that parse the text but find nothing typical of theirs in it.
    let (mut readings, mut unconfirmed, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for format in WITHOUT_SIGNATURE {
        let mut trial = parser.trial(Input::from_bytes(sample.clone(), location));
        let result = formats::read(format, &mut trial);
        let unread = trial.input.look_ahead(0).len();
        let error = result.err().filter(|error| {
            let is_only_cut_off = !is_whole && unread <= VALUE_BYTES;
            !is_only_cut_off && !matches!(error.kind(), ErrorKind::Ambiguous { .. })
        });
        match (error, trial.is_recognised) {
            (None, true) => readings.push(format),
            (None, false) => unconfirmed.push(format),
            (Some(error), is_recognised) => {
                let counts = is_recognised || matches!(error.kind(), ErrorKind::Limit(_));
                errors.extend(counts.then_some(((is_recognised, sample.len() - unread), error)));
            }
        }
    }
    let lines = parser
        .input
        .lines(0)
        .take_while(|line| line.start < parser.sample_len)
        .take(1 + TITLE_ROWS);
    let lines: Vec<_> = lines.map(|line| line.trimmed().to_owned()).collect();
    let start = excerpt(lines.first().ok_or_else(|| Error::malformed("the file is empty"))?);
    // A signature below the first line means that a title stands above the pattern. There are two
    // exceptions: any text may follow RLE, and `P1 ` may start a table's row.
    let has_signature =
        |line: &String| matches!(signature(line), Ok(Some(_))) && !line.starts_with("P1 ");
    let no_pattern = format!("this is not a pattern in any known format: it starts with {start}");
    Err(match (&readings[..], errors.into_iter().max_by_key(|&(progress, _)| progress)) {
        _ if readings != [Format::Rle] && lines.iter().any(has_signature) => {
            Error::malformed(format!(
                "the title {start} stands above the pattern; remove it, or start it with \"#\""
            ))
            .at(location)
        }
        (&[format], _) => return Ok(format),
        ([_, ..], _) => Error::ambiguous("the text can be read in more than one way", readings),
        (_, Some((_, error))) => error,
        _ if lines.iter().all(|line| line.starts_with(['#', '!'])) => {
            Error::malformed("the file is empty but for comments")
        }
        _ if unconfirmed.is_empty() => Error::unknown_format(no_pattern).at(location),
        _ => Error::ambiguous(no_pattern, unconfirmed).at(location),
    })
}
