//! A tree as a list of nodes, as Golly's macrocell files have it.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use crate::engine::tree::leaf::{self, Leaf};
use crate::engine::tree::memory::scratch;
use crate::engine::tree::quad::{Id, LEAF, Quad};
use crate::engine::tree::{MIN_ROOT_LEVEL, Tree};
use crate::{Error, Options, Rect, Rule};

/// The level of a [`Node::Leaf`].
const SMALL: u32 = 3;

/// A square of cells in a list of them, as in a line of one of Golly's macrocell files.
///
/// The nodes of a list are numbered from 1, and the number 0 is an empty square of any size. The
/// last is the whole pattern, and its south-east quarter starts at (0, 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Node {
    /// 8 × 8 cells, which is level 3. Bit `8 * y + x` is the cell at (`x`, `y`).
    Leaf(u64),
    /// A square of level `n`, with 2ⁿ cells on a side, and the numbers of its north-west,
    /// north-east, south-west and south-east quarters, which come before it in the list.
    Branch(u16, [u32; 4]),
}

impl Node {
    fn level(self) -> u32 {
        match self {
            Self::Leaf(_) => SMALL,
            Self::Branch(level, _) => level.into(),
        }
    }
}

impl Tree {
    /// The pattern of a list of nodes, at generation 0, whatever engine the options name.
    ///
    /// # Errors
    /// [`Error::BadNode`], [`Error::CoordinateLimit`] for a live cell off the plane,
    /// [`Error::Memory`], [`Error::Allocation`] or [`Error::UnsupportedBackend`].
    pub fn from_nodes(nodes: &[Node], rule: Rule, options: &Options) -> Result<Self, Error> {
        let needed = (size_of::<Id>() * nodes.len()) as u64;
        let mut tree = Self::new(rule, options, needed)?;
        let mut ids = vec![Id::EMPTY];
        ids.try_reserve_exact(nodes.len()).or(Err(Error::Allocation { needed }))?;
        for (index, &node) in nodes.iter().enumerate() {
            let (level, quarters) = match node {
                Node::Leaf(_) => (SMALL, [0; 4]),
                Node::Branch(level, quarters) => {
                    let fits = |number: u32| {
                        let quarter = nodes[..index].get((number as usize).wrapping_sub(1));
                        number == 0
                            || quarter.is_some_and(|quarter| quarter.level() + 1 == level.into())
                    };
                    if u32::from(level) <= SMALL || !quarters.into_iter().all(fits) {
                        return Err(Error::BadNode { number: index + 1 });
                    }
                    (level.into(), quarters)
                }
            };
            ids.push(match level {
                ..LEAF => Id::EMPTY,
                LEAF => tree.intern_leaf(&leaf_of(nodes, node, 0))?,
                _ => tree.intern_node(Quad::new(quarters.map(|number| ids[number as usize])))?,
            });
        }

        let Some(&root) = nodes.last() else { return Ok(tree) };
        let mut quad = if root.level() > LEAF {
            tree.store.quad(ids[nodes.len()])
        } else {
            let middle = leaf_of(nodes, root, (leaf::SIDE - (1 << root.level())) / 2);
            let [nw, ne, sw, se] = leaf::surrounded(&middle).map(|leaf| tree.intern_leaf(&leaf));
            Quad::new([nw?, ne?, sw?, se?])
        };
        for _ in root.level().max(LEAF + 1)..MIN_ROOT_LEVEL {
            quad = tree.widen(quad)?;
        }
        let top = tree.intern_node(quad)?;
        tree.set_root(top, root.level().max(MIN_ROOT_LEVEL))?;
        let on_plane = |live: Rect| live.intersection(Rect::ALL) == Some(live);
        if tree.level > 64 || !tree.bounding_box().is_none_or(on_plane) {
            return Err(Error::CoordinateLimit);
        }
        tree.set_reserve(0);
        Ok(tree)
    }

    /// Visits the pattern as a list of nodes for [`from_nodes`](Self::from_nodes). The list is
    /// empty if no cell is alive. It has each distinct square once, but may repeat some if the
    /// memory limit leaves too little room to remember them all.
    ///
    /// # Errors
    /// The first that `visit` returns.
    pub fn try_for_each_node<E>(
        &self,
        mut visit: impl FnMut(Node) -> Result<(), E>,
    ) -> Result<(), E> {
        let (cache_bytes, mut result) = (self.make_room_for_walk(), Ok(()));
        _ = self.list(cache_bytes, &mut |node| visit(node).map_err(|error| result = Err(error)));
        result
    }

