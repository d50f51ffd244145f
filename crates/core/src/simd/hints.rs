//! The sizes of the caches, and hints to the memory system. A hint changes no value, and does nothing
//! where the system lacks it.

/// The size of a core's data cache of this level, if the CPU tells it.
#[cfg(target_arch = "x86_64")]
pub(crate) fn data_cache_bytes(level: u32) -> Option<usize> {
    #[allow(unused_unsafe, reason = "the instruction is safe only in newer versions of Rust")]
    // SAFETY: every x86-64 CPU has `cpuid`.
    let ask = |leaf, index| unsafe { std::arch::x86_64::__cpuid_count(leaf, index) };
    // Intel lists its caches in leaf 4 and AMD in leaf 0x8000001d, in the same form.
    let leaves = [4, 0x8000_001d].into_iter().filter(|&leaf| leaf <= ask(leaf & 1 << 31, 0).eax);
    let mut caches = leaves.flat_map(|leaf| (0..8).map(move |index| ask(leaf, index)));
    // The kinds 1 and 3 are a data cache and a unified one.
    let cache = caches.find(|it| matches!(it.eax & 31, 1 | 3) && it.eax >> 5 & 7 == level)?;
    let (ways, line_bytes, sets) = (cache.ebx >> 22, cache.ebx & 0xfff, cache.ecx);
    Some([ways, line_bytes, sets].map(|less_one| less_one as usize + 1).iter().product())
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn data_cache_bytes(_level: u32) -> Option<usize> {
    None
}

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

#[cfg(all(test, target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
#[test]
fn the_first_level_cache_has_the_size_that_the_c_library_finds() {
    // SAFETY: `sysconf` has no requirements.
    let known = unsafe { libc::sysconf(libc::_SC_LEVEL1_DCACHE_SIZE) };
    assert!(data_cache_bytes(1).is_none_or(|bytes| known <= 0 || bytes == known as usize));
}
