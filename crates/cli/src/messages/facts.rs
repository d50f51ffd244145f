//! The facts about a board that both `run` and `info` report.

use bitlife_core::{Digest, Grid, Rect, Universe};
use bitlife_io::{Header, Source, with_commas};
use serde::{Serialize, Serializer};

use super::human;

#[derive(Debug, Serialize)]
pub(crate) struct BoardFacts {
    pub(crate) generation: u64,
    pub(crate) population: u128,
    #[serde(serialize_with = "rect_keys")]
    pub(crate) bounding_box: Option<Rect>,
    /// The rule, with its grid suffix.
    rule: String,
    pub(crate) digest: Option<String>,
    #[serde(skip)]
    pub(crate) grid: Grid,
}

impl BoardFacts {
    pub(crate) fn of(board: &dyn Source, digest: Option<Digest>) -> Self {
        let header = Header::new(board.rule(), board.grid(), board.generation());
        let population = board
            .as_universe()
            .map_or_else(|| board.population().into(), Universe::exact_population);
        let facts = Self::counted(header, population, board.bounding_box());
        Self { digest: digest.map(|digest| digest.to_string()), ..facts }
    }

    /// For a board that was never held in memory, and so has no digest.
    pub(crate) fn counted(header: Header, population: u128, bounding_box: Option<Rect>) -> Self {
        let Header { rule, grid, generation, .. } = header;
        let rule = format!("{rule}{grid}");
        Self { generation, population, bounding_box, rule, digest: None, grid }
    }

    /// Labels and values for the text output.
    pub(crate) fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = vec![
            ("generation", with_commas(self.generation)),
            ("population", with_commas(self.population)),
            ("bounding box", human::bounding_box(self.bounding_box)),
            ("rule", self.rule.clone()),
            ("topology", human::grid(self.grid)),
        ];
        rows.extend(self.digest.clone().map(|digest| ("digest", digest)));
        rows
    }
}

pub(crate) fn rect_keys<S: Serializer>(
    rect: &Option<Rect>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Keys {
        x: i64,
        y: i64,
        width: u64,
        height: u64,
    }
    rect.map(|Rect { x, y, width, height }| Keys { x, y, width, height }).serialize(serializer)
}
