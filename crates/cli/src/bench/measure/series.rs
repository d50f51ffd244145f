//! Times one size on every back end and thread count.
//!
//! The cases take turns, so a drift in the machine's speed affects them all alike. Each sample gets
//! a new board, so that its own threads touch its memory first and only one board exists at a time.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bitlife_core::{Digest, Engine, Progress, Rect, Topology, Universe};
use bitlife_run::{Meter, ParallelWork, Resources};

use super::roofline::{self, Probe, Roofline};
use super::timing::{self, Throughput};
use crate::args::Size;
use crate::bench::config::{Case, Config, WARM_UP};
use crate::bench::report::Measurement;
use crate::hardware::CpuTopology;
use crate::interrupt;
use crate::messages::advice::Advise;
use crate::messages::exit::Interrupted;
use crate::messages::progress_bar::{self, ProgressBar};

/// The generations for each pass through memory, on a torus or a board with dead edges.
const GENERATIONS_PER_PASS: u64 = 32;

/// The logic rate is measured after each sample, for as long as the sample took, but within these
/// limits.
const PROBE_TIME: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(30)];

/// The memory bandwidth in bytes per second, by thread count. A count is missing if there was not
/// enough memory to measure it.
pub(crate) type Bandwidths = HashMap<usize, f64>;

/// Shows how many of the benchmark's samples have been taken.
pub(crate) struct SampleProgress {
    bar: Option<ProgressBar>,
    done: u64,
    total: u64,
}

impl SampleProgress {
    pub(crate) fn new(config: &Config) -> Self {
        Self { bar: ProgressBar::new(), done: 0, total: config.samples() }
    }

    pub(crate) fn show(&self, activity: &str) {
        if let Self { bar: Some(bar), done, total } = self {
            let filled = progress_bar::bar(*done as f64 / *total as f64, 30);
            bar.draw(&format!("{filled} {done}/{total}  {activity}"));
        }
    }
}

/// One case, and its samples so far.
struct CaseRun {
    case: Case,
    threads_used: usize,
    /// The expected digest, computed on one thread. `None` if there are too many cells to list.
    digest: Option<Digest>,
    generations: u64,
    times: Vec<Duration>,
    logic_rates: Vec<f64>,
    parallel: Vec<ParallelWork>,
}

/// The population and the bounding box at the end of each sample so far, by board size.
type FinalStates = Vec<(Size, (u128, Option<Rect>))>;

/// Measures the config's back ends and thread counts on `size`.
pub(crate) fn measure(
    config: &Config,
    size: Size,
    bandwidths: &Bandwidths,
    progress: &mut SampleProgress,
) -> Result<Vec<Measurement>> {
    let mut runs = Vec::<CaseRun>::new();
    for &backend in &config.backends {
        for case in config.timed_threads().map(|threads| config.case(size, backend, threads)) {
            progress.show(&format!("{}, warming up", case.size));
            let digest = match runs.iter().find(|run| run.case.size == case.size) {
                Some(earlier) => earlier.digest,
                None => TimedBoard::warmed_up(config, Case { threads: NonZeroUsize::MIN, ..case })?
                    .digest(),
            };
            runs.push(CaseRun {
                case,
                threads_used: 1,
                digest,
                generations: 0,
                times: vec![],
                logic_rates: vec![],
                parallel: vec![],
            });
        }
    }
    // Only on the dense engine does every generation cost the same. On the others, all cases must
    // compute the same generations to be comparable.
    if config.engine != Engine::Dense {
        let case = runs[0].case;
        let generations = config
            .sample_length
            .calibrate_from_start(|n| TimedBoard::warmed_up(config, case)?.step(n))?;
        runs.iter_mut().for_each(|run| run.generations = generations);
    }
    let mut final_states = FinalStates::new();
    for _ in 0..config.repeats {
        for run in &mut runs {
            progress.show(&format!("{}, threads: {}", run.case.size, run.case.threads));
            run.sample(config, &mut final_states)?;
            progress.done += 1;
        }
    }
    let mut results = Vec::new();
    for series in runs.chunk_by(|a, b| a.case.backend == b.case.backend) {
        let asked = series.iter().filter(|run| config.threads.contains(&run.case.threads));
        results.extend(asked.map(|run| run.measurement(config, &series[0], bandwidths)));
    }
    Ok(results)
}

