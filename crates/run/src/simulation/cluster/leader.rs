//! The simulation that rank 0 runs, which drives the other ranks.

use std::path::Path;
use std::time::Instant;

use bitlife_census::{Fate, Until};
use bitlife_core::{Changes, Digest, Engine};
use bitlife_io::{Comment, Source, is_gzip_path};
use bitlife_mpi::{Band, Cluster, World};

use super::chunks::ChunkSizer;
use crate::error::{During, Error, Result, Task};
use crate::simulation::{self, EngineInfo, Simulation, Watcher};
use crate::start::Origin;

/// A board that is divided among the ranks of a job, as a [`Simulation`] on rank 0.
#[derive(Debug)]
pub struct OnCluster<'w> {
    cluster: Cluster<'w>,
    ranks: usize,
    interrupted: fn() -> bool,
    sizer: ChunkSizer,
    is_counting: bool,
    changes: Option<Changes>,
}

impl<'w> OnCluster<'w> {
    /// Joins the bands, like [`Cluster::form`]. All ranks must call it. Rank 0 gets the simulation,
    /// and the other ranks get `None` once rank 0 has dropped it.
    ///
    /// # Errors
    /// If the ranks have loaded different boards.
    pub fn form(
        world: &'w World,
        band: Band,
        origin: &Origin,
        interrupted: fn() -> bool,
    ) -> Result<Option<Self>> {
        let sizer =
            ChunkSizer::new(band.area().width.div_ceil(8) * band.area().height, band.backend());
        let cluster = Cluster::form(world, band, &origin.comments, interrupted)?;
        Ok(cluster.map(|cluster| Self {
            cluster,
            ranks: world.ranks(),
            interrupted,
            sizer,
            is_counting: false,
            changes: None,
        }))
    }

    /// The cluster itself.
    pub fn cluster(&self) -> &Cluster<'w> {
        &self.cluster
    }

    /// Checks before a run that every rank can write its part of a snapshot at `path`.
    ///
    /// # Errors
    /// If a rank cannot write there.
    pub fn check_snapshot_path(&self, path: &Path) -> Result<()> {
        let checked = if is_gzip_path(path) { Ok(()) } else { self.cluster.check_writable(path) };
        checked.during(|| Task::Writing(Some(path.into())))
    }
}

impl Simulation for OnCluster<'_> {
    fn board(&self) -> &dyn Source {
        &self.cluster
    }

    fn advance(&mut self, generations: u64, watcher: Watcher<'_>) -> Result<Option<Fate>> {
        let end = self.cluster.generation().checked_add(generations);
        let end = end.ok_or(bitlife_core::Error::GenerationLimit)?;
        while self.cluster.generation() < end {
            let uncounted = end - self.cluster.generation() - u64::from(self.is_counting);
            self.changes = (uncounted == 0).then(|| self.cluster.step_counted());
            if uncounted == 0 {
                break;
            }
            let (chunk, began) = (self.sizer.next(uncounted), Instant::now());
            self.cluster.step(chunk);
            self.sizer.record(chunk, began.elapsed());
            if self.interrupted() || watcher(self.cluster.generation(), Engine::Dense).is_break() {
                break;
            }
        }
        Ok(None)
    }

    fn interrupted(&self) -> bool {
        self.cluster.interrupted() || (self.interrupted)()
    }

    fn stop_at_fate(&mut self, _: Until, _: Option<u64>) -> Result<()> {
        Err(Error::NotOnRanks("wait for a cycle or for stability"))
    }

    fn start_counting_changes(&mut self) {
        self.is_counting = true;
    }

    fn changes(&self) -> Option<Changes> {
        self.changes
    }

    fn digest(&self) -> Result<Option<Digest>> {
        Ok(Some(self.cluster.digest()))
    }

    fn engine_info(&self) -> EngineInfo {
        let (backend, threads) = (self.cluster.band().backend(), self.cluster.threads());
        EngineInfo { engine: Engine::Dense, backend, threads, ranks: Some(self.ranks), gpu: None }
    }

    fn save_snapshot(&self, path: &Path, comments: &[Comment]) -> Result<()> {
        if is_gzip_path(path) {
            return simulation::stream_snapshot(&self.cluster, path, comments);
        }
        Ok(self.cluster.save(path)?)
    }
}
