//! The layout for a tree that is smaller than its spans: blocks of a tree's nodes.

use bitlife_core::{Node, Tree};

use super::blocks::{self, Blocks};
use super::integrity::Seal;
use crate::error::Result;
use crate::parse::outline::{LEAF, Outline};
use crate::parse::parser::Parse;
use crate::write::output::Output;

/// A branch's level and four numbers. A leaf is shorter.
const NODE_BYTES: usize = 1 + 4 * 4;

pub(super) fn write(tree: &Tree, seal: &Seal, out: &mut Output<'_>) -> Result<()> {
    let mut blocks = Blocks::new(seal, out);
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

pub(super) fn read(Parse { input, canvas, .. }: &mut Parse<'_>, seal: &Seal) -> Result<Outline> {
    let mut outline = Outline::new(canvas.memory_limit());
    blocks::read(input, seal, |block| read_block(block, &mut outline))?;
    Ok(outline)
}

/// Gives `None` if the nodes do not fill the block exactly.
fn read_block(mut block: &[u8], outline: &mut Outline) -> Option<Result<()>> {
    while let Some(&level) = block.split_off_first() {
        let added = match u16::from(level) {
            ..LEAF => return None,
            LEAF => {
                outline.add_leaf(LEAF, u64::from_le_bytes(*block.split_off(..8)?.first_chunk()?))
            }
            _ => {
                let numbers = block.split_off(..16)?.as_chunks().0;
                outline.add_branch(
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
