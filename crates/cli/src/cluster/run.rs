//! `bitlife run --mpi`: every rank loads its band, and then rank 0 runs the usual loop.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Instant;

use anyhow::Context;
use bitlife_core::{Cycle, Digest, Engine, Options, Rule, Universe};
use bitlife_io::picture::{Frame, Framing, Run};
use bitlife_io::{Comment, Format, Header, Info, Reader, Sink, Source, Writer, is_gzip_path};
use bitlife_mpi::{Band, Cluster, Error, Part, World};

use super::edge::EdgeWatch;
use super::job;
use super::pace::Pace;
use crate::interrupt;
use crate::run::simulation::{Machinery, Simulation, Watch};
use crate::run::{self, Args, Plan};
use crate::start::{Input, Loaded, Start};

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    job::join(|world| {
        let prepare = || {
            let plan = Plan::new(args, job::share(world))?;
            let part = job::part(world, &plan.resources)?;
            if world.is_leader() {
                plan.check_destinations()?;
            }
            anyhow::Ok((plan, part))
        };
        let (plan, part) = world.agree(prepare())?;
        let (band, info) = load(world, &part, &plan)?;
        world.agree(interrupt::watch())?;

        let comments = info.as_ref().map_or(&[][..], |info| &info.comments);
        let Some(cluster) = Cluster::form(world, band, comments, interrupt::requested)? else {
            return Ok(());
        };
        if let Some(path) = plan.checkpoint_path().filter(|path| !is_gzip_path(path)) {
            cluster.check(path).with_context(|| format!("cannot write {}", path.display()))?;
        }
        let mut shared =
            Shared { pace: job::pace(&cluster), cluster, ranks: world.ranks(), edge: None };
        let loaded: Loaded<&mut dyn Simulation> = plan.start.loaded(&mut shared, info);
        run::carry_out(&plan, loaded)
    })
}

fn load(world: &World, part: &Part, plan: &Plan) -> anyhow::Result<(Band, Option<Info>)> {
    let resources = &plan.resources;
    let loaded = match &plan.start {
        Start::Soup(placed) if placed.covers_grid() => {
            let band = job::soup(world, part, resources, (placed.grid, placed.rule, placed.soup))?;
            return Ok((band, None));
        }
        Start::Soup(placed) => Band::load(part, |sink| {
            let band = sink.begin(Header::new(placed.rule, placed.grid, 0))?;
            placed.try_for_each_row(band, |span| sink.span(span)).map(|()| None)
        }),
        Start::File(input, reader) => {
            let all_memory = resources.max_memory.saturating_mul(world.ranks() as u64);
            let reader = reader.clone().max_memory(all_memory);
            Band::load(part, |sink| stream(world, input, &reader, sink).map(Some))
        }
    };
    world.agree(loaded.map_err(|error| match error {
        Error::Io(error) => plan.start.explain(error, resources),
        error => job::explain(error, resources),
    }))
}

/// Each rank seeks to its own rows of a `.blife` file. Rank 0 reads anything else for all, so a
/// pattern need not be on a shared file system and can come from a pipe.
fn stream(
    world: &World,
    input: &Input,
    reader: &Reader,
    sink: &mut dyn Sink,
) -> bitlife_io::Result<Info> {
    let source: io::Result<Box<dyn Read>> = match input {
        Input::Path(path) if path.extension().is_some_and(|it| it == "blife") => {
            return reader.stream_file(path, sink);
        }
        _ if !world.is_leader() => Ok(Box::new(io::empty())),
        Input::Path(path) => File::open(path).map(|file| Box::new(file) as _),
        Input::Stdin => Ok(Box::new(io::stdin())),
    };
    match source {
        Ok(source) => world.relay(source, |bytes| reader.stream(bytes, sink)),
        Err(error) => world.relay(io::empty(), |_| Err(error.into())),
    }
}

struct Shared<'w> {
    cluster: Cluster<'w>,
    ranks: usize,
    pace: Pace,
    edge: Option<EdgeWatch>,
}

impl Simulation for Shared<'_> {
    fn board(&self) -> &dyn Source {
        &self.cluster
    }

    fn advance(&mut self, generations: u64, watch: Watch<'_>) -> anyhow::Result<Option<Cycle>> {
        let end = self.cluster.generation() + generations;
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
        self.cluster.interrupted() || interrupt::requested()
    }

    fn watch_edge(&mut self) {
        self.edge = Some(EdgeWatch::new(&self.cluster));
    }

    fn touched_edge(&self) -> bool {
        self.edge.as_ref().is_some_and(|edge| edge.touched)
    }

    fn digest(&self) -> Option<Digest> {
        Some(self.cluster.digest())
    }

    fn machinery(&self) -> Machinery {
        Machinery {
            engine: Engine::Dense,
            backend: self.cluster.band().backend(),
            threads: self.cluster.threads(),
            ranks: Some(self.ranks),
        }
    }

    fn frame(&self, framing: Framing, run: Run) -> anyhow::Result<Frame> {
        // On a finite grid the frame does not depend on the cells.
        let sparse = Options::new().engine(Engine::Sparse);
        let empty = Universe::with_options(self.cluster.grid(), Rule::LIFE, &sparse)?;
        Ok(framing.frame_run(&empty, run, u64::MAX, || false)?)
    }

    fn save_snapshot(&self, path: &Path, comments: &[Comment]) -> anyhow::Result<()> {
        if is_gzip_path(path) {
            let writer = Writer::new(Format::Snapshot).gzip(true).comments(comments);
            return Ok(writer.save(&self.cluster, path)?);
        }
        Ok(self.cluster.save(path)?)
    }
}
