//! Matrices of 0 and 1: in brackets, or as a table with one row on each line.

mod brackets;
mod rows;
mod separator;
mod table;
mod titles;
mod value;

use std::io::Write;

use bitlife_core::Rect;

pub(crate) use self::brackets::read as read_brackets;
pub(crate) use self::table::read as read_table;
use crate::limits::TITLE_ROWS;
use crate::output::Output;
use crate::parse::input::is_line_end;
use crate::scan::for_each_row;
use crate::{Format, Result, Source};

/// The bytes in which a matrix must start.
pub(crate) const LOOK_AHEAD: usize = 64 << 10;

/// Which kind of matrix starts here, perhaps below titles or after a label.
pub(crate) fn detect(ahead: &[u8]) -> Option<Format> {
    let bracket = brackets::find_start(ahead);
    let above = &ahead[..bracket.map_or(ahead.len(), |start| start.offset)];
    let lines = above.split(|&byte| is_line_end(byte)).filter(|line| !line.trim_ascii().is_empty());
    let tabular = lines.take(TITLE_ROWS + 1).any(titles::starts_with_cells);
    // The names of many columns may fill all that is looked at.
    let wide = ahead.len() == LOOK_AHEAD && titles::is_wide_header(ahead);
    match bracket {
        Some(_) if !tabular => Some(Format::Json),
        _ => (tabular || wide).then_some(Format::Csv),
    }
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
    out.retract();
    Ok(out.write_all(&[end])?)
}
