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

use std::io;
use std::ops::ControlFlow;

use bitlife_core::{Backend, Cycle, Digest, Engine, Rect};
use bitlife_gpu::{Board, Gpu};
use bitlife_io::{Header, Source};

use crate::edge::EdgeWatch;
use crate::error::{During, Error, Result, Task};
use crate::resources::{Cap, Resources};
use crate::simulation::{Adapter, Machinery, Simulation, Watch};
use crate::start::{Base, Input, Origin, Start};

/// A board on a GPU as a [`Simulation`].
#[derive(Debug)]
pub struct OnGpu {
    board: Board,
    gpu: Gpu,
    interrupted: fn() -> bool,
    edge: Option<EdgeWatch>,
}

impl OnGpu {
    /// Streams a start to the card. Only one with pasted patterns is first made on the host.
    ///
    /// The budget limits the card's memory if the caller has set it, or if that memory is the host's.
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
        let limit =
            if budget.cap == Cap::Asked || gpu.shares_memory() { budget.bytes } else { u64::MAX };
        let (board, origin) = match start.base {
            Base::Soup { soup, area, grid, rule } if start.pastes.is_empty() => {
                Board::load(gpu, limit, |sink| {
                    let within = sink.begin(Header::new(rule, grid, 0))?;
                    soup.try_for_each_span(area, within, |span| sink.span(span))
                        .map(|()| start.origin(None))
                })?
            }
            Base::File(ref input, ref reader) if start.pastes.is_empty() => {
                let reader = reader.clone().max_memory(budget.bytes);
                let loaded = Board::load(gpu, limit, |sink| {
                    let info = match input {
                        Input::Path(path) => reader.stream_file(path, sink),
                        Input::Stdin => reader.stream(io::stdin().lock(), sink),
                        Input::Text(_, text) => reader.stream(text.as_bytes(), sink),
                    };
                    Ok(start.origin(Some(info?)))
                });
                loaded.map_err(own_error).during(|| Task::Reading(input.name()))?
            }
            _ => {
                let (universe, origin) = start.load(resources)?;
                Board::load(gpu, limit, |sink| {
                    sink.begin(Header::new(
                        universe.rule(),
                        universe.grid(),
                        universe.generation(),
                    ))?;
                    universe.try_for_each_span(Rect::ALL, |span| sink.span(span)).map(|()| origin)
                })?
            }
        };
        Ok((Self { board, gpu: gpu.clone(), interrupted, edge: None }, origin))
    }

    /// [Tunes](Board::tune) the kernel now, so that no later step takes time for that.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn tune(&mut self) -> Result<()> {
        Ok(self.board.tune()?)
    }
}

/// A fault of a file is the same error wherever its cells were going.
fn own_error(error: bitlife_gpu::Error) -> Error {
    match error {
        bitlife_gpu::Error::Io(error) => error.into(),
        error => error.into(),
    }
}

impl Simulation for OnGpu {
    fn board(&self) -> &dyn Source {
        &self.board
    }

    fn advance(&mut self, generations: u64, watch: Watch<'_>) -> Result<Option<Cycle>> {
        let end = self.board.generation().checked_add(generations);
        let end = end.ok_or(bitlife_core::Error::GenerationLimit)?;
        let mut flow = ControlFlow::Continue(());
        while self.board.generation() < end && flow.is_continue() {
            let due = self.edge.as_ref().map_or(end, |edge| edge.due.min(end));
            let mut hear = |generation| {
                if flow.is_continue() {
                    flow = if (self.interrupted)() {
                        ControlFlow::Break(())
                    } else {
                        watch(generation, Engine::Dense)
                    };
                }
                flow
            };
            self.board.step_watched(due - self.board.generation(), &mut hear)?;
            self.edge.iter_mut().for_each(|edge| edge.look(&self.board));
            flow = hear(self.board.generation());
        }
        Ok(None)
    }

    fn interrupted(&self) -> bool {
        (self.interrupted)()
    }

    fn look_for_cycle(&mut self) -> Result<()> {
        Err(Error::NotOnGpu("search for a cycle"))
    }

    fn watch_edge(&mut self) {
        self.edge = Some(EdgeWatch::new(&self.board));
    }

    fn touched_edge(&self) -> bool {
        self.edge.as_ref().is_some_and(|edge| edge.touched)
    }

    fn digest(&self) -> Result<Option<Digest>> {
        Ok(Some(self.board.digest()?))
    }

    fn machinery(&self) -> Machinery {
        let adapter = Adapter {
            name: self.gpu.name().into(),
            api: self.gpu.api(),
            tuning: self.board.tuning().to_string(),
        };
        Machinery { adapter: Some(adapter), ..Machinery::new(Engine::Dense, Backend::best(), 1) }
    }
}
