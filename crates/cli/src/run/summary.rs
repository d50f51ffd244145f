//! The report at the end of a run.

use std::time::Duration;

use bitlife_core::Digest;
use bitlife_run::objects::FateKeys;
use bitlife_run::{Outcome, Plan, Simulation, Start};
use serde::Serialize;

use crate::messages::facts::BoardFacts;
use crate::messages::{fate, human, terminal};

/// How the summary is printed.
#[derive(Debug, Clone, Copy)]
pub(super) enum SummaryFormat {
    Text,
    Json,
}

#[derive(Debug, Serialize)]
pub(super) struct Summary {
    #[serde(flatten)]
    facts: BoardFacts,
    generations: u64,
    seconds: f64,
    cells_per_second: Option<f64>,
    engine: String,
    backend: String,
    threads: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    ranks: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    adapter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tuning: Option<String>,
    stopped: &'static str,
    #[serde(flatten)]
    fate: Option<FateKeys>,
    #[serde(flatten)]
    soup: Option<SoupKeys>,
}

/// The JSON keys that a soup adds.
#[derive(Debug, Serialize)]
struct SoupKeys {
    seed: u64,
    density: f64,
}

impl Summary {
    pub(super) fn new(
        simulation: &dyn Simulation,
        digest: Option<Digest>,
        start: &Start,
        plan: &Plan,
        outcome: &Outcome,
    ) -> Self {
        let (facts, info) = (BoardFacts::of(simulation.board(), digest), simulation.engine_info());
        let gpu = info.gpu.as_ref();
        let (generations, seconds) = (outcome.generations, outcome.stepping.as_secs_f64());
        let fate = outcome.stop.fate();
        Self {
            cells_per_second: human::area(facts.grid)
                .map(|area| area * per_second(generations, seconds)),
            fate: plan.until.map(|until| FateKeys::new(until, fate)),
            soup: start
                .as_soup()
                .map(|soup| SoupKeys { seed: soup.seed(), density: soup.density() }),
            facts,
            generations,
            seconds,
            engine: gpu.map_or_else(|| info.engine.to_string(), |_| "gpu".into()),
            backend: gpu.map_or_else(|| info.backend.to_string(), |gpu| gpu.api.into()),
            adapter: gpu.map(|gpu| gpu.name.clone()),
            tuning: gpu.map(|gpu| gpu.tuning.clone()),
            threads: info.threads,
            ranks: info.ranks,
            stopped: outcome.stop.name(),
        }
    }

    pub(super) fn text(&self, format: SummaryFormat) -> String {
        match format {
            SummaryFormat::Json => serde_json::to_string(self).expect("the keys are strings"),
            SummaryFormat::Text => terminal::fields(&self.rows()),
        }
    }

    fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = self.facts.rows();
        rows.extend(
            self.soup.as_ref().map(|SoupKeys { seed, density }| {
                ("soup", format!("seed {seed}, density {density}"))
            }),
        );
        rows.extend(self.fate.iter().flat_map(fate::rows));
        if self.generations > 0 {
            let speed = human::rate(per_second(self.generations, self.seconds)) + " generations/s";
            let cells = self.cells_per_second.map(|rate| human::rate(rate) + " cells/s, ");
            rows.push(("time", human::duration(Duration::from_secs_f64(self.seconds))));
            rows.push(("speed", cells.unwrap_or_default() + &speed));
        }
        let ranks = self.ranks.map(|ranks| format!(" on {}", human::plural(ranks, "rank")));
        let threads = human::plural(self.threads, "thread") + &ranks.unwrap_or_default();
        let workers = self.adapter.as_ref().unwrap_or(&threads);
        rows.push(("engine", format!("{}, {}, {workers}", self.engine, self.backend)));
        rows.extend(self.tuning.clone().map(|tuning| ("kernel", tuning)));
        rows
    }
}

fn per_second(generations: u64, seconds: f64) -> f64 {
    if seconds > 0.0 { generations as f64 / seconds } else { 0.0 }
}
