//! NumPy's `.npy`: a signature, a version, the length of the header, the header, and the elements.
//!
//! The header is a Python dictionary:
//! `{'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }`.

use std::io::Write;

use bitlife_core::Rect;

use crate::element::Element;
use crate::error::{Error, Result};
use crate::parse::input::Input;
use crate::parse::packer::RowPacker;
use crate::parse::parser::Parser;
use crate::parse::tokens::{self, Token};
use crate::read::warning::Warning;
use crate::write::output::Output;
use crate::write::scan::for_each_row;
use crate::write::source::Source;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limit.
const HEADER_BYTES: usize = 10_000;

/// The elements start at a multiple of this many bytes.
const ALIGNMENT: usize = 64;

struct ArrayHeader {
    /// The type string, such as `<f8`.
    element: String,
    is_column_major: bool,
    shape: Vec<u64>,
}

pub(crate) fn read(parser: &mut Parser<'_>) -> Result<()> {
    let header = read_header(&mut parser.input)?;
    let (height, width) = match header.shape[..] {
        [height, width] => (height, width),
        [width] => (1, width),
        ref shape => {
            return Err(Error::malformed(format!(
                "the array has {} dimensions, and a board has 2",
                shape.len()
            )));
        }
    };
    let element = header.element.parse().map_err(|_| {
        let name = header.element;
        Error::malformed(format!("the array holds '{name}', not Booleans, integers or floats"))
    })?;
    if width.min(height) == 0 {
        return Err(Error::malformed("the array is empty"));
    }
    parser.canvas.declared.set_board(width, height)?;
    parser.canvas.start()?;
    match header.is_column_major {
        false => read_rows(parser, element, width, height)?,
        true => read_columns(parser, element, width, height)?,
    }
    if parser.input.starts_with(MAGIC) {
        parser.notes.warnings.push(Warning::MorePatterns);
    } else if parser.input.peek().is_some() {
        return Err(Error::malformed(format!(
            "the file holds more than its {height} rows of {width} cells"
        )));
    }
    Ok(())
}

fn read_header(input: &mut Input<'_>) -> Result<ArrayHeader> {
    let cut_short = || Error::truncated("it ends within its header");
    let (start, length) = match input.peek_exact(12).ok_or_else(cut_short)?[MAGIC.len()..] {
        [1, 0, a, b, ..] => (10, u16::from_le_bytes([a, b]).into()),
        [2 | 3, 0, a, b, c, d] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => return Err(invalid_header()),
    };
    if length > HEADER_BYTES {
        return Err(Error::limit(format!("the header is over the limit of {HEADER_BYTES} bytes")));
    }
    let text = input.peek_exact(start + length).ok_or_else(cut_short)?[start..].to_vec();
    input.consume(start + length);
    read_dictionary(&mut Input::from_bytes(text, input.location()))
}

/// Reads the header's text. Its keys may come in any order, and unknown ones are ignored.
fn read_dictionary(text: &mut Input<'_>) -> Result<ArrayHeader> {
    let mut next = || tokens::next(text).map(|(_, token)| token).map_err(|_| invalid_header());
    if next()? != Token::Open(b'{') {
        return Err(invalid_header());
    }
    let (mut element, mut is_column_major, mut shape) = (None, None, None);
    loop {
        let key = match next()? {
            Token::Key(key) => key,
            Token::Close(b'{') => break,
            _ => return Err(invalid_header()),
        };
        match (&*key, next()?) {
            ("descr", Token::String(name)) => element = Some(name),
            ("descr", Token::Open(_)) => {
                let cause = "the array holds records, not Booleans, integers or floats";
                return Err(Error::malformed(cause));
            }
            ("fortran_order", Token::Word(word)) if word == "True" || word == "False" => {
                is_column_major = Some(word == "True");
            }
            ("shape", Token::Open(bracket)) => shape = Some(read_shape(bracket, &mut next)?),
            (_, Token::String(_) | Token::Word(_)) => {}
            _ => return Err(invalid_header()),
        }
    }
    text.skip_space();
    match (element, is_column_major, shape, text.peek()) {
        (Some(element), Some(is_column_major), Some(shape), None) => {
            Ok(ArrayHeader { element, is_column_major, shape })
        }
        _ => Err(invalid_header()),
    }
}

