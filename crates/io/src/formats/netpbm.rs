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
use crate::parse::parser::Parse;
use crate::parse::pen::Pen;
use crate::read::warning::Warning;
use crate::write::output::Output;
use crate::write::scan::for_each_row;
use crate::write::source::Source;

pub(crate) fn read(parse: &mut Parse<'_>) -> Result<Format> {
    parse.read_top_comments()?;
    let &[b'P' | b'p', kind @ (b'1' | b'2' | b'4' | b'5')] = parse.input.window(2) else {
        return Err(parse.input.unexpected("P1, P2, P4 or P5"));
    };
    let (raw, is_grey) = (kind >= b'4', matches!(kind, b'2' | b'5'));
    parse.input.consume(2);
    let crlf = parse.input.starts_with(b"\r\n");
    parse.skip_comments()?;
    let location = parse.input.location();
    let width = parse.input.integer("the width")?;
    parse.skip_comments()?;
    let height = parse.input.integer("the height")?;
    parse.canvas.declared.set_board(width, height).map_err(|error| error.at(location))?;
    parse.canvas.start()?;
    let mut white = 1;
    if is_grey {
        parse.skip_comments()?;
        white = parse.input.integer::<u16>("the highest value")?;
        if white == 0 {
            return Err(Error::malformed("the highest value is 0").at(parse.input.location()));
        }
    }
    if raw {
        end_header(parse, crlf)?;
        if is_grey {
            read_greys(parse, width, height, white)
        } else {
            read_bits(parse, width, height)
        }?;
        parse.input.skip_while(|byte| byte.is_ascii_whitespace());
    } else {
        read_text(parse, width, height, is_grey.then_some(white))
            .map_err(|error| error.at(parse.input.location()))?;
        parse.skip_comments()?;
    }
    // Any text may follow a plain image, but more digits are cells.
    if matches!(parse.input.window(2), [b'P', b'1' | b'2' | b'4' | b'5']) {
        parse.notes.warnings.push(Warning::MorePatterns);
    } else if parse.input.peek().is_some_and(|byte| raw || byte.is_ascii_digit()) {
        return Err(Error::malformed(format!(
            "the image holds more than its {width} x {height} cells"
        )));
    }
    Ok(if is_grey { Format::Pgm } else { Format::Pbm })
}

/// One byte of space ends the header, as the next may be cells; or two, if its lines end in CRLF.
fn end_header(Parse { input, notes, .. }: &mut Parse<'_>, crlf: bool) -> Result<()> {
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

/// A PBM has no `white`, and needs no space between its digits.
fn read_text(parse: &mut Parse<'_>, width: u64, height: u64, white: Option<u16>) -> Result<()> {
    let mut pen = Pen::default();
    for row in 0..height {
        for column in 0..width {
            if !parse.input.peek().is_some_and(|byte| byte.is_ascii_digit())
                && !parse.skip_comments()?
            {
                return Err(cut_short(row, height));
            }
            let (location, input) = (parse.input.location(), &mut parse.input);
            let alive = match white {
                Some(white) => match input.integer("a pixel")? {
                    value if value == 0 || value == white => value == white,
                    value => return Err(not_a_cell(value, white, column, row).at(location)),
                },
                None if input.eat(b'1') => true,
                None if input.eat(b'0') => false,
                None => return Err(input.unexpected("0 or 1")),
            };
            pen.cell(alive, &mut parse.canvas)?;
        }
        pen.next_row(&mut parse.canvas)?;
    }
    Ok(())
}

/// A pixel has two bytes, the higher first, if white is above 255.
fn read_greys(
    Parse { input, canvas, .. }: &mut Parse<'_>,
    width: u64,
    height: u64,
    white: u16,
) -> Result<()> {
    let (element, mut words) = (Element::grey(white), Vec::new());
    for row in 0..height {
        for (x, cells) in pieces(width) {
            let bytes =
                input.exactly(cells * element.size()).ok_or_else(|| cut_short(row, height))?;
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

fn read_bits(Parse { input, canvas, .. }: &mut Parse<'_>, width: u64, height: u64) -> Result<()> {
    let mut words = Vec::new();
    for row in 0..height {
        for (x, cells) in pieces(width) {
            let bytes = input.exactly(cells.div_ceil(8)).ok_or_else(|| cut_short(row, height))?;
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
