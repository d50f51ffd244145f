//! The same run on the soups of many seeds.

use std::io::{self, BufRead, BufReader, Seek, Write};
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bitlife_core::{Options, Rule};
use bitlife_io::stats::{EnsemblePlot, RunSamples, StatsWriter};
use tempfile::SpooledTempFile;

use super::every::Schedule;
use super::outcome::{Outcome, Stop};
use super::plan::Plan;
use super::recorder::{Recorder, Sample};
use super::recordings::{Stats, open_stats, title};
use crate::error::{During, Error, Result, Task};
use crate::host::run_in_parallel;
use crate::simulation::local::Local;
use crate::start::{Base, Start};

/// A soup of up to this many cells gets one thread, and runs beside others.
const MOST_SMALL_SOUP_CELLS: u64 = 1 << 24;

/// Runs go side by side only if each then has this many bytes for a cell, and this many more. That
/// leaves room for tiles, for ships that fly off, and for the copies that find a lifespan.
const BYTES_PER_CELL: u64 = 4;
const LEAST_BYTES: u64 = 16 << 20;

/// Runs go in rounds of this many for each thread, after which their results are handed on in order.
/// Each may hold a temporary file open until then.
const ROUND_PER_THREAD: usize = 32;
const MOST_IN_ROUND: usize = 512;

/// A run's statistics wait for their turn in a temporary file, if they have more bytes than this.
const STATS_IN_MEMORY: usize = 64 << 10;

/// The soups of many seeds, which are otherwise alike.
#[derive(Debug, Clone)]
pub struct Ensemble {
    start: Start,
    seeds: Vec<RangeInclusive<u64>>,
    cells: u64,
    rule: Rule,
    title: String,
}

/// One soup of an [`Ensemble`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Member<'a> {
    /// Its seed.
    pub seed: u64,
    /// The ensemble's start, with that seed.
    pub start: &'a Start,
    /// Its board.
    pub simulation: Local<'a>,
}

/// Is told how many runs have ended, many times a second and on the calling thread. `Break` interrupts
/// the runs.
pub type EnsembleWatcher<'a> = &'a dyn Fn(u64) -> ControlFlow<()>;

impl Ensemble {
    /// `start` with each of these seeds in turn, or `None` if it is no soup.
    pub fn new(start: Start, seeds: Vec<RangeInclusive<u64>>) -> Option<Self> {
        let Base::Soup { area, grid, rule, .. } = start.base else { return None };
        let rule = rule.on(grid);
        let title = title(&start.name(), rule, grid);
        Some(Self { start, seeds, cells: area.width.saturating_mul(area.height), rule, title })
    }

    /// The rule of every run.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The number of runs.
    pub fn runs(&self) -> u64 {
        let ranges = self.seeds.iter().filter(|seeds| !seeds.is_empty());
        ranges.fold(0, |sum: u64, seeds| {
            sum.saturating_add(seeds.end() - seeds.start()).saturating_add(1)
        })
    }

