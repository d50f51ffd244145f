//! Counts the objects of a board.
//!
//! Cells belong together if their [`envelope`] over a period is connected. Nearly all such clusters
//! are small, and the threads look those up in [`blocks`] of packed cells. The [`leftovers`] are large,
//! cross a joined edge, or do not come back alone.

mod blocks;
mod envelope;
mod leftovers;
mod write;

use std::collections::BTreeMap;

use bitlife_core::{Grid, Paste, Rect, Universe};

use self::envelope::Envelope;
use crate::cell::Cell;
use crate::fate::model::Model;
use crate::fate::past::copy_of;
use crate::object::classifier::{Classifier, Placed};
use crate::{Interrupted, Object, Result};

/// Positions are given where there are at most this many of a kind.
pub const MOST_POSITIONS: usize = 10;

/// The longest period that is looked for on a board that is not stable, and on any board.
const UNSTABLE_HORIZON: u64 = 46;
const MOST_HORIZON: u64 = 40_000;

/// The objects of a board. Each live cell is in one of them, or is unclassified.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The commonest first, and equally common ones by their apgcodes.
    pub objects: Vec<Counted>,
    /// What is left.
    pub unclassified: Unclassified,
}

/// One kind of object on a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counted {
    /// What it is.
    pub object: Object,
    /// How many there are.
    pub count: u64,
    /// The top left corner of each, in reading order, unless there are more than [`MOST_POSITIONS`].
    pub positions: Vec<(i64, i64)>,
    /// The top left corner of one of them, however many there are.
    pub example: (i64, i64),
}

/// Clusters that are no object on the infinite plane, such as one that leans on a dead edge or is
/// still changing, and clusters of more than 100,000 cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unclassified {
    /// How many there are.
    pub count: u64,
    /// Their live cells in all.
    pub cells: u64,
    /// As for [`Counted::positions`].
    pub positions: Vec<(i64, i64)>,
    /// A place in one of them, if there are any.
    pub example: Option<(i64, i64)>,
}

impl Census {
    pub(crate) fn of(
        universe: &mut Universe,
        model: Option<Model>,
        interrupted: Interrupted<'_>,
    ) -> Result<Self> {
        let mut totals = Totals {
            grid: universe.grid(),
            objects: BTreeMap::new(),
            unclassified: Places::default(),
            cells: 0,
        };
        let Some(Model { parts }) = model else {
            let later =
                universe.copy_within(universe.options().get_max_memory().unwrap_or(u64::MAX))?;
            let envelope = Envelope::new(universe, later, 0, interrupted)?;
            totals.count(&envelope, UNSTABLE_HORIZON, Cell::ORIGIN, interrupted)?;
            return Ok(totals.into_census());
        };
        let is_whole = parts.len() == 1;
        for mut part in parts {
            let moved = part.seek(universe.generation(), interrupted)?;
            let is_same = is_whole && moved == Cell::ORIGIN && part.cells.grid() == universe.grid();
            let (own, later, watched) = match part.displacement {
                Cell::ORIGIN if is_same => (None, part.cells, part.period),
                Cell::ORIGIN => (Some(copy_of(&part.cells)?), part.cells, part.period),
                // A ship's sparks are joined to it only by their past, so its copy starts earlier.
                displacement => {
                    let earlier = moved_copy(&part.cells, Cell::ORIGIN - displacement)?;
                    (Some(part.cells), earlier, part.period.saturating_mul(3))
                }
            };
            let envelope =
                Envelope::new(own.as_ref().unwrap_or(universe), later, watched, interrupted)?;
            totals.count(
                &envelope,
                part.period.clamp(UNSTABLE_HORIZON, MOST_HORIZON),
                moved,
                interrupted,
            )?;
        }
        Ok(totals.into_census())
    }

    /// The number of objects.
    pub fn total(&self) -> u64 {
        self.objects.iter().map(|counted| counted.count).sum()
    }
}

fn moved_copy(universe: &Universe, by: Cell) -> Result<Universe> {
    let (mut copy, bounds) =
        (universe.copy_rect(Rect::default())?, universe.bounding_box().unwrap_or_default());
    copy.paste(universe, Paste::at(bounds.x + by.x, bounds.y + by.y))?;
    Ok(copy)
}

