//! Combining two patterns with a set operation, once for each distinct pair of squares.

use rustc_hash::FxHashMap;

use crate::Error;
use crate::cells::changes::SetOperation;
use crate::engine::tree::Tree;
use crate::engine::tree::quad::{Id, LEAF, Quad};
use crate::geometry::orientation::Motion;

struct Combiner<'a> {
    tree: &'a mut Tree,
    operation: SetOperation,
    known: FxHashMap<[Id; 2], Id>,
}

impl Tree {
    /// Makes the whole edit, or fails and changes no cell.
    pub(crate) fn combine(&mut self, operation: SetOperation, right: &Self) -> Result<(), Error> {
        let level = self.level.max(right.level);
        self.replace_root(level, &|tree, root| {
            let right = tree.import(right, Motion::default(), level)?;
            tree.with_table(|tree| {
                Combiner { tree, operation, known: FxHashMap::default() }
                    .square([root, right], level)
            })
        })
    }
}

impl Combiner<'_> {
    fn square(&mut self, pair @ [left, right]: [Id; 2], level: u32) -> Result<Id, Error> {
        let [keeps_left, keeps_right] = self.operation.keeps_lone_cells();
        let kept = |square: Id, stays: bool| Ok(if stays { square } else { Id::EMPTY });
        if right.is_empty() {
            return kept(left, keeps_left);
        } else if left.is_empty() {
            return kept(right, keeps_right);
        } else if left == right {
            return kept(left, self.operation.apply(1, 1) == 1);
        }
        if level == LEAF {
            let (mut cells, right) = (*self.tree.store.leaf(left), self.tree.store.leaf(right));
            cells.iter_mut().zip(right).for_each(|(a, &b)| *a = self.operation.apply(*a, b));
            return self.tree.intern_leaf(&cells);
        }
        if let Some(&square) = self.known.get(&pair) {
            return Ok(square);
        }
        let [mut quarters, right] = pair.map(|node| self.tree.store.quarters(node));
        for (quarter, right) in quarters.iter_mut().zip(right) {
            *quarter = self.square([*quarter, right], level - 1)?;
        }
        let square = self.tree.intern_node(Quad::new(quarters))?;
        self.tree.memoize(&mut self.known, pair, square)
    }
}
