//! A list of live cells without Life 1.06's first line: two columns of a table, or pairs in brackets.
//!
//! Both are a series of *groups* of names and numbers, each of which ends with its line or its
//! bracket. To tell whether a text is such a list, its start is parsed without drawing.

use super::matrix::error_value;
use crate::limits::{LOOK_AHEAD, TITLE_ROWS, VALUE_BYTES};
use crate::parse::Parse;
use crate::parse::input::{Input, is_blank, is_line_end};
use crate::parse::notes::Preamble;
use crate::parse::pen::Pen;
use crate::parse::placement::Anchor;
use crate::{Error, ErrorKind, Result, Warning};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Name(Axis),
    Word,
    Number(i64),
}

/// The most items in a group: a key and a number for each axis.
const GROUP: usize = 4;

/// A list, as far as it has been read.
#[derive(Default)]
pub(crate) struct List {
    pub(crate) cells: u64,
    /// Whether a number is neither 0 nor 1, and so no cell of a matrix.
    beyond_cells: bool,
    /// The axis that comes first, if the list has named it.
    first: Option<Axis>,
    /// The brackets that are open, and that were around the first cell.
    depth: u64,
    cell_depth: u64,
    /// Whether its bracket has closed, or a key or a value has followed its cells.
    ended: bool,
    /// The next number in an index column, if there is one.
    index: Option<i64>,
    titles: Vec<u64>,
}

impl List {
    /// The list in the text ahead, if that is one.
    pub(crate) fn survey(ahead: &[u8]) -> Option<Self> {
        let is_cut = ahead.len() == LOOK_AHEAD;
        let whole_groups =
            ahead.iter().rposition(|&byte| is_line_end(byte) || b"])}".contains(&byte));
        let text = if is_cut { &ahead[..=whole_groups?] } else { ahead };
        let mut list = Self::default();
        match list.parse(&mut Input::new(text), |_, _| Ok(())) {
            Err(error)
                if is_cut && matches!(error.kind(), ErrorKind::Truncated(_)) && list.cells > 0 =>
            {
                Some(list)
            }
            // Below a header or two cells that no matrix could have, a mistake is one in the list.
            Err(_) => (list.first.is_some() && list.cells > 0
                || list.beyond_cells && list.cells > 1)
                .then_some(list),
            Ok(()) => (list.cells > 0).then_some(list),
        }
    }

    /// The axis that the last comment names first, which is where `numpy.savetxt` puts a header.
    pub(crate) fn order_above(preamble: &Preamble) -> Option<Axis> {
        let (mut header, text) = (Self::default(), preamble.remarks.last()?.text.as_bytes());
        header.parse(&mut Input::new(text), |_, _| Ok(())).ok().and(header.first)
    }

    pub(crate) fn is_no_matrix(&self) -> bool {
        self.first.is_some() || self.beyond_cells
    }

    fn parse(
        &mut self,
        input: &mut Input<'_>,
        mut draw: impl FnMut(i64, i64) -> Result<()>,
    ) -> Result<()> {
        let (mut group, mut on_line, mut commas) = (Vec::new(), 0, 0);
        loop {
            input.skip_blanks();
            let (location, next) = (input.location(), input.peek());
            let has_numbers = group.iter().any(|item| matches!(item, Item::Number(_)));
            let ends_group = match next {
                None | Some(b']' | b')' | b'}') => true,
                // MATLAB has all pairs in one bracket.
                Some(b'\r' | b'\n') => self.depth == 0 || on_line == 2,
                Some(b';') => self.depth > 0 && on_line == 2,
                _ => false,
            };
            if ends_group {
                self.take(&group, location.line, &mut draw)?;
                group.clear();
                on_line = 0;
            }
            match next {
                None if self.depth > 0 => return Err(Error::truncated("a bracket is not closed")),
                None => return Ok(()),
                Some(b'\r' | b'\n') => {
                    input.end_line();
                    on_line = 0;
                }
                Some(b'#' | b'/') if next == Some(b'#') || input.starts_with(b"//") => {
                    refuse_error_value(input.window(16))?;
                    input.skip_while(|byte| !is_line_end(byte));
                }
                Some(b'[' | b'(' | b'{') if !has_numbers => {
                    group.clear();
                    input.consume(1);
                    self.depth += 1;
                }
                Some(b']' | b')' | b'}') if self.depth > 0 => {
                    input.consume(1);
                    self.depth -= 1;
                    self.ended |= self.depth + 1 < self.cell_depth;
                }
                Some(mark @ (b',' | b';' | b'|' | b':' | b'=' | b'"' | b'\'')) => {
                    commas += usize::from(matches!(mark, b',' | b';'));
                    input.consume(1);
                }
                Some(_) => {
                    if std::mem::take(&mut commas) > 1 && has_numbers {
                        return Err(Error::malformed("a coordinate is empty"));
                    }
                    // NumPy prints its numbers as `np.int64(5)`.
                    let is_wrapped = input.starts_with(b"np.int");
                    if is_wrapped {
                        input.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b'.');
                        if !input.eat(b'(') || input.peek().is_none() {
                            continue;
                        }
                    }
                    let item = read_item(input)?;
                    if is_wrapped && !input.eat(b')') {
                        return Err(not_a_pair());
                    }
                    self.ended |= self.depth < self.cell_depth && input.peek() != Some(b'(');
                    on_line += usize::from(matches!(item, Item::Number(_)));
                    // A title may be longer, and all that matters is that it is no cell.
                    group.truncate(GROUP);
                    group.push(item);
                    if on_line > GROUP && !group.contains(&Item::Word) {
                        return Err(not_a_pair());
                    }
                }
            }
        }
    }

    fn take(
        &mut self,
        group: &[Item],
        line: u64,
        draw: &mut impl FnMut(i64, i64) -> Result<()>,
    ) -> Result<()> {
        use Item::{Name, Number, Word};
        let is_above = self.cells == 0 && self.first.is_none();
        let (first, a, b) = match *group {
            [] => return Ok(()),
            [Name(a), Name(b)] | [Word, Name(a), Name(b)] if a != b && is_above => {
                self.first = Some(a);
                return Ok(());
            }
            [Number(a), Number(b)] if self.index.is_none() => (self.first, a, b),
            [Name(first), Number(a), Name(second), Number(b)]
                if first != second && self.depth > 0 =>
            {
                self.first.get_or_insert(first);
                (Some(first), a, b)
            }
            [Number(index), Number(a), Number(b)]
                if self.first.is_some()
                    && self.index.map_or(self.cells == 0 && matches!(index, 0 | 1), |next| {
                        next == index
                    }) =>
            {
                self.index = Some(index + 1);
                (self.first, a, b)
            }
            // What is left of a label, such as `dtype=int`.
            _ if self.cell_depth > 0
                && !group.iter().any(|item| matches!(item, Number(_)))
                && self.depth < self.cell_depth =>
            {
                return Ok(());
            }
            _ if is_above
                && self.depth == 0
                && group.contains(&Word)
                && self.titles.len() < TITLE_ROWS =>
            {
                self.titles.push(line);
                return Ok(());
            }
            _ => return Err(not_a_pair()),
        };
        if self.ended {
            // It is refused as a list, if no matrix could have its values.
            (self.cells, self.beyond_cells) = (self.cells + 1, self.beyond_cells || a.max(b) > 1);
            return Err(Error::malformed(
                "there is more than one list, or the cells have values; keep only a list of live cells",
            ));
        }
        if self.cells == 0 {
            self.cell_depth = self.depth;
        }
        // Names that are no header may be those of a matrix's index and its one column.
        if self.depth != self.cell_depth
            || self.depth == 0 && first.is_none() && !self.titles.is_empty()
        {
            return Err(not_a_pair());
        }
        // A first row of `1,2` may number a matrix's columns.
        let numbers_columns = (self.cells, self.depth, a, b) == (0, 0, 1, 2);
        self.beyond_cells |= !matches!((a, b), (0 | 1, 0 | 1)) && !numbers_columns;
        self.cells += 1;
        if first == Some(Axis::Y) { draw(b, a) } else { draw(a, b) }
    }
}

