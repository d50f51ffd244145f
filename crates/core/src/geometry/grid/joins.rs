//! Where the cells beyond a grid's edges are on the grid itself.

use super::{EdgePair, Grid, Topology};
use crate::Rect;
use crate::geometry::orientation::Motion;

impl Grid {
    /// The cell that a position stands for, also beyond a joined edge. There is none beyond a dead
    /// edge, or more than the grid's shorter side beyond a twisted one.
    #[doc(hidden)]
    pub fn wrap(self, x: i64, y: i64) -> Option<(i64, i64)> {
        match self.contains(x, y) {
            true => Some((x, y)),
            false => self.behind(x, y).filter(|&(x, y)| self.contains(x, y)),
        }
    }

    /// The cell on the grid that a *ghost* cell is a copy of, or `None` beyond a dead edge. A ghost
    /// lies outside the grid, by no more than the grid's shorter side.
    pub(crate) fn behind(self, x: i64, y: i64) -> Option<(i64, i64)> {
        let extent = self.extent();
        let past_x = i64::from(x >= extent.right()) - i64::from(x < extent.x);
        let past_y = i64::from(y >= extent.bottom()) - i64::from(y < extent.y);
        let (across, down) = (self.horizontal, self.vertical);
        // Reflects a position in the edge that it has crossed.
        let inward = |at: i64, past: i64, first: i64, end: i64| match past {
            0 => at,
            ..0 => first + (first - 1 - at),
            _ => end - 1 - (at - end),
        };
        let inward = || {
            (
                inward(x, past_x, extent.x, extent.right()),
                inward(y, past_y, extent.y, extent.bottom()),
            )
        };
        match self.topology {
            Topology::Infinite | Topology::Bounded => None,
            _ if (past_x != 0 && across.length == 0) || (past_y != 0 && down.length == 0) => None,
            Topology::Cross | Topology::Sphere if past_x != 0 && past_y != 0 => Some(inward()),
            Topology::Sphere => Some((inward().1, inward().0)),
            topology => {
                let cross = topology == Topology::Cross;
                Some((across.along(x, past_y, cross), down.along(y, past_x, cross)))
            }
        }
    }

    /// Cuts a rectangle into the pieces that the edges separate, each with the move that takes it
    /// onto the grid. Left out is what lies beyond a dead edge, more than a whole grid away, or
    /// diagonally beyond a corner of a sphere or a cross-surface, where there is no flat space.
    pub(crate) fn wrap_rect(self, rect: Rect) -> Vec<(Rect, Motion)> {
        let extent = self.extent();
        if extent.intersection(rect) == Some(rect) {
            return vec![(rect, Motion::default())];
        }
        let mut pieces = Vec::new();
        for past in self.copies(1) {
            let outside = Motion::default().shifted(self.offset_of(past)).rect(extent);
            let Some((part, crossing)) = rect.intersection(outside).zip(self.crossing(past)) else {
                continue;
            };
            // A shift can push a part of it over another edge, where it goes round.
            for copy in self.copies(3) {
                let motion = crossing.shifted(self.offset_of(copy));
                let piece = motion.inverse().rect(extent).intersection(part);
                pieces.extend(piece.map(|piece| (piece, motion)));
            }
        }
        pieces
    }

    /// The positions of the copies of the grid that tile the plane around it, up to `reach` copies
    /// away along each finite side.
    fn copies(self, reach: i64) -> impl Iterator<Item = [i64; 2]> {
        let range = move |side: Option<u64>| side.map_or(0..=0, |_| -reach..=reach);
        range(self.height()).flat_map(move |y| range(self.width()).map(move |x| [x, y]))
    }

    fn offset_of(self, [x, y]: [i64; 2]) -> [i128; 2] {
        [x * self.horizontal.length as i64, y * self.vertical.length as i64].map(i128::from)
    }

    /// The motion that takes one of the eight copies around the grid onto the grid, apart from a
    /// translation by whole widths and heights.
    fn crossing(self, [past_x, past_y]: [i64; 2]) -> Option<Motion> {
        match self.topology {
            _ if (past_x, past_y) == (0, 0) => Some(Motion::default()),
            Topology::Infinite | Topology::Bounded => None,
            Topology::Cross | Topology::Sphere if past_x != 0 && past_y != 0 => None,
            Topology::Sphere => {
                // A mirror in the edge, and then in the diagonal.
                let extent = self.extent();
                let mirror = |past: i64| match past {
                    0 => 0,
                    ..0 => 2 * i128::from(extent.x) - 1,
                    _ => 2 * i128::from(extent.right()) - 1,
                };
                let (negates, offset) = ([past_y != 0, past_x != 0], [past_y, past_x].map(mirror));
                Some(Motion { transposes: true, negates, offset })
            }
            topology => {
                let cross = topology == Topology::Cross;
                let (x, y) = (
                    self.horizontal.crossing(past_y, cross),
                    self.vertical.crossing(past_x, cross),
                );
                Some(Motion {
                    transposes: false,
                    negates: [x.0, y.0],
                    offset: [x.1, y.1].map(i128::from),
                })
            }
        }
    }
}

impl EdgePair {
    /// What crossing these edges in the direction `crossed` (−1, or 1, or 0 for not at all) does to
    /// a position along them: whether it is negated, and what is then added.
    fn crossing(self, crossed: i64, reversed: bool) -> (bool, i64) {
        if crossed != 0 && (self.twisted || reversed) {
            (true, self.length as i64 % 2 - 1 - self.shift)
        } else {
            (false, crossed * self.shift)
        }
    }

    /// Where a position ends up after that [`crossing`](Self::crossing), brought into the grid.
    fn along(self, position: i64, crossed: i64, reversed: bool) -> i64 {
        if self.length == 0 {
            return position;
        }
        let (length, (negated, offset)) = (self.length as i64, self.crossing(crossed, reversed));
        let moved = offset + length / 2 + if negated { -position } else { position };
        (if (0..length).contains(&moved) { moved } else { moved.rem_euclid(length) }) - length / 2
    }
}
