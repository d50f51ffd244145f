//! Rewords the libraries' errors for the command line, and adds the option that would help.

use anyhow::anyhow;
use bitlife_census::Until;
use bitlife_core::Engine;
use bitlife_io::ErrorKind;
use bitlife_run::{Budget, Caveat, Error, LimitSource, Resources, Task};

use super::human;

pub(crate) trait Advise<T> {
    fn advise(self, resources: &Resources) -> anyhow::Result<T>;
}

impl<T, E: Into<Error>> Advise<T> for Result<T, E> {
    fn advise(self, resources: &Resources) -> anyhow::Result<T> {
        self.map_err(|error| explain(error.into(), resources))
    }
}

pub(crate) fn explain(error: Error, resources: &Resources) -> anyhow::Error {
    match error {
        Error::During { task: Task::Searching(Until::Cycle), cause, .. } => {
            explain(*cause, resources).context("--until-cycle keeps a second copy of the board")
        }
        Error::During { task, cause, .. } => explain(*cause, resources).context(task),
        Error::Census(bitlife_census::Error::Interrupted) => super::exit::Interrupted.into(),
        Error::PastGoal { generation, goal, .. } => {
            anyhow!("the board is at generation {generation}, already past --to-generation {goal}")
        }
        error @ Error::LongHistory { .. } => anyhow!("{error}, with --every or --region"),
        Error::Memory { needed, .. } => not_enough_memory(needed, resources.budget())
            .context("cannot hold the pictures and comments beside the board"),
        Error::Core(error) => {
            explain_engine_error(&error, resources).unwrap_or_else(|| error.into())
        }
        Error::Io(error) => explain_file_error(&error, resources).unwrap_or_else(|| error.into()),
        #[cfg(feature = "mpi")]
        Error::Cluster(error) => explain_mpi_error(error, resources),
        #[cfg(feature = "gpu")]
        Error::Gpu(error) => crate::gpu::advise(error),
        error => error.into(),
    }
}

pub(crate) fn caveat(caveat: &Caveat) -> String {
    match caveat {
        Caveat::ShipsLeftOut(_) => format!("{caveat}; --region all shows everything"),
        _ => caveat.to_string(),
    }
}

fn explain_engine_error(
    error: &bitlife_core::Error,
    resources: &Resources,
) -> Option<anyhow::Error> {
    use bitlife_core::Error::*;
    let options = resources.options();
    Some(match *error {
        // The engine's limit may be less than the budget, if pictures or another board use the
        // rest.
        Memory { needed, limit, .. } => not_enough_memory(
            needed.saturating_add(resources.budget().bytes.saturating_sub(limit)),
            resources.budget(),
        ),
        LiteralB0NeedsDense if !options.allows(Engine::Dense) => {
            anyhow!("{error}; drop --engine {}, or add --emulate-b0", options.get_engine())
        }
        NeedsInfinitePlane => {
            anyhow!("{error}; drop --engine hashlife, or add --topology infinite")
        }
        LiteralB0NeedsDense | NeedsFiniteGrid { .. } => {
            anyhow!("{error}; give the board a --size and a finite --topology")
        }
        _ => return None,
    })
}

fn explain_file_error(error: &bitlife_io::Error, resources: &Resources) -> Option<anyhow::Error> {
    match error.kind() {
        ErrorKind::Core(cause) => explain_engine_error(cause, resources),
        ErrorKind::Outside { .. } => Some(anyhow!(
            "{error}; give a larger --size, or add --clip; to move the pattern to the middle, \
             add --center"
        )),
        ErrorKind::WhichIsAlive { .. } => {
            Some(anyhow!("{error}; name the live one with --alive CHAR"))
        }
        ErrorKind::Ambiguous { formats, .. } => {
            let options: Vec<_> = formats.iter().map(|it| format!("--input-format {it}")).collect();
            Some(anyhow!("{error}; to choose one reading, add {}", options.join(" or ")))
        }
        ErrorKind::NeedsSize(_) | ErrorKind::Flattened { .. } => {
            Some(anyhow!("{error}; add --size WxH"))
        }
        _ => None,
    }
}

#[cfg(feature = "mpi")]
fn explain_mpi_error(error: bitlife_mpi::Error, resources: &Resources) -> anyhow::Error {
    use bitlife_mpi::Error::*;
    match error {
        Core(error) => explain(error.into(), resources),
        Memory { needed, .. } => not_enough_memory(needed, resources.budget()),
        Topology(_) => anyhow!("{error}; choose one with --size and --topology, or drop --mpi"),
        TooManyRanks { .. } => anyhow!("{error}; start fewer ranks"),
        error => error.into(),
    }
}

/// An error that gives the bytes needed, allowed and free, and says what to do.
pub(crate) fn not_enough_memory(needed: u64, budget: Budget) -> anyhow::Error {
    let (wanted, limit) = (human::bytes(needed), human::bytes(budget.bytes));
    let over = if wanted == limit { "over " } else { "" };
    let mut text = format!("not enough memory: {over}{wanted} is needed, and ");
    text += &match budget.source {
        LimitSource::Requested => format!("--max-memory allows {limit}"),
        LimitSource::AddressSpace => format!("ulimit leaves {limit}"),
        _ => format!("the limit is {limit}"),
    };
    if budget.processes > 1 {
        text += &format!(" for each of the {} ranks on this host", budget.processes);
    }
    if let Some(free) = budget.free {
        text += &format!(" ({} is free)", human::bytes(free));
    }
    text += match budget.free {
        _ if budget.source == LimitSource::AddressSpace => {
            "; raise that limit, or use a smaller board"
        }
        Some(free) if needed > free => "; use a smaller board, or more machines with --mpi",
        _ => "; raise --max-memory, or use a smaller board",
    };
    anyhow!(text)
}
