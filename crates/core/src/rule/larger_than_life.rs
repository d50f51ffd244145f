//! Rules of range 1 and two states in the three notations of Larger than Life.
//!
//! | notation | Conway's rule |
//! |---|---|
//! | MCell's | `R1,C0,M0,S2..3,B3..3,NM` |
//! | HROT | `R1,C2,S2-3,B3` |
//! | Evans's: the range, the births, and the survivals with the cell itself counted | `1,3,3,3,4` |

use super::counts::Neighbourhood;
use super::parse::ParseError;
use super::table::{CENTRE, N, NE, NW, SE, SW, Table, W};

/// Whether a text in lower case is meant as such a rule.
pub(super) fn is_notation(text: &str) -> bool {
    let range = text.split_once(',').map(|(first, _)| first.strip_prefix('r').unwrap_or(first));
    range.is_some_and(|range| range.parse::<u32>().is_ok())
}

pub(super) fn read(text: &str) -> Result<Table, ParseError> {
    let malformed = || ParseError::new("a Larger than Life rule is written like R1,C2,S2-3,B3");
    let text = match text.split(',').collect::<Vec<_>>()[..] {
        [range, b1, b2, s1, s2] if !range.starts_with('r') => {
            format!("r{range},c2,m1,s{s1}-{s2},b{b1}-{b2}")
        }
        _ => text.replace("..", "-"),
    };
    let (range, rest) = text.split_once(",c").ok_or_else(malformed)?;
    let (states, rest) = rest.split_once(",s").ok_or_else(malformed)?;
    let (states, middle) = states.split_once(",m").unwrap_or((states, "0"));
    let (survival, rest) = rest.split_once(",b").ok_or_else(malformed)?;
    let (birth, shape) = rest.split_once(",n").unwrap_or((rest, "m"));
    if range != "r1" || !matches!(states, "0" | "1" | "2") {
        return Err(ParseError::new(
            "Larger than Life rules are supported only with range 1 and two states",
        ));
    }
    let counted = neighbours(shape)?
        | match middle {
            "0" => 0,
            "1" => CENTRE,
            _ => return Err(malformed()),
        };
    let counts = |list| counts(list, counted.count_ones()).ok_or_else(malformed);
    let (birth, survival) = (counts(birth)?, counts(survival)?);
    Ok(Table::from_fn(|case| {
        let counts = if case & CENTRE == 0 { birth } else { survival };
        counts >> (case & counted).count_ones() & 1 == 1
    }))
}

/// At range 1, many of Golly's shapes are the same.
fn neighbours(shape: &str) -> Result<usize, ParseError> {
    match shape {
        "m" | "c" | "*" | "#" => Ok(Neighbourhood::Moore.cells()),
        "n" | "2" | "+" | "b" => Ok(Neighbourhood::VonNeumann.cells()),
        "h" | "a" => Ok(Neighbourhood::Hexagonal.cells()),
        "x" | "d" => Ok(NW | NE | SW | SE),
        "3" => Ok(N | W | SE),
        _ => Err(ParseError::new(
            "weighted, custom and triangular neighbourhoods of Larger than Life are not supported",
        )),
    }
}

/// Parses a list such as `2-3,5` into a bit for each count. No count may exceed `max`.
fn counts(list: &str, max: u32) -> Option<u16> {
    list.split_terminator(',').try_fold(0, |set, range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
        (first <= last && last <= max).then(|| set | ((2 << last) - (1 << first)))
    })
}
