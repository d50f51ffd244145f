//! Takes ships out of the arena while their paths are free, and puts them back if that ends.
//!
//! Between rounds, no cell is within [`MARGIN`] of where such a ship is or will be. Cells cannot cross
//! that margin in one round, so they do not affect the ship, and the round's changes show whether they
//! have entered it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::area::Area;
use super::arena::{INNER, ROUND};
use crate::Result;
use crate::bitmap::{Bitmap, SMALL};
use crate::cell::{Cell, bounds, corner, normalise};
use crate::object::classifier::Classifier;
use crate::object::orbit::Orbit;

/// A cell spreads by `ROUND - 1` before a round's last step, and then must be 3 from the ship.
const MARGIN: i32 = ROUND + 1;

/// A ship fits a square of this side.
const SIDE: usize = 16;

/// Ships are looked for often in changes that are as small as one ship, and seldom in those that may be
/// several close together.
const OFTEN: Look = Look { side: 10, rounds: 4 };
const SELDOM: Look = Look { side: 40, rounds: 32 };

/// Changes with up to this side are looked at once in this many rounds.
struct Look {
    side: i32,
    rounds: i32,
}

/// The longest period of a ship that is learnt.
const MOST_PERIOD: u64 = 64;

/// The rows of some cells, from their top left corner on.
type Shape = Box<[u32]>;

/// A small ship that flies in one direction.
#[derive(Debug)]
struct Kind {
    object: usize,
    /// Each with its corner, where that of the first is the origin.
    phases: Vec<(Shape, Cell)>,
    displacement: Cell,
    /// In cells for each generation.
    velocity: [f64; 2],
    /// The least and the greatest coordinates of a cell of any phase, as seen from a point that
    /// starts at the origin and moves evenly with the ship.
    hull: [[f64; 2]; 2],
}

/// The ships that have been seen so far, in all their phases and directions.
#[derive(Debug, Default)]
pub(super) struct Shapes(FxHashMap<Shape, (Arc<Kind>, usize)>);

impl Shapes {
    /// Learns an object of the classifier, if it is a small ship.
    pub(super) fn learn(&mut self, object: usize, classifier: &Classifier) -> Result<()> {
        let cells = &classifier.objects[object].cells;
        for turn in &classifier.turns {
            let mut cells: Vec<_> = cells.iter().map(|&cell| turn.apply(cell.into())).collect();
            normalise(&mut cells);
            if shape_of(&cells).is_none_or(|(shape, _)| self.0.contains_key(&shape)) {
                continue;
            }
            let orbit = Orbit::of(&cells, MOST_PERIOD, classifier.rule, &classifier.options)?;
            if let Some(kind) = orbit.and_then(|orbit| Kind::new(object, &orbit)).map(Arc::new) {
                self.0.extend(
                    kind.phases
                        .iter()
                        .zip(0..)
                        .map(|((shape, _), phase)| (shape.clone(), (kind.clone(), phase))),
                );
            }
        }
        Ok(())
    }
}

fn shape_of(cells: &[Cell]) -> Option<(Shape, Cell)> {
    let (size, corner) = (bounds(cells), corner(cells));
    (!cells.is_empty() && size.width.max(size.height) <= SIDE as u64).then(|| {
        let mut rows = vec![0; size.height as usize];
        cells
            .iter()
            .for_each(|cell| rows[(cell.y - corner.y) as usize] |= 1 << (cell.x - corner.x));
        (rows.into(), corner)
    })
}

impl Kind {
    fn new(object: usize, Orbit { phases, displacement }: &Orbit) -> Option<Self> {
        let velocity = [displacement.x, displacement.y].map(|it| it as f64 / phases.len() as f64);
        let mut hull = [[f64::MAX, f64::MIN]; 2];
        for (time, cell) in phases
            .iter()
            .zip(0..)
            .flat_map(|(cells, time)| cells.iter().map(move |cell| (time, cell)))
        {
            for (axis, at) in [cell.x, cell.y].into_iter().enumerate() {
                let at = at as f64 - velocity[axis] * f64::from(time);
                hull[axis] = [hull[axis][0].min(at), hull[axis][1].max(at)];
            }
        }
        let phases = phases.iter().map(|cells| shape_of(cells)).collect::<Option<_>>()?;
        (*displacement != Cell::ORIGIN).then_some(Self {
            object,
            phases,
            displacement: *displacement,
            velocity,
            hull,
        })
    }
}

/// A ship that has been taken out.
#[derive(Debug)]
struct Ship {
    kind: Arc<Kind>,
    /// It was in its first phase, with its corner at `origin`, at this generation.
    start: i32,
    origin: Cell,
    /// The [range across](Self::across) its path that must stay empty.
    lane: [i64; 2],
}

