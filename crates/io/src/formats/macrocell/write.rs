//! Writing a macrocell file. A source that is not a tree already is turned into one row by row:
//! each level keeps one row of unfinished nodes. A square whose rows would take too much memory is
//! built a quarter at a time.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use bitlife_core::Rect;

use crate::b0::write_b0;
use crate::comment::{Comment, write_tagged};
use crate::error::Result;
use crate::parse::node_list::LEAF;
use crate::write::output::Output;
use crate::write::scan::{for_each_tile_in, is_narrow};
use crate::write::source::{Source, scratch_memory, tree_of};

/// The table of written nodes is cleared at this size, or sooner under a memory limit. A square may
/// then be written twice, which is still valid. Soups, which fill the table, have few repeats
/// anyway.
const REMEMBERED_NODES: u64 = 900_000;

/// The peak memory per entry of that table, which is reached while the table doubles.
const ENTRY_BYTES: u64 = (size_of::<(NodeKey, u64)>() as u64 + 1) * 3 * 8 / 7;

pub(crate) fn write(source: &dyn Source, comments: &[Comment], out: &mut Output<'_>) -> Result<()> {
    writeln!(out, "[M2] (bitlife {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "#R {}{}", source.rule(), source.grid())?;
    if source.generation() != 0 {
        writeln!(out, "#G {}", source.generation())?;
    }
    write_b0(source.rule(), out)?;
    write_tagged(out, comments)?;
    if let Some(tree) = tree_of(source) {
        return tree.try_for_each_node(|node| match node {
            bitlife_core::Node::Leaf(cells) => write_leaf(out, cells.to_le_bytes()),
            bitlife_core::Node::Branch(level, children) => {
                write_branch(out, level, children.map(u64::from))
            }
            _ => unreachable!("a tree lists only leaves and branches"),
        });
    }
    let Some(live) = source.bounding_box() else { return Ok(()) };

    // The root's quarters are the four nodes around (0, 1), at the lowest level that covers all
    // cells.
    let edges = [live.x, live.right() - 1, live.y - 1, live.bottom() - 2];
    let reach = edges.into_iter().fold(0, |bits, edge| bits | edge.max(!edge));
    let quarter_level = ((64 - reach.leading_zeros()) as u16).max(LEAF);
    let remembered = REMEMBERED_NODES.min(scratch_memory(source) / 4 * 3 / ENTRY_BYTES) as usize;
    let mut builder = Builder {
        out,
        numbers: HashMap::new(),
        remembered,
        written: 0,
        unfinished: Vec::new(),
        quarters: [0; 4],
        first_quarter: [0; 2],
    };
    builder.square(source, live, quarter_level, [-1, -1]).map(drop)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NodeKey {
    Leaf([u8; 8]),
    Branch(u16, [u64; 4]),
}

/// Nodes of one level in one row, by their column.
#[derive(Clone, Default)]
struct Row {
    y: i64,
    nodes: BTreeMap<i64, [u64; 4]>,
}

struct Builder<'a, 'b> {
    out: &'a mut Output<'b>,
    numbers: HashMap<NodeKey, u64>,
    remembered: usize,
    written: u64,
    /// Entry `h` holds the parents of the nodes that are `h` levels above a leaf.
    unfinished: Vec<Row>,
    /// The quarters of the square that is being built from rows, and the place of the first.
    quarters: [u64; 4],
    first_quarter: [i64; 2],
}

impl Builder<'_, '_> {
    /// Writes the square whose quarters are of this `level`, and returns its number. `first` is the
    /// position of its north-west quarter, counted in quarters from (0, 1).
    fn square(
        &mut self,
        source: &dyn Source,
        live: Rect,
        level: u16,
        first: [i64; 2],
    ) -> Result<u64> {
        let clipped = |start: i128, from: i64, to: i64| {
            let [start, end] =
                [start, start + (2 << level)].map(|at| at.clamp(from.into(), to.into()));
            (start as i64, (end - start) as u64)
        };
        let (x, width) = clipped(i128::from(first[0]) << level, live.x, live.right());
        let (y, height) = clipped((i128::from(first[1]) << level) + 1, live.y, live.bottom());
        let (within, mut quarters) = (Rect::new(x, y, width, height), [0; 4]);
        if within.is_empty() {
            return Ok(0);
        }
        if is_narrow(source, within)? {
            quarters = self.quarters_from_rows(source, within, level, first)?;
        } else {
            for (quarter, i) in quarters.iter_mut().zip(0..) {
                let first = [first[0] + i % 2, first[1] + i / 2].map(|place| 2 * place);
                *quarter = self.square(source, live, level - 1, first)?;
            }
        }
        if quarters == [0; 4] { Ok(0) } else { self.number(NodeKey::Branch(level + 1, quarters)) }
    }

    fn quarters_from_rows(
        &mut self,
        source: &dyn Source,
        within: Rect,
        level: u16,
        first: [i64; 2],
    ) -> Result<[u64; 4]> {
        self.unfinished = vec![Row::default(); usize::from(level - LEAF)];
        self.first_quarter = first;
        for_each_tile_in::<8>(source, within, (0, 1), |column, band, rows| {
            for byte in 0..8 {
                let leaf = rows.map(|row| (row >> (8 * byte)) as u8);
                if leaf != [0; 8] {
                    let number = self.number(NodeKey::Leaf(leaf))?;
                    self.place(0, 8 * column + byte, band, number)?;
                }
            }
            Ok(())
        })?;
        (0..self.unfinished.len()).try_for_each(|height| self.finish_row(height))?;
        Ok(std::mem::take(&mut self.quarters))
    }

    /// Gives a finished node to its parent. Its coordinates are in units of its own side.
    fn place(&mut self, height: usize, x: i64, y: i64, number: u64) -> Result<()> {
        let Some(parents) = self.unfinished.get(height) else {
            let [left, top] = self.first_quarter;
            self.quarters[(2 * (y - top) + x - left) as usize] = number;
            return Ok(());
        };
        if parents.y != y >> 1 {
            self.finish_row(height)?;
        }
        let parents = &mut self.unfinished[height];
        parents.y = y >> 1;
        parents.nodes.entry(x >> 1).or_default()[(2 * (y & 1) + (x & 1)) as usize] = number;
        Ok(())
    }

    fn finish_row(&mut self, height: usize) -> Result<()> {
        let Row { y, nodes } = std::mem::take(&mut self.unfinished[height]);
        nodes.into_iter().try_for_each(|(x, children)| {
            let number = self.number(NodeKey::Branch(LEAF + 1 + height as u16, children))?;
            self.place(height + 1, x, y, number)
        })
    }

    /// The node's number, after writing it if it is new.
    fn number(&mut self, node: NodeKey) -> Result<u64> {
        if self.numbers.len() >= self.remembered {
            self.numbers.clear();
        }
        self.numbers.try_reserve(1).map_err(std::io::Error::from)?;
        let number = *self.numbers.entry(node).or_insert(self.written + 1);
        if number > self.written {
            self.written = number;
            match node {
                NodeKey::Branch(level, children) => write_branch(self.out, level, children)?,
                NodeKey::Leaf(rows) => write_leaf(self.out, rows)?,
            }
        }
        Ok(number)
    }
}

fn write_branch(out: &mut Output<'_>, level: u16, [nw, ne, sw, se]: [u64; 4]) -> Result<()> {
    Ok(writeln!(out, "{level} {nw} {ne} {sw} {se}")?)
}

fn write_leaf(out: &mut Output<'_>, rows: [u8; 8]) -> Result<()> {
    let height = 8 - rows.iter().rev().take_while(|&&row| row == 0).count();
    for &row in &rows[..height] {
        let width = 8 - row.leading_zeros() as usize;
        let space = out.spare::<9>()?;
        *space = std::array::from_fn(|x| b".*"[usize::from(row) >> x & 1]);
        space[width] = b'$';
        out.advance(width + 1);
    }
    Ok(out.write_all(b"\n")?)
}
