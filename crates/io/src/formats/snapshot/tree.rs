//! The layout for a tree that is smaller than its spans: blocks of a tree's nodes.

use bitlife_core::{Node, Tree};

use super::blocks::{self, BlockWriter};
use super::integrity::ChecksumSeed;
use crate::error::Result;
use crate::parse::node_list::{LEAF, NodeList};
use crate::parse::parser::Parser;
use crate::write::output::Output;

/// A branch's level and four numbers. A leaf is shorter.
const NODE_BYTES: usize = 1 + 4 * 4;

pub(super) fn write(tree: &Tree, seed: &ChecksumSeed, out: &mut Output<'_>) -> Result<()> {
    let mut blocks = BlockWriter::new(seed, out);
    tree.try_for_each_node(|node| -> Result<()> {
        blocks.make_room(NODE_BYTES)?;
        match node {
            Node::Leaf(cells) => {
                blocks.data.push(LEAF as u8);
                blocks.data.extend(cells.to_le_bytes());
            }
            Node::Branch(level, children) => {
                blocks.data.push(level as u8);
                blocks.data.extend(children.into_iter().flat_map(u32::to_le_bytes));
            }
            _ => unreachable!("a tree lists only leaves and branches"),
        }
        Ok(())
    })?;
    blocks.finish()
}

pub(super) fn read(
    Parser { input, canvas, .. }: &mut Parser<'_>,
    seed: &ChecksumSeed,
) -> Result<NodeList> {
    let mut nodes = NodeList::new(canvas.memory_limit());
    blocks::read(input, seed, |block| read_block(block, &mut nodes))?;
    Ok(nodes)
}

/// Gives `None` if the nodes do not fill the block exactly.
fn read_block(mut block: &[u8], nodes: &mut NodeList) -> Option<Result<()>> {
    while let Some(&level) = block.split_off_first() {
        let added = match u16::from(level) {
            ..LEAF => return None,
            LEAF => nodes.add_leaf(LEAF, u64::from_le_bytes(*block.split_off(..8)?.first_chunk()?)),
            _ => {
                let numbers = block.split_off(..16)?.as_chunks().0;
                nodes.add_branch(
                    level.into(),
                    std::array::from_fn(|i| u32::from_le_bytes(numbers[i])),
                )
            }
        };
        if added.is_err() {
            return Some(added);
        }
    }
    Some(Ok(()))
}