/// Measures the memory bandwidth for each thread count.
pub(crate) fn bandwidths(config: &Config) -> Result<Bandwidths> {
    let (mut bandwidths, bytes) =
        (Bandwidths::new(), roofline::uncached_bytes(CpuTopology::current()));
    for &threads in config.threads.iter().filter(|_| config.engine == Engine::Dense) {
        ensure!(!interrupt::requested(), Interrupted);
        if bytes <= config.resources(config.backends[0], threads).budget().bytes {
            let bandwidth =
                Probe::new(threads, &config.cpu_order).and_then(|probe| probe.bandwidth(bytes));
            bandwidths.extend(bandwidth.map(|bandwidth| (threads.get(), bandwidth)));
        }
    }
    Ok(bandwidths)
}

impl CaseRun {
    fn sample(&mut self, config: &Config, final_states: &mut FinalStates) -> Result<()> {
        let mut board = TimedBoard::warmed_up(config, self.case)?;
        self.check(board.digest())?;
        if self.generations == 0 {
            self.generations = config.sample_length.calibrate(|n| board.step(n))?;
        }
        board.meter.take();
        let time = board.step(self.generations)?;
        self.times.push(time);
        self.parallel.push(board.meter.take());
        self.threads_used = self.threads_used.max(board.most_threads);
        if config.engine != Engine::Dense {
            return self.check_final_state(&board.universe, final_states);
        }
        drop(board);
        let probe = NonZeroUsize::new(self.threads_used)
            .and_then(|used| Probe::new(used, &config.cpu_order));
        let time = time.clamp(PROBE_TIME[0], PROBE_TIME[1]);
        self.logic_rates
            .extend(probe.map(|probe| probe.logic(self.case.backend, time)).transpose()?);
        Ok(())
    }

    fn check(&self, digest: Option<Digest>) -> Result<()> {
        let (Some(digest), Some(expected)) = (digest, self.digest) else { return Ok(()) };
        let Case { size, backend, threads } = self.case;
        ensure!(
            digest == expected,
            "with {backend}, the {size} board has the digest {digest} on {threads} threads but \
             {expected} on one; {PLEASE_REPORT}",
        );
        Ok(())
    }

    fn check_final_state(&self, universe: &Universe, final_states: &mut FinalStates) -> Result<()> {
        let Case { size, backend, threads } = self.case;
        let state = (universe.exact_population(), universe.bounding_box());
        let earlier = final_states.iter().find(|earlier| earlier.0 == size);
        ensure!(
            earlier.is_none_or(|earlier| earlier.1 == state),
            "with {backend}, the {size} board ends with other cells on {threads} threads than \
             before; {PLEASE_REPORT}",
        );
        final_states.push((size, state));
        Ok(())
    }

    fn speed(&self) -> Throughput {
        Throughput::new(self.cells() * self.generations as f64, &self.times)
    }

    /// The medians of the share of the time outside parallel work, and of the joins in a second.
    fn serial_share_and_joins(&self) -> Option<[f64; 2]> {
        let median = |figure: fn(&ParallelWork, f64) -> f64| {
            let samples = self.parallel.iter().zip(&self.times);
            timing::median(samples.map(|(work, time)| figure(work, time.as_secs_f64().max(1e-9))))
        };
        (self.threads_used > 1).then(|| {
            [
                median(|work, seconds| 1.0 - work.time.as_secs_f64() / seconds),
                median(|work, seconds| work.joins as f64 / seconds),
            ]
        })
    }

    fn cells(&self) -> f64 {
        self.case.size.width as f64 * self.case.size.height as f64
    }

    fn roof(&self, config: &Config, bandwidths: &Bandwidths) -> Roofline {
        let best = self.logic_rates.iter().copied().reduce(f64::max);
        let Some(logic) = best else { return Roofline::default() };
        let is_plain = matches!(config.topology, Topology::Torus | Topology::Bounded);
        let pass = if is_plain { self.generations.min(GENERATIONS_PER_PASS) } else { 1 };
        let is_cached = self.cells() / 8.0 <= roofline::cache_bytes(CpuTopology::current()) as f64;
        let bandwidth = bandwidths.get(&self.case.threads.get()).copied();
        Roofline::new(self.speed().median, logic, bandwidth, (!is_cached).then_some(pass))
    }

