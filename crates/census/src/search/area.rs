//! Rectangles in the arena, and the windows that cover them.

/// `right` and `bottom` are the first column and row outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area {
    pub(super) left: i32,
    pub(super) top: i32,
    pub(super) right: i32,
    pub(super) bottom: i32,
}

impl Area {
    pub(super) fn width(self) -> i32 {
        self.right - self.left
    }

    pub(super) fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub(super) fn grown(self, by: i32) -> Self {
        Self {
            left: self.left - by,
            top: self.top - by,
            right: self.right + by,
            bottom: self.bottom + by,
        }
    }

    pub(super) fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self {
            left,
            top,
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub(super) fn intersection(self, other: Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let (right, bottom) = (self.right.min(other.right), self.bottom.min(other.bottom));
        (left < right && top < bottom).then_some(Self { left, top, right, bottom })
    }

    pub(super) fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }
}

/// Replaces `windows` with areas at most `width` wide that cover all of `needed`, which is used up.
/// Areas that are up to `gap` rows apart share a window.
#[inline(always)]
pub(super) fn cover(needed: &mut Vec<Area>, width: i32, gap: i32, windows: &mut Vec<Area>) {
    windows.clear();
    while let Some(leftmost) = (0..needed.len()).min_by_key(|&index| needed[index].left) {
        let mut window = Area { right: needed[leftmost].left + width, ..needed[leftmost] };
        let mut index = 0;
        while let Some(area) = needed.get_mut(index) {
            let is_near = area.left < window.right
                && area.top <= window.bottom + gap
                && window.top <= area.bottom + gap;
            let (fits, adds_rows) =
                (area.right <= window.right, area.top < window.top || area.bottom > window.bottom);
            if !is_near || !fits && adds_rows && area.width() <= width {
                index += 1;
                continue;
            }
            (window.top, window.bottom) =
                (window.top.min(area.top), window.bottom.max(area.bottom));
            area.left = window.right;
            if fits {
                needed.swap_remove(index);
            }
            if adds_rows {
                index = 0;
            }
        }
        windows.push(window);
    }
}
