//! Matrices of 0 and 1: in brackets, or as a table with one row on each line.

pub(crate) mod axes;
pub(crate) mod brackets;
pub(crate) mod fields;
pub(crate) mod header;
pub(crate) mod list;
mod object;
mod rows;
pub(crate) mod table;

use std::io::Write;

use bitlife_core::Rect;

use self::rows::Matrix;
use crate::error::Result;
use crate::parse::parser::Parser;
use crate::write::output::Output;
use crate::write::scan::for_each_row;
use crate::write::source::Source;

pub(crate) fn read_brackets(parser: &mut Parser<'_>) -> Result<()> {
    let mut matrix = Matrix::new(parser.canvas.overrides().alive);
    parser.is_recognised = brackets::come_first(parser);
    let size = brackets::read(parser, &mut matrix)?;
    matrix.finish(size, &mut parser.canvas)
}

pub(crate) fn write_json(source: &dyn Source, area: Rect, out: &mut Output<'_>) -> Result<()> {
    let mut opening: &[u8] = b"[[";
    for_each_row(source, area, |row| {
        out.write_all(std::mem::replace(&mut opening, b",["))?;
        write_row(row, area.width, b']', out)
    })?;
    Ok(out.write_all(b"]\n")?)
}

pub(crate) fn write_csv(source: &dyn Source, area: Rect, out: &mut Output<'_>) -> Result<()> {
    for_each_row(source, area, |row| write_row(row, area.width, b'\n', out))
}

fn write_row(row: &[u64], width: u64, end: u8, out: &mut Output<'_>) -> Result<()> {
    out.cells(row, width, [*b"0,", *b"1,"])?;
    out.remove_last_byte();
    Ok(out.write_all(&[end])?)
}
