//! How much of a pattern's activity is new, which is what HashLife would have to compute.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Plane;
use super::tile::ROWS;
use super::tile_set::TileWord;

/// The most tiles that are looked at, and the most fingerprints that are remembered.
const MOST_TILES: usize = 1 << 15;
const MOST_FINGERPRINTS: usize = 1 << 17;

/// A small pattern remembers this many fingerprints for each of its tiles.
const FINGERPRINTS_PER_TILE: usize = 32;

impl Plane {
    /// Of the tiles with life that the next step will visit, the share whose cells were seen neither
    /// in another of them nor in an earlier call.
    pub(crate) fn novelty(&mut self) -> f64 {
        let wanted = (FINGERPRINTS_PER_TILE * self.store.len()).min(MOST_FINGERPRINTS);
        if self.fingerprints.len() < wanted {
            self.fingerprints = vec![0; (4 * wanted).min(MOST_FINGERPRINTS)];
        }
        let awake = |word| self.pending.woken.word(word) | self.edited[0].word(word);
        let words =
            (0..self.store.len().div_ceil(64)).map(|word| TileWord { word, tiles: awake(word) });
        let buffers = words.flat_map(TileWord::numbers).map(|it| self.store.buffer(self.phase, it));
        let (mut new, mut all) = (1, 1);
        for buffer in buffers.filter(|&buffer| *buffer != [0; ROWS]).take(MOST_TILES) {
            let hash = FxBuildHasher.hash_one(buffer);
            let slot = (hash >> 16) as usize % self.fingerprints.len();
            let known = std::mem::replace(&mut self.fingerprints[slot], hash as u16);
            (new, all) = (new + u32::from(known != hash as u16), all + 1);
        }
        f64::from(new) / f64::from(all)
    }
}
