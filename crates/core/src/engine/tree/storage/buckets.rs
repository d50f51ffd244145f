//! The buckets of a hash table from quads to squares, which many threads fill at once.
//!
//! A bucket is one cache line that holds three whole keys. So most look-ups need one memory access,
//! which can be prefetched. A full bucket overflows into the next. Entries are never removed.
//!
//! ```text
//!     FREE  <-->  CLAIMED  -->  any other value       a key is written while its slot is claimed
//! ```
//!
//! The package in `crates/core/loom` compiles this file with loom's atomics, and checks that
//! protocol.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::access::Access;
use super::recency::Recency;
use super::sync::{AtomicU8, AtomicU32, AtomicU64, Backoff};
use crate::cells::bits;
use crate::engine::tree::quad::{Id, Quad};
use crate::simd;
use crate::simd::atomics::atomic_struct;

pub(crate) const SLOTS: usize = 3;

/// The value in a slot: a square, or the state of the computation that will produce it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value(pub(crate) u32);

impl Value {
    /// The slot has no key.
    const FREE: Self = Self(0);
    /// A thread is writing the key.
    const CLAIMED: Self = Self(1);
    /// The key's job was dropped when a jump was abandoned.
    pub(crate) const ABANDONED: Self = Self(2);
    /// The key's square is being computed, and no task waits for it. A value between this and
    /// `SQUARE` is the head of a linked list of tasks that do wait.
    pub(crate) const PENDING: Self = Self(3);
    const SQUARE: u32 = 1 << 31;

    #[inline(always)]
    pub(crate) fn of(id: Id) -> Self {
        Self(id.0 | Self::SQUARE)
    }

    #[inline(always)]
    pub(crate) fn square(self) -> Option<Id> {
        (self.0 >= Self::SQUARE).then_some(self.square_unchecked())
    }

    pub(crate) fn is_pending(self) -> bool {
        (Self::PENDING.0..Self::SQUARE).contains(&self.0)
    }

    /// The result is meaningless unless the value is a square.
    #[inline(always)]
    pub(crate) fn square_unchecked(self) -> Id {
        Id(self.0 & !Self::SQUARE)
    }
}

atomic_struct! {
    pub(crate) struct Bucket {
        keys: [[AtomicU64; 2]; SLOTS],
        values: [AtomicU32; SLOTS],
        /// Each entry's [`Recency`]. The fourth is padding.
        recencies: [AtomicU8; SLOTS + 1],
    }
}

/// A reference to one entry of a table.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'a> {
    value: &'a AtomicU32,
    recency: &'a AtomicU8,
}

impl Slot<'_> {
    #[inline(always)]
    pub(crate) fn get(self) -> Value {
        Value(self.value.load(Acquire))
    }

    #[inline(always)]
    pub(crate) fn set(self, value: Value) {
        self.value.store(value.0, Release);
    }

    #[inline(always)]
    pub(crate) fn replace(self, old: Value, new: Value, access: Access) -> bool {
        access.replace(self.value, old.0, new.0)
    }

    #[inline(always)]
    pub(crate) fn swap(self, new: Value, access: Access) -> Value {
        Value(access.swap(self.value, new.0))
    }

    #[inline(always)]
    pub(crate) fn was_used_in(self, epoch: u8) -> bool {
        Recency(self.recency.load(Relaxed)).epoch() == epoch
    }

    #[inline(always)]
    pub(crate) fn set_recency(self, recency: Recency) {
        self.recency.store(recency.0, Relaxed);
    }

    #[cold]
    #[inline(never)]
    fn wait_while_claimed(self) {
        let mut backoff = Backoff::default();
        while self.get() == Value::CLAIMED {
            backoff.wait();
        }
    }
}

/// A slot with a new key, for which other threads wait until it is [published](Self::publish).
///
/// If it is dropped instead, as in a panic, the slot becomes free again. Searches wait at a claimed
/// slot, so no later key can have been stored beyond the freed one.
pub(crate) struct Claim<'a>(Slot<'a>);

