//! Advancing a band of rows by several generations, in place, given its halos.

use std::ops::Range;

use super::row_ends::{Edges, RowEnds};
use super::schedule::Schedule;
use super::wavefront::{self, Ring};
use crate::cells::words::LINE;
use crate::circuit::{Circuit, Logic, RuleKernel};
use crate::engine::dense::storage::layout::{Layout, Mask};
use crate::engine::dense::storage::tally::{OwnBits, Tally};
use crate::simd::{self, Isa, Kernel, Vector};

/// What all the bands of one trip through memory share.
pub(crate) struct Pass<'a> {
    pub(crate) layout: &'a Layout,
    pub(crate) schedule: &'a Schedule,
    pub(crate) logic: &'a Logic,
    pub(crate) edges: Edges,
    pub(crate) ends: &'a RowEnds<Mask>,
    pub(crate) depth: usize,
    /// Whether the pass starts from an odd generation.
    pub(crate) odd: bool,
    /// The bits whose changes are counted.
    pub(crate) counted: Option<&'a OwnBits>,
}

/// A band during a pass. Its rows are counted from the top of its upper halo.
pub(crate) struct Band<'a> {
    pub(crate) pass: &'a Pass<'a>,
    /// The stored row that `cells` start at.
    pub(crate) first_row: usize,
    pub(crate) cells: &'a mut [u64],
    /// `depth` rows from above the band, then as many from below.
    pub(crate) halos: &'a [u64],
    pub(crate) ring: &'a mut [u64],
    /// Whether the ring is as the band above left it, and so already holds the first `depth` slots.
    pub(crate) chained: bool,
    /// For each row, the margins that later panels need from cells that earlier ones overwrite.
    pub(crate) seams: &'a mut [u64],
    /// Whether to look for a live cell on a dead edge. It is set to false once one is found.
    pub(crate) watching: &'a mut bool,
}

/// The pairs of rows of one panel that go through the generations together.
pub(crate) struct RowBatch<'a, 'b> {
    pub(crate) band: &'a mut Band<'b>,
    pub(crate) panel: Range<usize>,
    pairs: Range<usize>,
    /// The rows of the band with its halos.
    pub(crate) rows: usize,
    pub(crate) margin: usize,
}

impl Band<'_> {
    pub(crate) fn advance(&mut self, mut tally: Option<&mut Tally<'_>>) {
        let Pass { layout, schedule, logic, depth, .. } = *self.pass;
        let rows = self.cells.len() / layout.stride() + 2 * depth;
        let margin = if schedule.panels == 1 { 1 } else { depth };
        let first = if self.chained { depth } else { 0 };
        for panel in (0..schedule.panels).map(|index| schedule.panel(layout, index)) {
            let mut batch = RowBatch { band: self, panel, pairs: first..first, rows, margin };
            while batch.pairs.end < rows.div_ceil(2) {
                batch.pairs =
                    batch.pairs.end..rows.div_ceil(2).min(batch.pairs.end + schedule.batch);
                logic.cpu.call(Load(&mut batch));
                logic.call(Generations(&mut batch));
                if let Some(tally) = &mut tally {
                    logic.cpu.call(CountChanges(&mut batch, tally));
                }
                logic.cpu.call(Store(&mut batch));
            }
        }
    }
}

/// One row of a band with `depth` rows of halo on each side.
#[inline(always)]
fn row_of<'a, T>(
    cells: &'a [T],
    halos: &'a [T],
    length: usize,
    depth: usize,
    row: usize,
) -> &'a [T] {
    let (start, halo) = (row * length, depth * length);
    if start < halo {
        &halos[start..][..length]
    } else if start < halo + cells.len() {
        &cells[start - halo..][..length]
    } else {
        &halos[start - cells.len()..][..length]
    }
}

impl RowBatch<'_, '_> {
    #[inline(always)]
    pub(crate) fn slots(&self) -> (usize, usize) {
        let pass = self.band.pass;
        (pass.depth + pass.schedule.batch, self.panel.len() + 2 * self.margin)
    }

