//! A snapshot's header. In every version it has the signature, the version, the length of the
//! fields, the fields, and a checksum. Versions 1 and 2 have the same fields.

use bitlife_core::{Rect, Rule};
use crc32fast::Hasher;

use super::integrity::{ChecksumSeed, cut_short, damaged, take};
use crate::b0::B0;
use crate::comment::{Comment, check_limits, printable};
use crate::error::{ErrorKind, Result};
use crate::header::Header;
use crate::limits::{COMMENT_BYTES, COMMENT_LINES};
use crate::parse::parser::Parser;
use crate::parse::placement::Anchor;

pub(super) const MAGIC: [u8; 8] = *b"\x89BLIFE\r\n";
/// The latest version. It adds the tree layout; the other layouts are still written as version 1.
const VERSION: u32 = 2;
const LITERAL_B0: u8 = 1;

/// An upper bound on the size of the fields, with the most comments allowed.
const MOST_BYTES: usize = COMMENT_BYTES + 5 * COMMENT_LINES + 1024;

#[derive(Clone, Copy)]
pub(super) enum SnapshotLayout {
    /// Every row of this board.
    Rows(Rect),
    /// Only the words that hold a live cell.
    Spans,
    /// Each distinct square once.
    Tree,
}

pub(super) fn encode(
    header: Header,
    layout: SnapshotLayout,
    comments: &[Comment],
) -> Result<(Vec<u8>, ChecksumSeed)> {
    fn put_text(fields: &mut Vec<u8>, text: &str) {
        fields.extend((text.len() as u32).to_le_bytes());
        fields.extend(text.as_bytes());
    }
    let flags = if header.rule.is_literal_b0() { LITERAL_B0 } else { 0 };
    let (version, letter): (u32, _) = match layout {
        SnapshotLayout::Rows(_) => (1, b'R'),
        SnapshotLayout::Spans => (1, b'S'),
        SnapshotLayout::Tree => (2, b'T'),
    };
    let mut fields = vec![letter, flags];
    fields.extend(header.generation.to_le_bytes());
    put_text(&mut fields, &format!("{}{}", header.rule, header.grid));
    // Apply the reader's limits, so that the snapshot can be read back.
    check_limits(comments)?;
    for comment in comments {
        for line in
            comment.text().lines().map(printable).chain(comment.text().is_empty().then(String::new))
        {
            fields.push(match comment {
                Comment::Name(_) => b'N',
                Comment::Author(_) => b'O',
                Comment::Text(_) => b'C',
            });
            put_text(&mut fields, &line);
        }
    }
    let length = (fields.len() as u32).to_le_bytes();
    let mut bytes = [&MAGIC[..], &version.to_le_bytes(), &length, &fields].concat();
    let mut hasher = Hasher::new();
    hasher.update(&bytes);
    bytes.extend(hasher.clone().finalize().to_le_bytes());
    Ok((bytes, ChecksumSeed(hasher)))
}

pub(super) fn read(
    Parser { input, notes, canvas, .. }: &mut Parser<'_>,
) -> Result<(SnapshotLayout, ChecksumSeed)> {
    let (magic, version, length) = (take::<8>(input)?, take(input)?, take(input)?);
    if magic != MAGIC {
        return Err(damaged("its signature has changed, as a copy in text mode would do"));
    }
    let mut hasher = Hasher::new();
    hasher.update(&[&magic[..], &version, &length].concat());
    let (version, length) = (u32::from_le_bytes(version), u32::from_le_bytes(length) as usize);
    if version > VERSION {
        return Err(ErrorKind::NewerSnapshot { version }.into());
    }
    if version == 0 || length > MOST_BYTES {
        return Err(damaged("its header is impossible"));
    }
    let fields = input.peek_exact(length).ok_or_else(cut_short)?.to_vec();
    input.consume(length);
    hasher.update(&fields);
    if take(input)? != hasher.clone().finalize().to_le_bytes() {
        return Err(damaged("its header fails its checksum"));
    }

    let (header, layout, comments) =
        decode(version, &fields).ok_or_else(|| damaged("its header is invalid"))?;
    comments.iter().try_for_each(|comment| notes.count(comment.text().len()))?;
    notes.comments = comments;
    let declared = &mut canvas.declared;
    (declared.rule, declared.grid) = (header.rule, header.grid);
    declared.b0 = if header.rule.is_emulated_b0() { B0::Emulated } else { B0::Literal };
    (declared.generation, declared.anchor) = (header.generation, Anchor::At(0, 0));
    Ok((layout, ChecksumSeed(hasher)))
}

fn decode(version: u32, fields: &[u8]) -> Option<(Header, SnapshotLayout, Vec<Comment>)> {
    fn take_text<'a>(rest: &mut &'a [u8]) -> Option<&'a str> {
        let (length, tail) = rest.split_first_chunk()?;
        let (text, tail) = tail.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        *rest = tail;
        str::from_utf8(text).ok()
    }
    let (&[layout, flags], rest) = fields.split_first_chunk()?;
    let (generation, mut rest) = rest.split_first_chunk()?;
    let (rule, grid) = Rule::parse_with_grid(take_text(&mut rest)?).ok()?;
    let grid = grid.unwrap_or(bitlife_core::Grid::INFINITE);
    let rule = match flags {
        0 => rule.with_emulated_b0(),
        LITERAL_B0 => rule,
        _ => return None,
    };
    let layout = match layout {
        b'R' => SnapshotLayout::Rows(grid.bounds()?),
        b'S' => SnapshotLayout::Spans,
        b'T' if version >= 2 => SnapshotLayout::Tree,
        _ => return None,
    };
    let mut comments = Vec::new();
    while let Some(kind) = rest.split_off_first().filter(|_| comments.len() <= COMMENT_LINES) {
        let text = printable(take_text(&mut rest)?);
        comments.push(match kind {
            b'N' => Comment::Name(text),
            b'O' => Comment::Author(text),
            b'C' => Comment::Text(text),
            _ => return None,
        });
    }
    Some((Header::new(rule, grid, u64::from_le_bytes(*generation)), layout, comments))
}
