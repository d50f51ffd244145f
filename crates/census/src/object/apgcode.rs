//! The canonical apgcode: of all phases and orientations, the shortest text, and then the first in
//! ASCII.

use bitlife_core::Rule;

use super::{Object, names};
use crate::cell::{Cell, bounds, normalise};

/// Catagolue gives no longer codes.
const MOST_CHARACTERS: usize = 1280;

const STRIP_ROWS: i64 = 5;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// A linear map of the cells: where it takes (1, 0) and (0, 1).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn([Cell; 2]);

impl Turn {
    pub(crate) fn apply(self, Cell { x, y }: Cell) -> Cell {
        let [across, down] = self.0;
        Cell::new(x * across.x + y * down.x, x * across.y + y * down.y)
    }

    /// The turns and mirrorings under which the rule is the same: up to 8, or 12 on hexagons.
    pub(crate) fn all_for(rule: Rule) -> Vec<Self> {
        let square = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(Cell::from);
        let hexagon = [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)].map(Cell::from);
        // In each ring of neighbours, (0, 1) comes `apart` places after (1, 0).
        let allowed = |ring: &[Cell], apart: usize| -> Vec<Self> {
            let turn = |at: usize, step: usize| Self([ring[at], ring[(at + step) % ring.len()]]);
            let turns =
                (0..ring.len()).flat_map(|at| [turn(at, apart), turn(at, ring.len() - apart)]);
            turns.filter(|turn| turn.keeps(rule)).collect()
        };
        std::cmp::max_by_key(allowed(&hexagon, 2), allowed(&square, 1), Vec::len)
    }

    fn keeps(self, rule: Rule) -> bool {
        (0..512).all(|case| {
            let [mut before, mut after] = [[[false; 3]; 3]; 2];
            for (_, cell) in
                Cell::ORIGIN.around(1).enumerate().filter(|(bit, _)| case >> bit & 1 == 1)
            {
                before[(cell.y + 1) as usize][(cell.x + 1) as usize] = true;
                let turned = self.apply(cell);
                if turned.reach() <= 1 {
                    after[(turned.y + 1) as usize][(turned.x + 1) as usize] = true;
                }
            }
            rule.lives(before) == rule.lives(after)
        })
    }
}

/// The best text of the phases that it has been shown, with the cells that it spells.
#[derive(Debug, Default)]
pub(crate) struct Canonical(Option<(String, Vec<Cell>)>);

impl Canonical {
    pub(crate) fn consider(&mut self, phase: &[Cell], turns: &[Turn]) {
        let rect = bounds(phase);
        // A character holds at most 5 cells, and skips at most 20 columns.
        if phase.len() > 5 * MOST_CHARACTERS
            || rect.width.max(rect.height) > 20 * MOST_CHARACTERS as u64
        {
            return;
        }
        for turn in turns {
            let mut cells = phase.to_vec();
            normalise(&mut cells);
            cells.iter_mut().for_each(|cell| *cell = turn.apply(*cell));
            normalise(&mut cells);
            let text = spell(&cells);
            let is_better = |(best, _): &(String, _)| (text.len(), &text) < (best.len(), best);
            if text.len() <= MOST_CHARACTERS && self.0.as_ref().is_none_or(is_better) {
                self.0 = Some((text, cells));
            }
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        self.0.as_ref().map(|(text, _)| text.as_str())
    }

    pub(crate) fn into_object(
        self,
        rule: Rule,
        population: u64,
        period: u64,
        displacement: Cell,
    ) -> Object {
        let kind = match (period, displacement) {
            (1, Cell::ORIGIN) => format!("s{population}"),
            (_, Cell::ORIGIN) => format!("p{period}"),
            _ => format!("q{period}"),
        };
        let (apgcode, cells) = match self.0 {
            Some((text, cells)) => (format!("x{kind}_{text}"), cells),
            None => (format!("ov_{kind}"), Vec::new()),
        };
        Object {
            name: names::of(&apgcode, rule),
            apgcode,
            cells: cells.into_iter().map(Into::into).collect(),
        }
    }
}

/// The text for cells that are normalised.
fn spell(cells: &[Cell]) -> String {
    let (mut text, mut strip) = (String::new(), 0);
    for cells in cells.chunk_by(|a, b| a.y / STRIP_ROWS == b.y / STRIP_ROWS) {
        text.extend((strip..cells[0].y / STRIP_ROWS).map(|_| 'z'));
        strip = cells[0].y / STRIP_ROWS;
        let mut cells = cells.to_vec();
        cells.sort_unstable_by_key(|cell| cell.x);
        let mut next = 0;
        for column in cells.chunk_by(|a, b| a.x == b.x) {
            spell_gap((column[0].x - next) as usize, &mut text);
            text.push(
                DIGITS[column.iter().map(|cell| 1 << (cell.y % STRIP_ROWS)).sum::<usize>()].into(),
            );
            next = column[0].x + 1;
        }
    }
    text
}

fn spell_gap(mut columns: usize, text: &mut String) {
    while columns >= 4 {
        let taken = columns.min(39);
        text.extend(['y', DIGITS[taken - 4].into()]);
        columns -= taken;
    }
    text.push_str(["", "0", "w", "x"][columns]);
}
