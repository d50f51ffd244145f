//! Writing a board in the format that the user chose.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use bitlife_io::picture::{self, Framing, GifWriter};
use bitlife_io::{Comment, Format, Loss, Source, Writer, is_gzip_path};

use crate::destination::Destination;
use crate::exit::Usage;
use crate::naming;

/// How long an animation shows each picture, unless the user says.
pub(crate) const FRAME_DELAY: Duration = Duration::from_millis(80);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Cells(Format),
    Png,
    Gif,
}

impl Kind {
    fn from_path(path: &Path) -> Option<Self> {
        match naming::extension(path)?.as_str() {
            "png" => Some(Self::Png),
            "gif" => Some(Self::Gif),
            _ => Format::from_path(path).map(Self::Cells),
        }
    }

    fn is_binary(self) -> bool {
        !matches!(self, Self::Cells(format) if !format.is_binary())
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Output {
    pub(crate) destination: Destination,
    pub(crate) framing: Framing,
    /// `None` until the input's format is known, if nothing else decides it.
    kind: Option<Kind>,
    gzip: bool,
    on_terminal: bool,
}

impl Output {
    /// Refuses a name that promises what would not be written.
    pub(crate) fn new(path: &Path, kind: Option<Kind>, framing: Framing) -> Result<Self, Usage> {
        if kind.is_none() {
            naming::check_board(path)?;
        }
        let destination = Destination::new(path);
        let output = Self {
            on_terminal: destination == Destination::Stdout && io::stdout().is_terminal(),
            destination,
            framing,
            kind: kind.or_else(|| Kind::from_path(path)),
            gzip: is_gzip_path(path),
        };
        if output.is_picture() {
            naming::check_uncompressed("a picture", path)?;
        }
        Ok(output)
    }

    /// For a rank, to which `mpirun` shows a terminal wherever the job's output goes.
    pub(crate) fn relayed(self) -> Self {
        Self { on_terminal: false, ..self }
    }

    /// A checked output for a board that was read from a file in the format `input`.
    pub(crate) fn create(
        path: &Path,
        format: Option<Format>,
        input: Option<Format>,
    ) -> anyhow::Result<Self> {
        let output = Self::new(path, format.map(Kind::Cells), Framing::new())?.or_like(input);
        output.check_destination()?;
        Ok(output)
    }

    /// Takes the input's format if there is no other, unless that would garble a terminal.
    pub(crate) fn or_like(self, input: Option<Format>) -> Self {
        let input = input.map(Kind::Cells).filter(|&kind| !self.garbles_terminal(kind));
        Self { kind: self.kind.or(input), ..self }
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind.unwrap_or(Kind::Cells(Format::Rle))
    }

    pub(crate) fn is_picture(&self) -> bool {
        matches!(self.kind(), Kind::Png | Kind::Gif)
    }

    fn garbles_terminal(&self, kind: Kind) -> bool {
        kind.is_binary() && self.on_terminal
    }

    /// What can be checked before there is a board.
    pub(crate) fn check_destination(&self) -> anyhow::Result<()> {
        if self.garbles_terminal(self.kind()) {
            let text = "this format is binary; send it to a file or a pipe, not to the terminal";
            return Err(Usage(text.into()).into());
        }
        self.destination.check()
    }

    /// What can be checked before a run changes the cells.
    pub(crate) fn check_board(&self, board: &dyn Source) -> anyhow::Result<()> {
        let checked: anyhow::Result<()> = match self.kind() {
            Kind::Cells(format) if format.is_board() && board.grid().bounds().is_some() => {
                Writer::new(format).check(board).map_err(Into::into)
            }
            Kind::Cells(_) => Ok(()),
            Kind::Png | Kind::Gif => self.framing.check(board.grid()).map_err(Into::into),
        };
        checked.with_context(|| self.destination.failure())
    }

    /// Writes the board, and returns warnings of what the format could not hold.
    pub(crate) fn write(
        &self,
        board: &dyn Source,
        comments: &[Comment],
    ) -> anyhow::Result<Vec<String>> {
        let mut warnings = Vec::new();
        self.destination.replace(|out| {
            match self.kind() {
                Kind::Cells(format) => {
                    let writer = Writer::new(format).gzip(self.gzip).comments(comments);
                    writer.write(board, out)?;
                    warnings.extend(loss_warning(format, writer.losses(board)));
                }
                Kind::Png => picture::write_png(board, self.framing.frame(board)?, out)?,
                Kind::Gif => {
                    let frame = self.framing.frame(board)?;
                    let mut gif = GifWriter::new(out, frame, FRAME_DELAY)?;
                    gif.add(board)?;
                    gif.finish()?;
                }
            }
            Ok(())
        })?;
        Ok(warnings)
    }
}

/// Only a loss that changes what a later run computes is worth a warning.
fn loss_warning(format: Format, mut losses: Vec<Loss>) -> Option<String> {
    losses.retain(|loss| !matches!(loss, Loss::Generation | Loss::Comments));
    let keeper = if losses.contains(&Loss::LiteralB0) { Format::Snapshot } else { Format::Rle };
    let names: Vec<_> = losses.iter().map(Loss::to_string).collect();
    (!names.is_empty()).then(|| {
        format!("the {format} format does not keep the {}; {keeper} does", names.join(" or the "))
    })
}
