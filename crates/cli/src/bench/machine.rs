//! The hardware that the figures belong to.

use std::path::Path;
use std::{fmt, fs};

use bitlife_core::Backend;
use serde::Serialize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::{human, resources, terminal};

/// Where Linux describes the first core's caches. Elsewhere none are reported.
const CACHE_DIRECTORY: &str = "/sys/devices/system/cpu/cpu0/cache";

/// The processor, and how much of it this process may use.
#[derive(Debug, Serialize)]
pub(super) struct Machine {
    pub(super) cpu: String,
    /// Hardware threads, within the process's affinity mask and quota.
    pub(super) cores: usize,
    /// In the whole machine.
    pub(super) physical_cores: Option<usize>,
    pub(super) caches: Vec<Cache>,
    pub(super) backend: String,
    pub(super) os: &'static str,
    pub(super) arch: &'static str,
}

/// One level of data cache, as one core sees it.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Cache {
    pub(super) level: u8,
    pub(super) bytes: u64,
}

impl Machine {
    /// Describes this machine, running the given back end.
    pub(super) fn detect(backend: Backend) -> Self {
        let cpus = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(cpus);
        let brand = system.cpus().first().map(|cpu| cpu.brand().trim());
        Self {
            cpu: brand.filter(|brand| !brand.is_empty()).unwrap_or("unknown CPU").to_owned(),
            cores: resources::cores().get(),
            physical_cores: System::physical_core_count(),
            caches: data_caches(Path::new(CACHE_DIRECTORY)),
            backend: backend.to_string(),
            os: std::env::consts::OS,
            arch: std::env::consts::ARCH,
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.cores == 1 { "" } else { "s" };
        write!(f, "{}, {} core{plural}", terminal::escape(&self.cpu), self.cores)?;
        for cache in &self.caches {
            write!(f, ", L{} {}", cache.level, human::bytes(cache.bytes))?;
        }
        Ok(())
    }
}

fn data_caches(directory: &Path) -> Vec<Cache> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let mut caches: Vec<_> = entries.filter_map(|entry| data_cache(&entry.path())).collect();
    caches.sort_unstable();
    caches
}

fn data_cache(directory: &Path) -> Option<Cache> {
    let read = |name| Some(fs::read_to_string(directory.join(name)).ok()?.trim().to_owned());
    if read("type")? == "Instruction" {
        return None;
    }
    let kibibytes: u64 = read("size")?.strip_suffix('K')?.parse().ok()?;
    Some(Cache { level: read("level")?.parse().ok()?, bytes: kibibytes.checked_mul(1024)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_caches_are_listed_by_level() {
        let root = tempfile::tempdir().unwrap();
        let listed = [("Unified", 2, "1280K"), ("Instruction", 1, "32K"), ("Data", 1, "48K")];
        for (index, (kind, level, size)) in listed.into_iter().enumerate() {
            let directory = root.path().join(format!("index{index}"));
            fs::create_dir(&directory).unwrap();
            for (name, value) in [("type", kind), ("level", &level.to_string()), ("size", size)] {
                fs::write(directory.join(name), format!("{value}\n")).unwrap();
            }
        }
        fs::write(root.path().join("uevent"), "").unwrap();
        let expected = [Cache { level: 1, bytes: 48 << 10 }, Cache { level: 2, bytes: 1280 << 10 }];
        assert_eq!(data_caches(root.path()), expected);
        assert_eq!(data_caches(&root.path().join("absent")), []);
    }
}
