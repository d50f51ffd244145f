//! The fast way to run a soup: windows that follow the changes, in a square of packed cells.
//!
//! A *round* is [`ROUND`] generations. A cell stays as it is in a round if nothing within that
//! distance changed in the round before. So only the surroundings of the changes are cut out, stacked
//! and stepped. Oscillators whose period divides a round cost nothing, and neither do ships that have
//! a free path, which are [taken out](super::ships).
//!
//! ```text
//!     +------------------------+  64 columns are read
//!     |   +----------------+   |  these are written back
//!     |   |   +--------+   |   |
//!     |   |   |changes |   |   |  each frame is ROUND cells thick
//!     |   |   +--------+   |   |
//!     |   +----------------+   |
//!     +------------------------+
//! ```

use bitlife_core::{Options, Ribbon, Rule};

use super::area::{Area, cover};
use super::ships::{Fleet, Shapes};
use super::soup::Rows;
use crate::Result;
use crate::bitmap::{Bitmap, CHUNK, Chunk, SMALL};

pub(super) const ROUND: i32 = 6;

const SIDE: i32 = 1536;

/// The cells stay within this area, so that a window or a cluster around any of them fits.
pub(super) const INNER: Area = Area { left: 64, top: 64, right: SIDE - 128, bottom: SIDE - 64 };

/// A soup that takes longer, or changes in more places at once, is left to the slow way.
const MOST_ROUNDS: i32 = 8000;
const MOST_CHANGES: usize = 200;

/// Changes that are further apart are followed separately.
const APART: u32 = 8;

/// The rounds after which the cells are first saved, to see whether they repeat.
const FIRST_SAVE: i32 = 40;

#[derive(Debug)]
pub(super) struct Arena {
    cells: Bitmap,
    /// All live cells are in it.
    used: Area,
    /// What has changed in the last round.
    changes: Vec<Area>,
    windows: Vec<Area>,
    /// The windows' rows, one after another.
    stack: Vec<u64>,
    ribbon: Ribbon,
    pub(super) fleet: Fleet,
    saved: Saved,
    envelope: Bitmap,
}

/// The changes and the cells of an earlier round. The words are those of `area`, column by column.
#[derive(Debug)]
struct Saved {
    round: i32,
    changes: Vec<Area>,
    area: Area,
    words: Vec<u64>,
}

/// The cells come back after `period` generations, and no ship will meet anything.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settled {
    pub(super) generation: u64,
    pub(super) period: u64,
}

impl Arena {
    pub(super) fn new(rule: Rule, options: &Options) -> Result<Self> {
        Ok(Self {
            cells: Bitmap::new(SIDE as usize),
            used: INNER,
            changes: Vec::new(),
            windows: Vec::new(),
            stack: vec![0; Ribbon::ROW_MULTIPLE],
            ribbon: Ribbon::new(rule, options)?,
            fleet: Fleet::default(),
            saved: Saved { round: 0, changes: Vec::new(), area: INNER, words: Vec::new() },
            envelope: Bitmap::new(SIDE as usize),
        })
    }

    /// Runs a soup. There is no result if it does not settle within the arena's limits.
    pub(super) fn settle(&mut self, soup: &Rows, shapes: &Shapes) -> Option<Settled> {
        self.start(soup);
        self.ribbon.accelerator().run(
            #[inline(always)]
            || self.run_rounds(shapes),
        )
    }

    #[inline(always)]
    fn run_rounds(&mut self, shapes: &Shapes) -> Option<Settled> {
        let mut next_save = FIRST_SAVE;
        for round in 1..MOST_ROUNDS {
            self.step_windows(ROUND);
            if self.changes.len() > MOST_CHANGES || !INNER.contains(self.used) {
                return None;
            }
            self.fleet.update(
                round * ROUND,
                &mut self.cells,
                &mut self.used,
                &mut self.changes,
                shapes,
            )?;
            let is_repeat = || {
                self.saved.round > self.fleet.last_change / ROUND
                    && self.changes == self.saved.changes
                    && self.is_as_saved()
            };
            if self.changes.is_empty() || is_repeat() {
                let rounds = if self.changes.is_empty() { 1 } else { round - self.saved.round };
                return Some(Settled {
                    generation: (round * ROUND) as u64,
                    period: (rounds * ROUND) as u64,
                });
            }
            if round == next_save {
                self.save(round);
                next_save += FIRST_SAVE.max(round / 4);
            }
        }
        None
    }

