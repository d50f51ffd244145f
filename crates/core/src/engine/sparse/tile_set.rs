//! Sets of tiles, such as those that are awake.
//!
//! A set has a bit for each tile's number, and a flag for each *group* of 16 words of those bits.
//! Emptying it looks only at the flagged groups, so a few awake tiles among millions cost little.

use std::ops::Range;

use crate::cells::bits;

/// The words of a group.
const GROUP: usize = 16;
pub(super) const GROUP_TILES: usize = 64 * GROUP;

/// A set of tile numbers.
#[derive(Clone, Debug, Default)]
pub(super) struct TileSet {
    words: Vec<u64>,
    /// Whether each group of words may hold a mark.
    groups: Vec<bool>,
}

/// One word of a set: bit `i` of `tiles` stands for tile `64 * word + i`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TileWord {
    pub(super) word: usize,
    pub(super) tiles: u64,
}

impl TileWord {
    pub(super) fn numbers(self) -> impl Iterator<Item = usize> {
        bits::ones(self.tiles).map(move |bit| 64 * self.word + bit)
    }
}

/// Adds to a set. It holds plain slices, whose addresses and lengths a hot loop keeps in registers.
pub(super) struct Marker<'a> {
    words: &'a mut [u64],
    groups: &'a mut [bool],
}

impl Marker<'_> {
    pub(super) fn reborrow(&mut self) -> Marker<'_> {
        Marker { words: self.words, groups: self.groups }
    }

    /// Takes off the first `tiles` tiles, which are whole groups or all. The rest are then numbered
    /// from 0.
    pub(super) fn split_off(&mut self, tiles: usize) -> Self {
        let words = self.words.split_off_mut(..tiles.div_ceil(64));
        let groups = self.groups.split_off_mut(..tiles.div_ceil(GROUP_TILES));
        Self { words: words.expect("the set has them"), groups: groups.expect("the set has them") }
    }

    /// Removes a range of tiles from the set, and lists the words in which it had any.
    pub(super) fn take<'a>(
        &mut self,
        tiles: Range<usize>,
        list: &'a mut Vec<TileWord>,
    ) -> &'a [TileWord] {
        let (first, last) = (tiles.start / 64, (tiles.end - 1) / 64);
        let before = self.words[first] & bits::low(tiles.start % 64);
        let after = self.words[last] & !bits::low(tiles.end - 64 * last);
        self.words[first] ^= before;
        self.words[last] ^= after;
        list.resize(list.len().max(last - first + 1), TileWord::default());
        let mut length = 0;
        for (word, tiles) in (first..).zip(&mut self.words[first..=last]) {
            list[length] = TileWord { word, tiles: *tiles };
            length += usize::from(std::mem::take(tiles) != 0);
        }
        self.words[first] |= before;
        self.words[last] |= after;
        &list[..length]
    }

    #[inline(always)]
    pub(super) fn add(&mut self, tile_word: TileWord) {
        self.words[tile_word.word] |= tile_word.tiles;
        self.groups[tile_word.word / GROUP] = true;
    }

    /// Adds the tile if that is wanted. It has no branch, since the processor could not predict one.
    #[inline(always)]
    pub(super) fn mark_if(&mut self, tile: usize, wanted: bool) {
        self.add(TileWord { word: tile / 64, tiles: u64::from(wanted) << (tile % 64) });
    }

    /// Unmarks tile 0, which stands for every tile that does not exist, and says whether it was marked.
    #[inline(always)]
    pub(super) fn take_first(&mut self) -> bool {
        let marked = self.words[0] & 1 == 1;
        if marked {
            self.words[0] &= !1;
        }
        marked
    }
}

impl TileSet {
    /// Makes room for this many tiles, and for no more.
    pub(super) fn fit(&mut self, tiles: usize) {
        let words = tiles.div_ceil(64);
        if words != self.words.len() {
            self.words.resize(words, 0);
            self.groups.resize(words.div_ceil(GROUP), false);
        }
    }

    /// For a loop that adds many marks.
    #[inline(always)]
    pub(super) fn marker(&mut self) -> Marker<'_> {
        Marker { words: &mut self.words, groups: &mut self.groups }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, tile_word: TileWord) {
        self.marker().add(tile_word);
    }

    /// Adds tile `first + i` for each bit `i` of `tiles`.
    pub(super) fn add_from(&mut self, first: i64, tiles: u64) {
        let wide = u128::from(tiles) << (first & 63);
        for (word, tiles) in (first >> 6..).zip([wide as u64, (wide >> 64) as u64]) {
            if tiles != 0 {
                self.add(TileWord { word: word as usize, tiles });
            }
        }
    }

    pub(super) fn mark(&mut self, tile: usize) {
        self.marker().mark_if(tile, true);
    }

    pub(super) fn has(&self, tile: usize) -> bool {
        self.words[tile / 64] >> (tile % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn word(&self, word: usize) -> u64 {
        self.words[word]
    }

    /// Empties the set, and hands over its words that are not zero in ascending order.
    #[inline]
    pub(super) fn drain(&mut self, mut take: impl FnMut(TileWord)) {
        for (group, marked) in self.groups.iter_mut().enumerate().filter(|(_, marked)| **marked) {
            *marked = false;
            for (word, tiles) in self.words.iter_mut().enumerate().skip(group * GROUP).take(GROUP) {
                if *tiles != 0 {
                    take(TileWord { word, tiles: std::mem::take(tiles) });
                }
            }
        }
    }

    /// Gives tile `old[n]` the number `n`.
    pub(super) fn renumber(&mut self, old: &[u32]) {
        let mut marks = Self::default();
        marks.fit(old.len());
        old.iter()
            .enumerate()
            .filter(|&(_, &old)| self.has(old as usize))
            .for_each(|(new, _)| marks.mark(new));
        *self = marks;
    }
}
