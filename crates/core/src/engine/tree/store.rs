//! Each distinct square once, the memos, and the memory that they take.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::access::Access;
use super::buckets::{Buckets, Entry, Value};
use super::leaf::{self, Leaf};
use super::quad::{Id, Quad, Sort};
use super::scratch::NOTE_BYTES;
use super::table::{ENTRY_BYTES, Table};
use crate::cells::words::Words;
use crate::executor::Pool;
use crate::{Error, simd};

/// The squares of one sort. The first is the empty one.
pub(super) struct Shelf {
    pub(super) sort: Sort,
    pub(super) words: Words,
    /// The numbers that were given out. The index has room for them all.
    pub(super) len: usize,
    /// From a node's quarters, or a leaf's [key](leaf::key), to its number.
    pub(super) index: Table,
}

impl Shelf {
    fn new(sort: Sort) -> Result<Self, Error> {
        let mut shelf = Self { sort, words: Words::default(), len: 1, index: Table::new(1)? };
        shelf.words.resize(shelf.width())?;
        Ok(shelf)
    }

    /// The words of a square.
    pub(super) fn width(&self) -> usize {
        if self.sort == Sort::Leaf { leaf::WORDS } else { 2 }
    }

    pub(super) fn capacity(&self) -> usize {
        self.words.len() / self.width()
    }

    /// A square's memory outside the index, with a walk's note about it.
    fn square_bytes(&self) -> u64 {
        8 * self.width() as u64 + NOTE_BYTES[self.sort as usize]
    }

    fn bytes(&self) -> u64 {
        self.capacity() as u64 * self.square_bytes() + self.index.bytes()
    }

    /// A number for a new square, in room that was reserved.
    pub(super) fn issue(&mut self) -> Id {
        self.len += 1;
        Id::new(self.sort, self.len - 1)
    }
}

/// How far a quad is to advance. Each has a memo.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Lapse {
    /// As far as it decides its middle: a quarter of its side.
    #[default]
    Full,
    /// By the leap's length, modulo that.
    Part,
    /// Not at all.
    Still,
}

/// From four squares to their middle, later.
#[derive(Default)]
pub(super) struct Memo {
    pub(super) table: Table,
    pub(super) len: usize,
}

/// The memos of the three [`Lapse`]s, and then the [`Lapse::Part`] of the leap before.
pub(super) const MEMOS: usize = 4;

/// So many more squares of each sort, and entries in each memo.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Room {
    pub(super) squares: [usize; 2],
    pub(super) entries: [usize; MEMOS],
}

impl Room {
    pub(super) fn for_squares(squares: [usize; 2]) -> Self {
        Self { squares, ..Self::default() }
    }
}

pub(super) struct Store {
    /// For each [`Sort`].
    pub(super) shelves: [Shelf; 2],
    pub(super) memos: [Memo; MEMOS],
    /// Whether the shelves have their indexes, which a collection drops.
    pub(super) indexed: bool,
}

impl Store {
    pub(super) fn new() -> Result<Self, Error> {
        let shelves = [Shelf::new(Sort::Node)?, Shelf::new(Sort::Leaf)?];
        Ok(Self { shelves, memos: Default::default(), indexed: true })
    }

    pub(super) fn shelf(&self, sort: Sort) -> &Shelf {
        &self.shelves[sort as usize]
    }

    pub(super) fn quarters(&self, node: Id) -> [Id; 4] {
        self.quad(node).ids()
    }

    pub(super) fn quad(&self, node: Id) -> Quad {
        Quad(self.shelf(Sort::Node).words.as_chunks().0[node.index()])
    }

    pub(super) fn set_quad(&mut self, node: Id, quad: Quad) {
        self.shelves[Sort::Node as usize].words.as_chunks_mut().0[node.index()] = quad.0;
    }

    pub(super) fn leaf(&self, leaf: Id) -> &Leaf {
        &self.shelf(Sort::Leaf).words.as_chunks().0[leaf.index()]
    }