    fn list(&self, cache_bytes: u64, visit: NodeVisitor<'_>) -> Result<(), ()> {
        let known = self.store.arenas.each_ref().map(|arena| vec![0; arena.len]);
        let mut lister = Lister {
            tree: self,
            known,
            numbers: FxHashMap::default(),
            cache_bytes,
            listed: 0,
            visit,
        };
        lister.square(self.root, self.level).map(drop)
    }

    /// A hash that is the same wherever the pattern lies.
    pub(crate) fn hash_of_shape(&self) -> Result<u64, Error> {
        let mut hasher = DefaultHasher::new();
        // With a fixed cache size, the same nodes are repeated under every memory limit.
        _ = self.centered()?.list(1 << 20, &mut |node| {
            node.hash(&mut hasher);
            Ok(())
        });
        Ok(hasher.finish())
    }

    #[cfg(any(test, feature = "serde"))]
    pub(crate) fn nodes(&self) -> Vec<Node> {
        let mut nodes = Vec::new();
        _ = self.try_for_each_node::<()>(|node| {
            nodes.push(node);
            Ok(())
        });
        nodes
    }
}

/// A leaf with the cells of `node`, which is at most as large as a leaf, at (`corner`, `corner`).
fn leaf_of(nodes: &[Node], node: Node, corner: usize) -> Leaf {
    fn paint(nodes: &[Node], node: Node, x: usize, rows: &mut [u32]) {
        match node {
            Node::Leaf(cells) => {
                rows.iter_mut()
                    .zip(cells.to_le_bytes())
                    .for_each(|(row, cells)| *row |= u32::from(cells) << x);
            }
            Node::Branch(level, quarters) => {
                let half = 1 << (level - 1);
                for (i, number) in
                    quarters.into_iter().enumerate().filter(|&(_, number)| number != 0)
                {
                    paint(
                        nodes,
                        nodes[number as usize - 1],
                        x + i % 2 * half,
                        &mut rows[i / 2 * half..],
                    );
                }
            }
        }
    }
    let mut rows = [0; leaf::SIDE];
    paint(nodes, node, corner, &mut rows[corner..]);
    leaf::from_rows(|y| rows[y])
}

type NodeVisitor<'a> = &'a mut dyn FnMut(Node) -> Result<(), ()>;

/// Numbers a tree's squares from the bottom up, and visits each new one as a [`Node`].
struct Lister<'a> {
    tree: &'a Tree,
    /// For each kind of square, each square's number in the list, or 0 if it is not listed yet.
    known: [Vec<u32>; 2],
    /// A cache that finds equal squares where the store does not: parts of leaves, and drafts.
    numbers: FxHashMap<Node, u32>,
    cache_bytes: u64,
    listed: u32,
    visit: NodeVisitor<'a>,
}

impl Lister<'_> {
    fn square(&mut self, square: Id, level: u32) -> Result<u32, ()> {
        let known = self.known[square.kind() as usize][square.index()];
        if square.is_empty() || known != 0 {
            return Ok(known);
        }
        let number = if level == LEAF {
            self.part(self.tree.store.leaf(square), LEAF, 0, 0)?
        } else {
            let quarters = self.tree.store.quarters(square);
            self.branch(level, |lister, i| lister.square(quarters[i], level - 1))?
        };
        self.known[square.kind() as usize][square.index()] = number;
        Ok(number)
    }

    fn part(&mut self, leaf: &Leaf, level: u32, x: usize, y: usize) -> Result<u32, ()> {
        if level > SMALL {
            let half = 1 << (level - 1);
            return self.branch(level, |lister, i| {
                lister.part(leaf, level - 1, x + i % 2 * half, y + i / 2 * half)
            });
        }
        let cells = std::array::from_fn(|line| (leaf::row(leaf, y + line) >> x) as u8);
        self.number(Node::Leaf(u64::from_le_bytes(cells)))
    }

    fn branch(
        &mut self,
        level: u32,
        quarter: impl Fn(&mut Self, usize) -> Result<u32, ()>,
    ) -> Result<u32, ()> {
        let quarters = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        self.number(Node::Branch(level as u16, quarters))
    }

    fn number(&mut self, node: Node) -> Result<u32, ()> {
        if matches!(node, Node::Leaf(0) | Node::Branch(_, [0, 0, 0, 0])) {
            return Ok(0);
        }
        let next = self.listed + 1;
        if node.level() < LEAF || self.tree.first_drafts.is_some() {
            if let Some(&number) = self.numbers.get(&node) {
                return Ok(number);
            }
            scratch::make_room(&mut self.numbers, self.cache_bytes);
            self.numbers.insert(node, next);
        }
        self.listed = next;
        (self.visit)(node).map(|()| next)
    }
}
