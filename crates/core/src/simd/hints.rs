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

/// Asks for huge pages behind a large buffer, which saves page faults and TLB misses.
pub(crate) fn advise_huge_pages(buffer: &mut [u64]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let skipped = buffer.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        if let Some(aligned) =
            buffer.get_mut(skipped / 8..).filter(|rest| size_of_val(*rest) >= HUGE_PAGE)
        {
            let bytes = size_of_val(aligned) / HUGE_PAGE * HUGE_PAGE;
            // SAFETY: the range lies within the buffer, and this advice keeps its contents.
            // If the kernel declines, ordinary pages serve.
            unsafe { libc::madvise(aligned.as_mut_ptr().cast(), bytes, libc::MADV_HUGEPAGE) };
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = buffer;
}
