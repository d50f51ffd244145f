//! `--digest`: whether a huge tree's digest is worth its time.

use bitlife_io::Source;

/// The digest of a tree with this many occupied tiles takes about a tenth of a second.
const MOST_TILES: u128 = 1 << 20;

#[derive(Debug, Clone, Copy, clap::Args)]
pub(crate) struct DigestArgs {
    /// Report the digest even of a tree with over 1,048,576 occupied tiles of 64x16 cells
    #[arg(long)]
    digest: bool,
}

impl DigestArgs {
    pub(crate) fn wants(self, board: &dyn Source) -> bool {
        let tree = board.as_universe().and_then(|universe| universe.as_tree());
        self.digest || tree.is_none_or(|tree| tree.tiles() <= MOST_TILES)
    }
}
