//! Times one size on every back end and thread count.
//!
//! These take turns, so a machine that speeds up or slows down affects them alike. Each sample gets
//! a new board: its threads touch its memory first, and only one board exists at a time.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bitlife_core::{Digest, Engine, Rect, Topology, Universe};
use bitlife_run::Resources;
use indicatif::ProgressBar;

use super::plan::{Case, Plan, WARM_UP};
use super::report::Measurement;
use super::roof::{self, Probe, Roof};
use super::timing::Speed;
use crate::advice::Advise;
use crate::args::Size;
use crate::exit::Interrupted;
use crate::hardware::Layout;
use crate::interrupt;

/// The generations that share a trip through memory, unless the grid is twisted.
const PASS: u64 = 32;

/// The rate of logic is measured after each sample, for as long as that took but within these limits.
const PROBE_TIME: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(30)];

/// The bytes per second at each thread count, where there was memory to measure them in.
pub(super) type Bandwidths = HashMap<usize, f64>;

/// One case, and its samples so far.
struct Trial {
    case: Case,
    threads_used: usize,
    /// What one thread makes of this board. A vast tree has none.
    digest: Option<Digest>,
    generations: u64,
    times: Vec<Duration>,
    logic_rates: Vec<f64>,
}

/// The population and the bounding box that each board has ended a sample with.
type Endings = Vec<(Size, (u128, Option<Rect>))>;

/// Measures the plan's back ends and thread counts on `size`.
pub(super) fn measure(
    plan: &Plan,
    size: Size,
    bandwidths: &Bandwidths,
    progress: &ProgressBar,
) -> Result<Vec<Measurement>> {
    let mut trials = Vec::<Trial>::new();
    for &backend in &plan.backends {
        for case in plan.timed_threads().map(|threads| plan.case(size, backend, threads)) {
            progress.set_message(format!("{}, warming up", case.size));
            let digest = match trials.iter().find(|trial| trial.case.size == case.size) {
                Some(earlier) => earlier.digest,
                None => Timed::warm(plan, Case { threads: NonZeroUsize::MIN, ..case })?.digest(),
            };
            trials.push(Trial {
                case,
                threads_used: 1,
                digest,
                generations: 0,
                times: vec![],
                logic_rates: vec![],
            });
        }
    }
    // Only on the dense engine does every generation cost the same. On the others, all cases must
    // make the same ones.
    if plan.engine != Engine::Dense {
        let case = trials[0].case;
        let generations =
            plan.sample_length.calibrate_afresh(|n| Timed::warm(plan, case)?.step(n))?;
        trials.iter_mut().for_each(|trial| trial.generations = generations);
    }
    let mut endings = Endings::new();
    for _ in 0..plan.repeats {
        for trial in &mut trials {
            progress.set_message(format!("{}, threads: {}", trial.case.size, trial.case.threads));
            trial.sample(plan, &mut endings)?;
            progress.inc(1);
        }
    }
    let mut results = Vec::new();
    for series in trials.chunk_by(|a, b| a.case.backend == b.case.backend) {
        let asked = series.iter().filter(|trial| plan.threads.contains(&trial.case.threads));
        results.extend(asked.map(|trial| trial.measurement(plan, &series[0], bandwidths)));
    }
    Ok(results)
}

/// Measures the memory for each thread count.
pub(super) fn bandwidths(plan: &Plan) -> Result<Bandwidths> {
    let (mut bandwidths, bytes) = (Bandwidths::new(), roof::uncached_bytes(Layout::here()));
    for &threads in plan.threads.iter().filter(|_| plan.engine == Engine::Dense) {
        ensure!(!interrupt::requested(), Interrupted);
        if bytes <= plan.resources(plan.backends[0], threads).budget().bytes {
            let bandwidth =
                Probe::new(threads, &plan.seats).and_then(|probe| probe.bandwidth(bytes));
            bandwidths.extend(bandwidth.map(|bandwidth| (threads.get(), bandwidth)));
        }
    }
    Ok(bandwidths)
}

