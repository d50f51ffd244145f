//! The store: each distinct square once, and the memos. Both are in hash [`table`]s, whose
//! [`buckets`] many threads can fill at once.

pub(super) mod access;
pub(super) mod buckets;
pub(super) mod recency;
pub(super) mod sync;
pub(super) mod table;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::cells::words::Words;
use crate::engine::tree::leaf::{self, Leaf};
use crate::engine::tree::quad::{Id, NodeKind, Quad};
use crate::executor::Pool;
use crate::{Error, simd};
use access::Access;
use buckets::{Buckets, Entry, Record, SLOTS, Value};
use table::{ENTRY_BYTES, Table};

/// The bytes that each square of each [`NodeKind`] sets aside for a walk: an inner node's sum, and
/// a leaf's number in a list of nodes.
pub(crate) const SCRATCH_BYTES: [u64; 2] = [8, 4];

/// The squares of one kind, indexed by their numbers. The first is the empty square.
pub(crate) struct Arena {
    pub(crate) kind: NodeKind,
    pub(crate) words: Words,
    /// The count of numbers that have been allocated. The index has room for them all.
    pub(crate) len: usize,
    /// From a node's quarters, or a leaf's [key](leaf::key), to its number.
    pub(crate) index: Table,
}

impl Arena {
    fn new(kind: NodeKind) -> Result<Self, Error> {
        let mut arena = Self { kind, words: Words::default(), len: 1, index: Table::new(1)? };
        arena.words.resize(arena.width())?;
        Ok(arena)
    }

    /// The number of words in one square.
    pub(crate) fn width(&self) -> usize {
        if self.kind == NodeKind::Leaf { leaf::WORDS } else { 2 }
    }

    pub(crate) fn capacity(&self) -> usize {
        self.words.len() / self.width()
    }

    /// The bytes of one square, including its scratch bytes but not its entry in the index.
    fn square_bytes(&self) -> u64 {
        8 * self.width() as u64 + SCRATCH_BYTES[self.kind as usize]
    }

    fn bytes(&self) -> u64 {
        self.capacity() as u64 * self.square_bytes() + self.index.bytes()
    }

    /// Allocates a number for a new square. Room for it must have been reserved.
    pub(crate) fn allocate(&mut self) -> Id {
        self.len += 1;
        Id::new(self.kind, self.len - 1)
    }
}

/// By how many generations a job advances the middle of its quad. Each variant has its own memo.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Advance {
    /// As many as the quad determines: a quarter of its side.
    #[default]
    Full,
    /// The jump's length, modulo a quarter of the quad's side.
    Partial,
    /// None: the job only extracts the middle.
    Zero,
}

/// Maps four squares to their middle, some generations later.
#[derive(Default)]
pub(crate) struct Memo {
    pub(crate) table: Table,
    pub(crate) len: usize,
}

/// There is one memo for each [`Advance`], and a spare that keeps the [`Advance::Partial`] memo of
/// the previous jump length.
pub(crate) const MEMOS: usize = 4;

/// A number of squares for each [`NodeKind`], and of entries for each memo.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ItemCounts {
    pub(crate) squares: [usize; 2],
    pub(crate) entries: [usize; MEMOS],
}

impl ItemCounts {
    pub(crate) fn for_squares(squares: [usize; 2]) -> Self {
        Self { squares, ..Self::default() }
    }
}

pub(crate) struct Store {
    /// For each [`NodeKind`].
    pub(crate) arenas: [Arena; 2],
    pub(crate) memos: [Memo; MEMOS],
    /// Whether the arenas have their indexes. A collection drops them.
    pub(crate) indexed: bool,
}

impl Store {
    pub(crate) fn new() -> Result<Self, Error> {
        let arenas = [Arena::new(NodeKind::Inner)?, Arena::new(NodeKind::Leaf)?];
        Ok(Self { arenas, memos: Default::default(), indexed: true })
    }

    pub(crate) fn arena(&self, kind: NodeKind) -> &Arena {
        &self.arenas[kind as usize]
    }

    pub(crate) fn quarters(&self, node: Id) -> [Id; 4] {
        self.quad(node).ids()
    }

    pub(crate) fn quad(&self, node: Id) -> Quad {
        Quad(self.arena(NodeKind::Inner).words.as_chunks().0[node.index()])
    }

    pub(crate) fn set_quad(&mut self, node: Id, quad: Quad) {
        self.arenas[NodeKind::Inner as usize].words.as_chunks_mut().0[node.index()] = quad.0;
    }

