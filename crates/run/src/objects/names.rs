//! The names of patterns, which come from two lists: the classics, and the common objects.

use bitlife_census::{Identity, Interrupted, NAMED_OBJECTS, confirm_period, is_same_shape};
use bitlife_core::{Options, Rule, Universe};
use bitlife_io::{Behaviour, Classic, Reader};

use crate::error::Result;

/// The generations for which a pattern is identified, unless the user gives a limit.
pub const IDENTIFY_LIMIT: u64 = 100_000;

/// What is known of a pattern's period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    /// Nothing. The pattern runs for at most this many generations.
    Within(u64),
    /// It comes back after this many generations.
    Given(u64),
}

/// Each name that [`Input::named`](crate::Input::named) knows, with what its pattern does.
pub fn patterns() -> Vec<(&'static str, String)> {
    let classics = Classic::ALL.iter().map(|classic| (classic.name(), classic.behaviour()));
    let others = NAMED_OBJECTS.iter().filter(|(name, _)| Classic::named(name).is_none());
    let all = classics.chain(others.map(|&(name, apgcode)| (name, behaviour(apgcode))));
    let mut all: Vec<_> = all.collect();
    all.sort_by_key(|&(_, behaviour)| match behaviour {
        Behaviour::StillLife => (0, 0),
        Behaviour::Oscillator(period) => (1, period),
        Behaviour::Spaceship(period) => (2, period),
        _ => (3, 0),
    });
    all.into_iter().map(|(name, behaviour)| (name, behaviour.to_string())).collect()
}

fn behaviour(apgcode: &str) -> Behaviour {
    let number = apgcode[2..].split('_').next().and_then(|digits| digits.parse().ok());
    match (&apgcode[..2], number) {
        ("xp", Some(period)) => Behaviour::Oscillator(period),
        ("xq", Some(period)) => Behaviour::Spaceship(period),
        _ => Behaviour::StillLife,
    }
}

/// Says what a pattern is. A gun or a methuselah gets its name if it has the cells of a [`Classic`].
///
/// # Errors
/// Those of [`bitlife_census::identify`] and [`confirm_period`].
pub fn identify(
    universe: &Universe,
    period: Period,
    interrupted: Interrupted<'_>,
) -> Result<Identity> {
    let mut identity = match period {
        Period::Within(limit) => bitlife_census::identify(universe, limit, interrupted)?,
        Period::Given(period) => confirm_period(universe, period, interrupted)?,
    };
    let is_it = |classic: &&Classic| {
        let loaded = Reader::new().load(classic.rle().as_bytes(), &Options::new());
        loaded.is_ok_and(|(own, _)| is_same_shape(&own, universe))
    };
    if identity.apgcode.is_none() && universe.rule() == Rule::LIFE {
        identity.name = Classic::ALL.iter().find(is_it).map(|classic| classic.name());
    }
    Ok(identity)
}
