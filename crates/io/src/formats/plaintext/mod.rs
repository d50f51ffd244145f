//! Pictures in text: plaintext's `.` and `O`, or any two characters, perhaps below a size line.
//!
//! The picture's [`style`] is guessed from its first rows. The [`rows`] are then read one by one,
//! and the [`alphabet`] learns each character as it comes.

pub(super) mod alphabet;
pub(super) mod rows;
mod style;

use std::io::Write;

use bitlife_core::Rect;

use self::rows::{RowReader, Spacing};
use self::style::{Style, kind};
use crate::comment::{Comment, write_labelled};
use crate::error::{Error, Result};
use crate::format::Format;
use crate::parse::packer::RowPacker;
use crate::parse::parser::Parser;
use crate::parse::preamble::{LineKind, Preamble, sample};
use crate::write::output::Output;
use crate::write::scan::for_each_row;
use crate::write::source::Source;

/// The dimensions of the text that has been read, counted from the margin and from its first line.
#[derive(Default)]
struct Dimensions {
    /// The first row with anything but blanks, and the one after the last.
    rows: Option<(u64, u64)>,
    /// The number of lines, including blank ones.
    lines: u64,
    /// The widths in cells of the shortest row, the longest row, and the longest line including its
    /// trailing blanks.
    narrowest: u64,
    widest: u64,
    widest_line: u64,
}

pub(crate) fn read(parser: &mut Parser<'_>) -> Result<Format> {
    let alive = parser.canvas.overrides().alive;
    let mut preamble = Preamble::read(parser, |_, line| kind(line, alive), |_| true)?;
    preamble.apply_generation(parser)?;
    preamble.warn_of_titles(parser);
    let (location, size) = (parser.input.location(), preamble.size.map(|(size, _)| size));
    let sample = String::from_utf8_lossy(sample(&mut parser.input)).into_owned();
    // The sample may end within a character.
    let style = Style::of(sample.trim_end_matches(char::REPLACEMENT_CHARACTER), alive, size);
    parser.is_recognised = style.is_picture(alive, !preamble.titles.is_empty());
    let mut reader = RowReader::new(style.spacing, alive);
    reader.alphabet.expect(&style.symbols);
    if size.is_none() {
        parser.canvas.start()?;
    }

    let dimensions = read_rows(parser, &mut reader, &style)?;
    if dimensions.rows.is_none() && size.is_none() {
        return Err(Error::malformed("the picture has no rows"));
    }
    reader.alphabet.check_decided().map_err(|error| error.at(location))?;
    let is_below_comment = preamble.comment.is_some_and(|line| line.starts_with('#'));
    if dimensions.may_start_with_comment(&sample, is_below_comment)
        && style.symbols.contains(&'#')
        && size.is_none()
    {
        let cause = "this line of \"#\" may be a row or a comment; start comments with \"!\"";
        parser.require_named_format(Format::Plaintext, cause, location)?;
    } else if preamble.titles.last().is_some_and(|title| is_underlined(&title.1, &sample))
        && dimensions.narrowest < dimensions.widest
    {
        parser.require_named_format(
            Format::Plaintext,
            "this line may be a row, or may underline the title",
            location,
        )?;
    } else if style.may_be_spaced {
        let cause = "the spaces may be dead cells, or may only stand between cells; write dead cells as \".\"";
        parser.require_named_format(Format::Plaintext, cause, location)?;
    }
    let Some((size, location)) = preamble.size else {
        dimensions.possible_boards(&style).for_each(|area| parser.canvas.use_as_whole_board(area));
        return Ok(Format::Plaintext);
    };
    let board = dimensions.board(size, style).map_err(|error| error.at(location))?;
    parser.canvas.declared.set_board_at(board).map(|()| Format::Board)
}

fn is_underlined(title: &str, below: &str) -> bool {
    let line = below.lines().next().unwrap_or_default().trim();
    line.len() >= title.trim().len()
        && line.trim_matches('*').is_empty() | line.trim_matches('#').is_empty()
}