    pub(crate) fn leaf(&self, leaf: Id) -> &Leaf {
        &self.arena(NodeKind::Leaf).words.as_chunks().0[leaf.index()]
    }

    pub(crate) fn leaf_mut(&mut self, leaf: Id) -> &mut Leaf {
        &mut self.arenas[NodeKind::Leaf as usize].words.as_chunks_mut().0[leaf.index()]
    }

    /// The bytes that are allocated, or set aside as scratch.
    pub(crate) fn bytes(&self) -> u64 {
        let memos = self.memos.iter().map(|memo| memo.table.bytes());
        self.arenas.iter().map(Arena::bytes).chain(memos).sum()
    }

    /// The numbers of squares and entries in use.
    pub(crate) fn filled(&self) -> ItemCounts {
        ItemCounts {
            squares: self.arenas.each_ref().map(|arena| arena.len),
            entries: self.memos.each_ref().map(|memo| memo.len),
        }
    }

    /// The bytes that these numbers of squares and entries take in full tables.
    pub(crate) fn bytes_for(&self, counts: ItemCounts) -> u64 {
        let arenas = self.arenas.iter().zip(counts.squares);
        let squares = arenas.map(|(arena, n)| n as u64 * (arena.square_bytes() + ENTRY_BYTES));
        squares.sum::<u64>() + counts.entries.iter().sum::<usize>() as u64 * ENTRY_BYTES
    }

    /// Makes room for `additional` squares and entries, and never takes more than `budget` bytes.
    pub(crate) fn reserve(
        &mut self,
        additional: ItemCounts,
        budget: u64,
        pool: &Pool,
    ) -> Result<(), Error> {
        if !self.indexed {
            self.rebuild(ItemCounts::default(), pool)?;
        }
        for (kind, more) in additional.squares.into_iter().enumerate() {
            let arena = &self.arenas[kind];
            let (wanted, capacity) = (arena.len + more, arena.capacity());
            if wanted > Id::MAX_COUNT {
                return Err(Error::Allocation { needed: self.bytes().saturating_mul(2) });
            }
            if wanted > capacity {
                // An arena is reallocated in place, so it can grow by small steps.
                let more = [wanted, wanted + wanted / 4].map(|len| len - capacity);
                let words = (capacity
                    + self.affordable_count(more, arena.square_bytes(), budget)?)
                    * arena.width();
                self.arenas[kind].words.resize(words)?;
            }
            if let Some(grown_capacity) =
                self.grown_capacity(&self.arenas[kind].index, wanted, budget)?
            {
                self.arenas[kind].index.resize(grown_capacity, pool)?;
            }
        }
        for (advance, more) in additional.entries.into_iter().enumerate() {
            let memo = &self.memos[advance];
            if let Some(grown_capacity) =
                self.grown_capacity(&memo.table, memo.len + more, budget)?
            {
                self.memos[advance].table.resize(grown_capacity, pool)?;
            }
        }
        Ok(())
    }

    /// Rebuilds the hash tables after a collection, with room for `spare` more squares and entries.
    pub(crate) fn rebuild(&mut self, spare: ItemCounts, pool: &Pool) -> Result<(), Error> {
        // The memos go first, since for a moment each exists twice.
        for (memo, spare) in self.memos.iter_mut().zip(spare.entries) {
            memo.table.resize(memo.len + spare, pool)?;
        }
        for (arena, spare) in self.arenas.iter_mut().zip(spare.squares) {
            let capacity = (arena.len + spare).min(Id::MAX_COUNT);
            arena.index = Table::new(capacity)?;
            arena.words.resize(capacity * arena.width())?;
        }
        let [nodes, leaves] = self.filled().squares;
        let squares = self.share(Access::Alone).0;
        let record = |index: usize| {
            let node = Id::new(NodeKind::Inner, index);
            if index < nodes {
                Record { key: squares.quad(node), value: Value::of(node), ..Record::NONE }
            } else {
                Record::NONE
            }
        };
        let threes =
            (1..nodes).step_by(SLOTS).map(|first| std::array::from_fn(|i| record(first + i)));
        squares.node_index.extend(threes, Access::Alone);
        let cells = |id| std::array::from_fn(squares.leaf(id));
        for first in (1..leaves).step_by(16) {
            let ids = (first..leaves.min(first + 16)).map(|index| Id::new(NodeKind::Leaf, index));
            let mut keys = [Quad::default(); 16];
            for (key, id) in keys.iter_mut().zip(ids.clone()) {
                *key = leaf::key(&cells(id));
                squares.leaf_index.prefetch(*key);
            }
            for (key, id) in keys.into_iter().zip(ids) {
                squares.intern_leaf(&cells(id), key, id);
            }
        }
        self.indexed = true;
        Ok(())
    }