    /// Where in the ring slot `p` is. A band's slots follow on from those of the band above.
    #[inline(always)]
    pub(crate) fn slot_index(&self, p: usize) -> usize {
        (self.band.first_row / 2 + p) % self.slots().0
    }

    /// The slots that reach generation `g` in this batch.
    #[inline(always)]
    pub(crate) fn reaching(&self, g: usize) -> Range<usize> {
        self.pairs.start.saturating_sub(g)..self.pairs.end.saturating_sub(g)
    }

    /// The stored row of a row of the band; beyond the storage for the outermost halos.
    #[inline(always)]
    pub(crate) fn stored(&self, row: usize) -> isize {
        (self.band.first_row + row) as isize - self.band.pass.depth as isize
    }
}

/// Copies a batch into the ring, and gives it its margins.
struct Load<'a, 'b, 'c>(&'a mut RowBatch<'b, 'c>);

impl Kernel for Load<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let (slots, width) = self.0.slots();
        let mut place = self.0.slot_index(self.0.pairs.start) * width;
        let RowBatch { ref mut band, ref panel, ref pairs, rows, margin } = *self.0;
        let Pass { layout, schedule, depth, .. } = *band.pass;
        let (cells, halos) = (isa.vectors(band.cells), isa.vectors(band.halos));
        let ends = band.pass.ends.load(isa);
        let mut ring = Ring::new(isa.vectors_mut(band.ring), slots, width);
        for p in pairs.clone() {
            let slot = ring.slot(place);
            // An odd row count ends in half a pair, whose other half decides nothing that is kept.
            let first = row_of(cells, halos, layout.columns, depth, 2 * p);
            let second = row_of(cells, halos, layout.columns, depth, (2 * p + 1).min(rows - 1));
            let sources = first[panel.clone()].iter().zip(&second[panel.clone()]);
            for (pair, (&first, &second)) in slot[margin..].iter_mut().zip(sources) {
                *pair = [first, second];
            }
            if schedule.panels == 1 {
                wavefront::join_ends(&ends, slot);
            } else {
                let seams = &mut isa.vectors_mut(band.seams)[4 * margin * p..][..4 * margin];
                let (first_seams, second_seams) = seams.split_at_mut(2 * margin);
                panel_margins(&ends, first, panel, first_seams, slot, 0);
                panel_margins(&ends, second, panel, second_seams, slot, 1);
            }
            place = ring.after(place);
        }
    }
}

/// Fills the margins of one row of a panel's slot. Panels go from west to east.
#[inline(always)]
fn panel_margins<V: Vector>(
    ends: &RowEnds<V>,
    row: &[V],
    panel: &Range<usize>,
    seams: &mut [V],
    slot: &mut [[V; 2]],
    half: usize,
) {
    let margin = seams.len() / 2;
    let (for_next_panel, for_last_panel) = seams.split_at_mut(margin);
    for i in 0..margin {
        if panel.start == 0 {
            let x = row.len() - margin + i;
            for_next_panel[i] = ends.west(row[x], row[x - 1]);
            for_last_panel[i] = ends.east(row[i], row[i + 1]);
        }
        slot[i][half] = std::mem::replace(&mut for_next_panel[i], row[panel.end - margin + i]);
        slot[margin + panel.len() + i][half] =
            if panel.end == row.len() { for_last_panel[i] } else { row[panel.end + i] };
    }
}

/// Takes a batch through every generation of the pass.
struct Generations<'a, 'b, 'c>(&'a mut RowBatch<'b, 'c>);

impl RuleKernel for Generations<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, circuit: Circuit<'_>) {
        let batch = self.0;
        let Pass { schedule, depth, odd, .. } = *batch.band.pass;
        let (slots, width) = batch.slots();
        let ends = batch.band.pass.ends.load(isa);
        let mut prefetcher = Prefetcher::new(batch);
        let mut place = batch.slot_index(batch.pairs.start) * width;
        if batch.meets_dead_edges(0) {
            batch.enforce_dead_edges(0);
        }
        for g in 1..=depth {
            prefetcher.fetch_some(batch.band.cells);
            let count = batch.reaching(g).len();
            let mut ring = Ring::new(isa.vectors_mut(batch.band.ring), slots, width);
            if g <= batch.pairs.start {
                place = ring.before(place);
            }
            let parity = (usize::from(odd) + g - 1) % 2;
            let (invalid, ends) =
                if schedule.panels == 1 { (0, Some(&ends)) } else { (g - 1, None) };
            ring.advance(isa, (circuit, parity), place, count, invalid..width - invalid, ends);
            if batch.meets_dead_edges(g) {
                batch.enforce_dead_edges(g);
            }
        }
    }
}