impl Claim<'_> {
    #[inline(always)]
    pub(crate) fn publish(self, value: Value) {
        self.0.set(value);
        std::mem::forget(self);
    }
}

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(Value::FREE);
    }
}

pub(crate) enum Entry<'a> {
    Found(Slot<'a>, Value),
    /// The key was new.
    Claimed(Claim<'a>),
}

/// A view of a table that threads can share.
#[derive(Clone, Copy)]
pub(crate) struct Buckets<'a>(pub(crate) &'a [Bucket]);

impl<'a> Buckets<'a> {
    /// The bucket at which the search for a key starts.
    #[inline(always)]
    pub(crate) fn home(self, key: Quad) -> usize {
        // A 32-bit target has no instruction for a product of 128 bits.
        if usize::BITS == 32 {
            return (((key.hash() >> 32) * self.0.len() as u64) >> 32) as usize;
        }
        ((u128::from(key.hash()) * self.0.len() as u128) >> 64) as usize
    }

    /// Prefetches a key's home bucket, which it returns, and the one that it would overflow into.
    #[inline(always)]
    pub(crate) fn prefetch(self, key: Quad) -> usize {
        let home = self.home(key);
        simd::prefetch_close(self.0.as_ptr().wrapping_add(home));
        simd::prefetch_close(self.0.as_ptr().wrapping_add(home + 1));
        home
    }

    /// A fast look-up in the home bucket only. Returns the slot that is most likely to hold the
    /// key, its value, and whether it does hold the key. It can miss a key that is present. It has
    /// no branches, since the CPU could not predict them.
    #[inline(always)]
    pub(crate) fn peek(self, home: usize, key: Quad) -> (Slot<'a>, Value, bool) {
        let bucket = &self.0[home];
        let starts = |slot: usize| bucket.keys[slot][0].load(Relaxed) == key.0[0];
        let slot = select_unpredictable(starts(0), 0, 2 - usize::from(starts(1)));
        // A value is stored after its key, so it must be loaded before it.
        let value = bucket.slot(slot).get();
        (bucket.slot(slot), value, bucket.holds(slot, key))
    }

