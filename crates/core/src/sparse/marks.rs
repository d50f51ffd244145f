//! Sets of tiles.

use crate::bits;

/// The words of a group.
const GROUP: usize = 16;

/// A set of tile numbers. Emptying it costs little more than its size, however many tiles there are.
#[derive(Clone, Debug, Default)]
pub(super) struct Marks {
    words: Vec<u64>,
    /// Whether each group of words may hold a mark.
    groups: Vec<bool>,
}

/// Up to 64 marked tiles with consecutive numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub(super) word: usize,
    pub(super) tiles: u64,
}

impl Run {
    pub(super) fn numbers(self) -> impl Iterator<Item = usize> {
        bits::ones(self.tiles).map(move |bit| 64 * self.word + bit)
    }
}

/// Adds to a set.
pub(super) struct Pen<'a> {
    words: &'a mut [u64],
    groups: &'a mut [bool],
}

impl Pen<'_> {
    #[inline(always)]
    pub(super) fn add(&mut self, run: Run) {
        self.words[run.word] |= run.tiles;
        self.groups[run.word / GROUP] = true;
    }

    /// Without a branch, which would be a guess.
    #[inline(always)]
    pub(super) fn mark_if(&mut self, tile: usize, wanted: bool) {
        self.add(Run { word: tile / 64, tiles: u64::from(wanted) << (tile % 64) });
    }

    /// Unmarks tile 0, and says whether it was marked.
    #[inline(always)]
    pub(super) fn take_first(&mut self) -> bool {
        let marked = self.words[0] & 1 == 1;
        if marked {
            self.words[0] &= !1;
        }
        marked
    }
}

impl Marks {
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
    pub(super) fn pen(&mut self) -> Pen<'_> {
        Pen { words: &mut self.words, groups: &mut self.groups }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, run: Run) {
        self.pen().add(run);
    }

    pub(super) fn mark(&mut self, tile: usize) {
        self.pen().mark_if(tile, true);
    }

    pub(super) fn has(&self, tile: usize) -> bool {
        self.words[tile / 64] >> (tile % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn word(&self, word: usize) -> u64 {
        self.words[word]
    }

    /// Empties the set, in ascending order.
    #[inline]
    pub(super) fn drain(&mut self, mut take: impl FnMut(Run)) {
        for (group, marked) in self.groups.iter_mut().enumerate().filter(|(_, marked)| **marked) {
            *marked = false;
            for (word, tiles) in self.words.iter_mut().enumerate().skip(group * GROUP).take(GROUP) {
                if *tiles != 0 {
                    take(Run { word, tiles: std::mem::take(tiles) });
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
