//! A board on a GPU as a simulation.
//!
//! ```no_run
//! use bitlife_core::{Grid, Options, Rule, Soup};
//! use bitlife_gpu::Gpu;
//! use bitlife_run::gpu::OnGpu;
//! use bitlife_run::{Goal, Plan, Resources, Share, Start};
//!
//! let resources = Resources::new(Options::new(), None, Share::WHOLE);
//! let grid = Grid::torus(65_536, 65_536)?;
//! let start = Start::soup(Soup::new(0), grid.extent(), grid, Rule::LIFE);
//! let (mut board, origin) = OnGpu::load(&Gpu::best()?, &start, &resources, || false)?;
//! let outcome = Plan::new(Goal::Advance(1000)).carry_out(&mut board, &origin, &mut |_| {})?;
//! println!("{:?}", outcome.stop);
//! # Ok::<(), bitlife_run::Error>(())
//! ```

use std::ops::ControlFlow;

use bitlife_census::{Fate, Until};
use bitlife_core::{Backend, Changes, Digest, Engine};
use bitlife_gpu::{Board, Gpu};
use bitlife_io::Source;

use super::{EngineInfo, GpuInfo, Simulation, Watcher};
use crate::error::{Error, Result};
use crate::host::{LimitSource, Resources};
use crate::start::input::Input;
use crate::start::{Origin, Start};

/// A board on a GPU as a [`Simulation`].
#[derive(Debug)]
pub struct OnGpu {
    board: Board,
    gpu: Gpu,
    interrupted: fn() -> bool,
    is_counting: bool,
    changes: Option<Changes>,
}

impl OnGpu {
    /// Streams the first board to the card. Only a start with pasted patterns is first built in
    /// host memory.
    ///
    /// The budget limits the card's memory only if the caller has set a limit, or if the card uses
    /// the host's memory.
    ///
    /// # Errors
    /// Those of [`Board::load`] and [`Start::load`].
    pub fn load(
        gpu: &Gpu,
        start: &Start,
        resources: &Resources,
        interrupted: fn() -> bool,
    ) -> Result<(Self, Origin)> {
        let budget = resources.budget();
        let limit = if budget.source == LimitSource::Requested || gpu.shares_memory() {
            budget.bytes
        } else {
            u64::MAX
        };
        let (board, origin) = start
            .stream_with(resources, &Input::stream, |fill| Ok(Board::load(gpu, limit, fill)?))?;
        Ok((
            Self { board, gpu: gpu.clone(), interrupted, is_counting: false, changes: None },
            origin,
        ))
    }

    /// [Tunes](Board::tune) the kernel now, so that no later step takes time for that.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn tune(&mut self) -> Result<()> {
        Ok(self.board.tune()?)
    }
}

impl Simulation for OnGpu {
    fn board(&self) -> &dyn Source {
        &self.board
    }

    fn advance(&mut self, generations: u64, watcher: Watcher<'_>) -> Result<Option<Fate>> {
        let counted = u64::from(self.is_counting).min(generations);
        let (first, uncounted) = (self.board.generation(), generations - counted);
        if uncounted > 0 {
            self.changes = None;
            self.board.step_watched(uncounted, |generation| match (self.interrupted)() {
                true => ControlFlow::Break(()),
                false => watcher(generation, Engine::Dense),
            })?;
        }
        if counted > 0 && self.board.generation() - first == uncounted {
            self.changes = Some(self.board.step_counted()?);
        }
        Ok(None)
    }

    fn interrupted(&self) -> bool {
        (self.interrupted)()
    }

    fn stop_at_fate(&mut self, _: Until, _: Option<u64>) -> Result<()> {
        Err(Error::NotOnGpu("wait for a cycle or for stability"))
    }

    fn start_counting_changes(&mut self) {
        self.is_counting = true;
    }

    fn changes(&self) -> Option<Changes> {
        self.changes
    }

    fn digest(&self) -> Result<Option<Digest>> {
        Ok(Some(self.board.digest()?))
    }

    fn engine_info(&self) -> EngineInfo {
        let gpu = GpuInfo {
            name: self.gpu.name().into(),
            api: self.gpu.api(),
            tuning: self.board.tuning().to_string(),
        };
        EngineInfo { gpu: Some(gpu), ..EngineInfo::new(Engine::Dense, Backend::best(), 1) }
    }
}
