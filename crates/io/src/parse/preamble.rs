//! The lines above a picture, a table or a list: comments, titles, `Generation 3:` and a size.

use super::input::{Input, Line};
use super::parser::Parser;
use crate::error::{Error, Location, Result};
use crate::limits::{BLANK_BYTES, LINE_BYTES, LOOK_AHEAD, TITLE_ROWS};
use crate::read::warning::Warning;

/// How a format classifies a line near the top.
#[derive(PartialEq)]
pub(crate) enum LineKind {
    Comment,
    Title,
    /// The first row of cells, or the size.
    Other,
}

/// The numbers of rows and columns, in either order, and where the file states them.
pub(crate) type StatedSize = ([u64; 2], Location);

#[derive(Default)]
pub(crate) struct Preamble {
    pub(crate) titles: Vec<(Location, String)>,
    /// The last comment, with its mark.
    pub(crate) comment: Option<String>,
    pub(crate) size: Option<StatedSize>,
}

impl Preamble {
    /// Reads the preamble, but no blank lines below it. `kind` classifies each line, and `is_size`
    /// decides whether a pair of numbers can be the size.
    pub(crate) fn read(
        parser: &mut Parser<'_>,
        kind: impl Fn(&Self, &str) -> LineKind,
        is_size: impl Fn([u64; 2]) -> bool,
    ) -> Result<Self> {
        let mut preamble = Self::default();
        while let Some(line) = next_line(&mut parser.input) {
            let size = size(&mut parser.input, &line).filter(|&(size, _)| is_size(size));
            let size = size.filter(|_| preamble.size.is_none());
            let kind = kind(&preamble, &line.text);
            if kind == LineKind::Other && size.is_none() {
                break;
            }
            parser.input.consume_text(line.start);
            let location = parser.input.location();
            if let Some((size, end)) = size {
                preamble.size = Some((size, location));
                parser.input.consume_text(end - line.start);
            } else if kind == LineKind::Comment {
                parser.input.skip_blanks();
                parser.notes.read_comment(&mut parser.input)?;
                preamble.comment = Some(line.trimmed().into());
            } else if preamble.titles.len() == TITLE_ROWS || line.end - line.start > LINE_BYTES {
                return Err(Error::limit(format!(
                    "this is not a pattern, or its titles are over the limit of {TITLE_ROWS} rows of {LINE_BYTES} bytes"
                )));
            } else {
                apply_rule_in_prose(parser, &line.text)?;
                preamble.titles.push((location, line.text));
            }
            parser.input.skip_line();
        }
        Ok(preamble)
    }

    /// If the last title is like `Generation 3:`, sets the generation and removes the title.
    pub(crate) fn apply_generation(&mut self, parser: &mut Parser<'_>) -> Result<()> {
        let Some((location, title)) = self.titles.last() else { return Ok(()) };
        let title = title.to_ascii_lowercase().replace([' ', '\t', ':'], "");
        let is_number = |text: &&str| text.replace(',', "").parse::<u128>().is_ok();
        if let Some(number) = title.strip_prefix("generation").filter(is_number) {
            parser.canvas.declared.set_generation(number).map_err(|error| error.at(*location))?;
            self.titles.pop();
        }
        Ok(())
    }

    /// The last title and the last comment, which may name the columns, as in `# (row, col)`.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let lines = self.titles.last().map(|title| &title.1).into_iter().chain(&self.comment);
        lines.map(|line| line.trim_matches(['#', ' ', '(', ')', '[', ']']))
    }

    pub(crate) fn warn_of_titles(&self, parser: &mut Parser<'_>) {
        let lines = self.titles.iter().map(|(location, _)| location.line);
        parser.notes.warnings.extend(lines.map(|line| Warning::TitleRow { line }));
    }
}

/// Sets the file's rule if a line of prose names one, as `Rule: B36/S23` does.
pub(crate) fn apply_rule_in_prose(parser: &mut Parser<'_>, prose: &str) -> Result<()> {
    let prose = prose.trim_end_matches(['.', ',', ';']);
    let labelled =
        prose.split_once([':', '=']).filter(|(label, _)| label.trim().eq_ignore_ascii_case("rule"));
    let mut words = prose
        .split([' ', '\t', '=', ':', ',', ';', '"', '(', ')'])
        .map(|word| word.trim_end_matches('.'));
    let is_rule = |word: &&str| {
        word.starts_with(['B', 'b', 'S', 's'])
            && word.contains('/')
            && word.contains(char::is_numeric)
    };
    let rule = labelled.map(|(_, rule)| rule).or_else(|| words.find(is_rule));
    rule.map_or(Ok(()), |rule| parser.canvas.set_rule(rule))
}

/// The bytes ahead, from the first line that is not blank. Nothing is consumed.
pub(crate) fn sample<'a>(input: &'a mut Input<'_>) -> &'a [u8] {
    let start = next_line(input).map_or(0, |line| line.start);
    &input.peek_up_to(start + LOOK_AHEAD)[start..]
}

/// The next line that has anything other than blanks and a table's separators.
pub(crate) fn next_line(input: &mut Input<'_>) -> Option<Line> {
    let mut lines = input.lines(0).take_while(|line| line.start < BLANK_BYTES);
    lines.find(|line| line.text.contains(|c: char| !",;\"".contains(c) && !c.is_whitespace()))
}

/// Parses a size such as `3 4` or `4x3`, or one number on each of two lines. Also returns the
/// offset of its end.
fn size(input: &mut Input<'_>, line: &Line) -> Option<([u64; 2], usize)> {
    let side =
        |text: &str| text.trim().parse().ok().filter(|_| !text.trim().starts_with(['0', '+']));
    let text = line.trimmed().trim_end_matches([',', ';']);
    if let Some((a, b)) =
        text.split_once(['x', 'X', '×', ',', ';']).or(text.split_once([' ', '\t']))
    {
        return Some(([side(a)?, side(b)?], line.end));
    }
    let (first, mut below) = (side(text)?, input.lines(line.end));
    let (second, third) = (below.next()?, below.next()?);
    // If a third line has a number of the same length, these are rows of digits, not a size.
    let are_rows = third.trimmed().len() == text.len() && third.trimmed().parse::<f64>().is_ok();
    Some(([first, side(&second.text)?], second.end)).filter(|_| !are_rows)
}
