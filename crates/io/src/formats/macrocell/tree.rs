//! A macrocell tree in memory, which knows its expanded size before it is expanded.

use super::LEAF;
use crate::read::canvas::{Area, Canvas};
use crate::{Error, Result};

/// The level of a square whose rows are one word each.
const TILE: u16 = 6;

/// A square of this level at the root's centre covers the whole plane.
const PLANE: u16 = 64;

const QUADRANTS: [(u8, u8); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

pub(super) struct Tree {
    /// Node 0 is the empty square of any level.
    nodes: Vec<Node>,
    memory_limit: u64,
}

/// The counts stop at `u64::MAX`.
#[derive(Clone, Copy, Default)]
struct Node {
    level: u16,
    /// Above the level of a leaf.
    children: [u32; 4],
    /// Up to the level of a leaf, the population is that of these cells.
    cells: u64,
    population: u64,
    /// Up to the level of a tile, bit `n` is set if rows `16 n..16 (n + 1)` hold a live cell.
    live_strips: u8,
    /// The strips of 64 × 16 cells that hold a live cell.
    strips: u64,
}

impl Tree {
    pub(super) fn new(memory_limit: u64) -> Self {
        Self { nodes: vec![Node::default()], memory_limit }
    }

    pub(super) fn add_leaf(&mut self, level: u16, cells: u64) -> Result<()> {
        let population = u64::from(cells.count_ones());
        let (live_strips, strips) = (u8::from(cells != 0), population.min(1));
        self.push(Node { level, children: [0; 4], cells, population, live_strips, strips })
    }

    pub(super) fn add_branch(&mut self, level: u16, children: [u32; 4]) -> Result<()> {
        let mut node = Node { level, children, ..Node::default() };
        for (number, (east, south)) in children.into_iter().zip(QUADRANTS) {
            let child = self.nodes.get(number as usize).ok_or_else(|| {
                Error::malformed(format!("node {number} is used before it is defined"))
            })?;
            if number != 0 && child.level != level - 1 {
                return Err(Error::malformed(format!(
                    "node {number} has level {}, so it is no quarter of level {level}",
                    child.level
                )));
            }
            if level <= LEAF {
                node.cells |= child.cells << ((8 * south + east) << (level - 1));
            }
            node.population = node.population.saturating_add(child.population);
            node.strips = node.strips.saturating_add(child.strips);
            if level <= TILE {
                node.live_strips |= child.live_strips << ((south << (level - 1)) / 16);
            }
        }
        if level <= TILE {
            node.strips = node.live_strips.count_ones().into();
        }
        self.push(node)
    }

    fn push(&mut self, node: Node) -> Result<()> {
        let most = (self.memory_limit / size_of::<Node>() as u64).min(u32::MAX.into());
        if self.nodes.len() as u64 > most || self.nodes.try_reserve(1).is_err() {
            let nodes = self.nodes.len();
            return Err(Error::limit(format!("a tree of {nodes} nodes is over the memory limit")));
        }
        self.nodes.push(node);
        Ok(())
    }

    /// Draws the last node, centred on (0, 0).
    pub(super) fn expand(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        let [_, others @ .., root] = &self.nodes[..] else { return Ok(()) };
        if others.iter().any(|node| node.level >= root.level) {
            return Err(Error::truncated("its last node is not the root of all the others"));
        }
        canvas.expect_strips(root.strips)?;
        let root = self.centre(*root, canvas)?;
        let corner = -(1 << (root.level - 1));
        self.draw(&root, corner, corner, canvas)
    }

    /// The middle of a root that is larger than the plane.
    fn centre(&self, mut root: Node, canvas: &mut Canvas<'_>) -> Result<Node> {
        while root.level > PLANE {
            for quadrant in 0..4 {
                let grandchildren = self.nodes[root.children[quadrant] as usize].children;
                root.children[quadrant] = grandchildren[3 - quadrant];
                for (_, outer) in
                    grandchildren.iter().enumerate().filter(|(q, _)| *q != 3 - quadrant)
                {
                    let population = self.nodes[*outer as usize].population;
                    if population > 0 && !canvas.drops(&square(1 << PLANE, 0, 0), population) {
                        return Err(bitlife_core::Error::CoordinateLimit.into());
                    }
                }
            }
            root.level -= 1;
        }
        Ok(root)
    }

    fn draw(&self, node: &Node, x: i128, y: i128, canvas: &mut Canvas<'_>) -> Result<()> {
        if node.population == 0 || canvas.drops(&square(x, y, node.level), node.population) {
            return Ok(());
        }
        if node.level <= TILE {
            let mut rows = [0; 64];
            self.paint(node, 0, &mut rows);
            return (y..).zip(rows).try_for_each(|(y, row)| canvas.put(x, y, &[row]));
        }
        let half = 1 << (node.level - 1);
        for (child, (east, south)) in node.children.into_iter().zip(QUADRANTS) {
            let (x, y) = (x + half * i128::from(east), y + half * i128::from(south));
            self.draw(&self.nodes[child as usize], x, y, canvas)?;
        }
        Ok(())
    }

    /// Paints a node no larger than a tile from column `x` of the first of `rows`.
    fn paint(&self, node: &Node, x: usize, rows: &mut [u64]) {
        if node.level <= LEAF {
            let cells = node.cells.to_le_bytes();
            rows.iter_mut().zip(cells).for_each(|(row, cells)| *row |= u64::from(cells) << x);
            return;
        }
        let half = 1 << (node.level - 1);
        for (child, (east, south)) in node.children.into_iter().zip(QUADRANTS) {
            let rows = &mut rows[half * usize::from(south)..];
            self.paint(&self.nodes[child as usize], x + half * usize::from(east), rows);
        }
    }
}

fn square(x: i128, y: i128, level: u16) -> Area {
    Area { columns: x..x + (1 << level), rows: y..y + (1 << level) }
}