    /// Finds the key or adds it. The table must have room.
    #[inline(always)]
    pub(crate) fn entry(self, home: usize, key: Quad, access: Access) -> Entry<'a> {
        let mut at = home;
        loop {
            let bucket = &self.0[at];
            // Slots fill in order, so the search stops at the first that has this key or none.
            let (mut stop, mut value) = (SLOTS, Value::FREE);
            for slot in (0..SLOTS).rev() {
                let found = bucket.values[slot].load(Acquire);
                let stops = (found <= Value::CLAIMED.0) | bucket.holds(slot, key);
                stop = select_unpredictable(stops, slot, stop);
                value = select_unpredictable(stops, Value(found), value);
            }
            if stop == SLOTS {
                at = self.next(at);
                continue;
            }
            let slot = bucket.slot(stop);
            if value.0 > Value::CLAIMED.0 {
                return Entry::Found(slot, value);
            }
            if value == Value::FREE && slot.replace(Value::FREE, Value::CLAIMED, access) {
                bucket.keys[stop][0].store(key.0[0], Relaxed);
                bucket.keys[stop][1].store(key.0[1], Relaxed);
                return Entry::Claimed(Claim(slot));
            }
            slot.wait_while_claimed();
        }
    }

    /// The slot of a key that is in the table.
    #[inline(always)]
    pub(crate) fn slot(self, key: Quad) -> Slot<'a> {
        let home = self.home(key);
        match self.peek(home, key) {
            (slot, value, true) if value.0 > Value::CLAIMED.0 => slot,
            _ => match self.entry(home, key, Access::Shared) {
                Entry::Found(slot, _) => slot,
                Entry::Claimed(_) => unreachable!("the key was added when its job was made"),
            },
        }
    }

    /// Adds entries whose keys are not in the table yet, and skips those whose value is
    /// [`Value::FREE`]. No thread may search the table meanwhile.
    #[inline(always)]
    pub(crate) fn extend(self, mut records: impl Iterator<Item = [Record; SLOTS]>, access: Access) {
        const AHEAD: usize = 16;
        let mut coming = [(0, Record::NONE); SLOTS * AHEAD];
        loop {
            let (mut count, mut taken) = (0, 0);
            for three in records.by_ref().take(AHEAD) {
                for record in three {
                    coming[count] = (self.prefetch(record.key), record);
                    count += usize::from(record.value != Value::FREE);
                }
                taken += 1;
            }
            coming[..count].iter().for_each(|&(home, record)| self.add(home, record, access));
            if taken < AHEAD {
                return;
            }
        }
    }

    #[inline(always)]
    fn add(self, mut at: usize, record: Record, access: Access) {
        loop {
            let bucket = &self.0[at];
            let used = |slot: usize| usize::from(bucket.slot(slot).get() != Value::FREE);
            let free = used(0) + used(1) + used(2);
            if free == SLOTS {
                at = self.next(at);
            } else if bucket.slot(free).replace(Value::FREE, record.value, access) {
                return bucket.put(free, record);
            }
        }
    }

    #[inline(always)]
    fn next(self, bucket: usize) -> usize {
        if bucket + 1 == self.0.len() { 0 } else { bucket + 1 }
    }

    /// Visits the entries for which `wanted` is true. `wanted` is called for free slots too.
    #[inline(always)]
    pub(crate) fn for_each(
        self,
        wanted: impl Fn(Value, Recency) -> bool,
        mut visit: impl FnMut(Record),
    ) {
        // Filtering into a bit mask avoids an unpredictable branch for each slot.
        for buckets in self.0.chunks(16) {
            let mut slots = 0;
            for (index, bucket) in buckets.iter().enumerate() {
                for slot in 0..SLOTS {
                    let recency = Recency(bucket.recencies[slot].load(Relaxed));
                    slots |=
                        u64::from(wanted(bucket.slot(slot).get(), recency)) << (4 * index + slot);
                }
            }
            bits::ones(slots).for_each(|bit| visit(buckets[bit / 4].record(bit % 4)));
        }
    }
}

impl Bucket {
    #[inline(always)]
    fn slot(&self, slot: usize) -> Slot<'_> {
        Slot { value: &self.values[slot], recency: &self.recencies[slot] }
    }

    #[inline(always)]
    pub(crate) fn put(&self, slot: usize, record: Record) {
        (0..2).for_each(|half| self.keys[slot][half].store(record.key.0[half], Relaxed));
        self.values[slot].store(record.value.0, Relaxed);
        self.recencies[slot].store(record.recency.0, Relaxed);
    }

    #[inline(always)]
    fn holds(&self, slot: usize, key: Quad) -> bool {
        let [north, south] = &self.keys[slot];
        (north.load(Relaxed) ^ key.0[0]) | (south.load(Relaxed) ^ key.0[1]) == 0
    }

    #[inline(always)]
    pub(crate) fn records(&self) -> [Record; SLOTS] {
        [self.record(0), self.record(1), self.record(2)]
    }

    #[inline(always)]
    fn record(&self, slot: usize) -> Record {
        Record {
            key: Quad([self.keys[slot][0].load(Relaxed), self.keys[slot][1].load(Relaxed)]),
            value: Value(self.values[slot].load(Relaxed)),
            recency: Recency(self.recencies[slot].load(Relaxed)),
        }
    }
}

/// A copy of an entry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub(crate) key: Quad,
    pub(crate) value: Value,
    pub(crate) recency: Recency,
}

impl Record {
    pub(crate) const NONE: Self =
        Self { key: Quad([0; 2]), value: Value::FREE, recency: Recency(0) };
}
