//! How hardware threads are grouped into cores, memory nodes and sockets, as Linux describes it.

use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub(super) const SYSFS: &str = "/sys/devices/system/cpu";

/// One hardware thread. A core is identified by the number of its first hardware thread.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cpu {
    pub(super) number: usize,
    pub(super) core: usize,
    pub(super) node: usize,
    pub(super) socket: usize,
}

/// One level of data cache, as one core sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cache {
    pub(crate) level: u8,
    pub(crate) bytes: u64,
}

/// The part of a machine that lies within an affinity mask.
#[derive(Debug)]
pub(crate) struct CpuTopology {
    /// In ascending order; never empty.
    pub(super) cpus: Vec<Cpu>,
    /// Each data cache, with the number of the first hardware thread that shares it.
    caches: Vec<(usize, Cache)>,
}

impl CpuTopology {
    /// The topology within this process's affinity mask at the first call. `None` except on Linux.
    pub(crate) fn current() -> Option<&'static Self> {
        static CURRENT: LazyLock<Option<CpuTopology>> =
            LazyLock::new(|| CpuTopology::read(Path::new(SYSFS), affinity()?));
        CURRENT.as_ref()
    }

    pub(super) fn read(root: &Path, mask: Vec<usize>) -> Option<Self> {
        let mut host = Self { cpus: Vec::new(), caches: Vec::new() };
        for number in mask {
            let directory = root.join(format!("cpu{number}"));
            let node = |name: &str| name.strip_prefix("node")?.parse().ok();
            host.cpus.push(Cpu {
                number,
                core: first_number(&directory, "topology/thread_siblings_list")?,
                node: names(&directory).find_map(|name| node(&name)).unwrap_or(0),
                // Some virtual machines say -1.
                socket: first_number(&directory, "topology/physical_package_id").unwrap_or(0),
            });
            let caches = directory.join("cache");
            for cache in names(&caches).filter_map(|name| data_cache(&caches.join(name))) {
                if !host.caches.contains(&cache) {
                    host.caches.push(cache);
                }
            }
        }
        (!host.cpus.is_empty()).then_some(host)
    }

    pub(crate) fn sockets(&self) -> usize {
        self.distinct(|cpu| Some(cpu.socket)).len()
    }

    pub(crate) fn nodes(&self) -> usize {
        self.distinct(|cpu| Some(cpu.node)).len()
    }

    pub(crate) fn cores(&self) -> usize {
        self.distinct(|cpu| Some(cpu.core)).len()
    }

    /// The largest number of hardware threads on any one core.
    pub(crate) fn threads_per_core(&self) -> usize {
        let siblings = |cpu: &Cpu| self.cpus.iter().filter(|other| other.core == cpu.core).count();
        self.cpus.iter().map(siblings).max().unwrap_or(1)
    }

    /// The number of cores in the first socket, in the first two, and so on.
    pub(crate) fn cores_by_sockets(&self) -> impl Iterator<Item = usize> {
        let up_to = |last| self.distinct(|cpu| (cpu.socket <= last).then_some(cpu.core)).len();
        self.distinct(|cpu| Some(cpu.socket)).into_iter().map(up_to)
    }

    /// The threads' numbers as `taskset -c` takes them, such as `0-7,16`.
    pub(crate) fn mask(&self) -> String {
        let runs = self.cpus.chunk_by(|a, b| a.number + 1 == b.number).map(|run| match run {
            [first, .., last] => format!("{}-{}", first.number, last.number),
            _ => run[0].number.to_string(),
        });
        runs.collect::<Vec<_>>().join(",")
    }

    /// One cache of each level, L1 first.
    pub(crate) fn caches(&self) -> Vec<Cache> {
        let caches = self.caches.iter().map(|&(_, cache)| cache);
        let first_of = |level| caches.clone().find(|cache| cache.level == level);
        (0..=u8::MAX).filter_map(first_of).collect()
    }

    /// The total size of all last-level caches.
    pub(crate) fn last_level_bytes(&self) -> Option<u64> {
        let caches = self.caches.iter().map(|(_, cache)| cache);
        let last = caches.clone().map(|cache| cache.level).max()?;
        Some(caches.filter(|cache| cache.level == last).map(|cache| cache.bytes).sum())
    }

    /// The distinct values that `key` gives for the hardware threads, in ascending order.
    fn distinct(&self, key: impl Fn(&Cpu) -> Option<usize>) -> Vec<usize> {
        let mut keys: Vec<_> = self.cpus.iter().filter_map(key).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

/// The number of hardware threads within the process's affinity mask and quota at the first call.
pub(crate) fn threads() -> NonZeroUsize {
    static THREADS: LazyLock<NonZeroUsize> =
        LazyLock::new(|| std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
    *THREADS
}

fn names(directory: &Path) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}

/// The number that a file such as `3-5,8` or `48K` begins with.
fn first_number(directory: &Path, file: &str) -> Option<usize> {
    let text = fs::read_to_string(directory.join(file)).ok()?;
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn data_cache(directory: &Path) -> Option<(usize, Cache)> {
    let is_data = fs::read_to_string(directory.join("type")).ok()?.trim() != "Instruction";
    let level = first_number(directory, "level")?.try_into().ok()?;
    let bytes = (first_number(directory, "size")? as u64).checked_mul(1024)?;
    is_data.then_some((first_number(directory, "shared_cpu_list")?, Cache { level, bytes }))
}

/// The processors that the calling thread may run on.
#[cfg(target_os = "linux")]
pub(super) fn affinity() -> Option<Vec<usize>> {
    let set = rustix::thread::sched_getaffinity(None).ok()?;
    Some((0..rustix::thread::CpuSet::MAX_CPU).filter(|&cpu| set.is_set(cpu)).collect())
}

#[cfg(not(target_os = "linux"))]
pub(super) fn affinity() -> Option<Vec<usize>> {
    None
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// Maps a hardware thread's number to its core, node, socket and last-level cache.
    pub(crate) type Numbering = fn(usize) -> [usize; 4];

    /// 2 × 64 cores with four nodes to a socket, as on an EPYC: siblings come after all cores.
    pub(crate) const SIBLINGS_LAST: Numbering =
        |n| [n % 128, n % 128 / 16, n % 128 / 64, n % 128 / 8 * 8];
    /// 4 × 24 cores, as on many Xeon servers: the sockets take turns.
    pub(crate) const SOCKETS_IN_TURN: Numbering = |n| [n % 96, n % 4, n % 4, n % 4];
    /// 2 × 20 cores of four threads, as on a POWER9: siblings are neighbours, and nodes have gaps.
    pub(crate) const SIBLINGS_TOGETHER: Numbering =
        |n| [n / 4 * 4, n / 80 * 8, n / 80 * 8, n / 8 * 8];

    /// Writes the files that Linux would have under `/sys` for such a machine, and reads them back.
    pub(crate) fn fake_host(
        numbering: Numbering,
        mask: impl IntoIterator<Item = usize>,
    ) -> CpuTopology {
        let (root, mask) = (tempfile::tempdir().unwrap(), Vec::from_iter(mask));
        for &number in &mask {
            let write = |file: &str, text: &dyn std::fmt::Display| {
                let path = root.path().join(format!("cpu{number}/{file}"));
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, format!("{text}\n")).unwrap();
            };
            let [core, node, socket, last] = numbering(number);
            write("topology/thread_siblings_list", &format!("{core},999"));
            write("topology/physical_package_id", &socket);
            write(&format!("node{node}/cpulist"), &"");
            write("cache/uevent", &"");
            let caches =
                [("Data", 1, 48, core), ("Instruction", 1, 32, core), ("Unified", 3, 32_768, last)];
            for (index, (kind, level, size, first)) in caches.into_iter().enumerate() {
                write(&format!("cache/index{index}/type"), &kind);
                write(&format!("cache/index{index}/level"), &level);
                write(&format!("cache/index{index}/size"), &format!("{size}K"));
                write(&format!("cache/index{index}/shared_cpu_list"), &format!("{first}-999"));
            }
        }
        CpuTopology::read(root.path(), mask).unwrap()
    }

    #[test]
    fn a_large_machine_is_counted_however_it_is_numbered() {
        let counts =
            |it: CpuTopology| [it.sockets(), it.nodes(), it.cores(), it.threads_per_core()];
        assert_eq!(counts(fake_host(SIBLINGS_LAST, 0..256)), [2, 8, 128, 2]);
        assert_eq!(counts(fake_host(SOCKETS_IN_TURN, 0..192)), [4, 4, 96, 2]);
        assert_eq!(counts(fake_host(SIBLINGS_TOGETHER, 0..160)), [2, 2, 40, 4]);
    }

    #[test]
    fn only_what_is_within_the_mask_counts() {
        let host = fake_host(SIBLINGS_LAST, (4..12).chain([70, 132]));
        assert_eq!(host.mask(), "4-11,70,132");
        assert_eq!(Vec::from_iter(host.cores_by_sockets()), [8, 9]);
        assert_eq!(host.last_level_bytes(), Some(3 * (32 << 20)));
        let caches = [Cache { level: 1, bytes: 48 << 10 }, Cache { level: 3, bytes: 32 << 20 }];
        assert_eq!(host.caches(), caches);
    }
}
