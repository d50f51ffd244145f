//! The name and size of the machine's processor, whatever part of it this process may use.

pub(crate) struct CpuModel {
    pub(crate) brand: Option<String>,
    pub(crate) physical_cores: Option<usize>,
}

impl CpuModel {
    /// Here `/proc/cpuinfo` has the name, which saves building `sysinfo`.
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    pub(crate) fn detect() -> Self {
        use super::cpu_topology::{CpuTopology, SYSFS};

        let text = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let values = |wanted| {
            let fields = text.lines().filter_map(|line| line.split_once(':'));
            fields.filter(move |(key, _)| key.trim() == wanted).map(|(_, value)| value.trim())
        };
        let online = values("processor").filter_map(|number| number.parse().ok()).collect();
        Self {
            brand: values("model name").next().map(String::from),
            physical_cores: CpuTopology::read(SYSFS.as_ref(), online).map(|host| host.cores()),
        }
    }

    #[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
    pub(crate) fn detect() -> Self {
        use sysinfo::{CpuRefreshKind, RefreshKind, System};

        let cpus = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(cpus);
        Self {
            brand: system.cpus().first().map(|cpu| cpu.brand().trim().into()),
            physical_cores: System::physical_core_count(),
        }
    }
}