/// Prefetches a part of the next batch in each generation, so that loading it never waits.
struct Prefetcher {
    /// The words left in the current row.
    run: Range<usize>,
    length: usize,
    stride: usize,
    lines_at_a_time: usize,
}

impl Prefetcher {
    #[inline(never)]
    fn new(batch: &RowBatch<'_, '_>) -> Self {
        let Pass { layout, schedule, depth, .. } = *batch.band.pass;
        let (stride, length) =
            (layout.stride(), layout.columns.min(batch.panel.len() + batch.margin) * layout.lanes);
        let start =
            (2 * batch.pairs.end).saturating_sub(depth) * stride + batch.panel.start * layout.lanes;
        let cached = batch.band.cells.len() < 1 << 16;
        let lines_at_a_time =
            if cached { 0 } else { (2 * schedule.batch * length).div_ceil(LINE * depth) };
        // Whole rows follow one another without a gap.
        let end = if schedule.panels == 1 { usize::MAX } else { start + length };
        Self { run: start..end, length, stride, lines_at_a_time }
    }

    #[inline(always)]
    fn fetch_some(&mut self, cells: &[u64]) {
        for _ in 0..self.lines_at_a_time {
            let Some(word) = cells.get(self.run.start) else { return };
            simd::prefetch(word);
            self.run.start += LINE;
            if self.run.is_empty() {
                self.run = self.run.end + self.stride - self.length..self.run.end + self.stride;
            }
        }
    }
}

/// Compares the slots that [`Store`] is about to copy with the cells that they will replace.
struct CountChanges<'a, 'b, 'c, 'd>(&'a mut RowBatch<'b, 'c>, &'a mut Tally<'d>);

impl Kernel for CountChanges<'_, '_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let Self(batch, tally) = self;
        let Pass { layout, depth, .. } = *batch.band.pass;
        let ((slots, width), pairs) = (batch.slots(), batch.reaching(depth));
        let mut place = batch.slot_index(pairs.start) * width;
        let RowBatch { ref mut band, ref panel, margin, .. } = *batch;
        let mut ring = Ring::new(isa.vectors_mut(band.ring), slots, width);
        for p in pairs {
            let rows = isa.vectors(band.cells)[2 * p * layout.columns..].chunks(layout.columns);
            for (half, old) in (0..2).zip(rows) {
                let start = (band.first_row + 2 * p + half, panel.start);
                tally.add(isa, start, &old[panel.clone()], (&ring.slot(place)[margin..], half));
            }
            place = ring.after(place);
        }
    }
}

/// Copies the slots that have been through every generation back to the board.
struct Store<'a, 'b, 'c>(&'a mut RowBatch<'b, 'c>);

impl Kernel for Store<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let Pass { layout, depth, .. } = *self.0.band.pass;
        let ((slots, width), pairs) = (self.0.slots(), self.0.reaching(depth));
        let mut place = self.0.slot_index(pairs.start) * width;
        let RowBatch { ref mut band, ref panel, margin, .. } = *self.0;
        let cells = isa.vectors_mut(band.cells);
        let mut ring = Ring::new(isa.vectors_mut(band.ring), slots, width);
        for p in pairs {
            let slot = &ring.slot(place)[margin..];
            let (first, rest) = cells[2 * p * layout.columns..].split_at_mut(layout.columns);
            let first = &mut first[panel.clone()];
            if let Some(second) = rest.get_mut(panel.clone()) {
                for ((first, second), pair) in first.iter_mut().zip(second).zip(slot) {
                    [*first, *second] = *pair;
                }
            } else {
                for (first, pair) in first.iter_mut().zip(slot) {
                    *first = pair[0];
                }
            }
            place = ring.after(place);
        }
    }
}
