//! Files on their way from and to a page. None is ever on the session's disk.

use std::io::{self, Write};
use std::sync::Arc;

use bitlife_core::Rect;
use bitlife_io::picture::{Framing, Png, Scale, Show, Theme, write_png};
use bitlife_io::{Format, Reader, Writer};
use bitlife_run::{Camera, Caveat, Controller, Input, Start};
use serde_json::json;

use super::Reply;
use super::commands::{Unit, Work};
use crate::error::{Error, Result};
use crate::protocol::picture::Blocks;
use crate::protocol::request::{File, Lines, Moment};
use crate::protocol::text::{RuleText, Text};

const MAX_FILE_BYTES: u64 = 1 << 30;
const MAX_CLIPBOARD_BYTES: u64 = 16 << 20;
const MAX_KEPT_BYTES: u64 = 64 << 20;

/// A file of this size can be saved whatever the memory limit leaves.
const SMALL_FILE_BYTES: u64 = 4 << 20;

/// Longer text is no pattern's name.
const MAX_NAME_BYTES: usize = 2000;

pub(super) fn start(file: File, bytes: Vec<u8>) -> Start {
    let mut reader = Reader::new();
    if let Some(Text(RuleText(rule, grid))) = file.rule {
        reader = grid.into_iter().fold(reader.rule(rule), Reader::grid);
    }
    if let Some((Text(width), Text(height))) = file.size {
        reader = reader.size(width.get(), height.get());
    }
    reader = file.format.into_iter().fold(reader, |reader, Text(format)| reader.format(format));
    reader = file.alive.into_iter().fold(reader, Reader::alive);
    let may_be_name = file.name.is_none() && bytes.len() <= MAX_NAME_BYTES;
    let named = may_be_name.then(|| Input::named(String::from_utf8_lossy(&bytes).trim())).flatten();
    let name = file.name.or(file.label).unwrap_or("pasted text".into());
    Start::file(named.unwrap_or(Input::Bytes(name, Arc::new(bytes))), reader)
}

pub(super) fn copy(
    controller: &mut Controller,
    part: Option<Rect>,
    work: &Work<'_>,
) -> Result<Reply> {
    let mut out = Download::new(MAX_CLIPBOARD_BYTES, ("the clipboard", "save it as a file"), work)?;
    let written = match part {
        Some(part) => Writer::new(Format::Rle).write(&controller.copy_of(part)?, &mut out),
        None => Writer::new(Format::Rle).write(controller.caught_up()?, &mut out),
    };
    out.finish(written, &[])
}

pub(super) fn save(controller: &mut Controller, format: Format, work: &Work<'_>) -> Result<Reply> {
    controller.caught_up()?;
    let (universe, mut out) = (controller.universe(), Download::of_file(controller, work)?);
    let written =
        Writer::new(format).comments(&controller.origin().comments).write(universe, &mut out);
    let mut reply = out.finish(written, &Caveat::of_cells(format, universe))?;
    reply.value["generation"] = json!(Text(universe.generation()));
    Ok(reply)
}

/// A snapshot, or nothing if there is no copy of the first board.
pub(super) fn keep(controller: &Controller, moment: Moment, work: &Work<'_>) -> Result<Reply> {
    let board = match moment {
        Moment::First => controller.player().first_board(),
        Moment::Present => Some(controller.universe()),
    };
    let Some(board) = board else { return Ok(Reply::default()) };
    let mut out =
        Download::new(MAX_KEPT_BYTES, ("the browser's storage", "save it as a file"), work)?;
    let written = Writer::new(Format::Snapshot)
        .comments(&controller.origin().comments)
        .write(board, &mut out);
    out.finish(written, &[])
}

/// The cells that the camera shows, as a PNG.
pub(super) fn save_picture(
    controller: &mut Controller,
    camera: &Camera,
    (theme, lines): (Theme, Lines),
    work: &Work<'_>,
) -> Result<Reply> {
    let blocks = Blocks::in_view(camera, controller.caught_up()?.grid().extent());
    if blocks.region.is_empty() {
        return Err(Error::OutOfView);
    }
    let scale = if blocks.are_cells() { camera.scale() } else { Scale::reduced(blocks.side) };
    let lines = if matches!(lines, Lines::Shown) { Show::On } else { Show::Off };
    let (universe, mut out) = (controller.universe(), Download::of_file(controller, work)?);
    let frame = Framing::new()
        .region(blocks.region)
        .scale(scale)
        .theme(theme)
        .grid_lines(lines)
        .frame(universe)?;
    let written =
        write_png(universe, Png { frame, comments: &controller.origin().comments }, &mut out);
    let mut reply = out.finish(written, &[])?;
    reply.value["generation"] = json!(Text(universe.generation()));
    Ok(reply)
}

/// A file in memory. Writing to it fails at its limit, or when the user stops the work.
struct Download<'a> {
    bytes: Vec<u8>,
    limit: u64,
    /// What the limit is for, and what to do about it.
    words: (&'static str, &'static str),
    work: &'a Work<'a>,
    failure: Option<Error>,
}

impl<'a> Download<'a> {
    fn new(limit: u64, words: (&'static str, &'static str), work: &'a Work<'a>) -> Result<Self> {
        match work.is_congested() {
            true => Err(Error::Congested),
            false => Ok(Self { bytes: Vec::new(), limit, words, work, failure: None }),
        }
    }

    fn of_file(controller: &Controller, work: &'a Work<'a>) -> Result<Self> {
        let room = controller.spare_memory().max(SMALL_FILE_BYTES);
        let what =
            if room < MAX_FILE_BYTES { "a download within the memory limit" } else { "a download" };
        Self::new(room.min(MAX_FILE_BYTES), (what, "no format is smaller than a snapshot"), work)
    }

    fn finish(self, written: bitlife_io::Result<()>, caveats: &[Caveat]) -> Result<Reply> {
        self.failure.map_or(written.map_err(Error::from), Err)?;
        let warnings: Vec<_> = caveats.iter().map(Text).collect();
        Ok(Reply { value: json!({ "warnings": warnings }), payload: self.bytes })
    }
}

impl Write for Download<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (length, limit, (what, advice)) =
            ((self.bytes.len() + bytes.len()) as u64, self.limit, self.words);
        if length > limit {
            self.failure = Some(Error::TooLong { limit, what, advice });
        } else if self.work.is_stopped() {
            self.failure = Some(bitlife_run::Error::Interrupted.into());
        }
        if self.failure.is_some() {
            return Err(io::ErrorKind::Other.into());
        }
        self.bytes.try_reserve(bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        self.work.report(length, Unit::Bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