impl Trial {
    fn sample(&mut self, plan: &Plan, endings: &mut Endings) -> Result<()> {
        let mut board = Timed::warm(plan, self.case)?;
        self.check(board.digest())?;
        if self.generations == 0 {
            self.generations = plan.sample_length.calibrate(|n| board.step(n))?;
        }
        let time = board.step(self.generations)?;
        self.times.push(time);
        self.threads_used = self.threads_used.max(board.universe.threads());
        if plan.engine != Engine::Dense {
            return self.check_ending(&board.universe, endings);
        }
        drop(board);
        let probe =
            NonZeroUsize::new(self.threads_used).and_then(|used| Probe::new(used, &plan.seats));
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

    fn check_ending(&self, universe: &Universe, endings: &mut Endings) -> Result<()> {
        let Case { size, backend, threads } = self.case;
        let ending = (universe.exact_population(), universe.bounding_box());
        let earlier = endings.iter().find(|earlier| earlier.0 == size);
        ensure!(
            earlier.is_none_or(|earlier| earlier.1 == ending),
            "with {backend}, the {size} board ends with other cells on {threads} threads than \
             before; {PLEASE_REPORT}",
        );
        endings.push((size, ending));
        Ok(())
    }

    fn speed(&self) -> Speed {
        Speed::new(self.cells() * self.generations as f64, &self.times)
    }

    fn cells(&self) -> f64 {
        self.case.size.width as f64 * self.case.size.height as f64
    }

    fn roof(&self, plan: &Plan, bandwidths: &Bandwidths) -> Roof {
        let best = self.logic_rates.iter().copied().reduce(f64::max);
        let Some(logic) = best else { return Roof::default() };
        let is_plain = matches!(plan.topology, Topology::Torus | Topology::Bounded);
        let pass = if is_plain { self.generations.min(PASS) } else { 1 };
        let is_cached = self.cells() / 8.0 <= roof::cache_bytes(Layout::here()) as f64;
        let bandwidth = bandwidths.get(&self.case.threads.get()).copied();
        Roof::new(self.speed().median, logic, bandwidth, (!is_cached).then_some(pass))
    }

    fn measurement(&self, plan: &Plan, baseline: &Self, bandwidths: &Bandwidths) -> Measurement {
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
            gain: plan.scaling.gain(threads.get(), speed.median / baseline.speed().median),
            speed,
            roof: self.roof(plan, bandwidths),
            halo_wait: None,
            tuning: None,
            digest: self.digest.map(|digest| digest.to_string()),
        };
        result.withhold_what_misleads();
        result
    }
}

const PLEASE_REPORT: &str = "this is a fault in bitlife or in the hardware, so please report it";

/// A board that is being timed.
pub(super) struct Timed {
    universe: Universe,
    resources: Resources,
}

impl Timed {
    /// A new board, after its warm-up.
    pub(super) fn warm(plan: &Plan, case: Case) -> Result<Self> {
        let resources = plan.resources(case.backend, case.threads);
        let mut board = Self { universe: plan.start(case.size, &resources)?, resources };
        board.step(WARM_UP)?;
        Ok(board)
    }

    /// Advances the board, and returns how long that took.
    pub(super) fn step(&mut self, generations: u64) -> Result<Duration> {
        let watch = |_| {
            if interrupt::requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let start = Instant::now();
        self.universe.step_watched(generations, watch).advise(&self.resources)?;
        ensure!(!interrupt::requested(), Interrupted);
        Ok(start.elapsed())
    }

    pub(super) fn digest(&self) -> Option<Digest> {
        self.universe.try_digest().ok()
    }
}

/// Advances a board that lives elsewhere, and returns how long that took.
#[cfg(any(feature = "mpi", feature = "gpu"))]
pub(super) fn timed_step(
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

    fn trial() -> Trial {
        let (size, threads) = (Size { width: 8, height: 4 }, NonZeroUsize::new(3).unwrap());
        Trial {
            case: Case { size, backend: Backend::Portable, threads },
            threads_used: 3,
            digest: Some(Digest::from(0xa)),
            generations: 0,
            times: Vec::new(),
            logic_rates: Vec::new(),
        }
    }

    #[test]
    fn a_digest_that_differs_from_one_threads_is_an_error() {
        assert!(trial().check(Some(Digest::from(0xa))).is_ok());
        let message = trial().check(Some(Digest::from(0xb))).unwrap_err().to_string();
        assert!(message.contains("000b on 3 threads but 000000000000000a on one"), "{message}");
    }

    #[test]
    fn a_sample_that_ends_otherwise_than_the_last_is_an_error() {
        let (mut universe, mut endings) =
            (Universe::new(Grid::INFINITE, Rule::LIFE).unwrap(), Vec::new());
        assert!((0..2).all(|_| trial().check_ending(&universe, &mut endings).is_ok()));
        universe.set(0, 0, true).unwrap();
        assert!(trial().check_ending(&universe, &mut endings).is_err());
    }
}
