//! A JSON object with the cells in one of its members, and perhaps their rule and size in others.

use super::axes::is_axis;
use super::list::{Rows, read_list};
use crate::error::{Error, Result};
use crate::parse::heading::Size;
use crate::parse::input::Input;
use crate::parse::parser::Parse;
use crate::parse::tokens::{self, Token};
use crate::read::warning::Warning;

/// The keys under which even a list of strings or numbers is the cells.
const CELLS: &[&str] =
    &["cells", "board", "grid", "rows", "pattern", "state", "world", "matrix", "data"];

/// Keys that would change the evolution, in ways for which there is no standard. The second are prefixes.
const EDGES: &[&str] =
    &["topology", "boundary", "wrap", "wraparound", "torus", "toroidal", "periodic"];
const COUNTS: &[&str] = &["birth", "born", "surviv", "rule"];

/// Whether an object comes next, other than one cell's `{"x": 1, "y": 0}`.
pub(super) fn is_next(input: &mut Input<'_>) -> bool {
    let [b'{', inside @ ..] = input.window(1024) else { return false };
    let inside = inside.split(|&byte| byte == b'}').next().unwrap_or_default();
    let key = inside.split_inclusive(|byte| b":,[({".contains(byte)).next().unwrap_or(b":");
    key.strip_suffix(b":").is_some_and(|key| !is_axis(key) || inside.contains(&b'['))
}

/// Returns the width and height, if the object states them. Its members may be in further objects.
pub(super) fn read(parse: &mut Parse<'_>, rows: &mut dyn Rows) -> Result<Option<Size>> {
    let (start, given) = (parse.input.location(), parse.canvas.overrides().clone());
    let (mut depth, mut key, mut sides, mut has_cells, mut ignored) =
        (0_u64, String::new(), [None; 2], false, None);
    // The depth of a list that is being passed over.
    let mut skipped = None;
    loop {
        parse.input.skip_space();
        let ahead = parse.input.window(1024).strip_prefix(b"[").map(<[u8]>::trim_ascii_start);
        let is_rows =
            |list: &[u8]| CELLS.contains(&&*key) || matches!(list, [b'[' | b'(' | b'{', ..]);
        if skipped.is_none() && ahead.is_some_and(is_rows) {
            if std::mem::replace(&mut has_cells, true) {
                return Err(Error::malformed(
                    "the object has more than one list of cells; keep one",
                ));
            }
            read_list(parse, rows)?;
        }
        let (location, token) = tokens::next(&mut parse.input)?;
        let is_counts = COUNTS.iter().any(|start| key.starts_with(start))
            || key == "b" && token == Token::Open(b'[');
        let is_unsaid = EDGES.contains(&&*key) && given.topology.is_none() && given.grid.is_none()
            || is_counts && given.rule.is_none() && token != Token::Word("null".into());
        match (&*key, token) {
            (_, Token::Close(_)) if depth == 1 => break,
            (_, Token::Close(_)) => {
                (depth, skipped) = (depth - 1, skipped.filter(|&at| at < depth))
            }
            (_, Token::Open(_)) if skipped.is_some() => depth += 1,
            _ if skipped.is_some() => {}
            (_, Token::Key(name)) => key = name,
            ("rule" | "rules" | "rulestring", Token::String(rule)) => {
                parse.canvas.set_rule(&rule).map_err(|error| error.at(location))?
            }
            _ if is_unsaid => {
                let cause = format!(
                    "{key:?} has no standard meaning like this; remove it, or name the rule and the topology when you read the file"
                );
                return Err(Error::malformed(cause).at(location));
            }
            (_, Token::Open(b'{')) => depth += 1,
            ("columns", Token::Open(_)) => {
                return Err(Error::malformed("save a data frame as CSV").at(location));
            }
            (_, Token::Open(_)) => {
                (depth, skipped, ignored) =
                    (depth + 1, Some(depth + 1), ignored.or(Some(location.line)))
            }
            ("width" | "cols" | "columns", Token::Word(side)) => sides[0] = side.parse().ok(),
            ("height" | "rows", Token::Word(side)) => sides[1] = side.parse().ok(),
            (_, Token::Break) => {}
            (_, Token::Word(word)) if word.is_empty() => {
                return Err(parse.input.unexpected("a value"));
            }
            _ => ignored = ignored.or(Some(location.line)),
        }
    }
    parse.notes.warnings.extend(ignored.map(|line| Warning::IgnoredText { line }));
    match has_cells {
        true => Ok(sides[0].zip(sides[1]).map(|sides| (sides.into(), start))),
        false => Err(Error::malformed(
            "the object has no cells in it: no list of rows or of coordinates",
        )
        .at(start)),
    }
}
