//! The `serde` feature. A rule and a grid are their usual text, and the rest are plain records.

use std::convert::Infallible;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Grid, Node, Options, Rect, Rule, Soup, Span, Tree, Universe};

/// What follows a rule whose B0 is [literal](Rule::with_literal_b0).
const LITERAL: &str = " literal";

/// As its text, such as `"B36/S23"`, or `"B03/S23 literal"`. Without that word, B0 is emulated.
impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mark = if self.is_literal_b0() { LITERAL } else { "" };
        serializer.serialize_str(&format!("{self}{mark}"))
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let rule = match text.strip_suffix(LITERAL) {
            Some(text) => text.parse(),
            None => text.parse().map(Self::with_emulated_b0),
        };
        rule.map_err(D::Error::custom)
    }
}

/// As its text, such as `":T30,20"`, or `""` for the infinite plane.
impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Soup")]
struct SoupRecord {
    seed: u64,
    density: f64,
}

/// As its `seed` and `density`.
impl Serialize for Soup {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SoupRecord { seed: self.seed(), density: self.density() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Soup {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SoupRecord { seed, density } = SoupRecord::deserialize(deserializer)?;
        Self::new(seed).with_density(density).map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Universe")]
struct UniverseRecord {
    rule: Rule,
    grid: Grid,
    generation: u64,
    cells: CellsRecord,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Cells", rename_all = "lowercase")]
enum CellsRecord {
    Spans(Vec<(i64, i64, Vec<u64>)>),
    Nodes(Vec<Node>),
}

/// As its `rule`, `grid`, `generation` and `cells`. The cells are `spans`, each the `x`, `y` and
/// `words` of a [`Span`], or a tree's [`nodes`](Node). They are copied on the way.
impl Serialize for Universe {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = if let Some(tree) = self.as_tree() {
            CellsRecord::Nodes(tree.nodes())
        } else {
            let mut spans = Vec::new();
            let Ok(()) = self.try_for_each_span::<Infallible>(Rect::ALL, |span| {
                spans.push((span.x, span.y, span.words.to_vec()));
                Ok(())
            });
            CellsRecord::Spans(spans)
        };
        let (rule, grid, generation) = (self.rule(), self.grid(), self.generation());
        UniverseRecord { rule, grid, generation, cells }.serialize(serializer)
    }
}

/// With the default [`Options`].
impl<'de> Deserialize<'de> for Universe {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UniverseRecord::deserialize(deserializer)?.build().map_err(D::Error::custom)
    }
}

impl UniverseRecord {
    fn build(self) -> Result<Universe, crate::Error> {
        let mut universe = Universe::new(self.grid, self.rule)?;
        match self.cells {
            CellsRecord::Spans(spans) => {
                let mut spans = spans.iter().map(|&(x, y, ref words)| Span { x, y, words });
                spans.try_for_each(|span| universe.insert(span))?;
            }
            CellsRecord::Nodes(nodes) if self.grid == Grid::INFINITE => {
                universe = Tree::from_nodes(&nodes, self.rule, &Options::new())?.into();
            }
            CellsRecord::Nodes(_) => return Err(crate::Error::NeedsInfinitePlane),
        }
        universe.set_generation(self.generation);
        Ok(universe)
    }
}
