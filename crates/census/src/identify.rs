//! Describes a whole pattern as one object.

use std::fmt;
use std::ops::RangeInclusive;

use bitlife_core::{Engine, Grid, Paste, Rect, Topology, Universe};
use num_integer::Integer;

use crate::cell::{Cell, cells_in, cells_not_in, universe_of};
use crate::error::{check, refuse_b0, step};
use crate::fate::past::copy_of;
use crate::object::apgcode::{Canonical, Turn};
use crate::tiles::Tiles;
use crate::{Error, Fate, FateFinder, Interrupted, Result, Until};

/// An object's phases are looked at only if they have at most this many cells in all.
const MOST_CELLS: u128 = 1 << 25;

/// A pattern is given up when it has doubled, and gained this many cells more.
const MOST_GROWTH: u128 = 1_000_000;

/// An object is taken off a grid with joined edges if it has at most this many cells, with no wider
/// gap between them, and has the same populations on the plane for this many generations.
const MOST_LIFTED: u64 = 10_000;
const MOST_GAP: i64 = 24;
const COMPARED_GENERATIONS: u64 = 60;

/// What a pattern is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// It has no live cells.
    Empty,
    /// It never changes.
    StillLife,
    /// It comes back.
    Oscillator,
    /// It comes back elsewhere.
    Spaceship,
    /// It stays, and sends out ships for ever.
    Gun,
    /// It moves, and leaves debris or ships for ever.
    Puffer,
    /// It is several objects that move apart.
    Constellation,
    /// It turns into other objects, or dies.
    Unstable,
    /// It was still changing at the limit, or has grown by a million cells.
    Unknown,
}

/// The name in lower case, such as `still life`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Empty => "empty",
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Constellation => "constellation",
            Self::Unstable => "unstable",
            Self::Unknown => "unknown",
        })
    }
}

/// What [`identify`] has found. A field is `None` where the kind has no such thing.
///
/// The population, the size and the heat need every phase. So they are `None` too if the population
/// times the period is above 2²⁵.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Identity {
    /// What it is.
    pub kind: Kind,
    /// As for an [`Object`](crate::Object).
    pub apgcode: Option<String>,
    /// As for an [`Object`](crate::Object).
    pub name: Option<&'static str>,
    /// The least period.
    pub period: Option<u64>,
    /// How far it moves in a period, as `(dx, dy)`.
    pub displacement: Option<(i64, i64)>,
    /// The least and the greatest population of its phases.
    pub population: Option<RangeInclusive<u64>>,
    /// The width and the height that hold all phases. The box moves along with a ship.
    pub size: Option<(u64, u64)>,
    /// The mean number of cells that change in a generation.
    pub heat: Option<f64>,
    /// The generation at which an unstable pattern has settled.
    pub lifespan: Option<u64>,
}

impl Identity {
    fn of_kind(kind: Kind) -> Self {
        Self {
            kind,
            apgcode: None,
            name: None,
            period: None,
            displacement: None,
            population: None,
            size: None,
            heat: None,
            lifespan: None,
        }
    }

    /// The speed as people write it: `c/4 diagonal`, `2c/5`, or `(2,1)c/6`.
    pub fn speed(&self) -> Option<String> {
        let ((dx, dy), period) =
            (self.displacement.filter(|&moved| moved != (0, 0))?, self.period?);
        let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
        let common = dx.gcd(&dy).gcd(&period);
        let (far, near) = (dx.max(dy) / common, dx.min(dy) / common);
        let (times, over) = (
            if far == 1 { String::new() } else { far.to_string() },
            match period / common {
                1 => String::new(),
                period => format!("/{period}"),
            },
        );
        Some(match near {
            0 => format!("{times}c{over}"),
            _ if near == far => format!("{times}c{over} diagonal"),
            _ => format!("({far},{near})c{over}"),
        })
    }
}

