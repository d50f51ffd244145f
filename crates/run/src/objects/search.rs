//! A search of soups that saves its results as it goes, and resumes from them.

use std::fs::File;
use std::io::{self, BufReader};
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use bitlife_census::{Report, Search};
use bitlife_core::Options;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{During, Error, Result, Task};
use crate::{Checkpoint, Destination};

/// The time between two calls of the watcher.
const POLL: Duration = Duration::from_millis(50);

/// Which soups to run, and where to keep the results.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SearchPlan {
    /// The soups' numbers.
    pub soups: Range<u64>,
    /// A file with the [`Report`] as JSON. It is saved at intervals, and at the end.
    pub checkpoint: Option<Checkpoint>,
}

impl SearchPlan {
    /// A plan with no checkpoint.
    pub fn new(soups: Range<u64>) -> Self {
        Self { soups, checkpoint: None }
    }

    /// Adds the checkpoint's results to the search, if there is one already.
    ///
    /// # Errors
    /// If the file is not a report of this search, or could not be replaced later.
    pub fn resume(&self, search: &mut Search) -> Result<()> {
        let Some(Checkpoint { path, .. }) = &self.checkpoint else { return Ok(()) };
        Destination::File(path.clone()).check()?;
        if path.exists() {
            search
                .merge(&read_report(path)?)
                .during(|| Task::Reading(path.display().to_string()))?;
        }
        Ok(())
    }

    /// Runs the soups that are not counted yet. It calls `watch` on this thread many times a second,
    /// with the number of soups that it has run, and stops early if that returns `Break`.
    ///
    /// # Errors
    /// If the checkpoint cannot be written. The search keeps what it has counted.
    pub fn carry_out(
        &self,
        search: &mut Search,
        watch: &mut dyn FnMut(u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let interval = self.checkpoint.as_ref().map_or(Duration::MAX, |it| it.interval);
        let (wanted, mut is_stopped) = (search.missing(self.soups.clone()), false);
        loop {
            let (before, began) = (wanted - search.missing(self.soups.clone()), Instant::now());
            let ran = self.run_watched(search, &mut |counted| {
                is_stopped |= watch(before + counted).is_break();
                is_stopped || began.elapsed() >= interval
            });
            self.save(search).and(ran)?;
            if is_stopped || search.missing(self.soups.clone()) == 0 {
                return Ok(());
            }
        }
    }

    /// The search runs on other threads, since Python can check for signals only on this one.
    fn run_watched(
        &self,
        search: &mut Search,
        should_stop: &mut dyn FnMut(u64) -> bool,
    ) -> Result<()> {
        let (counted, stop, (sender, receiver)) =
            (AtomicU64::new(0), AtomicBool::new(false), mpsc::channel());
        let watch = |soups| {
            counted.store(soups, Relaxed);
            if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        std::thread::scope(|scope| {
            std::thread::Builder::new()
                .spawn_scoped(scope, move || sender.send(search.run(self.soups.clone(), &watch)))?;
            loop {
                match receiver.recv_timeout(POLL) {
                    Ok(result) => return Ok(result?),
                    Err(RecvTimeoutError::Timeout) => {
                        _ = stop.fetch_or(should_stop(counted.load(Relaxed)), Relaxed)
                    }
                    // The thread has panicked, and the scope passes that on.
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
            }
        })
    }

    fn save(&self, search: &Search) -> Result<()> {
        let Some(Checkpoint { path, .. }) = &self.checkpoint else { return Ok(()) };
        let json = serde_json::to_vec(&search.report()).map_err(io::Error::from)?;
        Destination::File(path.clone()).replace(|out| Ok(out.write_all(&json)?))
    }
}

/// Reads a search's JSON.
///
/// # Errors
/// If the file cannot be read, or holds something else.
pub fn read_report(path: &Path) -> Result<Report> {
    let read = || {
        let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(File::open(path)?);
        serde_json::from_reader(BufReader::new(text)).map_err(|error| match error.is_io() {
            true => io::Error::from(error).into(),
            false => Error::NotAReport(error.to_string()),
        })
    };
    read().during(|| Task::Reading(path.display().to_string()))
}

/// A search with no soups yet, into which the report can be merged.
///
/// # Errors
/// If the report's rule or symmetry is not valid.
pub fn search_of(report: &Report, options: &Options) -> Result<Search> {
    Ok(Search::new(&report.prefix, report.symmetry.parse()?, report.rule.parse()?, options)?)
}
