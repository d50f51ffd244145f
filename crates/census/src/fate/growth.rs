//! Recognises guns and puffers.
//!
//! Their population gains the same in each *gap* of some length, and so do their cells: those that
//! are new after one gap are new again after the next, each group further along its own path. That
//! is growth for ever if the paths lead apart and nothing lies in them. For a puffer that sends out
//! ships, it holds only in a frame that moves with the puffer or with the ships.

use bitlife_core::{Grid, Universe};

use super::groups::{Group, match_up};
use super::model::divisors;
use super::past::copy_of;
use super::stability::Sample;
use crate::cell::{Cell, cells_not_in, side_options, universe_of};
use crate::error::step;
use crate::{Interrupted, Result};

/// The population must have gained the same over a gap at this many samples in a row.
const EQUAL_GAINS: usize = 6;

/// The cells may need a longer gap than the population does, so this many are tried.
const MOST_GAPS: usize = 4;

/// A path must be clear this far to each side.
const CLEARANCE: i128 = 48;

/// How a gun or a puffer repeats what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Growth {
    /// The generations after which it has done the same again.
    pub period: u64,
    /// How far it moves in that time, as `(dx, dy)`. A gun stays where it is.
    pub displacement: (i64, i64),
}

impl Growth {
    /// Whether it stays where it is. Otherwise it is a puffer.
    pub fn is_gun(self) -> bool {
        self.displacement == (0, 0)
    }
}

pub(super) fn find(
    universe: &Universe,
    samples: &[Sample],
    interrupted: Interrupted<'_>,
) -> Result<Option<Growth>> {
    for gap in steady_gaps(samples).take(MOST_GAPS) {
        let mut states = [copy_of(universe)?, copy_of(universe)?];
        step(&mut states[0], gap, interrupted)?;
        step(&mut states[1], 2 * gap, interrupted)?;
        let run = Run { states: [universe, &states[0], &states[1]], gap, interrupted };
        if let Some(growth) = run.growth()? {
            return Ok(Some(growth));
        }
    }
    Ok(None)
}

/// The gaps over which the population has lately gained the same twice.
fn steady_gaps(samples: &[Sample]) -> impl Iterator<Item = u64> {
    let back = |count: usize| samples[samples.len() - 1 - count];
    let gain = move |from, lag| {
        let (later, earlier) = (back(from), back(from + lag));
        (later.generation - earlier.generation, later.population.saturating_sub(earlier.population))
    };
    let is_steady = move |&lag: &usize| {
        gain(0, lag).1 > 0
            && (0..EQUAL_GAINS)
                .all(|from| [from, from + lag].map(|from| gain(from, lag)) == [gain(0, lag); 2])
    };
    (1..=samples.len().saturating_sub(EQUAL_GAINS) / 2)
        .filter(is_steady)
        .map(move |lag| gain(0, lag).0)
}

/// Three generations, a gap apart.
struct Run<'a> {
    states: [&'a Universe; 3],
    gap: u64,
    interrupted: Interrupted<'a>,
}

