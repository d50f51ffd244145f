//! Text for standard output and standard error. Nothing here panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Context;

use super::progress_bar;

pub(crate) const STDOUT_FAILURE: &str = "cannot write to standard output";

/// Writes a line to standard output, without escaping it.
pub(crate) fn print(text: impl Display) -> anyhow::Result<()> {
    progress_bar::erase();
    let mut out = io::stdout().lock();
    out.write_all(format!("{text}\n").as_bytes()).and_then(|()| out.flush()).context(STDOUT_FAILURE)
}

/// Writes a line to standard error, without escaping it.
pub(crate) fn print_to_stderr(text: impl Display) -> anyhow::Result<()> {
    progress_bar::erase();
    Ok(io::stderr().write_all(format!("{text}\n").as_bytes())?)
}

/// Writes an escaped line to standard error. A failure is ignored, as it could not be reported.
pub(crate) fn note(text: impl Display) {
    let _ = print_to_stderr(escape(&text.to_string()));
}

pub(crate) fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

pub(crate) fn error(error: &anyhow::Error) {
    note(format_args!("error: {error:#}"));
}

/// Whether a terminal would treat the character as a command instead of showing it.
pub(crate) fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Makes users' text safe to show: control and direction characters become `\u{..}`.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => escaped.push(' '),
            c if needs_escape(c) => escaped.extend(c.escape_unicode()),
            c => escaped.push(c),
        }
    }
    escaped
}

/// Lays out labelled values in two columns.
pub(crate) fn fields(rows: &[(&str, String)]) -> String {
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let lines = rows.iter().map(|(label, value)| format!("{label:width$}  {}", escape(value)));
    lines.collect::<Vec<_>>().join("\n")
}

/// Lays out rows under their headings. The first column is aligned to the right.
pub(crate) fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let rows = rows.into_iter().map(|row| row.map(|text| escape(&text)));
    let rows: Vec<_> = [headings.map(String::from)].into_iter().chain(rows).collect();
    // One long text moves only the rest of its own row.
    let fits = |width: &usize| *width <= 34;
    let widths: [_; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].len()).filter(fits).max().unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let rest: String = row
            .iter()
            .zip(widths)
            .skip(1)
            .map(|(text, width)| format!("  {text:width$}"))
            .collect();
        format!("{:>2$}{}", row[0], rest.trim_end(), widths[0])
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_shown_and_other_text_is_kept() {
        assert_eq!(escape("é\x1b[2J\n\u{202e}×"), r"é\u{1b}[2J\u{a}\u{202e}×");
    }
}
