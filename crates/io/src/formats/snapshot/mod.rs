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

use self::header::{Layout, MAGIC};
use self::integrity::{Seal, damaged};
pub use self::rows::SnapshotRows;
use crate::comment::Comment;
use crate::error::Result;
use crate::header::Header;
use crate::parse::input::Input;
use crate::parse::parser::Parse;
use crate::write::output::Output;
use crate::write::scan::for_each_word;
use crate::write::source::{Source, tree_of};

/// Whether a snapshot comes next, even one with a damaged or incomplete signature.
pub(crate) fn is_next(input: &mut Input<'_>) -> bool {
    let ahead = input.window(MAGIC.len());
    let wrong = ahead.iter().zip(MAGIC).filter(|&(&found, expected)| found != expected).count();
    !ahead.is_empty() && (wrong == 0 || ahead.len() == MAGIC.len() && wrong <= 2)
}

pub(crate) fn read(parse: &mut Parse<'_>) -> Result<()> {
    let (layout, seal) = header::read(parse)?;
    match layout {
        Layout::Rows(board) => {
            parse.canvas.start().and_then(|()| rows::read(parse, board, &seal))?
        }
        Layout::Spans => parse.canvas.start().and_then(|()| spans::read(parse, &seal))?,
        Layout::Tree => tree::read(parse, &seal)?.draw(&mut parse.canvas)?,
    }
    match parse.input.peek() {
        None => Ok(()),
        Some(_) => Err(damaged("there is more data after its end")),
    }
}

pub(crate) fn write(source: &dyn Source, comments: &[Comment], out: &mut Output<'_>) -> Result<()> {
    let header = Header::new(source.rule(), source.grid(), source.generation());
    let tree = tree_of(source).filter(|tree| is_smaller(tree, source));
    let layout = match header.grid.bounds() {
        _ if tree.is_some() => Layout::Tree,
        Some(board) if is_crowded(source, board)? => Layout::Rows(board),
        _ => Layout::Spans,
    };
    let (bytes, seal) = header::encode(header, layout, comments)?;
    out.write_all(&bytes)?;
    match (layout, tree) {
        (Layout::Rows(board), _) => rows::write(source, board, &seal, out),
        (_, Some(tree)) => tree::write(tree, &seal, out),
        _ => spans::write(source, &seal, out),
    }
}

/// Whether the tree takes fewer bytes than the source's spans. The time depends only on the tree.
fn is_smaller(tree: &Tree, source: &dyn Source) -> bool {
    let seal = Seal(Hasher::new());
    let Some(bytes) = length_up_to(u64::MAX, |out| tree::write(tree, &seal, out)) else {
        return true;
    };
    // Spans have a word or more for each tile, and those of a huge tree could not be gone through.
    tree.tiles() > u128::from(bytes / 8)
        || length_up_to(bytes, |out| spans::write(source, &seal, out)).is_none()
}

/// The bytes that `write` gives, unless they are more than `most`, in which case it is stopped.
fn length_up_to(most: u64, write: impl FnOnce(&mut Output<'_>) -> Result<()>) -> Option<u64> {
    struct Room(u64);

    impl Write for Room {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 = self.0.checked_sub(bytes.len() as u64).ok_or(io::ErrorKind::StorageFull)?;
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut room = Room(most);
    let mut out = Output::new(&mut room);
    write(&mut out).ok().and_then(|()| out.drain().ok())?;
    Some(most - room.0)
}

/// Whether one word in 16 holds a live cell. A soup shows that within its first band.
fn is_crowded(source: &dyn Source, board: Rect) -> Result<bool> {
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
