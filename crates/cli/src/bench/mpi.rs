//! `bitlife bench --mpi`: times each size on all ranks together. The samples alternate with those
//! of the baseline, which is one thread of rank 0.

use std::num::NonZeroUsize;

use anyhow::Result;
use bitlife_mpi::World;
use bitlife_run::Resources;
use bitlife_run::cluster::{OnCluster, load, share};

use super::args::Args;
use super::config::{Case, Config, WARM_UP};
use super::export::Exports;
use super::measure::roofline::Roofline;
use super::measure::series::{TimedBoard, timed_step};
use super::measure::timing::Throughput;
use super::report::scaling::Scaling;
use super::report::{Measurement, Report};
use crate::args::{self, Size};
use crate::messages::advice::Advise;
use crate::messages::exit::require;
use crate::{hardware, interrupt, mpi};

/// A cluster's board may be too large for one thread, so the baseline uses about this many of its
/// cells.
const BASELINE_CELLS: u64 = 1 << 30;

pub(super) fn run(args: &Args) -> Result<()> {
    mpi::join(|world| {
        let prepare = || {
            anyhow::Ok((
                Rank::new(args, world)?,
                world.is_leader().then(|| Exports::new(args)).transpose()?,
            ))
        };
        let (rank, exports) = world.agree(prepare())?;
        let mut results = Vec::new();
        let mut sizes = rank.config.sizes.iter();
        let outcome = sizes.try_for_each(|&size| rank.measure(size).map(|it| results.extend(it)));

        let Some(exports) = exports else { return Ok(()) };
        let mut report = Report::new(&rank.config);
        report.results = results;
        report.warnings.extend(rank.oversubscription_warning());
        super::conclude(report, outcome, &exports)
    })
}

struct Rank<'w> {
    world: &'w World,
    config: Config,
    resources: Resources,
}

impl<'w> Rank<'w> {
    fn new(args: &Args, world: &'w World) -> Result<Self> {
        let config = Config::new(args)?;
        require(config.backends.len() == 1, "with --mpi, --backend is one instruction set")?;
        let threads = (!args.threads.is_empty()).then(|| config.threads[0]);
        let message = "with --mpi, --threads is one number: the threads of each rank";
        require(threads.is_none() || config.threads.len() == 1, message)?;
        let resources = args::resources(
            config.engine,
            config.backends[0],
            threads,
            args.max_memory,
            share(world),
        );
        interrupt::watch()?;
        Ok(Self { world, config, resources })
    }

    /// Only rank 0 gets a result.
    fn measure(&self, mut size: Size) -> Result<Option<Measurement>> {
        let Self { world, config, resources } = self;
        if config.scaling == Scaling::Weak {
            size.height *= world.ranks() as u64;
        }
        let soup = config.soup(size)?;
        mpi::check(&soup, resources)?;
        let (band, origin) = world.agree(load(world, &soup, resources).advise(resources))?;
        let on_cluster = OnCluster::form(world, band, &origin, interrupt::requested)?;
        world.agree(
            on_cluster.map(|on_cluster| self.measure_on_leader(on_cluster, size)).transpose(),
        )
    }

    fn measure_on_leader(&self, mut on_cluster: OnCluster<'_>, size: Size) -> Result<Measurement> {
        let (config, backend) = (&self.config, self.config.backends[0]);
        timed_step(&mut on_cluster, WARM_UP)?;
        let digest = on_cluster.cluster().digest().to_string();
        let generations = config.sample_length.calibrate(|n| timed_step(&mut on_cluster, n))?;

        let slice = Size { height: size.height.min(BASELINE_CELLS.div_ceil(size.width)), ..size };
        let mut board = TimedBoard::warmed_up(
            config,
            Case { size: slice, backend, threads: NonZeroUsize::MIN },
        )?;
        let baseline_generations = config.sample_length.calibrate(|n| board.step(n))?;

        let waited = on_cluster.cluster().halo_wait();
        let (mut times, mut baseline_times) = (Vec::new(), Vec::new());
        for _ in 0..config.repeats {
            baseline_times.push(board.step(baseline_generations)?);
            times.push(timed_step(&mut on_cluster, generations)?);
        }
        let waited = on_cluster.cluster().halo_wait().saturating_sub(waited);

        let updates = |size: Size, n: u64| size.width as f64 * size.height as f64 * n as f64;
        let speed = Throughput::new(updates(size, generations), &times);
        let baseline = Throughput::new(updates(slice, baseline_generations), &baseline_times);
        let (ranks, threads) = (self.world.ranks(), self.resources.threads().get());
        let mut result = Measurement {
            width: size.width,
            height: size.height,
            backend: backend.to_string(),
            ranks,
            threads,
            threads_used: on_cluster.cluster().threads() / ranks,
            generations,
            generations_per_second: Some(speed.median / updates(size, 1)),
            roof: Roofline::default(),
            metrics: config.scaling.metrics(ranks * threads, speed.median / baseline.median),
            speed,
            serial_share: None,
            joins_per_second: None,
            halo_wait: Some(waited.div_duration_f64(times.iter().sum())),
            digest: Some(digest),
            tuning: None,
        };
        result.clear_meaningless_figures();
        Ok(result)
    }

    fn oversubscription_warning(&self) -> Option<String> {
        let (ranks, cores) = (self.world.ranks_on_cores(), hardware::threads().get());
        let threads = ranks * self.resources.threads().get();
        (ranks > 1 && threads > cores).then(|| {
            format!(
                "{ranks} ranks with {threads} threads in all share {cores} hardware threads: they \
                 take turns, which counts as waiting for halos"
            )
        })
    }
}
