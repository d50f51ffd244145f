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
use self::separator::Separator;
pub(crate) use self::table::read as read_table;
pub(crate) use self::value::error_value;
use crate::limits::{LOOK_AHEAD, TITLE_ROWS};
use crate::output::Output;
use crate::parse::input::is_line_end;
use crate::scan::for_each_row;
use crate::{Format, Result, Source};

/// Which kind of matrix starts here, perhaps below titles or after a label.
pub(crate) fn detect(ahead: &[u8]) -> Option<Format> {
    let bracket = brackets::find_start(ahead);
    let above = &ahead[..bracket.map_or(ahead.len(), |start| start.offset)];
    let lines = above.split(|&byte| is_line_end(byte)).filter(|line| !line.trim_ascii().is_empty());
    // A table below too many titles is still one, so that its parser names the limit.
    let tabular = lines.enumerate().any(|(index, line)| match index {
        ..=TITLE_ROWS => titles::starts_with_cells(line),
        _ => bracket.is_none() && is_row(line),
    });
    // The names of many columns may fill all that is looked at.
    let wide = ahead.len() == LOOK_AHEAD && titles::is_wide_header(ahead);
    match bracket {
        Some(_) if !tabular => Some(Format::Json),
        _ => (tabular || wide).then_some(Format::Csv),
    }
}

/// Whether a line is a row of a table, and nothing else.
pub(crate) fn is_row(line: &[u8]) -> bool {
    let separator = Separator::of(line);
    let (_, fields) = separator.split(line);
    separator == Separator::Nothing
        || !fields.is_empty() && fields.iter().all(|field| value::cell(field).is_some())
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
