//! A quadtree as the list of nodes in a file. It goes to HashLife as it is if possible, and is
//! otherwise expanded into cells.

use bitlife_core::Node;

use super::canvas::{Area, Canvas};
use super::placement::Anchor;
use crate::error::{Error, Result};
use crate::limits::TREE_DEPTH;

/// The level of a leaf, which is 8 × 8 cells: one `u64` with cell (x, y) in bit `8 y + x`.
pub(crate) const LEAF: u16 = 3;

/// The level of a square whose rows are one word each.
const WORD_LEVEL: u16 = 6;

/// A square of this level at the root's centre covers the whole plane.
const PLANE: u16 = 64;

const QUADRANTS: [(u8, u8); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

/// The memory for each node in the list.
const NODE_BYTES: u64 = (size_of::<Node>() + size_of::<u16>()) as u64;
/// The further memory for each node when the tree is expanded.
const SIZE_BYTES: u64 = size_of::<NodeSize>() as u64;

pub(crate) struct NodeList {
    /// Files number these from 1. A square smaller than 8 × 8 is stored in the top left of a leaf.
    nodes: Vec<Node>,
    levels: Vec<u16>,
    memory_limit: u64,
}

impl NodeList {
    pub(crate) fn new(memory_limit: u64) -> Self {
        Self { nodes: Vec::new(), levels: Vec::new(), memory_limit }
    }

    pub(crate) fn add_leaf(&mut self, level: u16, cells: u64) -> Result<()> {
        self.push(level, Node::Leaf(cells))
    }

    pub(crate) fn add_branch(&mut self, level: u64, children: [u32; 4]) -> Result<()> {
        let Ok(level @ ..=TREE_DEPTH) = u16::try_from(level) else {
            return Err(Error::limit(format!(
                "the level {level} is over the limit of {TREE_DEPTH}"
            )));
        };
        let mut cells = 0;
        for (number, (east, south)) in children.into_iter().zip(QUADRANTS) {
            let Some(index) = (number as usize).checked_sub(1) else { continue };
            let &child_level = self.levels.get(index).ok_or_else(|| {
                Error::malformed(format!("node {number} is used before it is defined"))
            })?;
            if child_level + 1 != level {
                return Err(Error::malformed(format!(
                    "node {number} has level {child_level}, so it cannot be a quarter of level {level}"
                )));
            }
            if let (Node::Leaf(child), ..=LEAF) = (self.nodes[index], level) {
                cells |= child << ((8 * south + east) << child_level);
            }
        }
        self.push(
            level,
            if level <= LEAF { Node::Leaf(cells) } else { Node::Branch(level, children) },
        )
    }

    fn push(&mut self, level: u16, node: Node) -> Result<()> {
        let (nodes, most) =
            (self.nodes.len() + 1, (self.memory_limit / NODE_BYTES).min(u32::MAX.into()));
        if nodes as u64 > most || self.nodes.try_reserve(1).and(self.levels.try_reserve(1)).is_err()
        {
            return Err(over_the_limit(nodes));
        }
        self.nodes.push(node);
        self.levels.push(level);
        Ok(())
    }

    /// Puts the root, which is the last node, on the canvas with its south-east quarter at (0, 1).
    /// While it does, the list counts against the universe's memory limit.
    pub(crate) fn draw(mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        self.nodes.shrink_to_fit();
        self.levels.shrink_to_fit();
        canvas.declared.anchor = Anchor::At(0, 1);
        canvas.start()?;
        let Some((&level, others)) = self.levels.split_last() else { return Ok(()) };
        if others.iter().any(|&other| other >= level) {
            return Err(Error::truncated("its last node is not the root of all the others"));
        }
        let nodes = self.nodes.len() as u64;
        let tree_error = match level > WORD_LEVEL {
            true => match canvas
                .with_memory_reserved(nodes * NODE_BYTES, |canvas| canvas.adopt_tree(&self.nodes))
            {
                Ok(true) => return Ok(()),
                adopted => adopted.err(),
            },
            false => None,
        };
        // Expand the tree even if HashLife refused it. Its cells may take less memory as tiles, and
        // a pattern beyond the coordinate limits may fit once it is centred.
        let held = nodes * (NODE_BYTES + SIZE_BYTES);
        if held > self.memory_limit {
            return Err(tree_error.unwrap_or_else(|| over_the_limit(self.nodes.len())));
        }
        canvas.with_memory_reserved(held, |canvas| {
            let expansion = Expansion::measure(&self.nodes)?;
            canvas
                .check_tiles_fit(expansion.sizes[self.nodes.len()].tiles)
                .map_err(|error| tree_error.unwrap_or(error))?;
            expansion.draw_root(level, canvas)
        })
    }
}

fn over_the_limit(nodes: usize) -> Error {
    Error::limit(format!("a tree of {nodes} nodes is over the memory limit"))
}

/// What a node expands to. The counts stop at `u64::MAX`.
#[derive(Clone, Copy, Default)]
struct NodeSize {
    population: u64,
    /// Up to [`WORD_LEVEL`], bit `n` is set if rows `16 n..16 (n + 1)` hold a live cell.
    live_tiles: u8,
    /// The tiles of 64 × 16 cells that hold a live cell.
    tiles: u64,
}

/// A tree whose expanded size is known before it is expanded.
struct Expansion<'a> {
    nodes: &'a [Node],
    /// Indexed by node number. Entry 0 is the empty node.
    sizes: Vec<NodeSize>,
}