    /// The new capacity for a table that is too small for `wanted` entries, or `None` if they fit.
    #[inline]
    fn grown_capacity(
        &self,
        table: &Table,
        wanted: usize,
        budget: u64,
    ) -> Result<Option<usize>, Error> {
        let capacity = table.capacity();
        if wanted <= capacity {
            return Ok(None);
        }
        let sizes = [capacity + capacity / 4, 2 * capacity].map(|size| size.max(wanted + 1));
        self.affordable_count(sizes, ENTRY_BYTES, budget).map(|n| Some(n & !1))
    }

    /// How many items of `bytes` each to allocate: at least `least`, and up to `most` as long as
    /// that takes only half of the free budget.
    fn affordable_count(
        &self,
        [least, most]: [usize; 2],
        bytes: u64,
        budget: u64,
    ) -> Result<usize, Error> {
        Error::check_memory(self.bytes() + least as u64 * bytes, budget)?;
        let affordable = (budget - self.bytes()) / bytes;
        Ok((affordable / 2).clamp(least as u64, most as u64) as usize)
    }

    /// Finds or adds the node with these quarters. There must be room for one more.
    pub(crate) fn intern_node(&mut self, quad: Quad) -> Id {
        self.allocate_if_new(NodeKind::Inner, |squares, fresh| squares.intern_node(quad, fresh))
    }

    /// Finds or adds the leaf with these cells. There must be room for one more.
    pub(crate) fn intern_leaf(&mut self, leaf: &Leaf) -> Id {
        self.allocate_if_new(NodeKind::Leaf, |squares, fresh| {
            squares.intern_leaf(leaf, leaf::key(leaf), fresh)
        })
    }

    fn allocate_if_new(&mut self, kind: NodeKind, find: impl FnOnce(Squares<'_>, Id) -> Id) -> Id {
        let fresh = Id::new(kind, self.arena(kind).len);
        let found = find(self.share(Access::Alone).0, fresh);
        self.arenas[kind as usize].len += usize::from(found == fresh);
        found
    }

    /// Views of the squares and the memos that any number of threads can use.
    pub(crate) fn share(&mut self, access: Access) -> (Squares<'_>, [Buckets<'_>; MEMOS]) {
        let [nodes, leaves] = &mut self.arenas;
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

/// A view of the squares that threads can share.
#[derive(Clone, Copy)]
pub(crate) struct Squares<'a> {
    nodes: &'a [[AtomicU64; 2]],
    leaves: &'a [[AtomicU64; leaf::WORDS]],
    pub(crate) node_index: Buckets<'a>,
    pub(crate) leaf_index: Buckets<'a>,
    pub(crate) access: Access,
}

impl Squares<'_> {
    #[inline(always)]
    pub(crate) fn quad(&self, node: Id) -> Quad {
        let [north, south] = &self.nodes[node.index()];
        Quad([north.load(Relaxed), south.load(Relaxed)])
    }

    #[inline(always)]
    pub(crate) fn leaf(&self, leaf: Id) -> impl Fn(usize) -> u64 {
        let words = &self.leaves[leaf.index()];
        |j| words[j].load(Relaxed)
    }

    #[inline(always)]
    pub(crate) fn prefetch_node(&self, node: Id) {
        simd::prefetch_close(self.nodes.as_ptr().wrapping_add(node.index()));
    }

    #[inline(always)]
    pub(crate) fn prefetch_leaf(&self, leaf: Id) {
        let words = self.leaves.as_ptr().wrapping_add(leaf.index()).cast::<u64>();
        simd::prefetch_close(words);
        simd::prefetch_close(words.wrapping_add(leaf::WORDS / 2));
    }

    /// The node with these quarters, which gets the number `fresh` if it is new.
    #[inline(always)]
    pub(crate) fn intern_node(&self, quad: Quad, fresh: Id) -> Id {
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

    /// The leaf with these cells and this [key](leaf::key), which gets the number `fresh` if it is
    /// new.
    #[inline(always)]
    pub(crate) fn intern_leaf(&self, leaf: &Leaf, mut key: Quad, fresh: Id) -> Id {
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
