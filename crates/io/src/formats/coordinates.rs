//! A list of the live cells' coordinates, as columns of a table or as pairs in brackets.
//!
//! On a finite board they count from its top left corner, unless one is negative.

use std::io::Write;

use bitlife_core::{Grid, Rect};

use super::matrix::axes::{axes, column};
use super::matrix::brackets;
use super::matrix::fields::{self, Separator};
use super::matrix::header::TableHeader;
use super::matrix::list::{Item, RowSink};
use crate::error::{Error, ErrorKind, Location, Result, excerpt};
use crate::format::Format;
use crate::limits::VALUE_BYTES;
use crate::parse::canvas::Canvas;
use crate::parse::packer::RowPacker;
use crate::parse::parser::Parser;
use crate::parse::placement::{Anchor, top_left};
use crate::read::warning::Warning;
use crate::write::output::Output;
use crate::write::source::Source;

/// A column whose name contains one of these may say whether a cell is alive.
const STATES: &[&str] = &["live", "dead", "state", "status", "value"];

#[derive(Default)]
struct CellList {
    packer: RowPacker,
    /// The header, or the keys of the latest row.
    names: Vec<Vec<u8>>,
    row: Vec<Vec<u8>>,
    /// The columns of x and y, where they are the same in every row.
    columns: Option<[usize; 2]>,
    grid: Option<Grid>,
    /// Whether there was a tuple or a value other than 0 and 1, either of which rules out a matrix.
    cannot_be_matrix: bool,
    has_negative: bool,
    /// The first row whose other columns may change its meaning: why, and where it is.
    ambiguity: Option<(&'static str, Location)>,
    generation: Option<Vec<u8>>,
    /// The error for the first cell off the grid, if coordinates count from the corner and if they
    /// count from the middle. Which applies is known only at the end.
    outside: [Option<Error>; 2],
    /// The first pair, which may turn out to be the board's size.
    first: Option<([i64; 2], Location)>,
    /// The smallest coordinate, and the largest x and y, of the pairs after the first.
    others: Option<(i64, [i64; 2])>,
}

impl RowSink for CellList {
    fn name(&mut self, names: &[&[u8]]) {
        self.names = names.iter().map(|name| name.to_vec()).collect();
    }

    fn add(&mut self, item: Item<'_>, _: &mut Canvas<'_>) -> Result<()> {
        match item {
            Item::Tuple => self.cannot_be_matrix = true,
            Item::Value("", value) if self.row.len() < self.names.len().max(2) => {
                self.row.push(value.into())
            }
            Item::Value(key, value) if !key.is_empty() && self.row.len() < VALUE_BYTES => {
                self.names.resize(self.row.len(), Vec::new());
                self.names.push(key.into());
                self.row.push(value.into());
            }
            _ => return Err(not_a_pair()),
        }
        Ok(())
    }

    fn end_row(&mut self, location: Location, canvas: &mut Canvas<'_>) -> Result<()> {
        let row = std::mem::take(&mut self.row);
        if self.first.is_none() && axes(&row).is_some() {
            self.names = row;
            return Ok(());
        }
        let is_pair = self.names.is_empty() && row.len() == 2;
        let columns = self.columns.or_else(|| axes(&self.names)).or(is_pair.then_some([0, 1]));
        let columns = columns.ok_or_else(not_a_pair)?;
        let [x, y] = columns.map(|column| coordinate(row.get(column).ok_or_else(not_a_pair)?));
        let (x, y, grid) =
            (x?, y?, *self.grid.insert(self.grid.map_or_else(|| canvas.grid(), Ok)?));
        if self.ambiguity.is_none() && row.len().max(self.names.len()) > 2 {
            self.ambiguity = self.ambiguity_of(&row).map(|cause| (cause, location));
        }
        self.has_negative |= x.min(y) < 0;
        self.cannot_be_matrix |= x.min(y) < 0 || x.max(y) > 1;
        for (outside, (left, top)) in self.outside.iter_mut().zip([top_left(grid), (0, 0)]) {
            if grid != Grid::INFINITE
                && !grid.contains(x.saturating_add(left), y.saturating_add(top))
            {
                outside.get_or_insert_with(|| {
                    Error::from(ErrorKind::Outside { x, y, grid }).at(location)
                });
            }
        }
        let (least, [right, bottom]) = self.others.unwrap_or((i64::MAX, [0, 0]));
        // `-1 -1` may be an end marker, so it is left out of these bounds.
        let (least, right, bottom) = if (x, y) == (-1, -1) {
            (least, right, bottom)
        } else {
            (least.min(x).min(y), right.max(x), bottom.max(y))
        };
        self.others = self.first.map(|_| (least, [right, bottom]));
        self.first.get_or_insert(([x, y], location));
        self.packer.move_to(x.into(), y.into(), canvas)?;
        self.packer.cell(true, canvas)
    }
}

impl CellList {
    /// Why a row's other columns cannot simply be ignored.
    fn ambiguity_of(&mut self, row: &[Vec<u8>]) -> Option<&'static str> {
        let is_state = |name: &[u8]| {
            STATES.iter().any(|it| String::from_utf8_lossy(name).to_lowercase().contains(it))
        };
        let is_alive = |it: &Vec<u8>| {
            fields::cell(it) == Some(true) || column(&[it], &["alive", "live", "yes"]).is_some()
        };
        let generation =
            column(&self.names, &["generation", "gen", "step"]).and_then(|at| row.get(at));
        if self
            .names
            .iter()
            .enumerate()
            .any(|(at, name)| is_state(name) && !row.get(at).is_some_and(is_alive))
        {
            Some("this cell may be listed as dead; list only the live ones")
        } else if generation.is_some_and(|it| it != self.generation.get_or_insert(it.clone())) {
            Some("the list has more than one generation; keep one")
        } else {
            let has_more = row.iter().skip(self.names.len().max(2)).any(|it| fields::is_value(it));
            has_more.then_some("this row has more numbers than names, and may start with an index; name every column")
        }
    }
}

