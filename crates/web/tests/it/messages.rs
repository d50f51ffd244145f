//! The page's side of the protocol.

use std::collections::BTreeMap;

use bitlife_core::{Grid, Options, Rect, Rule, Soup, Universe};
use bitlife_run::{Controller, Start};
use serde_json::{Value, json};

pub(crate) struct Message {
    pub(crate) header: Value,
    pub(crate) payload: Vec<u8>,
}

impl Message {
    pub(crate) fn parse(bytes: &[u8]) -> Self {
        let end = bytes.iter().position(|&byte| byte == b'\n').unwrap();
        Self {
            header: serde_json::from_slice(&bytes[..end]).unwrap(),
            payload: bytes[end + 1..].into(),
        }
    }

    /// A picture's cells, and the side of its blocks.
    pub(crate) fn area(&self) -> (Rect, u64) {
        let blocks = &self.header["blocks"];
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|key| number(&blocks["area"][key]));
        (Rect::new(x, y, width as u64, height as u64), number(&blocks["side"]) as u64)
    }

    /// The top left cell and the shade of each block of a picture that has life.
    pub(crate) fn blocks(&self) -> BTreeMap<(i64, i64), u8> {
        let ((area, side), mut rest, mut blocks) =
            (self.area(), &self.payload[..], BTreeMap::new());
        for y in (area.y..area.bottom()).step_by(side as usize) {
            let [skipped, kept] =
                [0, 2].map(|at| usize::from(u16::from_le_bytes([rest[at], rest[at + 1]])));
            let bytes = std::iter::repeat_n(0, skipped).chain(rest[4..4 + kept].iter().copied());
            let shades: Vec<u8> = match side {
                1 => {
                    bytes.flat_map(|byte| (0..8).map(move |bit| 255 * (byte >> bit & 1))).collect()
                }
                _ => bytes.collect(),
            };
            let places = (area.x..).step_by(side as usize).map(|x| (x, y));
            blocks.extend(places.zip(shades).filter(|(_, shade)| *shade > 0));
            rest = &rest[4 + kept..];
        }
        assert!(rest.is_empty());
        blocks
    }
}

pub(crate) fn number(text: &Value) -> i64 {
    text.as_str().unwrap().parse().unwrap()
}

pub(crate) fn request(id: Option<u64>, command: &Value, payload: &[u8]) -> Vec<u8> {
    [format!("{}\n", json!({ "id": id, "command": command })).as_bytes(), payload].concat()
}

pub(crate) fn resize(width: u32, height: u32) -> Value {
    json!({ "move": { "serial": 1, "to": { "resize": { "width": width, "height": height, "ratio": 1 } } } })
}

pub(crate) fn look(x: i64, y: i64, scale: &str) -> Value {
    let at = json!({ "x": x.to_string(), "y": y.to_string() });
    json!({ "move": { "serial": 2, "to": { "look": { "at": at, "scale": scale } } } })
}

pub(crate) fn soup(side: u64, options: &Options) -> Controller {
    let grid = Grid::torus(side, side).unwrap();
    let start =
        Start::soup(Soup::new(7).with_density(0.3).unwrap(), grid.extent(), grid, Rule::LIFE);
    let (universe, origin) = start.load_with(options).unwrap();
    Controller::new(universe, start, origin)
}

/// What a picture of this area must hold, found a cell at a time.
pub(crate) fn expected_blocks(
    universe: &Universe,
    (area, side): (Rect, u64),
) -> BTreeMap<(i64, i64), u8> {
    let mut counts = BTreeMap::<_, f64>::new();
    for (x, y) in (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (x, y)))
    {
        if universe.get(x, y) {
            *counts
                .entry((x - x.rem_euclid(side as i64), y - y.rem_euclid(side as i64)))
                .or_default() += 1.0;
        }
    }
    let shade = |count: f64| 1 + (254.0 * count.sqrt() / side as f64) as u8;
    counts.into_iter().map(|(at, count)| (at, shade(count))).collect()
}
