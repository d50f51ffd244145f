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
use crate::bitmap::Bitmap;
use crate::cell::{Cell, bounds, corner, normalise};
use crate::object::classifier::Classifier;
use crate::object::orbit::Orbit;

/// A cell spreads by `ROUND - 1` before a round's last step, and then must be 3 from the ship.
const MARGIN: i32 = ROUND + 1;

/// Ships are looked for in a square of this side, around changes that leave `FRINGE` to spare.
const SIDE: usize = 16;
const FRINGE: i32 = 2;

/// The longest period of a ship that is learnt.
const MOST_PERIOD: u64 = 64;

/// The rows of some cells, from their top left corner on.
type Shape = [u16; SIDE];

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
                        .map(|(&(shape, _), phase)| (shape, (kind.clone(), phase))),
                );
            }
        }
        Ok(())
    }
}

fn shape_of(cells: &[Cell]) -> Option<(Shape, Cell)> {
    let (size, corner, mut shape) = (bounds(cells), corner(cells), Shape::default());
    (!cells.is_empty() && size.width.max(size.height) <= SIDE as u64).then(|| {
        cells
            .iter()
            .for_each(|cell| shape[(cell.y - corner.y) as usize] |= 1 << (cell.x - corner.x));
        (shape, corner)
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
}

/// A rectangle that moves evenly: the least and the greatest coordinates now, and the velocity.
type Moving = ([[f64; 2]; 2], [f64; 2]);

impl Ship {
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
        let ((shape, corner), Cell { x, y }) =
            (self.kind.phases[age % period], self.kind.displacement);
        let periods = (age / period) as i64;
        let at = self.origin + corner + Cell::new(x * periods, y * periods);
        INNER.contains(self.area(now)).then(|| {
            cells.toggle(at.x as usize, at.y as usize, &mut shape.map(u64::from), |_, row| row)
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
    pub(super) fn update(
        &mut self,
        now: i32,
        cells: &mut Bitmap,
        used: &mut Area,
        changes: &mut Vec<Area>,
        shapes: &Shapes,
    ) -> Option<()> {
        let (found, mut index) = (changes.len(), 0);
        while let Some(ship) = self.ships.get(index) {
            let hull = ship.hull(now);
            let is_in_the_way = |area: &Area| {
                let ends = [[area.left, area.right - 1], [area.top, area.bottom - 1]];
                come_near(
                    hull,
                    (ends.map(|ends| ends.map(f64::from)), [0.0; 2]),
                    f64::from(MARGIN) + 0.5,
                )
            };
            if !changes.iter().any(is_in_the_way) {
                index += 1;
                continue;
            }
            ship.toggle(now, cells)?;
            changes.push(ship.area(now));
            *used = used.union(ship.area(now));
            self.ships.swap_remove(index);
            (self.last_change, index) = (now, 0);
        }
        // The place of a ship that leaves counts as changed, so it is stepped once more.
        for area in &mut changes[..found] {
            if let Some(ship) = recognise(*area, now, cells, shapes)
                .and_then(|ship| self.take_out(ship, now, cells, *used))
            {
                *area = area.union(ship);
            }
        }
        Some(())
    }

    fn take_out(&mut self, ship: Ship, now: i32, cells: &mut Bitmap, used: Area) -> Option<Area> {
        if self.ships.iter().any(|other| come_near(ship.hull(now), other.hull(now), 2.5)) {
            return None;
        }
        ship.toggle(now, cells)?;
        if !ship.has_free_path(now, cells, used) {
            ship.toggle(now, cells);
            return None;
        }
        let area = ship.area(now);
        self.ships.push(ship);
        self.last_change = now;
        Some(area)
    }
}

/// The ship that the cells around some changes are.
fn recognise(changes: Area, now: i32, cells: &Bitmap, shapes: &Shapes) -> Option<Ship> {
    let area = Some(changes.grown(FRINGE))
        .filter(|area| area.width().max(area.height()) <= SIDE as i32)?;
    let mut rows = [0; 2 * SIDE];
    let read = cells.rows(area.left as usize, area.top as usize, area.bottom as usize);
    rows.iter_mut()
        .zip(read)
        .for_each(|(row, word)| *row = (word & ((1 << area.width()) - 1)) as u16);
    let (top, left) = (
        rows.iter().position(|&row| row != 0)?,
        rows.iter().fold(0, |any, row| any | row).trailing_zeros(),
    );
    let (kind, phase) = shapes.0.get(&std::array::from_fn(|y| rows[top + y] >> left))?;
    let corner =
        Cell::new(i64::from(area.left) + i64::from(left), i64::from(area.top) + top as i64);
    Some(Ship {
        kind: kind.clone(),
        start: now - *phase as i32,
        origin: corner - kind.phases[*phase].1,
    })
}
