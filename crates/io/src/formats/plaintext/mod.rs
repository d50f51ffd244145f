//! Pictures in text: plaintext's `.` and `O`, or any two characters, perhaps below their size.
//!
//! A [`survey`] of the first rows finds how the picture is laid out. Its [`rows`] are then read one by
//! one, and the [`alphabet`] learns each character as it comes.

pub(super) mod alphabet;
pub(super) mod rows;
mod survey;

use std::io::Write;

use bitlife_core::Rect;

use self::rows::{RowReader, Spacing};
use self::survey::{Survey, kind};
use crate::comment::{Comment, write_labelled};
use crate::error::{Error, Result};
use crate::format::Format;
use crate::parse::heading::{Heading, Kind, sample};
use crate::parse::parser::Parse;
use crate::parse::pen::Pen;
use crate::write::output::Output;
use crate::write::scan::for_each_row;
use crate::write::source::Source;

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

pub(crate) fn read(parse: &mut Parse<'_>) -> Result<Format> {
    let alive = parse.canvas.overrides().alive;
    let mut heading = Heading::read(parse, |_, line| kind(line, alive), |_| true)?;
    heading.take_generation(parse)?;
    heading.warn_of_titles(parse);
    let (location, size) = (parse.input.location(), heading.size.map(|(size, _)| size));
    let sample = String::from_utf8_lossy(sample(&mut parse.input)).into_owned();
    // The sample may end within a character.
    let survey = Survey::of(sample.trim_end_matches(char::REPLACEMENT_CHARACTER), alive, size);
    parse.is_recognised = survey.is_picture(alive, !heading.titles.is_empty());
    let mut reader = RowReader::new(survey.spacing, alive);
    reader.alphabet.expect(&survey.symbols);
    if size.is_none() {
        parse.canvas.start()?;
    }

    let extent = read_rows(parse, &mut reader, &survey)?;
    if extent.rows.is_none() && size.is_none() {
        return Err(Error::malformed("the picture has no rows"));
    }
    reader.alphabet.check_decided().map_err(|error| error.at(location))?;
    let is_by_comment = heading.comment.is_some_and(|line| line.starts_with('#'));
    if extent.may_start_with_comment(&sample, is_by_comment)
        && survey.symbols.contains(&'#')
        && size.is_none()
    {
        let cause = "this line of \"#\" may be a row or a comment; start comments with \"!\"";
        parse.assume(Format::Plaintext, cause, location)?;
    } else if heading.titles.last().is_some_and(|title| is_underlined(&title.1, &sample))
        && extent.narrowest < extent.widest
    {
        parse.assume(
            Format::Plaintext,
            "this line may be a row, or may underline the title",
            location,
        )?;
    } else if survey.may_be_spaced {
        let cause = "the spaces may be dead cells, or may only stand between cells; write dead cells as \".\"";
        parse.assume(Format::Plaintext, cause, location)?;
    }
    let Some((size, location)) = heading.size else {
        extent.readings(&survey).for_each(|area| parse.canvas.take_for_whole_board(area));
        return Ok(Format::Plaintext);
    };
    let board = extent.board(size, survey).map_err(|error| error.at(location))?;
    parse.canvas.declared.set_board_at(board).map(|()| Format::Board)
}

fn is_underlined(title: &str, below: &str) -> bool {
    let line = below.lines().next().unwrap_or_default().trim();
    line.len() >= title.trim().len()
        && line.trim_matches('*').is_empty() | line.trim_matches('#').is_empty()
}

fn read_rows(parse: &mut Parse<'_>, reader: &mut RowReader, survey: &Survey) -> Result<Extent> {
    let (alive, margin) = (parse.canvas.overrides().alive, survey.margin);
    // Where `#` is no cell, it may draw a line, but not one with dead cells in it.
    let is_no_cell = !survey.symbols.contains(&'#') && reader.alphabet.alive.is_some();
    let dead = reader.alphabet.dead.unwrap_or('.');
    let is_comment = |line: &str| {
        kind(line, alive) == Kind::Comment
            || is_no_cell && line.starts_with('#') && !line.contains(dead)
    };
    let (mut pen, mut extent) =
        (Pen::default(), Extent { narrowest: u64::MAX, ..Extent::default() });
    loop {
        let has_tab = parse.input.peek() == Some(b'\t');
        let indent = parse.input.skip_blanks();
        let is_marked = matches!(parse.input.peek(), Some(b'#' | b'!'));
        if parse.input.at_line_end() {
            extent.widest_line = extent.widest_line.max(indent.saturating_sub(margin));
            extent.lines += u64::from(indent > 0 || parse.input.peek().is_some());
        } else if is_marked && is_comment(&parse.input.peek_start_of_line()) {
            parse.notes.read_comment(&mut parse.input)?;
        } else {
            reader.check_indent(indent, margin, has_tab)?;
            let x = i128::from(indent) - i128::from(margin);
            pen.move_to(x, extent.lines.into(), &mut parse.canvas)?;
            let blanks = reader.read_row(parse, &mut pen)?;
            let width = u64::try_from(pen.x()).unwrap_or(0);
            pen.flush(&mut parse.canvas)?;
            extent.rows = Some((extent.rows.map_or(extent.lines, |rows| rows.0), extent.lines + 1));
            extent.narrowest = extent.narrowest.min(width);
            extent.widest = extent.widest.max(width);
            extent.widest_line = extent.widest_line.max(width + blanks);
            extent.lines += 1;
        }
        if !parse.input.end_line() {
            return Ok(extent);
        }
    }
}

impl Extent {
    /// Whether the first row is nothing but `#`, unlike the others in width, and by a comment or a gap.
    fn may_start_with_comment(&self, sample: &str, is_below_comment: bool) -> bool {
        let mut lines = sample.lines().map(str::trim);
        lines.next().is_some_and(|line| line.starts_with('#') && line.trim_matches('#').is_empty())
            && self.narrowest < self.widest
            && (is_below_comment
                || lines
                    .next()
                    .is_some_and(|line| line.is_empty() || kind(line, None) == Kind::Comment))
    }

    /// The rectangles that the picture could be meant to fill. Where blanks are cells, those around it
    /// may or may not belong to it.
    fn readings(&self, survey: &Survey) -> impl Iterator<Item = Rect> + use<> {
        let (first, end) = self.rows.unwrap_or_default();
        let drawn = Rect::new(0, first as i64, self.widest, end - first);
        let whole =
            Rect::new(-(survey.margin as i64), 0, survey.margin + self.widest_line, self.lines);
        let all =
            [drawn, Rect { y: 0, height: end, ..drawn }, Rect { height: end, ..whole }, whole];
        all.into_iter().take(if survey.spacing == Spacing::Blank { 4 } else { 2 })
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
            let least = if narrowest < widest { format!("{narrowest} to ") } else { String::new() };
            let found = format!("the picture has {rows} rows of {least}{widest} cells");
            Error::malformed(format!("the size is given as {a} by {b}, but {found}"))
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
