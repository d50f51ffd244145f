//! How much more memory this process may take on systems other than Linux.

/// The bytes that are free on the machine, if that is known.
#[cfg(not(target_os = "linux"))]
pub(super) fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let machine = Ram {
        total: system.total_memory(),
        used: system.used_memory(),
        available: system.available_memory(),
    };
    machine.free(cfg!(target_vendor = "apple"))
}

/// Limits on the address space are not read on these systems.
#[cfg(not(target_os = "linux"))]
pub(super) fn free_address_space() -> Option<u64> {
    None
}

/// The machine's memory as `sysinfo` reports it, in bytes.
#[derive(Clone, Copy)]
struct Ram {
    total: u64,
    used: u64,
    /// 0 if it is not known.
    available: u64,
}

impl Ram {
    /// The bytes that can be allocated without swapping, if that is known.
    ///
    /// On Apple's systems `available` includes the pages that other programs are using. There
    /// `used` is their memory, the wired pages and the compressor's, and leaves out the file cache.
    fn free(self, apple: bool) -> Option<u64> {
        let free = if apple { self.total.saturating_sub(self.used) } else { self.available };
        (self.available > 0).then_some(free.min(self.available))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_active_pages_of_other_programs_are_not_free_on_macos() {
        // 9 GiB of programs, 2 wired, 1 in the compressor, 3 of files and 1 unused.
        let mac = Ram { total: 16 << 30, used: (9 + 2 + 1) << 30, available: (9 + 3 + 1) << 30 };
        assert_eq!(mac.free(true), Some((3 + 1) << 30));
        assert_eq!(mac.free(false), Some(mac.available));
        assert_eq!(Ram { used: mac.total + 1, ..mac }.free(true), Some(0));
        assert_eq!(Ram { used: 0, available: 0, ..mac }.free(true), None);
    }
}