fn refuse_error_value(text: &[u8]) -> Result<()> {
    error_value(text)
        .map_or(Ok(()), |value| Err(Error::malformed(format!("{value} is no coordinate"))))
}

fn not_a_pair() -> Error {
    Error::malformed("expected the two coordinates of a cell")
}

fn read_item(input: &mut Input<'_>) -> Result<Item> {
    let ends = |&byte: &u8| {
        is_blank(byte) || is_line_end(byte) || byte == 0xc2 || b",;|:=\"'#[](){}".contains(&byte)
    };
    let ahead = input.window(VALUE_BYTES + 1);
    let text = &ahead[..ahead.iter().skip(1).position(ends).map_or(ahead.len(), |end| end + 1)];
    let item = match str::from_utf8(text).map(str::to_ascii_lowercase).as_deref() {
        _ if text.len() > VALUE_BYTES => {
            return Err(Error::limit(format!("a value is over the limit of {VALUE_BYTES} bytes")));
        }
        _ if b"[](){}".contains(&text[0]) => return Err(not_a_pair()),
        Ok("x" | "col" | "column") => Item::Name(Axis::X),
        Ok("y" | "row") => Item::Name(Axis::Y),
        Ok(number)
            if number
                .trim_start_matches(['-', '+'])
                .starts_with(|c: char| c.is_ascii_digit() || c == '.') =>
        {
            Item::Number(whole(number).ok_or_else(|| {
                Error::malformed(format!("the coordinate {number:?} is no whole number of 64 bits"))
            })?)
        }
        _ => Item::Word,
    };
    let length = text.len();
    input.consume(length);
    Ok(item)
}

/// Also as `numpy.savetxt` writes one, if no digit is lost that way. `000` is the end of `1,000`.
fn whole(text: &str) -> Option<i64> {
    let exact = |number: &f64| number.fract() == 0.0 && number.abs() < 2_f64.powi(53);
    let number =
        text.parse().ok().or_else(|| text.parse().ok().filter(exact).map(|number| number as i64));
    number.filter(|_| !matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]))
}

pub(crate) fn read(
    Parse { input, notes, canvas }: &mut Parse<'_>,
    preamble: Preamble,
) -> Result<()> {
    for remark in &preamble.remarks {
        refuse_error_value(format!("#{}", remark.text).as_bytes())
            .map_err(|error| error.at(remark.location))?;
        notes.keep(remark);
    }
    let survey = List::survey(input.window(LOOK_AHEAD)).unwrap_or_default();
    let mut list = List {
        first: List::order_above(&preamble).filter(|_| survey.first.is_none()),
        ..List::default()
    };

    canvas.declared.anchor = Anchor::At(0, 0);
    canvas.start()?;
    let mut pen = Pen::default();
    list.parse(input, |x, y| {
        pen.move_to(x.into(), y.into(), canvas)?;
        pen.cell(true, canvas)?;
        // A cell off the grid is reported on its own line, not where its row happens to end.
        if canvas.is_off_grid(x.into(), y.into()) { pen.flush(canvas) } else { Ok(()) }
    })?;
    notes.warnings.extend(list.titles.into_iter().map(|line| Warning::TitleRow { line }));
    notes.warnings.extend(list.index.map(|_| Warning::IndexColumn));
    notes.warnings.extend(list.first.is_none().then_some(Warning::Coordinates));
    pen.flush(canvas)
}
