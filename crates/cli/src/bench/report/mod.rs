//! The results of a benchmark. Serialised, they are the JSON output.

mod machine;
pub(crate) mod saved;
pub(crate) mod scaling;

use std::time::SystemTime;

use bitlife_core::Engine;
use bitlife_run::{Input, Start};
use serde::{Deserialize, Serialize};

use self::machine::Machine;
use self::scaling::{Scaling, ScalingMetrics};
use crate::args::Size;
use crate::bench::config::{Config, WARM_UP};
use crate::bench::measure::roofline::Roofline;
use crate::bench::measure::timing::{MAX_GENERATIONS, Throughput};
use crate::hardware::Pin;
use crate::messages::terminal;

/// Results with a larger spread than this get a warning.
const NOISY_SPREAD: f64 = 0.1;

/// Everything that was measured, and on what machine. Keys that files of older versions lack have
/// defaults, so that `--compare` can read them.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) version: String,
    pub(crate) date: Option<String>,
    pub(crate) machine: Machine,
    #[serde(default)]
    pub(crate) pin: Pin,
    pub(crate) scaling: Scaling,
    #[serde(default = "dense")]
    pub(crate) engine: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) adapter: Option<String>,
    pub(crate) pattern: Option<String>,
    pub(crate) rule: String,
    pub(crate) topology: String,
    pub(crate) repeats: u32,
    /// The generation at which the digests were taken.
    pub(crate) digest_generation: u64,
    /// Ordered by size, then by back end, then by ascending thread count.
    pub(crate) results: Vec<Measurement>,
    pub(crate) warnings: Vec<String>,
}

/// The value of `engine` in a report of `--gpu`.
pub(crate) const GPU: &str = "gpu";

fn dense() -> String {
    Engine::Dense.to_string()
}

/// The speed of one board on one number of threads.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Measurement {
    pub(crate) width: u64,
    pub(crate) height: u64,
    #[serde(default)]
    pub(crate) backend: String,
    /// The processes that share the board.
    pub(crate) ranks: usize,
    /// The threads of each rank.
    pub(crate) threads: usize,
    /// Fewer than `threads` on a board too small to gain from them all.
    pub(crate) threads_used: usize,
    /// The generations in each sample.
    pub(crate) generations: u64,
    pub(crate) generations_per_second: Option<f64>,
    #[serde(flatten)]
    pub(crate) speed: Throughput,
    #[serde(flatten)]
    pub(crate) metrics: ScalingMetrics,
    #[serde(flatten)]
    pub(crate) roof: Roofline,
    /// The share of the time outside parallel work, if there was any.
    pub(crate) serial_share: Option<f64>,
    /// How often the threads were started together and waited for.
    pub(crate) joins_per_second: Option<f64>,
    /// The share of the time that ranks spent waiting for each other's halos.
    pub(crate) halo_wait: Option<f64>,
    pub(crate) digest: Option<String>,
    /// The shape of a GPU's kernel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tuning: Option<String>,
}

impl Measurement {
    /// The board's size.
    pub(crate) fn size(&self) -> Size {
        Size { width: self.width, height: self.height }
    }

    /// The threads of all ranks.
    pub(crate) fn total_threads(&self) -> usize {
        self.ranks * self.threads
    }

    /// Whether some of the threads never ran.
    pub(crate) fn has_idle_threads(&self) -> bool {
        self.threads_used < self.threads
    }

    /// Whether the samples differ too much for the median to be trusted.
    pub(crate) fn is_noisy(&self) -> bool {
        self.speed.spread.is_some_and(|spread| spread > NOISY_SPREAD)
    }

    /// Clears the scaling metrics if some threads were idle, and the spread if there is only one
    /// sample.
    pub(crate) fn clear_meaningless_figures(&mut self) {
        if self.has_idle_threads() {
            let speedup = self.metrics.speedup.filter(|_| self.ranks > 1 || self.threads_used > 1);
            self.metrics = ScalingMetrics { speedup, efficiency: None, serial_fraction: None };
        }
        self.speed.spread = self.speed.spread.filter(|_| self.speed.samples.len() > 1);
    }
}

