//! Portable bitmaps: P1 in digits, P4 in bytes with the leftmost cell in the top bit.

use std::io::Write;

use bitlife_core::Rect;

use super::packed::{pack, pieces, unpack};
use crate::comment::write_labelled;
use crate::output::Output;
use crate::parse::Parse;
use crate::parse::input::is_blank;
use crate::parse::notes::Preamble;
use crate::parse::pen::Pen;
use crate::scan::for_each_row;
use crate::{Comment, Error, Result, Source, Warning};

pub(crate) fn read(parse: &mut Parse<'_>, preamble: Preamble) -> Result<()> {
    preamble.remarks.iter().for_each(|remark| parse.notes.keep(remark));
    let raw = parse.input.window(2).ends_with(b"4");
    parse.input.consume(2);
    let crlf = parse.input.starts_with(b"\r\n");
    parse.skip_comments()?;
    let location = parse.input.location();
    let width = parse.input.integer("the width")?;
    parse.skip_comments()?;
    let height = parse.input.integer("the height")?;
    parse.canvas.declared.set_board(width, height).map_err(|error| error.at(location))?;
    parse.canvas.start()?;
    if raw {
        end_header(parse, crlf)?;
        read_bytes(parse, width, height)?;
        parse.input.skip_while(|byte| byte.is_ascii_whitespace());
    } else {
        read_digits(parse, width, height).map_err(|error| error.at(parse.input.location()))?;
        parse.skip_comments()?;
    }
    // Any text may follow a plain image, but more digits are cells.
    if matches!(parse.input.window(2), [b'P', b'1' | b'4']) {
        parse.notes.warnings.push(Warning::MorePatterns);
    } else if parse.input.peek().is_some_and(|byte| raw || matches!(byte, b'0' | b'1')) {
        return Err(Error::malformed(format!(
            "the image holds more than its {width} x {height} cells"
        )));
    }
    Ok(())
}

/// One byte of space ends the header, as the next may be cells; or two, if its lines end in CRLF.
fn end_header(Parse { input, notes, .. }: &mut Parse<'_>, crlf: bool) -> Result<()> {
    if input.peek() == Some(b'#') {
        notes.read_comment(input)?;
    }
    if !input.peek().is_some_and(|byte| byte.is_ascii_whitespace() || is_blank(byte)) {
        return Err(input.unexpected("a line end after the height"));
    }
    let length = if crlf && input.starts_with(b"\r\n") { 2 } else { 1 };
    input.consume(length);
    Ok(())
}

fn cut_short(row: u64, height: u64) -> Error {
    Error::truncated(format!("the image ends in row {} of {height}", row + 1))
}

fn read_digits(parse: &mut Parse<'_>, width: u64, height: u64) -> Result<()> {
    let mut pen = Pen::default();
    for row in 0..height {
        for _ in 0..width {
            if !matches!(parse.input.peek(), Some(b'0' | b'1')) {
                parse.skip_comments()?;
            }
            match parse.input.peek() {
                Some(digit @ (b'0' | b'1')) => pen.cell(digit == b'1', &mut parse.canvas)?,
                Some(_) => return Err(parse.input.unexpected("0 or 1")),
                None => return Err(cut_short(row, height)),
            }
            parse.input.consume(1);
        }
        pen.next_row(&mut parse.canvas)?;
    }
    Ok(())
}

fn read_bytes(Parse { input, canvas, .. }: &mut Parse<'_>, width: u64, height: u64) -> Result<()> {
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

pub(crate) fn write(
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
