//! Counting the cells that two patterns share, once for each distinct pair of squares.

use rustc_hash::FxHashMap;

use super::population::Sums;
use crate::engine::tree::Tree;
use crate::engine::tree::memory::scratch::make_room;
use crate::engine::tree::quad::{Id, LEAF, Quad};
use crate::{Changes, Error};

/// A root and its level.
type Root = (Id, u32);

struct Overlap<'a> {
    trees: [&'a Tree; 2],
    /// Those of the first tree.
    populations: &'a mut Sums,
    known: FxHashMap<[Id; 2], u128>,
    cache_bytes: u64,
}

impl Tree {
    pub(crate) fn changes_to(&self, later: &Self) -> Changes {
        self.changes_from_root((self.root, self.level), later)
    }

    /// Runs `step`, and counts the changes that it has made.
    pub(crate) fn count_changes(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Changes, Error> {
        let (old_root, stepped) = self.keeping_root(step);
        stepped.map(|()| self.changes_from_root(old_root, self))
    }

    fn changes_from_root(&self, root: Root, later: &Self) -> Changes {
        let (population, level) = (later.population(), root.1.min(later.level));
        let quads = [self.middle(root, level), later.middle((later.root, later.level), level)];
        let (cache_bytes, populations) = (self.scratch_memory(), &mut *self.populations());
        let earlier = self.population_of(root.0, root.1, populations);
        let mut overlap =
            Overlap { trees: [self, later], populations, known: FxHashMap::default(), cache_bytes };
        Changes::from_births(earlier, population, population - overlap.of_quads(quads, level - 1))
    }

    /// The quarters of the square of `level` in the middle of a root.
    fn middle(&self, (root, root_level): Root, level: u32) -> Quad {
        let narrow = |quad: Quad, _| Quad::windows(quad.ids().map(|it| self.store.quad(it)))[4];
        (level..root_level).fold(self.store.quad(root), narrow)
    }
}

impl Overlap<'_> {
    fn of_quads(&mut self, [first, second]: [Quad; 2], level: u32) -> u128 {
        first.ids().into_iter().zip(second.ids()).map(|(a, b)| self.of_squares([a, b], level)).sum()
    }

    fn of_squares(&mut self, [a, b]: [Id; 2], level: u32) -> u128 {
        let [first, second] = self.trees;
        if a.is_empty() || b.is_empty() {
            return 0;
        }
        if a == b && std::ptr::eq(first, second) {
            return first.population_of(a, level, self.populations);
        }
        if level == LEAF {
            let mut both = *first.store.leaf(a);
            both.iter_mut().zip(second.store.leaf(b)).for_each(|(word, other)| *word &= other);
            return first.logic.cpu.count_ones(&both).into();
        }
        if let Some(&count) = self.known.get(&[a, b]) {
            return count;
        }
        let count = self.of_quads([first.store.quad(a), second.store.quad(b)], level - 1);
        make_room(&mut self.known, self.cache_bytes);
        self.known.insert([a, b], count);
        count
    }
}
