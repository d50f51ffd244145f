//! Mark-and-compact garbage collection. It keeps the pattern, what an unfinished jump needs, and
//! the most recently used entries of the memos.

use crate::cells::bits;
use crate::engine::tree::quad::{Id, NodeKind, Quad};
use crate::engine::tree::stepping::scheduler::Scheduler;
use crate::engine::tree::storage::buckets::{Record, Value};
use crate::engine::tree::storage::recency::Recency;
use crate::engine::tree::storage::table::Table;
use crate::engine::tree::storage::{ItemCounts, Store};

/// A mark bit for each square of each [`NodeKind`], set if the square is to be kept.
#[derive(Clone)]
struct Marks {
    bits: [Vec<u64>; 2],
    counts: [usize; 2],
}

impl Marks {
    /// Marks only the empty square.
    fn new(store: &Store) -> Self {
        let mut bits = store.arenas.each_ref().map(|arena| vec![0; arena.len.div_ceil(64)]);
        bits.iter_mut().for_each(|bits| bits[0] = 1);
        Self { bits, counts: [1; 2] }
    }

    #[inline(always)]
    fn mark(&mut self, store: &Store, id: Id) {
        if self.bits[id.kind() as usize][id.index() / 64] >> (id.index() % 64) & 1 == 0 {
            self.mark_new(store, id);
        }
    }

    fn mark_new(&mut self, store: &Store, id: Id) {
        self.bits[id.kind() as usize][id.index() / 64] |= 1 << (id.index() % 64);
        self.counts[id.kind() as usize] += 1;
        if id.kind() == NodeKind::Inner {
            self.mark_quad(store, store.quad(id));
        }
    }

    #[inline(always)]
    fn mark_quad(&mut self, store: &Store, quad: Quad) {
        for id in quad.ids() {
            self.mark(store, id);
        }
    }

    /// A function from a marked square's old number to its number after compaction.
    fn numbers(&self) -> impl Fn(Id) -> Id + use<> {
        // For each group of eight squares: the count of marked squares before it, and its marks.
        let eights = self.bits.each_ref().map(|bits| {
            let mut before = 0;
            let eight = |byte: u8| {
                before += ONES[usize::from(byte)] as u32;
                (before - ONES[usize::from(byte)] as u32, byte)
            };
            bits.iter().flat_map(|word| word.to_le_bytes()).map(eight).collect::<Vec<_>>()
        });
        move |id: Id| {
            let (before, byte) = eights[id.kind() as usize][id.index() / 8];
            let below = byte & bits::low(id.index() % 8) as u8;
            Id::new(id.kind(), before as usize + usize::from(ONES[usize::from(below)]))
        }
    }
}

/// The number of set bits in each byte. Baseline x86-64 has no instruction to count them.
static ONES: [u8; 256] = {
    let (mut ones, mut byte) = ([0; 256], 0);
    while byte < 256 {
        ones[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    ones
};

/// Whether an entry is a finished result with a rank of at least `lowest`.
#[inline(always)]
fn is_kept(value: Value, recency: Recency, lowest: usize) -> bool {
    value.square().is_some() & (usize::from(recency.rank()) >= lowest)
}

/// The outcome of a collection.
pub(super) struct Collected {
    pub(super) roots: [Id; 2],
    /// The bytes of the squares that the pattern and the unfinished jump need.
    pub(super) needed: u64,
}

impl Store {
    /// Keeps the squares that `roots` and the scheduler need. Also keeps the most recently used
    /// memo entries, in the fraction `share` of what is then left of `budget`, and subtracts
    /// `epochs` from their epochs. The tables cannot be searched until they are
    /// [rebuilt](Self::rebuild).
    pub(super) fn collect(
        &mut self,
        roots: [Id; 2],
        scheduler: &mut Scheduler,
        budget: u64,
        share: f64,
        epochs: u8,
    ) -> Collected {
        self.arenas.iter_mut().for_each(|arena| arena.index = Table::default());
        self.indexed = false;
        let mut marks = Marks::new(self);
        roots.into_iter().for_each(|root| marks.mark(self, root));
        scheduler.visit_squares(|id| {
            marks.mark(self, id);
            id
        });
        let needed = self.bytes_for(ItemCounts::for_squares(marks.counts));
        let (marks, lowest) =
            self.choose_entries(marks, needed, budget.saturating_sub(needed) as f64 * share);

        let renumber = &marks.numbers();
        scheduler.visit_squares(renumber);
        let wanted = |value: Value, recency| is_kept(value, recency, lowest) | value.is_pending();
        for memo in &mut self.memos {
            memo.len = memo.table.pack(wanted, |Record { key, value, recency }| Record {
                key: key.map(renumber),
                value: value.square().map_or(value, |result| Value::of(renumber(result))),
                recency: recency.lowered(epochs),
            });
        }
        for (arena, bits) in self.arenas.iter_mut().zip(&marks.bits) {
            let width = arena.width();
            let old = bits
                .iter()
                .enumerate()
                .flat_map(|(k, &word)| bits::ones(word).map(move |bit| 64 * k + bit));
            for (new, old) in old.enumerate() {
                arena.words.copy_within(old * width..(old + 1) * width, new * width);
            }
            arena.len = marks.counts[arena.kind as usize];
            arena.words.shrink(arena.len * width);
        }
        for node in self.arenas[NodeKind::Inner as usize].words.as_chunks_mut().0 {
            *node = Quad(*node).map(renumber).0;
        }
        Collected { roots: roots.map(renumber), needed }
    }

    /// Chooses the memo entries to keep. The squares in `needed` take `needed_bytes`, and the
    /// entries with their further squares may take about `allowed` more. Returns the marks of all
    /// those squares, and the lowest rank that is kept.
    fn choose_entries(&mut self, needed: Marks, needed_bytes: u64, allowed: f64) -> (Marks, usize) {
        let filled = self.filled();
        let mut memos = std::mem::take(&mut self.memos);
        let tables = memos.each_mut().map(|memo| memo.table.buckets());
        let mut ranked = [0; Recency::RANKS];
        for table in tables.into_iter().filter(|_| allowed > 0.0) {
            table.for_each(
                |value, recency| is_kept(value, recency, 0),
                |record| ranked[usize::from(record.recency.rank())] += 1,
            );
        }
        let from = |lowest: usize| ranked[lowest..].iter().sum::<usize>();
        // An entry keeps squares alive. Their memory is first estimated from the average, and then
        // measured by marking them.
        let mut entry_bytes =
            self.bytes_for(filled).saturating_sub(needed_bytes) as f64 / from(0).max(1) as f64;
        let chosen = loop {
            let fits =
                |&lowest: &usize| from(lowest) > 0 && from(lowest) as f64 * entry_bytes <= allowed;
            let Some(lowest) = (0..Recency::RANKS).find(fits) else {
                break (needed, Recency::RANKS);
            };
            let mut marks = needed.clone();
            for table in tables {
                table.for_each(
                    |value, recency| is_kept(value, recency, lowest),
                    |record| {
                        marks.mark_quad(self, record.key);
                        marks.mark(self, record.value.square_unchecked());
                    },
                );
            }
            let room = ItemCounts { squares: marks.counts, entries: [from(lowest), 0, 0, 0] };
            let bytes = (self.bytes_for(room) - needed_bytes) as f64;
            if bytes <= 1.2 * allowed {
                break (marks, lowest);
            }
            entry_bytes = bytes / from(lowest) as f64;
        };
        self.memos = memos;
        chosen
    }
}
