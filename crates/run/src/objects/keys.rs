//! Results in the shape of their JSON, which is also that of Python's dictionaries. The manual's page
//! on objects describes the keys.
#![expect(missing_docs, reason = "each field is a key")]

use bitlife_census::{Census, Fate, Identity, Until};
use serde::Serialize;

/// What waiting for stability or a cycle adds to a summary.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FateKeys {
    /// It is left out where it does not apply, and null where it is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifespan: Option<Option<u64>>,
    #[serde(flatten)]
    pub cycle: Option<CycleKeys>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub endless: Option<Endless>,
    #[serde(skip)]
    pub is_found: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CycleKeys {
    pub period: Option<u64>,
    pub displacement: Option<(i64, i64)>,
    pub dead: bool,
    pub cycle_start: Option<u64>,
}

/// Why a run would never end.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "cause", rename_all = "snake_case")]
pub enum Endless {
    Gun { period: u64 },
    Puffer { period: u64, displacement: (i64, i64) },
    Ships,
}

impl FateKeys {
    pub fn new(until: Until, fate: Option<Fate>) -> Self {
        let mut keys = Self {
            lifespan: (until == Until::Stable).then_some(None),
            cycle: (until == Until::Cycle).then(CycleKeys::default),
            endless: None,
            is_found: fate.is_some(),
        };
        match fate {
            Some(Fate::Stable { lifespan }) => keys.lifespan = Some(lifespan),
            Some(Fate::Scatters { lifespan }) => {
                (keys.lifespan, keys.endless) = (Some(lifespan), Some(Endless::Ships))
            }
            Some(Fate::Cycle { cycle, start }) => {
                let (period, displacement) = (Some(cycle.period()), Some(cycle.displacement()));
                keys.cycle = Some(CycleKeys {
                    period,
                    displacement,
                    dead: cycle.is_dead(),
                    cycle_start: start,
                });
            }
            Some(Fate::Grows(growth)) if growth.is_gun() => {
                keys.endless = Some(Endless::Gun { period: growth.period })
            }
            Some(Fate::Grows(growth)) => {
                keys.endless = Some(Endless::Puffer {
                    period: growth.period,
                    displacement: growth.displacement,
                });
            }
            _ => {}
        }
        keys
    }
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CensusKeys<'a> {
    pub objects: Vec<CountedKeys<'a>>,
    pub unclassified: UnclassifiedKeys<'a>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CountedKeys<'a> {
    pub apgcode: &'a str,
    pub name: Option<&'a str>,
    pub count: u64,
    pub positions: &'a [(i64, i64)],
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UnclassifiedKeys<'a> {
    pub count: u64,
    pub cells: u64,
    pub positions: &'a [(i64, i64)],
}

impl<'a> From<&'a Census> for CensusKeys<'a> {
    fn from(Census { objects, unclassified: rest, .. }: &'a Census) -> Self {
        let objects = objects.iter().map(|it| CountedKeys {
            apgcode: &it.object.apgcode,
            name: it.object.name,
            count: it.count,
            positions: &it.positions,
        });
        let unclassified =
            UnclassifiedKeys { count: rest.count, cells: rest.cells, positions: &rest.positions };
        Self { objects: objects.collect(), unclassified }
    }
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct IdentityKeys {
    pub kind: String,
    pub apgcode: Option<String>,
    pub name: Option<&'static str>,
    pub period: Option<u64>,
    pub displacement: Option<(i64, i64)>,
    pub speed: Option<String>,
    pub min_population: Option<u64>,
    pub max_population: Option<u64>,
    pub bounding_box: Option<Size>,
    pub heat: Option<f64>,
    pub lifespan: Option<u64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Size {
    pub width: u64,
    pub height: u64,
}

impl From<Identity> for IdentityKeys {
    fn from(identity: Identity) -> Self {
        Self {
            kind: identity.kind.to_string(),
            speed: identity.speed(),
            apgcode: identity.apgcode,
            name: identity.name,
            period: identity.period,
            displacement: identity.displacement,
            min_population: identity.population.as_ref().map(|range| *range.start()),
            max_population: identity.population.map(|range| *range.end()),
            bounding_box: identity.size.map(|(width, height)| Size { width, height }),
            heat: identity.heat,
            lifespan: identity.lifespan,
        }
    }
}