/// A rectangle that moves evenly: the least and the greatest coordinates now, and the velocity.
type Moving = ([[f64; 2]; 2], [f64; 2]);

impl Ship {
    fn new(kind: &Arc<Kind>, phase: usize, corner: Cell, now: i32) -> Self {
        let (start, origin) = (now - phase as i32, corner - kind.phases[phase].1);
        let ship = Self { kind: kind.clone(), start, origin, lane: [0; 2] };
        Self { lane: ship.across(ship.area(now).grown(MARGIN)), ..ship }
    }

    /// The least and the greatest position of an area's cells, measured across the ship's path.
    #[inline(always)]
    fn across(&self, area: Area) -> [i64; 2] {
        let Cell { x, y } = self.kind.displacement;
        let [a, b] = [x * i64::from(area.top), x * i64::from(area.bottom - 1)];
        let [c, d] = [y * i64::from(area.left), y * i64::from(area.right - 1)];
        [a.min(b) - c.max(d), a.max(b) - c.min(d)]
    }

    /// A quick test for an area that is far behind the ship, on the axis along which that is faster.
    #[inline(always)]
    fn has_passed(&self, area: Area, now: i32) -> bool {
        let Cell { x, y } = self.kind.displacement;
        let (moved, origin, ends) = match x.abs() >= y.abs() {
            true => (x, self.origin.x, [area.left, area.right]),
            false => (y, self.origin.y, [area.top, area.bottom]),
        };
        let ahead = moved.signum() * (i64::from(ends[usize::from(moved > 0)]) - origin);
        (ahead + i64::from(MARGIN) + 2 * SIDE as i64) * (self.kind.phases.len() as i64)
            < moved.abs() * i64::from(now - self.start)
    }

    #[inline(always)]
    fn is_blocked_by(&self, area: Area, now: i32) -> bool {
        let ([least, most], ends) =
            (self.across(area), [[area.left, area.right - 1], [area.top, area.bottom - 1]]);
        least <= self.lane[1]
            && most >= self.lane[0]
            && !self.has_passed(area, now)
            && come_near(
                self.hull(now),
                (ends.map(|ends| ends.map(f64::from)), [0.0; 2]),
                f64::from(MARGIN) + 0.5,
            )
    }

    fn hull(&self, now: i32) -> Moving {
        let (Kind { hull, velocity, .. }, origin) = (&*self.kind, [self.origin.x, self.origin.y]);
        let at = |axis: usize| {
            hull[axis]
                .map(|it| it + origin[axis] as f64 + velocity[axis] * f64::from(now - self.start))
        };
        ([at(0), at(1)], *velocity)
    }

    /// The area that it covers, rounded outwards.
    fn area(&self, now: i32) -> Area {
        let [[left, right], [top, bottom]] = self.hull(now).0.map(|ends| ends.map(|it| it as i32));
        Area { left, top, right: right + 2, bottom: bottom + 2 }
    }

    /// Adds its cells to the arena, or removes them. It fails if they are outside.
    fn toggle(&self, now: i32, cells: &mut Bitmap) -> Option<()> {
        let (age, period) = ((now - self.start) as usize, self.kind.phases.len());
        let ((shape, corner), periods) = (&self.kind.phases[age % period], (age / period) as i64);
        let Cell { x, y } = self.kind.displacement;
        let at = self.origin + *corner + Cell::new(x * periods, y * periods);
        INNER.contains(self.area(now)).then(|| {
            for (&row, y) in shape.iter().zip(at.y as usize..) {
                cells.toggle(at.x as usize, y, row.into());
            }
        })
    }

    fn has_free_path(&self, now: i32, cells: &Bitmap, used: Area) -> bool {
        // Each piece of the path is 8 cells long.
        let speed = self.kind.velocity[0].abs().max(self.kind.velocity[1].abs());
        let stride = (8.0 / speed) as i32;
        let pieces = (now..)
            .step_by(stride as usize)
            .map(|time| self.area(time).union(self.area(time + stride)));
        pieces.map_while(|piece| piece.grown(MARGIN).intersection(used)).all(|piece| {
            let any = cells
                .rows(piece.left as usize, piece.top as usize, piece.bottom as usize)
                .fold(0, |any, row| any | row);
            any << (64 - piece.width()) == 0
        })
    }
}

