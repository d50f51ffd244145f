//! A JSON object with the cells in one of its members, and perhaps their rule and size in others.

use super::axes::is_axis;
use super::list::{RowSink, read_list};
use crate::error::{Error, Result};
use crate::parse::input::Input;
use crate::parse::parser::Parser;
use crate::parse::preamble::StatedSize;
use crate::parse::tokens::{self, Token};
use crate::read::warning::Warning;

/// Under these keys any list is the cells. Under other keys only a list of lists or objects is.
const CELL_KEYS: &[&str] =
    &["cells", "board", "grid", "rows", "pattern", "state", "world", "matrix", "data"];

/// Keys that describe the edges. They affect the evolution but have no standard meaning, so they
/// are refused unless the caller overrides the topology.
const EDGE_KEYS: &[&str] =
    &["topology", "boundary", "wrap", "wraparound", "torus", "toroidal", "periodic"];
/// Prefixes of keys that describe the rule. They are refused likewise, except for a rule string.
const RULE_KEYS: &[&str] = &["birth", "born", "surviv", "rule"];

/// Whether an object comes next, other than one cell's `{"x": 1, "y": 0}`.
pub(super) fn is_next(input: &mut Input<'_>) -> bool {
    let [b'{', inside @ ..] = input.peek_up_to(1024) else { return false };
    let inside = inside.split(|&byte| byte == b'}').next().unwrap_or_default();
    let key = inside.split_inclusive(|byte| b":,[({".contains(byte)).next().unwrap_or(b":");
    key.strip_suffix(b":").is_some_and(|key| !is_axis(key) || inside.contains(&b'['))
}

/// Returns the width and height, if the object states them. Its members may be in further objects.
pub(super) fn read(parser: &mut Parser<'_>, rows: &mut dyn RowSink) -> Result<Option<StatedSize>> {
    let (start, given) = (parser.input.location(), parser.canvas.overrides().clone());
    let (mut depth, mut key, mut sides, mut has_cells, mut ignored) =
        (0_u64, String::new(), [None; 2], false, None);
    // The depth of the list that is being skipped, if any.
    let mut skipped = None;
    loop {
        parser.input.skip_space();
        let ahead = parser.input.peek_up_to(1024).strip_prefix(b"[").map(<[u8]>::trim_ascii_start);
        let is_rows =
            |list: &[u8]| CELL_KEYS.contains(&&*key) || matches!(list, [b'[' | b'(' | b'{', ..]);
        if skipped.is_none() && ahead.is_some_and(is_rows) {
            if std::mem::replace(&mut has_cells, true) {
                return Err(Error::malformed(
                    "the object has more than one list of cells; keep one",
                ));
            }
            read_list(parser, rows)?;
        }
        let (location, token) = tokens::next(&mut parser.input)?;
        let is_rule_key = RULE_KEYS.iter().any(|start| key.starts_with(start))
            || key == "b" && token == Token::Open(b'[');
        let is_unsupported =
            EDGE_KEYS.contains(&&*key) && given.topology.is_none() && given.grid.is_none()
                || is_rule_key && given.rule.is_none() && token != Token::Word("null".into());
        match (&*key, token) {
            (_, Token::Close(_)) if depth == 1 => break,
            (_, Token::Close(_)) => {
                (depth, skipped) = (depth - 1, skipped.filter(|&at| at < depth))
            }
            (_, Token::Open(_)) if skipped.is_some() => depth += 1,
            _ if skipped.is_some() => {}
            (_, Token::Key(name)) => key = name,
            ("rule" | "rules" | "rulestring", Token::String(rule)) => {
                parser.canvas.set_rule(&rule).map_err(|error| error.at(location))?
            }
            _ if is_unsupported => {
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
                return Err(parser.input.unexpected("a value"));
            }
            _ => ignored = ignored.or(Some(location.line)),
        }
    }
    parser.notes.warnings.extend(ignored.map(|line| Warning::IgnoredText { line }));
    match has_cells {
        true => Ok(sides[0].zip(sides[1]).map(|sides| (sides.into(), start))),
        false => Err(Error::malformed(
            "the object has no cells in it: no list of rows or of coordinates",
        )
        .at(start)),
    }
}