    /// Calls `work` on each soup, and `collect` with the results in the order of the seeds. Small soups are
    /// spread over the threads of `options`, and a large one gets them all.
    ///
    /// # Errors
    /// The first of loading, `work` or `collect`, after the results of the seeds before it.
    pub fn map<T: Send + Sync>(
        &self,
        options: &Options,
        work: &(dyn Fn(&mut Member<'_>) -> Result<T> + Sync),
        collect: &mut dyn FnMut(T) -> Result<()>,
        watcher: EnsembleWatcher<'_>,
    ) -> Result<()> {
        let ended = AtomicU64::new(0);
        let interrupted = || watcher(ended.load(Relaxed)).is_break();
        let run = |seed: u64, options: &Options, interrupted: &dyn Fn() -> bool| {
            let start = &self.start.with_seed(seed);
            let (universe, _) = start.load_with(options)?;
            let simulation = Local::new(universe, interrupted);
            work(&mut Member { seed, start, simulation })
                .inspect(|_| _ = ended.fetch_add(1, Relaxed))
        };
        let side_by_side = self.options_side_by_side(options);
        let threads = options.get_threads();
        let round_length = (ROUND_PER_THREAD * threads).min(MOST_IN_ROUND).max(threads);
        let mut seeds = self.seeds.iter().cloned().flatten().peekable();
        while seeds.peek().is_some() && !interrupted() {
            let round: Vec<_> =
                seeds.by_ref().take(round_length).map(|it| (it, OnceLock::new())).collect();
            if let Some(share) = &side_by_side {
                let attempt = |(seed, slot): &(u64, OnceLock<T>),
                               interrupted: &dyn Fn() -> bool| {
                    run(*seed, share, interrupted).into_iter().for_each(|it| _ = slot.set(it));
                    Ok(())
                };
                match run_in_parallel(round.iter(), attempt, options, &interrupted) {
                    Err(Error::Interrupted) => {}
                    ran => ran?,
                }
            }
            // A run that has failed is repeated alone, since it may only have lacked the others' memory.
            for (seed, slot) in round {
                match slot.into_inner() {
                    Some(result) => collect(result)?,
                    None if interrupted() => return Ok(()),
                    None => collect(run(seed, options, &interrupted).during(|| Task::Seed(seed))?)?,
                }
            }
        }
        Ok(())
    }

    /// The options for each run, if several can go side by side.
    fn options_side_by_side(&self, options: &Options) -> Option<Options> {
        let (cells, threads) = (self.cells, options.get_threads() as u64);
        let share = options.get_max_memory().unwrap_or(u64::MAX) / threads.min(self.runs()).max(1);
        let is_small =
            cells <= MOST_SMALL_SOUP_CELLS && BYTES_PER_CELL * cells + LEAST_BYTES <= share;
        (is_small && threads.min(self.runs()) > 1)
            .then(|| options.clone().single_threaded().max_memory(share))
    }

    /// Carries out the plan's goal, statistics and plot for every seed. The statistics gain the column
    /// `seed`, and the plot has the mean and the spread of the runs that were not interrupted.
    ///
    /// `describe` is called at the end of each run, on that run's thread. `report` gets its results in the
    /// order of the seeds.
    ///
    /// # Errors
    /// If a run or `report` fails, or a file cannot be written. The files then have the runs before it.
    pub fn carry_out<T: Send + Sync>(
        &self,
        plan: &Plan,
        options: &Options,
        describe: &(dyn Fn(&Member<'_>, &Outcome) -> T + Sync),
        report: &mut dyn FnMut(T) -> Result<()>,
        watcher: EnsembleWatcher<'_>,
    ) -> Result<()> {
        let stats =
            plan.stats.as_ref().map(|to| open_stats(to).during(|| to.task()).map(|out| (out, to)));
        let mut stats = stats.transpose()?;
        let mut has_header = false;
        let mut plot = EnsemblePlot::new(&self.title, &plan.measures, plan.every.axes());
        let work = |member: &mut Member<'_>| {
            let (outcome, rows, samples) = record(plan, member)?;
            let is_whole = !matches!(outcome.stop, Stop::Interrupted);
            Ok((describe(member, &outcome), rows, is_whole.then_some(samples)))
        };
        let mut collect = |(description, rows, samples): (T, _, Option<RunSamples>)| {
            samples.iter().for_each(|samples| plot.add(samples));
            if let Some((out, to)) = &mut stats {
                match append(rows, std::mem::replace(&mut has_header, true), out)
                    .during(|| to.task())
                {
                    Err(error) if error.is_closed_pipe() && plan.plot.is_some() => stats = None,
                    appended => appended?,
                }
            }
            report(description)
        };
        let ran = self.map(options, &work, &mut collect, watcher);
        let drawn = plan.plot.iter().try_for_each(|to| to.replace(|out| Ok(plot.write_svg(out)?)));
        ran.and(drawn)
    }
}

/// Runs one soup, and returns its statistics and the samples for the plot.
fn record(plan: &Plan, member: &mut Member<'_>) -> Result<(Outcome, SpooledTempFile, RunSamples)> {
    let (mut rows, mut samples) = (SpooledTempFile::new(STATS_IN_MEMORY), RunSamples::default());
    let mut recorder = Recorder::new(&plan.measures);
    if let Some(to) = &plan.stats {
        let writer = StatsWriter::with_measures(&mut rows, &plan.measures, Some(member.seed))?;
        recorder.add(Schedule::of_data(plan.every, 0), Stats(writer, to));
    }
    if plan.plot.is_some() {
        recorder.add(
            Schedule::of_plot(plan.every, 0, plan.known_last(0)),
            |sample: &Sample<'_>| {
                samples.record(sample.generation, sample.measured);
                Ok(())
            },
        );
    }
    Ok((plan.record(&mut member.simulation, recorder)?, rows, samples))
}

/// Copies a run's statistics, without their first line if the file already has a header.
fn append(mut rows: SpooledTempFile, has_header: bool, out: &mut dyn Write) -> io::Result<()> {
    rows.rewind()?;
    let mut rows = BufReader::with_capacity(STATS_IN_MEMORY, rows);
    if has_header {
        rows.skip_until(b'\n')?;
    }
    io::copy(&mut rows, out).map(drop)
}
