//! What undo and redo keep.
//!
//! A small edit keeps only the cells that it has replaced. Those fit only the generation of the edit, so
//! before the board moves on from there, a copy of it goes on top. Undo then first returns to that copy.

use bitlife_core::{Rect, Rule, Universe};

use super::player::Position;
use crate::error::Result;
use crate::start::Origin;

/// The limits on the steps of undo, and on the size of all but the latest.
const MAX_STEPS: usize = 200;
const MAX_BYTES: u64 = 1 << 30;

/// An edit of more cells keeps a copy of the whole board.
const MAX_PATCH_CELLS: u64 = 1 << 25;

/// The other side of one step of undo or redo.
#[derive(Debug)]
pub(super) enum Change {
    /// Patches, which are applied from the last to the first.
    Cells(Vec<Patch>),
    Rule(Rule),
    /// The board on the other side of a large edit.
    Edited(Box<KeptBoard>),
    /// The board on the other side of a run, or of a new start.
    Left(Box<KeptBoard>),
}

#[derive(Debug)]
pub(super) struct KeptBoard {
    pub(super) position: Position,
    pub(super) origin: Origin,
    pub(super) number: u64,
}

/// The cells of a rectangle.
#[derive(Debug)]
pub(super) struct Patch {
    rect: Rect,
    words: Vec<u64>,
}

impl Patch {
    /// There is none of a rectangle that is large, or that may wrap round an edge.
    pub(super) fn of(universe: &Universe, rect: Rect) -> Option<Self> {
        let words = rect.width.div_ceil(64).saturating_mul(rect.height);
        let is_inside = rect.intersection(universe.grid().extent()) == Some(rect);
        (is_inside && words <= MAX_PATCH_CELLS / 64).then(|| {
            let mut words = vec![0; words as usize];
            universe.read_rect(rect, &mut words);
            Self { rect, words }
        })
    }

    /// Exchanges its cells with those of the universe.
    pub(super) fn swap(&mut self, universe: &mut Universe) -> Result<()> {
        let mut other = vec![0; self.words.len()];
        universe.read_rect(self.rect, &mut other);
        universe.write_rect(self.rect, &self.words)?;
        self.words = other;
        Ok(())
    }
}

impl Change {
    pub(super) fn is_edit(&self) -> bool {
        !matches!(self, Self::Left(_))
    }

    fn bytes(&self) -> u64 {
        match self {
            Self::Cells(patches) => patches
                .iter()
                .map(|patch| (size_of::<Patch>() + 8 * patch.words.len()) as u64)
                .sum(),
            Self::Rule(_) => 0,
            Self::Edited(board) | Self::Left(board) => board.position.bytes(),
        }
    }
}

/// The last of each list is the next to be taken.
#[derive(Debug, Default)]
pub(super) struct Changes {
    pub(super) undo: Vec<Change>,
    pub(super) redo: Vec<Change>,
}

impl Changes {
    pub(super) fn push(&mut self, change: Change) {
        self.redo.clear();
        self.undo.push(change);
    }

    /// Whether the board was edited at its present generation.
    pub(super) fn ends_in_edit(&self) -> bool {
        self.undo.last().is_some_and(Change::is_edit)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.undo.iter().chain(&self.redo).map(Change::bytes).sum()
    }

    /// Forgets the furthest steps, so that the rest take half of the `spare` bytes. A single step may
    /// take them all.
    pub(super) fn trim(&mut self, spare: u64) {
        loop {
            let steps = self.undo.len() + self.redo.len();
            let room = if steps > 1 { MAX_BYTES.min(spare / 2) } else { spare };
            if steps <= MAX_STEPS && self.bytes() <= room {
                return;
            }
            let longer =
                if self.undo.len() >= self.redo.len() { &mut self.undo } else { &mut self.redo };
            longer.remove(0);
        }
    }
}
