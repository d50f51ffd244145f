//! Plaintext: `!` comments and rows of `.` and `O`.

use std::io::Write;

use bitlife_core::Rect;

use crate::comment::write_labelled;
use crate::output::Output;
use crate::parse::Parse;
use crate::parse::notes::{Preamble, Remark};
use crate::parse::pen::Pen;
use crate::scan::for_each_row;
use crate::{Comment, Error, Result, Source};

pub(crate) fn read(parse: &mut Parse<'_>, preamble: Preamble) -> Result<()> {
    preamble.remarks.iter().try_for_each(|remark| keep_comment(parse, remark))?;
    parse.canvas.start()?;
    let mut pen = Pen::default();
    pen.move_to(0, preamble.blank_lines.into(), &mut parse.canvas)?;
    let margin = parse.input.location().column;
    loop {
        parse.input.skip_blanks();
        match parse.input.peek() {
            None => return Ok(()),
            Some(b'!' | b'#') => {
                let remark = parse.notes.remark(&mut parse.input)?;
                keep_comment(parse, &remark)?;
            }
            Some(_) => {
                read_row(parse, &mut pen, margin)?;
                pen.next_row(&mut parse.canvas)?;
            }
        }
        parse.input.end_line();
    }
}

/// A row that is drawn with `#` for its live cells must not pass for a comment.
fn keep_comment(parse: &mut Parse<'_>, remark: &Remark) -> Result<()> {
    if remark.mark == b'#' && remark.text.chars().all(|c| matches!(c, '#' | '.')) {
        let cause = "\"#\" is not a cell; write live cells as O, and start comments with \"!\"";
        return Err(Error::malformed(cause).at(remark.location));
    }
    parse.notes.keep(remark);
    Ok(())
}

/// Reads a row of cells, which must start in the column `margin`, up to the end of its line.
pub(super) fn read_row(parse: &mut Parse<'_>, pen: &mut Pen, margin: u64) -> Result<()> {
    let Parse { input, canvas, .. } = parse;
    if !input.at_line_end() && input.location().column != margin {
        return Err(Error::malformed("the rows are indented unevenly; write dead cells as \".\""));
    }
    while let Some(byte @ (b'.' | b'O' | b'o' | b'*')) = input.peek() {
        pen.cell(byte != b'.', canvas)?;
        input.consume(1);
    }
    let location = input.location();
    match (input.skip_blanks(), input.at_line_end()) {
        (_, true) => Ok(()),
        (0, _) => Err(input.unexpected("a dead cell (.) or a live one (O, o or *)")),
        _ => {
            Err(Error::malformed("a row has a space in it; write dead cells as \".\"").at(location))
        }
    }
}

pub(crate) fn write(
    source: &dyn Source,
    area: Rect,
    comments: &[Comment],
    out: &mut Output<'_>,
) -> Result<()> {
    write_labelled(out, "!", comments)?;
    for_each_row(source, area, |row| {
        out.cells(row, area.width, [*b".", *b"O"])?;
        Ok(out.write_all(b"\n")?)
    })
}
