//! Netpbm's images. In a PBM black is alive, and in a PGM white.
//!
//! | | in text | in bytes |
//! |---|---|---|
//! | PBM | `P1` | `P4`, with the leftmost cell in the top bit |
//! | PGM | `P2` | `P5` |

use std::io::Write;

use bitlife_core::Rect;

use super::packed::{pack, pieces, unpack};
use crate::comment::{Comment, write_labelled};
use crate::element::Element;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::parse::input::is_blank;
use crate::parse::packer::RowPacker;
use crate::parse::parser::Parser;
use crate::read::warning::Warning;
use crate::write::output::Output;
use crate::write::scan::for_each_row;
use crate::write::source::Source;

pub(crate) fn read(parser: &mut Parser<'_>) -> Result<Format> {
    parser.read_top_comments()?;
    let &[b'P' | b'p', kind @ (b'1' | b'2' | b'4' | b'5')] = parser.input.peek_up_to(2) else {
        return Err(parser.input.unexpected("P1, P2, P4 or P5"));
    };
    let (raw, is_grey) = (kind >= b'4', matches!(kind, b'2' | b'5'));
    parser.input.consume(2);
    let crlf = parser.input.starts_with(b"\r\n");
    parser.skip_comments()?;
    let location = parser.input.location();
    let width = parser.input.integer("the width")?;
    parser.skip_comments()?;
    let height = parser.input.integer("the height")?;
    parser.canvas.declared.set_board(width, height).map_err(|error| error.at(location))?;
    parser.canvas.start()?;
    let mut white = 1;
    if is_grey {
        parser.skip_comments()?;
        white = parser.input.integer::<u16>("the highest value")?;
        if white == 0 {
            return Err(Error::malformed("the highest value is 0").at(parser.input.location()));
        }
    }
    if raw {
        end_header(parser, crlf)?;
        if is_grey {
            read_greys(parser, width, height, white)
        } else {
            read_bits(parser, width, height)
        }?;
        parser.input.skip_while(|byte| byte.is_ascii_whitespace());
    } else {
        read_text(parser, width, height, is_grey.then_some(white))
            .map_err(|error| error.at(parser.input.location()))?;
        parser.skip_comments()?;
    }
    // Any text may follow a plain image, but more digits are cells.
    if matches!(parser.input.peek_up_to(2), [b'P', b'1' | b'2' | b'4' | b'5']) {
        parser.notes.warnings.push(Warning::MorePatterns);
    } else if parser.input.peek().is_some_and(|byte| raw || byte.is_ascii_digit()) {
        return Err(Error::malformed(format!(
            "the image holds more than its {width} x {height} cells"
        )));
    }
    Ok(if is_grey { Format::Pgm } else { Format::Pbm })
}

/// Skips the one byte of space that ends the header, or two if its lines end in CRLF. Any further
/// byte is pixel data, even if it looks like space.
fn end_header(Parser { input, notes, .. }: &mut Parser<'_>, crlf: bool) -> Result<()> {
    if input.peek() == Some(b'#') {
        notes.read_comment(input)?;
    }
    if !input.peek().is_some_and(|byte| byte.is_ascii_whitespace() || is_blank(byte)) {
        return Err(input.unexpected("a line end after the header"));
    }
    let length = if crlf && input.starts_with(b"\r\n") { 2 } else { 1 };
    input.consume(length);
    Ok(())
}

fn cut_short(row: u64, height: u64) -> Error {
    Error::truncated(format!("the image ends in row {} of {height}", row + 1))
}

fn not_a_cell(value: u16, white: u16, x: u64, y: u64) -> Error {
    Error::malformed(format!(
        "pixel {} of row {} is the grey {value}, neither 0 (dead) nor {white} (alive)",
        x + 1,
        y + 1
    ))
}

/// Reads the pixels of P1 or P2. For a PBM `white` is `None`, and digits need no space between
/// them.
fn read_text(parser: &mut Parser<'_>, width: u64, height: u64, white: Option<u16>) -> Result<()> {
    let mut packer = RowPacker::default();
    for row in 0..height {
        for column in 0..width {
            if !parser.input.peek().is_some_and(|byte| byte.is_ascii_digit())
                && !parser.skip_comments()?
            {
                return Err(cut_short(row, height));
            }
            let (location, input) = (parser.input.location(), &mut parser.input);
            let alive = match white {
                Some(white) => match input.integer("a pixel")? {
                    value if value == 0 || value == white => value == white,
                    value => return Err(not_a_cell(value, white, column, row).at(location)),
                },
                None if input.eat(b'1') => true,
                None if input.eat(b'0') => false,
                None => return Err(input.unexpected("0 or 1")),
            };
            packer.cell(alive, &mut parser.canvas)?;
        }
        packer.next_row(&mut parser.canvas)?;
    }
    Ok(())
}

/// A pixel has two bytes, the higher first, if white is above 255.
fn read_greys(
    Parser { input, canvas, .. }: &mut Parser<'_>,
    width: u64,
    height: u64,
    white: u16,
) -> Result<()> {
    let (element, mut words) = (Element::grey(white), Vec::new());
    for row in 0..height {
        for (x, cells) in pieces(width) {
            let bytes =
                input.peek_exact(cells * element.size()).ok_or_else(|| cut_short(row, height))?;
            words.resize(cells.div_ceil(64), 0);
            element.pack(bytes, &mut words).map_err(|at| {
                let pixel = &bytes[at * element.size()..][..element.size()];
                let value = pixel.iter().fold(0, |value, &byte| value << 8 | u16::from(byte));
                not_a_cell(value, white, x + at as u64, row)
            })?;
            input.consume(cells * element.size());
            canvas.put(x.into(), row.into(), &words)?;
        }
    }
    Ok(())
}

fn read_bits(Parser { input, canvas, .. }: &mut Parser<'_>, width: u64, height: u64) -> Result<()> {
    let mut words = Vec::new();
    for row in 0..height {
        for (x, cells) in pieces(width) {
            let bytes =
                input.peek_exact(cells.div_ceil(8)).ok_or_else(|| cut_short(row, height))?;
            unpack(bytes, cells, &mut words, |bytes| u64::from_be_bytes(bytes).reverse_bits());
            input.consume(cells.div_ceil(8));
            canvas.put(x.into(), row.into(), &words)?;
        }
    }
    Ok(())
}

pub(crate) fn write_pbm(
    source: &dyn Source,
    area: Rect,
    comments: &[Comment],
    out: &mut Output<'_>,
) -> Result<()> {
    writeln!(out, "P4")?;
    write_labelled(out, "# ", comments)?;
    writeln!(out, "{} {}", area.width, area.height)?;
    for_each_row(source, area, |row| {
        pack(
            row,
            area.width,
            |word| word.reverse_bits().to_be_bytes(),
            |bytes| out.write_all(bytes),
        )
    })
}

pub(crate) fn write_pgm(
    source: &dyn Source,
    area: Rect,
    comments: &[Comment],
    out: &mut Output<'_>,
) -> Result<()> {
    writeln!(out, "P5")?;
    write_labelled(out, "# ", comments)?;
    writeln!(out, "{} {}\n255", area.width, area.height)?;
    for_each_row(source, area, |row| Ok(out.cells(row, area.width, [[0], [255]])?))
}
