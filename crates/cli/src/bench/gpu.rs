//! `bitlife bench --gpu`: times each size on a GPU, and checks its cells against the CPU's.

use anyhow::{Result, ensure};
use bitlife_gpu::Gpu;
use bitlife_run::Simulation;
use bitlife_run::gpu::OnGpu;

use super::Args;
use super::export::Exports;
use super::plan::{Plan, WARM_UP};
use super::report::{GPU, Measurement, Report};
use super::roof::Roof;
use super::scaling::Gain;
use super::series::{Timed, timed_step};
use super::timing::Speed;
use crate::advice::Advise;
use crate::args::Size;
use crate::{hardware, interrupt};

/// The CPU steps a board of up to so many cells too, for its digest.
const MOST_CHECKED_CELLS: u64 = 1 << 32;

pub(super) fn run(args: &Args, exports: &Exports) -> Result<()> {
    let (plan, gpu) = (Plan::new(args)?, args.gpu.open()?);
    interrupt::watch()?;
    interrupt::give_up_on_second()?;
    let mut report = Report::new(&plan);
    (report.engine, report.adapter) = (GPU.into(), Some(gpu.name().into()));
    let outcome = plan
        .sizes
        .iter()
        .try_for_each(|&size| measure(&plan, &gpu, size).map(|it| report.results.push(it)));
    super::conclude(report, outcome, exports)
}

fn measure(plan: &Plan, gpu: &Gpu, size: Size) -> Result<Measurement> {
    let (case, cells) =
        (plan.case(size, plan.backends[0], hardware::threads()), size.width * size.height);
    let resources = plan.resources(case.backend, case.threads);
    let (mut board, _) =
        OnGpu::load(gpu, &plan.soup(size)?, &resources, interrupt::requested).advise(&resources)?;
    board.tune()?;
    timed_step(&mut board, WARM_UP)?;
    let digest = board.digest()?;
    if cells <= MOST_CHECKED_CELLS {
        let expected = Timed::warm(plan, case)?.digest();
        ensure!(
            digest == expected,
            "{size}: the cells on {} differ from the CPU's; please report this",
            gpu.name()
        );
    }
    let generations = plan.sample_length.calibrate(|n| timed_step(&mut board, n))?;
    let times = (0..plan.repeats)
        .map(|_| timed_step(&mut board, generations))
        .collect::<Result<Vec<_>>>()?;
    let speed = Speed::new(cells as f64 * generations as f64, &times);
    Ok(Measurement {
        width: size.width,
        height: size.height,
        backend: gpu.api().into(),
        ranks: 1,
        threads: 1,
        threads_used: 1,
        generations,
        generations_per_second: Some(speed.median / cells as f64),
        speed,
        gain: Gain { speedup: None, efficiency: None, serial_fraction: None },
        roof: Roof::default(),
        halo_wait: None,
        digest: digest.map(|digest| digest.to_string()),
        tuning: board.machinery().adapter.map(|adapter| adapter.tuning),
    })
}
