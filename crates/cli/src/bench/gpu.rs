//! `bitlife bench --gpu`: times each size on a GPU, and checks its cells against the CPU's.

use anyhow::{Result, ensure};
use bitlife_gpu::Gpu;
use bitlife_run::Simulation;
use bitlife_run::gpu::OnGpu;

use super::args::Args;
use super::config::{Config, WARM_UP};
use super::export::Exports;
use super::measure::roofline::Roofline;
use super::measure::series::{TimedBoard, timed_step};
use super::measure::timing::Throughput;
use super::report::scaling::ScalingMetrics;
use super::report::{GPU, Measurement, Report};
use crate::args::Size;
use crate::messages::advice::Advise;
use crate::{hardware, interrupt};

/// The largest board that the CPU also steps, to check the digest.
const MAX_CHECKED_CELLS: u64 = 1 << 32;

pub(super) fn run(args: &Args, exports: &Exports) -> Result<()> {
    let (config, gpu) = (Config::new(args)?, args.gpu.open()?);
    interrupt::watch()?;
    interrupt::abort_on_second()?;
    let mut report = Report::new(&config);
    (report.engine, report.adapter) = (GPU.into(), Some(gpu.name().into()));
    let outcome = config
        .sizes
        .iter()
        .try_for_each(|&size| measure(&config, &gpu, size).map(|it| report.results.push(it)));
    super::conclude(report, outcome, exports)
}

fn measure(config: &Config, gpu: &Gpu, size: Size) -> Result<Measurement> {
    let (case, cells) =
        (config.case(size, config.backends[0], hardware::threads()), size.width * size.height);
    let resources = config.resources(case.backend, case.threads);
    let (mut board, _) = OnGpu::load(gpu, &config.soup(size)?, &resources, interrupt::requested)
        .advise(&resources)?;
    board.tune()?;
    timed_step(&mut board, WARM_UP)?;
    let digest = board.digest()?;
    if cells <= MAX_CHECKED_CELLS {
        let expected = TimedBoard::warmed_up(config, case)?.digest();
        ensure!(
            digest == expected,
            "{size}: the cells on {} differ from the CPU's; please report this",
            gpu.name()
        );
    }
    let generations = config.sample_length.calibrate(|n| timed_step(&mut board, n))?;
    let times = (0..config.repeats)
        .map(|_| timed_step(&mut board, generations))
        .collect::<Result<Vec<_>>>()?;
    let speed = Throughput::new(cells as f64 * generations as f64, &times);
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
        metrics: ScalingMetrics { speedup: None, efficiency: None, serial_fraction: None },
        roof: Roofline::default(),
        serial_share: None,
        joins_per_second: None,
        halo_wait: None,
        digest: digest.map(|digest| digest.to_string()),
        tuning: board.engine_info().gpu.map(|gpu| gpu.tuning),
    })
}
