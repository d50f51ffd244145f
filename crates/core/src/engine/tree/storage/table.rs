//! The memory of a hash table of [buckets](super::buckets). It cannot grow while threads share it.

use super::access::Access;
use super::buckets::{Bucket, Buckets, Record, SLOTS, Value};
use super::recency::Recency;
use crate::Error;
use crate::cells::words::{LINE, Words};
use crate::executor::Pool;

/// The highest average number of entries per bucket. With more, overflows take much of the time.
const LOAD: usize = 2;

/// The memory of an entry in a full table.
pub(crate) const ENTRY_BYTES: u64 = (8 * LINE / LOAD) as u64;

/// The buckets that one thread moves at a time when a table grows.
const MOVED_BUCKETS: usize = 1 << 14;

/// While a table grows, its old memory is freed in steps of this many buckets per thread.
const FREED_BUCKETS: usize = 8 * MOVED_BUCKETS;

/// A table's memory. Its owner counts the entries, and keeps them within the capacity.
#[derive(Default)]
pub(crate) struct Table(Words);

impl Table {
    pub(crate) fn new(capacity: usize) -> Result<Self, Error> {
        Words::zeroed(capacity.div_ceil(LOAD).saturating_mul(LINE)).map(Self)
    }

    pub(crate) fn capacity(&self) -> usize {
        self.0.len() / LINE * LOAD
    }

    pub(crate) fn bytes(&self) -> u64 {
        8 * self.0.len() as u64
    }

    pub(crate) fn buckets(&mut self) -> Buckets<'_> {
        Buckets(self.0.share())
    }

    /// Moves the entries to a table of this capacity. Keys keep their order, so the old memory can
    /// be freed from its end as the new is used, and a system that allocates lazily never holds
    /// both.
    pub(crate) fn resize(&mut self, capacity: usize, pool: &Pool) -> Result<(), Error> {
        let mut resized = Self::new(capacity)?;
        let threads = pool.threads_for(self.0.len() / LINE / MOVED_BUCKETS / 2);
        let access = if threads > 1 { Access::Shared } else { Access::Alone };
        while !self.0.is_empty() {
            let (old, new) = (self.buckets().0, resized.buckets());
            let kept = old.len().saturating_sub(threads * FREED_BUCKETS);
            pool.for_each(threads, old[kept..].chunks(MOVED_BUCKETS), |part| {
                new.extend(part.iter().map(Bucket::records), access);
            });
            self.0.shrink(kept * LINE);
        }
        *self = resized;
        Ok(())
    }

    /// Keeps `change(record)` for each wanted entry, packed at the start of the memory, and frees
    /// the rest. Returns how many are kept. The table cannot be searched until it is
    /// [resized](Self::resize).
    pub(crate) fn pack(
        &mut self,
        wanted: impl Fn(Value, Recency) -> bool,
        change: impl Fn(Record) -> Record,
    ) -> usize {
        let (buckets, mut kept) = (self.buckets(), 0);
        buckets.for_each(wanted, |record| {
            buckets.0[kept / SLOTS].put(kept % SLOTS, change(record));
            kept += 1;
        });
        for unused in kept..kept.next_multiple_of(SLOTS) {
            buckets.0[unused / SLOTS].put(unused % SLOTS, Record::NONE);
        }
        self.0.shrink(kept.div_ceil(SLOTS) * LINE);
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tree::quad::Quad;
    use crate::engine::tree::storage::buckets::Entry;

    #[test]
    #[cfg_attr(target_family = "wasm", ignore = "it needs threads")]
    fn a_panic_with_a_slot_claimed_lets_a_waiting_thread_go_on() {
        let mut table = Table::new(2).unwrap();
        let buckets = table.buckets();
        let entry = || buckets.entry(0, Quad([1, 2]), Access::Shared);
        let claim = entry();
        std::thread::scope(|scope| {
            let waiting = scope.spawn(|| matches!(entry(), Entry::Claimed(_)));
            let failing = scope.spawn(move || {
                let _held = claim;
                panic!("a bug between the claim and its value");
            });
            assert!(failing.join().is_err() && waiting.join().unwrap());
        });
    }
}
