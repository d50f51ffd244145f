//! The results of a benchmark. Serialised, they are the JSON output.

use std::time::SystemTime;

use bitlife_core::Engine;
use bitlife_run::{Input, Start};
use serde::{Deserialize, Serialize};

use super::machine::Machine;
use super::plan::{Plan, WARM_UP};
use super::roof::Roof;
use super::scaling::{Gain, Scaling};
use super::timing::{MOST_AFRESH, Speed};
use crate::args::Size;
use crate::hardware::Pin;
use crate::terminal;

/// Results with a larger spread than this get a warning.
const NOISY_SPREAD: f64 = 0.1;

/// Everything that was measured, and on what. A key that an older version lacks has a default.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Report {
    pub(super) version: String,
    pub(super) date: Option<String>,
    pub(super) machine: Machine,
    #[serde(default)]
    pub(super) pin: Pin,
    pub(super) scaling: Scaling,
    #[serde(default = "dense")]
    pub(super) engine: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) adapter: Option<String>,
    pub(super) pattern: Option<String>,
    pub(super) rule: String,
    pub(super) topology: String,
    pub(super) repeats: u32,
    /// The generations from the start to the digests.
    pub(super) digest_generation: u64,
    /// Size by size, within a size by back end, and then by ascending threads.
    pub(super) results: Vec<Measurement>,
    pub(super) warnings: Vec<String>,
}

/// The engine of a report on a GPU.
pub(super) const GPU: &str = "gpu";

fn dense() -> String {
    Engine::Dense.to_string()
}

/// The speed of one board on one number of threads.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Measurement {
    pub(super) width: u64,
    pub(super) height: u64,
    #[serde(default)]
    pub(super) backend: String,
    /// The processes that share the board.
    pub(super) ranks: usize,
    /// For each rank.
    pub(super) threads: usize,
    /// Fewer than `threads` on a board too small to gain from them all.
    pub(super) threads_used: usize,
    /// In each sample.
    pub(super) generations: u64,
    pub(super) generations_per_second: Option<f64>,
    #[serde(flatten)]
    pub(super) speed: Speed,
    #[serde(flatten)]
    pub(super) gain: Gain,
    #[serde(flatten)]
    pub(super) roof: Roof,
    /// The share of the time that ranks spent waiting for each other's halos.
    pub(super) halo_wait: Option<f64>,
    pub(super) digest: Option<String>,
    /// The shape of a GPU's kernel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) tuning: Option<String>,
}

impl Measurement {
    /// The board's size.
    pub(super) fn size(&self) -> Size {
        Size { width: self.width, height: self.height }
    }

    /// The threads of all ranks.
    pub(super) fn total_threads(&self) -> usize {
        self.ranks * self.threads
    }

    /// Whether some of the threads never ran.
    pub(super) fn has_idle_threads(&self) -> bool {
        self.threads_used < self.threads
    }

    /// Whether the samples differ too much for the median to be trusted.
    pub(super) fn is_noisy(&self) -> bool {
        self.speed.spread.is_some_and(|spread| spread > NOISY_SPREAD)
    }

    /// Threads that never ran say nothing about scaling, and one sample nothing about the spread.
    pub(super) fn withhold_what_misleads(&mut self) {
        if self.has_idle_threads() {
            let speedup = self.gain.speedup.filter(|_| self.ranks > 1 || self.threads_used > 1);
            self.gain = Gain { speedup, efficiency: None, serial_fraction: None };
        }
        self.speed.spread = self.speed.spread.filter(|_| self.speed.samples.len() > 1);
    }
}