    /// Shows `visit` the rows of each cluster of a settled soup. Returns false at once if one is not
    /// small, or if `visit` does.
    pub(super) fn for_each_cluster(
        &mut self,
        period: u64,
        mut visit: impl FnMut(&[u32]) -> Result<bool>,
    ) -> Result<bool> {
        self.save(0);
        for _ in 0..period {
            for (column, top, bottom) in columns(self.used) {
                let cells = self.cells.column(column, top, bottom);
                self.envelope
                    .column_mut(column, top, bottom)
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(all, now)| *all |= now);
            }
            self.changes.clear();
            self.changes.push(self.used);
            self.step(1);
            if !INNER.contains(self.used) {
                return Ok(false);
            }
            if self.is_as_saved() {
                break;
            }
        }
        for (column, top, bottom) in columns(self.used) {
            let mut y = top;
            while let Some(skipped) =
                self.envelope.column(column, y, bottom).iter().position(|&word| word != 0)
            {
                y += skipped;
                let x = 64 * column
                    + self.envelope.column(column, y, bottom)[0].trailing_zeros() as usize;
                let cluster = self.envelope.cluster_at(x, y);
                self.envelope.erase(&cluster);
                if !cluster.is_small() || !visit(cluster.shape_in(&self.cells, &mut [0; SMALL]))? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn start(&mut self, soup: &Rows) {
        for (column, top, bottom) in columns(self.used) {
            self.cells.column_mut(column, top, bottom).fill(0);
            self.envelope.column_mut(column, top, bottom).fill(0);
        }
        // Most soups stay in one column of words.
        let (left, top) = (SIDE / 2 - 56, SIDE / 2);
        let mut rows = soup.map(u64::from);
        let changed =
            self.cells.write(left as usize, top as usize, rows.as_chunks_mut().0, soup.len(), !0);
        self.changes.clear();
        note_changes(&rows, changed, left, top, &mut self.changes);
        self.used = self.changes.iter().copied().reduce(Area::union).unwrap_or(Area {
            left,
            top,
            right: left,
            bottom: top,
        });
        (self.saved.round, self.fleet) = (0, std::mem::take(&mut self.fleet).emptied());
    }

    /// Advances the cells near the changes, and finds the new changes.
    fn step(&mut self, generations: i32) {
        self.ribbon.accelerator().run(
            #[inline(always)]
            || self.step_windows(generations),
        );
    }

    #[inline(always)]
    fn step_windows(&mut self, generations: i32) {
        self.changes.iter_mut().for_each(|area| *area = area.grown(generations));
        let width = 64 - 2 * generations;
        cover(&mut self.changes, width, 2 * generations, &mut self.windows);
        // A window is written in whole chunks, which must end before the next one's own rows.
        let (mut length, spare) = (0, CHUNK.saturating_sub(2 * generations as usize));
        for window in &self.windows {
            let Area { left, top, bottom, .. } = window.grown(generations);
            let end = length + (bottom - top) as usize + spare;
            if self.stack.len() < end + Ribbon::ROW_MULTIPLE {
                self.stack.resize(end + Ribbon::ROW_MULTIPLE, 0);
            }
            self.cells.read(
                left as usize,
                top as usize,
                chunks(&mut self.stack[length..], end - length),
            );
            length = end;
        }
        self.ribbon.advance(&mut self.stack, length, generations as usize);

        let (own, mut at) = (((1 << width) - 1) << generations, generations as usize);
        for window in &self.windows {
            let (left, mut top) = (window.left - generations, window.top);
            while top < window.bottom {
                let height = (window.bottom - top).min(64) as usize;
                let rows = chunks(&mut self.stack[at..], height);
                // Where windows overlap, only the first finds a change.
                let changed = self.cells.write(left as usize, top as usize, rows, height, own);
                note_changes(rows.as_flattened(), changed, left, top, &mut self.changes);
                (at, top) = (at + height, top + 64);
            }
            at += 2 * generations as usize + spare;
        }
        self.used = self.changes.iter().copied().fold(self.used, Area::union);
    }

    fn save(&mut self, round: i32) {
        (self.saved.round, self.saved.area) = (round, self.used);
        self.saved.changes.clone_from(&self.changes);
        self.saved.words.clear();
        columns(self.used).for_each(|(column, top, bottom)| {
            self.saved.words.extend(self.cells.column(column, top, bottom))
        });
    }

    fn is_as_saved(&self) -> bool {
        let mut saved = self.saved.words.chunks(self.used.height().max(1) as usize);
        self.saved.area == self.used
            && columns(self.used).all(|(column, top, bottom)| {
                saved.next() == Some(self.cells.column(column, top, bottom))
            })
    }
}

/// The columns of words that hold an area, each with the area's rows.
fn columns(area: Area) -> impl Iterator<Item = (usize, usize, usize)> {
    (area.left / 64..=area.right / 64)
        .map(move |column| (column as usize, area.top as usize, area.bottom as usize))
}

/// The chunks that hold the first `height` rows.
#[inline(always)]
fn chunks(rows: &mut [u64], height: usize) -> &mut [Chunk] {
    &mut rows.as_chunks_mut().0[..height.div_ceil(CHUNK)]
}

/// Adds areas that together hold the set bits of some rows. `occupied` has a bit for each row with
/// any, and `all` is their union.
#[inline(always)]
fn note_changes(
    rows: &[u64],
    (occupied, all): (u64, u64),
    left: i32,
    top: i32,
    changes: &mut Vec<Area>,
) {
    let area = |(from, to), (first, end)| Area {
        left: left + from,
        top: top + first,
        right: left + to,
        bottom: top + end,
    };
    if runs(occupied).nth(1).is_none() & runs(all).nth(1).is_none() {
        return changes.extend(
            runs(all).next().zip(runs(occupied).next()).map(|(across, down)| area(across, down)),
        );
    }
    for (first, end) in runs(occupied) {
        let rows = &rows[first as usize..end as usize];
        for (from, to) in runs(rows.iter().fold(0, |all, row| all | row)) {
            let own = |row: &u64| (row >> from) << (64 - (to - from)) != 0;
            let above = rows.iter().position(own).unwrap_or(0) as i32;
            let below = rows.iter().rev().position(own).unwrap_or(0) as i32;
            changes.push(area((from, to), (first + above, end - below)));
        }
    }
}

/// The first and the end of each run of set bits, where gaps of under [`APART`] bits do not count.
#[inline(always)]
fn runs(mut bits: u64) -> impl Iterator<Item = (i32, i32)> {
    let widened = (0..APART.ilog2()).fold(bits, |bits, power| bits | bits << (1 << power));
    std::iter::from_fn(move || {
        let lowest = bits & bits.wrapping_neg();
        let run = bits & (widened ^ widened.wrapping_add(lowest));
        bits ^= run;
        (run != 0).then(|| (run.trailing_zeros() as i32, 64 - run.leading_zeros() as i32))
    })
}
