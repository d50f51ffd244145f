//! Garbage collection: keeps the pattern and the entries of the memos that were used last, slides
//! their squares together, and shares out the memory afresh.

use super::access::Access;
use super::buckets::{Record, SLOTS, Value};
use super::crew::Crew;
use super::leaf;
use super::quad::{Id, Quad, Sort};
use super::stamp::Stamp;
use super::store::{Room, Store};
use super::table::Table;
use crate::Error;
use crate::cells::bits;
use crate::executor::Pool;

/// The squares to keep, as a bit for each.
#[derive(Clone)]
struct Kept {
    bits: [Vec<u64>; 2],
    counts: [usize; 2],
}

impl Kept {
    /// The empty square alone.
    fn new(store: &Store) -> Self {
        let mut bits = store.shelves.each_ref().map(|shelf| vec![0; shelf.len.div_ceil(64)]);
        bits.iter_mut().for_each(|bits| bits[0] = 1);
        Self { bits, counts: [1; 2] }
    }

    #[inline(always)]
    fn add(&mut self, store: &Store, id: Id) {
        if self.bits[id.sort() as usize][id.index() / 64] >> (id.index() % 64) & 1 == 0 {
            self.add_new(store, id);
        }
    }

    fn add_new(&mut self, store: &Store, id: Id) {
        self.bits[id.sort() as usize][id.index() / 64] |= 1 << (id.index() % 64);
        self.counts[id.sort() as usize] += 1;
        if id.sort() == Sort::Node {
            self.add_quad(store, store.quad(id));
        }
    }

    #[inline(always)]
    fn add_quad(&mut self, store: &Store, quad: Quad) {
        for id in quad.ids() {
            self.add(store, id);
        }
    }

    /// Each square's number once the kept ones lie together, by its old number.
    fn numbers(&self) -> impl Fn(Id) -> Id + use<> {
        // For each eight squares, the kept ones before them and a bit for each of their own.
        let eights = self.bits.each_ref().map(|bits| {
            let mut before = 0;
            let eight = |byte: u8| {
                before += ONES[usize::from(byte)] as u32;
                (before - ONES[usize::from(byte)] as u32, byte)
            };
            bits.iter().flat_map(|word| word.to_le_bytes()).map(eight).collect::<Vec<_>>()
        });
        move |id: Id| {
            let (before, byte) = eights[id.sort() as usize][id.index() / 8];
            let below = byte & bits::low(id.index() % 8) as u8;
            Id::new(id.sort(), before as usize + usize::from(ONES[usize::from(below)]))
        }
    }
}

