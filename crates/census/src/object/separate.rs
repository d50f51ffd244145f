//! Splits a pattern that comes back into parts that evolve alone as they do together.
//!
//! Cells that touch, in one generation or from one to the next, form an *island*. A cell that is
//! born or survives touches all that decide it. So islands affect each other in only one way: one
//! prevents a birth that the others would cause. Each such dead cell is a [`Conflict`], and a set of
//! islands can stand alone if it causes none of those births.

use bitlife_core::Rule;
use rustc_hash::FxHashMap;

use super::orbit::Orbit;
use crate::cell::Cell;

/// The search for a split tries this many sets of islands at most, and this many parts.
const MOST_TRIES: u32 = 1 << 18;
const MOST_PARTS: usize = 7;

/// The live neighbours of a dead cell: each one's island, and its place in the 3 × 3 cells.
type Conflict = Vec<(usize, usize)>;

/// The parts, as cells of the first phase. They may split further. An object is its only part.
pub(super) fn split(orbit: &Orbit, rule: Rule) -> Vec<Vec<Cell>> {
    let (mut islands, cells) = islands(orbit);
    let mut conflicts = conflicts(orbit, &cells, &mut islands, rule);
    // An island that would cause a birth needs the other one there, if there is just one.
    while let Some((a, b)) = conflicts.iter().find_map(|conflict| needed_pair(conflict, rule)) {
        islands.join(a, b);
        conflicts.iter_mut().flatten().for_each(|(island, _)| *island = islands.find(*island));
    }

    let first = &orbit.phases[0];
    let own: Vec<_> = (0..first.len()).map(|cell| islands.find(cell)).collect();
    for conflict in &conflicts {
        conflict.iter().for_each(|&(island, _)| islands.join(conflict[0].0, island));
    }
    let unrelated = gather(first, own.iter().map(|&island| islands.find(island)));
    if unrelated.len() > 1 {
        return unrelated;
    }
    let mut order = own.clone();
    order.sort_unstable();
    order.dedup();
    let mut search = Colouring {
        order: &order,
        conflicts: &conflicts,
        rule,
        colours: FxHashMap::default(),
        tries: 0,
    };
    match (2..=order.len().min(MOST_PARTS)).any(|parts| search.extend(0, parts)) {
        true => gather(first, own.iter().map(|island| search.colours[island])),
        false => unrelated,
    }
}

/// Numbers the live cells of each phase, from those of the first on, and joins those that touch.
fn islands(orbit: &Orbit) -> (Sets, FxHashMap<(usize, Cell), usize>) {
    let phases = orbit.phases.iter().enumerate();
    let cells = phases.flat_map(|(time, phase)| phase.iter().map(move |&cell| (time, cell)));
    let numbers: FxHashMap<_, _> = cells.zip(0..).collect();
    let mut islands = Sets((0..numbers.len()).collect());
    for (&(time, cell), &number) in &numbers {
        let is_last = time + 1 == orbit.phases.len();
        for near in cell.around(1) {
            let next = if is_last { (0, near - orbit.displacement) } else { (time + 1, near) };
            for other in [(time, near), next].iter().filter_map(|place| numbers.get(place)) {
                islands.join(number, *other);
            }
        }
    }
    (islands, numbers)
}

fn conflicts(
    orbit: &Orbit,
    numbers: &FxHashMap<(usize, Cell), usize>,
    islands: &mut Sets,
    rule: Rule,
) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    for (time, phase) in orbit.phases.iter().enumerate() {
        let mut neighbours = FxHashMap::<Cell, Conflict>::default();
        for &cell in phase {
            let island = islands.find(numbers[&(time, cell)]);
            for (place, near) in cell.around(1).enumerate() {
                neighbours.entry(near).or_default().push((island, 8 - place));
            }
        }
        conflicts.extend(neighbours.into_values().filter(|conflict| {
            let members = members(conflict);
            let chosen = |set: u32, island| {
                members.iter().enumerate().any(|(bit, &it)| it == island && set >> bit & 1 == 1)
            };
            members.len() > 1
                && (1..1 << members.len())
                    .any(|set| gives_birth(conflict, rule, |it| chosen(set, it)))
        }));
    }
    conflicts.sort_unstable();
    conflicts.dedup();
    conflicts
}

fn members(conflict: &Conflict) -> Vec<usize> {
    let mut islands: Vec<_> = conflict.iter().map(|&(island, _)| island).collect();
    islands.sort_unstable();
    islands.dedup();
    islands
}

fn gives_birth(conflict: &Conflict, rule: Rule, is_present: impl Fn(usize) -> bool) -> bool {
    let mut cells = [[false; 3]; 3];
    conflict.iter().for_each(|&(island, place)| cells[place / 3][place % 3] = is_present(island));
    rule.lives(cells)
}

fn needed_pair(conflict: &Conflict, rule: Rule) -> Option<(usize, usize)> {
    let [a, b] = members(conflict)[..] else { return None };
    [a, b]
        .iter()
        .any(|&alone| gives_birth(conflict, rule, |island| island == alone))
        .then_some((a, b))
}

/// Groups the cells by their labels.
fn gather(cells: &[Cell], labels: impl Iterator<Item = usize>) -> Vec<Vec<Cell>> {
    let mut labelled: Vec<_> = labels.zip(cells.iter().copied()).collect();
    labelled.sort_unstable();
    labelled
        .chunk_by(|a, b| a.0 == b.0)
        .map(|part| part.iter().map(|&(_, cell)| cell).collect())
        .collect()
}

/// A search for a way to deal the islands to parts, or *colours*, that can each stand alone.
struct Colouring<'a> {
    order: &'a [usize],
    conflicts: &'a [Conflict],
    rule: Rule,
    colours: FxHashMap<usize, usize>,
    tries: u32,
}

impl Colouring<'_> {
    /// Colours the remaining islands so that `parts` colours are in use, where `used` are so far.
    fn extend(&mut self, used: usize, parts: usize) -> bool {
        let Some(&island) = self.order.get(self.colours.len()) else { return used == parts };
        for colour in 0..parts.min(used + 1) {
            self.colours.insert(island, colour);
            self.tries += self.conflicts.len().div_ceil(64) as u32;
            if self.tries < MOST_TRIES
                && self.is_sound(island)
                && self.extend(used.max(colour + 1), parts)
            {
                return true;
            }
        }
        self.colours.remove(&island);
        false
    }

    /// Whether no part causes a birth in the conflicts of which this island is the last.
    fn is_sound(&self, last: usize) -> bool {
        let is_complete =
            |conflict: &&Conflict| conflict.iter().map(|&(island, _)| island).max() == Some(last);
        self.conflicts.iter().filter(is_complete).all(|conflict| {
            let births =
                |own| gives_birth(conflict, self.rule, |it| self.colours[&it] == self.colours[own]);
            !conflict.iter().any(|(island, _)| births(island))
        })
    }
}

/// Disjoint sets of numbers. Each is known by its least.
struct Sets(Vec<usize>);

impl Sets {
    fn find(&mut self, mut number: usize) -> usize {
        while self.0[number] != number {
            self.0[number] = self.0[self.0[number]];
            number = self.0[number];
        }
        number
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }
}