/// Whether the two are ever within `distance`, now or later.
fn come_near((own, own_velocity): Moving, (other, velocity): Moving, distance: f64) -> bool {
    let (mut first, mut last) = (0.0_f64, f64::INFINITY);
    for axis in 0..2 {
        // They are near on this axis while the first has gained from `least` to `most` on the other.
        let (least, most) =
            (other[axis][0] - own[axis][1] - distance, other[axis][1] - own[axis][0] + distance);
        let gain = own_velocity[axis] - velocity[axis];
        if gain == 0.0 {
            last = if (least..=most).contains(&0.0) { last } else { -1.0 };
        } else {
            let (a, b) = (least / gain, most / gain);
            (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
        }
    }
    first <= last
}

/// The ships that are out of the arena.
#[derive(Debug, Default)]
pub(super) struct Fleet {
    ships: Vec<Ship>,
    /// An area that is known to be in none of their paths.
    clear: Option<Area>,
    /// The last generation at which one left or came back.
    pub(super) last_change: i32,
}

impl Fleet {
    pub(super) fn emptied(mut self) -> Self {
        self.ships.clear();
        Self { last_change: 0, ..self }
    }

    /// Their indices in the classifier.
    pub(super) fn objects(&self) -> impl Iterator<Item = usize> {
        self.ships.iter().map(|ship| ship.kind.object)
    }

    /// Is called after each round. It fails if a ship must come back outside the arena.
    #[inline(always)]
    pub(super) fn update(
        &mut self,
        now: i32,
        cells: &mut Bitmap,
        used: &mut Area,
        changes: &mut Vec<Area>,
        shapes: &Shapes,
    ) -> Option<()> {
        let all = changes.iter().copied().reduce(Area::union);
        let mut index = match all.is_none_or(|all| self.is_clear(all, now)) {
            true => self.ships.len(),
            false => 0,
        };
        while let Some(ship) = self.ships.get(index) {
            if !changes.iter().any(|&area| ship.is_blocked_by(area, now)) {
                index += 1;
                continue;
            }
            ship.toggle(now, cells)?;
            changes.push(ship.area(now));
            *used = used.union(ship.area(now));
            self.ships.swap_remove(index);
            (self.last_change, index) = (now, 0);
        }
        if let Some(look) = [SELDOM, OFTEN].iter().find(|look| now / ROUND % look.rounds == 0) {
            self.take_out(look.side, now, cells, *used, changes, shapes);
        }
        Some(())
    }

    /// Whether the area is in no ship's path.
    #[inline(always)]
    fn is_clear(&mut self, area: Area, now: i32) -> bool {
        if self.clear.is_none_or(|clear| !clear.contains(area)) {
            let larger = area.grown(2 * ROUND);
            self.clear = Some(larger)
                .filter(|_| !self.ships.iter().any(|ship| ship.is_blocked_by(larger, now)));
        }
        self.clear.is_some()
    }

    fn take_out(
        &mut self,
        size: i32,
        now: i32,
        cells: &mut Bitmap,
        used: Area,
        changes: &mut Vec<Area>,
        shapes: &Shapes,
    ) {
        let old = self.ships.len();
        for &area in changes.iter().filter(|area| area.width().max(area.height()) <= size) {
            self.recognise(area, now, cells, shapes);
        }
        // A ship that must stay may be in the path of another.
        while let Some(index) =
            (old..self.ships.len()).find(|&index| !self.is_free(index, now, cells, used))
        {
            self.ships.swap_remove(index).toggle(now, cells);
        }
        // The place of a ship that leaves counts as changed, so it is stepped once more.
        for ship in &self.ships[old..] {
            changes.push(ship.area(now));
            (self.last_change, self.clear) = (now, None);
        }
    }

    /// Takes out each cluster in the area that is a known ship.
    fn recognise(&mut self, area: Area, now: i32, cells: &mut Bitmap, shapes: &Shapes) {
        let (left, mut seen) = (area.left as usize, [0; 64]);
        for y in area.top..area.bottom {
            while let word @ 1.. = (cells.word(left, y as usize) & !seen[(y - area.top) as usize])
                << (64 - area.width())
            {
                let x = area.right as usize + word.trailing_zeros() as usize - 64;
                let cluster = cells.cluster_at(x, y as usize);
                for (y, seen) in (area.top..area.bottom).zip(&mut seen) {
                    *seen |= cluster.word(left, y as usize);
                }
                let mut rows = [0; SMALL];
                let known = cluster
                    .is_small()
                    .then(|| shapes.0.get(cluster.shape_in(cells, &mut rows)))
                    .flatten();
                let ship =
                    known.map(|(kind, phase)| Ship::new(kind, *phase, cluster.corners()[0], now));
                self.ships.extend(ship.filter(|ship| ship.toggle(now, cells).is_some()));
            }
        }
    }

    fn is_free(&self, index: usize, now: i32, cells: &Bitmap, used: Area) -> bool {
        let ship = &self.ships[index];
        ship.has_free_path(now, cells, used)
            && !self.ships[..index]
                .iter()
                .any(|other| come_near(ship.hull(now), other.hull(now), 2.5))
    }
}
