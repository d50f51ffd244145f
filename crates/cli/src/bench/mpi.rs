//! `bitlife bench --mpi`: times each size on all ranks together, in turns with one thread of rank 0.

use std::num::NonZeroUsize;

use anyhow::{Result, bail};
use bitlife_mpi::World;
use bitlife_run::Resources;
use bitlife_run::cluster::{Shared, load, share};

use super::Args;
use super::export::Exports;
use super::plan::{Case, Plan, WARM_UP};
use super::report::{Measurement, Report};
use super::roof::Roof;
use super::scaling::Scaling;
use super::series::{Timed, timed_step};
use super::timing::Speed;
use crate::advice::Advise;
use crate::args::{self, Size};
use crate::exit::Usage;
use crate::{cluster, hardware, interrupt};

/// One thread could neither hold nor step a cluster's board, so it gets about this many cells of it.
const BASELINE_CELLS: u64 = 1 << 30;

pub(super) fn run(args: &Args) -> Result<()> {
    cluster::join(|world| {
        let prepare = || {
            anyhow::Ok((
                Rank::new(args, world)?,
                world.is_leader().then(|| Exports::new(args)).transpose()?,
            ))
        };
        let (rank, exports) = world.agree(prepare())?;
        let mut results = Vec::new();
        let mut sizes = rank.plan.sizes.iter();
        let outcome = sizes.try_for_each(|&size| rank.measure(size).map(|it| results.extend(it)));

        let Some(exports) = exports else { return Ok(()) };
        let mut report = Report::new(&rank.plan);
        report.results = results;
        report.warnings.extend(rank.crowding());
        super::conclude(report, outcome, &exports)
    })
}

struct Rank<'w> {
    world: &'w World,
    plan: Plan,
    resources: Resources,
}

impl<'w> Rank<'w> {
    fn new(args: &Args, world: &'w World) -> Result<Self> {
        let plan = Plan::new(args)?;
        if plan.backends.len() > 1 {
            bail!(Usage("with --mpi, --backend is one instruction set".into()));
        }
        let threads = (!args.threads.is_empty()).then(|| plan.threads[0]);
        if threads.is_some() && plan.threads.len() > 1 {
            bail!(Usage("with --mpi, --threads is one number: the threads of each rank".into()));
        }
        let resources =
            args::resources(plan.engine, plan.backends[0], threads, args.max_memory, share(world));
        interrupt::watch()?;
        Ok(Self { world, plan, resources })
    }

    /// Only rank 0 gets a result.
    fn measure(&self, mut size: Size) -> Result<Option<Measurement>> {
        let Self { world, plan, resources } = self;
        if plan.scaling == Scaling::Weak {
            size.height *= world.ranks() as u64;
        }
        let soup = plan.soup(size)?;
        cluster::check(&soup, resources)?;
        let (band, origin) = world.agree(load(world, &soup, resources).advise(resources))?;
        let shared = Shared::form(world, band, &origin, interrupt::requested)?;
        world.agree(shared.map(|shared| self.lead(shared, size)).transpose())
    }

    fn lead(&self, mut shared: Shared<'_>, size: Size) -> Result<Measurement> {
        let (plan, backend) = (&self.plan, self.plan.backends[0]);
        timed_step(&mut shared, WARM_UP)?;
        let digest = shared.cluster().digest().to_string();
        let generations = plan.sample_length.calibrate(|n| timed_step(&mut shared, n))?;

        let slice = Size { height: size.height.min(BASELINE_CELLS.div_ceil(size.width)), ..size };
        let mut board =
            Timed::warm(plan, Case { size: slice, backend, threads: NonZeroUsize::MIN })?;
        let baseline_generations = plan.sample_length.calibrate(|n| board.step(n))?;

        let waited = shared.cluster().waited();
        let (mut times, mut baseline_times) = (Vec::new(), Vec::new());
        for _ in 0..plan.repeats {
            baseline_times.push(board.step(baseline_generations)?);
            times.push(timed_step(&mut shared, generations)?);
        }
        let waited = shared.cluster().waited().saturating_sub(waited);

        let updates = |size: Size, n: u64| size.width as f64 * size.height as f64 * n as f64;
        let speed = Speed::new(updates(size, generations), &times);
        let baseline = Speed::new(updates(slice, baseline_generations), &baseline_times);
        let (ranks, threads) = (self.world.ranks(), self.resources.threads().get());
        let mut result = Measurement {
            width: size.width,
            height: size.height,
            backend: backend.to_string(),
            ranks,
            threads,
            threads_used: shared.cluster().threads() / ranks,
            generations,
            generations_per_second: Some(speed.median / updates(size, 1)),
            roof: Roof::default(),
            gain: plan.scaling.gain(ranks * threads, speed.median / baseline.median),
            speed,
            halo_wait: Some(waited.div_duration_f64(times.iter().sum())),
            digest: Some(digest),
            tuning: None,
        };
        result.withhold_what_misleads();
        Ok(result)
    }

    fn crowding(&self) -> Option<String> {
        let (ranks, cores) = (self.world.ranks_on_cores(), hardware::threads().get());
        let threads = ranks * self.resources.threads().get();
        (ranks > 1 && threads > cores).then(|| {
            format!(
                "{ranks} ranks with {threads} threads in all share {cores} hardware threads: they take turns, \
                 which counts as waiting for halos"
            )
        })
    }
}
