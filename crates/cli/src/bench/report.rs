//! The results of a benchmark. Serialised, they are the JSON output.

use serde::Serialize;

use super::machine::Machine;
use super::plan::Plan;
use super::scaling::{Gain, Scaling};
use super::series::WARM_UP;
use super::timing::Speed;
use crate::args::Size;

/// Results with a larger spread than this get a warning.
const NOISY_SPREAD: f64 = 0.1;

/// Everything that was measured, and on what.
#[derive(Debug, Serialize)]
pub(super) struct Report {
    pub(super) version: &'static str,
    pub(super) machine: Machine,
    pub(super) scaling: Scaling,
    pub(super) rule: String,
    pub(super) topology: String,
    pub(super) repeats: u32,
    /// The generation that the digests belong to.
    pub(super) digest_generation: u64,
    /// Size by size, and within a size by ascending threads.
    pub(super) results: Vec<Measurement>,
    pub(super) warnings: Vec<String>,
}

/// The speed of one board on one number of threads.
#[derive(Debug, Serialize)]
pub(super) struct Measurement {
    pub(super) width: u64,
    pub(super) height: u64,
    /// The processes that share the board.
    pub(super) ranks: usize,
    /// For each rank.
    pub(super) threads: usize,
    /// Fewer than `threads` on a board too small to gain from them all.
    pub(super) threads_used: usize,
    /// In each sample.
    pub(super) generations: u64,
    #[serde(flatten)]
    pub(super) speed: Speed,
    #[serde(flatten)]
    pub(super) gain: Gain,
    /// The share of the time that ranks spent waiting for each other's halos.
    pub(super) halo_wait: Option<f64>,
    pub(super) digest: String,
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

    /// Whether the samples differ too much for the median to be trusted.
    pub(super) fn is_noisy(&self) -> bool {
        self.speed.spread > NOISY_SPREAD
    }
}

impl Report {
    /// A report without results yet.
    pub(super) fn new(machine: Machine, plan: &Plan) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            machine,
            scaling: plan.scaling,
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
        let Self { scaling, rule, topology, machine, .. } = self;
        format!("{scaling} of {rule}, {topology}, {} back end", machine.backend)
    }

    /// The results, in one run of ascending threads for each size.
    pub(super) fn series(&self) -> impl Iterator<Item = &[Measurement]> {
        self.results.chunk_by(|a, b| a.total_threads() < b.total_threads())
    }

    /// Reasons not to take the results at face value, each with what to do about it.
    pub(super) fn doubts(&self) -> Vec<String> {
        let mut doubts = Vec::new();
        let Machine { cores, physical_cores, .. } = self.machine;
        let threads = self.results.iter().map(|result| result.threads).max().unwrap_or(0);
        if threads > cores {
            doubts.push(format!(
                "more threads ({threads}) than cores ({cores}): the threads take turns, so expect \
                 no speed-up beyond --threads {cores}"
            ));
        } else if let Some(physical) =
            physical_cores.filter(|physical| (1..threads).contains(physical))
        {
            doubts.push(format!(
                "more threads ({threads}) than physical cores ({physical}): threads on one core \
                 share its vector units, so expect little speed-up beyond --threads {physical}"
            ));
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

    /// A made-up report on a machine of four cores. Each result is a side, a thread count, and the
    /// milliseconds that each sample took for 10⁹ cell updates; one thread takes 100.
    pub(in crate::bench) fn report(results: &[(u64, usize, &[u64])]) -> Report {
        let measurement = |&(side, threads, times): &(u64, usize, &[u64])| {
            let times: Vec<_> = times.iter().copied().map(Duration::from_millis).collect();
            let speed = Speed::new(1e9, &times);
            Measurement {
                width: side,
                height: side,
                ranks: 1,
                threads,
                threads_used: threads,
                generations: 16,
                gain: Scaling::Strong.gain(threads, speed.median / 1e10),
                speed,
                halo_wait: None,
                digest: "00000000000000ab".into(),
            }
        };
        Report {
            version: "1.2.3",
            machine: Machine {
                cpu: "Test CPU".into(),
                cores: 4,
                physical_cores: Some(2),
                caches: Vec::new(),
                backend: "portable".into(),
                os: "linux",
                arch: "x86_64",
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
        assert!(doubt(5, &[50]).contains("(5) than cores (4)"));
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