/// A count, and the first few of the things counted.
#[derive(Clone, Debug, Default)]
struct Places {
    count: u64,
    first: Vec<Cell>,
    /// The one nearest to the middle of the board, which no order of counting changes.
    nearest: Option<Cell>,
}

impl Places {
    fn add(&mut self, place: Cell) {
        self.count += 1;
        self.offer(place);
        if self.first.len() < MOST_POSITIONS {
            self.first.push(place);
        }
    }

    fn merge(&mut self, other: Self, moved: Cell) {
        self.count += other.count;
        other.nearest.into_iter().for_each(|place| self.offer(place + moved));
        self.first.extend(other.first.into_iter().map(|place| place + moved));
    }

    fn offer(&mut self, place: Cell) {
        let key = |cell: Cell| (cell.x.unsigned_abs().max(cell.y.unsigned_abs()), cell);
        self.nearest = self.nearest.filter(|&known| key(known) <= key(place)).or(Some(place));
    }

    fn example(&self, grid: Grid) -> Option<(i64, i64)> {
        self.nearest.map(|place| place.on(grid).unwrap_or(place).into())
    }

    fn positions(&self, grid: Grid) -> Vec<(i64, i64)> {
        let known = self.first.iter().filter(|_| self.count <= MOST_POSITIONS as u64);
        let mut places: Vec<_> = known.map(|&place| place.on(grid).unwrap_or(place)).collect();
        places.sort_unstable();
        places.into_iter().map(Into::into).collect()
    }
}

/// What one thread has found, by its classifier's indices.
#[derive(Debug, Default)]
struct Tally(Vec<Places>);

impl Tally {
    fn add(&mut self, (index, place): Placed) {
        if self.0.len() <= index {
            self.0.resize_with(index + 1, Places::default);
        }
        self.0[index].add(place);
    }
}

struct Totals {
    grid: Grid,
    objects: BTreeMap<String, (Object, Places)>,
    unclassified: Places,
    /// The unclassified ones.
    cells: u64,
}

impl Totals {
    fn count(
        &mut self,
        envelope: &Envelope<'_>,
        horizon: u64,
        moved: Cell,
        interrupted: Interrupted<'_>,
    ) -> Result<()> {
        if let Some(tree) = envelope.cells.as_tree() {
            tree.check_listable()?;
        }
        let mut workers = blocks::count(envelope, horizon, interrupted)?;
        let mut left = crate::tiles::Tiles::default();
        workers.iter_mut().for_each(|worker| left.merge(std::mem::take(&mut worker.leftovers)));
        let blocks::Worker { classifier, tally, .. } = &mut workers[0];
        let (unclassified, cells) =
            leftovers::count(left, envelope.cells, classifier, tally, interrupted)?;
        self.unclassified.merge(unclassified, moved);
        self.cells += cells;
        workers.into_iter().for_each(|worker| self.merge(worker.classifier, worker.tally, moved));
        Ok(())
    }

    fn merge(&mut self, classifier: Classifier, tally: Tally, moved: Cell) {
        for (object, places) in
            classifier.objects.into_iter().zip(tally.0).filter(|(_, it)| it.count > 0)
        {
            let entry = self.objects.entry(object.apgcode.clone());
            entry.or_insert((object, Places::default())).1.merge(places, moved);
        }
    }

    fn into_census(self) -> Census {
        let Self { grid, objects, unclassified, cells } = self;
        let counted = |(object, places): (Object, Places)| Counted {
            object,
            count: places.count,
            positions: places.positions(grid),
            example: places.example(grid).unwrap_or_default(),
        };
        let mut objects: Vec<_> = objects.into_values().map(counted).collect();
        objects.sort_by_key(|counted| std::cmp::Reverse(counted.count));
        let (positions, example) = (unclassified.positions(grid), unclassified.example(grid));
        Census {
            objects,
            unclassified: Unclassified { count: unclassified.count, cells, positions, example },
        }
    }
}