fn not_a_pair() -> Error {
    Error::malformed("expected the two coordinates of a cell")
}

/// Parses an integer, or a float that is exactly one, as `numpy.savetxt` writes it. `1,000` and
/// `000` are refused, because they may come from a thousands separator.
fn coordinate(text: &[u8]) -> Result<i64> {
    let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() < 2_f64.powi(53);
    let whole = str::from_utf8(text).ok().and_then(|text| text.parse().ok());
    let number = whole.or_else(|| fields::number(text).filter(is_exact).map(|it| it as i64));
    let is_grouped = matches!(text, [b'0', b'0'..=b'9', ..] | [.., b',', b'0', b'0', b'0']);
    let cause = || format!("the coordinate {} is not a whole number of 64 bits", excerpt(text));
    number.filter(|_| !is_grouped).ok_or_else(|| Error::malformed(cause()))
}

pub(crate) fn read(parser: &mut Parser<'_>) -> Result<()> {
    let mut list = CellList::default();
    let read = if brackets::come_first(parser) { read_brackets } else { read_table };
    let result = read(parser, &mut list);
    parser.is_recognised |= list.cannot_be_matrix || axes(&list.names).is_some();
    result?;
    list.ambiguity.map_or(Ok(()), |(cause, location)| {
        parser.require_named_format(Format::Coordinates, cause, location)
    })?;
    parser.notes.warnings.extend(list.names.is_empty().then_some(Warning::Coordinates));
    list.packer.flush(&mut parser.canvas)?;
    let (left, top) = if list.has_negative { (0, 0) } else { top_left(parser.canvas.grid()?) };
    parser.canvas.declared.anchor = Anchor::At(left, top);
    let (outside, given) =
        (list.outside[usize::from(list.has_negative)].take(), parser.canvas.overrides());
    outside.filter(|_| !given.clip && !given.center).map_or(Ok(()), Err)
}

fn read_brackets(parser: &mut Parser<'_>, list: &mut CellList) -> Result<()> {
    let size = brackets::read(parser, list)?;
    size.map_or(Ok(()), |([width, height], _)| parser.canvas.declared.set_board(width, height))
}

fn read_table(parser: &mut Parser<'_>, list: &mut CellList) -> Result<()> {
    let mut header = TableHeader::read(parser, |_| false)?;
    list.columns = axes(&header.names);
    if list.columns.is_some() {
        list.names = header.names.clone();
        header.preamble.titles.pop_if(|(_, title)| axes(&fields::split(title)).is_some());
    }
    header.preamble.warn_of_titles(parser);
    let mut has_comments = false;
    while parser.input.peek().is_some() {
        let (location, line) = (parser.input.location(), parser.input.peek_line());
        has_comments |= line.contains(&b'#');
        // A leading `#` may start a colour in a column before the coordinates, not a comment.
        let is_value = list.columns.is_some_and(|at| !at.contains(&0)) && !line.starts_with(b"# ");
        let line = line.strip_prefix(b"#").filter(|_| is_value).unwrap_or(line);
        list.row = header.separator.split(line).into_iter().map(Vec::from).collect();
        while list.row.pop_if(|field| field.is_empty()).is_some() {}
        if !list.row.is_empty() {
            list.end_row(location, &mut parser.canvas)?;
        }
        parser.input.skip_line();
    }
    if list.first.is_none() && list.names.is_empty() {
        return Err(not_a_pair());
    }
    // One pair above lines of `#` is the size of a picture.
    list.cannot_be_matrix &= list.others.is_some() || !has_comments;
    let Some(([a, b], location)) = list.first.filter(|_| list.names.is_empty()) else {
        return Ok(());
    };
    // Whether the other cells fit a board of that size, counted from 0 or from 1.
    let fits = |(least, [x, y]): (i64, [i64; 2])| {
        least >= 0
            && [[a, b], [b, a]].iter().any(|&[w, h]| x - least.min(1) < w && y - least.min(1) < h)
    };
    let cause = match header.names.iter().filter(|name| !name.is_empty()).count() {
        2 if header.separator != Separator::Blanks || header.names[0].len() < 4 => {
            "the header does not tell which column is x; name them x and y, or row and col"
        }
        _ if list.others.is_some_and(fits) => {
            "this may be the board's size, or a cell; if it is the size, remove it and name the size when you read the file"
        }
        _ => return Ok(()),
    };
    parser.require_named_format(Format::Coordinates, cause, location)
}

pub(crate) fn write(source: &dyn Source, out: &mut Output<'_>) -> Result<()> {
    let (left, top) = source.grid().bounds().map_or((0, 0), |board| (board.x, board.y));
    writeln!(out, "x,y")?;
    source.for_each_span(Rect::ALL, &mut |span| {
        Ok(span.cells().try_for_each(|(x, y)| writeln!(out, "{},{}", x - left, y - top))?)
    })
}
