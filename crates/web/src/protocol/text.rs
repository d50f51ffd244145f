//! Values that travel as text. JavaScript's numbers cannot hold a coordinate or a generation.

use std::fmt::Display;
use std::str::FromStr;

use bitlife_core::{Grid, Rect, Rule};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Text<T>(pub(crate) T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(de::Error::custom)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Point {
    x: Text<i64>,
    y: Text<i64>,
}

impl From<(i64, i64)> for Point {
    fn from((x, y): (i64, i64)) -> Self {
        Self { x: Text(x), y: Text(y) }
    }
}

impl Point {
    /// The nearest cell of the plane.
    pub(crate) fn cell(self) -> (i64, i64) {
        [self.x.0, self.y.0].map(|at| at.clamp(Rect::ALL.x, Rect::ALL.right() - 1)).into()
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Area {
    x: Text<i64>,
    y: Text<i64>,
    width: Text<u64>,
    height: Text<u64>,
}

impl From<Rect> for Area {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { x: Text(x), y: Text(y), width: Text(width), height: Text(height) }
    }
}

impl Area {
    /// The part that is on the plane.
    pub(crate) fn rect(self) -> Rect {
        Rect::new(self.x.0, self.y.0, self.width.0, self.height.0)
            .intersection(Rect::ALL)
            .unwrap_or_default()
    }
}

/// A rule, and the grid of its suffix if it has one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RuleText(pub(crate) Rule, pub(crate) Option<Grid>);

impl FromStr for RuleText {
    type Err = bitlife_core::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Rule::parse_with_grid(text).map(|(rule, grid)| Self(rule, grid))
    }
}