impl<'a> Expansion<'a> {
    fn measure(nodes: &'a [Node]) -> Result<Self> {
        let mut sizes = vec![NodeSize::default()];
        sizes.try_reserve_exact(nodes.len()).map_err(std::io::Error::from)?;
        for &node in nodes {
            let mut size = NodeSize::default();
            if let Node::Leaf(cells) = node {
                let population = u64::from(cells.count_ones());
                size = NodeSize {
                    population,
                    live_tiles: u8::from(cells != 0),
                    tiles: population.min(1),
                };
            } else if let Node::Branch(level, children) = node {
                for (number, (_, south)) in children.into_iter().zip(QUADRANTS) {
                    let child = sizes[number as usize];
                    size.population = size.population.saturating_add(child.population);
                    size.tiles = size.tiles.saturating_add(child.tiles);
                    if level <= WORD_LEVEL {
                        size.live_tiles |= child.live_tiles << ((south << (level - 1)) / 16);
                    }
                }
                if level <= WORD_LEVEL {
                    size.tiles = size.live_tiles.count_ones().into();
                }
            }
            sizes.push(size);
        }
        Ok(Self { nodes, sizes })
    }

    fn node(&self, number: u32) -> Node {
        (number as usize).checked_sub(1).map_or(Node::Leaf(0), |index| self.nodes[index])
    }

    fn children(&self, number: u32) -> [u32; 4] {
        if let Node::Branch(_, children) = self.node(number) { children } else { [0; 4] }
    }

    fn draw_root(&self, level: u16, canvas: &mut Canvas<'_>) -> Result<()> {
        let root = self.nodes.len() as u32;
        if level <= PLANE {
            let corner = -(1 << (level - 1));
            return self.draw(root, level, corner, corner, canvas);
        }
        // The root is larger than the plane, so descend to its middle. Live cells outside that are
        // clipped, or are an error.
        let mut middle = self.children(root);
        for _ in PLANE..level {
            for (quadrant, square) in middle.iter_mut().enumerate() {
                let children = self.children(*square);
                *square = children[3 - quadrant];
                for (_, outer) in children.iter().enumerate().filter(|(q, _)| *q != 3 - quadrant) {
                    let population = self.sizes[*outer as usize].population;
                    if population > 0 && !canvas.clips_all_of(&area(1 << PLANE, 0, 0), population) {
                        return Err(bitlife_core::Error::CoordinateLimit.into());
                    }
                }
            }
        }
        let corner = -(1 << (PLANE - 1));
        self.draw_children(middle, PLANE, corner, corner, canvas)
    }

    fn draw(
        &self,
        number: u32,
        level: u16,
        x: i128,
        y: i128,
        canvas: &mut Canvas<'_>,
    ) -> Result<()> {
        let population = self.sizes[number as usize].population;
        if population == 0 || canvas.clips_all_of(&area(x, y, level), population) {
            return Ok(());
        }
        if level > WORD_LEVEL {
            return self.draw_children(self.children(number), level, x, y, canvas);
        }
        let mut rows = [0; 64];
        self.paint(number, 0, &mut rows);
        (y..).zip(rows).try_for_each(|(y, row)| canvas.put(x, y, &[row]))
    }

    fn draw_children(
        &self,
        children: [u32; 4],
        level: u16,
        x: i128,
        y: i128,
        canvas: &mut Canvas<'_>,
    ) -> Result<()> {
        let half = 1 << (level - 1);
        children.into_iter().zip(QUADRANTS).try_for_each(|(child, (east, south))| {
            self.draw(
                child,
                level - 1,
                x + half * i128::from(east),
                y + half * i128::from(south),
                canvas,
            )
        })
    }

    /// Paints a node of at most [`WORD_LEVEL`] from column `x` of the first of `rows`.
    fn paint(&self, number: u32, x: usize, rows: &mut [u64]) {
        if let Node::Leaf(cells) = self.node(number) {
            rows.iter_mut()
                .zip(cells.to_le_bytes())
                .for_each(|(row, cells)| *row |= u64::from(cells) << x);
        } else if let Node::Branch(level, children) = self.node(number) {
            let half = 1 << (level - 1);
            for (child, (east, south)) in children.into_iter().zip(QUADRANTS) {
                self.paint(
                    child,
                    x + half * usize::from(east),
                    &mut rows[half * usize::from(south)..],
                );
            }
        }
    }
}

fn area(x: i128, y: i128, level: u16) -> Area {
    Area { columns: x..x + (1 << level), rows: y..y + (1 << level) }
}