impl Report {
    /// A report without results yet.
    pub(super) fn new(plan: &Plan) -> Self {
        let file = match plan.pattern.as_ref().and_then(Start::input) {
            Some(Input::Path(path)) => path.file_name(),
            _ => None,
        };
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            date: Some(
                humantime::format_rfc3339_seconds(SystemTime::now().max(SystemTime::UNIX_EPOCH))
                    .to_string(),
            ),
            machine: Machine::detect(plan.backends[0]),
            pin: plan.pin,
            scaling: plan.scaling,
            engine: plan.engine.to_string(),
            adapter: None,
            pattern: file.map(|name| terminal::escape(&name.to_string_lossy())),
            rule: plan.rule.to_string(),
            topology: plan.topology.to_string(),
            repeats: plan.repeats,
            digest_generation: WARM_UP,
            results: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// One line that says what was run.
    pub(super) fn title(&self) -> String {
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

    /// Which program measured it, and when.
    pub(super) fn origin(&self) -> String {
        let date = self.date.as_ref().map(|date| format!(" at {date}"));
        format!("bitlife {}{}", self.version, date.unwrap_or_default())
    }

    /// Whether every cell was computed, so that cells per second mean something.
    pub(super) fn is_dense(&self) -> bool {
        self.engine == dense() || self.engine == GPU
    }

    /// The back end, unless there are several.
    pub(super) fn only_backend(&self) -> Option<&str> {
        let first = &self.results.first()?.backend;
        self.results.iter().all(|result| result.backend == *first).then_some(first)
    }

    /// The results, in one run of ascending threads for each size and back end.
    pub(super) fn series(&self) -> impl Iterator<Item = &[Measurement]> {
        self.results.chunk_by(|a, b| a.total_threads() < b.total_threads())
    }

    /// Reasons not to take the results at face value, each with what to do about it.
    pub(super) fn doubts(&self) -> Vec<String> {
        let mut doubts = Vec::new();
        let (most, physical_cores) = (self.machine.hardware_threads, self.machine.usable_cores());
        let threads = self.results.iter().map(|result| result.threads).max().unwrap_or(0);
        if threads > most {
            doubts.push(format!(
                "more threads ({threads}) than hardware threads ({most}): they take turns, so expect \
                 no speed-up beyond --threads {most}"
            ));
        } else if let Some(physical) =
            physical_cores.filter(|physical| (1..threads).contains(physical))
        {
            doubts.push(format!(
                "more threads ({threads}) than physical cores ({physical}): threads on one core \
                 share its vector units, so expect little speed-up beyond --threads {physical}"
            ));
        }
        if !self.is_dense() && self.results.iter().any(|result| result.generations == MOST_AFRESH) {
            doubts.push("the cells die or repeat so soon that there is little to time: choose another start, or a small -g".into());
        }
        let noisy = self.results.iter().filter(|result| result.is_noisy()).count();
        if noisy > 0 {
            doubts.push(format!(
                "noisy timings, with a spread above {:.0}% in {noisy} of {} results: stop other \
                 programs, or raise --sample-time and --repeats",
                NOISY_SPREAD * 100.0,
                self.results.len(),
            ));
        }
        doubts
    }
}

#[cfg(test)]
pub(super) mod tests {
    use std::time::Duration;

    use super::*;

    /// A made-up report on a machine of four hardware threads. Each result is a side, a thread count, and the
    /// milliseconds that each sample took for 10⁹ cell updates; one thread takes 100.
    pub(in crate::bench) fn report(results: &[(u64, usize, &[u64])]) -> Report {
        let measurement = |&(side, threads, times): &(u64, usize, &[u64])| {
            let times: Vec<_> = times.iter().copied().map(Duration::from_millis).collect();
            let speed = Speed::new(1e9, &times);
            Measurement {
                width: side,
                height: side,
                backend: "portable".into(),
                ranks: 1,
                threads,
                threads_used: threads,
                generations: 16,
                generations_per_second: None,
                roof: Roof::default(),
                gain: Scaling::Strong.gain(threads, speed.median / 1e10),
                speed,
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
    fn steady_results_within_the_cores_raise_no_doubt() {
        assert!(report(&[(64, 1, &[100, 101, 99]), (64, 2, &[50, 51, 52])]).doubts().is_empty());
    }

    #[test]
    fn noise_and_too_many_threads_are_named() {
        let doubt = |threads, times| report(&[(64, threads, times)]).doubts().join("\n");
        assert!(doubt(1, &[100, 130, 80]).contains("above 10% in 1 of 1"));
        assert!(doubt(4, &[50]).contains("(4) than physical cores (2)"));
        assert!(doubt(5, &[50]).contains("(5) than hardware threads (4)"));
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
