//! Pictures in text: plaintext's `.` and `O`, or any two characters, perhaps below their size.
//!
//! A [`survey`] of the first rows finds how the picture is laid out. Its [`rows`] are then read one by
//! one, and the [`alphabet`] learns each character as it comes.

mod alphabet;
mod heading;
pub(super) mod rows;
mod survey;

use std::io::Write;

use bitlife_core::Rect;

use self::heading::Heading;
use self::rows::{RowReader, Spacing};
pub(crate) use self::survey::{Survey, may_be_row};
use crate::comment::write_labelled;
use crate::limits::LOOK_AHEAD;
use crate::output::Output;
use crate::parse::Parse;
use crate::parse::notes::Preamble;
use crate::parse::pen::Pen;
use crate::scan::for_each_row;
use crate::{Comment, Error, Result, Source, Warning};

/// What has been read of a picture, counted from the margin and from its first line.
#[derive(Default)]
struct Extent {
    /// The first row with anything but blanks, and the one after the last.
    rows: Option<(u64, u64)>,
    /// The lines, blank ones too.
    lines: u64,
    /// The cells of the shortest and of the longest row, and of the longest with the blanks at its end.
    narrowest: u64,
    widest: u64,
    widest_line: u64,
}

pub(crate) fn read(parse: &mut Parse<'_>, mut preamble: Preamble) -> Result<()> {
    let (alive, location) = (parse.canvas.overrides().alive, parse.input.location());
    let ahead = parse.input.window(LOOK_AHEAD);
    let (heading, survey) = (Heading::of(ahead), Survey::at_best(ahead, preamble.indent, alive));
    let mut reader = RowReader::new(survey.spacing, alive);
    reader.alphabet.expect(&survey.symbols);
    for remark in &preamble.remarks {
        reader.keep_heading(&mut parse.notes, remark)?;
    }
    if heading.bytes > 0 {
        parse.input.consume_text(heading.bytes);
        (preamble.blank_lines, preamble.indent) = (0, 0);
    }
    heading.generation.iter().try_for_each(|text| parse.canvas.declared.set_generation(text))?;
    parse.notes.warnings.extend(survey.may_be_spaced.then_some(Warning::SpacesAsCells));
    if heading.size.is_none() {
        parse.canvas.start()?;
    }

    let extent = read_rows(parse, &mut reader, survey.margin, &preamble)?;
    reader.alphabet.check_decided().map_err(|error| error.at(location))?;
    match heading.size {
        Some(size) => {
            let board = extent.board(size, survey).map_err(|error| error.at(location))?;
            parse.canvas.declared.set_board_at(board)
        }
        None => {
            extent.readings(&survey).for_each(|area| parse.canvas.take_for_whole_board(area));
            Ok(())
        }
    }
}

fn read_rows(
    parse: &mut Parse<'_>,
    reader: &mut RowReader,
    margin: u64,
    preamble: &Preamble,
) -> Result<Extent> {
    let mut extent =
        Extent { lines: preamble.blank_lines, narrowest: u64::MAX, ..Extent::default() };
    let (mut pen, mut skipped) = (Pen::default(), preamble.indent);
    loop {
        let indent = std::mem::take(&mut skipped) + parse.input.skip_blanks();
        if parse.input.at_line_end() {
            extent.widest_line = extent.widest_line.max(indent.saturating_sub(margin));
            extent.lines += u64::from(indent > 0 || parse.input.peek().is_some());
        } else if reader.is_at_comment(&mut parse.input) {
            let remark = parse.notes.remark(&mut parse.input)?;
            reader.keep_comment(&mut parse.notes, &remark)?;
        } else {
            reader.check_indent(indent, margin)?;
            pen.move_to(
                i128::from(indent) - i128::from(margin),
                extent.lines.into(),
                &mut parse.canvas,
            )?;
            let blanks = reader.read_row(parse, &mut pen)?;
            let width = u64::try_from(pen.x()).unwrap_or(0);
            pen.flush(&mut parse.canvas)?;
            extent.rows = Some((extent.rows.map_or(extent.lines, |rows| rows.0), extent.lines + 1));
            (extent.narrowest, extent.widest) =
                (extent.narrowest.min(width), extent.widest.max(width));
            (extent.widest_line, extent.lines) =
                (extent.widest_line.max(width + blanks), extent.lines + 1);
        }
        if !parse.input.end_line() {
            return Ok(extent);
        }
    }
}

impl Extent {
    /// The rectangles that the picture could be meant to fill. Where blanks are cells, those around it
    /// may or may not belong to it.
    fn readings(&self, survey: &Survey) -> impl Iterator<Item = Rect> + use<> {
        let (first, end) = self.rows.unwrap_or_default();
        let drawn = Rect::new(0, first as i64, self.widest, end - first);
        let whole =
            Rect::new(-(survey.margin as i64), 0, survey.margin + self.widest_line, self.lines);
        let others = [Rect { height: end, ..whole }, whole];
        let others = others.into_iter().filter({
            let blank = survey.spacing == Spacing::Blank;
            move |_| blank
        });
        [drawn, Rect { y: 0, height: end, ..drawn }].into_iter().chain(others)
    }

    /// The board of a size line's two numbers, in whichever order fits. If both do, the rows are first.
    fn board(&self, [a, b]: [u64; 2], survey: Survey) -> Result<Rect> {
        let (first, end) = self.rows.unwrap_or_default();
        let orders = [(b, a), (a, b)].into_iter();
        let found = if survey.spacing == Spacing::Blank {
            let width = survey.margin + self.widest;
            let fitting = orders.filter(|&(w, h)| width <= w && (end..=self.lines).contains(&h));
            let best = fitting.min_by_key(|&(w, _)| w != survey.margin + self.widest_line);
            best.map(|(w, h)| Rect::new(-(survey.margin as i64), 0, w, h))
        } else {
            let mut fitting =
                orders.filter(|&(w, h)| [self.narrowest, self.widest, end - first] == [w, w, h]);
            fitting.next().map(|(w, h)| Rect::new(0, first as i64, w, h))
        };
        found.ok_or_else(|| {
            let (rows, Self { narrowest, widest, .. }) = (end - first, self);
            let cells = if narrowest < widest {
                format!("{narrowest} to {widest}")
            } else {
                widest.to_string()
            };
            Error::malformed(format!(
                "the size is given as {a} by {b}, but the picture has {rows} rows of {cells} cells"
            ))
        })
    }
}

pub(crate) fn write(
    source: &dyn Source,
    area: Rect,
    comments: &[Comment],
    out: &mut Output<'_>,
) -> Result<()> {
    write_labelled(out, "!", comments)?;
    write_rows(source, area, *b"O", out)
}

/// A picture below its generation and its size, as the kata has it.
pub(crate) fn write_board(source: &dyn Source, area: Rect, out: &mut Output<'_>) -> Result<()> {
    writeln!(out, "Generation {}:\n{} {}", source.generation(), area.height, area.width)?;
    write_rows(source, area, *b"*", out)
}

fn write_rows(source: &dyn Source, area: Rect, alive: [u8; 1], out: &mut Output<'_>) -> Result<()> {
    for_each_row(source, area, |row| {
        out.cells(row, area.width, [*b".", alive])?;
        Ok(out.write_all(b"\n")?)
    })
}
