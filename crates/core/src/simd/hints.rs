//! Hints to the memory system. They change no value, and do nothing where there is no such hint.

/// Asks for the word's cache line to be brought into the second-level cache.
#[inline(always)]
pub(crate) fn prefetch(word: &u64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and the address comes from a reference.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(word).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = word;
}

/// Asks for the cache line at any address to be brought into the first-level cache.
#[inline(always)]
pub(crate) fn prefetch_close<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Asks for huge pages behind a large buffer, which saves page faults and TLB misses.
///
/// The advice covers every page that the buffer's capacity touches. On less, it would split the
/// allocator's mapping, which could then grow only by being copied.
pub(crate) fn advise_huge_pages(buffer: &Vec<u64>) {
    #[cfg(target_os = "linux")]
    if 8 * buffer.capacity() >= 2 << 20 {
        // SAFETY: `sysconf` has no requirements. The pages are mapped, since the buffer is in each
        // of them, and this advice keeps their contents. If the kernel declines, ordinary pages serve.
        unsafe {
            let before = buffer.as_ptr().addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let start = buffer.as_ptr().wrapping_byte_sub(before).cast_mut().cast();
            libc::madvise(start, before + 8 * buffer.capacity(), libc::MADV_HUGEPAGE);
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = buffer;
}

/// Has the allocator give each large block back to the system as soon as it is freed.
///
/// Left alone, GNU's allocator keeps freed blocks of up to 32 MiB, and a process can then hold a half
/// more than its [memory limit](crate::Options::max_memory). The setting is for the whole process, so
/// no library makes it: a program calls this once, before it starts threads. It does nothing with
/// other allocators.
pub fn return_large_blocks_when_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes the allocator's lock, and only changes where later blocks come from.
    unsafe {
        // Blocks of this size get mappings of their own. The heap keeps a few smaller ones at its end.
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 20);
    }
}
