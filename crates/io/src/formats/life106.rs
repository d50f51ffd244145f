//! Life 1.06: one `x y` for each live cell.

use std::io::Write;

use bitlife_core::Rect;

use super::life105::apply_rule_or_comment;
use crate::error::Result;
use crate::parse::input::is_blank;
use crate::parse::packer::RowPacker;
use crate::parse::parser::Parser;
use crate::parse::placement::Anchor;
use crate::write::output::Output;
use crate::write::source::Source;

pub(crate) fn read(parser: &mut Parser<'_>) -> Result<()> {
    parser.canvas.declared.anchor = Anchor::At(0, 0);
    parser
        .top_marked_lines()?
        .iter()
        .try_for_each(|marked| apply_rule_or_comment(parser, marked))?;
    let mut packer = RowPacker::default();
    while parser.next_data(apply_rule_or_comment)? {
        read_cell(parser, &mut packer)?;
    }
    Ok(())
}

fn read_cell(Parser { input, canvas, .. }: &mut Parser<'_>, packer: &mut RowPacker) -> Result<()> {
    canvas.start()?;
    let location = input.location();
    let x: i64 = input.integer("a cell's x")?;
    if input.skip_while(|byte| is_blank(byte) || matches!(byte, b',' | b';')) == 0 {
        return Err(input.unexpected("a space and a cell's y"));
    }
    let y: i64 = input.integer("a cell's y")?;
    input.skip_blanks();
    if !input.at_line_end() {
        return Err(input.unexpected("the end of the line after x and y"));
    }
    packer.move_to(x.into(), y.into(), canvas)?;
    packer.cell(true, canvas)?;
    // A cell off the grid is reported on its own line, not where its row happens to end.
    input.skip_space();
    let last = !matches!(input.peek(), Some(b'-' | b'0'..=b'9'));
    if last || canvas.is_off_grid(x.into(), y.into()) {
        packer.flush(canvas).map_err(|error| error.at(location))?;
    }
    Ok(())
}

pub(crate) fn write(source: &dyn Source, out: &mut Output<'_>) -> Result<()> {
    writeln!(out, "#Life 1.06")?;
    source.for_each_span(Rect::ALL, &mut |span| {
        Ok(span.cells().try_for_each(|(x, y)| writeln!(out, "{x} {y}"))?)
    })
}