/// The set bits of each byte. The baseline of x86-64 has no instruction to count them.
static ONES: [u8; 256] = {
    let (mut ones, mut byte) = ([0; 256], 0);
    while byte < 256 {
        ones[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    ones
};

/// Whether an entry is an answer of at least this rank.
#[inline(always)]
fn is_kept(value: Value, stamp: Stamp, lowest: usize) -> bool {
    value.square().is_some() & (usize::from(stamp.rank()) >= lowest)
}

/// What a collection has left.
pub(super) struct Collected {
    pub(super) roots: [Id; 2],
    /// The memory of the squares that the pattern and the unfinished leap need.
    pub(super) needed: u64,
}

impl Store {
    /// Keeps the squares that `roots` and the crew need, and as many of the last used entries as take
    /// `share` of the rest of `budget`. Lowers their stamps by `epochs`.
    /// The tables are of no use until they are [rebuilt](Self::rebuild).
    pub(super) fn collect(
        &mut self,
        roots: [Id; 2],
        crew: &mut Crew,
        budget: u64,
        share: f64,
        epochs: u8,
    ) -> Collected {
        self.shelves.iter_mut().for_each(|shelf| shelf.index = Table::default());
        self.indexed = false;
        let mut kept = Kept::new(self);
        roots.into_iter().for_each(|root| kept.add(self, root));
        crew.visit_squares(|id| {
            kept.add(self, id);
            id
        });
        let needed = self.bytes_for(Room::for_squares(kept.counts));
        let (kept, lowest) =
            self.choose(kept, needed, budget.saturating_sub(needed) as f64 * share);

        let renumber = &kept.numbers();
        crew.visit_squares(renumber);
        let wanted = |value: Value, stamp| is_kept(value, stamp, lowest) | value.is_pending();
        for memo in &mut self.memos {
            memo.len = memo.table.pack(wanted, |Record { key, value, stamp }| Record {
                key: key.map(renumber),
                value: value.square().map_or(value, |answer| Value::of(renumber(answer))),
                stamp: stamp.lowered(epochs),
            });
        }
        for (shelf, bits) in self.shelves.iter_mut().zip(&kept.bits) {
            let width = shelf.width();
            let old = bits
                .iter()
                .enumerate()
                .flat_map(|(k, &word)| bits::ones(word).map(move |bit| 64 * k + bit));
            for (new, old) in old.enumerate() {
                shelf.words.copy_within(old * width..(old + 1) * width, new * width);
            }
            shelf.len = kept.counts[shelf.sort as usize];
            shelf.words.shrink(shelf.len * width);
        }
        for node in self.shelves[Sort::Node as usize].words.as_chunks_mut().0 {
            *node = Quad(*node).map(renumber).0;
        }
        Collected { roots: roots.map(renumber), needed }
    }

    /// Adds to the squares that are needed, which take `own` bytes, those of the entries that take
    /// about `allowed` more. Also returns the lowest rank among these entries.
    fn choose(&mut self, needed: Kept, own: u64, allowed: f64) -> (Kept, usize) {
        let filled = self.filled();
        let mut memos = std::mem::take(&mut self.memos);
        let tables = memos.each_mut().map(|memo| memo.table.buckets());
        let mut ranked = [0; Stamp::RANKS];
        for table in tables.into_iter().filter(|_| allowed > 0.0) {
            table.for_each(
                |value, stamp| is_kept(value, stamp, 0),
                |record| ranked[usize::from(record.stamp.rank())] += 1,
            );
        }
        let from = |lowest: usize| ranked[lowest..].iter().sum::<usize>();
        // An entry keeps squares alive. How many is guessed from the average, and then counted.
        let mut entry_bytes =
            self.bytes_for(filled).saturating_sub(own) as f64 / from(0).max(1) as f64;
        let chosen = loop {
            let fits =
                |&lowest: &usize| from(lowest) > 0 && from(lowest) as f64 * entry_bytes <= allowed;
            let Some(lowest) = (0..Stamp::RANKS).find(fits) else { break (needed, Stamp::RANKS) };
            let mut kept = needed.clone();
            for table in tables {
                table.for_each(
                    |value, stamp| is_kept(value, stamp, lowest),
                    |record| {
                        kept.add_quad(self, record.key);
                        kept.add(self, record.value.square_unchecked());
                    },
                );
            }
            let room = Room { squares: kept.counts, entries: [from(lowest), 0, 0, 0] };
            let bytes = (self.bytes_for(room) - own) as f64;
            if bytes <= 1.2 * allowed {
                break (kept, lowest);
            }
            entry_bytes = bytes / from(lowest) as f64;
        };
        self.memos = memos;
        chosen
    }

    /// Makes the tables again after a collection, each with so much room to spare.
    pub(super) fn rebuild(&mut self, spare: Room, pool: &Pool) -> Result<(), Error> {
        // The memos go first, since for a moment each exists twice.
        for (memo, spare) in self.memos.iter_mut().zip(spare.entries) {
            memo.table.resize(memo.len + spare, pool)?;
        }
        for (shelf, spare) in self.shelves.iter_mut().zip(spare.squares) {
            let capacity = (shelf.len + spare).min(Id::MOST);
            shelf.index = Table::new(capacity)?;
            shelf.words.resize(capacity * shelf.width())?;
        }
        let [nodes, leaves] = self.filled().squares;
        let squares = self.share(Access::Alone).0;
        let record = |index: usize| {
            let node = Id::new(Sort::Node, index);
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
            let ids = (first..leaves.min(first + 16)).map(|index| Id::new(Sort::Leaf, index));
            let mut keys = [Quad::default(); 16];
            for (key, id) in keys.iter_mut().zip(ids.clone()) {
                *key = leaf::key(&cells(id));
                squares.leaf_index.prefetch(*key);
            }
            for (key, id) in keys.into_iter().zip(ids) {
                squares.intern(&cells(id), key, id);
            }
        }
        self.indexed = true;
        Ok(())
    }
}
