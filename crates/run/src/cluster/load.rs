//! One rank's band of a start.

use std::fs::File;
use std::io::{self, Read};

use bitlife_core::Engine;
use bitlife_io::{Header, Info, Reader, Sink};
use bitlife_mpi::{Band, World};

use crate::error::{During, Error, Result, Task};
use crate::resources::{Resources, Share};
use crate::start::{Base, Input, Origin, Start};

/// This rank's share of its host.
pub fn share(world: &World) -> Share {
    Share { cores: world.ranks_on_cores(), memory: world.ranks_on_host() }
}

/// This rank's rows of the board. All ranks must call it, and then [agree](World::agree) on the result.
///
/// # Errors
/// Those of [`Band::new`] and [`Start::load`], and [`Error::NotOnRanks`] for a start with pastes or
/// an engine that is not the dense one.
pub fn load(world: &World, start: &Start, resources: &Resources) -> Result<(Band, Origin)> {
    let (options, limit) = (resources.options(), resources.budget().bytes);
    if !options.allows(Engine::Dense) {
        return Err(Error::NotOnRanks("run any engine but the dense one"));
    }
    let part = world.part().options(options).max_memory(limit);
    let (band, info) = match start.base {
        Base::Soup { soup, area, grid, rule }
            if start.pastes.is_empty() && grid.bounds() == Some(area) =>
        {
            // No rank fills until all have their memory.
            let mut band = world.agree(Band::new(grid, rule, &part))?;
            band.fill(soup);
            (band, None)
        }
        Base::Soup { soup, area, grid, rule } if start.pastes.is_empty() => {
            Band::load(&part, |sink| {
                let band = sink.begin(Header::new(rule, grid, 0))?;
                soup.try_for_each_span(area, band, |span| sink.span(span)).map(|()| None)
            })?
        }
        Base::File(ref input, ref reader) if start.pastes.is_empty() => {
            let reader = reader.clone().max_memory(limit.saturating_mul(world.ranks() as u64));
            match Band::load(&part, |sink| stream(world, input, &reader, sink).map(Some)) {
                Err(bitlife_mpi::Error::Io(error)) => {
                    Err(error).during(|| Task::Reading(input.name()))?
                }
                loaded => loaded?,
            }
        }
        _ => return Err(Error::NotOnRanks("start from pasted patterns")),
    };
    Ok((band, start.origin(info)))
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
        Input::Text(_, text) => Ok(Box::new(text.as_bytes())),
    };
    match source {
        Ok(source) => world.relay(source, |bytes| reader.stream(bytes, sink)),
        Err(error) => world.relay(io::empty(), |_| Err(error.into())),
    }
}
