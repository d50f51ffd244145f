//! Loads one rank's band of the first board.

use std::io;

use bitlife_core::Engine;
use bitlife_io::{Info, Reader, Sink};
use bitlife_mpi::{Band, World};

use crate::error::{Error, Result};
use crate::host::{Resources, Share};
use crate::start::input::Input;
use crate::start::{Base, Origin, Start};

/// This rank's share of its host.
pub fn share(world: &World) -> Share {
    Share { cores: world.ranks_on_cores(), memory: world.ranks_on_host() }
}

/// Loads this rank's rows of the board. All ranks must call it, and then [agree](World::agree) on
/// the result.
///
/// # Errors
/// Those of [`Band::new`] and [`Start::load`], and [`Error::NotOnRanks`] for a start with pastes or
/// an engine that is not the dense one.
pub fn load(world: &World, start: &Start, resources: &Resources) -> Result<(Band, Origin)> {
    let options = resources.options();
    if !options.allows(Engine::Dense) {
        return Err(Error::NotOnRanks("run any engine but the dense one"));
    }
    if !start.pastes.is_empty() {
        return Err(Error::NotOnRanks("start from pasted patterns"));
    }
    let config = world.rank_config().options(options);
    if let Base::Soup { soup, area, grid, rule } = start.base
        && grid.bounds() == Some(area)
    {
        // Fill on all threads, but only once every rank has allocated its band.
        let mut band = world.agree(Band::new(grid, rule, &config))?;
        band.fill(soup);
        return Ok((band, start.origin()));
    }
    let total_memory = resources.budget().bytes.saturating_mul(world.ranks() as u64);
    start.stream_with(
        resources,
        &|input, reader, sink| {
            read_on_all_ranks(world, input, reader.max_memory(total_memory), sink)
        },
        |fill| Ok(Band::load(&config, fill)?),
    )
}

/// Each rank seeks to its own rows of an uncompressed `.blife` file. Rank 0 reads any other input
/// and broadcasts it, so a pattern need not be on a shared file system and can come from a pipe.
fn read_on_all_ranks(
    world: &World,
    input: &Input,
    reader: Reader,
    sink: &mut dyn Sink,
) -> bitlife_io::Result<Info> {
    if matches!(input, Input::Path(path) if path.extension().is_some_and(|it| it == "blife")) {
        return input.stream(reader, sink);
    }
    let source = if world.is_leader() { input.open() } else { Ok(Box::new(io::empty()) as _) };
    match source {
        Ok(source) => world.broadcast_input(source, |bytes| reader.stream(bytes, sink)),
        Err(error) => world.broadcast_input(io::empty(), |_| Err(error.into())),
    }
}
