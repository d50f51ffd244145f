//! What becomes of a universe, and what is on it.

use bitlife_census::{Fate, FateFinder, Until};
use bitlife_run::Stop;
use bitlife_run::objects::{CensusKeys, FateKeys, IDENTIFY_LIMIT, IdentityKeys, Period, identify};
use pyo3::prelude::*;
use serde::Serialize;

use super::{Universe, named_tuple};
use crate::arguments::{Choice, Count};
use crate::errors::Raise;
use crate::json;
use crate::signals::interruptibly;

#[derive(Serialize)]
struct Summary<'a> {
    generation: u64,
    stopped: &'static str,
    #[serde(flatten)]
    fate: FateKeys,
    #[serde(flatten)]
    census: Option<CensusKeys<'a>>,
}

impl Universe {
    fn find_fate(
        &mut self,
        py: Python<'_>,
        until: Until,
        limit: Option<Count>,
    ) -> PyResult<(Option<Fate>, FateFinder)> {
        let last = limit.map(|Count(limit)| self.cells.generation().saturating_add(limit));
        let found = interruptibly(py, |interrupted| {
            let mut finder = FateFinder::new(&mut self.cells, until, last)?;
            finder.advance(&mut self.cells, u64::MAX, interrupted).map(|fate| (fate, finder))
        });
        let found = found?.raise()?;
        self.warn_if_edge_touched(py).map(|()| found)
    }

    fn summary<'a>(
        &self,
        until: Until,
        fate: Option<Fate>,
        census: Option<CensusKeys<'a>>,
    ) -> Summary<'a> {
        let stopped = fate.map_or(Stop::Done, Stop::Fate).name();
        Summary {
            generation: self.cells.generation(),
            stopped,
            fate: FateKeys::new(until, fate),
            census,
        }
    }
}

#[pymethods]
impl Universe {
    /// Steps until the cells repeat and returns the Cycle. Returns None after `limit` generations,
    /// or without a limit once it sees that they never will.
    ///
    /// The period is the shortest one of the whole pattern, so a gun has none. A long search may
    /// run somewhat past the first repeat. run_until("cycle") also tells where the cycle starts.
    ///
    /// >>> Universe.named("glider").find_cycle()
    /// Cycle(period=4, displacement=(1, 1), dead=False)
    #[pyo3(signature = (limit = None))]
    fn find_cycle<'py>(
        &mut self,
        py: Python<'py>,
        limit: Option<Count>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (Some(Fate::Cycle { cycle, .. }), _) = self.find_fate(py, Until::Cycle, limit)? else {
            return Ok(None);
        };
        named_tuple(py, "Cycle", (cycle.period(), cycle.displacement(), cycle.is_dead())).map(Some)
    }

    /// Steps until it is "stable" or in a "cycle", or for `limit` generations, and says how that
    /// ended. Without a limit it also ends once it sees that this will never come.
    ///
    /// >>> Universe.named("r-pentomino").run_until("stable")["lifespan"]
    /// 1103
    /// >>> Universe.named("gosper-gun").run_until("cycle")["endless"]
    /// {'cause': 'gun', 'period': 30}
    #[pyo3(signature = (what, limit = None))]
    fn run_until<'py>(
        &mut self,
        py: Python<'py>,
        what: Choice<Until>,
        limit: Option<Count>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let Choice(until) = what;
        let (fate, _) = self.find_fate(py, until, limit)?;
        json::to_python(py, &self.summary(until, fate, None))
    }

    /// Steps as run_until("stable") does, and counts the objects.
    ///
    /// >>> [(it["name"], it["count"]) for it in Universe.named("pi-heptomino").census()["objects"]]
    /// [('block', 6), ('blinker', 5), ('pond', 2)]
    #[pyo3(signature = (limit = None))]
    fn census<'py>(
        &mut self,
        py: Python<'py>,
        limit: Option<Count>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (fate, finder) = self.find_fate(py, Until::Stable, limit)?;
        let census = interruptibly(py, |interrupted| finder.census(&mut self.cells, interrupted))?
            .raise()?;
        json::to_python(py, &self.summary(Until::Stable, fate, Some((&census).into())))
    }

    /// Says what the whole pattern is, by running a copy for at most `limit` generations. With a
    /// `period`, it only confirms that, which is fast for a huge pattern.
    ///
    /// >>> ship = Universe.named("xq4_6frc").identify()
    /// >>> ship["name"], ship["speed"]
    /// ('lwss', 'c/2')
    #[pyo3(signature = (limit = Count(IDENTIFY_LIMIT), *, period = None), text_signature = "($self, limit=100000, *, period=None)")]
    fn identify<'py>(
        &self,
        py: Python<'py>,
        limit: Count,
        period: Option<Count>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let period = period.map_or(Period::Within(limit.0), |Count(period)| Period::Given(period));
        let identity =
            interruptibly(py, |interrupted| identify(&self.cells, period, interrupted))?.raise()?;
        json::to_python(py, &IdentityKeys::from(identity))
    }
}
