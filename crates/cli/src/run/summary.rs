//! The report at the end of a run.

use std::time::Duration;

use bitlife_core::{Digest, Rect};
use bitlife_io::with_commas;
use bitlife_run::objects::FateKeys;
use bitlife_run::{Caveat, Outcome, Plan, Simulation, Start};
use serde::Serialize;

use crate::messages::facts::{self, BoardFacts};
use crate::messages::{advice, fate, human, terminal};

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
    #[serde(flatten)]
    notes: Notes,
}

/// What the summary says about the files.
#[derive(Debug, Default, Serialize)]
pub(super) struct Notes {
    /// The most that any picture leaves out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) ships_left_out: Option<usize>,
    #[serde(rename = "history_region", skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "facts::rect_keys")]
    pub(super) history: Option<Rect>,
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
            notes: Notes::default(),
        }
    }

    pub(super) fn with_notes(self, notes: Notes) -> Self {
        Self { notes, ..self }
    }

    /// The line of one run of an ensemble.
    pub(super) fn line(&self, format: SummaryFormat) -> String {
        match format {
            SummaryFormat::Json => self.text(format),
            SummaryFormat::Text => self.table_row(|_, value| value),
        }
    }

    pub(super) fn table_heading(&self) -> String {
        self.table_row(|heading, _| heading.into())
    }

    /// Lines are printed as the runs end, so their columns have fixed widths.
    fn table_row(&self, entry: fn(&str, String) -> String) -> String {
        let number = |value: Option<u64>| value.map_or("-".into(), with_commas);
        let mut columns = vec![
            ("seed", 6, self.soup.as_ref().map_or_else(String::new, |soup| soup.seed.to_string())),
            ("generation", 12, with_commas(self.facts.generation)),
            ("population", 12, with_commas(self.facts.population)),
        ];
        if let Some(cycle) = self.fate.as_ref().and_then(|fate| fate.cycle.as_ref()) {
            columns.extend([
                ("period", 8, number(cycle.period)),
                ("cycle start", 12, number(cycle.cycle_start)),
            ]);
        } else if let Some(fate) = &self.fate {
            columns.push(("lifespan", 10, number(fate.lifespan.flatten())));
        }
        columns.push(("digest", 16, self.facts.digest.clone().unwrap_or("-".into())));
        columns.push(("stopped", 7, self.stopped.into()));
        let entries = columns
            .into_iter()
            .map(|(heading, width, value)| format!("{:>width$}", entry(heading, value)));
        entries.collect::<Vec<_>>().join("  ")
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
        let ships = self.notes.ships_left_out.map(Caveat::ShipsLeftOut);
        rows.extend(ships.map(|caveat| ("note", advice::caveat(&caveat))));
        rows.extend(
            self.notes.history.map(|region| ("history", human::bounding_box(Some(region)))),
        );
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
