//! The leader's requests to the other ranks, and their encoding.

use bitlife_core::Rect;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Request {
    Step(u64),
    StepCounted,
    Population,
    BoundingBox,
    Digest,
    HaloWait,
    /// The rank whose band holds the rectangle sends its cells.
    Cells(Rect),
    /// Open the file whose name follows.
    Open,
    /// Write your rows into the file whose name follows.
    Save,
    Leave,
}

impl Request {
    pub(super) fn encode(self) -> [u64; 5] {
        let (kind, [a, b, c, d]) = match self {
            Self::Step(generations) => (0, [generations, 0, 0, 0]),
            Self::Population => (1, [0; 4]),
            Self::BoundingBox => (2, [0; 4]),
            Self::Digest => (3, [0; 4]),
            Self::HaloWait => (4, [0; 4]),
            Self::Cells(rect) => (5, encode_rect(rect)),
            Self::Open => (6, [0; 4]),
            Self::Save => (7, [0; 4]),
            Self::StepCounted => (8, [0; 4]),
            Self::Leave => (9, [0; 4]),
        };
        [kind, a, b, c, d]
    }

    pub(super) fn decode([kind, values @ ..]: [u64; 5]) -> Self {
        match kind {
            0 => Self::Step(values[0]),
            1 => Self::Population,
            2 => Self::BoundingBox,
            3 => Self::Digest,
            4 => Self::HaloWait,
            5 => Self::Cells(decode_rect(values)),
            6 => Self::Open,
            7 => Self::Save,
            8 => Self::StepCounted,
            _ => Self::Leave,
        }
    }
}

pub(super) fn encode_rect(rect: Rect) -> [u64; 4] {
    [rect.x as u64, rect.y as u64, rect.width, rect.height]
}

pub(super) fn decode_rect([x, y, width, height]: [u64; 4]) -> Rect {
    Rect::new(x as i64, y as i64, width, height)
}
