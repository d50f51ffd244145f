//! NumPy's `.npy`: a header that `npyz` reads and writes, and then the elements.

use bitlife_core::Rect;
use npyz::{DType, NpyHeader, Order, WriteOptions, WriterBuilder};

use crate::element::Element;
use crate::error::{Error, Result};
use crate::parse::input::Input;
use crate::parse::parser::Parse;
use crate::parse::pen::Pen;
use crate::read::warning::Warning;
use crate::write::output::Output;
use crate::write::scan::for_each_row;
use crate::write::source::Source;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limit.
const HEADER_BYTES: usize = 10_000;

pub(crate) fn read(parse: &mut Parse<'_>) -> Result<()> {
    let header = read_header(&mut parse.input)?;
    let (height, width) = match *header.shape() {
        [height, width] => (height, width),
        [width] => (1, width),
        ref shape => {
            return Err(Error::malformed(format!(
                "the array has {} dimensions, and a board has 2",
                shape.len()
            )));
        }
    };
    let element = Element::of(&header.dtype()).ok_or_else(|| {
        Error::malformed(format!(
            "the array holds {}, not Booleans, integers or floats",
            header.dtype().descr()
        ))
    })?;
    if width.min(height) == 0 {
        return Err(Error::malformed("the array is empty"));
    }
    parse.canvas.declared.set_board(width, height)?;
    parse.canvas.start()?;
    match header.order() {
        Order::C => read_rows(parse, element, width, height)?,
        Order::Fortran => read_columns(parse, element, width, height)?,
    }
    if parse.input.starts_with(MAGIC) {
        parse.notes.warnings.push(Warning::MorePatterns);
    } else if parse.input.peek().is_some() {
        return Err(Error::malformed(format!(
            "the file holds more than its {height} rows of {width} cells"
        )));
    }
    Ok(())
}

/// The header is a Python literal, whose parser trusts its length, its nesting and its numbers.
fn read_header(input: &mut Input<'_>) -> Result<NpyHeader> {
    let cut_short = || Error::truncated("it ends within its header");
    let (start, length) = match input.exactly(12).ok_or_else(cut_short)?[MAGIC.len()..] {
        [1, _, a, b, ..] => (10, u16::from_le_bytes([a, b]).into()),
        [_, _, a, b, c, d] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => return Err(cut_short()),
    };
    if length > HEADER_BYTES {
        return Err(Error::limit(format!("the header is over the limit of {HEADER_BYTES} bytes")));
    }
    let bytes = input.exactly(start + length).ok_or_else(cut_short)?;
    let text = String::from_utf8_lossy(&bytes[start..]);
    if text.matches(['(', '[', '{']).count() > 2 {
        return Err(Error::malformed("the array holds records, not Booleans, integers or floats"));
    }
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut numbers = words.filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    if numbers
        .try_fold(1_u64, |product, number| product.checked_mul(number.parse::<u64>().ok()?.max(2)))
        .is_none()
    {
        return Err(Error::malformed("the array's shape is impossible"));
    }
    let header = NpyHeader::from_reader(bytes)
        .map_err(|_| Error::malformed("the header is none that NumPy writes"))?;
    input.consume(start + length);
    Ok(header)
}

impl Element {
    /// Gives `take` the next cells, at most so many, as far as the buffer goes and they are 0 or 1.
    /// Returns how many that were.
    #[inline]
    fn read(self, input: &mut Input<'_>, most: u64, take: impl FnMut(bool)) -> u64 {
        let elements = input.look(self.size()).chunks_exact(self.size());
        let elements = elements.take(most.try_into().unwrap_or(usize::MAX));
        let count = elements.map_while(|bytes| self.cell(bytes)).map(take).count();
        input.consume(count * self.size());
        count as u64
    }

    /// Why no cell could be read at a place.
    fn fault(self, input: &mut Input<'_>, row: u64, column: u64) -> Error {
        match input.exactly(self.size()) {
            Some(_) => Error::malformed(format!(
                "element [{row}, {column}] is not 0 or 1; save `array != 0` instead"
            )),
            None => Error::truncated(format!("it ends before element [{row}, {column}]")),
        }
    }
}

fn read_rows(
    Parse { input, canvas, .. }: &mut Parse<'_>,
    element: Element,
    width: u64,
    height: u64,
) -> Result<()> {
    let mut pen = Pen::default();
    for row in 0..height {
        let mut column = 0;
        while column < width {
            match pen.draw(canvas, |tip, words| {
                element.read(input, width - column, |alive| tip.push(alive.into(), 1, words))
            })? {
                0 => return Err(element.fault(input, row, column)),
                read => column += read,
            }
        }
        pen.next_row(canvas)?;
    }
    Ok(())
}

/// Gathers 64 columns at a time, in a word for each row.
fn read_columns(
    Parse { input, canvas, .. }: &mut Parse<'_>,
    element: Element,
    width: u64,
    height: u64,
) -> Result<()> {
    /// The words grow by so many as the data comes, so that no header alone can size them.
    const PIECE: u64 = 1 << 16;
    let mut words: Vec<u64> = Vec::new();
    for column in 0..width {
        let mut row = 0;
        while row < height {
            let end = height.min(row + PIECE) as usize;
            canvas.check_memory(8 * end as u64)?;
            words.try_reserve(end.saturating_sub(words.len())).map_err(std::io::Error::from)?;
            words.resize(words.len().max(end), 0);
            let mut rest = words[row as usize..end].iter_mut();
            let set = |alive| {
                rest.next().into_iter().for_each(|word| *word |= u64::from(alive) << (column % 64))
            };
            match element.read(input, end as u64 - row, set) {
                0 => return Err(element.fault(input, row, column)),
                read => row += read,
            }
        }
        if column % 64 == 63 || column + 1 == width {
            (0..)
                .zip(words.drain(..))
                .try_for_each(|(row, word)| canvas.put((column / 64 * 64).into(), row, &[word]))?;
        }
    }
    Ok(())
}

/// As `uint8`, row by row.
pub(crate) fn write(source: &dyn Source, area: Rect, out: &mut Output<'_>) -> Result<()> {
    let bytes = DType::Plain("|u1".parse().expect("the type is NumPy's uint8"));
    WriteOptions::new_header_only()
        .dtype(bytes)
        .shape(&[area.height, area.width])
        .writer(&mut *out)
        .write_header_only()?;
    for_each_row(source, area, |row| Ok(out.cells(row, area.width, [[0], [1]])?))
}
