//! What may stand above a picture, a table or a list: comments, titles, `Generation 3:` and a size.

use super::input::{Input, Line};
use super::parser::Parse;
use crate::error::{Error, Location, Result};
use crate::limits::{BLANK_BYTES, LINE_BYTES, LOOK_AHEAD, TITLE_ROWS};
use crate::read::warning::Warning;

/// What a format makes of a line near the top.
#[derive(PartialEq)]
pub(crate) enum Kind {
    Comment,
    Title,
    /// The first row, unless it is the size.
    Other,
}

/// The rows and the columns in either order, and where the file states them.
pub(crate) type Size = ([u64; 2], Location);

#[derive(Default)]
pub(crate) struct Heading {
    pub(crate) titles: Vec<(Location, String)>,
    /// The last comment, with its mark.
    pub(crate) comment: Option<String>,
    pub(crate) size: Option<Size>,
}

impl Heading {
    /// Reads the heading's lines, but no blank ones below it. A pair of numbers is a size if
    /// `is_size` agrees.
    pub(crate) fn read(
        parse: &mut Parse<'_>,
        kind: impl Fn(&Self, &str) -> Kind,
        is_size: impl Fn([u64; 2]) -> bool,
    ) -> Result<Self> {
        let mut heading = Self::default();
        while let Some(line) = next_line(&mut parse.input) {
            let size = size(&mut parse.input, &line).filter(|&(size, _)| is_size(size));
            let size = size.filter(|_| heading.size.is_none());
            let kind = kind(&heading, &line.text);
            if kind == Kind::Other && size.is_none() {
                break;
            }
            parse.input.consume_text(line.start);
            let location = parse.input.location();
            if let Some((size, end)) = size {
                heading.size = Some((size, location));
                parse.input.consume_text(end - line.start);
            } else if kind == Kind::Comment {
                parse.input.skip_blanks();
                parse.notes.read_comment(&mut parse.input)?;
                heading.comment = Some(line.trimmed().into());
            } else if heading.titles.len() == TITLE_ROWS || line.end - line.start > LINE_BYTES {
                return Err(Error::limit(format!(
                    "this is not a pattern, or its titles are over the limit of {TITLE_ROWS} rows of {LINE_BYTES} bytes"
                )));
            } else {
                take_rule(parse, &line.text)?;
                heading.titles.push((location, line.text));
            }
            parse.input.skip_line();
        }
        Ok(heading)
    }

    /// Takes a title such as `Generation 3:` for the generation.
    pub(crate) fn take_generation(&mut self, parse: &mut Parse<'_>) -> Result<()> {
        let Some((location, title)) = self.titles.last() else { return Ok(()) };
        let title = title.to_ascii_lowercase().replace([' ', '\t', ':'], "");
        let is_number = |text: &&str| text.replace(',', "").parse::<u128>().is_ok();
        if let Some(number) = title.strip_prefix("generation").filter(is_number) {
            parse.canvas.declared.set_generation(number).map_err(|error| error.at(*location))?;
            self.titles.pop();
        }
        Ok(())
    }

    /// The last title and the last comment, which may name the columns, as in `# (row, col)`.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let lines = self.titles.last().map(|title| &title.1).into_iter().chain(&self.comment);
        lines.map(|line| line.trim_matches(['#', ' ', '(', ')', '[', ']']))
    }

    pub(crate) fn warn_of_titles(&self, parse: &mut Parse<'_>) {
        let lines = self.titles.iter().map(|(location, _)| location.line);
        parse.notes.warnings.extend(lines.map(|line| Warning::TitleRow { line }));
    }
}

/// A rule in a line of prose, as in `Rule: B36/S23`, is the file's rule.
pub(crate) fn take_rule(parse: &mut Parse<'_>, prose: &str) -> Result<()> {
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
    rule.map_or(Ok(()), |rule| parse.canvas.set_rule(rule))
}

/// The first rows that are not blank.
pub(crate) fn sample<'a>(input: &'a mut Input<'_>) -> &'a [u8] {
    let start = next_line(input).map_or(0, |line| line.start);
    &input.window(start + LOOK_AHEAD)[start..]
}

/// The next line that has more than a table's separators.
pub(crate) fn next_line(input: &mut Input<'_>) -> Option<Line> {
    let mut lines = input.lines(0).take_while(|line| line.start < BLANK_BYTES);
    lines.find(|line| line.text.contains(|c: char| !",;\"".contains(c) && !c.is_whitespace()))
}

/// A size such as `3 4` or `4x3`, or one number on each of two lines, and where it ends.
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
    // Three numbers of one length are rows of digits.
    let are_rows = third.trimmed().len() == text.len() && third.trimmed().parse::<f64>().is_ok();
    Some(([first, side(&second.text)?], second.end)).filter(|_| !are_rows)
}