/// Runs a copy of the pattern for at most `generations`, and says what it is. Dead edges are taken
/// away first. On a grid with joined edges, a single object is likewise taken off the grid.
///
/// # Errors
/// [`Error::B0`], [`Error::Interrupted`], or those of [`Universe::step`].
pub fn identify(
    universe: &Universe,
    generations: u64,
    interrupted: Interrupted<'_>,
) -> Result<Identity> {
    let start = in_the_open(universe)?;
    if start.population() == 0 {
        return Ok(Identity::of_kind(Kind::Empty));
    }
    if let Some(lifted) = lifted(&start)? {
        let identity = identify(&lifted, generations, interrupted)?;
        if identity.period.is_some() {
            return Ok(identity);
        }
    }
    let mut later = copy_of(&start)?;
    let (mut finder, mut fate) = (FateFinder::new(&mut later, Until::Cycle, None)?, None);
    let most = MOST_GROWTH + 2 * start.exact_population();
    while fate.is_none() && later.generation() < generations && later.exact_population() <= most {
        let stride = finder.stride(&later).min(generations - later.generation());
        fate = finder.advance(&mut later, stride, interrupted)?;
        check(interrupted)?;
    }
    Ok(match fate {
        None => Identity::of_kind(Kind::Unknown),
        Some(Fate::Grows(growth)) => Identity {
            period: Some(growth.period),
            displacement: Some(growth.displacement),
            ..Identity::of_kind(if growth.is_gun() { Kind::Gun } else { Kind::Puffer })
        },
        Some(Fate::Cycle { cycle, start: Some(0), .. }) => {
            describe(start, cycle.period(), cycle.displacement().into(), interrupted)?
        }
        Some(Fate::Cycle { cycle, start: None, .. }) if !cycle.is_dead() => {
            match confirm_period(&start, cycle.period(), interrupted) {
                Err(Error::NotThePeriod(_)) => Identity::of_kind(Kind::Unstable),
                confirmed => confirmed?,
            }
        }
        Some(Fate::Scatters { lifespan: Some(0) }) => Identity::of_kind(Kind::Constellation),
        Some(
            Fate::Cycle { start: lifespan, .. }
            | Fate::Scatters { lifespan }
            | Fate::Stable { lifespan },
        ) => Identity {
            lifespan: lifespan.and_then(|it| it.checked_add(universe.generation())),
            ..Identity::of_kind(Kind::Unstable)
        },
    })
}

/// Like [`identify`], for a pattern that is known to come back after `period` generations. It takes
/// them in a few long steps, so HashLife can do it for a huge ship.
///
/// # Errors
/// [`Error::NotThePeriod`], and those of [`identify`].
pub fn confirm_period(
    universe: &Universe,
    period: u64,
    interrupted: Interrupted<'_>,
) -> Result<Identity> {
    let start = in_the_open(universe)?;
    if start.population() == 0 {
        return Ok(Identity::of_kind(Kind::Empty));
    }
    let start = lifted(&start)?.unwrap_or(start);
    let (mut least, mut found) = (period, None);
    // A shorter period divides the period over one of its primes.
    'shorter: loop {
        let mut later = copy_of(&start)?;
        let fractions = prime_factors(least).into_iter().rev().map(move |prime| least / prime);
        for generations in fractions.chain((least > 0 && found.is_none()).then_some(least)) {
            let more = generations - later.generation();
            step(&mut later, more, interrupted)?;
            if let Some(moved) = start.displacement_to(&later)? {
                found = Some(moved);
                if std::mem::replace(&mut least, generations) > generations {
                    continue 'shorter;
                }
            }
        }
        let moved = found.ok_or(Error::NotThePeriod(period))?;
        return describe(start, least, moved.into(), interrupted);
    }
}

/// Whether two small patterns have the same cells, apart from a move and a turn that the first one's
/// rule allows.
pub fn is_same_shape(one: &Universe, other: &Universe) -> bool {
    let turns = Turn::all_for(one.rule());
    let text = |universe| {
        let mut canonical = Canonical::default();
        canonical.consider(&cells_in(universe, Rect::ALL), &turns);
        canonical.text().map(String::from)
    };
    one.population() == other.population() && text(one).is_some_and(|own| Some(own) == text(other))
}

