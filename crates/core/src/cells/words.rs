//! Word buffers that start on a cache line, as vectors need.

use std::ops::{Deref, DerefMut};

use crate::simd::atomics::{self, Atomics};
use crate::{Error, simd};

/// The words in a cache line, and in the widest vector.
pub(crate) const LINE: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Words {
    /// Up to a cache line longer than needed, so that `start` can be aligned. An over-aligned
    /// element type would lose growth without a copy, and lazy zeroing, which lets each thread
    /// touch its own pages first.
    buffer: Vec<u64>,
    start: usize,
    len: usize,
}

impl Words {
    pub(crate) fn zeroed(len: usize) -> Result<Self, Error> {
        let buffer = bytemuck::allocation::try_zeroed_vec(len.saturating_add(LINE))
            .map_err(|()| allocation_error(len))?;
        simd::advise_huge_pages(&buffer);
        Ok(Self { start: first_line(&buffer), buffer, len })
    }

    pub(crate) fn try_clone(&self) -> Result<Self, Error> {
        let mut copy = Self::zeroed(self.len)?;
        copy.copy_from_slice(self);
        Ok(copy)
    }

    /// Allocates room for `len` words without touching it, so that reserving them cannot fail.
    #[inline]
    pub(crate) fn allocate(&mut self, len: usize) -> Result<(), Error> {
        if self.buffer.capacity() < len + LINE {
            // Doubling would take far more address space than the memory limit has counted.
            let more = len + LINE - self.buffer.len() + len / 8;
            self.buffer.try_reserve_exact(more).map_err(|_| allocation_error(len))?;
            self.realign();
        }
        Ok(())
    }

    /// Makes room for `len` words, so that growing to that length cannot fail.
    pub(crate) fn reserve(&mut self, len: usize) -> Result<(), Error> {
        self.allocate(len)?;
        self.buffer.resize(self.buffer.len().max(len + LINE), 0);
        self.realign();
        Ok(())
    }

    /// Grows to `len` words, with no room beyond them. The new ones are zero.
    pub(crate) fn resize(&mut self, len: usize) -> Result<(), Error> {
        let more = (len + LINE).saturating_sub(self.buffer.len());
        self.buffer.try_reserve_exact(more).map_err(|_| allocation_error(len))?;
        simd::advise_huge_pages(&self.buffer);
        self.reserve(len)?;
        self.grow(len - self.len);
        Ok(())
    }

    /// Drops the words from `len` on, and frees all their memory.
    pub(crate) fn shrink(&mut self, len: usize) {
        self.truncate(len);
        self.buffer.shrink_to_fit();
        self.realign();
    }

    /// Views the words as structs of atomics, which many threads can change.
    pub(crate) fn share<T: Atomics>(&mut self) -> &[T] {
        atomics::share(self)
    }

    /// Appends zeros, in room that was reserved.
    pub(crate) fn grow(&mut self, more: usize) {
        self.buffer[self.start + self.len..][..more].fill(0);
        self.len += more;
    }

    /// Drops the words from `len` on, and frees the spare memory beyond an eighth of `len`.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = len;
        self.buffer.truncate(len + LINE);
        self.buffer.shrink_to(len + len / 8 + LINE);
        self.realign();
    }

    fn realign(&mut self) {
        let start = first_line(&self.buffer);
        if start != self.start && !self.buffer.is_empty() {
            self.buffer.copy_within(self.start..self.start + self.len, start);
            self.start = start;
        }
    }
}

fn first_line(buffer: &[u64]) -> usize {
    buffer.as_ptr().addr().wrapping_neg() / 8 % LINE
}

fn allocation_error(words: usize) -> Error {
    Error::Allocation { needed: (words as u64).saturating_mul(8) }
}

impl Deref for Words {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        &self.buffer[self.start..][..self.len]
    }
}

impl DerefMut for Words {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.buffer[self.start..][..self.len]
    }
}