/// Reads the numbers after an opening `bracket`. Their product must fit 64 bits.
fn read_shape(bracket: u8, next: &mut dyn FnMut() -> Result<Token>) -> Result<Vec<u64>> {
    let impossible = || Error::malformed("the array's shape is impossible");
    let (mut shape, mut elements) = (Vec::new(), 1_u64);
    loop {
        let side: u64 = match next()? {
            Token::Word(word) => word.parse().map_err(|_| impossible())?,
            token if token == Token::Close(bracket) => return Ok(shape),
            _ => return Err(invalid_header()),
        };
        elements = elements.checked_mul(side).ok_or_else(impossible)?;
        shape.push(side);
    }
}

fn invalid_header() -> Error {
    Error::malformed("the header is not one that NumPy writes")
}

impl Element {
    /// Hands the next cells to `take`, and returns how many. It stops after `most` cells, at the
    /// end of the buffer, or at an element that is neither 0 nor 1.
    #[inline]
    fn read(self, input: &mut Input<'_>, most: u64, take: impl FnMut(bool)) -> u64 {
        let elements = input.look_ahead(self.size()).chunks_exact(self.size());
        let elements = elements.take(most.try_into().unwrap_or(usize::MAX));
        let count = elements.map_while(|bytes| self.cell(bytes)).map(take).count();
        input.consume(count * self.size());
        count as u64
    }

    /// The error for an element that is missing, or is neither 0 nor 1.
    fn error_at(self, input: &mut Input<'_>, row: u64, column: u64) -> Error {
        match input.peek_exact(self.size()) {
            Some(_) => Error::malformed(format!(
                "element [{row}, {column}] is not 0 or 1; save `array != 0` instead"
            )),
            None => Error::truncated(format!("it ends before element [{row}, {column}]")),
        }
    }
}

fn read_rows(
    Parser { input, canvas, .. }: &mut Parser<'_>,
    element: Element,
    width: u64,
    height: u64,
) -> Result<()> {
    let mut packer = RowPacker::default();
    for row in 0..height {
        let mut column = 0;
        while column < width {
            match packer.pack_with(canvas, |partial, words| {
                element.read(input, width - column, |alive| partial.push(alive.into(), 1, words))
            })? {
                0 => return Err(element.error_at(input, row, column)),
                read => column += read,
            }
        }
        packer.next_row(canvas)?;
    }
    Ok(())
}

/// Reads an array in Fortran order. It collects 64 columns at a time, in one word per row.
fn read_columns(
    Parser { input, canvas, .. }: &mut Parser<'_>,
    element: Element,
    width: u64,
    height: u64,
) -> Result<()> {
    /// `words` grows by this many at a time as data arrives, so that a false header cannot cause a
    /// huge allocation.
    const PIECE: u64 = 1 << 16;
    let mut words: Vec<u64> = Vec::new();
    for column in 0..width {
        let mut row = 0;
        while row < height {
            let end = height.min(row + PIECE) as usize;
            canvas.check_memory(8 * end as u64)?;
            words.try_reserve(end.saturating_sub(words.len())).map_err(std::io::Error::from)?;
            words.resize(words.len().max(end), 0);
            let mut rest = words[row as usize..end].iter_mut();
            let set = |alive| {
                rest.next().into_iter().for_each(|word| *word |= u64::from(alive) << (column % 64))
            };
            match element.read(input, end as u64 - row, set) {
                0 => return Err(element.error_at(input, row, column)),
                read => row += read,
            }
        }
        if column % 64 == 63 || column + 1 == width {
            (0..)
                .zip(words.drain(..))
                .try_for_each(|(row, word)| canvas.put((column / 64 * 64).into(), row, &[word]))?;
        }
    }
    Ok(())
}

/// All that comes before the elements of an array of `uint8` in C order. Its length is the same for
/// any shape that a file can have.
pub(crate) fn header(shape: &[u64]) -> Vec<u8> {
    let sides: String = shape.iter().map(|side| format!("{side}, ")).collect();
    let text = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({sides}), }}");
    // Before the text stand the signature, two bytes of version and two of length.
    let start = MAGIC.len() + 4;
    let length = (start + text.len() + 1).next_multiple_of(ALIGNMENT) - start;
    let text = format!("{text:0$}\n", length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), text.as_bytes()].concat()
}

pub(crate) fn write(source: &dyn Source, area: Rect, out: &mut Output<'_>) -> Result<()> {
    out.write_all(&header(&[area.height, area.width]))?;
    for_each_row(source, area, |row| Ok(out.cells(row, area.width, [[0], [1]])?))
}