/// A copy at generation 0, without dead edges.
fn in_the_open(universe: &Universe) -> Result<Universe> {
    refuse_b0(universe.rule())?;
    let mut copy =
        match universe.bounding_box().filter(|_| universe.grid().topology() == Topology::Bounded) {
            Some(bounds) => {
                let mut plane = on_plane(&[], universe)?;
                plane.paste(universe, Paste::at(bounds.x, bounds.y))?;
                plane
            }
            None => copy_of(universe)?,
        };
    copy.set_generation(0);
    Ok(copy)
}

fn on_plane(cells: &[Cell], like: &Universe) -> Result<Universe> {
    universe_of(cells, Grid::INFINITE, like.rule(), &like.options().clone().engine(Engine::Auto))
}

/// The cells of a grid with joined edges on the plane, if they are one cluster that starts to evolve
/// there as it does on the grid.
fn lifted(start: &Universe) -> Result<Option<Universe>> {
    if start.grid() == Grid::INFINITE || start.population() > MOST_LIFTED {
        return Ok(None);
    }
    let (all, mut left, mut cells) = (cells_in(start, Rect::ALL), Tiles::default(), Vec::new());
    all.iter().for_each(|&cell| left.insert(cell));
    left.take(all[0], all[0].x, |cell| cells.push(cell));
    // Near cells are taken first, since a small grid has a far one on both sides.
    for radius in [2, 4, MOST_GAP] {
        let mut done = 0;
        while let Some(&from) = cells.get(done) {
            left.take_near(from, radius, start.grid(), &mut |(position, _)| cells.push(position));
            done += 1;
        }
    }
    let plane = on_plane(&cells, start)?;
    let mut copies = [copy_of(start)?, copy_of(&plane)?];
    for _ in 0..COMPARED_GENERATIONS {
        if copies[0].population() != copies[1].population() {
            return Ok(None);
        }
        copies.iter_mut().try_for_each(|copy| copy.step(1))?;
    }
    Ok(Some(plane))
}

fn describe(
    mut universe: Universe,
    period: u64,
    moved: Cell,
    interrupted: Interrupted<'_>,
) -> Result<Identity> {
    let kind = match (period, moved) {
        (1, Cell::ORIGIN) => Kind::StillLife,
        (_, Cell::ORIGIN) => Kind::Oscillator,
        _ => Kind::Spaceship,
    };
    let mut identity = Identity {
        period: Some(period),
        displacement: Some(moved.into()),
        ..Identity::of_kind(kind)
    };
    let (mut canonical, turns) = (Canonical::default(), Turn::all_for(universe.rule()));
    if universe.exact_population().saturating_mul(period.into()) <= MOST_CELLS {
        let (mut least, mut most, mut changes) = (u64::MAX, 0, 0);
        let (mut all, mut largest, mut before) = (Rect::default(), (0, 0), copy_of(&universe)?);
        for generation in 0..period {
            step(&mut universe, 1, interrupted)?;
            step(&mut before, generation.min(1), interrupted)?;
            let bounds = universe.bounding_box().unwrap_or_default();
            (all, largest) =
                (all.union(bounds), (bounds.width.max(largest.0), bounds.height.max(largest.1)));
            (least, most) = (universe.population().min(least), universe.population().max(most));
            // As many cells die in a period as are born.
            changes += 2 * cells_not_in(&universe, &before, Cell::ORIGIN).len();
            canonical.consider(&cells_in(&universe, Rect::ALL), &turns);
        }
        identity.population = Some(least..=most);
        identity.size =
            Some(if kind == Kind::Spaceship { largest } else { (all.width, all.height) });
        identity.heat = Some(changes as f64 / period as f64);
    }
    if universe.grid() == Grid::INFINITE {
        let object = canonical.into_object(universe.rule(), universe.population(), period, moved);
        (identity.apgcode, identity.name) = (Some(object.apgcode), object.name);
    }
    Ok(identity)
}

/// The distinct primes of `n`, in increasing order.
fn prime_factors(mut n: u64) -> Vec<u64> {
    let (mut primes, mut trial) = (Vec::new(), 2);
    while trial <= n / trial {
        if n.is_multiple_of(trial) {
            primes.push(trial);
        }
        while n.is_multiple_of(trial) {
            n /= trial;
        }
        trial += 1;
    }
    primes.extend((n > 1).then_some(n));
    primes
}
