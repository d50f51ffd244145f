//! A cluster as a simulation.

use std::path::Path;
use std::time::Instant;

use bitlife_core::{Cycle, Digest, Engine};
use bitlife_io::{Comment, Source, is_gzip_path};
use bitlife_mpi::{Band, Cluster, World};

use super::pace::Pace;
use crate::edge::EdgeWatch;
use crate::error::{During, Error, Result, Task};
use crate::plan::Checkpoint;
use crate::simulation::{self, Machinery, Simulation, Watch};
use crate::start::Origin;

/// A board that the ranks of a job hold between them, as a [`Simulation`] on rank 0.
#[derive(Debug)]
pub struct Shared<'w> {
    cluster: Cluster<'w>,
    ranks: usize,
    interrupted: fn() -> bool,
    pace: Pace,
    edge: Option<EdgeWatch>,
}

impl<'w> Shared<'w> {
    /// As [`Cluster::form`]: all ranks call it, and the others get `None` once rank 0 has dropped it.
    ///
    /// # Errors
    /// If the ranks have loaded different boards.
    pub fn form(
        world: &'w World,
        band: Band,
        origin: &Origin,
        interrupted: fn() -> bool,
    ) -> Result<Option<Self>> {
        let pace = Pace::new(band.area().width.div_ceil(8) * band.area().height, band.backend());
        let cluster = Cluster::form(world, band, &origin.comments, interrupted)?;
        Ok(cluster.map(|cluster| Self {
            cluster,
            ranks: world.ranks(),
            interrupted,
            pace,
            edge: None,
        }))
    }

    /// The cluster itself.
    pub fn cluster(&self) -> &Cluster<'w> {
        &self.cluster
    }

    /// Finds out before a run whether every rank could write its part of a checkpoint.
    ///
    /// # Errors
    /// If one could not.
    pub fn check(&self, Checkpoint { path, .. }: &Checkpoint) -> Result<()> {
        let checked = if is_gzip_path(path) { Ok(()) } else { self.cluster.check(path) };
        checked.during(|| Task::Writing(Some(path.clone())))
    }
}

impl Simulation for Shared<'_> {
    fn board(&self) -> &dyn Source {
        &self.cluster
    }

    fn advance(&mut self, generations: u64, watch: Watch<'_>) -> Result<Option<Cycle>> {
        let end = self.cluster.generation().checked_add(generations);
        let end = end.ok_or(bitlife_core::Error::GenerationLimit)?;
        while self.cluster.generation() < end {
            let due = self.edge.as_ref().map_or(end, |edge| edge.due.min(end));
            let (chunk, began) = (self.pace.next(due - self.cluster.generation()), Instant::now());
            self.cluster.step(chunk);
            self.pace.record(chunk, began.elapsed());
            self.edge.iter_mut().for_each(|edge| edge.look(&self.cluster));
            if self.interrupted() || watch(self.cluster.generation(), Engine::Dense).is_break() {
                break;
            }
        }
        Ok(None)
    }

    fn interrupted(&self) -> bool {
        self.cluster.interrupted() || (self.interrupted)()
    }

    fn look_for_cycle(&mut self) -> Result<()> {
        Err(Error::NotOnRanks("search for a cycle"))
    }

    fn watch_edge(&mut self) {
        self.edge = Some(EdgeWatch::new(&self.cluster));
    }

    fn touched_edge(&self) -> bool {
        self.edge.as_ref().is_some_and(|edge| edge.touched)
    }

    fn digest(&self) -> Result<Option<Digest>> {
        Ok(Some(self.cluster.digest()))
    }

    fn machinery(&self) -> Machinery {
        let (backend, threads) = (self.cluster.band().backend(), self.cluster.threads());
        Machinery {
            engine: Engine::Dense,
            backend,
            threads,
            ranks: Some(self.ranks),
            adapter: None,
        }
    }

    fn save_snapshot(&self, path: &Path, comments: &[Comment]) -> Result<()> {
        if is_gzip_path(path) {
            return simulation::stream_snapshot(&self.cluster, path, comments);
        }
        Ok(self.cluster.save(path)?)
    }
}
