//! The layout for well-filled boards: every row at a known offset, with its own checksum.

use std::io::{Seek, SeekFrom, Write};
use std::ops::Range;

use bitlife_core::Rect;

use super::header::{self, SnapshotLayout};
use super::integrity::{ChecksumSeed, cut_short, damaged, take};
use crate::comment::Comment;
use crate::error::{ErrorKind, Result};
use crate::formats::packed::{clear_padding, pack, pieces, unpack};
use crate::header::Header;
use crate::parse::canvas::Area;
use crate::parse::parser::Parser;
use crate::write::output::Output;
use crate::write::scan::{empty_row, for_each_row};
use crate::write::source::Source;

/// A snapshot of a finite board that is written in parts, in any order, even by several processes.
///
/// Each process creates its own value from the same header and comments. The file is complete once
/// the header and every row have been written; until then a reader refuses it.
///
/// ```
/// use std::io::Cursor;
///
/// use bitlife_core::{Grid, Options, Rule};
/// use bitlife_io::{Header, Reader, SnapshotRows};
///
/// let snapshot = SnapshotRows::new(Header::new(Rule::LIFE, Grid::torus(8, 8)?, 0), &[])?;
/// let mut file = Cursor::new(Vec::new());
/// snapshot.write_rows(&mut file, 4..8, |y, row| row[0] = 1 << y)?;
/// snapshot.write_rows(&mut file, 0..4, |_, _| {})?;
/// snapshot.write_header(&mut file)?;
///
/// let (universe, _) = Reader::new().load(&file.get_ref()[..], &Options::new())?;
/// assert_eq!(universe.live_cells().collect::<Vec<_>>(), [(0, 0), (1, 1), (2, 2), (3, 3)]);
/// # Ok::<(), bitlife_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SnapshotRows {
    header: Vec<u8>,
    seed: ChecksumSeed,
    board: Rect,
}

impl SnapshotRows {
    /// Lays out a snapshot with this header and these comments.
    ///
    /// # Errors
    ///
    /// If the grid is not finite, or the comments pass their limit.
    pub fn new(header: Header, comments: &[Comment]) -> Result<Self> {
        let board = header.grid.bounds().ok_or(ErrorKind::NeedsSize(header.grid.topology()))?;
        let (header, seed) = header::encode(header, SnapshotLayout::Rows(board), comments)?;
        Ok(Self { header, seed, board })
    }

    /// The bytes in the complete file.
    pub fn file_len(&self) -> u64 {
        self.offset(self.board.height)
    }

    /// Writes the start of the file.
    ///
    /// # Errors
    ///
    /// If `file` fails.
    pub fn write_header(&self, mut file: impl Write + Seek) -> Result<()> {
        file.rewind()?;
        file.write_all(&self.header)?;
        Ok(file.flush()?)
    }

    /// Writes `rows`, counted from 0 at the top, at their place in `file`, which needs no buffer.
    ///
    /// `fill` gets each row's number and its words, all dead, with the leftmost cell in bit 0.
    ///
    /// # Errors
    ///
    /// If `file` fails.
    ///
    /// # Panics
    ///
    /// If `rows` reaches beyond the board.
    pub fn write_rows(
        &self,
        mut file: impl Write + Seek,
        rows: Range<u64>,
        mut fill: impl FnMut(u64, &mut [u64]),
    ) -> Result<()> {
        assert!(rows.start.max(rows.end) <= self.board.height, "rows {rows:?} are off the board");
        file.seek(SeekFrom::Start(self.offset(rows.start)))?;
        let mut out = Output::new(&mut file);
        let mut row = empty_row(self.board.width)?;
        for number in rows {
            row.fill(0);
            fill(number, &mut row);
            clear_padding(&mut row, self.board.width);
            write_row(number, &row, self.board.width, &self.seed, &mut out)?;
        }
        Ok(out.flush()?)
    }

    /// The offset in the file of `row`, counted from 0 at the top. The board's height gives the
    /// file's end.
    pub fn offset(&self, row: u64) -> u64 {
        self.header.len() as u64 + row * stride(self.board)
    }
}

/// The bytes from one row to the next.
fn stride(board: Rect) -> u64 {
    board.width.div_ceil(8) + 4
}

pub(super) fn write(
    source: &dyn Source,
    board: Rect,
    seed: &ChecksumSeed,
    out: &mut Output<'_>,
) -> Result<()> {
    let mut number = 0;
    for_each_row(source, board, |row| {
        number += 1;
        write_row(number - 1, row, board.width, seed, out)
    })
}

fn write_row(
    number: u64,
    row: &[u64],
    width: u64,
    seed: &ChecksumSeed,
    out: &mut Output<'_>,
) -> Result<()> {
    let mut checksum = seed.for_part(number);
    pack(row, width, u64::to_le_bytes, |bytes| {
        checksum.update(bytes);
        out.write_all(bytes)
    })?;
    Ok(out.write_all(&checksum.finalize().to_le_bytes())?)
}

pub(super) fn read(
    Parser { input, canvas, .. }: &mut Parser<'_>,
    board: Rect,
    seed: &ChecksumSeed,
) -> Result<()> {
    let (left, top) = (i128::from(board.x), i128::from(board.y));
    let area = Area { columns: left..board.right().into(), rows: top..board.bottom().into() };
    let wanted = canvas.wanted_rows(&area);
    let wanted = (wanted.start - top) as u64..(wanted.end - top) as u64;
    if !input.skip(wanted.start * stride(board))? {
        return Err(cut_short());
    }
    let mut words = Vec::new();
    for number in wanted.clone() {
        let mut checksum = seed.for_part(number);
        for (x, cells) in pieces(board.width) {
            let bytes = input.peek_exact(cells.div_ceil(8)).ok_or_else(cut_short)?;
            checksum.update(bytes);
            unpack(bytes, cells, &mut words, u64::from_le_bytes);
            input.consume(cells.div_ceil(8));
            canvas.put(left + i128::from(x), top + i128::from(number), &words)?;
        }
        if take(input)? != checksum.finalize().to_le_bytes() {
            return Err(damaged(format!(
                "row {} of {} fails its checksum",
                number + 1,
                board.height
            )));
        }
    }
    if input.skip((board.height - wanted.end) * stride(board))? { Ok(()) } else { Err(cut_short()) }
}