    pub(super) fn leaf_mut(&mut self, leaf: Id) -> &mut Leaf {
        &mut self.shelves[Sort::Leaf as usize].words.as_chunks_mut().0[leaf.index()]
    }

    /// The memory that is allocated, or kept for notes.
    pub(super) fn bytes(&self) -> u64 {
        let memos = self.memos.iter().map(|memo| memo.table.bytes());
        self.shelves.iter().map(Shelf::bytes).chain(memos).sum()
    }

    /// The squares and entries that there are.
    pub(super) fn filled(&self) -> Room {
        Room {
            squares: self.shelves.each_ref().map(|shelf| shelf.len),
            entries: self.memos.each_ref().map(|memo| memo.len),
        }
    }

    /// The memory that so many squares and entries take, with none to spare.
    pub(super) fn bytes_for(&self, room: Room) -> u64 {
        let shelves = self.shelves.iter().zip(room.squares);
        let squares = shelves.map(|(shelf, n)| n as u64 * (shelf.square_bytes() + ENTRY_BYTES));
        squares.sum::<u64>() + room.entries.iter().sum::<usize>() as u64 * ENTRY_BYTES
    }

    /// Makes room without ever taking more than `budget` bytes.
    pub(super) fn reserve(&mut self, room: Room, budget: u64, pool: &Pool) -> Result<(), Error> {
        if !self.indexed {
            self.rebuild(Room::default(), pool)?;
        }
        for (sort, more) in room.squares.into_iter().enumerate() {
            let shelf = &self.shelves[sort];
            let (wanted, capacity) = (shelf.len + more, shelf.capacity());
            if wanted > Id::MOST {
                return Err(Error::Allocation { needed: self.bytes().saturating_mul(2) });
            }
            if wanted > capacity {
                // The squares grow in place, and so by small steps.
                let more = [wanted, wanted + wanted / 4].map(|len| len - capacity);
                let words =
                    (capacity + self.afford(more, shelf.square_bytes(), budget)?) * shelf.width();
                self.shelves[sort].words.resize(words)?;
            }
            if let Some(larger) = self.larger(&self.shelves[sort].index, wanted, budget)? {
                self.shelves[sort].index.resize(larger, pool)?;
            }
        }
        for (lapse, more) in room.entries.into_iter().enumerate() {
            let memo = &self.memos[lapse];
            if let Some(larger) = self.larger(&memo.table, memo.len + more, budget)? {
                self.memos[lapse].table.resize(larger, pool)?;
            }
        }
        Ok(())
    }

    /// The capacity to give a table that is too small for `wanted` entries.
    #[inline]
    fn larger(&self, table: &Table, wanted: usize, budget: u64) -> Result<Option<usize>, Error> {
        let capacity = table.capacity();
        if wanted <= capacity {
            return Ok(None);
        }
        let sizes = [capacity + capacity / 4, 2 * capacity].map(|size| size.max(wanted + 1));
        self.afford(sizes, ENTRY_BYTES, budget).map(|n| Some(n & !1))
    }

    /// As many items as the budget has room for, from `least` to `most`. Beyond the least, they
    /// leave half of that room to others.
    fn afford(&self, [least, most]: [usize; 2], bytes: u64, budget: u64) -> Result<usize, Error> {
        Error::check_memory(self.bytes() + least as u64 * bytes, budget)?;
        let affordable = (budget - self.bytes()) / bytes;
        Ok((affordable / 2).clamp(least as u64, most as u64) as usize)
    }

    /// The node with these quarters. There must be room for one.
    pub(super) fn join(&mut self, quad: Quad) -> Id {
        self.issue_if_new(Sort::Node, |squares, fresh| squares.join(quad, fresh))
    }

    /// The leaf with these cells. There must be room for one.
    pub(super) fn intern(&mut self, leaf: &Leaf) -> Id {
        self.issue_if_new(Sort::Leaf, |squares, fresh| squares.intern(leaf, leaf::key(leaf), fresh))
    }

