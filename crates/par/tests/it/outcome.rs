//! A universe's cells and measurements, for comparing runs.

use std::num::NonZeroUsize;

use bitlife_core::{Digest, Engine, Options, Rect, Rule, Soup, Universe};

pub(crate) fn count(threads: usize) -> NonZeroUsize {
    NonZeroUsize::new(threads).unwrap()
}

/// A soup after `generations`. `rule` includes the grid as its suffix.
pub(crate) fn run(rule: &str, generations: u64, options: &Options) -> Universe {
    let (rule, grid) = Rule::parse_with_grid(rule).unwrap();
    let mut universe =
        Universe::with_options(grid.unwrap(), rule.with_emulated_b0(), options).unwrap();
    universe.fill(Soup::new(7)).unwrap();
    universe.step(generations - 1).unwrap();
    universe.step(1).unwrap();
    universe
}

pub(crate) struct Outcome {
    measures: (u64, Option<Rect>, Digest, bool),
    rows: Vec<Vec<u64>>,
}

impl Outcome {
    pub(crate) fn without_threads(rule: &str, generations: u64) -> Self {
        Self::of(&run(rule, generations, &Options::new().engine(Engine::Dense)))
    }

    pub(crate) fn of(universe: &Universe) -> Self {
        let bounds = universe.grid().bounds().unwrap();
        let row = |y| {
            let mut words = vec![0; bounds.width.div_ceil(64) as usize];
            universe.read_words(bounds.x, y, &mut words);
            words
        };
        let (population, area) = (universe.population(), universe.bounding_box());
        Self {
            measures: (population, area, universe.digest(), universe.touched_edge()),
            rows: (bounds.y..bounds.bottom()).map(row).collect(),
        }
    }

    /// Also fails unless the universe really used threads.
    #[track_caller]
    pub(crate) fn assert_reached_in_parallel(&self, universe: &Universe) {
        let (found, threads) = (Self::of(universe), universe.threads());
        assert!(threads > 1, "{universe:?} is too small for threads");
        let wrong_row = self.rows.iter().zip(&found.rows).position(|(a, b)| a != b);
        assert_eq!(wrong_row, None, "{universe:?} on {threads} threads");
        assert_eq!(found.measures, self.measures, "{universe:?} on {threads} threads");
    }
}