impl Run<'_> {
    /// A trail has a source at one end, and at the other what the source made first. In the source's
    /// frame only the far ends move. In another frame, the source is one of the groups.
    fn growth(&self) -> Result<Option<Growth>> {
        let mut sources = Vec::new();
        for frame in self
            .frames()
            .into_iter()
            .filter(|&it| it == Cell::ORIGIN || self.states[0].grid() == Grid::INFINITE)
        {
            let Some(groups) = self.free_groups(frame) else { continue };
            let known = sources.len();
            for Group { cells, moved } in groups {
                let group = Group { cells, moved: moved + frame };
                if !self.is_inert(&group)? {
                    sources.push(group);
                }
            }
            if sources.len() == known {
                return self.steady_in(frame).map(Some);
            }
        }
        sources
            .iter()
            .max_by_key(|group| group.cells.len())
            .map(|group| self.source(group))
            .transpose()
    }

    /// The cells that are new after each gap, in a frame that moves this far in one.
    fn new_cells(&self, frame: Cell) -> [Vec<Cell>; 2] {
        let [first, second] =
            [0, 1].map(|at| cells_not_in(self.states[at + 1], self.states[at], frame));
        [first.into_iter().map(|cell| cell + frame).collect(), second]
    }

    /// A puffer is ahead of all that it leaves, so it moves a side of the bounding box.
    fn frames(&self) -> Vec<Cell> {
        let [from, to] = [0, 1].map(|at| self.states[at].bounding_box().unwrap_or_default());
        let across = [0, to.x - from.x, to.right() - from.right()];
        let down = [0, to.y - from.y, to.bottom() - from.bottom()];
        let mut frames: Vec<_> =
            across.iter().flat_map(|&x| down.map(|y| Cell::new(x, y))).collect();
        frames.sort_unstable_by_key(|&frame| (frame.reach(), frame));
        frames.dedup();
        frames
    }

    /// The groups of the new cells, if they can go on for ever. So must those of the cells that go,
    /// such as the end of a burning fuse.
    fn free_groups(&self, frame: Cell) -> Option<Vec<Group>> {
        let grid = self.states[0].grid();
        let groups_of = |[first, second]: [Vec<Cell>; 2]| {
            match_up(first, second, 2 * self.gap, grid).collect::<Option<Vec<_>>>()
        };
        let new = self.new_cells(frame);
        let (groups, new) = (groups_of(new.clone())?, &new[1]);
        let gone = groups_of([0, 1].map(|at| {
            let cells = cells_not_in(self.states[at], self.states[at + 1], Cell::ORIGIN - frame);
            cells
                .into_iter()
                .map(|cell| if at == 0 { cell + frame + frame } else { cell + frame })
                .collect()
        }))?;
        let is_apart = |group: &Group| {
            let mut others = groups.iter().filter(|other| !std::ptr::eq(*other, group));
            Path::of(group, grid)
                .is_some_and(|path| others.all(|other| diverges(path, group, other)))
        };
        let is_clear = |group| {
            Path::of(group, grid).is_some_and(|path| self.is_clear(path, group, &groups, new))
        };
        (groups.iter().all(is_apart) && groups.iter().chain(&gone).all(is_clear)).then_some(groups)
    }

    /// Whether a group's path holds only new cells, and the trails of groups that go the same way.
    ///
    /// ```text
    ///              ----------------------------   CLEARANCE
    ///     trail    group   ->   no obstacle
    ///              ----------------------------
    /// ```
    fn is_clear(&self, path: Path, group: &Group, groups: &[Group], new: &[Cell]) -> bool {
        let ([tail, _], [left, right]) =
            (path.range(group, Path::along), path.range(group, Path::aside));
        let is_parallel = |&moved: &Cell| path.aside(moved) == 0 && path.along(moved) > 0;
        let parallel: Vec<_> = groups.iter().map(|it| it.moved).filter(is_parallel).collect();
        let is_obstacle = |cell: Cell| {
            path.along(cell) > tail
                && (left - path.clearance()..=right + path.clearance()).contains(&path.aside(cell))
                && new.binary_search(&cell).is_err()
                && !parallel.iter().any(|&moved| (cell + moved).is_alive_in(self.states[2]))
        };
        !self.states[2].live_cells().map(Cell::from).any(is_obstacle)
    }

    /// Whether the group is just objects. It may lack cells of them that were not new, so it is also
    /// tried with the cells near it.
    fn is_inert(&self, group: &Group) -> Result<bool> {
        let own = self.states[2];
        let near =
            group.cells.iter().flat_map(|cell| cell.around(3)).filter(|cell| cell.is_alive_in(own));
        for cells in [group.cells.clone(), near.collect()] {
            let before = universe_of(&cells, own.grid(), own.rule(), &side_options(own.options()))?;
            let mut after = before.try_clone()?;
            step(&mut after, self.gap, self.interrupted)?;
            if before.displacement_to(&after)? == Some(group.moved.into()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The group is a source with the latest of its trail. It comes back after each of its periods.
    fn source(&self, group: &Group) -> Result<Growth> {
        let mut later = copy_of(self.states[2])?;
        self.least_period(group.moved, |generations, moved| {
            step(&mut later, generations, self.interrupted)?;
            Ok(group.cells.iter().all(|&cell| (cell + moved).is_alive_in(&later)))
        })
    }

    /// The source rests in the frame. After each of its periods, only the far ends of its trails are
    /// new, however long those have become.
    fn steady_in(&self, frame: Cell) -> Result<Growth> {
        let mut later = [copy_of(self.states[0])?, copy_of(self.states[2])?];
        self.least_period(frame, |generations, moved| {
            later.iter_mut().try_for_each(|state| step(state, generations, self.interrupted))?;
            let [early, late] =
                [0, 1].map(|at| cells_not_in(&later[at], self.states[2 * at], moved).len());
            Ok(early == late)
        })
    }

    /// `repeats` gets the generations since its last call, and the move since the start.
    fn least_period(
        &self,
        moved: Cell,
        mut repeats: impl FnMut(u64, Cell) -> Result<bool>,
    ) -> Result<Growth> {
        let mut done = 0;
        for period in divisors(self.gap) {
            let times = (self.gap / period) as i64;
            let displacement = (moved.x / times, moved.y / times);
            if (moved.x % times, moved.y % times) == (0, 0)
                && repeats(period - std::mem::replace(&mut done, period), displacement.into())?
            {
                return Ok(Growth { period, displacement });
            }
        }
        Ok(Growth { period: self.gap, displacement: moved.into() })
    }
}

/// Whether the other group will never enter this one's path, or catch up with it.
fn diverges(path: Path, group: &Group, other: &Group) -> bool {
    let is_apart = |measure: fn(Path, Cell) -> i128| {
        let ([low, high], [others_low, others_high]) =
            (path.range(group, measure), path.range(other, measure));
        let gain = measure(path, other.moved - group.moved);
        others_low > high + path.clearance() && gain >= 0
            || others_high < low - path.clearance() && gain <= 0
    };
    is_apart(Path::aside) || path.aside(other.moved) == 0 && is_apart(Path::along)
}

/// A direction. Its measures are multiplied by its length.
#[derive(Clone, Copy)]
struct Path {
    moved: Cell,
    /// In a tube or a strip, all cells are taken to be in one lane.
    has_lanes: bool,
}

impl Path {
    /// There is none for a group that stays, or that moves towards an edge.
    fn of(&Group { moved, .. }: &Group, grid: Grid) -> Option<Self> {
        let is_endless =
            (grid.width().is_none() || moved.x == 0) && (grid.height().is_none() || moved.y == 0);
        (is_endless && moved != Cell::ORIGIN)
            .then_some(Self { moved, has_lanes: grid == Grid::INFINITE })
    }

    fn along(self, cell: Cell) -> i128 {
        i128::from(self.moved.x) * i128::from(cell.x)
            + i128::from(self.moved.y) * i128::from(cell.y)
    }

    fn aside(self, cell: Cell) -> i128 {
        if self.has_lanes { self.along(Cell::new(cell.y, -cell.x)) } else { 0 }
    }

    fn clearance(self) -> i128 {
        CLEARANCE * self.along(self.moved).isqrt()
    }

    fn range(self, group: &Group, measure: fn(Self, Cell) -> i128) -> [i128; 2] {
        let measures = group.cells.iter().map(|&cell| measure(self, cell));
        measures.fold([i128::MAX, i128::MIN], |[low, high], it| [low.min(it), high.max(it)])
    }
}
