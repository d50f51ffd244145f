//! Rectangles of cells.

/// Cells lie in `-COORDINATE_LIMIT..COORDINATE_LIMIT` on both axes.
pub const COORDINATE_LIMIT: i64 = 1 << 62;

/// A rectangle of cells. x grows to the right and y downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rect {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// The number of columns.
    pub width: u64,
    /// The number of rows.
    pub height: u64,
}

impl Rect {
    /// Every cell there can be.
    pub const ALL: Self = Self::new(-COORDINATE_LIMIT, -COORDINATE_LIMIT, 1 << 63, 1 << 63);

    /// The rectangle whose top left cell is (`x`, `y`).
    pub const fn new(x: i64, y: i64, width: u64, height: u64) -> Self {
        Self { x, y, width, height }
    }

    /// The rectangle whose [`center`](Self::center) is (0, 0), as a finite grid's is: its top left
    /// cell is (−⌊`width`/2⌋, −⌊`height`/2⌋).
    pub const fn centered(width: u64, height: u64) -> Self {
        Self::new(-((width / 2) as i64), -((height / 2) as i64), width, height)
    }

    /// The cell in the middle. Along a side of even length, it is the right or lower of the middle
    /// two.
    pub const fn center(self) -> (i64, i64) {
        (
            self.x.saturating_add_unsigned(self.width / 2),
            self.y.saturating_add_unsigned(self.height / 2),
        )
    }

    /// The first column past the rectangle.
    pub const fn right(self) -> i64 {
        self.x.saturating_add_unsigned(self.width)
    }

    /// The first row below the rectangle.
    pub const fn bottom(self) -> i64 {
        self.y.saturating_add_unsigned(self.height)
    }

    /// Whether the rectangle has no cells.
    pub const fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// Whether the cell lies inside.
    pub const fn contains(self, x: i64, y: i64) -> bool {
        self.x <= x && x < self.right() && self.y <= y && y < self.bottom()
    }

    /// The cells in both rectangles, if there are any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (x, right) = (self.x.max(other.x), self.right().min(other.right()));
        let (y, bottom) = (self.y.max(other.y), self.bottom().min(other.bottom()));
        (x < right && y < bottom).then(|| Self::new(x, y, right.abs_diff(x), bottom.abs_diff(y)))
    }

    /// The cells that are not in `other`, as up to four rectangles: above, left, right and below.
    pub(crate) fn without(self, other: Self) -> impl Iterator<Item = Self> {
        let hole = self.intersection(other).unwrap_or(Self::new(self.x, self.y, 0, 0));
        let (right, bottom) = (hole.right(), hole.bottom());
        let sides = [
            Self { height: hole.y.abs_diff(self.y), ..self },
            Self { x: self.x, width: hole.x.abs_diff(self.x), ..hole },
            Self { x: right, width: self.right().abs_diff(right), ..hole },
            Self { y: bottom, height: self.bottom().abs_diff(bottom), ..self },
        ];
        sides.into_iter().filter(|side| !side.is_empty())
    }

    /// The smallest rectangle that holds the cells of both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if other.is_empty() { self } else { other };
        }
        let (x, right) = (self.x.min(other.x), self.right().max(other.right()));
        let (y, bottom) = (self.y.min(other.y), self.bottom().max(other.bottom()));
        Self::new(x, y, right.abs_diff(x), bottom.abs_diff(y))
    }
}