fn read_rows(parser: &mut Parser<'_>, reader: &mut RowReader, style: &Style) -> Result<Dimensions> {
    let (alive, margin) = (parser.canvas.overrides().alive, style.margin);
    // If `#` is not one of the picture's characters, a line that starts with it is a comment,
    // unless it has dead cells in it.
    let is_hash_unused = !style.symbols.contains(&'#') && reader.alphabet.alive.is_some();
    let dead = reader.alphabet.dead.unwrap_or('.');
    let is_comment = |line: &str| {
        kind(line, alive) == LineKind::Comment
            || is_hash_unused && line.starts_with('#') && !line.contains(dead)
    };
    let (mut packer, mut dimensions) =
        (RowPacker::default(), Dimensions { narrowest: u64::MAX, ..Dimensions::default() });
    loop {
        let has_tab = parser.input.peek() == Some(b'\t');
        let indent = parser.input.skip_blanks();
        let is_marked = matches!(parser.input.peek(), Some(b'#' | b'!'));
        if parser.input.at_line_end() {
            dimensions.widest_line = dimensions.widest_line.max(indent.saturating_sub(margin));
            dimensions.lines += u64::from(indent > 0 || parser.input.peek().is_some());
        } else if is_marked && is_comment(&parser.input.peek_start_of_line()) {
            parser.notes.read_comment(&mut parser.input)?;
        } else {
            reader.check_indent(indent, margin, has_tab)?;
            let x = i128::from(indent) - i128::from(margin);
            packer.move_to(x, dimensions.lines.into(), &mut parser.canvas)?;
            let blanks = reader.read_row(parser, &mut packer)?;
            let width = u64::try_from(packer.x()).unwrap_or(0);
            packer.flush(&mut parser.canvas)?;
            dimensions.rows = Some((
                dimensions.rows.map_or(dimensions.lines, |rows| rows.0),
                dimensions.lines + 1,
            ));
            dimensions.narrowest = dimensions.narrowest.min(width);
            dimensions.widest = dimensions.widest.max(width);
            dimensions.widest_line = dimensions.widest_line.max(width + blanks);
            dimensions.lines += 1;
        }
        if !parser.input.end_line() {
            return Ok(dimensions);
        }
    }
}

impl Dimensions {
    /// Whether the first row could be a comment: it is all `#`, the rows differ in width, and it is
    /// next to a comment or above a blank line.
    fn may_start_with_comment(&self, sample: &str, is_below_comment: bool) -> bool {
        let mut lines = sample.lines().map(str::trim);
        lines.next().is_some_and(|line| line.starts_with('#') && line.trim_matches('#').is_empty())
            && self.narrowest < self.widest
            && (is_below_comment
                || lines
                    .next()
                    .is_some_and(|line| line.is_empty() || kind(line, None) == LineKind::Comment))
    }

    /// The rectangles that the author may have meant as the board. Blank lines above the picture
    /// may or may not belong to it, and so may the blanks around it if blanks are dead cells.
    fn possible_boards(&self, style: &Style) -> impl Iterator<Item = Rect> + use<> {
        let (first, end) = self.rows.unwrap_or_default();
        let drawn = Rect::new(0, first as i64, self.widest, end - first);
        let whole =
            Rect::new(-(style.margin as i64), 0, style.margin + self.widest_line, self.lines);
        let all =
            [drawn, Rect { y: 0, height: end, ..drawn }, Rect { height: end, ..whole }, whole];
        all.into_iter().take(if style.spacing == Spacing::Blank { 4 } else { 2 })
    }

    /// The board that a size line's two numbers describe, in whichever order fits the picture. If
    /// both orders fit, the first number is the rows.
    fn board(&self, [a, b]: [u64; 2], style: Style) -> Result<Rect> {
        let (first, end) = self.rows.unwrap_or_default();
        let orders = [(b, a), (a, b)].into_iter();
        let found = if style.spacing == Spacing::Blank {
            let width = style.margin + self.widest;
            let fitting = orders.filter(|&(w, h)| width <= w && (end..=self.lines).contains(&h));
            let best = fitting.min_by_key(|&(w, _)| w != style.margin + self.widest_line);
            best.map(|(w, h)| Rect::new(-(style.margin as i64), 0, w, h))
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

/// Writes the generation, the size and then the picture.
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
