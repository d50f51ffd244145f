//! Finds the objects in a cluster of cells, and remembers the answers for small ones.

use bitlife_core::{Options, Rule};
use rustc_hash::FxHashMap;

use super::apgcode::{Canonical, Turn};
use super::orbit::Orbit;
use super::{Object, separate};
use crate::Result;
use crate::cell::{Cell, bounds, normalise, ones, side_options};

/// The answers are forgotten when there are this many, which take about 20 MB.
const MOST_ANSWERS: usize = 100_000;

/// An object's index in [`Classifier::objects`], and the corner of its cells.
pub(crate) type Placed = (usize, Cell);

#[derive(Debug)]
pub(crate) struct Classifier {
    pub(crate) rule: Rule,
    pub(crate) options: Options,
    pub(crate) turns: Vec<Turn>,
    /// The longest period that is looked for.
    horizon: u64,
    pub(crate) objects: Vec<Object>,
    indices: FxHashMap<String, usize>,
    answers: FxHashMap<Box<[u32]>, Box<[Placed]>>,
}

/// There is none for cells that do not come back.
type Answer = Option<Box<[Placed]>>;

impl Classifier {
    pub(crate) fn new(rule: Rule, options: &Options, horizon: u64) -> Self {
        Self {
            rule,
            options: side_options(options),
            turns: Turn::all_for(rule),
            horizon,
            objects: Vec::new(),
            indices: FxHashMap::default(),
            answers: FxHashMap::default(),
        }
    }

    /// Makes it look for periods up to `horizon` from now on.
    pub(crate) fn set_horizon(&mut self, horizon: u64) {
        self.horizon = horizon;
    }

    /// Forgets the objects, and so their indices, if they have become many. Returns whether it has.
    pub(crate) fn limit_memory(&mut self) -> bool {
        let is_full = self.objects.len() > MOST_ANSWERS / 10;
        if is_full {
            *self = Self::new(self.rule, &self.options, self.horizon);
        }
        is_full
    }

    /// Shows `found` each object of the cells in these rows. Returns false, and shows nothing, if
    /// they do not come back.
    #[inline]
    pub(crate) fn classify_rows(
        &mut self,
        rows: &[u32],
        found: &mut impl FnMut(Placed),
    ) -> Result<bool> {
        if let Some(objects) = self.answers.get(rows) {
            objects.iter().copied().for_each(found);
            return Ok(true);
        }
        let answer = self.learn(rows)?;
        Ok(answer.map(|objects| objects.into_iter().for_each(found)).is_some())
    }

    #[cold]
    fn learn(&mut self, rows: &[u32]) -> Result<Answer> {
        let cells = rows
            .iter()
            .zip(0..)
            .flat_map(|(&row, y)| ones(row.into()).map(move |x| Cell::new(x, y)));
        let answer = self.analyse(&cells.collect::<Vec<_>>())?;
        if self.answers.len() >= MOST_ANSWERS {
            self.answers.clear();
        }
        // A failure is not kept, since it depends on the horizon and seldom comes again.
        if let Some(objects) = &answer {
            self.answers.insert(rows.into(), objects.clone());
        }
        Ok(answer)
    }

    /// The objects of any cells, if these come back.
    pub(crate) fn classify(&mut self, cells: &[Cell]) -> Result<Option<Vec<Placed>>> {
        let mut cells = cells.to_vec();
        let (corner, size) = (normalise(&mut cells), bounds(&cells));
        let answer = if size.width.max(size.height) <= u32::BITS.into() {
            let mut rows = vec![0; size.height as usize];
            cells.iter().for_each(|cell| rows[cell.y as usize] |= 1 << cell.x);
            let mut objects = Vec::new();
            self.classify_rows(&rows, &mut |placed| objects.push(placed))?.then_some(objects)
        } else {
            self.analyse(&cells)?.map(Vec::from)
        };
        Ok(answer
            .map(|objects| objects.into_iter().map(|(index, at)| (index, at + corner)).collect()))
    }

    fn analyse(&mut self, cells: &[Cell]) -> Result<Answer> {
        if cells.is_empty() {
            return Ok(Some(Box::default()));
        }
        let Some(orbit) = Orbit::of(cells, self.horizon, self.rule, &self.options)? else {
            return Ok(None);
        };
        let parts = separate::split(&orbit, self.rule);
        if let [whole] = &parts[..] {
            let mut canonical = Canonical::default();
            orbit.phases.iter().for_each(|phase| canonical.consider(phase, &self.turns));
            let (population, period) = (whole.len() as u64, orbit.phases.len() as u64);
            let object = canonical.into_object(self.rule, population, period, orbit.displacement);
            return Ok(Some([(self.index_of(object), crate::cell::corner(whole))].into()));
        }
        let answers: Result<Option<Vec<_>>> =
            parts.iter().map(|part| self.classify(part)).collect();
        Ok(answers?.map(|objects| objects.concat().into()))
    }

    pub(crate) fn index_of(&mut self, object: Object) -> usize {
        *self.indices.entry(object.apgcode.clone()).or_insert_with(|| {
            self.objects.push(object);
            self.objects.len() - 1
        })
    }
}
