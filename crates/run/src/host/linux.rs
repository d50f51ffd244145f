//! How much more memory this process may take on Linux.
//!
//! `sysinfo` is not enough here. It reads only the root control group, while Slurm and systemd set
//! limits on nested ones, and it counts a group's file cache as memory in use.

use std::fs::read_to_string;
use std::path::Path;

use rustix::process::{Resource, getrlimit};

/// The file names and keys of one version of control groups.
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
    // Above `memory.high`, the kernel throttles the process severely.
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    cache: ["active_file ", "inactive_file "],
};

/// The bytes that are free on the machine and in this process's control groups, whichever is less.
pub(super) fn free_memory() -> Option<u64> {
    let meminfo = text("/proc/meminfo");
    // Kernels before 3.14 do not report `MemAvailable`.
    let estimate = || ["MemFree:", "Buffers:", "Cached:"].map(|key| field(&meminfo, key));
    let kib = field(&meminfo, "MemAvailable:").or_else(|| estimate().into_iter().sum());
    let in_groups = in_groups(Path::new("/sys/fs/cgroup"), &text("/proc/self/cgroup"));
    kib.filter(|&kib| kib > 0).map(|kib| kib << 10).into_iter().chain(in_groups).min()
}

/// The bytes that are left under `ulimit -v` and `ulimit -d`, if either is set.
pub(super) fn free_address_space() -> Option<u64> {
    let left = |(resource, used)| {
        let limit = getrlimit(resource).current?;
        Some(limit.saturating_sub(field(&text("/proc/self/status"), used)? << 10))
    };
    [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")].into_iter().filter_map(left).min()
}

/// The least free memory of the groups in `membership`, which is the text of `/proc/self/cgroup`,
/// and of their ancestors.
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
