//! Dead edges during a pass.
//!
//! The kernel computes the cells just beyond a dead edge like any others, so they are killed again
//! after each generation. What lies further out can then never reach the board.

use std::ops::Range;

use super::band::{Pass, RowBatch};
use super::row_ends::Edges;
use crate::cells::bits;
use crate::engine::dense::storage::layout::{Arrangement, Mask};

impl RowBatch<'_, '_> {
    /// Whether the slots at generation `g` may need [`Self::enforce_dead_edges`].
    #[inline(always)]
    pub(crate) fn meets_dead_edges(&self, g: usize) -> bool {
        let (pass, rows) = (self.band.pass, self.rows_at(g));
        pass.edges == Edges::Dead
            && (*self.band.watching
                || pass.schedule.panels > 1
                || self.stored(rows.start) < 0
                || self.stored(rows.end) > pass.layout.full_rows() as isize)
    }

    /// Kills the cells that were born beyond the dead edges in generation `g`, and looks for life on them.
    #[inline(never)]
    pub(crate) fn enforce_dead_edges(&mut self, g: usize) {
        let Pass { layout, schedule, ends, depth, .. } = *self.band.pass;
        let (rows, (_, width), height) = (self.rows_at(g), self.slots(), layout.height as isize);
        let stacked = if layout.arrangement == Arrangement::Stacked { layout.lanes } else { 1 };
        for (y, lane) in (0..stacked).flat_map(|lane| [(-1, lane), (height, lane)]) {
            let row = (y - layout.row_at(self.stored(0), lane)) as usize;
            if rows.contains(&row) {
                self.kill(
                    g,
                    row,
                    0..width,
                    &layout.lane_mask(self.stored(row), |other| other == y),
                );
            }
        }

        // The panel's outermost column and the one beyond it, on each side that is the board's.
        let (first, last) = (self.margin, width - self.margin - 1);
        let sides = [
            (self.panel.start == 0).then_some((first, first - 1, &ends.first_strip)),
            (self.panel.end == layout.columns).then_some((last, last + 1, &ends.last_strip)),
        ];
        for (_, beyond, strip) in sides.into_iter().flatten().filter(|_| schedule.panels > 1) {
            rows.clone().for_each(|row| self.kill(g, row, beyond..beyond + 1, strip));
        }

        if *self.band.watching {
            let touches = |row: usize| {
                let lanes = |test: &dyn Fn(isize) -> bool| layout.lane_mask(self.stored(row), test);
                let (inside, rim) = (lanes(&|y| y < height), lanes(&|y| y == 0 || y == height - 1));
                let on_side = |(x, _, strip): (usize, _, &Mask)| {
                    self.any(
                        g,
                        row,
                        x..x + 1,
                        &std::array::from_fn(|lane| strip[lane] & inside[lane]),
                    )
                };
                let strips = rim.map(|lane| lane & bits::low(layout.strips));
                sides.into_iter().flatten().any(on_side)
                    || strips != Mask::default() && self.any(g, row, first..last + 1, &strips)
            };
            // A quick test rules out most rows.
            let side_has_life =
                sides.into_iter().flatten().any(|(x, _, strip)| self.any_in_column(g, x, strip));
            let outermost = [0, layout.place_of_row(layout.height - 1).0 as isize];
            // The lower halo counts too, since a chained band does not compute those rows again.
            let end = (self.rows - g).min(layout.rows + depth - self.band.first_row);
            let valid = rows.start.max(depth)..rows.end.min(end);
            let touched = valid
                .filter(|&row| side_has_life || outermost.contains(&self.stored(row)))
                .any(touches);
            *self.band.watching = !touched;
        }
    }

    /// The rows of the band that reach generation `g` in this batch.
    #[inline(always)]
    fn rows_at(&self, g: usize) -> Range<usize> {
        let pairs = self.reaching(g);
        2 * pairs.start + g..2 * pairs.end + g
    }

    /// The first word in the ring of each of a row's vectors.
    fn vectors(
        &self,
        g: usize,
        row: usize,
        columns: Range<usize>,
    ) -> impl Iterator<Item = usize> + use<> {
        let ((_, width), lanes) = (self.slots(), self.band.pass.layout.lanes);
        let (slot, half) = (self.slot_index((row - g) / 2), (row - g) % 2);
        columns.map(move |x| (2 * (slot * width + x) + half) * lanes)
    }

    fn kill(&mut self, g: usize, row: usize, columns: Range<usize>, mask: &Mask) {
        for (lane, mask) in mask
            .iter()
            .enumerate()
            .take(self.band.pass.layout.lanes)
            .filter(|(_, mask)| **mask != 0)
        {
            self.vectors(g, row, columns.clone()).for_each(|at| self.band.ring[at + lane] &= !mask);
        }
    }

    /// Whether a masked bit is set in one column of any row at generation `g`.
    fn any_in_column(&self, g: usize, x: usize, mask: &Mask) -> bool {
        let ((slots, width), lanes) = (self.slots(), self.band.pass.layout.lanes);
        let pairs = self.reaching(g);
        let used = (0..lanes).filter(|&lane| mask[lane] != 0);
        let (first, mut slot, mut found) =
            (used.clone().next().unwrap_or(0), self.slot_index(pairs.start), 0);
        // The mask is one bit, in one lane or in all of them.
        let (start, count) = (2 * x * lanes + first, used.count());
        for _ in pairs {
            let words = &self.band.ring[2 * slot * width * lanes + start..];
            found |= words[..count].iter().zip(&words[lanes..]).fold(0, |any, (a, b)| any | a | b);
            slot = if slot + 1 == slots { 0 } else { slot + 1 };
        }
        found & mask[first] != 0
    }

    fn any(&self, g: usize, row: usize, columns: Range<usize>, mask: &Mask) -> bool {
        let mask = &mask[..self.band.pass.layout.lanes];
        self.vectors(g, row, columns)
            .any(|at| self.band.ring[at..].iter().zip(mask).any(|(word, mask)| word & mask != 0))
    }
}
