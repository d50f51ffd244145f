//! When the parts of a model may come close enough to affect each other. It errs on the safe side.

use std::ops::{ControlFlow, Range};

use bitlife_core::{COORDINATE_LIMIT, Rect};
use num_integer::Integer;

use super::model::{Model, Part};
use crate::cell::{Cell, cells_in};

/// A ship's cells are followed in squares of this side.
const SQUARE: i128 = 8;

/// Cells more than 2 apart have no common neighbour, and each of two positions is rounded by up to 1.
const CONTACT: i128 = 4;

/// An encounter is narrowed down to this many generations.
const BRIEF: i128 = 16;

/// After this many generations, any ship that the plane can hold is far from all else.
const FOR_EVER: i128 = 1 << 64;

/// Generations in which some ship's cells, all within `place`, are near another part.
#[derive(Clone, Debug)]
pub(super) struct Encounter {
    pub(super) times: Range<i128>,
    pub(super) place: Rect,
}

impl Model {
    /// The generations of the first encounter from `now` on. On a torus, any generation may have it.
    pub(super) fn next_encounter(&self, now: u64, torus: Option<Rect>) -> Option<Range<u64>> {
        if let Some(torus) = torus {
            let meets =
                self.pairs().any(|(ships, other)| !keep_apart_on_torus(ships, other, torus));
            return meets.then_some(now..u64::MAX);
        }
        let mut first = None::<Range<i128>>;
        for path in self.paths() {
            let end = first.as_ref().map_or(i128::from(now) + FOR_EVER, |times| times.start);
            _ = path.narrow(now.into()..end, &mut |encounter| {
                first = Some(encounter.times);
                ControlFlow::Break(())
            });
        }
        let clamped = |time: i128| time.try_into().unwrap_or(u64::MAX);
        first.map(|times| clamped(times.start)..clamped(times.end))
    }

    pub(super) fn encounters(&self, times: Range<i128>) -> Vec<Encounter> {
        let mut all = Vec::new();
        for path in self.paths() {
            _ = path.narrow(times.clone(), &mut |encounter| {
                all.push(encounter);
                ControlFlow::Continue(())
            });
        }
        all
    }

    fn paths(&self) -> impl Iterator<Item = Path<'_>> {
        self.pairs().flat_map(|(ships, other)| {
            let bounds = other.cells.bounding_box().unwrap_or_default();
            squares(ships).into_iter().map(move |square| Path { ships, square, other, bounds })
        })
    }

    /// Each part that moves, with each part before it. The stationary ones come first, and are known to
    /// keep apart.
    fn pairs(&self) -> impl Iterator<Item = (&Part, &Part)> {
        self.parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.displacement != Cell::ORIGIN)
            .flat_map(|(index, part)| self.parts[..index].iter().map(move |other| (part, other)))
    }
}

/// The top left cells of the squares that hold a part's cells.
fn squares(part: &Part) -> Vec<[i128; 2]> {
    let corner = |cell: Cell| [cell.x, cell.y].map(|at| i128::from(at) & -SQUARE);
    let mut squares: Vec<_> = cells_in(&part.cells, Rect::ALL).into_iter().map(corner).collect();
    squares.sort_unstable();
    squares.dedup();
    squares
}

/// One square of some ships, as it passes another part.
struct Path<'a> {
    ships: &'a Part,
    square: [i128; 2],
    other: &'a Part,
    bounds: Rect,
}

impl Path<'_> {
    /// Halves the times for as long as the square sweeps over any cell of the other part.
    fn narrow(
        &self,
        times: Range<i128>,
        visit: &mut dyn FnMut(Encounter) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let ends = [times.start, times.end];
        let relative = ends.map(|time| {
            let (own, others) = (self.ships.moved_at(time), self.other.moved_at(time));
            [own[0] - others[0], own[1] - others[1]]
        });
        let swept = self.sweep(relative, self.ships.slack() + self.other.slack() + CONTACT);
        let has_cells = |part| self.other.cells.try_for_each_span(part, |_| Err(())).is_err();
        if times.is_empty() || !swept.intersection(self.bounds).is_some_and(has_cells) {
            return ControlFlow::Continue(());
        }
        if times.end - times.start <= BRIEF {
            let place = self
                .sweep(ends.map(|time| self.ships.moved_at(time)), self.ships.slack() + CONTACT);
            return visit(Encounter { times, place });
        }
        let middle = times.start.midpoint(times.end);
        self.narrow(times.start..middle, visit)?;
        self.narrow(middle..times.end, visit)
    }

    /// The cells within `margin` of the square, as that goes from one move to the other.
    fn sweep(&self, [from, to]: [[i128; 2]; 2], margin: i128) -> Rect {
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let ends =
                [from[axis].min(to[axis]) - margin, from[axis].max(to[axis]) + SQUARE + margin];
            let limit = i128::from(COORDINATE_LIMIT);
            let [first, end] = ends.map(|at| (self.square[axis] + at).clamp(-limit, limit));
            (first as i64, (end - first) as u64)
        });
        // Ships may go round a tube, so all of its finite side is near.
        let grid = self.ships.cells.grid();
        match (grid.width(), grid.height()) {
            (Some(_), _) => Rect { y, height, ..grid.extent() },
            (_, Some(_)) => Rect { x, width, ..grid.extent() },
            _ => Rect::new(x, y, width, height),
        }
    }
}

/// On a torus, the moves of the ships relative to the other part form a lattice. It is spanned by
/// (`across`, `slant`) and (0, `down`). Both parts must be at the same time.
fn keep_apart_on_torus(ships: &Part, other: &Part, torus: Rect) -> bool {
    let end = ships.time + i128::from(ships.period).lcm(&other.period.into());
    let [x, y] = [0, 1].map(|axis| ships.moved_at(end)[axis] - other.moved_at(end)[axis]);
    let (width, height) = (i128::from(torus.width), i128::from(torus.height));
    let euclid = x.extended_gcd(&width);
    let (across, slant, down) = (euclid.gcd, euclid.x * y, (width / euclid.gcd * y).gcd(&height));
    let margin = ships.slack() + other.slack() + CONTACT + SQUARE / 2 + x.abs().max(y.abs());

    let others = cells_in(&other.cells, Rect::ALL);
    let meets = |[x, y]: [i128; 2], cell: Cell| {
        let (dx, dy) = (i128::from(cell.x) - x - SQUARE / 2, i128::from(cell.y) - y - SQUARE / 2);
        let mut columns = (dx - margin).div_euclid(across)..=(dx + margin).div_euclid(across);
        columns.any(|n| {
            n * across >= dx - margin && (dy - n * slant + margin).rem_euclid(down) <= 2 * margin
        })
    };
    !squares(ships).into_iter().any(|square| others.iter().any(|&cell| meets(square, cell)))
}
