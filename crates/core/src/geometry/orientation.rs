//! The eight ways to turn and mirror a pattern, and the moves of the plane that they make.

use std::{fmt, str::FromStr};

use crate::{Error, Rect};

/// One of the eight rotations and reflections of a pattern, as seen on a screen, where y grows
/// downwards.
///
/// ```
/// use bitlife_core::Orientation;
///
/// assert_eq!("rot90".parse(), Ok(Orientation::Rotate90));
/// assert_eq!(Orientation::Rotate90.apply(3, 1), (-1, 3));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Orientation {
    /// As it is: `identity`.
    #[default]
    Identity,
    /// A quarter turn clockwise: `rot90`.
    Rotate90,
    /// A half turn: `rot180`.
    Rotate180,
    /// A quarter turn anticlockwise: `rot270`.
    Rotate270,
    /// Left and right change places: `flip-x`.
    FlipX,
    /// Top and bottom change places: `flip-y`.
    FlipY,
    /// Mirrored in the diagonal from the top left: `transpose`.
    Transpose,
    /// Mirrored in the diagonal from the top right: `anti-transpose`.
    AntiTranspose,
}

impl Orientation {
    /// All eight.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::Rotate90,
        Self::Rotate180,
        Self::Rotate270,
        Self::FlipX,
        Self::FlipY,
        Self::Transpose,
        Self::AntiTranspose,
    ];

    /// Where a cell goes if (0, 0) stays in its place.
    pub fn apply(self, x: i64, y: i64) -> (i64, i64) {
        Motion::from(self).cell(x, y)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Identity => "identity",
            Self::Rotate90 => "rot90",
            Self::Rotate180 => "rot180",
            Self::Rotate270 => "rot270",
            Self::FlipX => "flip-x",
            Self::FlipY => "flip-y",
            Self::Transpose => "transpose",
            Self::AntiTranspose => "anti-transpose",
        }
    }
}

impl fmt::Display for Orientation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads the names that it prints, in either case.
impl FromStr for Orientation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().replace('_', "-");
        let found = Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(&name));
        found.ok_or_else(|| Error::UnknownOrientation(text.chars().take(80).collect()))
    }
}

/// A rigid motion of the plane, in three steps: optionally exchange x and y, optionally negate
/// each, and add an offset. The offset is an `i128`, since the ends of the plane are 2⁶³ apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Motion {
    pub(crate) transposes: bool,
    pub(crate) negates: [bool; 2],
    pub(crate) offset: [i128; 2],
}

impl From<Orientation> for Motion {
    fn from(orientation: Orientation) -> Self {
        let (transposes, negates) = match orientation {
            Orientation::Identity => (false, [false, false]),
            Orientation::Rotate90 => (true, [true, false]),
            Orientation::Rotate180 => (false, [true, true]),
            Orientation::Rotate270 => (true, [false, true]),
            Orientation::FlipX => (false, [true, false]),
            Orientation::FlipY => (false, [false, true]),
            Orientation::Transpose => (true, [false, false]),
            Orientation::AntiTranspose => (true, [true, true]),
        };
        Self { transposes, negates, offset: [0, 0] }
    }
}

impl Motion {
    /// The motion that orients `rect`, and puts the top left cell of the result at (`x`, `y`).
    pub(crate) fn placing(rect: Rect, orientation: Orientation, x: i64, y: i64) -> Self {
        let turn = Self::from(orientation);
        let [left, top] =
            turn.corner(wide(rect.x, rect.y), [rect.width, rect.height].map(i128::from));
        turn.shifted([i128::from(x) - left, i128::from(y) - top])
    }

    pub(crate) fn shifted(self, [dx, dy]: [i128; 2]) -> Self {
        Self { offset: [self.offset[0] + dx, self.offset[1] + dy], ..self }
    }

    /// This move, and then the other.
    pub(crate) fn then(self, other: Self) -> Self {
        let [x, y] = other.exchanged(self.negates);
        Self {
            transposes: self.transposes != other.transposes,
            negates: [x != other.negates[0], y != other.negates[1]],
            offset: other.point(self.offset),
        }
    }

    pub(crate) fn inverse(self) -> Self {
        let turn = Self { negates: self.exchanged(self.negates), offset: [0, 0], ..self };
        turn.shifted(turn.point(self.offset).map(|offset| -offset))
    }

    /// Where a cell goes. The result saturates at the limits of an `i64`.
    pub(crate) fn cell(self, x: i64, y: i64) -> (i64, i64) {
        self.point(wide(x, y)).map(narrow).into()
    }

    /// Where a rectangle goes, without the part that leaves the range of an `i64`.
    pub(crate) fn rect(self, rect: Rect) -> Rect {
        let sides = [rect.width, rect.height].map(i128::from);
        let (corner, sides) = (self.corner(wide(rect.x, rect.y), sides), self.exchanged(sides));
        let [x, y] = corner.map(narrow);
        let [right, bottom] = [0, 1].map(|axis| narrow(corner[axis] + sides[axis]));
        Rect::new(x, y, right.abs_diff(x), bottom.abs_diff(y))
    }

    /// The top left cell of a rectangle after the motion, given its top left cell and size before
    /// it.
    pub(crate) fn corner(self, corner: [i128; 2], sides: [i128; 2]) -> [i128; 2] {
        let (moved, sides) = (self.point(corner), self.exchanged(sides));
        [0, 1].map(|axis| moved[axis] - if self.negates[axis] { sides[axis] - 1 } else { 0 })
    }

    fn point(self, point: [i128; 2]) -> [i128; 2] {
        let point = self.exchanged(point);
        [0, 1].map(|axis| {
            self.offset[axis] + if self.negates[axis] { -point[axis] } else { point[axis] }
        })
    }

    fn exchanged<T>(self, [x, y]: [T; 2]) -> [T; 2] {
        if self.transposes { [y, x] } else { [x, y] }
    }
}

fn narrow(at: i128) -> i64 {
    at.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

fn wide(x: i64, y: i64) -> [i128; 2] {
    [x.into(), y.into()]
}