    fn issue_if_new(&mut self, sort: Sort, find: impl FnOnce(Squares<'_>, Id) -> Id) -> Id {
        let fresh = Id::new(sort, self.shelf(sort).len);
        let found = find(self.share(Access::Alone).0, fresh);
        self.shelves[sort as usize].len += usize::from(found == fresh);
        found
    }

    /// The squares and the memos, for any number of threads.
    pub(super) fn share(&mut self, access: Access) -> (Squares<'_>, [Buckets<'_>; MEMOS]) {
        let [nodes, leaves] = &mut self.shelves;
        let squares = Squares {
            nodes: nodes.words.share(),
            leaves: leaves.words.share(),
            node_index: nodes.index.buckets(),
            leaf_index: leaves.index.buckets(),
            access,
        };
        (squares, self.memos.each_mut().map(|memo| memo.table.buckets()))
    }
}

/// The squares, as threads share them.
#[derive(Clone, Copy)]
pub(super) struct Squares<'a> {
    nodes: &'a [[AtomicU64; 2]],
    leaves: &'a [[AtomicU64; leaf::WORDS]],
    pub(super) node_index: Buckets<'a>,
    pub(super) leaf_index: Buckets<'a>,
    pub(super) access: Access,
}

impl Squares<'_> {
    #[inline(always)]
    pub(super) fn quad(&self, node: Id) -> Quad {
        let [north, south] = &self.nodes[node.index()];
        Quad([north.load(Relaxed), south.load(Relaxed)])
    }

    #[inline(always)]
    pub(super) fn leaf(&self, leaf: Id) -> impl Fn(usize) -> u64 {
        let words = &self.leaves[leaf.index()];
        |j| words[j].load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn prefetch_node(&self, node: Id) {
        simd::prefetch_close(self.nodes.as_ptr().wrapping_add(node.index()));
    }

    #[inline(always)]
    pub(super) fn prefetch_leaf(&self, leaf: Id) {
        let words = self.leaves.as_ptr().wrapping_add(leaf.index()).cast::<u64>();
        simd::prefetch_close(words);
        simd::prefetch_close(words.wrapping_add(leaf::WORDS / 2));
    }

    /// The node with these quarters, which gets the number `fresh` if it is new.
    #[inline(always)]
    pub(super) fn join(&self, quad: Quad, fresh: Id) -> Id {
        if quad.is_empty() {
            return Id::EMPTY;
        }
        match self.node_index.entry(self.node_index.home(quad), quad, self.access) {
            Entry::Found(_, value) => value.square_unchecked(),
            Entry::Claimed(claim) => {
                let words = &self.nodes[fresh.index()];
                (0..2).for_each(|half| words[half].store(quad.0[half], Relaxed));
                claim.publish(Value::of(fresh));
                fresh
            }
        }
    }

    /// The leaf with these cells and this [key](leaf::key), which gets the number `fresh` if it is new.
    #[inline(always)]
    pub(super) fn intern(&self, leaf: &Leaf, mut key: Quad, fresh: Id) -> Id {
        if leaf.iter().fold(0, |any, word| any | word) == 0 {
            return Id::EMPTY;
        }
        loop {
            match self.leaf_index.entry(self.leaf_index.home(key), key, self.access) {
                Entry::Found(_, value) => {
                    let found = self.leaf(value.square_unchecked());
                    if (0..leaf::WORDS).fold(0, |any, j| any | found(j) ^ leaf[j]) == 0 {
                        return value.square_unchecked();
                    }
                    key = leaf::next_key(key);
                }
                Entry::Claimed(claim) => {
                    let words = &self.leaves[fresh.index()];
                    (0..leaf::WORDS).for_each(|j| words[j].store(leaf[j], Relaxed));
                    claim.publish(Value::of(fresh));
                    return fresh;
                }
            }
        }
    }
}
