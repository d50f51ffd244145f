//! Temporary memory for walking a tree: to measure it, list it, or copy or overlay its squares.
//!
//! A walk that only reads must not fail, even if the memos have filled the limit. So each square's
//! size includes [a few bytes](SCRATCH_BYTES) for a walk's data about it, and any other table is a
//! cache that is cleared when it may not grow. An edit may fail, so its table counts against the
//! limit.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::Error;
use crate::engine::tree::Tree;
use crate::engine::tree::quad::{Id, NodeKind};
use crate::engine::tree::storage::SCRATCH_BYTES;

/// The bytes of a full map after it has grown. While it grows it takes 1.5 times that.
fn grown_bytes<K, V>(map: &FxHashMap<K, V>) -> u64 {
    (2 * map.capacity() * (size_of::<(K, V)>() + 1)) as u64 * 8 / 7
}

/// Makes room for one more entry: a full cache grows if that fits in `bytes`, and is cleared if
/// not.
#[inline]
pub(crate) fn make_room<K: Eq + Hash, V>(cache: &mut FxHashMap<K, V>, bytes: u64) {
    if cache.len() == cache.capacity()
        && (grown_bytes(cache) * 3 / 2 > bytes || cache.try_reserve(1).is_err())
    {
        cache.clear();
    }
}

impl Tree {
    /// As [`Universe::scratch_memory`](crate::Universe::scratch_memory).
    pub(in crate::engine::tree) fn scratch_memory(&self) -> u64 {
        self.options.scratch_beside(self.memory_used())
    }

    /// Makes room for a walk's data about each square, and returns the bytes that are left for its
    /// caches. The population cache normally occupies that room, so it is dropped unless memory is
    /// plentiful.
    pub(in crate::engine::tree) fn make_room_for_walk(&self) -> u64 {
        let per_square =
            self.store.arena(NodeKind::Inner).len as u64 * SCRATCH_BYTES[NodeKind::Inner as usize];
        let scratch = self.scratch_memory();
        if per_square <= scratch / 8 {
            return scratch - per_square;
        }
        self.population_cache.clear();
        scratch
    }

    /// Adds `square` to an edit's memo table and returns it, or fails if the table has no room. The
    /// table counts against the limit until [`with_table`](Self::with_table) returns.
    pub(in crate::engine::tree) fn memoize<K: Eq + Hash>(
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

    /// Runs a walk that [memoises](Self::memoize) its results in one table.
    pub(in crate::engine::tree) fn with_table<T>(
        &mut self,
        walk: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let result = walk(self);
        self.budget.table = 0;
        result
    }
}