impl Report {
    /// A report without results yet.
    pub(crate) fn new(config: &Config) -> Self {
        let file = match config.pattern.as_ref().and_then(Start::input) {
            Some(Input::Path(path)) => path.file_name(),
            _ => None,
        };
        let now = SystemTime::now().max(SystemTime::UNIX_EPOCH);
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            date: Some(humantime::format_rfc3339_seconds(now).to_string()),
            machine: Machine::detect(config.backends[0]),
            pin: config.pin,
            scaling: config.scaling,
            engine: config.engine.to_string(),
            adapter: None,
            pattern: file.map(|name| terminal::escape(&name.to_string_lossy())),
            rule: config.rule.to_string(),
            topology: config.topology.to_string(),
            repeats: config.repeats,
            digest_generation: WARM_UP,
            results: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// One line that says what was run.
    pub(crate) fn title(&self) -> String {
        let Self { scaling, pattern, rule, topology, engine, .. } = self;
        let work = pattern.as_ref().unwrap_or(rule);
        let subject = self.adapter.as_ref().map_or_else(
            || format!("{scaling} of {work}"),
            |adapter| format!("{work} on {adapter}"),
        );
        let mut parts = vec![subject, topology.clone()];
        parts.extend((!self.is_dense()).then(|| format!("{engine} engine")));
        parts.extend(self.only_backend().map(|backend| format!("{backend} back end")));
        match self.pin {
            Pin::Compact => parts.push("pinned compactly".into()),
            Pin::Spread => parts.push("pinned far apart".into()),
            Pin::None => {}
        }
        parts.join(", ")
    }

    /// The version of bitlife that made the report, and the date.
    pub(crate) fn version_and_date(&self) -> String {
        let date = self.date.as_ref().map(|date| format!(" at {date}"));
        format!("bitlife {}{}", self.version, date.unwrap_or_default())
    }

    /// Whether every cell was computed, so that cells per second mean something.
    pub(crate) fn is_dense(&self) -> bool {
        self.engine == dense() || self.engine == GPU
    }

    /// The back end, unless there are several.
    pub(crate) fn only_backend(&self) -> Option<&str> {
        let first = &self.results.first()?.backend;
        self.results.iter().all(|result| result.backend == *first).then_some(first)
    }

    /// The results in groups: one for each size and back end, by ascending thread count.
    pub(crate) fn series(&self) -> impl Iterator<Item = &[Measurement]> {
        self.results.chunk_by(|a, b| a.total_threads() < b.total_threads())
    }

    /// Reasons to distrust the results, each with what to do about it.
    pub(crate) fn find_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let (most, physical_cores) = (self.machine.hardware_threads, self.machine.usable_cores());
        let threads = self.results.iter().map(|result| result.threads).max().unwrap_or(0);
        if threads > most {
            warnings.push(format!(
                "more threads ({threads}) than hardware threads ({most}): they take turns, so \
                 expect no speed-up beyond --threads {most}"
            ));
        } else if let Some(physical) =
            physical_cores.filter(|physical| (1..threads).contains(physical))
        {
            warnings.push(format!(
                "more threads ({threads}) than physical cores ({physical}): threads on one core \
                 share its vector units, so expect little speed-up beyond --threads {physical}"
            ));
        }
        if !self.is_dense()
            && self.results.iter().any(|result| result.generations == MAX_GENERATIONS)
        {
            let text = "the cells die or repeat so soon that there is little to time: \
                        choose another start, or a small -g";
            warnings.push(text.into());
        }
        let noisy = self.results.iter().filter(|result| result.is_noisy()).count();
        if noisy > 0 {
            warnings.push(format!(
                "noisy timings, with a spread above {:.0}% in {noisy} of {} results: stop other \
                 programs, or raise --sample-time and --repeats",
                NOISY_SPREAD * 100.0,
                self.results.len(),
            ));
        }
        warnings
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::time::Duration;

    use super::*;

    /// A made-up report on a machine with four hardware threads. Each result is a side, a thread
    /// count, and the milliseconds that each sample took for 10⁹ cell updates. The baseline is 100
    /// ms.
    pub(crate) fn report(results: &[(u64, usize, &[u64])]) -> Report {
        let measurement = |&(side, threads, times): &(u64, usize, &[u64])| {
            let times: Vec<_> = times.iter().copied().map(Duration::from_millis).collect();
            let speed = Throughput::new(1e9, &times);
            Measurement {
                width: side,
                height: side,
                backend: "portable".into(),
                ranks: 1,
                threads,
                threads_used: threads,
                generations: 16,
                generations_per_second: None,
                roof: Roofline::default(),
                metrics: Scaling::Strong.metrics(threads, speed.median / 1e10),
                speed,
                serial_share: None,
                joins_per_second: None,
                halo_wait: None,
                digest: Some("00000000000000ab".into()),
                tuning: None,
            }
        };
        Report {
            version: "1.2.3".into(),
            date: None,
            pin: Pin::None,
            engine: dense(),
            adapter: None,
            pattern: None,
            machine: Machine {
                cpu: "Test CPU".into(),
                hardware_threads: 4,
                physical_cores: Some(2),
                backend: "portable".into(),
                ..Machine::default()
            },
            scaling: Scaling::Strong,
            rule: "B3/S23".into(),
            topology: "torus".into(),
            repeats: 3,
            digest_generation: WARM_UP,
            results: results.iter().map(measurement).collect(),
            warnings: Vec::new(),
        }
    }

    #[test]
    fn steady_results_within_the_cores_get_no_warning() {
        assert!(
            report(&[(64, 1, &[100, 101, 99]), (64, 2, &[50, 51, 52])]).find_warnings().is_empty()
        );
    }

    #[test]
    fn noise_and_too_many_threads_are_named() {
        let warning = |threads, times| report(&[(64, threads, times)]).find_warnings().join("\n");
        assert!(warning(1, &[100, 130, 80]).contains("above 10% in 1 of 1"));
        assert!(warning(4, &[50]).contains("(4) than physical cores (2)"));
        assert!(warning(5, &[50]).contains("(5) than hardware threads (4)"));
    }

    #[test]
    fn each_size_is_a_series_even_with_one_thread_count() {
        let lengths = |report: Report| report.series().map(<[_]>::len).collect::<Vec<_>>();
        assert_eq!(
            lengths(report(&[(8, 1, &[9]), (8, 2, &[9]), (9, 1, &[9]), (9, 2, &[9])])),
            [2, 2]
        );
        assert_eq!(lengths(report(&[(8, 2, &[9]), (9, 2, &[9])])), [1, 1]);
    }
}
