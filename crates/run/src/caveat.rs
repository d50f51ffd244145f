//! Warnings about a result that was written, but may not work as the user expects.

use std::fmt;

use bitlife_io::picture::Frame;
use bitlife_io::{Format, Loss, Source, Writer, with_commas};

/// libpng's default limit on a side, which most programs keep.
const MAX_PNG_SIDE: u32 = 1_000_000;

/// The longest row of plaintext that Golly reads.
const MAX_GOLLY_ROW: u64 = 20_000;

/// Why a result may not work as its user expects.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caveat {
    /// The format cannot store these properties, so a run from the file would give different
    /// results.
    Loses(Format, Vec<Loss>),
    /// A side of the PNG is too long for libpng.
    LargePng,
    /// The rows of the plaintext are too long for Golly.
    LongRows,
    /// Golly reads macrocell files with HashLife, which refuses a B0 rule that alternates.
    AlternatingMacrocell,
    /// Golly would emulate the B0 rule that this file applies as written.
    LiteralB0,
    /// A pattern's live cells have reached a dead edge.
    TouchedEdge,
    /// A picture, or the last one of an animation, leaves out this many far ships.
    ShipsLeftOut(usize),
}

impl Caveat {
    /// Those of writing this board in this format.
    pub fn of_cells(format: Format, board: &dyn Source) -> Vec<Self> {
        let mut losses = Writer::new(format).losses(board);
        // The generation number affects later cells only if odd generations are stored inverted.
        let is_inverted = board.rule().alternates() && board.generation() % 2 == 1;
        losses.retain(|&loss| loss != Loss::Generation || is_inverted);
        let in_golly = match format {
            Format::Plaintext
                if board.bounding_box().is_some_and(|live| live.width > MAX_GOLLY_ROW) =>
            {
                Some(Self::LongRows)
            }
            Format::Rle | Format::Life105 | Format::Macrocell if board.rule().is_literal_b0() => {
                Some(Self::LiteralB0)
            }
            Format::Macrocell if board.rule().alternates() => Some(Self::AlternatingMacrocell),
            _ => None,
        };
        (!losses.is_empty())
            .then_some(Self::Loses(format, losses))
            .into_iter()
            .chain(in_golly)
            .collect()
    }

    pub(crate) fn of_png(frame: Frame) -> Vec<Self> {
        Vec::from_iter((frame.width().max(frame.height()) > MAX_PNG_SIDE).then_some(Self::LargePng))
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loses(format, losses) => {
                let names: Vec<_> = losses.iter().map(Loss::to_string).collect();
                write!(
                    f,
                    "the {format} format does not keep the {}; rle does",
                    names.join(" or the ")
                )
            }
            Self::LiteralB0 => write!(
                f,
                "bitlife will go on applying this B0 rule as written, but Golly will emulate it"
            ),
            Self::TouchedEdge => write!(
                f,
                "live cells have reached a dead edge, so the result may differ from the infinite plane's"
            ),
            Self::ShipsLeftOut(1) => write!(f, "the picture leaves out 1 distant ship"),
            Self::ShipsLeftOut(ships) => {
                write!(f, "the picture leaves out {} distant ships", with_commas(*ships as u64))
            }
            Self::LargePng => {
                write!(f, "most programs cannot open a PNG with a side above {MAX_PNG_SIDE} pixels")
            }
            Self::LongRows => write!(
                f,
                "Golly cannot open plaintext with rows above {MAX_GOLLY_ROW} cells; it can open RLE"
            ),
            Self::AlternatingMacrocell => {
                write!(f, "Golly cannot open a macrocell file with this B0 rule; it can open RLE")
            }
        }
    }
}
