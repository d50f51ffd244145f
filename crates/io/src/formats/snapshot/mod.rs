//! The `.blife` snapshot. The manual's page on formats specifies every byte.

mod blocks;
mod header;
mod integrity;
mod rows;
mod spans;
mod tree;

use std::io::{self, Write};

use bitlife_core::{Rect, Tree};
use crc32fast::Hasher;

use self::header::{MAGIC, SnapshotLayout};
use self::integrity::{ChecksumSeed, damaged};
pub use self::rows::SnapshotRows;
use crate::comment::Comment;
use crate::error::Result;
use crate::header::Header;
use crate::parse::input::Input;
use crate::parse::parser::Parser;
use crate::write::output::Output;
use crate::write::scan::for_each_word;
use crate::write::source::{Source, tree_of};

/// Whether a snapshot comes next, even one with a damaged or incomplete signature.
pub(crate) fn is_next(input: &mut Input<'_>) -> bool {
    let ahead = input.peek_up_to(MAGIC.len());
    let wrong = ahead.iter().zip(MAGIC).filter(|&(&found, expected)| found != expected).count();
    !ahead.is_empty() && (wrong == 0 || ahead.len() == MAGIC.len() && wrong <= 2)
}

pub(crate) fn read(parser: &mut Parser<'_>) -> Result<()> {
    let (layout, seed) = header::read(parser)?;
    match layout {
        SnapshotLayout::Rows(board) => {
            parser.canvas.start().and_then(|()| rows::read(parser, board, &seed))?
        }
        SnapshotLayout::Spans => parser.canvas.start().and_then(|()| spans::read(parser, &seed))?,
        SnapshotLayout::Tree => tree::read(parser, &seed)?.draw(&mut parser.canvas)?,
    }
    match parser.input.peek() {
        None => Ok(()),
        Some(_) => Err(damaged("there is more data after its end")),
    }
}

pub(crate) fn write(source: &dyn Source, comments: &[Comment], out: &mut Output<'_>) -> Result<()> {
    let header = Header::new(source.rule(), source.grid(), source.generation());
    let tree = tree_of(source).filter(|tree| is_smaller(tree, source));
    let layout = match header.grid.bounds() {
        _ if tree.is_some() => SnapshotLayout::Tree,
        Some(board) if is_well_filled(source, board)? => SnapshotLayout::Rows(board),
        _ => SnapshotLayout::Spans,
    };
    let (bytes, seed) = header::encode(header, layout, comments)?;
    out.write_all(&bytes)?;
    match (layout, tree) {
        (SnapshotLayout::Rows(board), _) => rows::write(source, board, &seed, out),
        (_, Some(tree)) => tree::write(tree, &seed, out),
        _ => spans::write(source, &seed, out),
    }
}

/// Whether the tree takes fewer bytes than the source's spans. The time depends only on the tree.
fn is_smaller(tree: &Tree, source: &dyn Source) -> bool {
    let seed = ChecksumSeed(Hasher::new());
    let Some(bytes) = length_up_to(u64::MAX, |out| tree::write(tree, &seed, out)) else {
        return true;
    };
    // Spans take at least a word per tile. Test that first, since a huge tree has too many to list.
    tree.tiles() > u128::from(bytes / 8)
        || length_up_to(bytes, |out| spans::write(source, &seed, out)).is_none()
}

/// The number of bytes that `write` produces, or `None` as soon as it passes `most`.
fn length_up_to(most: u64, write: impl FnOnce(&mut Output<'_>) -> Result<()>) -> Option<u64> {
    struct ByteBudget(u64);

    impl Write for ByteBudget {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 = self.0.checked_sub(bytes.len() as u64).ok_or(io::ErrorKind::StorageFull)?;
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut budget = ByteBudget(most);
    let mut out = Output::new(&mut budget);
    write(&mut out).ok().and_then(|()| out.drain().ok())?;
    Some(most - budget.0)
}

/// Whether at least one word in 16 holds a live cell. The board is scanned in bands, so that a soup
/// gives the answer after the first.
fn is_well_filled(source: &dyn Source, board: Rect) -> Result<bool> {
    let enough = (board.width.div_ceil(64) * board.height).div_ceil(16);
    let (band, mut words) = (board.height.div_ceil(12), 0);
    for top in (0..board.height).step_by(band as usize) {
        let rows =
            Rect::new(board.x, board.y + top as i64, board.width, band.min(board.height - top));
        for_each_word(source, rows, board.x, |_, _, _| {
            words += 1;
            Ok(())
        })?;
        if words >= enough {
            return Ok(true);
        }
    }
    Ok(false)
}
