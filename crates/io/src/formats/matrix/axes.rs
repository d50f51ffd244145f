//! Finding the columns of x and y among the names of a table's columns.

use super::fields::unquoted;

/// The names for x and for y, in order of preference.
const AXES: [&[&str]; 2] = [&["x", "col", "column"], &["y", "row"]];

/// The index in `names` of the first of the `wanted` names that occurs.
pub(crate) fn column(names: &[impl AsRef<[u8]>], wanted: &[&str]) -> Option<usize> {
    let is = |name: &[u8], wanted: &str| unquoted(name).eq_ignore_ascii_case(wanted.as_bytes());
    wanted.iter().find_map(|wanted| names.iter().position(|name| is(name.as_ref(), wanted)))
}

pub(crate) fn is_axis(name: &[u8]) -> bool {
    column(&[name], &AXES.concat()).is_some()
}

/// The columns of x and y, if both are named. A spreadsheet's column letters (`V`, `W`, `X`, `Y`)
/// do not count.
pub(crate) fn axes(names: &[impl AsRef<[u8]>]) -> Option<[usize; 2]> {
    let [x, y] = [column(names, AXES[0])?, column(names, AXES[1])?];
    Some([x, y]).filter(|_| x < 2 || column(names, &["v"]) != Some(x - 2))
}