    fn measurement(
        &self,
        config: &Config,
        baseline: &Self,
        bandwidths: &Bandwidths,
    ) -> Measurement {
        let (speed, Case { size, backend, threads }) = (self.speed(), self.case);
        let mut result = Measurement {
            width: size.width,
            height: size.height,
            backend: backend.to_string(),
            ranks: 1,
            threads: threads.get(),
            threads_used: self.threads_used,
            generations: self.generations,
            generations_per_second: Some(speed.median / self.cells()),
            metrics: config.scaling.metrics(threads.get(), speed.median / baseline.speed().median),
            speed,
            roof: self.roof(config, bandwidths),
            serial_share: self.serial_share_and_joins().map(|[share, _]| share),
            joins_per_second: self.serial_share_and_joins().map(|[_, joins]| joins),
            halo_wait: None,
            tuning: None,
            digest: self.digest.map(|digest| digest.to_string()),
        };
        result.clear_meaningless_figures();
        result
    }
}

const PLEASE_REPORT: &str = "this is a fault in bitlife or in the hardware, so please report it";

/// A board that is being timed.
pub(crate) struct TimedBoard {
    universe: Universe,
    resources: Resources,
    meter: Meter,
    /// The most threads that the last step was seen to use.
    most_threads: usize,
}

impl TimedBoard {
    /// A new board, after its warm-up.
    pub(crate) fn warmed_up(config: &Config, case: Case) -> Result<Self> {
        let meter = Meter::default();
        let resources = config.resources(case.backend, case.threads).metered(meter.clone());
        let universe = config.start(case.size, &resources)?;
        let mut board = Self { universe, resources, meter, most_threads: 1 };
        board.step(WARM_UP)?;
        Ok(board)
    }

    /// Advances the board, and returns how long that took.
    pub(crate) fn step(&mut self, generations: u64) -> Result<Duration> {
        self.most_threads = 1;
        let watch = |progress: Progress| {
            self.most_threads = self.most_threads.max(progress.threads);
            if interrupt::requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let start = Instant::now();
        self.universe.step_watched(generations, watch).advise(&self.resources)?;
        ensure!(!interrupt::requested(), Interrupted);
        self.most_threads = self.most_threads.max(self.universe.threads());
        Ok(start.elapsed())
    }

    pub(crate) fn digest(&self) -> Option<Digest> {
        self.universe.try_digest().ok()
    }
}

/// Advances a board on a cluster or a GPU, and returns how long that took.
#[cfg(any(feature = "mpi", feature = "gpu"))]
pub(crate) fn timed_step(
    board: &mut dyn bitlife_run::Simulation,
    generations: u64,
) -> Result<Duration> {
    let start = Instant::now();
    board.advance(generations, &mut |_, _| ControlFlow::Continue(()))?;
    ensure!(!board.interrupted(), Interrupted);
    Ok(start.elapsed())
}

#[cfg(test)]
mod tests {
    use bitlife_core::{Backend, Grid, Rule};

    use super::*;

    fn run() -> CaseRun {
        let (size, threads) = (Size { width: 8, height: 4 }, NonZeroUsize::new(3).unwrap());
        CaseRun {
            case: Case { size, backend: Backend::Portable, threads },
            threads_used: 3,
            digest: Some(Digest::from(0xa)),
            generations: 0,
            times: Vec::new(),
            logic_rates: Vec::new(),
            parallel: Vec::new(),
        }
    }

    #[test]
    fn a_digest_that_differs_from_one_threads_is_an_error() {
        assert!(run().check(Some(Digest::from(0xa))).is_ok());
        let message = run().check(Some(Digest::from(0xb))).unwrap_err().to_string();
        assert!(message.contains("000b on 3 threads but 000000000000000a on one"), "{message}");
    }

    #[test]
    fn a_sample_that_ends_differently_from_the_last_is_an_error() {
        let (mut universe, mut final_states) =
            (Universe::new(Grid::INFINITE, Rule::LIFE).unwrap(), Vec::new());
        assert!((0..2).all(|_| run().check_final_state(&universe, &mut final_states).is_ok()));
        universe.set(0, 0, true).unwrap();
        assert!(run().check_final_state(&universe, &mut final_states).is_err());
    }
}
