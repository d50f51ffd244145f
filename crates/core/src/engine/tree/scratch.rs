//! The memory for walking a tree: measuring it, listing it, and copying or overlaying its squares.
//!
//! A walk that only reads must not fail, even if the memos have filled the limit. So each square is
//! counted with [a few bytes](NOTE_BYTES) for what a walk notes about it, and any other table is a
//! cache that starts afresh when it may not grow. An edit's table counts against the limit instead.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Tree;
use super::quad::{Id, Sort};
use crate::Error;

/// For each [`Sort`]: a node's sum, and a leaf's number in a list.
pub(super) const NOTE_BYTES: [u64; 2] = [8, 4];

/// The memory of a full map after it has grown. It takes half as much again while it does.
fn grown_bytes<K, V>(map: &FxHashMap<K, V>) -> u64 {
    (2 * map.capacity() * (size_of::<(K, V)>() + 1)) as u64 * 8 / 7
}

/// Empties a cache that is full, unless it can grow within so many bytes.
#[inline]
pub(super) fn make_room<K: Eq + Hash, V>(cache: &mut FxHashMap<K, V>, bytes: u64) {
    if cache.len() == cache.capacity()
        && (grown_bytes(cache) * 3 / 2 > bytes || cache.try_reserve(1).is_err())
    {
        cache.clear();
    }
}

impl Tree {
    /// As [`Universe::scratch_memory`](crate::Universe::scratch_memory).
    pub(super) fn scratch_memory(&self) -> u64 {
        self.options.scratch_beside(self.memory_used())
    }

    /// Makes room for a walk's notes about the squares, and returns the bytes that are left for its
    /// caches. The populations that are known have that room, so they stay only if there is more.
    pub(super) fn make_room_for_notes(&self) -> u64 {
        let notes = self.store.shelf(Sort::Node).len as u64 * NOTE_BYTES[Sort::Node as usize];
        let scratch = self.scratch_memory();
        if notes <= scratch / 8 {
            return scratch - notes;
        }
        self.census.clear();
        scratch
    }

    /// Notes the result of a part of an edit and returns it, unless there is no memory for the note.
    /// The map counts against the limit until the end of [`with_table`](Self::with_table).
    pub(super) fn remember<K: Eq + Hash>(
        &mut self,
        known: &mut FxHashMap<K, Id>,
        key: K,
        square: Id,
    ) -> Result<Id, Error> {
        if known.len() == known.capacity() {
            let needed = grown_bytes(known);
            self.budget.allow(self.memory_used() + needed)?;
            known.try_reserve(1).or(Err(Error::Allocation { needed }))?;
            self.budget.table = needed;
        }
        known.insert(key, square);
        Ok(square)
    }

    /// Runs a walk that [remembers](Self::remember) its results in one map.
    pub(super) fn with_table<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let result = walk(self);
        self.budget.table = 0;
        result
    }
}
