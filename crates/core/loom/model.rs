//! Runs the buckets of HashLife's tables, from their own source files, through the interleavings
//! and the stale reads that the memory model allows. Loom fails a test that can hang.
#![expect(dead_code, reason = "the included files have more than the protocol")]

#[path = "../src/engine/tree/storage/access.rs"]
mod access;
#[path = "../src/cells/bits.rs"]
mod bits;
#[path = "../src/engine/tree/storage/buckets.rs"]
mod buckets;
#[path = "../src/engine/tree/quad.rs"]
mod quad;
#[path = "../src/engine/tree/storage/recency.rs"]
mod recency;
#[path = "../src/engine/tree/storage/sync.rs"]
mod sync;

mod cells {
    pub(crate) use super::bits;
}

mod engine {
    pub(crate) mod tree {
        pub(crate) use crate::quad;
    }
}

mod simd {
    pub(crate) fn prefetch_close<T>(_: *const T) {}

    pub(crate) mod atomics {
        /// Loom's atomics are not plain integers, so they are constructed rather than cast.
        macro_rules! atomic_struct {
            ($item:item) => {
                #[derive(Default)]
                $item
            };
        }
        pub(crate) use atomic_struct;
    }
}

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use access::Access::Shared;
use buckets::{Bucket, Buckets, Entry, Record, SLOTS, Value};
use loom::thread::{self, JoinHandle};
use quad::{Id, Quad};
use sync::AtomicU64;

/// Two buckets, and the contents of the squares whose numbers they hold. Every search starts at the
/// first bucket.
#[derive(Default)]
struct Table {
    buckets: [Bucket; 2],
    squares: [AtomicU64; 5],
}

/// Keys that are alike in one half, so that a half-written one could pass for another.
fn key(number: u64) -> Quad {
    Quad([7, number])
}

impl Table {
    fn buckets(&self) -> Buckets<'_> {
        Buckets(&self.buckets)
    }

    /// The number of a key's square, which is `fresh` if the key is new.
    fn intern(&self, key: Quad, fresh: u32) -> u32 {
        match self.buckets().entry(0, key, Shared) {
            Entry::Found(_, value) => self.checked(key, value),
            Entry::Claimed(claim) => {
                self.squares[fresh as usize].store(key.0[1], Relaxed);
                claim.publish(Value::of(Id(fresh)));
                fresh
            }
        }
    }

    /// The square's number in a value. Asserts that the square is fully written and belongs to
    /// `key`.
    fn checked(&self, key: Quad, value: Value) -> u32 {
        let Id(number) = value.square().expect("a value that was found is a square");
        assert_eq!(self.squares[number as usize].load(Relaxed), key.0[1]);
        number
    }

    /// The second halves of the keys, in the order of their slots.
    fn keys(&self) -> Vec<u64> {
        let mut keys = Vec::new();
        let is_square = |value: Value, _| value.square().is_some();
        self.buckets().for_each(is_square, |record| keys.push(record.key.0[1]));
        keys
    }

    fn spawn<T: 'static>(self: &Arc<Self>, work: fn(&Self) -> T) -> JoinHandle<T> {
        let table = self.clone();
        thread::spawn(move || work(&table))
    }
}

/// Runs a test in every order with up to three forced changes of thread.
fn model(test: fn(Arc<Table>)) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(3);
    builder.check(move || test(Arc::default()));
}

#[test]
fn threads_that_add_one_key_get_one_complete_square() {
    model(|table| {
        let other = table.spawn(|table| table.intern(key(1), 1));
        assert_eq!(table.intern(key(1), 2), other.join().unwrap());
        assert_eq!(table.keys(), [1]);
    });
}

#[test]
fn keys_that_race_for_the_last_slot_of_a_bucket_are_both_kept() {
    model(|table| {
        assert_eq!([table.intern(key(3), 3), table.intern(key(4), 4)], [3, 4]);
        let other = table.spawn(|table| table.intern(key(1), 1));
        assert_eq!([table.intern(key(2), 2), other.join().unwrap()], [2, 1]);
        assert!(matches!(table.keys()[..], [3, 4, 1, 2] | [3, 4, 2, 1]));
    });
}

#[test]
fn a_peek_finds_no_square_but_the_complete_one_of_its_key() {
    model(|table| {
        let other = table.spawn(|table| table.intern(key(1), 1));
        for key in [key(0), key(1)] {
            let (_, value, found) = table.buckets().peek(0, key);
            if found && value.square().is_some() {
                assert_eq!(table.checked(key, value), 1);
            }
        }
        other.join().unwrap();
    });
}

#[test]
fn a_claim_that_is_dropped_holds_up_no_thread_and_leaves_no_key() {
    model(|table| {
        let other = table.spawn(|table| drop(table.buckets().entry(0, key(1), Shared)));
        assert_eq!(table.intern(key(2), 2), 2);
        other.join().unwrap();
        assert_eq!(table.keys(), [2]);
        assert_eq!([table.intern(key(2), 3), table.intern(key(1), 1)], [2, 1]);
    });
}

#[test]
fn a_waiter_either_joins_the_list_that_the_answer_takes_or_sees_the_answer() {
    const WAITER: Value = Value(Value::PENDING.0 + 1);
    model(|table| {
        let home = table.buckets().home(key(1));
        let Entry::Claimed(claim) = table.buckets().entry(home, key(1), Shared) else { panic!() };
        claim.publish(Value::PENDING);
        let solver = table.spawn(|table| {
            table.squares[1].store(1, Relaxed);
            table.buckets().slot(key(1)).swap(Value::of(Id(1)), Shared)
        });
        let Entry::Found(slot, value) = table.buckets().entry(home, key(1), Shared) else {
            panic!()
        };
        let joined = value.is_pending() && slot.replace(value, WAITER, Shared);
        if !joined {
            assert_eq!(table.checked(key(1), slot.get()), 1);
        }
        assert_eq!(solver.join().unwrap(), if joined { WAITER } else { Value::PENDING });
    });
}

#[test]
fn threads_that_move_entries_to_a_larger_table_lose_none() {
    fn add(table: &Table, number: u64) {
        let mut records = [Record::NONE; SLOTS];
        records[0] = Record { key: key(number), value: Value::of(Id(1)), ..Record::NONE };
        Buckets(&table.buckets[..1]).extend([records].into_iter(), Shared);
    }
    model(|table| {
        let other = table.spawn(|table| add(table, 1));
        add(&table, 2);
        other.join().unwrap();
        assert!(matches!(table.keys()[..], [1, 2] | [2, 1]));
    });
}
