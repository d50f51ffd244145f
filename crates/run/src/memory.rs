//! How much memory this process may still take.

use sysinfo::{MemoryRefreshKind, System};

/// Free memory that other processes compete for: the machine's, and the control groups'.
pub(crate) fn on_host() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Ram {
        total: system.total_memory(),
        used: system.used_memory(),
        available: system.available_memory(),
    };
    machine.free(cfg!(target_vendor = "apple")).into_iter().chain(linux::in_own_groups()).min()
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
    /// What can be had without swapping, if that is known.
    ///
    /// On Apple's systems `available` includes the pages that other programs are using. There `used`
    /// is their memory, the wired pages and the compressor's, and leaves out the file cache.
    fn free(self, apple: bool) -> Option<u64> {
        let free = if apple { self.total.saturating_sub(self.used) } else { self.available };
        (self.available > 0).then_some(free.min(self.available))
    }
}

pub(crate) use linux::address_space;

/// The limits that `sysinfo` does not know. It reads only the root control group, where Slurm and
/// systemd set limits on nested ones, and takes a group's file cache for memory in use.
/// Other systems have none of these files, and so none of these limits.
mod linux {
    use std::fs::read_to_string;
    use std::path::Path;

    /// The names that one version of control groups uses.
    struct Version {
        mount: &'static str,
        limits: &'static [&'static str],
        usage: &'static str,
        cache: [&'static str; 2],
    }

    const V1: Version = Version {
        mount: "memory",
        limits: &["memory.limit_in_bytes"],
        usage: "memory.usage_in_bytes",
        cache: ["total_active_file ", "total_inactive_file "],
    };
    const V2: Version = Version {
        mount: "",
        // Above the second, a process is slowed to a crawl.
        limits: &["memory.max", "memory.high"],
        usage: "memory.current",
        cache: ["active_file ", "inactive_file "],
    };

    pub(super) fn in_own_groups() -> Option<u64> {
        in_groups(Path::new("/sys/fs/cgroup"), &text("/proc/self/cgroup"))
    }

    /// What `ulimit -v` and `ulimit -d` leave.
    pub(crate) fn address_space() -> Option<u64> {
        let limits = text("/proc/self/limits");
        let left = |(limit, used)| {
            let limit = field(&limits, limit)?;
            Some(limit.saturating_sub(field(&text("/proc/self/status"), used)? << 10))
        };
        let kinds = [("Max address space", "VmSize:"), ("Max data size", "VmData:")];
        kinds.into_iter().filter_map(left).min()
    }

    /// The least that any group of `membership`, or any group above one, has left.
    fn in_groups(root: &Path, membership: &str) -> Option<u64> {
        let groups = membership.lines().filter_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            let version = match controllers {
                "" => &V2,
                _ if controllers.split(',').any(|name| name == "memory") => &V1,
                _ => return None,
            };
            Some((version, Path::new(path.trim_start_matches('/'))))
        });
        let left = groups.flat_map(|(version, path)| {
            path.ancestors().filter_map(|up| in_group(&root.join(version.mount).join(up), version))
        });
        left.min()
    }

    fn in_group(group: &Path, version: &Version) -> Option<u64> {
        // Version 1 spells "no limit" as a huge number.
        let limit = version
            .limits
            .iter()
            .filter_map(|name| field(&text(group.join(name)), ""))
            .min()
            .filter(|&limit| limit < 1 << 62)?;
        let usage = field(&text(group.join(version.usage)), "").unwrap_or(0);
        let stat = text(group.join("memory.stat"));
        let reclaimable = version.cache.iter().filter_map(|key| field(&stat, key)).sum();
        Some(limit.saturating_sub(usage.saturating_sub(reclaimable)))
    }

    fn text(path: impl AsRef<Path>) -> String {
        read_to_string(path).unwrap_or_default()
    }

    /// The number that follows `key` at the start of a line.
    fn field(text: &str, key: &str) -> Option<u64> {
        let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
        rest.split_whitespace().next()?.parse().ok()
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        fn left(files: &[(&str, &str)], membership: &str) -> Option<u64> {
            let root = tempfile::tempdir().unwrap();
            for (name, content) in files {
                let path = root.path().join(name);
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::fs::write(path, content).unwrap();
            }
            in_groups(root.path(), membership)
        }

        #[test]
        fn a_limit_on_a_parent_group_counts_and_its_file_cache_is_free() {
            let files = [
                ("job/memory.max", "1000\n"),
                ("job/memory.current", "700\n"),
                ("job/memory.stat", "anon 400\ninactive_file 200\nactive_file 100\n"),
                ("job/step/memory.max", "max\n"),
            ];
            assert_eq!(left(&files, "0::/job/step\n"), Some(600));
            assert_eq!(
                left(&[&files[..], &[("job/memory.high", "900\n")]].concat(), "0::/job/step\n"),
                Some(500)
            );
        }

        #[test]
        fn version_1_groups_count_unless_they_are_unlimited() {
            let files = [
                ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
                ("memory/job/memory.limit_in_bytes", "1000\n"),
                ("memory/job/memory.usage_in_bytes", "100\n"),
            ];
            assert_eq!(left(&files, "5:cpu:/\n4:memory:/job\n"), Some(900));
            assert_eq!(left(&files, "5:cpu:/job\n4:memory:/\n"), None);
        }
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
