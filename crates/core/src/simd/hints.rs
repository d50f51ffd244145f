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

/// Asks the allocator to give the system the pages that were freed. GNU's would keep those between
/// its live blocks, and so take a half more than the memory limit.
pub(crate) fn return_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it has no requirements, and touches no block that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}
