//! One thread's share of a search. Each soup goes the fast way, through the [`Arena`], or else the
//! slow way, as any other pattern. Both give the same objects.

use bitlife_core::{Engine, Grid, Options, Rule, Universe};

use super::arena::Arena;
use super::report::Ending;
use super::ships::Shapes;
use super::soup::SoupName;
use super::totals::{Found, Reason, Totals};
use crate::cell::{Cell, universe_of};
use crate::object::classifier::Classifier;
use crate::{Fate, FateFinder, Result, Until};

/// A soup is given up at this population or generation, or when the populations of its generations
/// add up to `MOST_WORK`.
const MOST_POPULATION: u64 = 50_000;
const MOST_GENERATIONS: u64 = 120_000;
const MOST_WORK: u64 = 500_000_000;

/// A replicator's copies cancel each other. So a soup is also given up when its population has
/// collapsed this often: to half of its last peak, and by over twice the soup's own cells.
const MOST_COLLAPSES: u64 = 6;

/// This bounds HashLife's results. The cells of such a population take far less.
const MOST_BYTES: u64 = 48 << 20;

/// This is plenty for a soup's ash, and bounds the time spent on what only looks like ash.
const MOST_READS: u64 = 1 << 17;

/// The generations between two checks of those limits.
const SLICE: u64 = 120;

/// A soup that has gone the slow way.
struct PlainRun {
    /// Why it has not settled, or else its lifespan.
    ending: Result<Option<u64>, Reason>,
    finder: FateFinder,
    universe: Universe,
}

#[derive(Debug)]
pub(super) struct Worker {
    arena: Arena,
    shapes: Shapes,
    classifier: Classifier,
    /// The objects of one soup.
    objects: Vec<usize>,
    /// What has not been reported yet, by the classifier's indices, and those indices.
    found: Vec<Found>,
    pending: Vec<usize>,
    unsettled: Vec<(Reason, u64)>,
    /// Each soup that has settled, with a generation by which it had.
    settled: Vec<(u64, u64)>,
}

impl Worker {
    pub(super) fn new(rule: Rule, options: &Options) -> Result<Self> {
        Ok(Self {
            arena: Arena::new(rule, options)?,
            shapes: Shapes::default(),
            classifier: Classifier::new(rule, options, 0),
            objects: Vec::new(),
            found: Vec::new(),
            pending: Vec::new(),
            unsettled: Vec::new(),
            settled: Vec::new(),
        })
    }

    /// Returns whether the soup went the fast way.
    pub(super) fn run(&mut self, soup: &SoupName, number: u64) -> Result<bool> {
        self.objects.clear();
        let settled = self.run_fast(soup)?;
        let generation = if settled.is_some() { settled } else { self.run_slow(soup, number)? };
        self.settled.extend(generation.map(|generation| (generation, number)));
        self.found.resize_with(self.classifier.objects.len(), Found::default);
        for &object in &self.objects {
            if self.found[object].count == 0 {
                self.pending.push(object);
            }
            self.found[object].add(number);
        }
        Ok(settled.is_some())
    }

    /// Hands over what it has found since the last time.
    pub(super) fn report(&mut self, totals: &mut Totals) {
        for object in self.pending.drain(..) {
            totals.add_object(&self.classifier.objects[object].apgcode, &self.found[object]);
            self.found[object].clear();
        }
        self.unsettled.drain(..).for_each(|(reason, soup)| totals.add_unsettled(reason, soup));
        self.settled
            .drain(..)
            .for_each(|(generation, soup)| totals.add_candidate(generation, soup));
        if self.classifier.limit_memory() {
            self.shapes = Shapes::default();
        }
    }

    pub(super) fn lifespan(&self, soup: &SoupName) -> Result<Option<u64>> {
        Ok(self.run_plainly(soup)?.ending.unwrap_or(None))
    }

    fn run_fast(&mut self, soup: &SoupName) -> Result<Option<u64>> {
        let Some(settled) = self.arena.settle(&soup.symmetry.rows(&soup.id), &self.shapes) else {
            return Ok(None);
        };
        self.classifier.set_horizon(settled.period);
        let is_counted = self.arena.for_each_cluster(settled.period, |rows| {
            self.classifier.classify_rows(rows, &mut |(object, _)| self.objects.push(object))
        })?;
        self.objects.extend(self.arena.fleet.objects());
        Ok(is_counted.then_some(settled.generation))
    }

    fn run_slow(&mut self, soup: &SoupName, number: u64) -> Result<Option<u64>> {
        self.objects.clear();
        let PlainRun { ending, finder, mut universe } = self.run_plainly(soup)?;
        let Ok(lifespan) = ending.map_err(|reason| self.unsettled.push((reason, number))) else {
            return Ok(None);
        };
        let census = finder.census(&mut universe, &|| false)?;
        self.unsettled.extend(
            (census.unclassified.count > 0).then_some((Ending::Unclassified.into(), number)),
        );
        for counted in census.objects {
            let is_ship = counted.object.apgcode.starts_with("xq");
            let object = self.classifier.index_of(counted.object);
            self.objects.extend((0..counted.count).map(|_| object));
            if is_ship {
                self.shapes.learn(object, &self.classifier)?;
            }
        }
        Ok(lifespan)
    }

    fn run_plainly(&self, soup: &SoupName) -> Result<PlainRun> {
        let cells: Vec<_> = soup.cells().map(Cell::from).collect();
        let options = self.classifier.options.clone().engine(Engine::Auto).max_memory(MOST_BYTES);
        let mut universe = universe_of(&cells, Grid::INFINITE, self.classifier.rule, &options)?;
        let mut finder = FateFinder::new(&mut universe, Until::Stable, None)?;
        finder.limit_reads(MOST_READS);
        let (mut work, mut peak, mut collapses) = (0, 0, 0);
        let ending = loop {
            let population = universe.population();
            (work, peak) = (work + SLICE * population, peak.max(population));
            if peak - population > population.max(2 * cells.len() as u64) {
                (peak, collapses) = (population, collapses + 1);
            }
            match finder.advance(&mut universe, SLICE, &|| false)? {
                Some(Fate::Stable { lifespan }) => break Ok(lifespan),
                Some(Fate::Grows(growth)) => {
                    let kind = if growth.is_gun() { Ending::Gun } else { Ending::Puffer };
                    break Err(Reason { kind, period: Some(growth.period) });
                }
                _ if collapses == MOST_COLLAPSES => break Err(Ending::Replicates.into()),
                _ if universe.population() > MOST_POPULATION => break Err(Ending::Explodes.into()),
                _ if universe.generation() >= MOST_GENERATIONS || work > MOST_WORK => {
                    break Err(Ending::TooLong.into());
                }
                _ => {}
            }
        };
        Ok(PlainRun { ending, finder, universe })
    }
}
