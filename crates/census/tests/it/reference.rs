//! Plain definitions, a cell at a time, and patterns for the tests.

use std::collections::{BTreeMap, BTreeSet};

use bitlife_census::{Census, Fate, FateFinder, Until};
use bitlife_core::{Grid, Options, Rule, Universe};
use bitlife_io::{Classic, Reader};
use proptest::test_runner::{Config, RngSeed};

pub(crate) type Cells = BTreeSet<(i64, i64)>;

pub(crate) fn seeded(cases: u32) -> Config {
    let config = Config { failure_persistence: None, max_shrink_iters: 20, ..Config::default() };
    // Setting proptest's own variables makes a longer run with other cases.
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => config,
        None => Config { cases, rng_seed: RngSeed::Fixed(1), ..config },
    }
}

/// A classic's name, an apgcode or RLE.
pub(crate) fn pattern(text: &str) -> Universe {
    let text = Classic::named(text).map_or(text.into(), Classic::rle);
    Reader::new().load(text.as_bytes(), &Options::new()).unwrap().0
}

pub(crate) fn universe(
    cells: impl IntoIterator<Item = (i64, i64)>,
    grid: Grid,
    rule: Rule,
) -> Universe {
    let mut universe = Universe::new(grid, rule).unwrap();
    cells.into_iter().for_each(|(x, y)| universe.set(x, y, true).unwrap());
    universe
}

pub(crate) fn fate(universe: &mut Universe, until: Until, limit: Option<u64>) -> Option<Fate> {
    FateFinder::new(universe, until, limit).unwrap().advance(universe, 300_000, &|| false).unwrap()
}

pub(crate) fn census(universe: &mut Universe, limit: Option<u64>) -> (Option<Fate>, Census) {
    let mut finder = FateFinder::new(universe, Until::Stable, limit).unwrap();
    let fate = finder.advance(universe, 3_000_000, &|| false).unwrap();
    (fate, finder.census(universe, &|| false).unwrap())
}

pub(crate) fn counts(census: &Census) -> BTreeMap<&str, u64> {
    census.objects.iter().map(|it| (it.object.apgcode.as_str(), it.count)).collect()
}

/// One generation of Conway's rule on the plane.
pub(crate) fn step(cells: &Cells) -> Cells {
    let mut blocks = BTreeMap::new();
    for (x, y) in cells {
        (0..9).for_each(|i| *blocks.entry((x + i % 3 - 1, y + i / 3 - 1)).or_insert(0) += 1);
    }
    blocks
        .into_iter()
        .filter(|(cell, count)| *count == 3 || *count == 4 && cells.contains(cell))
        .map(|it| it.0)
        .collect()
}

/// The lifespan of a run under Conway's rule, whose last generation has only objects of periods
/// that divide 60, with each ship far from the rest.
pub(crate) fn lifespan(run: &[Cells]) -> u64 {
    let (mut left, end) = (run[run.len() - 1].clone(), run.len() as i64 - 1);
    let mut objects = Vec::new();
    while let Some(seed) = left.pop_first() {
        let (mut object, mut queue) = (Cells::from([seed]), vec![seed]);
        while let Some((x, y)) = queue.pop() {
            let near = (-8..=8).flat_map(|dx| (-8..=8).map(move |dy| (x + dx, y + dy)));
            queue.extend(near.filter(|cell| left.remove(cell) && object.insert(*cell)));
        }
        let phases: Vec<_> =
            std::iter::successors(Some(object), |cells| Some(step(cells))).take(61).collect();
        let (from, to) = (phases[0].first().unwrap(), phases[60].first().unwrap());
        objects.push(((to.0 - from.0, to.1 - from.1), phases));
    }
    let model = |time: i64| -> Cells {
        let (periods, phase) = ((time - end).div_euclid(60), (time - end).rem_euclid(60) as usize);
        let cells = objects
            .iter()
            .flat_map(|(moved, phases)| phases[phase].iter().map(move |cell| (cell, moved)));
        cells.map(|((x, y), (dx, dy))| (x + periods * dx, y + periods * dy)).collect()
    };
    (0..=end)
        .rev()
        .find(|&time| model(time) != run[time as usize])
        .map_or(0, |time| time as u64 + 1)
}
